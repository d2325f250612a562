//! `exerciser strengthen`

use std::fs;

use predicates::str::contains;
use serde_json::Value;

use crate::support::*;

const GRADES: &str = r#"int mark; printf("Mark: "); scanf("%d", &mark);
if (mark < 0) puts("That is not a mark.");
else if (mark >= 50) puts("You pass.");
else puts("You fail.");"#;

/// An assignment in `hw` with one case, which is given `typed` and the further `options` of `record`.
fn assignment(file: &str, source: &str, typed: &str, options: &str) -> Desk {
    let desk = Desk::new();
    if file == "main.c" && !source.contains("main(") {
        desk.write_main(file, source)
    } else {
        desk.write(file, source)
    };
    desk.exerciser(&format!("new hw --reference {file}")).assert().success();
    desk.exerciser(&format!("record hw first {options}")).write_stdin(typed).assert().success();
    desk
}

fn strengthen(desk: &Desk, more: &str) -> Value {
    let run = desk.exerciser(&format!("strengthen hw --format json {more}")).assert().success();
    serde_json::from_str(&stdout(&run)).unwrap()
}

/// The text of each, in order.
fn pending(desk: &Desk) -> Vec<String> {
    let mut paths: Vec<_> =
        fs::read_dir(desk.path("hw/cases")).unwrap().map(|it| it.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == "new"));
    paths.sort();
    paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

/// Accepts every case, and gives whether the reference with this change then fails one.
fn catches(desk: &Desk, file: &str, [right, wrong]: [&str; 2]) -> bool {
    desk.exerciser("review hw --accept").assert().success();
    desk.exerciser("review hw --accept --kind all").assert().success();
    assert!(desk.read(file).contains(right));
    desk.write(&format!("work/{file}"), desk.read(file).replace(right, wrong));
    !desk.check("hw work").named("fail").is_empty()
}

#[test]
fn its_cases_change_nothing_until_they_are_accepted_and_then_catch_what_it_said() {
    let desk = assignment("main.c", GRADES, "70\n", "");
    desk.write("work/main.c", desk.read("main.c").replace(">= 50", "> 50"));
    let found = strengthen(&desk, "");
    let boundary =
        found["survivors"].as_array().unwrap().iter().find(|it| it["to"] == "mark > 50").unwrap();
    assert_eq!((&boundary["from"], &boundary["line"]), (&"mark >= 50".into(), &13.into()));
    assert_eq!(found["caught_with_proposed"], found["mutants"]);
    assert_eq!(desk.check("hw work").number("earned"), 10.0);
    let earned: Vec<_> =
        found["lazy"].as_array().unwrap().iter().map(|it| it["earned"].clone()).collect();
    assert_eq!(earned, [0.0, 0.0, 0.0, 10.0]);

    let cases = pending(&desk);
    assert!(
        cases
            .iter()
            .any(|it| it.contains("> 50\n") && it.contains("Catches") && !it.contains("New kind"))
    );
    assert!(
        cases.iter().any(|it| it.contains("> -")) && !cases.concat().contains("a negative number"),
        "{cases:?}"
    );
    desk.exerciser("strengthen hw --fail-under 90 --jobs 1")
        .assert()
        .code(1)
        .stdout(contains("`mark > 50` for `mark >= 50`"));
    assert_eq!(pending(&desk), cases);

    assert!(catches(&desk, "main.c", [">= 50", "> 50"]));
    desk.exerciser("verify hw").assert().success();
    let again = strengthen(&desk, "--fail-under 100");
    assert_eq!(
        (&again["caught"], again["proposed"].as_array().unwrap().len()),
        (&found["mutants"], 0)
    );
}

#[test]
fn the_search_is_the_same_with_any_number_of_jobs_and_a_rejected_input_stays_out() {
    let [desk, twin] = [(); 2].map(|()| assignment("main.c", GRADES, "70\n", ""));
    assert_eq!(strengthen(&desk, "--jobs 1"), strengthen(&twin, "--jobs 3"));
    let rejected = pending(&desk).concat();
    desk.exerciser("review hw --reject").assert().success();
    strengthen(&desk, "");
    let cases = pending(&desk).concat();
    let mut typed = rejected.split_inclusive('\n').filter(|line| line.starts_with("> "));
    assert!(rejected.contains("> 50\n") && !typed.any(|line| cases.contains(line)), "{cases}");
}

#[test]
fn no_case_has_input_on_which_the_reference_overflows_crashes_or_reads_rubbish() {
    let source = r#"int n, table[4] = {1, 2, 3, 4}, unset; printf("n: "); scanf("%d", &n);
        if (n == 7) printf("Big: %d\n", 2147483647 + n);
        else if (n == 8) printf("Far: %d\n", table[n - 4]);
        else if (n == 9) printf("Part: %d\n", 6 / (n - 9));
        else if (n == 10) printf("Unset: %d\n", unset);
        else if (n == 11) printf("Tie: %.2f\n", n / 8.0);
        else if (n == 12) puts("Fair");
        else printf("Twice: %d\n", 2 * n);"#;
    let desk = assignment("main.c", source, "3\n", "");
    strengthen(&desk, "");
    let cases = pending(&desk).concat();
    assert!(cases.contains("| Fair"), "{cases}");
    assert!(
        ["Big", "Far", "Part", "Unset", "Tie"]
            .iter()
            .all(|it| !cases.contains(&format!("| {it}:"))),
        "{cases}"
    );
}

const COUNTER: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    int least = atoi(argv[1]), count = 0, value;
    while (scanf("%d", &value) == 1) if (value >= least) count++;
    printf("Count: %d\n", least > 20 ? 2 * count : count);
}"#;

#[test]
fn arguments_and_piped_input_are_searched_and_explored() {
    let desk = assignment("main.c", COUNTER, "3\n9\n12\n", "--pipe -- 5");
    desk.write("wrong/main.c", COUNTER.replace("least > 20", "least > 21"));
    desk.exerciser("explore hw wrong").assert().code(1).stdout(contains("run with │ 21"));
    desk.exerciser("explore hw hw/reference").assert().success();
    strengthen(&desk, "");
    assert!(catches(&desk, "main.c", ["value >= least", "value > least"]));
    assert!(catches(&desk, "main.c", ["least > 20", "least >= 20"]));
}

#[test]
fn calls_are_searched_and_explored_in_python() {
    if !have("python3") {
        return;
    }
    let source = "def fee(age: int) -> int:\n    return 0 if age < 12 else 5\n";
    let desk = assignment("fees.py", source, "fee(30)\n", "");
    desk.write("wrong/fees.py", source.replace("<", "<="));
    desk.exerciser("explore hw wrong").assert().code(1).stdout(contains("fee(12)"));
    strengthen(&desk, "");
    assert!(catches(&desk, "fees.py", ["<", "<="]));
}

#[test]
fn a_menu_in_cpp_is_followed_to_a_prompt_that_no_case_has() {
    if !have("c++") {
        return;
    }
    let source = r#"#include <cstdio>
#include <cstring>
int main() {
    char word[80];
    int size;
    while (std::printf("Command: "), std::scanf("%79s", word) == 1 && std::strcmp(word, "quit")) {
        if (std::strcmp(word, "box")) continue;
        std::printf("Size: ");
        std::scanf("%d", &size);
        std::puts(size > 37 ? "Too large" : "It fits");
    }
}"#;
    let desk = assignment("main.cpp", source, "hello\nquit\n", "");
    strengthen(&desk, "");
    assert!(catches(&desk, "main.cpp", ["size > 37", "size >= 37"]));
}

#[test]
fn java_gets_its_boundary_and_no_case_that_overflows() {
    if !have("javac") {
        return;
    }
    let source = r#"public class Main {
    public static void main(String[] args) {
        int n = Integer.parseInt(args[0]);
        System.out.println(n < 6 ? "Small" : "Area: " + n * 300000000);
    }
}"#;
    let desk = assignment("Main.java", source, "", "-- 3");
    strengthen(&desk, "");
    assert!(!pending(&desk).concat().contains("Area: -"));
    assert!(catches(&desk, "Main.java", ["n < 6", "n <= 6"]));
}

#[test]
fn the_labels_of_a_java_switch_are_typed() {
    if !have("javac") {
        return;
    }
    let source = r#"public class Main {
    public static void main(String[] args) {
        switch (args[0]) {
            case "start": System.out.println("Running"); break;
            case "halt": System.out.println("Stopped"); break;
        }
    }
}"#;
    let desk = assignment("Main.java", source, "", "-- start");
    strengthen(&desk, "");
    assert!(pending(&desk).concat().contains("Stopped"));
}

#[test]
fn a_class_shows_what_no_mutant_does_and_can_outvote_the_reference() {
    let desk = assignment("main.c", GRADES, "70\n", "");
    let source = desk.read("main.c");
    for student in ["ann", "bo", "cy"] {
        desk.write(&format!("class/{student}/main.c"), source.replace(">= 50", "> 50"));
    }
    desk.write("class/di/main.c", source.replace(">= 50", ">= 50 && mark != 71"));
    desk.write("class/ed/main.c", "not C");
    let found = strengthen(&desk, "class --no-sandbox");
    assert_eq!(found["students"], 4);
    let proposed = found["proposed"].as_array().unwrap();
    let failing =
        |ids: &[&str]| proposed.iter().find(|it| it["fails"] == Value::from(ids.to_vec())).unwrap();
    assert_eq!(
        (&failing(&["ann", "bo", "cy"])["disputed"], &failing(&["di"])["newly_fails"]),
        (&true.into(), &1.into())
    );
    let report = desk.exerciser("strengthen hw class --no-sandbox").assert().success();
    report
        .stdout(contains("may be at fault"))
        .stdout(contains("3 of 4 students print \"You fail.\""));
}

#[test]
fn a_refereed_assignment_is_given_its_score_alone() {
    let desk = Desk::new();
    desk.shell(&format!("cp -r '{}' hw", fixture("assignments/guess").display()));
    if have("python3") {
        let found = strengthen(&desk, "");
        assert!(
            found["caught"].as_u64() > Some(0) && found["proposed"] == Value::Array(Vec::new()),
            "{found}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_leaves_a_report_of_what_was_found() {
    use std::process::{Command, Stdio};
    use std::thread;
    use std::time::Duration;

    use rustix::process::{Pid, Signal, kill_process};

    let desk = assignment("main.c", GRADES, "70\n", "");
    let mut command = Command::new(EXERCISER);
    command.args(["strengthen", "hw", "--format", "json"]).current_dir(desk.path(""));
    let child = command.stdout(Stdio::piped()).spawn().unwrap();
    // It listens for the signal before it starts a thread, and waits a second before it ends.
    while fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count() < 2 {
        thread::sleep(Duration::from_millis(2));
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let output = child.wait_with_output().unwrap();
    let found: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(output.status.success() && found["stopped"] == true, "{found}");
    assert_eq!(pending(&desk).len(), found["proposed"].as_array().unwrap().len());
}

#[test]
fn a_reference_that_fails_its_own_case_is_refused() {
    let desk = assignment("main.c", GRADES, "70\n", "");
    desk.write("hw/reference/main.c", desk.read("main.c").replace(">= 50", "< 50"));
    desk.exerciser("strengthen hw")
        .assert()
        .code(2)
        .stderr(contains("the reference itself fails the case `first`"));
    desk.exerciser("strengthen hw --fail-under 0.9")
        .assert()
        .code(2)
        .stderr(contains("such as 90"));
}

#[test]
fn a_time_stays_a_time_and_a_choice_that_only_the_prompt_names_is_tried() {
    let source = r#"char kind; int hour, minute;
printf("Ticket (A/C): "); scanf(" %c", &kind);
printf("Time: "); scanf("%d:%d", &hour, &minute);
int price = kind == 'A' ? 8 : 4;
printf("Price: %d\n", 60 * hour + minute >= 1050 ? price + 2 : price);"#;
    let desk = assignment("main.c", source, "A\n09:15\n", "");
    let report = strengthen(&desk, "");
    let proposed = report["proposed"].as_array().unwrap();
    assert!(proposed.iter().all(|it| it["new_kinds"].as_array().unwrap().is_empty()), "{report}");
    let cases = pending(&desk).concat();
    assert!(cases.contains("> C\n") && cases.contains("> 17:30\n"), "{cases}");
    assert!(catches(&desk, "main.c", [">= 1050", "> 1050"]));
}

#[test]
fn a_reference_that_the_probes_slow_down_is_still_searched() {
    if !have("python3") {
        return;
    }
    let source = "size = int(input('Size: '))
steps = 0
while steps < 100000:
    steps += 1
print('Large' if size > 37 else 'Small')
";
    let desk = assignment("main.py", source, "5\n", "");
    strengthen(&desk, "");
    assert!(catches(&desk, "main.py", ["size > 37", "size >= 37"]));
}

#[test]
fn each_operator_is_tried_and_so_is_a_run_of_negative_numbers() {
    let source = r#"char sign; int value, best = 0;
for (int i = 0; i < 3; i++) {
    printf("Value: "); scanf("%d", &value);
    if (i == 0 || value > best) best = value;
}
printf("Operator: "); scanf(" %c", &sign);
switch (sign) {
    case '+': printf("Result: %d\n", best + 3); break;
    case '-': printf("Result: %d\n", best - 3); break;
    case '*': printf("Result: %d\n", best * 3); break;
}"#;
    let desk = assignment("main.c", source, "4\n9\n2\n+\n", "");
    strengthen(&desk, "");
    for bug in [["best - 3", "3 - best"], ["best * 3", "best * 2"], ["i == 0 || ", ""]] {
        assert!(catches(&desk, "main.c", bug), "{bug:?}");
    }
}

const BOOK: &str = r#"numbers = {}
while (choice := input("1. Add\n2. Find\n3. Delete\n4. Quit\nChoice: ")) != "4":
    if choice == "1":
        name = input("Name: ")
        numbers[name] = input("Phone: ")
    elif choice == "2":
        name = input("Name to find: ")
        print(f"It is {numbers[name]}" if name in numbers else "Not found.")
    elif choice == "3" and numbers.pop(input("Name to delete: "), None):
        print("Deleted.")
"#;

#[test]
fn each_message_of_a_menu_gets_a_short_case_that_is_named_for_it() {
    if !have("python3") {
        return;
    }
    let desk = assignment("book.py", BOOK, "1\nAnn\n555\n4\n", "");
    let found = strengthen(&desk, "");
    let messages = found["messages"].as_array().unwrap();
    assert_eq!(messages.len(), 5, "{found:#}");
    assert!(messages.iter().all(|message| message["shown_by"].is_string()), "{found:#}");
    assert_eq!(desk.read("hw/cases/deleted.snap.new").matches("\n> ").count(), 6);
    for case in pending(&desk).iter().filter(|case| !case.contains("New kind")) {
        let choices = case.split("Choice:\\s\n> ").skip(1);
        let choices: String = choices.map(|rest| rest.lines().next().unwrap()).collect();
        assert!(choices.chars().all(|choice| ('1'..='4').contains(&choice)), "{case}");
    }
}

#[test]
fn numbers_keep_the_count_the_order_and_the_range_that_the_reference_asks_for() {
    let source = r#"double a, b, c, d; printf("Four decreasing percentages: ");
scanf("%lf %lf %lf %lf", &a, &b, &c, &d);
puts(a - b > 20 ? "Wide." : b - c > 20 ? "Middling." : c - d > 20 ? "Low." : "Even.");"#;
    let desk = assignment("main.c", source, "80 70 60 50\n", "");
    strengthen(&desk, "");
    let plain: Vec<_> =
        pending(&desk).into_iter().filter(|case| !case.contains("New kind")).collect();
    assert!(plain.len() >= 3, "{plain:?}");
    for case in plain {
        let typed = case.lines().find_map(|line| line.strip_prefix("> ")).unwrap();
        let numbers: Vec<f64> = typed.split(' ').map(|number| number.parse().unwrap()).collect();
        assert!(
            numbers.len() == 4 && numbers[0] <= 100.0 && numbers.is_sorted_by(|a, b| a > b),
            "{case}"
        );
    }
}

#[test]
fn a_labelled_case_waits_until_its_kind_is_decided() {
    let desk = Desk::with_assignment("", &["> 1\n= exit"]);
    let kinds = ["", "a zero", "a zero", "a negative number", "a zero, a negative number"];
    for (number, kinds) in kinds.iter().enumerate() {
        let label = if kinds.is_empty() { "" } else { ". New kind of input: " };
        let case = format!("---\ndescription: \"Tries{label}{kinds}\"\n---\n> {number}\n= exit\n");
        desk.write(&format!("hw/cases/new-{number}.snap.new"), case);
    }
    for (options, said) in [
        ("--accept", "a zero (3 cases)"),
        ("--accept --kind zero", "2 accepted, 0 rejected, 2 still pending"),
        ("--reject --kind negative", "0 accepted, 2 rejected, 0 still pending"),
    ] {
        desk.exerciser(&format!("review hw {options}")).assert().success().stdout(contains(said));
    }
    desk.exerciser("review hw --accept --kind zero")
        .assert()
        .code(2)
        .stderr(contains("no pending case"));
}
