//! Source rules, drivers and the pinned `rand()`, as any assignment can use them.

use crate::support::*;

fn with_tables(cases: &[&str], top: &str, more: &str) -> Desk {
    let desk = Desk::with_assignment(top, cases);
    desk.write("hw/assignment.toml", desk.read("hw/assignment.toml") + more);
    desk
}

#[test]
fn a_rule_is_a_mark_a_deduction_a_condition_or_advice() {
    let ways = [
        ("", "marks = 2", "rule pass", 10.0, 12.0, 1),
        ("", "deduction = 3", "rule pass", 7.0, 10.0, 1),
        ("", "deduction = 30", "rule pass", 0.0, 10.0, 1),
        ("requires = ['no-puts']", "", "rule blocked", 0.0, 10.0, 1),
        ("", "advice = true", "advice pass", 10.0, 10.0, 0),
    ];
    for (group, rule, outcomes, earned, possible, status) in ways {
        let tables =
            format!("{group}\n[[rules]]\nname = 'no-puts'\nbanned_calls = ['puts']\n{rule}");
        let desk = with_tables(&["...\n= exit"], "", &tables);
        let report = desk.write_main("main.c", "puts(\"a\");\nputs(\"b\");").check("hw");
        let found =
            (report.outcomes(), report.number("earned"), report.number("possible"), report.status);
        assert_eq!(found, (outcomes.to_owned(), earned, possible, status), "{rule}");
        assert_eq!(report.rows()[0]["findings"][1]["line"], 12);
        assert_eq!(desk.write_main("main.c", "").check("hw").outcomes(), "pass pass");
    }
}

#[test]
fn a_rule_must_check_something_and_count_in_one_way() {
    for (rule, words) in [
        ("marks = 1", "checks nothing"),
        ("checks = ['no-globals']", "exactly one way"),
        ("marks = 1\ndeduction = 1\nchecks = ['no-globals']", "exactly one way"),
        ("marks = 1\nchecks = ['no-global']", "did you mean `no-globals`?"),
        ("marks = 1\nunchanged.file = 'given.c'", "cannot read hw/given.c"),
    ] {
        let desk = with_tables(&["= exit"], "", &format!("[[rules]]\nname = 'r'\n{rule}"));
        assert!(stderr(&desk.exerciser("check hw").assert().code(2)).contains(words), "{rule}");
    }
}

#[test]
fn a_driver_is_linked_with_a_file_that_has_its_own_main_or_none() {
    let desk = Desk::with_assignment("", &["= exit 42"]);
    desk.write(
        "hw/assignment.toml",
        desk.read("hw/assignment.toml").replace("sources", "driver = 'main.c'\nsources"),
    );
    desk.write("hw/main.c", "int twice(int);\nint main(void) { return twice(21); }");
    for own_main in ["", "void main() {}"] {
        desk.write("work/main.c", format!("int twice(int n) {{ return 2 * n; }}\n{own_main}"));
        assert_eq!(desk.check("hw work").outcomes(), "pass");
    }
}

#[test]
fn a_missing_or_mismatched_lab6_function_spoils_its_own_advice_only() {
    let model = std::fs::read_to_string(fixture("assignments/lab6/reference/Lab6.c")).unwrap();
    let edits: [(&[(&str, &str)], &str); 3] = [
        (&[("checkForWinner", "winnerOf")], "rules/signatures functions/check-for-winner"),
        (
            &[
                ("return position - 1", "return position"),
                ("playerB)] = current", "playerB) - 1] = current"),
            ],
            "functions/request-valid-input",
        ),
        (
            &[("isFull", "is_full"), ("/* Prints the board", "int moves; /* Prints the board")],
            "rules/camel-case rules/comments rules/globals",
        ),
    ];
    for (changes, advice) in edits {
        let source =
            changes.iter().fold(model.clone(), |source, (old, new)| source.replace(old, new));
        let report = Desk::new().write("Lab6.c", source).check("lab6 --all");
        assert_eq!(
            (report.named("advice").join(" ").as_str(), report.number("earned"), report.status),
            (advice, 6.0, 0)
        );
    }
}

#[test]
fn pinned_rand_is_glibcs_own_sequence_whatever_the_program_seeds() {
    let cases = ["| 1804289383 846930886\n= exit", "| 71876166 708592740\n= exit"];
    let body =
        r#"srand(getpid()); int first = rand(); srandom(7); printf("%d %ld\n", first, random());"#;
    let strict = "build.flags = ['-Wall', '-Wextra', '-pedantic', '-Werror']";
    for compiler in ["cc", "c++"].into_iter().filter(|compiler| have(compiler)) {
        let top =
            format!("pin_rand = true\ncases.2.seed = 42\nbuild.compiler = '{compiler}'\n{strict}");
        let desk = Desk::with_assignment(&top, &cases);
        assert_eq!(
            desk.write_main("main.c", body).check("hw").outcomes(),
            "pass pass",
            "{compiler}"
        );
        if cfg!(target_os = "linux") {
            assert_eq!(desk.shell("cc main.c -o built").check("hw built").outcomes(), "pass pass");
        }
    }
}

#[test]
fn a_students_own_function_may_share_a_name_with_the_pins() {
    let desk = Desk::with_assignment("pin_rand = true\nbuild.flags = ['-std=c89']", &["= exit 4"]);
    desk.write("main.c", "int random(int n) { return n; }\nint main(void) { return random(4); }");
    assert_eq!(desk.check("hw").outcomes(), "pass");
}

#[test]
fn a_rule_that_cannot_be_checked_is_skipped_and_fails_verify() {
    if !have("python3") {
        return;
    }
    let rules = "reference = 'model'\nrules = [\n\
        { name = 'jumps', marks = 1, banned_constructs = ['goto'] },\n\
        { name = 'loops', marks = 1, banned_constructs = ['goto', 'while'] }]";
    let desk = Desk::with_python(rules, &["= exit"]);
    desk.write("hw/model/main.py", "print(end='')").write("work/scratch.py", "while 1: pass");
    let report = desk.write("work/main.py", "print(end='')").check("hw work");
    assert_eq!(
        (report.outcomes().as_str(), &report.json["final"]),
        ("skipped pass pass", &false.into())
    );
    assert_eq!(
        desk.write("work/main.py", "while False: pass").check("hw work").outcomes(),
        "skipped rule pass"
    );
    let verified = desk.exerciser("verify hw").assert().code(1);
    verified.stdout(predicates::str::contains("cannot be checked in Python"));
}

#[test]
fn project6_names_the_function_that_is_wrong_whatever_conventions_the_student_chose() {
    let model =
        std::fs::read_to_string(fixture("assignments/project6/reference/tictactoe.c")).unwrap();
    let from_one = [
        ("board[row][col] = token", "board[row - 1][col - 1] = token"),
        ("{\n    return row >= 0", "{\n    row--, col--;\n    return row >= 0"),
        ("row - 1, col - 1", "row, col"),
        ("rand() % SIZE", "rand() % SIZE + 1"),
        ("row + 1, col + 1", "row, col"),
    ];
    let empty_is_nul = [
        ("EMPTY '_'", "EMPTY 0\n#define S(c) ((c) ? (c) : '_')"),
        (
            "board[row][0], board[row][1], board[row][2]",
            "S(board[row][0]), S(board[row][1]), S(board[row][2])",
        ),
    ];
    let token_is_a_player = [
        ("char token", "int token"),
        ("= token;", "= token == 1 ? 'O' : 'X';"),
        ("col, 'X')", "col, 2)"),
        (", 'O');", ", 1);"),
    ];
    let edits: [(&[(&str, &str)], &str); 7] = [
        (&from_one, ""),
        (&empty_is_nul, ""),
        (&token_is_a_player, ""),
        (&[("{2, 4, 6}", "{2, 4, 7}")], "check_three_in_a_row"),
        (&[("col < SIZE &&", "col <= SIZE &&")], "check_legal_option"),
        (&[("board[row][col] = token", "board[col][row] = token")], "update_table"),
        (
            &[("SIZE * SIZE; square++) {\n        board", "8; square++) {\n        board")],
            "clear_table",
        ),
    ];
    for (changes, function) in edits {
        let source = changes.iter().fold(model.clone(), |source, (old, new)| {
            assert!(source.contains(old), "{old}");
            source.replace(old, new)
        });
        let report = Desk::new().write("tictactoe.c", source).check("project6 --case functions");
        assert_eq!(report.named("advice").join(" ").trim_start_matches("functions/"), function);
        assert!(!function.is_empty() || report.named("pass").len() == 10, "{changes:?}");
    }
}
