//! What one student can learn of another.

use predicates::str::contains;

use super::*;

#[test]
fn nobody_sees_who_has_an_extension_or_who_has_handed_in() {
    let Some(campus) = Campus::new(2, "") else { return };
    campus.close();
    campus.staff(&format!("extend ../srv/cs hw {ANN} --due 2099-03-08T17:00")).success();
    campus.run(ANN, "$HW/submit").success();
    campus.staff("status ../srv/cs hw").success().stdout(contains("1 of 2 students"));
    campus.run(ANN, "$HW/viewsubmitted").success().stdout(contains("2099-03-08 17:00"));

    let all_that_shows = format!(
        "exec 2>/dev/null; $HW/marker || $HW/viewsubmitted || find $HW/.. $HW/students/{ANN}/drop ||
         grep -rhI '' $HW/.. $OWN $HW/students/{ANN}/ledger.json || true"
    );
    let seen = stdout(&campus.run(BO, &all_that_shows).success());
    let about_ann: Vec<_> = seen.lines().filter(|line| line.contains(&ANN.to_string())).collect();
    assert_eq!(about_ann, [format!("{ANN} = \"A\"")]);
    assert!(!seen.contains("2099-"), "{seen}");
}

#[test]
fn extend_takes_over_an_extension_from_the_course_file() {
    let Some(campus) = Campus::new(1, "") else { return };
    campus.close();
    let written = format!("[assignments.hw.extensions]\n{ANN} = \"2099-03-08 17:00\"");
    campus.run(STAFF, &format!("echo '{written}' >> ../srv/cs/course.toml")).success();
    campus.run(ANN, "$HW/submit").success();
    campus.staff(&format!("extend ../srv/cs hw {ANN} --due {}", in_seconds(-60))).success();
    assert!(!campus.desk.read("srv/cs/course.toml").contains("2099-"));
    campus.run(ANN, "$HW/submit").code(2).stderr(contains("too late"));
}

#[test]
fn work_in_the_common_box_stays_a_students_once_they_have_their_own() {
    let Some(campus) = Campus::new(1, "") else { return };
    campus.without_own_folder(ANN).run(ANN, "$HW/submit").success();
    assert_eq!(campus.collected(ANN).as_deref(), Some(RIGHT));
    campus.run(ANN, "echo '# Better' >> go.sh; $HW/submit; ls $OWN/drop/*.tar").success();
    campus.run(ANN, "$HW/viewsubmitted --number 1 --show").success().stdout(contains(RIGHT));
    assert_eq!(campus.collected(ANN), Some(format!("{RIGHT}\n# Better")));
}
