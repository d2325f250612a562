use predicates::str::contains;

use crate::support::*;

#[test]
fn a_students_copy_gives_the_public_marks_and_holds_nothing_else() {
    for name in fixtures("assignments", "").into_iter().filter(|_| have("python3")) {
        let (desk, whole) = (Desk::new(), fixture("assignments").join(&name).display().to_string());
        desk.exerciser(&format!("bundle student {whole} --out public")).assert().success();
        let public = desk.check(&format!("{whole} {whole}/reference"));
        assert_eq!(
            desk.check(&format!("public --all {whole}/reference")).rows(),
            public.rows(),
            "{name}"
        );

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
