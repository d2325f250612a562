//! Nothing that could misplace or lose a mark passes in silence.

use predicates::prelude::PredicateBooleanExt;
use predicates::str::contains;

use super::*;

const STYLE: &str = "ta_marks = [{ name = 'style', marks = 4 }]";

fn grade_with(desk: &Desk, roster: &str) -> Assert {
    desk.write("roster.csv", roster)
        .exerciser("grade hw class --roster roster.csv --out marks")
        .assert()
}

#[test]
fn a_download_that_matches_nobody_is_refused() {
    let desk = class("");
    grade_with(&desk, "id\n5120\n").code(2).stderr(contains("nobody in class is on the roster"));
    assert!(!desk.path("marks").exists());
}

#[test]
fn a_moodle_team_has_its_own_work_its_own_deadline_and_a_note_for_a_draft() {
    let desk = class("late = { due = '2031-11-01 20:00[America/Toronto]', penalty_per_day = 0.1 }");
    desk.shell(
        "cd class; mv ann 'Team A_13_assignsubmission_file'; mv bo 'B_11_assignsubmission_file'",
    );
    let worksheet = "\
Identifier;Full name;Status;Group;Due date;Grade;Maximum Grade;Last modified (submission)
Participant 11;Ana Reyes;Submitted;Team_A;1 November 2031, 8:00 PM;;10;2 November 2031, 7:30 PM
Participant 12;Bo Chen;Submitted;Team_A;3 November 2031, 8:00 PM;;10;2 November 2031, 7:30 PM
Participant 13;Cy Okoro;Draft (not submitted);B;1 November 2031, 8:00 PM;;10;1 November 2031, 7:30 PM
";
    grade_with(&desk, worksheet)
        .success()
        .stdout(contains("Cy Okoro (13): Moodle has this as a draft"));
    assert_eq!(column(&desk, "total"), "9 10 5");
}

#[test]
fn canvas_group_work_reaches_the_members_or_is_flagged() {
    let desk = class("");
    desk.shell("cd class; mv ann/main.c team_1_11_900_main.c; rm -r ann bo");
    let gradebook = "Student,ID,Section,Notes\nAna Reyes,11,L1,\nBo Chen,12,L1,\n";
    grade_with(&desk, gradebook)
        .success()
        .stdout(contains("may be a group").and(contains("may be in a group")));
    assert_eq!(column(&desk, "total"), "10 -");
    grade_with(&desk, &gradebook.replace("L1,", "L1,Team_1"))
        .success()
        .stdout(contains("Flagged").not().and(contains("went to 2")));
    assert_eq!(column(&desk, "total"), "10 10");
}

#[test]
fn files_that_were_not_marked_are_flagged() {
    let desk = class("");
    desk.write("class/ann/backup.zip", "PK\x03\x04").write("class/bo/main (1).c", "");
    grade(&desk)
        .success()
        .stdout(contains("ann: \"backup.zip\" cannot be unpacked").and(contains("main (1).c")));
    assert_eq!([column(&desk, "total"), column(&desk, "status")], ["10 5", "graded graded"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_refusal_keeps_the_total_open_until_it_is_overridden() {
    if !has_sandbox() {
        return;
    }
    let desk = class("");
    desk.write_main(
        "class/bo/main.c",
        &format!(r#"if (!fopen("/etc/passwd", "r")) return 1; {DOUBLE}"#),
    );
    grade(&desk).success().stdout(contains("bo: The sandbox did not let the program read"));
    assert_eq!(column(&desk, "status"), "graded incomplete");
    grade(desk.write("marks/ta/all.csv", "id,override\nbo,9\n"))
        .success()
        .stdout(contains("Overridden"));
    assert_eq!(column(&desk, "status"), "graded graded");
}

#[test]
fn a_sheet_that_could_be_misread_is_refused() {
    let desk = class(STYLE);
    for (rows, why) in [
        ("ann,3,,\"good\nbo,2,,fine\n", "all.csv:2: a quote in this row is not closed"),
        ("ann,3,,\"good\nbo,2,,a 9\"\n", "all.csv:2: a quote in this row is not closed"),
        ("ann,3,5,,\n", "3,5 could be one number or two"),
        ("ann,3,5\n", "3,5 could be one number or two"),
    ] {
        let sheet = format!("id,style,override,comment\n{rows}");
        grade(desk.write("marks/ta/all.csv", sheet)).code(2).stderr(contains(why));
    }
}

#[test]
fn what_a_sheet_holds_is_read_or_is_named() {
    let desk = class(STYLE);
    desk.write(
        "marks/ta/all.csv",
        "id,name,style,late days,feedback,spare\nann,Ann,3.333333333,2,,\nbo,,\"3,5\",,Good,,,\n",
    );
    let summary = stdout(&grade(desk.write("marks/ta/b.numbers", "")).success());
    for part in [
        r#""late days", is not read. If it is meant as `days late`"#,
        "meant as `comment`",
        "b.numbers",
    ] {
        assert!(summary.contains(part), "{summary}");
    }
    assert!(!summary.contains("spare") && !summary.contains("\"name\""), "{summary}");
    assert_eq!(column(&desk, "total"), "13.3333 8.5");
}

#[test]
fn a_damaged_or_lost_state_gives_no_hidden_case_away() {
    let desk = class("");
    desk.write("hw/assignment.toml", desk.read("hw/assignment.toml") + "public = ['1']");
    desk.exerciser("grade hw class --out marks --show-hidden").assert().success();
    for damage in ["echo '{' > state.json", "rm state.json"] {
        grade(desk.shell(&format!("cd marks/.exerciser; {damage}")))
            .success()
            .stdout(contains("withholds the hidden"));
        assert!(desk.read("marks/feedback/bo.txt").contains("1 hidden case"));
    }
    grade(desk.write("marks/.exerciser/state.json", r#"{"format": 2}"#))
        .code(2)
        .stderr(contains("newer"));
}

#[test]
fn a_removed_student_leaves_nothing_behind() {
    let desk = class("");
    grade(&desk).success();
    grade(desk.write("marks/feedback/all.txt", "mine").shell("rm -r class/bo")).success();
    let all = walkdir::WalkDir::new(desk.path("marks")).into_iter().flatten();
    assert!(
        all.map(|entry| entry.file_name().to_string_lossy().into_owned())
            .all(|name| !name.starts_with("bo"))
    );
    assert!(
        desk.path("marks/sources/ann").exists() && desk.path("marks/feedback/all.txt").exists()
    );
}

#[test]
fn a_row_with_another_students_name_gets_a_warning() {
    let desk = class(STYLE);
    desk.write("marks/ta/all.csv", "id,name,style,override\nann,Bo Li,3,12,\n");
    grade_with(&desk, "id,name\nann,Ann Oh\nbo,Bo Li\n")
        .success()
        .stdout(contains("is another student's"));
    assert_eq!(column(&desk, "total"), "12 5");
}
