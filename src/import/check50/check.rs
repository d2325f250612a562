//! A check as groups of cases. It is a list of runs in one folder, and passes if they all do.

use crate::dialogue::{Ending, Exchange, Input, Step, Transcript};
use crate::files::Files;
use crate::import::command::{self, Builds};
use crate::import::run::Run;
use crate::import::suite::{self, Case, Converted, Group, Program, Suite, whole_marks};
use crate::judge::Comparison;
use crate::sys::{LONGEST_LINE, can_type};
use crate::text::quote;

/// Each run repeats those before it, so the work grows as the square of this.
pub const MOST_RUNS: usize = 50;

#[derive(Default)]
pub struct Check<'a> {
    pub name: &'a str,
    pub title: &'a str,
    /// The name of the check that must pass first.
    pub dependency: Option<&'a str>,
    /// All that a student is told of a hidden check that fails.
    pub hidden_rationale: Option<&'a str>,
    /// It starts in the folder that these left, which are the runs of the checks that it depends on.
    pub inherited: Vec<CheckRun>,
    pub runs: Vec<CheckRun>,
}

/// One command, with what is typed to it and asked of it.
pub struct CheckRun {
    run: Run,
    transcript: Transcript,
    /// The suite's own files that are in its folder.
    pub included: Files,
}

impl CheckRun {
    pub fn new(command: &str) -> Converted<Self> {
        command::check_supported(command)?;
        Ok(Self {
            run: Run {
                shell: "bash",
                command: command.trim().to_owned(),
                input: String::new(),
                is_cut_short: true,
            },
            transcript: Transcript::new(vec![Exchange::default()], Ending::Stop),
            included: Files::new(),
        })
    }

    /// A newline is typed after `text`.
    pub fn type_lines(&mut self, text: &str) -> Converted<()> {
        for line in text.split('\n').map(|line| line.trim_end_matches('\r')) {
            if !can_type(line.as_bytes()) {
                return Err(format!(
                    "a line of its input is over {LONGEST_LINE} bytes, or holds Ctrl-D"
                ));
            }
            self.type_in(Input::Line(line.into()))?;
            self.run.input += &format!("{line}\n");
        }
        Ok(())
    }

    pub fn type_in(&mut self, input: Input) -> Converted<()> {
        if self.transcript.inputs().last() == Some(&Input::End) {
            return Err("it types more after the end of input".to_owned());
        }
        self.transcript.exchanges.push(Exchange::after(input));
        Ok(())
    }

    pub fn expect(&mut self, step: Step) {
        self.transcript.steps.push((self.transcript.exchanges.len() - 1, step));
    }

    pub fn end(&mut self, ending: Ending) {
        self.run.is_cut_short = ending == Ending::Stop;
        self.transcript.ending = ending;
    }

    fn must_only_succeed(&self) -> bool {
        let Transcript { exchanges, steps, ending, .. } = &self.transcript;
        exchanges.len() == 1 && steps.is_empty() && matches!(ending, Ending::Exit(None | Some(0)))
    }
}

impl Check<'_> {
    /// `builds` are those of earlier checks that it may count on.
    pub fn add_to(self, suite: &mut Suite, builds: &mut Builds) -> Converted<()> {
        let mut folder = Folder::default();
        let mut cases = Vec::new();
        for run in &self.inherited {
            folder.case_for(run, builds);
        }
        let mut ends_with_case = false;
        for run in &self.runs {
            let case = folder.case_for(run, builds);
            ends_with_case = case.is_some();
            cases.extend(case);
        }
        if !ends_with_case {
            cases.push((builds.alone(&folder.builds), suite::build_only()));
        }
        if let Some(why) = cases.iter().find_map(|(_, case)| Comparison::Check50.objection(case)) {
            return Err(why);
        }
        provide(folder.provided, suite)?;
        if let Some(build) = command::chain(&folder.builds).filter(|it| command::only_compiles(it))
        {
            builds.remember(&build);
        }
        suite.groups.extend(self.groups(cases));
        Ok(())
    }

    /// A group has one program. So a check that runs several becomes a row of groups, each of which
    /// requires the one before, and the last has the mark.
    fn groups(&self, cases: Vec<(Program, Transcript)>) -> Vec<Group> {
        let mut groups: Vec<Group> = Vec::new();
        let digits = cases.len().to_string().len();
        for (index, (program, transcript)) in cases.into_iter().enumerate() {
            let case = Case {
                name: format!("{:0digits$}", index + 1),
                hint: self.hidden_rationale.map(str::to_owned),
                transcript: Transcript { description: self.title.to_owned(), ..transcript },
            };
            match groups.last_mut() {
                Some(group) if group.program.as_ref() == Some(&program) => {
                    group.all_or_nothing = true;
                    group.cases.push(case);
                }
                before => {
                    let before = before.map(|group| group.name.as_str());
                    let requires = before.or(self.dependency).map(str::to_owned);
                    let hidden = self.hidden_rationale.is_some();
                    let group = Group::new(self.name, Some(program), Comparison::Check50);
                    groups.push(Group { requires, hidden, cases: vec![case], ..group });
                }
            }
        }
        if let Some(last) = groups.last_mut() {
            last.marks = whole_marks(1);
        }
        groups
    }
}

/// What has happened in a check's folder so far.
#[derive(Default)]
struct Folder {
    builds: Vec<String>,
    /// The suite's files that the builds had.
    provided: Files,
    /// The runs since the last build.
    earlier: Vec<Run>,
}

impl Folder {
    /// The case, with the program that it is played on. A run that only compiles has none.
    fn case_for(&mut self, next: &CheckRun, builds: &Builds) -> Option<(Program, Transcript)> {
        let (build, command) = command::build_and_run(&next.run.command, next.must_only_succeed());
        if let Some(build) = build {
            self.builds.extend(self.earlier.drain(..).map(|run| run.silenced()));
            self.builds.push(build.to_owned());
            self.provided.clone_from(&next.included);
        }
        let run = Run { command: command?.to_owned(), ..next.run.clone() };
        let (program, mut start) = run.after(&self.earlier, &self.builds, builds);
        start.given.extend(next.included.iter().filter(|it| !self.provided.contains(it)).cloned());
        if !command::only_looks(&run.command) {
            self.earlier.push(run);
        }
        Some((program, Transcript { start: start.into(), ..next.transcript.clone() }))
    }
}

/// Every build of a suite gets the same files.
fn provide(files: Files, suite: &mut Suite) -> Converted<()> {
    let mut clashes =
        files.iter().filter(|(name, bytes)| suite.provided.get(name).is_some_and(|it| it != bytes));
    if let Some((name, _)) = clashes.next() {
        return Err(format!("it builds with another {} than an earlier check does", quote(name)));
    }
    suite.provided.extend(files);
    Ok(())
}
