//! A command that is run, as a program and the start of a case.

use super::command::{Builds, is_plain, tool_name};
use super::suite::Program;
use crate::dialogue::Start;

const INTERPRETERS: [&str; 9] =
    ["python", "pypy", "java", "node", "ruby", "perl", "php", "bash", "sh"];

/// The given file in which a case keeps the runs that came before it.
const EARLIER_RUNS: &str = "earlier-runs.sh";

/// A command that is run, and all of its input.
#[derive(Clone)]
pub struct Run {
    /// The shell that the suite's tool gives it to.
    pub shell: &'static str,
    pub command: String,
    pub input: String,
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
        let script: String = earlier.iter().map(|run| run.unseen() + "\n").collect();
        if earlier.iter().any(|run| run.split().0 != executable) {
            return (Program { build, run: format!("{script}exec {executable}") }, start);
        }
        // Keeping the script in the case lets one program serve for all of its runs.
        start.given.extend((!script.is_empty()).then(|| (EARLIER_RUNS.into(), script.into())));
        (Program { build, run: executable }, start)
    }

    /// A shell command that does the same, prints nothing and never fails.
    pub fn unseen(&self) -> String {
        let (input, command) = (join(&[&self.input]), join(&[self.shell, "-c", &self.command]));
        format!("(printf %s {input} | {command}) >/dev/null 2>&1 || true")
    }

    /// What starts the program, and the arguments that are the case's own.
    fn split(&self) -> (String, Vec<String>) {
        let words = shlex::split(&self.command).filter(|_| is_plain(&self.command));
        let Some(mut words) = words.filter(|words| !words.is_empty()) else {
            return (join(&[self.shell, "-c", &self.command]), Vec::new());
        };
        let is_script = |&at: &usize| {
            !words[at].starts_with('-') && !["-cp", "-classpath"].contains(&&*words[at - 1])
        };
        let last = if INTERPRETERS.contains(&tool_name(&words[0])) {
            (1..words.len()).find(is_script)
        } else {
            (words[0].contains('/') && !words[0].starts_with('/')).then_some(0)
        };
        let arguments = words.split_off(last.map_or(words.len(), |last| last + 1));
        (join(&words), arguments)
    }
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
