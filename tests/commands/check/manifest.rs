//! What a manifest can say, and what is said about a wrong one.

use crate::support::*;

#[test]
fn marks_are_shared_exactly_among_a_groups_cases() {
    let desk = Desk::with_assignment("cases.1.marks = 9", &["= exit"; 4]);
    let report = desk.write_main("main.c", "").check("hw");
    let marks: Vec<_> = report.rows().iter().map(|row| row["possible"].to_string()).collect();
    assert_eq!(
        (marks.join(" ").as_str(), report.json["earned"].to_string().as_str()),
        ("9 0.34 0.33 0.33", "10")
    );
}

#[test]
fn the_manifest_prices_each_kind_of_slip() {
    let desk = Desk::with_assignment(
        "charge = 'per-case'\nslips = { case = 1, spacing = 0.5, punctuation = 0 }",
        &["| A b\n= exit", "| a  b\n= exit", "| a, b\n= exit", "| a b\\s\n= exit"],
    );
    let report = desk.write_main("main.c", r#"puts("a b");"#).check("hw");
    assert_eq!(
        (report.outcomes().as_str(), report.number("earned")),
        ("pass slip wrong-output slip", 6.0)
    );
}

#[test]
fn each_case_is_played_on_its_groups_program() {
    let desk = Desk::with_assignment("", &["= exit 1", "= exit 2"]);
    let second = "[[programs]]\nname = 'two'\nsources = ['two.c']\n[[groups]]\nname = 'b'\nmarks = 5\nprogram = 'two'\ncases = ['2']";
    desk.write(
        "hw/assignment.toml",
        desk.read("hw/assignment.toml").replace("\"*\"", "'1'") + second,
    );
    desk.write_main("main.c", "return 1;").shell("cc main.c -o built");
    assert_eq!(desk.check("hw").outcomes(), "missing-file pass blocked");
    assert_eq!(desk.write_main("two.c", "return 2;").check("hw").outcomes(), "pass pass");
    let binary = desk.check("hw built");
    assert_eq!(
        (binary.outcomes().as_str(), binary.number("possible"), binary.status),
        ("pass skipped", 10.0, 0)
    );
}

#[test]
fn a_wrong_manifest_gets_its_file_its_line_and_a_remedy() {
    let edits = [
        ("format = 1\n", ""),
        ("format = 1", "format = 2\nlater = true"),
        ("#top", "referense = 'x'"),
        ("#top", "reference = '../x'"),
        ("#top", "stderr = 'merge'"),
        ("#top", "slips.spaceing = 0.5"),
        ("#top", "slips.case = 90"),
        ("#top", "limits.cpu_seconds = 0"),
        ("#top", "limits.cpu = 1"),
        ("#top", "title = 'unclosed"),
        ("#top", "facts = [{ name = 'sum', patterns = ['sum (\\d+'] }]"),
        ("#top", "cases.11.hint = 'x'"),
        ("#top", "cases.1.marks = 11"),
        ("sources = [\"main.c\"]", ""),
        ("marks = 10", "marks = 'ten'"),
        ("marks = 10", "marks = -1"),
        ("marks = 10", ""),
        ("marks = 10", "marks = 10\nprogram = 'mian'"),
        ("marks = 10", "marks = 10\npublic = ['2']"),
        ("[\"*\"]", "['*']\n[[groups]]\nname = 'all'\nmarks = 1"),
        ("[\"*\"]", "['*']\n[[groups]]\nname = 'again'\nmarks = 1\ncases = ['1']"),
    ];
    let errors = edits.map(|(old, new)| {
        let desk = Desk::with_assignment("#top", &["= exit"]);
        desk.write("hw/assignment.toml", desk.read("hw/assignment.toml").replace(old, new));
        format!("{new:?}\n{}", stderr(&desk.exerciser("check hw").assert().code(2)))
    });
    insta::assert_snapshot!(errors.join("\n"));
}

#[test]
fn a_case_that_could_not_be_played_as_written_is_refused() {
    for (body, words) in [
        ("| ok\nHello\n= exit".to_owned(), "hw/cases/1.snap:5: cannot read the line"),
        (format!("> {}\n= exit", "x".repeat(5000)), "a terminal cannot type"),
        ("!| oops\n= exit".to_owned(), "stderr = \"compared\""),
    ] {
        let refusal = Desk::with_assignment("", &[&body]).exerciser("check hw").assert().code(2);
        assert!(stderr(&refusal).contains(words), "{}", stderr(&refusal));
    }
}
