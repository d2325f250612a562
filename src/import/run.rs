//! A command that is run, as a program and the start of a case.

use super::command::{Builds, is_plain, tool_name};
use super::suite::Program;
use crate::dialogue::Start;

const INTERPRETERS: [&str; 9] =
    ["python", "pypy", "java", "node", "ruby", "perl", "php", "bash", "sh"];

/// The given file in which a case keeps the runs that came before it.
const EARLIER_RUNS: &str = "earlier-runs.sh";

/// The bytes after which a run that the suite cuts short is taken to be going round in circles.
const MOST_UNSEEN: usize = 20_000;

/// A command that is run, and all of its input.
#[derive(Clone)]
pub struct Run {
    /// The shell that the suite's tool gives it to.
    pub shell: &'static str,
    pub command: String,
    pub input: String,
    /// Whether the suite stops it, and does not wait for it to end.
    pub is_cut_short: bool,
}

impl Run {
    /// Its program, and its case's start. The `earlier` runs are repeated before it,
    /// unseen, for the files that they leave.
    pub fn after(
        &self,
        earlier: &[Self],
        own_builds: &[String],
        builds: &Builds,
    ) -> (Program, Start) {
        let commands: Vec<&str> = earlier.iter().chain([self]).map(|run| &*run.command).collect();
        let build = builds.complete(own_builds, &commands.join("\n"));
        let (executable, arguments) = self.split();
        let mut start = Start { arguments, ..Start::default() };
        let script: String = earlier.iter().map(|run| run.silenced() + "\n").collect();
        if earlier.iter().any(|run| run.split().0 != executable) {
            return (Program { build, run: format!("{script}exec {executable}") }, start);
        }
        // Keeping the script in the case lets one program serve for all of its runs.
        if !script.is_empty() {
            start.given.push((EARLIER_RUNS.into(), script.into()));
        }
        (Program { build, run: executable }, start)
    }

    /// A shell command that does the same, prints nothing and never fails.
    pub fn silenced(&self) -> String {
        let input = join(&[&self.input]);
        let command = self.through_shell();
        if !self.is_cut_short {
            return format!("(printf %s {input} | {command}) >/dev/null 2>&1 || true");
        }
        // It was never meant to see its input end, and may then prompt for ever.
        let command = join(&["sh", "-c", &format!("echo $$; exec {command}")]);
        let watch = format!("read -r id; head -c {MOST_UNSEEN}; kill -9 \"$id\"");
        format!("(printf %s {input} | {command} 2>&1 | ({watch})) >/dev/null 2>&1 || true")
    }

    /// What starts the program, and the arguments that are the case's own.
    fn split(&self) -> (String, Vec<String>) {
        let mut words = shlex::split(&self.command).unwrap_or_default();
        if words.is_empty() || !is_plain(&self.command) {
            return (self.through_shell(), Vec::new());
        }
        let arguments = words.split_off(program_position(&words).map_or(words.len(), |at| at + 1));
        (join(&words), arguments)
    }

    fn through_shell(&self) -> String {
        join(&[self.shell, "-c", &self.command])
    }
}

/// Which of a command's words names the student's program or script, if any does.
fn program_position(words: &[String]) -> Option<usize> {
    let first = &words[0];
    if INTERPRETERS.contains(&tool_name(first)) {
        (1..words.len()).find(|&at| is_script(&words[at], &words[at - 1]))
    } else if first.contains('/') && !first.starts_with('/') {
        Some(0)
    } else {
        None
    }
}

fn is_script(word: &str, word_before: &str) -> bool {
    !word.starts_with('-') && !["-cp", "-classpath"].contains(&word_before)
}

/// Whether a case that starts so needs its program to be [`repeating`].
pub fn has_earlier_runs(start: &Start) -> bool {
    start.given.iter().any(|(name, _)| name == EARLIER_RUNS)
}

/// The program, made to repeat a case's earlier runs first.
pub fn repeating(program: &Program) -> Program {
    let run = format!("test ! -f {EARLIER_RUNS} || . ./{EARLIER_RUNS}; exec {}", program.run);
    Program { run, ..program.clone() }
}

fn join(words: &[impl AsRef<str>]) -> String {
    let quoter = shlex::Quoter::new().allow_nul(true);
    quoter.join(words.iter().map(AsRef::as_ref)).unwrap_or_default()
}
