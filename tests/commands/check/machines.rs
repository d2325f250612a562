//! A machine that lacks something never makes a student's zero.

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use predicates::str::contains;

use crate::support::*;

const HI: &str = "| hi\n= exit";

/// `exerciser` under the command `wrapper`.
fn under(desk: &Desk, wrapper: &str, arguments: &str) -> Command {
    let mut command = Command::new("sh");
    command.current_dir(desk.path("")).args([
        "-c",
        &format!("{wrapper} \"$0\" {arguments}"),
        EXERCISER,
    ]);
    command
}

fn can(wrapper: &str) -> bool {
    Command::new("sh").args(["-c", &format!("{wrapper} true")]).ok().is_ok()
        || skip(&format!("`{wrapper}` does not work here"))
}

fn grade(desk: &Desk) -> Assert {
    desk.exerciser("grade hw class --out marks").assert()
}

/// With `TMPDIR` on a disk of this size.
fn small_disk(size: &str) -> String {
    format!(
        "unshare -m sh -ec 'mount -t tmpfs -o size={size} none /mnt; TMPDIR=/mnt exec \"$@\"' sh"
    )
}

#[test]
fn a_full_disk_leaves_the_work_ungraded_until_there_is_space() {
    if !can(&small_disk("1m")) {
        return;
    }
    let desk = Desk::with_assignment("", &[HI]);
    desk.write_main(
        "class/ann/main.c",
        r#"static char big[2000000] = {1}; puts(big[0] ? "hi" : "");"#,
    );
    under(&desk, &small_disk("1m"), "grade hw class --out marks")
        .assert()
        .code(3)
        .stdout(contains("No space left"));
    assert!(desk.read("marks/marks.csv").contains(",ungraded,"));
    grade(&desk).success().stdout(contains("from 10 to 10"));
}

#[test]
fn a_run_that_fails_on_a_nearly_full_disk_is_flagged_and_run_again() {
    if !can(&small_disk("1m")) {
        return;
    }
    let desk = Desk::with_assignment("", &[HI]);
    let body =
        r#"static char big[2000000]; if (fwrite(big, sizeof big, 1, tmpfile())) puts("hi");"#;
    desk.write_main("class/ann/main.c", body);
    under(&desk, &small_disk("1m"), "grade hw class --out marks")
        .assert()
        .stdout(contains("nearly full"));
    grade(&desk).success().stdout(contains("from 10 to 10"));
}

/// A folder that programs may read, and that stands for the machine's own libraries.
fn with_packages(file: &str, keys: &str) -> (Desk, Desk) {
    let packages = Desk::new();
    packages.shell("chmod 755 .");
    let path = packages.path("").display().to_string();
    let settings =
        format!("reference = 'model'\nsandbox.read = ['{path}']\nbuild.flags = ['-I{path}']");
    (Desk::with_program(&settings, file, &keys.replace("PACKAGES", &path), &[HI]), packages)
}

#[test]
fn a_module_that_the_reference_lacks_too_leaves_the_work_ungraded() {
    if !have("python3") {
        return;
    }
    let (desk, packages) = with_packages("main.py", "run = 'PYTHONPATH=PACKAGES python3 main.py'");
    for folder in ["hw/model", "class/ann"] {
        desk.write(&format!("{folder}/main.py"), "import greeting\nprint('hi')");
    }
    grade(&desk).code(3).stdout(contains("it needs \"greeting\", which is not installed"));
    assert_eq!(desk.check("hw class/ann").json["status"], "ungraded");

    desk.write("hw/model/main.py", "print('hi')");
    grade(&desk)
        .success()
        .stdout(contains("from 0 to 0"))
        .stdout(contains("ann: The program needs \"greeting\""));
    packages.write("greeting.py", "");
    grade(&desk).success().stdout(contains("ann: 0 to 10"));
}

#[test]
fn so_does_a_header() {
    let (desk, packages) = with_packages("main.c", "");
    let source = "#include <greeting.h>\nint main(void) { puts(\"hi\"); }";
    desk.write("hw/model/main.c", source).write("class/ann/main.c", source);
    grade(&desk).code(3).stdout(contains("fails on the reference too"));

    grade(desk.write_main("hw/model/main.c", r#"puts("hi");"#))
        .success()
        .stdout(contains("from 0 to 0"));
    packages.write("greeting.h", "#include <stdio.h>");
    grade(&desk).success().stdout(contains("ann: 0 to 10"));
}

#[test]
fn a_crash_is_the_students_if_the_reference_runs_even_with_other_output() {
    let desk = Desk::with_assignment("reference = 'model'", &[HI]);
    desk.write_main("hw/model/main.c", r#"puts("older words");"#).write_main("main.c", "abort();");
    assert_eq!(desk.check("hw").outcomes(), "crash");
}

#[test]
fn root_without_the_right_to_trace_still_tells_a_pipe_from_the_keyboard() {
    let docker = "setpriv --bounding-set -sys_ptrace --inh-caps -sys_ptrace";
    if !can(docker) {
        return;
    }
    let desk = Desk::with_assignment("", &["| HI\n: n?\n> 4\n| 4\n= exit"]);
    desk.write_main(
        "main.c",
        r#"FILE *up = popen("tr a-z A-Z", "w"); fputs("hi\n", up); pclose(up);
           int n; printf("n?"); scanf("%d", &n); printf("%d\n", n);"#,
    );
    assert_eq!(Report::of(&mut under(&desk, docker, "check hw --format json")).outcomes(), "pass");
    under(&desk, docker, "doctor").assert().stdout(contains("CAP_SYS_PTRACE"));
}

#[test]
fn with_no_listener_a_build_can_still_use_chmod() {
    if !has_sandbox() || !have("make") {
        return;
    }
    let desk = Desk::with_program("", "Makefile", "build = 'make'\nrun = './go'", &[HI]);
    desk.write("work/Makefile", "go: main.c\n\tcc main.c -o go\n\tchmod +x go\n");
    desk.write_main("work/main.c", r#"puts("hi");"#);
    desk.copy("machines/under-a-listener.c", "wsl.c").shell("cc wsl.c -o wsl");
    let mut check = under(&desk, "./wsl", "check hw work --format json");
    assert_eq!(Report::of(&mut check).outcomes(), "pass");

    desk.write("work/Makefile", desk.read("work/Makefile") + "\t./go\n");
    let stopped = Report::of(&mut check);
    assert!(stopped.json["final"] == false && stopped.message(0).contains("by the sandbox"));
    let doctor = stdout(&under(&desk, "./wsl", "doctor").assert());
    assert!(
        doctor.contains("chmod does nothing") && doctor.contains("starts with random bytes"),
        "{doctor}"
    );
}

#[test]
fn a_compiler_is_reached_through_a_link_in_a_private_folder() {
    let desk = Desk::with_assignment("", &[HI]);
    desk.write_main("work/main.c", r#"puts("hi");"#);
    desk.shell(
        "mkdir -m 700 tools; for tool in cc as ld; do ln -s $(command -v $tool) tools; done",
    );
    let mut check = under(&desk, "PATH=$PWD/tools", "check hw work --format json");
    assert_eq!(Report::of(&mut check).outcomes(), "pass");
}
