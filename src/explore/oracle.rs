//! The reference, as what says whether a new dialogue is fair and what it should be.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use super::invent::{Draft, Inventor};
use super::vocabulary::{Prompt, Vocabulary};
use crate::assignment::{Case, Group, Script};
use crate::build::{Executable, Plan, REPORTED, Reference, Variables, sanitize};
use crate::dialogue::{Ending, Outcome, Recording, Reply, Transcript, transcribe};
use crate::error::Result;
use crate::judge::Comparison;
use crate::language::Literals;
use crate::mark::{Examiner, Standard};
use crate::run::{Player, Scripted, Tester};
use crate::sys::Launcher;
use crate::text::{decode, pattern};

pub struct Oracle<'a> {
    examiner: &'a Examiner<'a>,
    reference: &'a Reference,
    pub executable: Executable,
    /// It is built when it is first needed.
    sanitized: OnceLock<Result<Option<Executable>>>,
    pub(super) vocabulary: Arc<Vocabulary<'a>>,
    pub inventor: Inventor<'a>,
    /// The cases that new dialogues are made from.
    pub seeds: Vec<Seed<'a>>,
    /// The exit statuses that some case names.
    statuses: BTreeSet<u8>,
    pub program: usize,
    pub comparison: Option<Comparison>,
}

pub struct Seed<'a> {
    pub group: &'a Group,
    pub case: &'a Case,
    pub transcript: &'a Transcript,
    pub draft: Draft,
}

impl<'a> Oracle<'a> {
    /// `None` if no transcript gives this program any input.
    pub fn new(
        examiner: &'a Examiner<'a>,
        reference: &'a Reference,
        program: usize,
        launcher: &Launcher,
    ) -> Result<Option<Self>> {
        let assignment = examiner.assignment;
        let usable: Vec<_> = assignment.cases().filter_map(|it| usable(it, program)).collect();
        let cases: Vec<&Transcript> = usable.iter().map(|(_, _, transcript)| *transcript).collect();
        let has_input =
            |case: &&Transcript| case.exchanges.len() > 1 || case.start != Arc::default();
        if cases.is_empty() || assignment.inputs.is_empty() && !cases.iter().any(has_input) {
            return Ok(None);
        }
        let executable = reference.build(assignment, program, launcher)?;
        let mut runs = Vec::new();
        for case in cases.iter().copied().map(Scripted::from) {
            runs.push(examiner.launch(&executable, &case, 1).play(&case, launcher)?);
        }
        let vocabulary = Arc::new(Vocabulary::new(&cases, &runs, &assignment.inputs));
        let mut literals = Literals::default();
        let plan = Plan::new(assignment, program, &reference.submission)?;
        for file in plan.sources().iter().flat_map(|sources| &sources.files) {
            file.parsed.iter().for_each(|parsed| literals.add(&parsed.source, &file.own_name()));
        }
        let takes_calls = assignment.programs[program].takes_calls();
        let inventor = Inventor::new(Arc::clone(&vocabulary), literals, takes_calls, &runs);
        let seeds = usable.iter().zip(&runs).map(|(&(group, case, transcript), run)| Seed {
            group,
            case,
            transcript,
            draft: inventor.draft_of(run),
        });
        Ok(Some(Self {
            seeds: seeds.collect(),
            statuses: cases.iter().filter_map(|case| named_status(case)).collect(),
            program,
            comparison: usable[0].0.comparison,
            sanitized: OnceLock::new(),
            examiner,
            reference,
            executable,
            vocabulary,
            inventor,
        }))
    }

    pub(super) fn plan(&self) -> Result<Plan<'a>> {
        Plan::new(self.examiner.assignment, self.program, &self.reference.submission)
    }

    pub fn play(&self, player: &dyn Player, launcher: &Launcher) -> Result<Recording> {
        self.examiner.launch(&self.executable, player, 1).play(player, launcher)
    }

    /// Whether it ended with a status that no case names.
    pub fn has_new_status(&self, run: &Recording) -> bool {
        matches!(run.outcome, Outcome::Exited(status @ 1..) if !self.statuses.contains(&status))
    }

    /// Whether the reference did what it never meant to: it crashed, gave up in silence, or printed
    /// what is no number.
    pub fn has_failed(&self, run: &Recording) -> bool {
        let is_silent = run.exchanges.last().is_some_and(|it| it.stdout.trim_ascii().is_empty());
        let has_stray_reply =
            run.exchanges.iter().any(|it| match Reply::ending(&decode(&it.stdout)) {
                Some((_, Reply::Refused(_))) => true,
                Some((_, Reply::Raised(what))) => !self
                    .inventor
                    .literals
                    .raised
                    .iter()
                    .any(|name| what.split(':').next().is_some_and(|it| it.ends_with(name))),
                _ => false,
            });
        let no_number = pattern!(bytes: r"\b(?:nan|NaN|inf|Infinity)\b|-0\.0+\b");
        !matches!(run.outcome, Outcome::Exited(_) | Outcome::StillAsking)
            || run.exception.is_some()
            || self.has_new_status(run) && is_silent
            || has_stray_reply && self.examiner.assignment.programs[self.program].takes_calls()
            || no_number.is_match(&run.printed())
    }

    /// The case that a run of the reference makes, with the freedoms that the other cases give.
    pub fn case_from(&self, run: &Recording) -> Option<Transcript> {
        let script = Scripted::from(Transcript::typing(&run.start, []));
        let stderr = self.examiner.launch(&self.executable, &script, 1).config.stderr;
        let mut case =
            transcribe(run, self.statuses.contains(&0), stderr, self.comparison.is_none())?;
        self.vocabulary.loosen(&mut case, &Prompt::in_run(&run.exchanges));
        if case.ending == Ending::Stop {
            // A right program may write its files later than the reference does.
            case.files.clear();
        }
        if self.has_new_status(run) && self.statuses.is_empty() {
            // No case shows that the handout says anything of exit statuses.
            case.ending = Ending::Exit(None);
        }
        Some(case)
    }

    /// Whether the reference passes again, and passes under the sanitizers if it can have them.
    pub fn confirms(&self, tester: &dyn Tester, launcher: &Launcher) -> Result<bool> {
        let sanitized = self.sanitized.get_or_init(|| self.sanitize(launcher));
        let sanitized = sanitized.as_ref().map_err(Clone::clone)?;
        for executable in [&self.executable].into_iter().chain(sanitized) {
            if !self.passes(executable, tester, launcher)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn passes(
        &self,
        executable: &Executable,
        tester: &dyn Tester,
        launcher: &Launcher,
    ) -> Result<bool> {
        let standard = Standard::new(self.program, self.comparison);
        let played = self.examiner.test(executable, tester, 1, standard, launcher)?;
        let is_reported = executable.is_sanitized && played.run.outcome == REPORTED;
        Ok(played.judgement.fault.is_none() && played.judgement.slips.is_empty() && !is_reported)
    }

    /// The strictest build that passes the first case. A hash may overflow on purpose.
    fn sanitize(&self, launcher: &Launcher) -> Result<Option<Executable>> {
        let plan = self.plan()?;
        for variables in [Variables::SpoiltAndChecked, Variables::Spoilt] {
            let Ok(executable) = sanitize(&plan, variables, launcher)? else { return Ok(None) };
            if self.passes(&executable, &Scripted::from(self.seeds[0].transcript), launcher)? {
                return Ok(Some(executable));
            }
        }
        Ok(None)
    }
}

fn usable<'a>(
    (group, case): (&'a Group, &'a Case),
    program: usize,
) -> Option<(&'a Group, &'a Case, &'a Transcript)> {
    let Script::Snapshot(transcript) = &case.script else { return None };
    let is_whole = group.comparison.is_none_or(Comparison::expects_all);
    (group.program == program && is_whole && case.repeats.is_none())
        .then_some((group, case, transcript))
}

fn named_status(case: &Transcript) -> Option<u8> {
    if let Ending::Exit(status) = case.ending { status } else { None }
}
