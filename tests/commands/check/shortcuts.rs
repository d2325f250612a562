//! Nothing that saves time may change a mark.

use std::fs;

use predicates::str::contains;

use super::games::marked;
use crate::support::*;

/// No cache can be made here, so every build is a plain one.
const NO_CACHE: &str = "/dev/null";

fn check_with(desk: &Desk, cache: &str, arguments: &str) -> Report {
    let mut command = desk.exerciser(&format!("check --all --quick --format json {arguments}"));
    Report::of(command.env("XDG_CACHE_HOME", desk.path(cache)))
}

/// A hang's message gives the time that it was really allowed.
fn without_times(report: &Report) -> String {
    let time = regex::Regex::new("after [0-9.]+ s").unwrap();
    let marks = serde_json::json!([report.json["earned"], report.json["extra"], report.rows()]);
    time.replace_all(&marks.to_string(), "after a while").into_owned()
}

fn cached_files(desk: &Desk) -> Vec<std::path::PathBuf> {
    let entries = fs::read_dir(desk.path("cache/exerciser")).into_iter().flatten();
    entries.map(|entry| entry.unwrap().path()).filter(|it| it.extension().is_none()).collect()
}

fn each_fixture_gets_the_same_report_on_both_paths(assignment: &str) {
    let desk = Desk::new();
    desk.exerciser(&format!("new plain --from {assignment}")).assert().success();
    // Each hang is waited out, so the whole limit is a short one.
    let manifest = desk.read("plain/assignment.toml");
    desk.write(
        "plain/assignment.toml",
        manifest.replace("hang_seconds = 0.05", "limits.cpu_seconds = 0.15"),
    );
    for name in fixtures(&format!("submissions/{assignment}"), "") {
        let work = fixture(&format!("submissions/{assignment}/{name}"));
        let plain = check_with(&desk, NO_CACHE, &format!("plain {}", work.display()));
        assert_eq!(without_times(marked(assignment, &name)), without_times(&plain), "{name}");
    }
    check_with(&desk, "cache", &format!("{assignment} plain/reference"));
    assert!(!has_sandbox() || !cached_files(&desk).is_empty());
}

#[test]
fn lab6_is_the_same_on_both_paths() {
    each_fixture_gets_the_same_report_on_both_paths("lab6");
}

#[test]
fn project6_is_the_same_on_both_paths() {
    each_fixture_gets_the_same_report_on_both_paths("project6");
}

#[test]
fn the_examples_are_the_same_on_both_paths() {
    if !have("c++") || !have_junit() || !have_pytest() {
        return;
    }
    let desk = Desk::new();
    for name in fixtures("assignments", "").into_iter().filter(|name| !name.ends_with('6')) {
        let assignment = fixture(&format!("assignments/{name}"));
        let samples = fs::read_dir(assignment.join("samples")).into_iter().flatten();
        for work in samples.map(|entry| entry.unwrap().path()).chain([assignment.join("reference")])
        {
            let arguments = format!("{} {}", assignment.display(), work.display());
            let quick = check_with(&desk, "cache", &arguments);
            assert_eq!(quick.json, check_with(&desk, NO_CACHE, &arguments).json, "{arguments}");
        }
    }
}

const CPP: &str = "\u{feff}// Sorts.\r\n#include <vector>\r\n#include <iostream>\r\n#include <set>\r\n\
    int main() { int unused; std::set<int> all{3, 1}; std::cout << *all.begin() << __LINE__ << '\\n'; }";

#[test]
fn precompiled_headers_hide_no_missing_include_and_survive_damage() {
    if !have("c++") || !has_sandbox() {
        return;
    }
    let build = "build = { compiler = 'c++', flags = ['-Wall'] }";
    let desk = Desk::with_program(build, "main.cpp", "", &["| 15\n= exit"]);
    let plain = check_with(desk.write("student/main.cpp", CPP), NO_CACHE, "hw student");
    assert_eq!(plain.outcomes(), "pass");
    assert_eq!(check_with(&desk, "cache", "hw student").json, plain.json);

    let [header] = &cached_files(&desk)[..] else { panic!("there should be one header") };
    let sound = fs::read(header).unwrap();
    let mut damaged = sound.clone();
    damaged[sound.len() / 2..].fill(1);
    fs::write(header, &damaged).unwrap();
    assert_eq!(check_with(&desk, "cache", "hw student").json, plain.json);
    assert!(fs::read(header).unwrap() != damaged);

    for forgetful in ["// #include <set>", "#if 0\n#include <set>\n#endif"] {
        desk.write("student/main.cpp", CPP.replace("#include <set>", forgetful));
        let quick = check_with(&desk, "cache", "hw student");
        assert!(quick.outcomes() != "pass" && !quick.outcomes().starts_with("build"));
        assert_eq!(quick.json, check_with(&desk, NO_CACHE, "hw student").json);
    }
}

#[test]
fn one_files_headers_do_not_serve_another() {
    if !have("c++") {
        return;
    }
    let desk = Desk::with_program(
        "build.compiler = 'c++'",
        "main.cpp', 'other.cpp",
        "",
        &["| 15\n= exit"],
    );
    desk.write("student/main.cpp", CPP).write("student/other.cpp", "std::set<int> other;");
    assert!(check_with(&desk, "cache", "hw student").message(0).contains("no #include <set>"));
}

#[test]
fn javac_starts_from_an_archive_that_no_build_can_write() {
    if !have("javac") || !has_sandbox() {
        return;
    }
    let spoil =
        r#"for file in "$PWD"/../*/archive; do echo spoilt > "$file" && exit 1; done; true"#;
    let keys = format!("build = 'javac Main.java && ({spoil})'\nrun = 'java Main'");
    let desk = Desk::with_program("", "Main.java", &keys, &["| 1\n= exit"]);
    let right = "class Main { public static void main(String[] a) { System.out.println(1); } }";
    for (source, outcomes) in [(right, "pass"), (&right.replace(';', ""), "build blocked")] {
        let quick = check_with(desk.write("student/Main.java", source), "cache", "hw student");
        assert_eq!(quick.outcomes(), outcomes);
        assert_eq!(quick.json, check_with(&desk, NO_CACHE, "hw student").json);
    }
    // The archive, and the three classes of the host.
    assert_eq!(cached_files(&desk).len(), 4);
}

/// It answers 1 at once and 2 after a long sum. It never answers 3.
const UNEVEN: &str = r#"int n; printf("Number: "); scanf("%d", &n);
    while (n == 3 || n == 2 && clock() < CLOCKS_PER_SEC / 4) {}
    puts("Done");"#;

fn uneven(typed: &[u8]) -> Desk {
    let cases: Vec<_> =
        typed.iter().map(|n| format!(": Number:\\s\n> {n}\n| Done\n= exit")).collect();
    let cases: Vec<_> = cases.iter().map(String::as_str).collect();
    let desk = Desk::with_assignment("hang_seconds = 0.05\nlimits.cpu_seconds = 0.6", &cases);
    let source = format!("#include <stdio.h>\n#include <time.h>\nint main(void) {{ {UNEVEN} }}");
    desk.write("student/main.c", source);
    desk
}

#[test]
fn one_hang_stands_for_those_like_it_and_is_shown_while_the_check_goes_on() {
    let desk = uneven(&[1, 3, 3, 3]);
    let report = desk.check("hw student");
    assert_eq!(report.outcomes(), "pass time time time");
    assert!(report.message(1).contains("0.6 s") && report.message(2).contains("0.05 s"));
    assert_eq!(report.json["final"], false);
    let mut check = desk.exerciser("check hw student --quick --jobs 1");
    check.assert().stderr(contains("The first to go wrong so far is 2: After you typed 3"));
}

#[test]
fn a_case_that_is_only_slow_gets_the_whole_limit() {
    assert_eq!(uneven(&[2, 3, 2, 1]).check("hw student").outcomes(), "pass time pass pass");
    assert_eq!(uneven(&[2; 7]).check("hw student").number("earned"), 10.0);
}

#[test]
fn marks_that_count_come_from_every_case_in_full() {
    // The first is slow between two hangs. The others lie between all five of the cases that are probed.
    for (typed, earned) in [(&[3, 2, 3, 1][..], 5.0), (&[3, 3, 3, 1, 1, 1, 3, 1, 1, 3], 5.0)] {
        let desk = uneven(typed);
        desk.shell(
            "mkdir class; cp -r student class; cd hw/cases; [ ! -e 10.snap ] || mv 10.snap 99.snap",
        );
        assert_eq!(desk.check("hw student").json["final"], false);
        desk.exerciser("grade hw class --out marks").assert().success();
        let report: serde_json::Value =
            serde_json::from_str(&desk.read("marks/students/student.json")).unwrap();
        assert_eq!((report["earned"].as_f64(), &report["final"]), (Some(earned), &true.into()));
    }
}
