use super::*;
use crate::assignment::{Check, CourseFile, Returns, Signature, SimpleCheck};
use crate::language::Construct;
use crate::submission::{SourceFile, Sources};

fn parse(source: &[u8]) -> Code {
    parse_as("a.c", source)
}

pub(super) fn parse_as(name: &str, source: &[u8]) -> Code {
    Code::new(&Sources::of(vec![SourceFile::new(name, source, None, &Default::default())]), false)
}

/// Each source, with the lines at which it breaks the check. Saving it on Windows, with a byte
/// order mark and a Latin-1 comment at its end, must change nothing.
#[track_caller]
fn check(check: Check, table: &[(&str, &[usize])]) {
    for (source, lines) in table {
        let on_windows =
            [b"\xef\xbb\xbf", source.replace('\n', "\r\n").as_bytes(), b"\r\nenum{Z};//\xe9"]
                .concat();
        for bytes in [source.as_bytes(), &on_windows] {
            let code = parse(bytes);
            assert!(code.first_parse_error().is_none(), "{source}");
            let found: Vec<_> =
                breaches(&check, &code).unwrap().iter().map(|breach| breach.line).collect();
            assert_eq!(found, *lines, "{source}");
        }
    }
}

#[test]
fn a_file_needs_a_comment_at_its_top() {
    check(
        Check::Simple(SimpleCheck::HeaderComment),
        &[
            ("/* Sums */\n#include <stdio.h>", &[]),
            ("\n//////\n// Sums\nint f();", &[]),
            ("#include <stdio.h>\n// Sums\n// two numbers\n\nint f();", &[]),
            ("#include <stdio.h>\n// Name: Jo\nint f();", &[]),
            ("#include <stdio.h> // printf\n\nint f();", &[1]),
            ("#include <stdio.h>\n// Adds.\nint f();", &[1]),
            ("#define N 3\n/* Bob Ray, CS135 */\nint f();", &[]),
            ("#define N 3\n// Function name: f\n\nint f();", &[1]),
            ("/****/\nint f();", &[1]),
        ],
    );
}

#[test]
fn a_functions_comment_may_be_in_any_usual_place() {
    check(
        Check::Simple(SimpleCheck::FunctionComments),
        &[
            ("// Adds.\n\nint f() {}\nint main() {}", &[]),
            ("/* Adds. */\nint f();\nint f() {}", &[]),
            ("int f(); // Adds.\nint g();\nint f() {}\nint g() {}", &[4]),
            ("int f() {\n// Adds.\nreturn 0; }", &[]),
            ("int f() // Adds.\n{}", &[]),
            ("int f() { return 0; // Late.\n}", &[1]),
            ("// Adds.\nint f() {} // end of f\nint g() {}", &[3]),
        ],
    );
}

#[test]
fn a_banned_construct_counts_in_code_and_macros_only() {
    check(
        Check::BannedConstruct(Construct::Goto),
        &[
            ("void f() { a:\ngoto a; }", &[2]),
            ("#define JUMP(to) \\\n goto to\nvoid f() { a: JUMP(a); }", &[2]),
            ("// goto\nchar *s = \"goto\"; int goto_count;\n#define M \"goto\" // goto", &[]),
            ("#if 0\nvoid f() { goto a; }\n#else\nvoid g() { goto b; }\n#endif", &[4]),
        ],
    );
    check(
        Check::BannedConstruct(Construct::Ternary),
        &[("int a = '?';\nint b = 1 ? 2 : 3;", &[2])],
    );
    check(
        Check::BannedConstruct(Construct::Recursion),
        &[("void f() { g(); }\nvoid g() { f(); }\nvoid h() { f(); }", &[1, 2])],
    );
}

#[test]
fn banned_calls_and_headers() {
    check(
        Check::BannedCall("strlen".into()),
        &[
            ("int f() { return\nstrlen (s); }", &[2]),
            ("#define LENGTH strlen", &[1]),
            ("int strlen;\nchar *s = \"strlen()\";", &[]),
            ("int strlen(char *s) {}\nint f() { strlen(0); }", &[]),
        ],
    );
    check(
        Check::BannedHeader("string.h".into()),
        &[("#include <strings.h>\n# include \"string.h\"\n// #include <string.h>", &[2])],
    );
}

#[test]
fn only_variables_are_globals() {
    check(
        Check::Simple(SimpleCheck::NoGlobals),
        &[
            (
                "int f(), *g(int);\ntypedef int n;\nenum e {A};\nstruct s {int x;};\n#define N 3\nextern int errno;",
                &[],
            ),
            ("void f() { static int calls; }", &[]),
            (
                "int f(),\nx;\nstatic char board[3][3];\nint (*hook)(void);\nenum {A} state;",
                &[2, 3, 4, 5],
            ),
            ("#ifndef X\nint x;\n#endif", &[2]),
        ],
    );
    let constant =
        breaches(&Check::Simple(SimpleCheck::NoGlobals), &parse(b"const int N = 3;")).unwrap();
    assert!(constant[0].doubtful);
}

#[test]
fn a_required_function_is_declared_as_described_and_called() {
    let signature =
        Signature { name: "show".into(), parameters: Some(1), returns: Some(Returns::Nothing) };
    check(
        Check::Function(signature),
        &[
            ("void show(char b[][3]) {}\nvoid f() { show(0); }\nint main() { f(); }", &[]),
            ("#define GO show(0)\nvoid show(b) char *b; {}\nint main() { GO; }", &[]),
            ("void show(int a) { show(a); }\nvoid unused() { show(1); }\nint main() {}", &[1]),
            ("int main() { show(); }\nvoid show(void) {}", &[2]),
            ("int main() { show(1); }\nvoid *show(int a) {}", &[2]),
            ("int main() {}\nvoid Show(int a) {}", &[2]),
        ],
    );
}

#[test]
fn a_required_macro() {
    check(
        Check::Define { name: "SIZE".into(), value: "3".into() },
        &[
            ("#define SIZE (3) // squares", &[]),
            ("\n#define SIZE 4", &[2]),
            ("// #define SIZE 3\nconst int SIZE = 3;", &[1]),
        ],
    );
}

#[test]
fn a_given_function_may_change_only_harmlessly() {
    let given = "#define SIZE 3\nint main() {\nchar b[SIZE];\nint r, c;\ndo {\nf(b, r, c);\n} while (over(b) == false);\ng(b);\nreturn 0;\n}";
    let edits: [(&str, &str, &[usize]); 18] = [
        ("main()", "main(void)", &[]),
        ("false", "0", &[]),
        ("SIZE", "N", &[]),
        ("g(b);", "{ g(b); /* done */ }", &[]),
        ("return 0;", "", &[]),
        ("return 0;", "return (EXIT_SUCCESS);", &[]),
        ("over(b) == false", "!over(b)", &[]),
        ("== false", "!= true", &[]),
        ("int r, c;", "int r = 0; int c = 0;", &[]),
        ("int r, c;", "int r, c; time_t t; srand(time(&t));", &[]),
        ("(b", "((b)", &[]),
        ("false", "true", &[7]),
        ("r, c);", "c, &r);", &[6]),
        ("g(b);", "g(b);\nputs(\"bye\");", &[9]),
        ("g(b);\nreturn 0;", "", &[9]),
        ("int r, c;", "int r, c = h();", &[4]),
        ("char b", "int b", &[6]),
        ("c);\n} while (over(b) == false);\ng(b);", "c);\ng(b); } while (over(b) == false);", &[7]),
    ];
    for (old, new, lines) in edits {
        let file =
            CourseFile { path: "given.c".into(), name: "given.c".into(), bytes: given.into() };
        check(
            Check::Unchanged { given: file, may_call: vec!["srand".into()] },
            &[(&given.replace(old, new), lines)],
        );
    }
}

#[test]
fn style_advice() {
    check(
        Check::Simple(SimpleCheck::CamelCase),
        &[
            ("const int MAX_N = 1;\nint sumAll(int aB) { int x; }", &[]),
            ("int Sum(\nint a_b) {\nint N; }", &[1, 2, 3]),
        ],
    );
    check(
        Check::Simple(SimpleCheck::Indentation),
        &[
            (
                "void f()\n{\n    a();\n\tif (x) {\n        b();\n    } else {\n      c(); d();\n    }\n}",
                &[],
            ),
            ("void f() {\n  switch (x) {\n  case 1:\n    a();\n  }\n}", &[]),
            ("void f() {\n   a();\n  b();\n  c();\n}", &[2]),
            ("void f() {\n  if (x) {\n  b();\n  }\n}", &[3]),
        ],
    );
}

#[test]
fn code_that_is_broken_or_absurdly_deep_is_a_puzzle() {
    let deep = format!("int x = {}1{};", "(".repeat(100_000), ")".repeat(100_000));
    for source in ["#define BEGIN {\nint main() BEGIN }", &deep] {
        assert!(parse(source.as_bytes()).first_parse_error().is_some());
    }
}
