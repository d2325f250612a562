//! A TA's slips of the hand at the desk, and two TAs at once.

use serde_json::json;

use super::desk::{sit_down, wait_for_student};
use crate::desk::{grade, totals};

const COMMENT: &str = "[name=comment]";

#[test]
fn prose_gives_no_marks_in_a_box_or_outside_one_and_is_undone_whole() {
    let Some((folder, _desk, mut page)) = sit_down() else { return };
    wait_for_student(page.type_in("u"), "Ann Lee");
    page.click(COMMENT, "").type_in("Good.\n").wait_for(".notice", "Saved: the comment");
    page.type_in("function 1").press("Escape").wait_for(".notice", "function 1");
    assert!(folder.read("out/feedback/ann.txt").contains("Good.\nfunction 1"));
    page.type_in("z").expect(COMMENT, "");

    page.type_in("Look at lines 12 and 13 of your function").wait_for("#notices", "no command");
    page.expect("#panel-title", "Ann Lee (ann)").expect("[data-key=prose]", "");
    assert_eq!(totals(&folder), "10 5 5");
    page.type_in("f").wait_for("#sums", "Total14 of 14");
}

#[test]
fn a_double_click_is_one_and_a_worth_typed_over_nothing_takes_marks_away() {
    let Some((folder, _desk, mut page)) = sit_down() else { return };
    wait_for_student(page.type_in("u"), "Ann Lee");
    page.click_times(2, "#form button", "Full marks").wait_for(".notice", "10 → 14");
    page.click("#form .new-item .name", "")
        .type_in("untidy\t0\n")
        .expect("#form .items .name", "untidy");
    page.click_times(2, "#form [type=checkbox]", "").wait_for("#sums", "untidy");
    page.click("#form .items .number-box", "").value("document.activeElement.select()");
    page.type_in("2\n").wait_for("#sums", "Total12 of 14");
    assert_eq!(totals(&folder), "12 5 5");
}

#[test]
fn two_new_items_at_once_get_a_key_each() {
    let Some((folder, desk, mut page)) = sit_down() else { return };
    page.click("#rubric .new-item .name", "").type_in("mine\t-1");
    // The page asks for no news until it has saved.
    page.value("catchUp = async () => {}");
    page.value("inTurn(() => null)");
    let of_item = |kind: &str| json!({ "kind": kind, "key": "1" });
    desk.save(&[(of_item("item_name"), "", "theirs"), (of_item("item_worth"), "", "-2")]);
    page.type_in("\n").wait_for(".notice", "Saved: the new item");
    assert!(folder.read("out/ta/rubric.csv").contains("1,theirs,-2,\n2,mine,-1,"));
}

#[test]
fn marks_for_other_files_are_confirmed_with_a_click() {
    let Some((folder, _desk, mut page)) = sit_down() else { return };
    page.type_in("uf").wait_for("#sums", "Total14 of 14");
    grade(folder.shell("echo // >> class/ann/main.c")).success();
    page.wait_for("#form", "given for other files").wait_for("#sums", "Total so far");
    page.click("#form button", "still hold").wait_for("#sums", "Total14 of 14");
    assert!(folder.read("out/marks.csv").contains("14,graded"));
}

#[test]
fn the_panel_shows_the_cause_in_hand_scrolls_by_key_and_keeps_its_buttons_still() {
    let Some((_folder, _desk, mut page)) = sit_down() else { return };
    page.resize(1000, 400).click("#queue summary", "2 students").click("#queue a", "Bo Ray");
    wait_for_student(&mut page, "Bo Ray").wait_for(".problem.chosen", "Gets the line");
    let next = "all('#panel header button')[1].getBoundingClientRect().toJSON()";
    let place = page.value(next);
    assert!(place.is_object());
    wait_for_student(page.type_in("n"), "Cy Moss").wait_for(".problem.chosen", "Gets the line");
    assert_eq!(page.type_in("n").wait_for("#place", "the last").value(next), place);
    page.value("find('#side').scrollTop = 0");
    assert_eq!(page.press("ArrowDown").value("find('#side').scrollTop"), 40);
}

#[test]
fn hidden_names_take_addresses_and_student_numbers_with_them() {
    let Some((folder, _desk, mut page)) = sit_down() else { return };
    grade(
        folder.shell(
            "echo 'int big = 1234567; // 20417733, al7@uni.example.edu' >> class/ann/main.c",
        ),
    )
    .success();
    page.reload().wait_for("#grid tbody", "ann").type_in("u").wait_for("#code", "20417733");
    page.type_in("h").wait_for("#code", "int big = 1234567; // •••, •••");
}
