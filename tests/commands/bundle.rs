use predicates::str::contains;

use crate::support::*;

#[test]
fn a_students_copy_gives_the_public_marks_and_holds_nothing_else() {
    for name in fixtures("assignments", "").into_iter().filter(|name| can_mark(name)) {
        let (desk, whole) = (Desk::new(), fixture("assignments").join(&name).display().to_string());
        desk.exerciser(&format!("bundle student {whole} --out public")).assert().success();
        let public = desk.check(&format!("{whole} {whole}/reference"));
        let copy = desk.check(&format!("public --all {whole}/reference"));
        assert_eq!(public.json["status"], "graded", "{name}");
        assert_eq!(copy.rows(), public.rows(), "{name}");
        assert_eq!(copy.json["hidden"], public.json["hidden"], "{name}");

        let manifest = desk.read("public/assignment.toml");
        let everything = desk.check(&format!("{whole} --all {whole}/reference"));
        for hidden in everything.rows().iter().filter(|row| !public.rows().contains(row)) {
            let case = hidden["name"].as_str().unwrap();
            assert!(
                !manifest.contains(&format!("{case}\""))
                    && !desk.path(&format!("public/cases/{case}.snap")).exists()
            );
        }
        assert!(!desk.path("public/reference").exists() && !desk.path("public/samples").exists());
        assert!(!manifest.lines().any(|line| line.starts_with('#')));
    }
}

#[test]
fn a_folder_that_holds_anything_is_refused() {
    let desk = Desk::new();
    desk.write("public/answers.txt", "")
        .exerciser("bundle student lab6 --out public")
        .assert()
        .code(2)
        .stderr(contains("not empty"));
}

/// Unpacks a bundle of `assignment` as Gradescope does, and runs its setup.
#[cfg(target_os = "linux")]
fn container(desk: &Desk, assignment: &str) {
    desk.exerciser(&format!("bundle gradescope {assignment} --out a.zip --binary {EXERCISER}"))
        .assert()
        .success();
    let mut zip = zip::ZipArchive::new(std::fs::File::open(desk.path("a.zip")).unwrap()).unwrap();
    zip.extract(desk.path("autograder/source")).unwrap();
    desk.shell("chmod 755 .; cd autograder; mkdir submission results; cp source/run_autograder .; bash source/setup.sh");
}

#[cfg(target_os = "linux")]
fn results(desk: &Desk, variables: &str) -> serde_json::Value {
    desk.shell(&format!("cd autograder; {variables} ./run_autograder || touch ../failed"));
    serde_json::from_str(&desk.read("autograder/results/results.json")).unwrap()
}

#[test]
#[cfg(target_os = "linux")]
fn gradescope_gets_marks_deductions_and_extra_credit_and_no_zero_for_our_fault() {
    let desk = Desk::with_assignment(
        "rules = [{ name = 'goto', deduction = 2, banned_constructs = ['goto'] }]",
        &["| <a>\n= exit", "| b\n= exit", "| <a>\n= exit"],
    );
    let groups = "['1', '2']\npublic = ['1']\n[[groups]]\nname = 'more'\nmarks = 1\nextra = true\ncases = ['3']";
    desk.write("hw/assignment.toml", desk.read("hw/assignment.toml").replace(r#"["*"]"#, groups));
    desk.exerciser("bundle gradescope hw --out a.zip --binary hw/assignment.toml")
        .assert()
        .code(2)
        .stderr(contains("not a static Linux binary"));
    container(&desk, "hw");
    desk.write_main("autograder/submission/main.c", r#"goto on; on: puts("<a>");"#);
    insta::assert_snapshot!(format!("{:#}", results(&desk, "")));
    assert!(!desk.path("failed").exists());

    let failure = results(&desk, "TMPDIR=/nowhere");
    assert!(
        failure.get("score").is_none()
            && failure.get("tests").is_none()
            && desk.path("failed").exists(),
        "{failure}"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn without_landlock_a_submission_still_reaches_neither_answers_nor_results() {
    if rustix::process::geteuid().is_root() || skip("Gradescope runs as root") {
        let desk = Desk::with_assignment("", &["| shut shut\n= exit"]);
        container(&desk, "hw");
        let [answer, result] = ["source/assignment/cases/1.snap", "results/results.json"]
            .map(|file| desk.path("autograder").join(file));
        let main = format!(
            r#"printf("%s %s\n", fopen({answer:?}, "r") ? "open" : "shut", fopen({result:?}, "r") ? "open" : "shut");"#
        );
        desk.write_main("autograder/submission/main.c", &main);
        assert_eq!(results(&desk, "EXERCISER_LANDLOCK_ABI=0")["score"], 10.0);
    }
}

#[test]
fn a_cases_comments_are_not_handed_out() {
    let desk =
        Desk::with_assignment("", &["# Catches `n % 100 != 0`\n> 1\n| {{any}} left\n= exit"]);
    desk.exerciser("bundle student hw --out public").assert().success();
    assert!(desk.read("public/cases/1.snap").ends_with("---\n> 1\n| {{any}} left\n= exit\n"));
}

#[test]
fn the_handout_and_the_starter_code_go_to_students_and_the_answers_never_do() {
    let desk = Desk::with_assignment("reference = 'model'", &["| hello\n= exit"]);
    desk.write_main("hw/model/main.c", r#"puts("hello");"#).write_main("hw/starter/main.c", "");
    desk.write("hw/task.pdf", "%PDF");
    let manifest = desk.read("hw/assignment.toml");
    let bundle = |handout: &str, out: &str| {
        desk.write("hw/assignment.toml", format!("handout = [{handout}]\n{manifest}"));
        desk.exerciser(&format!("bundle student hw --out {out}")).assert()
    };
    bundle("", "bare").success().stderr(contains("students do not get starter, task.pdf;"));
    bundle("'task.pdf', 'starter'", "whole").success().stderr("");
    assert_eq!(desk.read("whole/task.pdf"), "%PDF");
    assert_eq!(desk.check("whole whole/starter").number("earned"), 0.0);

    for private in ["'model'", "'cases'", "'./model/main.c'"] {
        bundle(private, "leak").code(2).stderr(contains("this would hand out"));
    }
    desk.shell("cp hw/model/main.c hw/starter");
    bundle("'starter'", "leak").code(2).stderr(contains("passes every case"));
    assert!(!desk.path("leak").exists());
}
