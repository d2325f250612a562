//! Ordinary library calls work in the sandbox, and what must be refused is named.

use crate::support::*;

const LITERAL: &str = "judge = 'literal'";
const OK: &str = "| ok\n= exit";
const HEADERS: &str = "#include <pwd.h>\n#include <utime.h>\n#include <sys/socket.h>\n";

fn c(body: &str) -> Report {
    let desk = Desk::with_assignment(LITERAL, &[OK]);
    desk.write_main("main.c", &format!("{body}; puts(\"ok\");"));
    desk.write("main.c", HEADERS.to_owned() + &desk.read("main.c")).check("hw")
}

fn python(code: &str) -> Report {
    Desk::with_python(LITERAL, &[OK]).write("main.py", format!("{code}\nprint('ok')")).check("hw")
}

fn java(body: &str) -> Report {
    let desk = Desk::with_program(
        LITERAL,
        "Main.java",
        "build = 'javac Main.java'\nrun = 'java Main'",
        &[OK],
    );
    let class = format!(
        "import java.io.*; import java.nio.file.*; public class Main {{
         public static void main(String[] a) throws Exception {{ {body}; System.out.println(\"ok\"); }} }}"
    );
    desk.write("Main.java", class).check("hw")
}

#[track_caller]
fn assert_passes(report: &Report) {
    assert_eq!(report.outcomes(), "pass", "{}", report.message(0));
}

#[track_caller]
fn assert_refused(report: &Report, what: &str) {
    assert!(
        report.message(0).contains(&format!("The sandbox did not let the program {what}")),
        "{}",
        report.message(0)
    );
    assert_eq!(report.json["final"], false);
}

#[test]
fn c_has_temporary_files_and_may_change_its_own() {
    assert_passes(&c(r#"
        FILE *file = tmpfile();
        fputs("x", file);
        rewind(file);
        struct utimbuf times = {1, 2};
        struct stat found;
        fclose(fopen("a", "w"));
        if (fgetc(file) != 'x' || truncate("a", 3) || utime("a", &times) || nice(1) < 0) abort();
        if (truncate("a", 1L << 40) == 0) abort();
        if (system("touch b && cp -p a c") || stat("c", &found) || found.st_size != 3 || found.st_mtime != 2) abort()"#));
}

#[test]
fn a_program_can_talk_through_dev_tty() {
    let desk = Desk::with_assignment("", &[": n?\n> 4\n| 8\n= exit"]);
    desk.write_main(
        "main.c",
        r#"FILE *in = fopen("/dev/tty", "r"), *out = fopen("/dev/tty", "w");
           int n; fputs("n?", out); fflush(out); fscanf(in, "%d", &n); printf("%d\n", 2 * n);"#,
    );
    assert_eq!(desk.outcomes("hw"), "pass");
    assert_eq!(desk.shell("cc main.c -o built").outcomes("hw built"), "pass");
}

#[test]
fn python_has_its_usual_modules() {
    if have("python3") {
        assert_passes(&python(
            "import getpass, mimetypes, os, pathlib, platform, shutil, tempfile
assert mimetypes.guess_type('a.html')[0] == 'text/html'
tempfile.TemporaryFile(), getpass.getuser(), platform.platform(), open('/dev/tty')
os.mkdir('d'), pathlib.Path('d/a').touch(), shutil.copytree('d', 'e'), os.truncate('e/a', 1)",
        ));
    }
}

#[test]
fn java_has_temporary_files_and_a_home() {
    if have("javac") {
        assert_passes(&java(
            r#"Files.copy(File.createTempFile("abc", null).toPath(), Path.of("c"), StandardCopyOption.COPY_ATTRIBUTES);
               Files.createTempDirectory("d"); new FileWriter(System.getProperty("user.home") + "/x").close()"#,
        ));
    }
}

#[test]
fn what_stays_refused_is_named_and_leaves_the_total_open() {
    if !has_sandbox() {
        return;
    }
    assert_refused(&c(r#"if (!fopen("/etc/passwd", "r")) return 0"#), "read \"/etc/passwd\"");
    assert_refused(&c("puts(getpwuid(getuid())->pw_name)"), "read \"/etc/passwd\"");
    assert_refused(
        &c(r#"char name[] = "/tmp/aXXXXXX"; if (mkstemp(name) < 0) return 1"#),
        "write \"/tmp/a",
    );
    assert_refused(&c("if (socket(AF_INET, SOCK_STREAM, 0) < 0) return 1"), "open a socket");
    if have("python3") {
        assert_refused(
            &python("import multiprocessing; multiprocessing.Lock()"),
            "write \"/dev/shm/",
        );
        assert_refused(&python("import socket; socket.socket()"), "open a socket");
    }
}

#[test]
fn a_program_that_is_simply_wrong_is_not_laid_to_the_sandbox() {
    let mut reports = vec![c(r#"system("true"); fopen("/no/such/file", "r"); puts("wrong")"#)];
    reports.extend(have("python3").then(|| python("import json; print('Permission denied')")));
    reports.extend(have("javac").then(|| java(r#"Files.readString(Path.of("none"))"#)));
    for report in reports {
        assert_eq!(
            (report.number("earned"), &report.json["final"]),
            (0.0, &true.into()),
            "{}",
            report.message(0)
        );
    }
}

#[test]
fn an_interpreters_own_warnings_are_not_output() {
    if !have("python3") {
        return;
    }
    let noisy = "import os, warnings\nif len('') is 0: os.system('cls')\nwarnings.warn('old')";
    assert_passes(&python(noisy));
}

#[test]
fn no_report_shows_a_scratch_path() {
    if !have("python3") {
        return;
    }
    let desk = Desk::with_python("", &[OK, ">> 1\n| ok\n= exit"]);
    desk.write(
        "main.py",
        "import os\nif 1 is 0: pass\nprint(os.getcwd(), __file__)\nopen(os.path.abspath('none'))",
    );
    let report = stdout(&desk.exerciser("check hw --verbose").assert().code(1));
    assert!(report.contains("/work") && !report.contains("exerciser-"), "{report}");
}

#[test]
fn a_program_may_turn_echo_on_and_ask_for_its_users_name() {
    let desk = Desk::with_assignment("", &["> 21\n| 42 student\n= exit"]);
    let body =
        r#"system("stty echo"); int n; scanf("%d", &n); printf("%d %s\n", 2 * n, getenv("USER"));"#;
    assert_eq!(desk.write_main("main.c", body).outcomes("hw"), "pass");
}
