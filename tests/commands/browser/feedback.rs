//! The page that each student is sent.

use super::{Chromium, MARKUP, MARKUP_NAME, browse, class, grade};
use crate::support::{Desk, fixture};

fn open<'p>(page: &'p mut Chromium, desk: &Desk, id: &str) -> &'p mut Chromium {
    page.visit(&format!("file://{}", desk.path(&format!("out/feedback/{id}.html")).display()))
}

fn grade_fixtures(assignment: &str, names: &[&str], spoil: &str) -> Desk {
    let desk = Desk::new();
    for name in names {
        let folder = fixture(&format!("submissions/{assignment}/{name}"));
        desk.shell(&format!("mkdir -p class; cp -r '{}' class", folder.display()));
    }
    desk.shell(spoil);
    desk.exerciser(&format!("grade {assignment} class --out out --no-sandbox --show-hidden"))
        .assert()
        .success();
    desk
}

#[test]
fn faults_come_in_order_of_cost_and_fit_a_phone() {
    let Some(mut page) = browse() else { return };
    let names = ["bug-no-validation", "bug-does-not-compile", "slip-own-words"];
    let many_errors =
        "for n in 1 2 3 4 5; do echo \"int a$n = ;\"; done >> class/bug-does-not-compile/Lab6.c";
    let desk = grade_fixtures(
        "lab6",
        &names,
        &format!("{many_errors}; cd class/slip-*; mv Lab6.c mine.c"),
    );
    page.resize(360, 700);
    open(&mut page, &desk, names[0]).expect(".cost", "costs 0.75 costs 0.6");
    page.wait_for("article:first-of-type h3", "Leaves out \"That position has already been played");
    open(&mut page, &desk, names[1])
        .expect("h3", "Does not compile costs 6 Not assessed, and not counted");
    open(&mut page, &desk, names[2]).wait_for("main", "\"mine.c\" was marked in its place.");
    for name in names {
        open(&mut page, &desk, name).value("all('details')[0].open = true");
        assert_eq!(
            page.value("document.documentElement.scrollWidth <= innerWidth"),
            true,
            "{name}"
        );
        let both =
            ["html", "txt"].map(|end| desk.read(&format!("out/feedback/{name}.{end}"))).concat();
        assert!(!both.contains("--verbose") && !both.contains("before you hand in"), "{both}");
    }
}

#[test]
fn a_wrong_number_late_in_a_long_line_is_marked_and_in_view_on_a_phone() {
    let Some(mut page) = browse() else { return };
    let start = "1234, ".repeat(50);
    let desk = Desk::with_assignment("", &[&format!("| {start}77\n= exit")]);
    desk.write_main("class/al/main.c", &format!(r#"puts("{start}78");"#));
    grade(&desk);
    page.resize(360, 700);
    open(&mut page, &desk, "al").expect("mark", "77 78");
    let is_in_view =
        "all('mark').every((part) => part.getBoundingClientRect().right <= innerWidth)";
    assert_eq!(page.value(is_in_view), true);
}

#[test]
fn a_broken_extra_credit_file_is_not_called_the_program() {
    let Some(mut page) = browse() else { return };
    let spoil = "cd class/challenge-has-a-global; echo 'int x = ;' >> tictactoe_c.c";
    let desk = grade_fixtures("project6", &["challenge-has-a-global"], spoil);
    open(&mut page, &desk, "challenge-has-a-global").expect("h2:first-of-type", "Extra credit");
    page.expect(
        "article:first-of-type h3",
        "The program for extra credit could not be built 10 not earned",
    );
    assert!(!desk.read("out/feedback/challenge-has-a-global.txt").contains("not compile"));
}

#[test]
fn a_students_text_and_a_tas_stay_text() {
    let Some(mut page) = browse() else { return };
    let desk = class();
    desk.write(&format!("class/{MARKUP_NAME}/main.c"), desk.read("class/ed/main.c"));
    desk.write("out/ta/lines.csv", format!("id,file,line,line comment\ned,main.c,1,{MARKUP}\n"));
    grade(&desk);
    open(&mut page, &desk, "ed").wait_for(".differs", MARKUP).wait_for(".comment", MARKUP);
    assert_eq!(page.value("all('img').length"), 0);

    let pages = std::fs::read_dir(desk.path("out/feedback")).unwrap();
    let mut pages = pages.map(|page| page.unwrap().file_name().into_string().unwrap());
    let id = pages.find_map(|name| {
        Some(name.strip_suffix(".html")?.to_owned()).filter(|it| it.contains("onerror"))
    });
    open(&mut page, &desk, &id.unwrap()).wait_for("h1 + p", MARKUP_NAME);
    assert_eq!(page.value("all('img').length"), 0);
}
