//! A TA at the desk.

use super::{Chromium, MARKUP, browse};
use crate::desk::{RunningDesk, class, grade, number, totals};
use crate::support::Desk;

const STYLE: &str = "[name=style]";

pub fn sit_down() -> Option<(Desk, RunningDesk, Chromium)> {
    let mut page = browse()?;
    let folder = class();
    let desk = RunningDesk::start(&folder.path("out"));
    page.visit(&desk.address).wait_for("#grid tbody", "ann");
    Some((folder, desk, page))
}

pub fn wait_for_student<'p>(page: &'p mut Chromium, name: &str) -> &'p mut Chromium {
    page.wait_for("#panel-title", name).wait_for("[aria-busy=false] #sums", "Status")
}

#[test]
fn a_class_is_marked_by_keyboard_alone() {
    let Some((folder, _desk, mut page)) = sit_down() else { return };
    wait_for_student(page.darken().type_in("u"), "Ann Lee");
    page.type_in("m3.5\t\tmagic numbers\t-0.5\n").expect("#form .items .name", "magic numbers");
    page.type_in("1").wait_for("#sums", "Total13 of 14");
    page.type_in("c")
        .press("ArrowDown")
        .type_in("\nName this, please.")
        .press("Escape")
        .expect(".line > :focus", "2");
    page.wait_for(".notice", "Saved: the comment on line 2");
    // Over a slow link, the keys come before the next student does.
    page.slow_down()
        .type_in("um2\n1uf")
        .wait_for("#panel-title", "Cy Moss")
        .wait_for("#sums", "Total9 of 14");
    assert_eq!(totals(&folder), "13 6.5 9");
    page.type_in("z").wait_for("#sums", "Total so far5 of 14").press("Escape");
    page.expect("#progress td:nth-child(2)", "2 of 3 done 2 of 2 done 0 of 1 done");

    page.click("#rubric .items .number-box", "").value("document.activeElement.select()");
    page.type_in("1\n")
        .wait_for(".notice", "2 totals moved: Ann Lee (ann) 13 → 12.5, Bo Ray (bo) 6.5 → 6");
    let feedback = folder.read("out/feedback/ann.html");
    assert!(
        feedback.contains("magic numbers") && feedback.contains("Name this, please."),
        "{feedback}"
    );
    page.click("#rubric button", "Delete").wait_for(".notice", "12.5 → 13.5");
    page.type_in("z").wait_for(".notice", "13.5 → 12.5").expect("#rubric .holders", "2 students");
}

#[test]
fn one_decision_settles_its_students_and_can_be_undone() {
    let Some((folder, _desk, mut page)) = sit_down() else { return };
    page.click("#queue summary", "2 students").click("#queue button", "Give");
    page.wait_for(".notice", "2 totals moved: Bo Ray (bo) 5 → 7.5, Cy Moss (cy) 5 → 7.5");
    page.expect("#queue summary", "")
        .reload()
        .expect("#decided span", "Gets the line \"two\" wrong: keeps 50%");
    assert_eq!(totals(&folder), "10 7.5 7.5");
    page.click("#decided button", "Undo").wait_for("#queue summary", "2 students");
    assert_eq!(totals(&folder), "10 5 5");
}

#[test]
fn one_key_answers_a_question_and_opens_the_next() {
    let Some(mut page) = browse() else { return };
    let cases = ["> 9\n| Too high\n= exit", "> 1\n| Too low\n= exit", "> 5\n| Correct\n= exit"];
    let folder = Desk::with_assignment("", &cases);
    for (id, high, low) in
        [("ann", "Lower", "Too low"), ("bo", "Lower", "Higher"), ("cy", "Higher", "Too low")]
    {
        let body = format!(
            r#"int n; scanf("%d", &n); puts(n > 5 ? "{high}" : n < 5 ? "{low}" : "Correct");"#
        );
        folder.write_main(&format!("class/{id}/main.c"), &body);
    }
    folder.exerciser("grade hw class --out out").assert().success();
    let desk = RunningDesk::start(&folder.path("out"));
    let open = "#queue details[open]";
    page.visit(&desk.address).wait_for("#grid tbody", "ann").type_in("q");
    page.wait_for(open, "Accepting it moves 2 totals: ann +3.34, bo +3.34.");
    page.wait_for(open, "where \"Too high\" was expected");
    page.type_in("a").wait_for(open, "Prints \"Higher\" for \"Too high\"");
    page.type_in("s").wait_for(open, "The same program also prints:\"Lower\" for \"Too high\"");
    page.type_in("a").wait_for(open, "Prints \"Higher\" for \"Too high\"");
    page.type_in("r").wait_for("#decided", "keeps 0%");
    let at_the_desk =
        ["marks.csv", "feedback/cy.txt"].map(|file| folder.read(&format!("out/{file}")));
    assert_eq!(totals(&folder), "10 10 6.66");
    drop(desk);
    folder.exerciser("grade hw class --out out").assert().success();
    assert_eq!(
        ["marks.csv", "feedback/cy.txt"].map(|file| folder.read(&format!("out/{file}"))),
        at_the_desk
    );
}

#[test]
fn a_conflict_is_shown_and_neither_value_is_lost() {
    let Some((folder, desk, mut page)) = sit_down() else { return };
    wait_for_student(page.type_in("u"), "Ann Lee");
    // A mark that is not a number yet waits in its box.
    page.type_in("m2.");
    desk.save(&[(number("ann", "style"), "", "3")]);
    page.type_in("5\n").wait_for(
        "[role=alert]",
        "set style for Ann Lee (ann) to \"3\". Yours, \"2.5\", is not saved.",
    );
    assert_eq!(totals(&folder), "13 5 5");
    page.click("[role=alert] button", "Use mine")
        .wait_for("#sums", "12.5 of 14")
        .expect("[role=alert]", "");

    page.type_in("m9\n").wait_for("[role=alert]", "write a number from 0 to 4");
    page.click("[role=alert] button", "Drop it").expect(STYLE, "2.5");
    desk.save(&[(number("ann", "style"), "2.5", "1")]);
    page.expect(STYLE, "1");
}

#[test]
fn what_a_spreadsheet_saves_over_can_be_restored() {
    let Some((folder, _desk, mut page)) = sit_down() else { return };
    let open_in_spreadsheet = folder.read("out/ta/A.csv");
    page.type_in("uf").wait_for("#sums", "Total14 of 14");
    folder.write("out/ta/A.csv", open_in_spreadsheet.replace("Bo Ray,", "Bo Ray,1"));
    page.click("[role=alert] button", "Review");
    page.wait_for(
        "#problems-with-sheets",
        "style for Ann Lee (ann), \"4\". The sheet now has nothing",
    );
    page.click("button", "Restore the desk's").expect("[role=alert]", "");
    assert_eq!(totals(&folder), "14 6 5");
}

#[test]
fn a_comment_outlives_a_new_hand_in_and_says_so() {
    let Some((folder, _desk, mut page)) = sit_down() else { return };
    page.type_in("u").click(".line > button", "2").type_in(MARKUP);
    page.wait_for(".notice", "Saved: the comment");
    folder.write("class/ann/main.c", format!("#warning New.\n{}", folder.read("class/ann/main.c")));
    grade(&folder).success();
    page.wait_for("#faults", "Compiler warnings").type_in(" off by 2").press("Escape");
    page.wait_for("#loose-comments", "handed in again").expect(STYLE, "");
    page.expect("#loose-comments textarea", &format!("{MARKUP} off by 2"))
        .wait_for(".notice", "off by 2");
    assert_eq!(page.value("all('img').length"), 0);
    assert!(
        folder.read("out/feedback/ann.txt").contains("line 2, in an earlier version of the file")
    );
}

#[test]
fn hidden_names_are_nowhere_on_the_page_or_in_the_address() {
    let Some((_folder, _desk, mut page)) = sit_down() else { return };
    let shows_a_name = r"/\b(ann|lee|ray|moss)\b/i.test(document.body.innerText + location.hash)";
    assert_eq!(page.value(shows_a_name), true);
    page.type_in("h").expect("#grid tbody a", "Student 1 Student 2 Student 3");
    for name in ["Student 1", "Student 2", "Student 3"] {
        wait_for_student(page.type_in("uf"), name).wait_for(".notice", name);
        assert_eq!(page.value(shows_a_name), false);
    }
    page.reload().expect("#panel-title", "Student 3").back().expect("dialog[open]", "");
    assert_eq!(page.value(shows_a_name), false);
}

#[test]
fn lateness_is_excused_and_a_total_overridden() {
    let Some((folder, _desk, mut page)) = sit_down() else { return };
    folder.write("out/ta/B.csv", "id,style,days late\ncy,4,2\n");
    page.click("#attention summary", "late").click("#attention details[open] a", "Cy");
    page.wait_for("#sums", "Total8 of 14")
        .click("button", "Excuse")
        .wait_for("#sums", "Total9 of 14");
    page.click("[name=override]", "").type_in("11\n").wait_for("#sums", "as set by a TA11 of 14");
    assert_eq!(folder.read("out/ta/B.csv"), "id,style,days late,override\ncy,4,0,11\n");
}

#[test]
fn a_mark_is_kept_in_sight_when_the_desk_has_gone() {
    let Some((_folder, desk, mut page)) = sit_down() else { return };
    wait_for_student(page.type_in("u"), "Ann Lee");
    drop(desk);
    page.type_in("m3\n").wait_for(".unsaved", "Not saved: style for Ann Lee (ann), \"3\"");
}

#[test]
fn a_cell_shows_its_own_dialogue_at_the_desk_and_the_report_says_whose_it_shows() {
    let Some(mut page) = browse() else { return };
    let folder = crate::support::Desk::with_assignment(
        "",
        &["> 1\n| Sum: 1\n= exit", "> 2\n| Sum: 2\n= exit"],
    );
    folder.write_main("class/al/main.c", r#"getchar(); puts("Sum: 0");"#);
    super::grade(&folder);
    let desk = RunningDesk::start(&folder.path("out"));
    page.visit(&desk.address).click("[data-id=al] [data-case='2']", "");
    page.expect(".problem .shown", "Shown here: 2").expect(".problem .expected td", "Sum: 2");
    page.visit(&format!("file://{}", folder.path("out/report.html").display()));
    page.click("[data-id=al] [data-case='2']", "");
    page.expect(".problem .shown", "2 failed in the same way. Shown here: 1");
}
