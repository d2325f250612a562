//! Each rule's meaning in Python, Java and C++.

use super::tests::parse_as;
use super::*;
use crate::assignment::{Check, CourseFile, Returns, Signature, SimpleCheck};
use crate::language::Construct;

/// Each row has a file's extension, its source, and the lines that break the check, with `?` after
/// one that is doubtful. Java is put in a class unless it has one.
#[track_caller]
fn check(check: Check, table: &[(&str, &str, &str)]) {
    for &(extension, source, lines) in table {
        let is_bare = extension == "java" && !source.contains("class ");
        let source = if is_bare { format!("class A {{ {source} }}") } else { source.to_owned() };
        for saved in [source.clone(), format!("\u{feff}{}", source.replace('\n', "\r\n"))] {
            let code = parse_as(&format!("a.{extension}"), saved.as_bytes());
            assert!(code.first_parse_error().is_none(), "{source}");
            assert_eq!(coverage(&check, &code), Coverage::Checked, "{source}");
            let found = breaches(&check, &code).unwrap().into_iter();
            let found: Vec<_> = found
                .map(|it| format!("{}{}", it.line, if it.doubtful { "?" } else { "" }))
                .collect();
            assert_eq!(found.join(" "), lines, "{source}");
        }
    }
}

#[test]
fn a_docstring_or_a_classs_comment_heads_a_file() {
    check(
        Check::Simple(SimpleCheck::HeaderComment),
        &[
            ("py", "# Author\nx = 1", ""),
            ("py", "#!/usr/bin/python3\n'''Sums.'''\nx = 1", ""),
            ("py", "import os\n\"Sums.\"\nx = 1", ""),
            ("py", "#!/usr/bin/python3\n# -*- coding: utf-8 -*-\nx = 1", "1"),
            ("py", "import os\n# adds\ndef f(): pass", "1"),
            ("java", "package a;\nimport b.C;\n/** Sums. */\nclass A {}", ""),
            ("java", "import b.C;\nclass A { // sums\n}", "1"),
            ("cpp", "#include <x>\nusing namespace std;\n// Author: Jo\nint f();", ""),
            ("js", "#!/usr/bin/node\n// Sums\nf()", ""),
            ("sh", "#!/bin/sh\necho", "1"),
        ],
    );
}

#[test]
fn a_method_needs_a_comment_as_a_function_does() {
    check(
        Check::Simple(SimpleCheck::FunctionComments),
        &[
            (
                "py",
                "def f():\n  'Adds.'\n\n# Takes.\n@cache\ndef g():\n  pass\ndef h():\n  # Halves.\n  pass",
                "",
            ),
            ("py", "'File.'\ndef f():\n  x = 1\n  'Late.'", "2"),
            ("py", "class A:\n  # Makes.\n  def f(self): pass\n  def g(self): pass", "4"),
            ("py", "class A:\n  'A class.'\n  def f(self): pass", "3"),
            ("java", "\n/** Adds. */\n@Override\nint f() {}\n@Override\nint g() {}", "6"),
            ("cpp", "class A {\nint f(); // Adds.\nint g() {}\n};\nint A::f() {}", "3"),
            ("cpp", "// Picks.\ntemplate <class T>\nT h() {}", ""),
        ],
    );
}

#[test]
fn a_global_is_what_functions_share_and_change() {
    check(
        Check::Simple(SimpleCheck::NoGlobals),
        &[
            ("py", "N = 3\ntotal = 0\ndef f():\n  global N\n  total = N", ""),
            ("py", "def f():\n  global a, b, c\n  a += 1\n  x, c = 1, 2", "2 2"),
            (
                "java",
                "import a.Scanner;\nclass A { static Scanner in; static final int N = 3; int x; }",
                "",
            ),
            ("java", "\nstatic int total,\ncount;", "2 3"),
            ("cpp", "using namespace std;\nclass A { int x; };\nint A::n = 0;", ""),
            ("cpp", "namespace u {\nstring s; }\nconstexpr int N = 3;", "2 3?"),
            ("cpp", "const int N = 3;\nvector<int> memo(N);\nint f(Size);", "1? 2"),
        ],
    );
}

#[test]
fn a_construct_is_known_by_its_own_grammar() {
    let banned = Check::BannedConstruct;
    check(banned(Construct::While), &[("py", "# while\nprint('while')\nwhile x: pass", "3")]);
    check(
        banned(Construct::Loop),
        &[
            ("py", "x = [a for a in b]\nwhile x: pass", "1 2"),
            ("java", "void f() {\nfor (int a : b) {} }", "2"),
        ],
    );
    check(
        banned(Construct::Ternary),
        &[("java", "List<?> a;\nint b = c ? 1 : 2;", "2"), ("py", "a = 1 if b else 2", "1")],
    );
    check(banned(Construct::Switch), &[("py", "match = 1\nmatch a:\n  case 1: pass", "2")]);
    check(
        banned(Construct::Static),
        &[("java", "public static void main(String[] a) {}\nstatic int n;", "2")],
    );
    check(
        banned(Construct::Array),
        &[
            ("java", "public static void main(String[] a) {\nint[] b; }", "2"),
            ("py", "a = s[0]\nb = []\nc = list(s)", "2 3"),
            ("cpp", "int main(int n, char *v[]) { s[0]; [&]() {};\nint a[3]; }", "2"),
        ],
    );
}

#[test]
fn recursion_is_a_call_of_the_very_same_function() {
    check(
        Check::BannedConstruct(Construct::Recursion),
        &[
            ("c", "int sum(int n) { int sum = n; return sum; }", ""),
            ("c", "#define AGAIN f(1)\nint f(int n) { return AGAIN; }", "2"),
            ("py", "def f(n): return f'{g(n)}'\ndef g(n): return list(map(f, n))", "1 2"),
            ("py", "import math\ndef sqrt(n): return math.sqrt(n)\ndef sort(a): a.sort()", ""),
            ("py", "class S:\n def __init__(self): super().__init__()\n def max(self): max()", ""),
            ("py", "class S:\n def clear(self): self.a = []\n def pop(self): self.a.pop()", ""),
            ("py", "class T:\n def f(self): self.f()\n def g(self): self.left.g()", "2 3?"),
            ("java", "int f(int a) { return f(a, 0); } int f(int a, int b) { return 0; }", ""),
            ("java", "List<A> all; int size() { return all.size(); }", ""),
            ("java", "int max(int a, int b) { return Math.max(a, b); }", ""),
            ("java", "A next;\nint size() { return next.size(); }\nvoid g() { this.g(); }", "2 3"),
            ("cpp", "struct A { vector<int> v; int size() { return v.size(); } };", ""),
            ("cpp", "int A::f() { return f(); }", "1"),
            ("cpp", "int max(int a, int b) { return std::max(a, b); }", ""),
        ],
    );
}

#[test]
fn a_required_construct_must_be_in_code_that_is_used() {
    check(
        Check::RequiredConstruct(Construct::Recursion),
        &[
            ("py", "def f(n): return f(n)\nprint(f'{f(3)}')", ""),
            ("py", "LIMIT = 3\ndef f(n): return f(n)", ""),
            ("py", "\ndef f(n): return f(n)\nprint(6)", "2"),
            ("c", "int f(int n) { return 1; } // f(n - 1)\nint main() { f(1); }", "1"),
            ("java", "int f() { return f(); } public static void main(String[] a) { f(); }", ""),
        ],
    );
    check(
        Check::RequiredConstruct(Construct::For),
        &[
            ("py", "for a in b: print(a)", ""),
            ("cpp", "\nvoid f() { for (;;) {} }\nint main() { while (1) {} }", "2"),
        ],
    );
}

#[test]
fn a_banned_call_is_seen_through_imports_and_is_not_ones_own() {
    for (banned, extension, source, lines) in [
        ("sorted", "py", "sorted(a)\nf = sorted", "1 2"),
        ("sorted", "py", "def sorted(a): pass\nsorted(a)", ""),
        ("sorted", "py", "sorted = []\nprint(sorted)", ""),
        ("sort", "py", "def sort(a):\n  a.sort()\nsort(b)", "2"),
        ("sort", "java", "void sort(int[] a) {\nArrays.sort(a); }", "2"),
        ("list.sort", "py", "def f(a):\n  a.sort()", "2"),
        ("String.split", "java", "void f() { in.nextLine().split(s); }", "1"),
        (
            "math.pow",
            "py",
            "import math as m\nfrom math import pow as p\npow(1)\nm.pow(1)\np(1)",
            "4 5",
        ),
        ("math.pow", "py", "from math import *\npow(1)", "2"),
        ("Arrays.sort", "java", "List<A> a; void f() { a.sort(null); Collections.sort(a); }", ""),
        ("Arrays.sort", "java", "void f() { java.util.Arrays.sort(b); }", "1"),
        (
            "Math.max",
            "java",
            "import static java.lang.Math.*;\nclass A { int a = max(1, 2); }",
            "2",
        ),
        ("std::sort", "cpp", "void f() { std::sort(a, b);\nsort(a, b); }", "1 2"),
    ] {
        check(Check::BannedCall(banned.into()), &[(extension, source, lines)]);
    }
}

#[test]
fn a_header_is_an_import() {
    for (banned, extension, source, lines) in [
        (
            "os",
            "py",
            "import osx\nimport a, os.path as p\nfrom os import sep\n__import__('os')",
            "2 3 4",
        ),
        ("java.util.Arrays", "java", "import java.util.*;\nclass A { Scanner s; }", ""),
        (
            "java.util.Arrays",
            "java",
            "import java.util.*;\nclass A { B b = Arrays.asList(); }",
            "1",
        ),
        ("java.util.Arrays", "java", "\nObject s = java.util.Arrays.asList();", "2"),
        ("java.util", "java", "import java.util.List;\nclass A {}", "1"),
    ] {
        check(Check::BannedHeader(banned.into()), &[(extension, source, lines)]);
    }
}

#[test]
fn a_required_function_can_be_a_method() {
    for (name, extension, source, lines) in [
        ("f", "py", "class A:\n  def f(self, a): return a", ""),
        ("f", "py", "def f(a):\n  def g(): return 1\n  print(a)", "1"),
        ("f", "py", "def f(a): return a\ndef main(): pass\nmain()", "1"),
        ("f", "java", "void f() {} int f(int a) { return a; }", ""),
        ("A.f", "cpp", "int A::f(int a) { return a; }", ""),
        ("A.f", "py", "def f(a): return a", "1"),
    ] {
        let signature =
            Signature { name: name.into(), parameters: Some(1), returns: Some(Returns::Value) };
        check(Check::Function(signature), &[(extension, source, lines)]);
    }
}

#[test]
fn a_constant_stands_for_a_macro() {
    check(
        Check::Define { name: "SIZE".into(), value: "3".into() },
        &[
            ("py", "SIZE = 3", ""),
            ("py", "\nSIZE = 4", "2"),
            ("java", "static final int SIZE = 3;", ""),
            ("java", "static int SIZE = 3;", "1"),
            ("cpp", "const int SIZE = 3;", ""),
            ("cpp", "const int SIZE{3};", ""),
        ],
    );
}

#[test]
fn names_and_layout() {
    check(
        Check::Simple(SimpleCheck::CamelCase),
        &[
            ("py", "MAX_N = 1\nclass A:\n  def __init__(self, _aB): pass", ""),
            ("py", "def sum_all(\na_b=1):\n  for i_j in x: pass", "1 2 3"),
            ("java", "final int MAX_N = 1; A() {}\nint Sum(\nint a_b) {}", "2 3"),
            ("cpp", "class Big { Big(); ~Big() {} };\nBig::Big() {}\nvoid Big::do_it() {}", "3"),
        ],
    );
    check(
        Check::Simple(SimpleCheck::Indentation),
        &[
            ("py", "def f():\n  if a: b()\n  else:\n    c()", ""),
            ("java", "class A {\n  void f() {\n  a();\n  }\n}", "3"),
        ],
    );
}

#[test]
fn a_given_function_may_change_only_harmlessly() {
    let python = "def main():\n  n = ask('a')\n  if n:\n    show(n)\n  end()";
    let java = "class A { void f() { int n = 1;\nif (n > 0) g(n); } }";
    for (extension, given, old, new, lines) in [
        ("py", python, "n = ask('a')", "'Runs.'\n  random.seed(1)\n  n = ask(\"a\") # hm", ""),
        (
            "py",
            python,
            "n = ask('a')\n  if n:\n    show(n)",
            "m = ask('a')\n  if (m):\n    show(m)",
            "",
        ),
        ("py", python, "end()", "  end()", "5"),
        ("py", python, "'a'", "'b'", "2"),
        ("java", java, "g(n);", "{ g(n); }", ""),
        ("java", java, "> 0", "> 1", "2"),
    ] {
        let file = CourseFile { path: "given".into(), name: "given".into(), bytes: given.into() };
        let unchanged = Check::Unchanged { given: file, may_call: vec!["seed".into()] };
        check(unchanged, &[(extension, &given.replace(old, new), lines)]);
    }
}

#[test]
fn some_checks_have_no_meaning_in_a_language() {
    for (name, check, expected) in [
        ("a.py", Check::BannedConstruct(Construct::Goto), Coverage::Empty),
        ("a.c", Check::RequiredConstruct(Construct::Class), Coverage::Unchecked),
        ("a.js", Check::BannedConstruct(Construct::While), Coverage::Unchecked),
        ("a.rb", Check::Simple(SimpleCheck::HeaderComment), Coverage::Unchecked),
    ] {
        assert_eq!(coverage(&check, &parse_as(name, b"")), expected, "{name}");
    }
}

#[test]
fn a_function_in_a_table_is_in_use() {
    check(
        Check::Function(Signature { name: "f".into(), parameters: None, returns: None }),
        &[
            ("py", "def f(): pass\nOPS = {'f': f}\nOPS[input()]()", ""),
            ("c", "int f() {}\nint (*ops[])() = {f};\nint main() { ops[0](); }", ""),
            ("java", "static int f() {} static int x = f(); static void main(String[] a) {}", ""),
            ("c", "int f() {}\nint x = 1;\nint main() {}", "1"),
        ],
    );
}
