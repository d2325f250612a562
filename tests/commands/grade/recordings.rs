//! A class is judged again from its recordings, and a total that lacks something says so.

use predicates::str::contains;

use super::{DOUBLE, class, column, grade};
use crate::support::*;

fn edit(desk: &Desk, from: &str, to: &str) {
    let manifest = desk.read("hw/assignment.toml");
    assert!(manifest.contains(from), "{from}");
    desk.write("hw/assignment.toml", manifest.replace(from, to));
}

/// Grades again, and checks that it writes what a first run would.
#[track_caller]
fn regrade(desk: &Desk, cases_run: &str) {
    grade(desk).success().stdout(contains(format!("and ran {cases_run} in all.")));
    desk.shell("rm -rf fresh").exerciser("grade hw class --out fresh").assert().success();
    desk.shell("diff -r -x .exerciser marks fresh");
}

fn copy_of_built_in(name: &str, file: &str, students: &[&str]) -> Desk {
    let desk = Desk::new();
    desk.exerciser(&format!("new hw --from {name}")).assert().success();
    for student in students {
        desk.copy(
            &format!("submissions/{name}/{student}/{file}"),
            &format!("class/{student}/{file}"),
        );
    }
    desk
}

#[test]
fn a_change_to_slips_facts_marks_or_hints_builds_nothing_and_runs_nothing() {
    let desk = copy_of_built_in(
        "lab6",
        "Lab6.c",
        &["bug-does-not-compile", "bug-no-validation", "slip-letter-case"],
    );
    // This compiler can be made to fail, and still gives the same version.
    desk.write("cc", "#!/bin/sh\nexec /usr/bin/cc \"$@\"\n").shell("chmod +x cc; cp cc working");
    edit(&desk, r#"compiler = "cc""#, &format!("compiler = '{}'", desk.path("cc").display()));
    grade(&desk).success();
    let before = column(&desk, "total");

    edit(&desk, "case = 0.9", "case = 0.5");
    edit(&desk, "name = \"turn\"\nshare = 0.5", "name = \"turn\"\nshare = 0.25");
    edit(&desk, "marks = 1.2", "marks = 3");
    edit(&desk, "Check every number", "Test every number");
    desk.write("cc", "#!/bin/sh\n[ \"$1\" = --version ] && exec /usr/bin/cc --version\n");
    grade(&desk).success().stdout(contains("ran 0 cases"));
    assert_ne!(column(&desk, "total"), before);
    assert!(desk.read("marks/students/bug-no-validation.json").contains("Test every number"));
    desk.shell("cp working cc");
    regrade(&desk, "0 cases");
}

#[test]
fn a_refereed_case_is_run_again_only_if_it_would_now_be_played_otherwise() {
    let desk = copy_of_built_in("project6", "tictactoe.c", &["slip-case-and-stops"]);
    grade(&desk).success();
    // With no share, each case ends at its first game, and the later ones must not be forgotten.
    for (from, to) in [("case = 0.9", "case = 0"), ("case = 0\n", "case = 0.5\n")] {
        edit(&desk, from, to);
        grade(&desk).success().stdout(contains("ran 0 cases"));
    }
    edit(&desk, r#"= "type 3,3""#, r#"= "type 3,2""#);
    regrade(&desk, "1 case");
}

#[test]
fn a_courses_own_referee_judges_the_recordings_again() {
    let desk = class("referees = [{ name = 'own', files = ['own.sh'], run = 'sh own.sh' }]");
    let referee = "read a; echo '> 3'; while read a; do case $a in =*) break;; esac; done; echo '| 6'; echo '= exit'";
    desk.write("hw/own.sh", referee);
    edit(&desk, r#"cases = ["*"]"#, "referee = 'own'\ngoals = { one = 'double' }");
    regrade(&desk, "2 cases");
    assert_eq!(column(&desk, "total"), "10 0");
    desk.write("hw/own.sh", referee.replace("| 6", "| 5"));
    regrade(&desk, "0 cases");
    assert_eq!(column(&desk, "total"), "0 10");
    desk.write("hw/own.sh", referee.replace("> 3", "> 2").replace("| 6", "| 4"));
    regrade(&desk, "2 cases");
    assert_eq!(column(&desk, "total"), "10 10");
}

#[test]
fn whatever_a_run_depends_on_is_in_its_key() {
    let desk =
        class("pin_rand = false\nlimits = { cpu_seconds = 2 }\ncases = { 1 = { seed = 1 } }");
    desk.write_main("class/cy/main.c", &format!("{DOUBLE} if (n == 3) *(volatile int *)0 = 1;"));
    regrade(&desk, "6 cases");
    desk.write("hw/cases/1.snap", desk.read("hw/cases/1.snap").replace("> 2", "> 4"));
    regrade(&desk, "3 cases");
    edit(&desk, "seed = 1", "seed = 2");
    regrade(&desk, "3 cases");
    edit(&desk, "cpu_seconds = 2", "cpu_seconds = 1");
    regrade(&desk, "6 cases");
    edit(&desk, "pin_rand = false", "pin_rand = true");
    regrade(&desk, "6 cases");
}

#[test]
fn a_damaged_store_is_only_slower() {
    let desk = class("");
    grade(&desk).success();
    desk.shell("cd marks/.exerciser/results; echo oops > ann.results; echo oops > bo.results");
    desk.shell("cd marks/.exerciser/results; head -c 60 bo.recordings > cut; mv cut bo.recordings");
    regrade(&desk, "2 cases");
}

#[test]
fn a_total_that_a_skipped_case_is_missing_from_is_not_final() {
    let desk = copy_of_built_in("project6", "tictactoe.c", &["correct"]);
    let file = "class/correct/tictactoe.c";
    let unpinned =
        "/* Opens it. */\nvoid *entropy(void) { return fopen(\"/dev/urandom\", \"r\"); }\n";
    desk.write(file, desk.read(file) + unpinned);
    let note = "The total is not final: it leaves out 1 skipped check, worth 2";
    grade(&desk).success().stdout(contains("Not final")).stdout(contains(note));
    assert_eq!([column(&desk, "total"), column(&desk, "status")], ["98", "incomplete"]);
    for report in ["marks.csv", "feedback/correct.txt", "students/correct.json", "report.html"] {
        assert!(desk.read(&format!("marks/{report}")).contains(note), "{report}");
    }
    assert!(desk.read("marks/students/correct.json").contains(r#""final": false"#));

    desk.write("marks/ta/all.csv", "id,override\ncorrect,100\n");
    grade(&desk).success();
    assert_eq!([column(&desk, "total"), column(&desk, "status")], ["100", "graded"]);
}
