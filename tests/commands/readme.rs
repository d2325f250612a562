//! The README says what the product does.

use crate::support::*;

const README: &str = include_str!("../../README.md");

#[test]
fn its_main_command_gives_six_of_six() {
    let call =
        README.lines().find_map(|line| line.strip_prefix("cargo run --release -- ")).unwrap();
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
