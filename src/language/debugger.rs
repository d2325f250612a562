//! How a program is started under its language's debugger, with its input from a file.

use crate::text::for_shell;

/// It holds all that the case types.
pub const INPUT: &str = "input.txt";

pub struct Debugger {
    pub name: &'static str,
    /// For a shell, in the program's folder.
    pub command: String,
    /// The name and the text of a file that the command needs there.
    pub file: Option<(&'static str, &'static str)>,
    /// What a beginner should type first.
    pub tip: String,
}

/// `None` unless `command` starts a program in its folder.
pub(super) fn gdb(command: &[String]) -> Option<Debugger> {
    let (program, arguments) = command.split_first().filter(|(it, _)| it.starts_with("./"))?;
    let run = format!("run {} < {INPUT}", for_shell(arguments)).replacen("  <", " <", 1);
    let words = ["gdb", "-q", "-ex", "break main", "-ex", &run, program];
    Some(Debugger {
        name: "gdb",
        command: for_shell(&words),
        file: None,
        tip: "Type next, print NAME or continue, and after a crash, backtrace.".to_owned(),
    })
}

/// `None` unless `command` names a script.
pub(super) fn pdb(command: &[String]) -> Option<Debugger> {
    const STARTER: &str = "pdb_with_input.py";
    let mut words = command.to_vec();
    words.insert(command.iter().position(|word| word.ends_with(".py"))?, STARTER.to_owned());
    Some(Debugger {
        name: "pdb",
        command: for_shell(&words),
        file: Some((STARTER, include_str!("python/pdb_with_input.py"))),
        tip: "Type next, p NAME or continue. It stops at an exception.".to_owned(),
    })
}

/// `None` unless `command` names a class.
pub(super) fn jdb(command: &[String]) -> Option<Debugger> {
    let takes_value = |word: &str| ["-cp", "-classpath", "-jar"].contains(&word);
    let class =
        1 + command.windows(2).position(|it| !takes_value(&it[0]) && !it[1].starts_with('-'))?;
    let is_class = command[0].ends_with("java") && !command[class].ends_with(".java");
    is_class.then(|| Debugger {
        name: "jdb",
        command: format!("javac WithInput.java && jdb WithInput {}", for_shell(&command[class..])),
        file: Some(("WithInput.java", include_str!("java/WithInput.java"))),
        tip: format!(
            "Type stop in {}.main, then run, and then next, locals or cont.",
            command[class]
        ),
    })
}
