//! The tutorial's commands print what it says that they do.

use std::path::Path;

use assert_cmd::Command;

use crate::support::*;

/// A block that names a file after its language is added to that file.
#[test]
fn every_step_works() {
    let (desk, mut commands) = (Desk::new(), 0);
    let path = format!(
        "{}:{}",
        Path::new(EXERCISER).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    for block in include_str!("../../docs/tutorial.md")
        .split("```")
        .skip(1)
        .step_by(2)
        .filter(|_| have("python3"))
    {
        let (heading, text) = block.split_once('\n').unwrap();
        if let Some((_, file)) = heading.split_once(' ') {
            desk.write(file, std::fs::read_to_string(desk.path(file)).unwrap_or_default() + text);
        }
        for step in format!("\n{text}").split("\n$ ").skip(1).filter(|_| heading == "console") {
            let (command, printed) = step.split_once('\n').unwrap_or((step, ""));
            let run = Command::new("sh")
                .args(["-c", command])
                .current_dir(desk.path(""))
                .env("PATH", &path)
                .assert();
            assert_eq!((stdout(&run) + &stderr(&run)).trim_end(), printed.trim_end(), "{command}");
            commands += 1;
        }
    }
    assert!(commands > 5 || !have("python3"));
}
