//! The feedback that goes back in one upload.

use std::fs;

use super::downloads::{RIGHT, WRONG, assert_says, desk, grade};
use crate::archives::{unzip, zip};
use crate::support::Desk;

fn names(desk: &Desk) -> Vec<String> {
    unzip(&desk.path("out/feedback.zip")).into_iter().map(|(name, _)| name).collect()
}

#[test]
fn each_file_is_named_as_its_lms_wants() {
    for (entry, name, own) in [
        ("reyesana_LATE_7_901_main-1.c", "reyesana_LATE_7_901_feedback.txt", "7.txt"),
        (
            "Zoé Oak_7_assignsubmission_file_/main.c",
            "Zoé Oak_7_assignsubmission_file_/feedback.html",
            "7.html",
        ),
        (
            "Ed Oak_7_assignsubmission_file/main.c",
            "Ed Oak_7_assignsubmission_file/feedback.html",
            "7.html",
        ),
        (
            "Ed Oak_7_assignsubmission_file_main.c",
            "Ed Oak_7_assignsubmission_file_feedback.html",
            "7.html",
        ),
        (
            "7-6 - Ed Oak - Mar 4, 2031 915 AM - main.c",
            "7-6 - Ed Oak - Mar 4, 2031 915 AM - feedback.html",
            "7.html",
        ),
    ] {
        let desk = desk("");
        desk.write(&format!("in/{entry}"), WRONG);
        assert_says(&grade(&desk, "in"), &["out/feedback.zip"]);
        let feedback = desk.read(&format!("out/feedback/{own}"));
        assert_eq!(unzip(&desk.path("out/feedback.zip")), [(name.to_owned(), feedback)]);
    }
}

#[test]
fn it_holds_only_final_totals_and_what_a_group_shares_and_is_never_left_from_an_earlier_run() {
    let desk = desk("ta_marks = [{ name = 'style', marks = 4 }]");
    let roster = "id,name,group\n1,Ana,\n2,Bo,\n3,Cy,Owls\n4,Di,Owls\n";
    desk.write("in/ana_1_900_a.pdf", "").write("roster.csv", roster);
    for entry in ["ana_1_901_main.c", "bo_2_902_main.c", "owls_3_903_main.c"] {
        desk.write(&format!("in/{entry}"), RIGHT);
    }
    assert_says(&grade(&desk, "in --roster roster.csv"), &["no feedback.zip until"]);
    desk.write("out/ta/more.csv", "id,style,comment\n1,4,\n3,4,Only for Cy\n4,2,\n");
    let report = grade(&desk, "in --roster roster.csv");
    assert_says(&report, &["leaves out 1 student with no final total", "A group gets one file"]);
    assert_eq!(names(&desk), ["ana_1_901_feedback.txt", "owls_3_903_feedback.txt"]);
    let (_, shared) = &unzip(&desk.path("out/feedback.zip"))[1];
    assert!(shared.contains("Cy (3), Di (4)") && shared.contains("Automatic marks"), "{shared}");
    assert!(!shared.contains("Only for Cy") && !shared.contains("Total"), "{shared}");

    desk.write("out/ta/more.csv", "id,style\n1,5\n");
    desk.exerciser("grade hw in --roster roster.csv --out out").assert().code(2);
    assert!(!desk.path("out/feedback.zip").exists());
}

#[test]
fn one_that_a_ta_made_is_left_alone() {
    let desk = desk("");
    desk.write("in/ana_1_901_main.c", RIGHT);
    for handmade in [zip(&[("notes.txt", b"Well done")]), b"not a zip".to_vec()] {
        desk.write("out/feedback.zip", &handmade);
        let report = grade(&desk, "in");
        assert_says(&report, &["feedback.zip was not packed by exerciser"]);
        assert!(!report.contains("out/feedback.zip"), "{report}");
        assert_eq!(fs::read(desk.path("out/feedback.zip")).unwrap(), handmade);
    }
}
