//! Each hint has a program that earns it, and a near one that must not.

use crate::support::*;

const CASE: &str = ": Age:\\s\n> 7\n: Again?\\s\n> n\n| It's 7\n| Goodbye now\n= exit";
const RIGHT: &str = r#"int age; char again;
printf("Age: ");
scanf("%d", &age);
printf("Again? ");
scanf(" %c", &again);
printf("It's %d\n", age);
puts("Goodbye now");"#;

/// Changes to the right program, each a text and what replaces it.
type Edits = &'static [(&'static str, &'static str)];

/// Each diagnosis of this kind, as its line in `main` and its message.
fn diagnoses(kind: &str, edits: Edits) -> Vec<String> {
    let desk = Desk::with_assignment("judge = 'literal'", &[CASE]);
    let main = edits.iter().fold(RIGHT.to_owned(), |main, (old, new)| main.replace(old, new));
    let report = desk.write_main("main.c", &main).check("hw");
    assert_eq!(report.status, 1, "{main}");
    let all = report.rows()[0]["diagnoses"]
        .as_array()
        .into_iter()
        .flatten()
        .filter(|it| it["kind"] == kind);
    all.map(|it| {
        format!(
            "{}: {}",
            it["line"].as_u64().map_or(0, |line| line - 10),
            it["message"].as_str().unwrap()
        )
    })
    .collect()
}

#[test]
fn a_hint_needs_both_its_symptom_and_its_cause() {
    const WRONG_AGE: (&str, &str) = (", age)", ", age + 1)");
    let table: [(&str, Edits, Edits); 10] = [
        (
            "5: This reads the newline",
            &[("scanf(\" %c\", &again);", "again = getchar();")],
            &[WRONG_AGE, ("scanf(\" %c\", &again);", "getchar();\nagain = getchar();")],
        ),
        (
            "3: A space or \\n at the end of a scanf",
            &[("\"%d\"", "\"%d\\n\"")],
            &[WRONG_AGE, ("int age;", "int age; if (0) scanf(\"%d \", &age);")],
        ),
        (
            "5: %c reads the newline",
            &[("\" %c\"", "\"%c\"")],
            &[WRONG_AGE, ("scanf(\" %c\"", "getchar(); scanf(\"%c\"")],
        ),
        (
            "1: With this, a prompt is held back",
            &[("int age;", "int age; setvbuf(stdout, malloc(999), _IOFBF, 999);")],
            &[("printf(\"Age: \");\n", ""), ("&age);", "&age); printf(\"Age: \");")],
        ),
        (
            "7: This waits for a key",
            &[("now\");", "now\"); getchar(); getchar(); return 0;")],
            &[("now\");", "now\"); scanf(\"%d\", &age);")],
        ),
        (
            "0: You print the right lines, in the wrong order",
            &[("puts(\"Goodbye now\");", ""), ("&again);", "&again); puts(\"Goodbye now\");")],
            &[("puts(\"Goodbye now\");", ""), ("&again);", "&again); puts(\"Bye\");")],
        ),
        (
            "6: This text has a curly quote",
            &[("It's", "It’s")],
            &[("It's", "Its"), ("int age;", "/* It’s fine. */ int age;")],
        ),
        (
            "7: These quotes are curly",
            &[("\"Goodbye now\"", "“Goodbye now”")],
            &[("\"Goodbye now\")", "\"“Goodbye now”\"")],
        ),
        (
            "1: conio.h exists only on Windows",
            &[("int age; char again;", "#include <conio.h>\nint age; char again;")],
            &[("int age; char again;", "#include <stdoi.h>\n")],
        ),
        (
            "3: A space or \\n at the end of a scanf",
            &[("\"%d\"", "\"%d \"")],
            &[("\"%d\", &age);", "\"%d%d\", &age, &age); // scanf(\"%d \")")],
        ),
    ];
    for (hint, earns, near) in table {
        let hints = diagnoses("hint", earns);
        assert!(hints.len() == 1 && hints[0].starts_with(hint), "{hint}: {hints:?}");
        assert_eq!(diagnoses("hint", near), [""; 0], "{hint}");
    }
}

#[test]
fn wrong_text_is_traced_to_its_string_and_a_wrong_value_is_not() {
    assert_eq!(
        diagnoses("origin", &[("Goodbye now", "See you later")]),
        ["7: That text comes from this line."]
    );
    assert_eq!(diagnoses("origin", &[(", age)", ", age + 1)")]), [""; 0]);
}

#[test]
fn a_hint_for_a_slip_comes_with_the_slip() {
    let desk = Desk::with_assignment("", &[CASE]);
    desk.write_main("main.c", &RIGHT.replace("It's", "It’s").replace("Again?", "Again"));
    insta::assert_snapshot!(stdout(&desk.exerciser("check hw").assert().code(1)));
}

#[test]
fn a_source_that_is_empty_or_in_utf16_is_called_so() {
    let desk = Desk::with_assignment("", &[CASE]);
    for (source, hint) in [(&b"\n"[..], "is empty"), (b"\xff\xfei\0n\0t\0", "saved as UTF-16")] {
        assert!(
            desk.write("main.c", source).check("hw").rows()[0]["diagnoses"]
                .to_string()
                .contains(hint)
        );
    }
}

#[test]
fn an_unread_comma_and_a_zero_for_an_o_are_named() {
    let desk = Desk::with_assignment("", &["> 1,2\n| O at 3\n= exit"]);
    let hints = |format: &str, mark: char| {
        let body = format!(
            r#"int a, b; while (scanf("{format}", &a, &b) < 2) puts("Again"); printf("%c at %d\n", '{mark}', a + b);"#
        );
        let report = desk.write_main("main.c", &body).check("hw");
        assert_eq!(report.status, 1);
        let all = report.rows()[0]["diagnoses"].as_array().into_iter().flatten();
        all.filter(|it| it["kind"] == "hint")
            .map(|it| it["message"].to_string())
            .collect::<String>()
    };
    assert!(hints("%d %d", 'O').contains("stops at the comma"));
    assert!(hints("%d,%d", '0').contains("the digit zero"));
    assert_eq!(hints("%d,%d", 'X'), "");
}
