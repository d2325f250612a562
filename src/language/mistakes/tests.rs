use super::*;
use crate::language::{Parsed, of_file};

/// Each mutant's text, where it differs.
fn mutants(name: &str, text: &str) -> Vec<String> {
    let parsed = parse(name, text);
    let all = mutations(&parsed.source, parsed.language.dialect().unwrap());
    let changed = all.iter().map(|edit| {
        let ((range, new), shown) = (&edit.changes[0], edit.as_mutant.clone().unwrap());
        format!("{}{new}{}", &text[shown.start..range.start], &text[range.end..shown.end])
    });
    changed.collect()
}

#[test]
fn each_kind_of_mistake_is_made_in_each_language() {
    let body = "{ while (n < 9 && k) { if (n == k) n += 2; x = n / 2.0; } }";
    for (name, text) in [
        ("a.c", format!("void f(void) {body}")),
        ("a.cpp", format!("void f() {body}")),
        ("A.java", format!("class A {{ void f() {body} }}")),
    ] {
        let all = mutants(name, &text).join("\n");
        for wanted in
            ["n <= 9", "n < 10", "n < 9 || k", "if (n < 9 &&", "n = 2", "(int) (n / 2.0)", "\n;\n"]
        {
            assert!(all.contains(wanted), "{name} lacks {wanted}: {all}");
        }
    }
    let all = mutants(
        "a.py",
        "while 1 <= n < k or m:\n    n = n / k\n    if n in 'abc': n = n.lower()\n",
    );
    for wanted in
        ["1 < n < k", "1 <= n <= k", "1 <= n < k and m", "n // k", "n in 'ab'", "n", "pass"]
    {
        assert!(all.contains(&wanted.to_owned()), "it lacks {wanted}: {all:?}");
    }
}

#[test]
fn prompts_guards_on_reads_sizes_and_exit_statuses_are_left_alone() {
    let text = "#define N 80\nint main(void) { char s[N], t[9]; int n; printf(\"n: \");\n\
            if (scanf(\"%d\", &n) != 1) return 1; fflush(stdout); return 0; }";
    assert_eq!(mutants("a.c", text), [""; 0]);
}

fn parse(name: &str, text: &str) -> Parsed {
    Parsed::new(of_file(name, b"", None).unwrap(), text.as_bytes())
}

fn as_file(extension: &str, code: &str) -> Parsed {
    let text = match extension {
        "java" => format!("class A {{ void run() {{ {code} }} }}"),
        "c" | "cpp" if !code.starts_with("void") => format!("void run(void) {{ {code} }}"),
        _ => code.to_owned(),
    };
    parse(&format!("a.{extension}"), &text)
}

/// The text after each edit for this mistake, without its spaces.
fn mended(parsed: &Parsed, classic: Classic) -> Vec<String> {
    let edits = mends(parsed).into_iter().filter(|edit| edit.classic == classic);
    edits.map(|edit| parsed.source.edited(edit.changes).replace(' ', "")).collect()
}

#[test]
fn each_entry_mends_its_example() {
    let mut unmended = Vec::new();
    for &(classic, [extension, wrong, right]) in Classic::EXAMPLES {
        let all = mended(&as_file(extension, wrong), classic);
        if !all.contains(&as_file(extension, right).source.text.replace(' ', "")) {
            unmended.push((classic, all));
        }
    }
    assert_eq!(unmended, []);
}

#[test]
fn a_division_of_real_numbers_is_never_called_integer_division() {
    for code in ["float a; f(a / 2);", "double a[2]; f(a[0] / 2);", "f(sqrt(n) / 2);", "f(1. / 2);"]
    {
        assert_eq!(mended(&as_file("c", code), Classic::IntegerDivision), [""; 0], "{code}");
    }
}

#[test]
fn only_a_variable_that_is_in_reach_and_of_the_same_sort_stands_for_another() {
    let code = "int a, list[2]; double x; { int gone; } int b; f(a); int later;";
    let all = mended(&as_file("c", code), Classic::Variable);
    assert!(matches!(&all[..], [only] if only.contains("f(b)")), "{all:?}");
}
