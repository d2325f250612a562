//! Others who use the folder meanwhile: a second desk, a spreadsheet, and `grade`.

use std::fs::File;
use std::thread;

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use super::{RunningDesk, comment, grade, number, open, totals};

#[test]
fn two_desks_that_save_at_once_lose_nothing_even_to_a_kill() {
    let (folder, first) = open();
    let second = RunningDesk::start(&folder.path("out"));
    thread::scope(|scope| {
        for (desk, student) in [(&first, "ann"), (&second, "bo")] {
            scope.spawn(move || {
                for length in 0..25 {
                    let [from, to] = [length, length + 1].map(|length| "x".repeat(length));
                    assert_eq!(desk.save(&[(comment(student), &from, &to)])["outcome"], "done");
                }
            });
        }
    });
    first.save(&[(number("cy", "style"), "", "1")]);
    let conflict = second.save(&[(number("cy", "style"), "", "2"), (comment("cy"), "", "Hm.")]);
    assert_eq!(conflict, json!({ "outcome": "conflict", "theirs": ["1", null] }));
    drop((first, second));
    assert_eq!(folder.read("out/marks.csv").matches(&"x".repeat(25)).count(), 2);
    grade(&folder).success().stdout(contains("have lost").not());
    assert_eq!(totals(&folder), "10 5 6");
    assert!(!folder.read("out/ta/B.csv").contains("Hm."));
}

#[test]
fn a_broken_sheet_is_named_and_left_alone_until_it_is_mended() {
    let (folder, desk) = open();
    folder.write("out/ta/A.csv", "id,style\nbo,lots\n");
    assert!(desk.news()["trouble"].to_string().contains("A.csv:2: style is"));
    assert!(desk.save(&[(number("ann", "style"), "", "1")])["outcome"] == "done");
    folder.write("out/ta/A.csv", folder.read("out/ta/A.csv").replace("lots", "2"));
    assert!(desk.news()["trouble"].is_null());
    assert_eq!(totals(&folder), "11 7 5");
}

#[test]
fn grade_warns_of_marks_that_an_old_copy_has_replaced_until_a_ta_accepts_that() {
    let (folder, desk) = open();
    let old_copy = folder.read("out/ta/A.csv");
    desk.save(&[(number("ann", "style"), "", "4"), (number("bo", "style"), "", "4")]);
    folder.write("out/ta/A.csv", old_copy.replace("Bo Ray,", "Bo Ray,1"));
    grade(&folder).success().stdout(contains("have lost 1 change made at the desk"));
    assert_eq!(desk.news()["overwritten"].as_array().unwrap().len(), 2);
    desk.save(&[(number("ann", "style"), "", ""), (number("bo", "style"), "1", "1")]);
    assert_eq!(desk.news()["overwritten"], json!([]));
    grade(&folder).success().stdout(contains("have lost").not());
}

#[test]
fn marks_are_saved_while_grade_has_the_folder_and_the_reports_follow() {
    let (folder, desk) = open();
    let as_grade = File::open(folder.path("out/.exerciser/lock")).unwrap();
    as_grade.lock().unwrap();
    assert_eq!(desk.save(&[(number("ann", "style"), "", "4")])["outcome"], "done");
    assert!(desk.news()["trouble"].to_string().contains("is running"));
    assert_eq!(totals(&folder), "10 5 5");
    as_grade.unlock().unwrap();
    assert!(desk.news()["trouble"].is_null());
    assert_eq!(totals(&folder), "14 5 5");
}

#[test]
fn a_regrade_and_a_patch_are_taken_in() {
    let (folder, desk) = open();
    desk.save(&[(number("bo", "style"), "", "4")]);
    folder.shell("cp class/ann/main.c class/bo; cp -r class/ann class/di");
    grade(&folder).success();
    assert_eq!(desk.save(&[(number("di", "style"), "", "1")])["outcome"], "done");
    assert_eq!(totals(&folder), "10 14 5 11");

    folder.shell("mkdir out/patches; cp -r class/ann out/patches/cy");
    assert!(desk.news()["trouble"].to_string().contains("has no penalty"));
    desk.save(&[(number("cy", "patch penalty"), "", "2")]);
    assert_eq!(totals(&folder), "10 14 8 11");
}

#[test]
fn feedback_is_not_rewritten_without_the_results_that_it_needs() {
    let (folder, desk) = open();
    desk.news();
    folder.shell("rm -r out/.exerciser/results");
    desk.save(&[(number("bo", "style"), "", "4")]);
    assert!(desk.news()["trouble"].to_string().contains("run exerciser grade hw"));
    assert!(folder.read("out/feedback/bo.txt").contains("many"));
}
