//! What users stored with format 1 still opens, and gives the same marks.

use predicates::str::contains;
use serde_json::Value;

use crate::support::*;

fn copy_of_released() -> Desk {
    let desk = Desk::new();
    desk.shell(&format!("cp -R '{}/.' .", fixture("released").display()));
    desk
}

/// With the keys that CHANGELOG.md gives for keeping the marks of a manifest that has no `judge`.
fn upgraded_copy() -> Desk {
    let desk = copy_of_released();
    for (assignment, more) in [
        ("with-facts", ""),
        ("without-facts", ""),
        ("through-a-shell", "stderr = 'merged'"),
        ("course/private/assignments/with-facts/assignment", ""),
    ] {
        let manifest = format!("{assignment}/assignment.toml");
        let keys = format!("judge = 'literal'\ncharge = 'per-case'\n{more}\n");
        desk.write(&manifest, keys + &desk.read(&manifest));
    }
    desk
}

fn assert_same_marks(desk: &Desk, assignment: &str, class: &str) {
    desk.exerciser(&format!("grade {assignment} {class} --out of-{assignment}")).assert().success();
    let without_notes = |file: String| -> Vec<String> {
        desk.read(&file).lines().map(|row| row.rsplit_once(',').unwrap().0.to_owned()).collect()
    };
    assert_eq!(
        without_notes(format!("of-{assignment}/marks.csv")),
        without_notes(format!("expected/{assignment}.csv"))
    );
}

#[test]
fn a_manifest_with_no_judge_opens_as_it_is_and_gets_the_fair_one() {
    let desk = copy_of_released();
    desk.exerciser("grade with-facts class --out marks")
        .assert()
        .success()
        .stdout(contains("Marks that moved (2)\n  reworded: 8.5 to 9.4\n  spacing: 11.2 to 11.9"));
}

#[test]
fn a_learnt_assignment_its_bundle_and_an_import_give_the_same_marks() {
    let desk = copy_of_released();
    desk.exerciser("verify learnt").assert().success();
    assert_same_marks(&desk, "learnt-bundle", "parcels");
    assert_same_marks(&desk, "imported", "parcels");
}

#[test]
fn calls_a_suite_and_its_bundle_give_the_same_marks() {
    let desk = copy_of_released();
    for assignment in ["calls", "suite", "suite-bundle"].into_iter().filter(|_| have("python3")) {
        assert_same_marks(&desk, assignment, "functions");
    }
}

#[test]
fn a_marks_folder_keeps_the_desks_rubric_comments_and_decisions() {
    let [desk, stored] = [(); 2].map(|()| copy_of_released());
    desk.exerciser("desk desk-marks --no-open")
        .assert()
        .code(2)
        .stderr(contains("run it again: exerciser grade learnt parcels --out desk-marks"));
    let summary =
        stdout(&desk.exerciser("grade learnt parcels --out desk-marks").assert().success());
    // Nothing shows whether its reports were edited, so they are kept. That is the only warning.
    assert_eq!(summary.matches("warning").count(), 1, "{summary}");
    let report = |desk: &Desk, folder| desk.read(&format!("desk-marks/{folder}/price.txt"));
    assert_eq!(report(&desk, "kept/feedback"), report(&stored, "feedback"));
    let sheets =
        fixtures("released/desk-marks/ta", "").into_iter().map(|name| format!("ta/{name}"));
    for file in sheets.chain(["marks.csv".to_owned()]).map(|file| format!("desk-marks/{file}")) {
        assert_eq!(desk.read(&file), stored.read(&file));
    }
    let feedback = desk.read("desk-marks/feedback/price.txt");
    for said in ["magic numbers", "parcel.c, line 11\n", "The handout says 0.75.", "3 hidden cases"]
    {
        assert!(feedback.contains(said), "{said}: {feedback}");
    }
}

#[test]
fn each_assignment_verifies_and_gives_the_same_marks() {
    let desk = upgraded_copy();
    for assignment in ["with-facts", "without-facts", "through-a-shell"] {
        desk.exerciser(&format!("verify {assignment}")).assert().success();
    }
    for assignment in ["without-facts", "through-a-shell"] {
        assert_same_marks(&desk, assignment, "class");
    }
}

#[test]
fn a_marks_folder_keeps_its_sheet_its_patch_its_totals_and_its_secrets() {
    let desk = upgraded_copy();
    let stored = copy_of_released();
    let summary = stdout(&desk.exerciser("grade with-facts class --out marks").assert().success());
    assert!(!summary.contains("Marks that moved"), "{summary}");
    for file in ["marks/marks.csv", "marks/ta/all.csv", "marks/patches/patched/ticket.c"] {
        assert_eq!(desk.read(file), stored.read(file));
    }
    let feedback = desk.read("marks/feedback/boundary.txt");
    assert!(feedback.contains("3 hidden cases") && !feedback.contains("twelve"), "{feedback}");

    for id in fixtures("released/class", "") {
        let file = format!("marks/students/{id}.json");
        let [old, new] = [&stored, &desk].map(|it| serde_json::from_str(&it.read(&file)).unwrap());
        assert_holds(&new, &old, &file);
    }

    desk.copy("released/class/right/ticket.c", "class/boundary/ticket.c");
    desk.copy("released/class/right/ticket.c", "class/patched/ticket.c");
    desk.exerciser("grade with-facts class --out marks")
        .assert()
        .stdout(contains("boundary: 7.9 to 9.5"))
        .stdout(contains("patched: The submission has changed since it was patched"));
}

/// Keys may be added to a report, and none may go or change. Those left out here quote the compiler,
/// or its sanitizers.
fn assert_holds(new: &Value, old: &Value, place: &str) {
    const BY_COMPILER: [&str; 4] = ["tools", "warnings", "message", "diagnoses"];
    match old {
        Value::Object(keys) => {
            for (key, old) in keys.iter().filter(|(key, _)| !BY_COMPILER.contains(&key.as_str())) {
                assert_holds(&new[key], old, &format!("{place}/{key}"));
            }
        }
        Value::Array(items) => {
            assert_eq!(new.as_array().map(Vec::len), Some(items.len()), "{place}");
            for (index, old) in items.iter().enumerate() {
                assert_holds(&new[index], old, &format!("{place}/{index}"));
            }
        }
        _ => assert_eq!(new, old, "{place}"),
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_course_folder_keeps_its_submissions_their_times_and_its_deadlines() {
    let desk = upgraded_copy();
    // Git stores no permissions for folders.
    desk.shell("chmod 700 course/private; chmod 3777 course/with-facts/drop");
    let status = desk.exerciser("course status course with-facts").assert().success();
    assert_eq!(stdout(&status), desk.read("expected/course-status.txt"));
    // This moves its ledger to the newer format.
    desk.exerciser("course publish course course/private/assignments/with-facts/assignment")
        .assert()
        .success();
    let status = desk.exerciser("course status course with-facts").assert().success();
    assert_eq!(stdout(&status), desk.read("expected/course-status.txt"));
    desk.exerciser("course collect course with-facts --out collected").assert().success();
    desk.exerciser("grade course/private/assignments/with-facts/assignment collected --out new")
        .assert()
        .success();
    assert_eq!(desk.read("new/marks.csv"), desk.read("expected/course.csv"));
    desk.exerciser("check course/with-facts/public class/right")
        .assert()
        .success()
        .stdout(contains("Total: 4 of 4"));
}
