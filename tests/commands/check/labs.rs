//! What real labs need: Makefiles, the course's files, pipes, and groups that depend on others.

use predicates::str::contains;

use crate::support::*;

fn with_program(program: &str, cases: &[&str]) -> Desk {
    let desk = Desk::with_assignment("reference = 'model'", cases);
    desk.write(
        "hw/assignment.toml",
        desk.read("hw/assignment.toml").replace(r#"sources = ["main.c"]"#, program),
    );
    desk
}

const MAKEFILE: &str = "game: main.o lib/n.o\n\tcc $^ -o $@\n\t./game > /dev/null\n";

#[test]
fn a_makefile_builds_from_source_whatever_was_left_beside_it() {
    if !have("make") {
        return;
    }
    let desk = Desk::new();
    desk.write("work/Makefile", MAKEFILE).write("work/lib/n.c", "int n(void) { return 5; }");
    desk.write_main("work/main.c", r#"int n(void); printf("%d %d\n", n(), rand());"#);
    desk.exerciser("new hw --reference work").assert().success();
    desk.exerciser("record hw only")
        .write_stdin("")
        .assert()
        .success()
        .stdout(contains("| 5 1804289383"));
    assert_eq!(desk.check("hw work").json["notes"].to_string(), "[]");

    // Another student has other names, another layout, and a folder for the objects.
    desk.write(
        "other/Makefile",
        "lab: obj/lab.o\n\tcc $^ -o $@\nobj/%.o: src/%.c\n\tcc -c $< -o $@\n",
    );
    desk.write_main("other/src/lab.c", r#"printf("5 %d\n", rand());"#).shell("mkdir other/obj");
    assert_eq!(desk.check("hw other").outcomes(), "pass");

    desk.shell(
        "cd work; make; echo 'int n(void) { return 6; }' > lib/n.c; touch -t 200001010000 lib/n.c",
    );
    assert_eq!(desk.check("hw work").outcomes(), "wrong-output");
    assert_eq!(desk.write("work/lib/n.c", "oops").check("hw work").outcomes(), "build blocked");
}

#[test]
fn a_build_that_fails_for_everyone_is_nobodys_zero() {
    for (build, why) in [
        ("no-such-tool", "`no-such-tool` is not installed"),
        ("cc main.c -lnothing", "on the reference too"),
        ("cc main.c -lnothing", "-lnothing"),
    ] {
        let desk = with_program(
            &format!("sources = ['main.c']\nbuild = '{build}'\nrun = './a.out'"),
            &["= exit"],
        );
        desk.write_main("main.c", "").write_main("hw/model/main.c", "");
        desk.exerciser("check hw").assert().code(3).stderr(contains(why));
    }
}

#[test]
fn a_script_with_no_run_is_the_assignments_fault() {
    let desk = with_program("sources = ['main.py']", &["= exit"]);
    desk.write("main.py", "")
        .exerciser("check hw")
        .assert()
        .code(2)
        .stderr(contains("has no `run`"));
}

#[test]
fn the_courses_files_replace_the_students_copies() {
    let desk = with_program(
        "sources = ['mine.c']\nprovided = ['course']\ngiven = ['data/word']",
        &["| plum 3\n= exit"],
    );
    let main = "#include <stdio.h>\n#include \"n.h\"\nint main(void) { char w[9]; fscanf(fopen(\"word\", \"r+\"), \"%8s\", w); printf(\"%s %d\\n\", w, mine()); }";
    desk.write("hw/course/main.c", main)
        .write("hw/course/n.h", "#define N 3\nint mine(void);")
        .write("hw/data/word", "plum");
    desk.write("work/renamed.c", "#include \"n.h\"\nint mine(void) { return N; }");
    desk.write("work/main.c", main).write("work/n.h", "#define N 4").write("work/word", "fig");
    assert_eq!(desk.check("hw work").outcomes(), "pass");
}

#[test]
fn a_file_that_was_handed_in_is_not_one_that_the_program_wrote() {
    let desk = with_program("run = 'sh go.sh'", &["@ out.txt\n| done\n= exit"]);
    desk.write("work/out.txt", "done\n").write("work/go.sh", "true");
    assert!(desk.check("hw work").message(0).contains("did not write the file"));
    assert_eq!(
        desk.write("work/go.sh", "echo done >> out.txt").check("hw work").outcomes(),
        "pass"
    );
}

#[test]
fn a_piped_program_may_leave_its_input_unread_and_still_meets_the_limits() {
    let input = ">> 1234567890\n".repeat(20_000);
    let desk =
        Desk::with_assignment("limits.idle_seconds = 0.3", &[&format!("{input}| hi\n= exit")]);
    for (main, outcome) in [
        (r#"puts("hi");"#, "pass"),
        (r#"FILE *in = fopen("/dev/stdin", "r"); while (getc(in) != EOF); puts("hi");"#, "pass"),
        ("sleep(60);", "time"),
        (r#"for (;;) puts("hi");"#, "too-much-output"),
    ] {
        assert_eq!(desk.write_main("main.c", main).outcomes("hw"), outcome, "{main}");
    }
}

#[test]
fn a_group_can_be_all_or_nothing_or_wait_on_another() {
    let desk =
        Desk::with_assignment("", &["| a\n= exit", "| b\n= exit", "| a\n= exit", "| a\n= exit"]);
    let groups = "cases = ['1', '2']\nall_or_nothing = true\n\
        [[groups]]\nname = 'later'\nmarks = 1\ncases = ['3']\nrequires = ['all']\n\
        [[groups]]\nname = 'apart'\nmarks = 2\ncases = ['4']";
    desk.write(
        "hw/assignment.toml",
        desk.read("hw/assignment.toml").replace(r#"cases = ["*"]"#, groups),
    );
    let report = desk.write_main("main.c", r#"puts("a");"#).check("hw");
    assert_eq!(
        (&*report.outcomes(), report.number("earned")),
        ("blocked wrong-output blocked pass", 2.0)
    );
    assert_eq!(
        desk.write("hw/cases/2.snap", desk.read("hw/cases/1.snap")).check("hw").number("earned"),
        13.0
    );

    desk.write(
        "hw/assignment.toml",
        desk.read("hw/assignment.toml").replace("['all']", "['apart']"),
    );
    desk.exerciser("check hw")
        .assert()
        .code(2)
        .stderr(contains("no rule or earlier group called `apart`"));
}

#[test]
fn files_saved_on_windows_or_with_trimmed_lines_give_the_same_marks() {
    let desk = Desk::new();
    desk.shell(&format!("cp -r '{}' hw", fixture("assignments/scores").display()));
    let before = desk.check("hw --all hw/samples/no-banner").json;
    let cases = fixtures("assignments/scores/cases/book", "")
        .into_iter()
        .map(|name| format!("hw/cases/book/{name}"));
    for file in cases.chain(["hw/assignment.toml".to_owned()]) {
        desk.write(
            &file,
            format!("\u{feff}{}", desk.read(&file).trim_end().replace('\n', " \r\n")),
        );
    }
    assert_eq!(desk.check("hw --all hw/samples/no-banner").json, before);
    desk.exerciser("verify hw").assert().success();
}
