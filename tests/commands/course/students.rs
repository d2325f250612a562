//! From `exercise` to `marker`.

use predicates::prelude::*;
use predicates::str::contains;

use super::*;

#[test]
fn work_is_checked_handed_in_collected_graded_and_then_marked_for_the_student() {
    let Some(campus) = Campus::new(2, "") else { return };
    campus.run(ANN, "$HW/exercise").success().stdout(contains("Total: 5 of 5"));
    campus.run(ANN, "$HW/viewsubmitted").code(1).stdout(contains("You have handed in nothing"));
    let receipt = stdout(&campus.run(ANN, "echo junk > notes.txt; $HW/submit").success());
    let sum = stdout(&campus.run(ANN, "sha256sum $OWN/drop/*"));
    assert!(
        receipt.contains("file: go.sh (30 bytes)")
            && receipt.contains(&sum[..64])
            && !receipt.contains("notes"),
        "{receipt}"
    );
    campus.run(ANN, "tar -xOf $OWN/drop/* files/go.sh").stdout(format!("{RIGHT}\n"));

    campus
        .run(ANN, "echo 'echo wrong' > go.sh; echo n | $HW/submit")
        .code(1)
        .stderr(contains("Hand it in anyway?"));
    campus.run(ANN, "$HW/submit < /dev/null").code(1).stdout(contains("Nothing was handed in"));
    campus
        .run(ANN, "$HW/viewsubmitted --show")
        .success()
        .stdout(contains("go.sh has changed").and(contains(RIGHT)));
    campus.run(ANN, "echo y | $HW/submit").success();
    campus
        .run(ANN, "$HW/viewsubmitted --number 1 --restore .")
        .code(2)
        .stderr(contains("already exists"));
    campus.run(ANN, "rm go.sh; $HW/viewsubmitted --number 1 --restore .; $HW/submit --yes; $HW/viewsubmitted").success().stdout(contains("holds the same files"));

    campus.run(ANN, "$HW/marker").code(1).stdout(contains("The marker opens after"));
    campus
        .staff("release ../srv/cs hw")
        .code(2)
        .stderr(contains("could then read its hidden cases"));
    campus.close();
    campus.run(ANN, "$HW/marker").code(1).stdout(contains("once staff release it"));
    campus
        .staff("status ../srv/cs hw")
        .success()
        .stdout(contains("on time (3 submissions)").and(contains("1 of 2 students")));
    campus.staff("collect ../srv/cs hw --out got").success();
    let marks = stdout(&campus.run(STAFF, "./exerciser grade hw got --out marks > /dev/null; cut -d, -f1-4,9,10 marks/marks.csv").success());
    assert_eq!(
        marks,
        "id,name,section,all,total,status\n54001,Student 54001,A,10,10,graded\n54002,Student 54002,B,,,no-submission\n"
    );
    let canvas = r"printf 'Student,ID,SIS Login ID,Section,hw (1)\nAnn,7,54001,A,\n' > canvas.csv";
    campus.run(STAFF, &format!("{canvas}; ./exerciser grade hw got --roster canvas.csv --out marks; cat marks/canvas.csv")).success().stdout(contains("Ann,7,54001,A,10"));
    campus.staff("release ../srv/cs hw").success();
    campus
        .run(ANN, "rm go.sh; $HW/marker --verbose")
        .success()
        .stdout(contains("Total: 10 of 10").and(contains("secret")));
    campus
        .staff(&format!("publish ../srv/cs hw --due {}", in_seconds(3600)))
        .code(2)
        .stderr(contains("has been released"));
    campus
        .run(STAFF, &format!("mkdir got/{BO}; ./exerciser course collect ../srv/cs hw --out got"))
        .code(2)
        .stderr(contains("was not collected"));
    campus
        .run(STAFF, "sed -i 2d roster.csv; ./exerciser course enrol ../srv/cs --roster roster.csv")
        .success();
    campus
        .staff("status ../srv/cs hw")
        .success()
        .stderr(contains("54001 has handed in, and is no longer"));
    campus.run(BO, "$HW/marker").code(1).stdout(contains("nothing to mark"));
}

#[test]
fn project6_takes_everything_in_a_folder_of_that_name_within_its_limits() {
    let Some(campus) = Campus::new(1, "submit_folder = 'project6'") else { return };
    campus.run(ANN, "$HW/submit").code(2).stderr(contains("folder called project6"));
    campus.run(ANN, "mkdir -p project6/notes; mv go.sh project6; cd project6; echo hi > notes/a.txt; $HW/submit").success().stdout(contains("notes/a.txt"));
    campus
        .run(ANN, "head -c 11000000 /dev/zero > project6/big; $HW/submit")
        .code(2)
        .stderr(contains("10,000,000 bytes"));
    assert!(
        std::fs::read_to_string(fixture("assignments/project6/assignment.toml"))
            .unwrap()
            .contains("submit_folder = \"project6\"")
    );
}

#[test]
fn staff_can_hand_in_for_a_student_and_that_is_on_record() {
    let Some(campus) = Campus::new(2, "") else { return };
    campus.close();
    campus
        .staff(&format!("submit ../srv/cs hw {ANN} hw/model"))
        .success()
        .stdout(contains("handed in by 54000 of the staff"));
    campus
        .run(ANN, "$HW/viewsubmitted --show")
        .success()
        .stdout(contains("of the staff  (this one counts)").and(contains(RIGHT)));
    campus.run(BO, &format!("ls $HW/students/{ANN}/drop")).failure().stderr(contains("denied"));
    assert_eq!(campus.collected(ANN).as_deref(), Some(RIGHT));
    campus
        .run(BO, &format!("$HW/../bin/exerciser course submit $HW/.. hw {ANN}"))
        .code(2)
        .stderr(contains("only 54000"));
}

#[test]
fn a_kill_or_a_full_disk_leaves_the_earlier_submission_whole() {
    let Some(campus) = Campus::new(1, "") else { return };
    campus.run(ANN, "$HW/submit; seq 100000 | sed 's/^/#/' >> go.sh").success();
    campus.run(ANN, "ulimit -f 8; $HW/submit --yes").failure().stdout("");
    campus
        .run(ANN, "ulimit -f 8; trap '' XFSZ; $HW/submit --yes")
        .code(3)
        .stdout("")
        .stderr(contains("earlier submission is unchanged"));
    assert_eq!(campus.collected(ANN).as_deref(), Some(RIGHT));
}

#[test]
fn two_hundred_students_hand_in_at_once() {
    let Some(campus) = Campus::new(200, "") else { return };
    let start = |user| {
        campus.command(user, "nice -n 19 $HW/submit --yes -j 1 > /dev/null").spawn().unwrap()
    };
    let all: Vec<_> = (ANN..ANN + 200).map(start).collect();
    assert!(all.into_iter().all(|mut student| student.wait().unwrap().success()));
    campus.staff("collect ../srv/cs hw --out got").success().stdout(contains("200 of 200"));
}

#[test]
fn a_student_is_known_by_their_login() {
    let desk = Desk::new();
    desk.shell(
        "printf 'id,name\n%s,Me\nno-such-login,Other\n' \"$(id -nu || id -u)\" > roster.csv",
    );
    desk.exerciser("course init cs --roster roster.csv")
        .assert()
        .success()
        .stderr(contains("no account for 1 student"));
    desk.exerciser(&format!("course publish cs lab6 --due {}", in_seconds(3600)))
        .assert()
        .success();
    desk.copy("submissions/lab6/correct/Lab6.c", "Lab6.c").shell("cs/lab6/submit");
    desk.exerciser("course status cs lab6").assert().success().stdout(contains("1 of 2 students"));
}

#[test]
fn submit_names_files_as_the_student_knows_them() {
    let Some(campus) = Campus::new(1, "submit_folder = 'work'") else { return };
    let said = stdout(
        &campus
            .run(ANN, "mkdir work; cp go.sh work/a.sh; cp go.sh work/b.sh; $HW/submit --yes")
            .success(),
    );
    assert!(said.contains(r#"any of "a.sh", "b.sh""#), "{said}");
}

#[test]
fn marker_shows_each_student_their_own_final_marks() {
    let Some(campus) = Campus::new(2, "ta_marks = [{ name = 'style', marks = 4 }]") else { return };
    campus.run(ANN, "$HW/submit").success();
    campus.run(BO, "$HW/submit").success();
    campus.close();
    campus.collected(ANN);
    let sheet = format!("id,style,comment\n{ANN},3,Name your variables.");
    let grade = "./exerciser grade hw got --out marks --no-sandbox";
    campus
        .run(STAFF, &format!("mkdir -p marks/ta; echo '{sheet}' > marks/ta/all.csv; {grade}"))
        .success();
    campus.staff("release ../srv/cs hw --marks got").code(2).stderr(contains("has no marks for"));
    let waiting = format!("nothing was returned to {BO},");
    campus.staff("release ../srv/cs hw --marks marks").success().stderr(contains(waiting));

    let own = stdout(&campus.run(ANN, "$HW/marker").success());
    assert!(own.contains("13 of 14") && own.contains("Name your variables."), "{own}");
    campus.run(ANN, "$HW/marker --case '*'").success().stdout(contains("Total: 10 of 10"));
    assert!(!stdout(&campus.run(BO, "$HW/marker").success()).contains("variables"));
    campus
        .run(BO, &format!("cat $HW/students/{ANN}/feedback.txt"))
        .failure()
        .stderr(contains("denied"));
}
