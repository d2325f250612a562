//! The formats for CI, in which a program's output stays text.

use predicates::str::contains;

use crate::support::*;

const HOSTILE: &str = r#"fwrite("::error::x\n##[error]y ]]></failure><b> & 100%\n```\n\0\x1b[2J\xff\xef\xbf\xbf\n", 1, 59, stdout);"#;

fn assignment() -> Desk {
    let rule = "reference = 'model'\nrules = [{ name = 'goto', advice = true, banned_constructs = ['goto'] }]";
    let desk = Desk::with_assignment(rule, &["| hello\n= exit", "...\n= exit"]);
    desk.write_main("main.c", &format!("goto on; on: {HOSTILE}"))
        .write_main("hw/model/main.c", HOSTILE);
    desk
}

#[test]
fn junit_is_xml_that_a_real_parser_reads() {
    let desk = assignment();
    let read = "import xml.dom.minidom as d; r = d.parse('report.xml'); f, = r.getElementsByTagName('failure')\n\
        assert ']]></failure><b> & 100%' in f.firstChild.data and len(r.getElementsByTagName('testcase')) >= 2";
    for command in ["check", "verify"].into_iter().filter(|_| have("python3")) {
        desk.write(
            "report.xml",
            stdout(&desk.exerciser(command).args(["hw", "--format", "junit"]).assert().code(1)),
        );
        desk.write("read.py", read).shell("python3 read.py");
    }
    desk.write(
        "hw/assignment.toml",
        desk.read("hw/assignment.toml") + "[build]\ncompiler = 'none'",
    );
    desk.exerciser("check hw --format junit").assert().code(3).stdout(contains("<error"));
}

#[test]
fn github_gets_annotations_and_a_summary() {
    let desk = assignment();
    desk.write("summary.md", "Earlier.\n\n");
    let log = stdout(
        &desk
            .exerciser("check hw --format github")
            .env("GITHUB_STEP_SUMMARY", "summary.md")
            .assert()
            .code(1),
    );
    let token = log.lines().next().unwrap().strip_prefix("::stop-commands::").unwrap();
    let (_, commands) = log.split_once(&format!("\n::{token}::\n")).unwrap();
    insta::assert_snapshot!(format!("{commands}\n{}", desk.read("summary.md")));
    desk.exerciser("verify hw --format github")
        .env_remove("GITHUB_STEP_SUMMARY")
        .assert()
        .code(1)
        .stdout(contains("::error file=hw/cases/1.snap,line=4,title=1::"));
}

#[test]
fn an_annotation_has_its_files_path_from_the_top_of_the_repository() {
    let rule = "rules = [{ name = 'goto', advice = true, banned_constructs = ['goto'] }]";
    let desk = Desk::with_assignment(rule, &["= exit"]);
    desk.write_main("src/main.c", "goto on; on:;")
        .write("broken/deep/mine.c", "#include \"a.h\"\nint main(void) {}\n")
        .write("broken/deep/a.h", "oops oops;\n");
    let whole = desk.path("src").canonicalize().unwrap();
    for (arguments, folder, place) in [
        ("hw src", "", "file=src/main.c,line=11"),
        ("hw ./src/main.c", "", "file=src/main.c,line=11"),
        (&format!("hw {}", whole.display()), "", "file=src/main.c,line=11"),
        ("../hw", "src", "file=src/main.c,line=11"),
        ("hw broken", "", "file=broken/deep/a.h,line=1"),
    ] {
        let mut check = desk.exerciser(&format!("check {arguments} --format github"));
        check.env("GITHUB_WORKSPACE", desk.path("")).env_remove("GITHUB_STEP_SUMMARY");
        check.current_dir(desk.path(folder)).assert().stdout(contains(place));
    }
}

#[test]
fn a_plain_report_commands_no_runner() {
    let desk = assignment();
    let printed = stdout(&desk.exerciser("check hw").assert());
    let compiled = stdout(
        &desk.write("main.c", "#line 1 \"::error::x\"\noops").exerciser("check hw").assert(),
    );
    for report in [printed, compiled] {
        assert!(report.contains("error") && !report.contains("##["));
        assert!(!report.lines().any(|line| line.trim_start().starts_with("::")));
    }
}

/// As docs/verify.yml has it: only the pending files reach the reviewer, who has no reference.
#[test]
fn a_change_is_shown_in_the_summary_and_accepted_on_another_machine() {
    let desk = Desk::with_assignment("reference = 'model'", &["| hello\n= exit"]);
    desk.shell("cp -r hw checkout").write_main("hw/model/main.c", r#"puts("goodbye");"#);
    let mut verify = desk.exerciser("verify hw --format github");
    verify.env("GITHUB_STEP_SUMMARY", "summary.md").assert().code(1);
    let summary = desk.read("summary.md");
    assert!(summary.contains("- | [-hello-]") && summary.contains("+ | {+goodbye+}"), "{summary}");
    desk.shell("cp hw/cases/*.new checkout/cases");
    desk.exerciser("review checkout --accept").assert().success();
    assert!(desk.read("checkout/cases/1.snap").contains("| goodbye"));
}
