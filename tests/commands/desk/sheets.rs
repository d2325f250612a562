//! What the desk writes in the sheets, and what follows from it.

use std::fs;

use predicates::str::contains;
use serde_json::{Value, json};

use super::{RunningDesk, class, comment, grade, number, open, totals};
use crate::support::stdout;

fn item(kind: &str, key: &str) -> Value {
    json!({ "kind": kind, "key": key })
}

fn given(student: &str, key: &str) -> Value {
    json!({ "kind": "given", "student": student, "key": key })
}

#[test]
fn the_desk_writes_what_grade_would_write_from_the_same_sheets() {
    let (folder, desk) = open();
    let line = json!({ "file": "main.c", "number": 2, "version": "" });
    let cause = desk.news()["survey"]["queue"][0]["field"].take();
    for edits in [
        vec![
            (number("ann", "style"), "", "3,50"),
            (comment("ann"), "", "=Good, \"mostly\".\nSee line 2."),
        ],
        vec![(item("item_name", "1"), "", "magic numbers"), (item("item_worth", "1"), "", "−0.5")],
        vec![(given("ann", "1"), "", "given"), (given("bo", "1"), "", "given")],
        vec![(
            json!({ "kind": "line_comment", "student": "ann", "line": line }),
            "",
            "-1 for this",
        )],
        vec![(cause, "", "0.8")],
        vec![(item("item_worth", "1"), "-0.5", "-1")],
    ] {
        assert_eq!(desk.save(&edits)["outcome"], "done");
    }
    assert_eq!(totals(&folder), "12.5 8 9");
    assert!(folder.read("out/canvas.csv").ends_with("Ann Lee,ann,,A,12.5\n"));
    assert_eq!(
        folder.read("out/ta/rubric.csv"),
        "key,item,worth,students\n1,magic numbers,-1,ann | bo\n"
    );
    assert!(
        folder.read("out/ta/A.csv").contains("3.5,,,,\"'=Good, \"\"mostly\"\".\nSee line 2.\"")
    );
    let student =
        serde_json::from_str::<Value>(&folder.read("out/students/ann.json")).unwrap()["student"]
            .take();
    assert_eq!(student["rubric"], json!([{ "item": "magic numbers", "worth": -1.0 }]));
    assert_eq!(
        student["line_comments"],
        json!([{ "file": "main.c", "line": 2, "comment": "-1 for this" }])
    );

    assert!(desk.press_ctrl_c().success());
    folder.shell("cp -r out by-desk");
    grade(&folder).success().stdout(contains("ran 0 cases"));
    folder.shell("diff -r -x .exerciser out by-desk");
}

#[test]
fn a_sheet_keeps_its_own_ways_and_every_other_cell() {
    let folder = class();
    let saved_by_excel = b"Lab marks;;\r\nID;Style;Seen by\r\nBO;2,5;Ren\xe9e\r\nann;;\r\n";
    folder.shell("rm out/ta/*").write("out/ta/mine.csv", saved_by_excel);
    let desk = RunningDesk::start(&folder.path("out"));
    desk.save(&[
        (number("ann", "style"), "", "3.25"),
        (comment("bo"), "", "a;b"),
        (number("cy", "style"), "", "1"),
    ]);
    let expected = "\u{feff}Lab marks;;\nID;Style;Seen by;comment;name\n\
        BO;2,5;Renée;\"a;b\";\nann;3,25;;;\ncy;1;;;Cy Moss\n";
    assert_eq!(folder.read("out/ta/mine.csv"), expected);
    assert_eq!(fs::read_dir(folder.path("out/ta")).unwrap().count(), 1);
}

#[test]
fn a_value_is_changed_wherever_it_stands() {
    let (folder, desk) = open();
    folder.write("out/ta/again.csv", "id,style,comments\nann,2,First.\nann,2,Second.\n");
    let edits = [(number("ann", "style"), "2", "3"), (comment("ann"), "First.\nSecond.", "Both.")];
    assert_eq!(desk.save(&edits)["moved"], json!([{ "id": "ann", "from": 12.0, "to": 13.0 }]));
    assert_eq!(folder.read("out/ta/again.csv"), "id,style,comments\nann,3,Both.\nann,3,\n");
}

#[test]
fn grade_reads_a_rubric_that_was_typed_and_names_what_is_wrong_with_one() {
    let folder = class();
    folder.write(
        "out/ta/r.csv",
        "Key;Item;Worth;Students\na;Too long;–1,5;ann, BO zed\nb;Neat;0,5;bo\n",
    );
    let summary = stdout(&grade(&folder).success());
    assert!(summary.contains("r.csv:2: nobody in the class has the id \"zed\""), "{summary}");
    assert_eq!(totals(&folder), "8.5 4 5");
    for (rows, words) in [
        ("a,Too long,-0,5,ann", "write a worth as -0.5"),
        ("a,Too long,half,ann", "the worth of \"Too long\" is \"half\""),
        (",Too long,-1,ann", "lacks its `key`"),
        ("a,Too long,-1,\na,Neat,1,", "two items of the rubric have the key \"a\""),
    ] {
        folder.write("out/ta/r.csv", format!("key,item,worth,students\n{rows}\n"));
        grade(&folder).code(2).stderr(contains(words));
    }
}

#[test]
fn a_linked_sheet_stays_linked() {
    for link in ["ln -s ../../shared.csv", "ln shared.csv"] {
        let (folder, desk) = open();
        folder.shell(&format!("mv out/ta/A.csv shared.csv; {link} out/ta/A.csv"));
        desk.save(&[(number("ann", "style"), "", "3")]);
        assert!(folder.read("shared.csv").contains("Ann Lee,3"), "{link}");
    }
}

#[test]
fn a_comment_keeps_an_apostrophe_at_its_start() {
    let (_folder, desk) = open();
    let mut before = "";
    for text in ["'1' is a char", "'-' too", "'42", "'-x", "-1 for style"] {
        assert_eq!(desk.save(&[(comment("ann"), before, text)])["edits"][0]["to"], text);
        before = text;
    }
}

#[test]
fn a_bad_cell_stops_the_reports_and_no_save() {
    let (folder, desk) = open();
    folder
        .write("out/ta/B.csv", "id,style\ncy,lots\n")
        .write("out/ta/odd.csv", "id,comment\nbo,\"a\ncy,b\n");
    assert_eq!(desk.save(&[(number("ann", "style"), "", "3")])["outcome"], "done");
    assert!(
        desk.save(&[(number("bo", "style"), "", "9")]).as_str().unwrap().contains("out of range")
    );
    assert!(desk.news()["trouble"].is_string());
    assert_eq!(totals(&folder), "10 5 5");
    folder.shell("rm out/ta/odd.csv");
    desk.save(&[(number("cy", "style"), "", "1")]);
    assert_eq!(totals(&folder), "13 5 6");
}

#[test]
fn a_student_who_has_left_the_class_jams_nothing() {
    let (folder, desk) = open();
    let of_item = |kind: &str| json!({ "kind": kind, "key": "1" });
    let given = json!({ "kind": "given", "student": "cy", "key": "1" });
    desk.save(&[
        (of_item("item_name"), "", "untidy"),
        (of_item("item_worth"), "", "-1"),
        (given, "", "given"),
    ]);
    folder.shell("rm -r class/cy; grep -v Cy roster.csv > fewer; mv fewer roster.csv");
    grade(&folder).success();
    desk.save(&[(of_item("item_name"), "untidy", ""), (of_item("item_worth"), "-1", "")]);
    let news = desk.news();
    assert_eq!((&news["marking"]["rubric"], &news["overwritten"]), (&json!([]), &json!([])));
}
