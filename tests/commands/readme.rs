//! The README says what the product does.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::support::*;

const README: &str = include_str!("../../README.md");

#[test]
fn its_main_command_gives_six_of_six() {
    let call = README.lines().find_map(|line| line.strip_prefix("cargo run -- ")).unwrap();
    assert!(stdout(&exerciser(call).assert().success()).contains("Total: 6 of 6"));
}

#[test]
fn its_report_is_a_real_one() {
    let block =
        README.split("```console\n$ exerciser ").nth(1).unwrap().split("```").next().unwrap();
    let (call, report) = block.split_once('\n').unwrap();
    let mut command = exerciser(call);
    assert_eq!(
        stdout(
            &command
                .env_remove("COLUMNS")
                .current_dir(fixture("submissions/lab6/bug-ninth-move-draw"))
                .assert()
        ),
        report
    );
}

/// The `exerciser` commands in its `sh` blocks, without that word or their comments.
fn commands() -> Vec<&'static str> {
    let lines = README.lines().filter_map(|line| line.strip_prefix("exerciser "));
    lines.filter_map(|line| line.split('#').next()).map(str::trim).collect()
}

/// Starts a command that goes on until it is stopped, and stops it once it has printed `text`.
fn prints_and_goes_on(desk: &Desk, arguments: &str, text: &str) -> bool {
    let mut command = Command::new(EXERCISER);
    command
        .args(arguments.split(' '))
        .current_dir(desk.path(""))
        .env("XDG_STATE_HOME", "/dev/null");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let has_printed = lines.any(|line| line.contains(text));
    child.kill().unwrap();
    child.wait().unwrap();
    has_printed
}

#[test]
fn every_command_does_what_it_says() {
    if !have("python3") || !has_sandbox() {
        return;
    }
    let desk = Desk::new();
    desk.copy("submissions/lab6/bug-ninth-move-draw/Lab6.c", "Lab6.c");
    let solution =
        "a = int(input('First: '))\nprint('Big' if a + int(input('Second: ')) > 9 else 'Small')";
    desk.write("gradebook.csv", "id,name\nann,Ann Lee\n");
    for command in commands().into_iter().chain(["doctor"]) {
        let expected = match command.split(' ').next().unwrap() {
            "check" if command.ends_with("--watch") => {
                assert!(prints_and_goes_on(&desk, command, "Total:"));
                continue;
            }
            "desk" => {
                assert!(prints_and_goes_on(&desk, &format!("{command} --no-open"), "http://"));
                continue;
            }
            "check" => "Total:",
            "debug" => "gdb",
            "explore" => "It's a draw!",
            "new" => {
                desk.write("solution.py", solution).write("class/ann/solution.py", solution);
                desk.shell("cd class && python3 -m zipfile -c ../submissions.zip ann");
                "Wrote hw3"
            }
            "record" => "saved small-sum",
            "strengthen" => "New cases",
            "review" => "pending",
            "grade" => "Marked 1 of 1",
            "verify" => "The reference matches",
            "doctor" => "The sandbox is complete",
            other => panic!("say here what `{other}` prints"),
        };
        let run = desk.exerciser(command).write_stdin("3\n4\n").assert();
        assert!(stdout(&run).contains(expected), "{command}: {}{}", stdout(&run), stderr(&run));
    }
}
