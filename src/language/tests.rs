use super::c::C;
use super::cpp::Cpp;
use super::java::Java;
use super::node::Node;
use super::python::Python;
use super::rust::Rust;
use super::shell::Shell;
use super::*;

fn parse(language: &'static dyn Language, text: &str) -> Parsed {
    Parsed::new(language, text.as_bytes())
}

fn key(language: Option<&dyn Language>) -> &str {
    language.map_or("none", Language::key)
}

#[test]
fn a_file_is_known_by_its_extension_or_its_first_line() {
    assert_eq!(key(of_file("a.cc", b"", None)), "cpp");
    assert_eq!(key(of_file("a.h", b"", None)), "c");
    assert_eq!(key(of_file("a.h", b"", Some(&Cpp))), "cpp");
    assert_eq!(key(of_file("a.py", b"", Some(&Cpp))), "python");
    assert_eq!(key(of_file("game", b"#!/usr/bin/env python3\n# sh", None)), "python");
    assert_eq!(key(of_file("Makefile", b"all: a.c", Some(&C))), "none");
}

#[test]
fn a_command_is_in_the_shell_only_if_it_names_no_other_language() {
    assert_eq!(key(of_command("bash -c 'java -cp .:lib/* M'")), "java");
    assert_eq!(key(of_command("cd src && ./game.py")), "python");
    assert_eq!(key(of_command("sh go")), "shell");
    assert_eq!(key(of_command("LC_ALL=C ./m")), "none");
}

#[test]
fn only_real_code_has_a_main() {
    for (language, text, has_main) in [
        (&C as &dyn Language, "int main(void) { }", true),
        (&C, "main() { puts(\"\") }", true),
        (&C, "int main(void);", false),
        (&C, "/* int main(void) { } */ char *s = \"main() {\";", false),
        (&C, "#if 0\nint main(void) { }\n#endif", false),
        (&Cpp, "auto main() -> int { }", true),
        (&Java, "class A { public static void main(String... a) throws E { } }", true),
        (&Java, "class A { static int main(int a, int b) { return 1; } }", false),
        (&Java, "class A { // static void main(String[] a) {\n }", false),
        (&Java, "class A { static void main(String[] a) { int x = ", true),
        (&Rust, "fn main() -> std::io::Result<()> { Ok(()) }", true),
    ] {
        assert_eq!(parse(language, text).has_main(), has_main, "{text}");
    }
}

#[test]
fn imports_come_from_code_and_never_from_comments() {
    for (language, text, files) in [
        (&C as &dyn Language, "#include \"./a.h\"\n// #include \"b.h\"\n#include <c.h>", "a.h"),
        (&C, "int t[] = {\n# include \"data.inc\"\n};", "data.inc"),
        (
            &Cpp,
            "enum E {\n#include \"e.inc\"\n};\n#ifdef X\n#include \"x.hpp\"\n#endif",
            "e.inc x.hpp",
        ),
        (&C, "#define G \"data/*.txt\"\n#include \"a.h\"\n/* c */", "a.h"),
        (&Cpp, "#define N 3 // see /* this\n#include \"a.h\"\n/* c */", "a.h"),
        (&C, "#define N 3 /* it's\n#include \"a.h\"\n*/", ""),
        (&Node, "require(__dirname + '/a')", "a a.js"),
        (&Python, "import a as b # import c", "a/__init__.py a.py __init__.py"),
        (&Python, "from . import a\nprint('import b')", "a/__init__.py a.py __init__.py"),
        (
            &Node,
            "import a from './x/a.mjs'; require('./b') // require('c')",
            "x/a.mjs x/a.mjs.js b b.js",
        ),
        (&Shell, "source \"$(dirname \"$0\")/lib/a.sh\"\n. ./b.sh # source c.sh", "lib/a.sh b.sh"),
    ] {
        assert_eq!(parse(language, text).imports().join(" "), files, "{text}");
    }
}

#[test]
fn java_is_placed_and_started_by_its_declarations() {
    const MAIN: &str = "public static void main(String[] a) { }";
    for (name, text, path, program) in [
        ("Main-1.java", "public class Main { MAIN }", "Main.java", "Main"),
        ("Main (1).java", "class Main { MAIN }", "Main.java", "Main"),
        ("Twice.java", "class Main { MAIN }", "Twice.java", "Main"),
        ("A.java", "/*\npackage old;\n*/ public class A { MAIN }", "A.java", "A"),
        ("A.java", "package a . b; class H { } public class A { MAIN }", "a/b/A.java", "a.b.A"),
        ("A.java", "public class A { } class B { MAIN }", "A.java", "B"),
        ("A.java", "class Test { MAIN } class A { MAIN }", "A.java", "A"),
        ("A.java", "public class A { static class B { MAIN } }", "A.java", "A$B"),
        ("Tools.java", "class Helper { }", "Tools.java", "Tools"),
        (
            "A.java",
            "public class A extends B { } class Test { MAIN } class B { MAIN }",
            "A.java",
            "A",
        ),
        ("A.java", "public class A extends A { } class Test { MAIN }", "A.java", "Test"),
        ("A.java", "oops", "A.java", "A"),
    ] {
        let source = parse(&Java, &text.replace("MAIN", MAIN)).source;
        assert_eq!(Java.required_path(&source, name).unwrap(), path, "{text}");
        assert_eq!(Java.program_name(&source, name, &[&source]).unwrap().name, program, "{text}");
    }
}

#[test]
fn chance_is_read_from_code_and_never_from_comments_or_messages() {
    for (text, can_be_pinned) in [
        ("int f() { srand(time(0)); return rand(); } // no need for /dev/urandom", true),
        ("int f() { puts(\"not getrandom() or /dev/urandom\"); return rand(); }", true),
        ("int f() { int urandom = 1; /* time(0) */ return urandom; }", true),
        ("#define DRAW (rand() % 3)\nint f() { return time(0) + DRAW; }", true),
        ("int f() { return time(0) % 3; } // in place of rand()", false),
        ("int f() { fopen(\"/dev/urandom\", \"r\"); return rand(); }", false),
        ("#define DEVICE \"/dev/urandom\"\nint f() { return rand(); }", false),
        ("int f() { std::random_device d; std::mt19937 g(d()); return g(); }", true),
        ("int f() { std::mt19937 g(time(0)); return g() + rand(); }", false),
    ] {
        let chance = parse(&Cpp, text).chance().unwrap();
        assert_eq!(chance.can_be_pinned(), can_be_pinned, "{text}");
    }
}

#[test]
fn a_wait_counts_only_as_the_last_thing_that_is_done() {
    for (language, text, line) in [
        (
            &C as &dyn Language,
            "int main() {\nf();\ngetchar(); // pause\ngetchar();\nreturn 0; }",
            Some(3),
        ),
        (&C, "int main() { getchar(); f(); }", None),
        (&Cpp, "int main() {\nstd::cin.get(); }", Some(2)),
        (&Java, "class A { static void main(String[] a) {\nin.nextLine(); } }", Some(2)),
        (&Python, "if a:\n    f()\n    input('Bye')\n# done\n", Some(3)),
        (&Python, "a = input()", None),
    ] {
        let source = parse(language, text).source;
        assert_eq!(language.final_wait(&source).map(|at| source.line_number(at)), line, "{text}");
    }
}

#[test]
fn strings_lose_their_quotes_and_nothing_else() {
    let source = parse(&Python, "f'a{b}' # 'no'\n\"\"\"c\"d\"\"\"\n''").source;
    let strings: Vec<_> = source.strings().into_iter().map(|(_, text)| text).collect();
    assert_eq!(strings, ["a{b}", "c\"d", ""]);
}
