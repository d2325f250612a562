//! A TA's marks, overrides and patches, and lateness.

use predicates::prelude::PredicateBooleanExt;
use predicates::str::contains;

use super::{DOUBLE, class, column, grade};

const STYLE: &str = "ta_marks = [{ name = 'style', marks = 4 }]";

#[test]
fn sheets_are_started_for_each_section_and_never_overwritten() {
    let desk = class(STYLE);
    desk.write("roster.csv", "id,name,section\nann,=Ann(),Lab 1\nbo,Bo,Lab 2\n");
    desk.exerciser("sheets hw --roster roster.csv --out marks")
        .assert()
        .success()
        .stdout("marks/ta/Lab-1.csv\nmarks/ta/Lab-2.csv\n");
    assert_eq!(
        desk.read("marks/ta/Lab-1.csv"),
        "id,name,style,override,patch penalty,days late,comment\nann,'=Ann(),,,,,\n"
    );

    let filled =
        "\u{feff}Lab 2, week 6\r\nID;Name;Style;Comment\r\nbo;Bo;2,5;\"Tidy; well done\"\r\n";
    desk.write("marks/ta/Lab-2.csv", filled);
    desk.exerciser("grade hw class --roster roster.csv --out marks")
        .assert()
        .success()
        .stdout(contains("missing for 1 student"));
    assert_eq!(desk.read("marks/ta/Lab-2.csv"), filled);
    assert_eq!(
        ["name", "style", "total", "status"].map(|heading| column(&desk, heading)),
        ["'=Ann() Bo", "missing 2.5", "10 7.5", "incomplete graded"]
    );
    assert!(desk.read("marks/feedback/ann.txt").contains("missing: not given yet"));
    assert!(
        desk.read("marks/feedback/bo.txt").contains("Tidy; well done")
            && desk.read("marks/feedback/bo.txt").contains("7.5 of 14")
    );
}

#[test]
fn a_value_that_is_out_of_range_or_in_conflict_refuses_the_run() {
    let desk = class(STYLE);
    desk.write("marks/ta/a.csv", "id,style\nann,3\n");
    for (sheet, why) in [
        ("id,style\nbo,4.5\n", "b.csv:2: style is \"4.5\", which is out of range"),
        ("id,style\r\n\r\nbo,-1\r\n", "b.csv:3: style is \"-1\""),
        ("id,style\nbo,good\n", "from 0 to 4"),
        ("id,style\nbo,2,5\n", "more cells than the header"),
        ("id,override\nbo,15\n", "from 0 to 14"),
        ("id,style\nann,2\n", "and marks/ta/a.csv:2 says 3"),
        ("id,stlye\nbo,2\n", "did you mean `style`?"),
        ("id,patch penalty\nbo,1\n", "no patch"),
    ] {
        grade(desk.write("marks/ta/b.csv", sheet)).code(2).stderr(contains(why));
    }
    assert!(!desk.path("marks/marks.csv").exists());
    grade(desk.write("marks/ta/b.csv", "id,style,override\nann,3,\nbo,,12\nzed,1,\n"))
        .success()
        .stdout(contains("b.csv:4: nobody in the class"));
    assert_eq!([column(&desk, "total"), column(&desk, "status")], ["13 12", "graded graded"]);
}

#[test]
fn a_patched_copy_is_marked_at_its_stated_penalty_and_the_original_is_kept() {
    let desk = class("");
    desk.write_main("class/bo/main.c", &DOUBLE.replace("n;", "n"))
        .write_main("marks/patches/bo/Main.c", DOUBLE);
    grade(&desk).code(2).stderr(contains("has no penalty"));
    grade(desk.write("marks/ta/all.csv", "id,patch penalty\nbo,1.5\n")).success();
    assert_eq!(column(&desk, "total"), "10 8.5");
    assert_eq!(desk.read("marks/sources/bo/main.c"), desk.read("class/bo/main.c"));
    assert!(desk.read("marks/feedback/bo.txt").contains("A TA mended the files"));
    grade(desk.write_main("class/bo/main.c", DOUBLE))
        .success()
        .stdout(contains("has changed since it was patched"));
}

#[test]
fn a_patch_folder_with_no_work_in_it_is_no_patch() {
    let desk = class("");
    grade(desk.write("marks/patches/bo/.DS_Store", "")).success();
    let totals = column(&desk, "total");
    grade(desk.write("marks/ta/all.csv", "id,patch penalty\nbo,1.5\n"))
        .code(2)
        .stderr(contains("has a patch penalty and no patch"));
    assert_eq!(column(&desk, "total"), totals);
}

#[test]
fn a_patch_that_cannot_be_read_stops_nobody_else() {
    let desk = class("");
    desk.write("marks/ta/all.csv", "id,patch penalty\nbo,1\n")
        .shell("mkdir -p marks/patches/bo && truncate -s 101M marks/patches/bo/main.c");
    grade(&desk).stdout(contains("Marked 1 of 2"));
    assert_eq!(column(&desk, "total"), "10 -");
}

#[test]
fn each_day_late_costs_its_share_until_the_last() {
    let desk = class("late = { penalty_per_day = 0.1, most_days = 3 }");
    grade(desk.write("marks/ta/all.csv", "id,days late\nann,2\nbo,4\n")).success();
    assert_eq!(
        ["late", "late penalty", "total"].map(|heading| column(&desk, heading)),
        ["2 4", "2 5", "8 0"]
    );

    let lenient = class("");
    grade(lenient.write("marks/ta/all.csv", "id,days late\nann,2\n"))
        .stdout(contains("`days late` costs nothing").and(contains("the median is 7.5")));

    for (due, why) in [
        ("'2031-11-02 01:30[America/Toronto]'", "comes twice or never"),
        ("2031-03-04T17:00:00", "has no zone"),
        ("'2031-03-04'", "no time of day"),
    ] {
        grade(&class(&format!("late = {{ due = {due}, penalty_per_day = 0.1 }}")))
            .code(2)
            .stderr(contains(why));
    }
}

#[test]
fn moodles_extensions_hold_and_work_that_the_download_lacks_is_no_zero() {
    let desk = class("late = { due = '2031-03-04 17:00[UTC]', penalty_per_day = 0.1 }");
    desk.shell("cd class; cp -r ann Ann_1_assignsubmission_file; mv ann Al_2_assignsubmission_file; rm -r bo");
    let row = |id, status| {
        format!(
            "Participant {id},Name {id},\"Submitted for grading{status}\",,10,Yes,\"Thursday, 6 March 2031, 9:15 AM\",-\n"
        )
    };
    let header = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade)\n";
    desk.write(
        "sheet.csv",
        [
            header.to_owned(),
            row(1, " - Extension granted until: Friday, 7 March 2031, 5:00 PM"),
            row(2, ""),
            row(3, ""),
        ]
        .concat(),
    );
    desk.exerciser("grade hw class --roster sheet.csv --out marks")
        .assert()
        .success()
        .stdout(contains("Name 2 (2): 2 days, -2"));
    assert_eq!(
        [column(&desk, "total"), column(&desk, "status")],
        ["10 8 -", "graded graded unreadable"]
    );
}
