//! Sections, extensions, lateness and the clocks.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use predicates::str::contains;

use super::*;

#[test]
fn each_section_and_each_extension_has_its_own_deadline() {
    let Some(campus) = Campus::new(3, "") else { return };
    campus.staff(&format!("publish ../srv/cs hw --due B={}", in_seconds(-60))).success();
    campus.staff(&format!("extend ../srv/cs hw {} --due {}", BO + 1, in_seconds(7200))).success();
    for (user, status) in [(ANN, 0), (BO, 2), (BO + 1, 0)] {
        campus.run(user, "$HW/submit").code(status);
    }
    campus.close();
    campus.staff("release ../srv/cs hw").code(2);
    campus
        .staff("publish ../srv/cs hw --due C=2031-01-01T00:00")
        .code(2)
        .stderr(contains("no section called `C`"));
}

#[test]
fn near_the_deadline_a_no_still_hands_in_nothing() {
    let Some(campus) = Campus::new(1, "") else { return };
    campus.staff(&format!("publish ../srv/cs hw --due {}", in_seconds(55))).success();
    campus.run(ANN, "echo true > go.sh; echo n | $HW/submit").failure();
    assert_eq!(campus.collected(ANN), None);
}

#[test]
fn a_late_policy_takes_late_work_at_its_price() {
    let Some(campus) = Campus::new(2, "late = { penalty_per_day = 0.2, most_days = 2 }") else {
        return;
    };
    campus
        .staff(&format!(
            "publish ../srv/cs hw --due A={} --due B={}",
            in_seconds(-30 * 3600),
            in_seconds(-49 * 3600)
        ))
        .success();
    campus
        .run(ANN, "echo y | $HW/submit")
        .success()
        .stderr(contains("2 days late, so it keeps 60% of its marks"));
    campus.run(BO, "$HW/submit --yes").code(2);
    campus.staff("collect ../srv/cs hw --out got").success();
    campus
        .run(STAFF, "./exerciser grade hw got --out marks; cat marks/marks.csv")
        .success()
        .stdout(contains("A,10,,2,4,,6,graded"));
}

#[test]
fn deadlines_follow_the_clocks_and_an_ambiguous_one_is_refused() {
    let desk = Desk::new();
    desk.write("roster.csv", "id,name\nann,Ann\n")
        .exerciser("course init cs --roster roster.csv --zone America/Toronto")
        .assert()
        .success();
    let publish = |due: &str| {
        desk.exerciser("course publish cs lab6 --due").arg(due).env("TZ", "Asia/Tokyo").assert()
    };
    for (due, shown, utc) in [
        ("2031-03-08 17:00", "Sat 2031-03-08 17:00:00 EST", "2031-03-08T22:00:00Z"),
        ("2031-03-09 17:00", "Sun 2031-03-09 17:00:00 EDT", "2031-03-09T21:00:00Z"),
        ("2031-11-02T01:30:00-05:00", "Sun 2031-11-02 01:30:00 EST", "2031-11-02T06:30:00Z"),
    ] {
        publish(due).success().stdout(contains(shown));
        desk.exerciser("course collect cs lab6 --out got").assert().success();
        assert!(desk.read("got/collected.json").contains(utc));
    }
    for due in ["2031-11-02 01:30", "2031-03-09 02:30"] {
        publish(due).code(2).stderr(contains("comes twice or never"));
    }
    desk.write("cs/course.toml", desk.read("cs/course.toml").replace(":00-05:00", ""));
    desk.exerciser("course status cs lab6")
        .assert()
        .code(2)
        .stderr(contains("course.toml:9: the time `2031-11-02T01:30` comes twice"));
}

/// Starts `submit` on work that is wrong, and gives it once it has asked whether to go on.
fn at_the_question(campus: &Campus) -> Child {
    let mut command = campus.command(ANN, "echo true > go.sh; exec $HW/submit");
    let mut submit =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut asked = BufReader::new(submit.stderr.as_mut().unwrap()).split(b'?');
    assert!(asked.next().unwrap().unwrap().ends_with(b"Hand it in anyway"));
    submit
}

#[test]
fn near_the_deadline_only_a_yes_hands_in_and_it_may_come_after() {
    let Some(campus) = Campus::new(1, "") else { return };
    campus.run(ANN, "$HW/submit").success();
    campus.staff(&format!("publish ../srv/cs hw --due {}", in_seconds(55))).success();
    let mut stopped = at_the_question(&campus);
    stopped.kill().and_then(|()| stopped.wait()).unwrap();
    assert_eq!(campus.collected(ANN).as_deref(), Some(RIGHT));

    let mut answered = at_the_question(&campus);
    campus.close();
    answered.stdin.as_ref().unwrap().write_all(b"y\n").unwrap();
    assert!(answered.wait().unwrap().success());
    assert_eq!(campus.collected(ANN).as_deref(), Some("true"));
}

#[test]
fn a_mistyped_name_in_the_course_file_is_reported_until_it_is_marked() {
    let desk = Desk::new();
    desk.write("roster.csv", "id,section\nmquill,LAB1\ntokoro,LAB1\njpark,LAB2\nareyes,lab1\n");
    desk.exerciser("course init cs --roster roster.csv --zone UTC").assert().success();
    desk.exerciser("course publish cs lab6 --due 2031-03-04T17:00").assert().success();
    let additions = "[assignments.lab6.extensions]\nmquil = '2031-03-09 17:00'\n\
        [assignments.lab6.sections]\nLAB1 = '2031-03-05 17:00'\nLBA2 = '2031-03-06 17:00'\n";
    desk.write("cs/course.toml", desk.read("cs/course.toml") + additions);
    let collected = stderr(&desk.exerciser("course collect cs lab6 --out got").assert().success());
    let graded = stdout(&desk.exerciser("grade lab6 got --out marks").assert().success());
    for part in [
        "`mquil`, who is not on the roster: did you mean `mquill`?",
        "`LBA2`, which has no student",
        "only `areyes`",
    ] {
        assert!(collected.contains(part) && graded.contains(part), "{part}\n{collected}\n{graded}");
    }
}

#[test]
fn work_that_came_in_after_it_was_collected_keeps_that_total_from_being_final() {
    let Some(campus) = Campus::new(2, "") else { return };
    for student in [ANN, BO] {
        campus.run(student, "$HW/submit").success();
    }
    campus.collected(ANN);
    campus.run(ANN, "echo '# Better' >> go.sh; $HW/submit").success();
    let statuses = "./exerciser grade hw got --out marks >/dev/null; grep -o 'incomplete\\|graded' marks/marks.csv";
    campus.run(STAFF, statuses).success().stdout("incomplete\ngraded\n");
    campus.collected(ANN);
    campus.run(STAFF, statuses).success().stdout("graded\ngraded\n");
}
