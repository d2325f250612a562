//! One program's reference, with and without probes, for trying new dialogues on.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::invent::{Draft, Novelties};
use super::oracle::Oracle;
use super::trace::{Feature, Trace};
use crate::assignment::{Case, Group, Script};
use crate::build::Executable;
use crate::dialogue::{Recording, Transcript, is_unfair_call};
use crate::error::Result;
use crate::language::{is_header, with_probes};
use crate::mark::Examiner;
use crate::run::{Player, Scripted};
use crate::sys::{Launcher, Worker};

/// A case that prints more than this is no pleasure to review.
const MOST_OUTPUT: usize = 3000;
/// For a language with no dialect to say, in runs of a C program.
const MOST_RUNS: usize = 9000;

pub struct Lab<'a> {
    examiner: &'a Examiner<'a>,
    pub oracle: Oracle<'a>,
    /// `None` if the reference does not build or run with probes in it.
    probed: Option<Executable>,
    /// The processor time that a run of the reference is allowed.
    time: Duration,
    /// Whether a run with the probes can stand for one without.
    prints_alike: bool,
    /// Each site's file, and the code that it guards.
    sites: Vec<(Option<PathBuf>, Range<usize>)>,
    /// The cases that a TA has rejected, with what was new in each.
    rejected: Vec<(&'a Transcript, Novelties)>,
}

/// A draft that has been played with the probes.
#[derive(Clone)]
pub struct Played {
    pub(super) run: Arc<Recording>,
    pub draft: Draft,
    pub trace: Trace,
    pub novelties: Novelties,
    /// The index of the seed that it comes from.
    pub origin: usize,
}

/// One that the reference has made a case of.
pub struct Dialogue<'a> {
    pub played: Played,
    pub group: &'a Group,
    pub case: Case,
}

impl<'a> Lab<'a> {
    /// `time` is enough processor time for the reference's cases.
    pub fn new(
        examiner: &'a Examiner<'a>,
        oracle: Oracle<'a>,
        time: Duration,
        rejected: &'a [Transcript],
        worker: &Worker,
    ) -> Result<Self> {
        let mut lab = Self {
            examiner,
            oracle,
            probed: None,
            time,
            prints_alike: true,
            sites: Vec::new(),
            rejected: Vec::new(),
        };
        let launcher = worker.launcher()?;
        lab.add_probes(launcher)?;
        for case in rejected {
            let run = lab.run(&lab.oracle.executable, &Scripted::from(case), launcher)?;
            lab.rejected.push((case, lab.oracle.inventor.novelties(&run)));
        }
        Ok(lab)
    }

    pub fn program(&self) -> usize {
        self.oracle.program
    }

    pub fn takes_calls(&self) -> bool {
        self.examiner.assignment.programs[self.program()].takes_calls()
    }

    /// About how many runs a search may make.
    pub fn budget(&self) -> usize {
        let language = self.oracle.executable.language;
        let of_dialect = language.and_then(|language| Some(language.dialect()?.most_runs));
        of_dialect.unwrap_or(MOST_RUNS / language.map_or(1, |language| language.slowness()))
    }

    /// How many runs in a row may bring nothing new before a search gives up. A small program has
    /// less to find.
    pub fn patience(&self) -> usize {
        self.budget() * self.sites.len().clamp(10, 40) / 500
    }

    fn add_probes(&mut self, launcher: &Launcher) -> Result<()> {
        let mut texts = Vec::new();
        let plan = self.oracle.plan()?;
        for (file, parsed) in plan.editable_files() {
            let Some(dialect) = parsed.language.dialect().filter(|_| !is_header(&file.name)) else {
                continue;
            };
            let probed = with_probes(&parsed.source, dialect, self.sites.len());
            self.prints_alike &= probed.prints_alike;
            self.sites.extend(probed.sites.into_iter().map(|span| (file.path.clone(), span)));
            texts.push((file.name.as_str(), probed.text));
        }
        let plan = plan.edited(&texts).filter(|_| !texts.is_empty());
        let built =
            plan.map(|plan| plan.build(launcher)).transpose()?.and_then(std::result::Result::ok);
        let first = Scripted::from(self.oracle.seeds[0].transcript);
        let plain = self.run(&self.oracle.executable, &first, launcher)?;
        if let Some(probed) = built
            && let run = self.allow_time_for(&probed, &first, launcher)?
            && (run.outcome, run.exchanges.len()) == (plain.outcome, plain.exchanges.len())
        {
            self.probed = Some(probed);
        } else {
            self.sites.clear();
        }
        Ok(())
    }

    /// Probes slow a program down, and a new dialogue may take longer than the cases do. So the time is
    /// raised until a case needs only a part of it. Gives that case's run.
    fn allow_time_for(
        &mut self,
        probed: &Executable,
        case: &Scripted<'_>,
        launcher: &Launcher,
    ) -> Result<Recording> {
        const HEADROOM: u32 = 4;
        self.time /= 2;
        loop {
            let run = self.run(probed, case, launcher)?;
            let is_done = !run.outcome.is_hang() || self.time > self.examiner.assignment.limits.cpu;
            self.time *= if is_done { HEADROOM } else { 2 };
            if is_done {
                return Ok(run);
            }
        }
    }

    fn run(
        &self,
        executable: &Executable,
        player: &dyn Player,
        launcher: &Launcher,
    ) -> Result<Recording> {
        let mut launch = self.examiner.launch(executable, player, 1);
        launch.config.hurry(self.time);
        launch.play(player, launcher)
    }

    /// The innermost site that a run must pass to come to this part of this file.
    pub fn site_of(&self, path: Option<&Path>, span: Range<usize>) -> Option<usize> {
        let around = self.sites.iter().enumerate().filter(|(_, (file, guarded))| {
            file.as_deref() == path && guarded.start <= span.start && span.end <= guarded.end
        });
        around.min_by_key(|(_, (_, guarded))| guarded.len()).map(|(site, _)| site)
    }

    /// `None` if it would not make a fair case.
    pub fn play(
        &self,
        draft: &Draft,
        origin: usize,
        launcher: &Launcher,
    ) -> Result<Option<Played>> {
        let inventor = &self.oracle.inventor;
        let executable = self.probed.as_ref().unwrap_or(&self.oracle.executable);
        let run = self.run(executable, &inventor.player(draft), launcher)?;
        let is_fair = !self.oracle.has_failed(&run) && !inventor.is_out_of_step(&run, draft);
        let played = self.played(run, origin);
        let is_fair = is_fair && !played.trace.is_fragile;
        Ok((is_fair && !self.is_rejected(&played)).then_some(played))
    }

    /// What a case that is stored already does.
    pub fn play_case(
        &self,
        case: &Transcript,
        origin: usize,
        launcher: &Launcher,
    ) -> Result<Played> {
        let inventor = &self.oracle.inventor;
        let draft = inventor.draft_of(&self.run(
            &self.oracle.executable,
            &Scripted::from(case),
            launcher,
        )?);
        let run = self.run(
            self.probed.as_ref().unwrap_or(&self.oracle.executable),
            &inventor.player(&draft),
            launcher,
        )?;
        Ok(self.played(run, origin))
    }

    fn played(&self, run: Recording, origin: usize) -> Played {
        let inventor = &self.oracle.inventor;
        let mut trace = Trace::of(&run);
        trace.features.extend(inventor.patterns(&run).into_iter().map(Feature::Pattern));
        let said = run.said();
        let shown = inventor.literals.messages.iter().enumerate().filter(|(_, it)| it.is_in(&said));
        trace.features.extend(shown.map(|(index, _)| Feature::Message(index)));
        Played {
            draft: inventor.draft_of(&run),
            trace,
            novelties: inventor.novelties(&run),
            origin,
            run: run.into(),
        }
    }

    /// To reject a new kind of input is to reject all of that kind.
    fn is_rejected(&self, played: &Played) -> bool {
        let (start, inputs) = played.draft.content();
        self.rejected.iter().any(|(case, novelties)| {
            *case.start == *start && case.inputs().eq(inputs.iter().copied())
                || !novelties.is_empty() && novelties.is_subset(&played.novelties)
        })
    }

    /// The reference's own run gives the case. It is not fair until [`Self::confirms`] says so.
    pub fn record(&self, played: Played, launcher: &Launcher) -> Result<Option<Dialogue<'a>>> {
        let run = if self.prints_alike {
            Arc::clone(&played.run)
        } else {
            let player = self.oracle.inventor.player(&played.draft);
            self.run(&self.oracle.executable, &player, launcher)?.into()
        };
        let longest = self
            .oracle
            .seeds
            .iter()
            .map(|seed| Scripted::from(seed.transcript).output_size())
            .max();
        let is_unfair = self.oracle.has_failed(&run)
            || run.printed().len() > MOST_OUTPUT.max(2 * longest.unwrap_or(0))
            || self.takes_calls() && is_unfair_call(&run);
        let transcript = self.oracle.case_from(&run).filter(|_| !is_unfair);
        Ok(transcript.map(|transcript| self.dialogue(played, String::new(), transcript)))
    }

    pub fn dialogue(&self, played: Played, name: String, transcript: Transcript) -> Dialogue<'a> {
        let seed = &self.oracle.seeds[played.origin];
        let script = Script::Snapshot(transcript);
        let case = Case {
            name,
            script,
            seed: 1,
            repeats: None,
            hint: None,
            marks: seed.case.marks,
            public: true,
        };
        Dialogue { played, group: seed.group, case }
    }

    pub fn confirms(&self, dialogue: &Dialogue<'_>, launcher: &Launcher) -> Result<bool> {
        self.oracle.confirms(&Scripted::from(dialogue.transcript()), launcher)
    }

    /// [`Self::record`], if any sanitizers find nothing. Other languages have had their crashes already.
    pub fn fair_case(&self, played: Played, launcher: &Launcher) -> Result<Option<Dialogue<'a>>> {
        let Some(dialogue) = self.record(played, launcher)? else { return Ok(None) };
        let is_safe = self.oracle.executable.language.is_some_and(|it| it.linking().is_none());
        Ok((is_safe || self.confirms(&dialogue, launcher)?).then_some(dialogue))
    }
}

impl Played {
    /// How far it strays from the input of the cases. It is 0 if it has no new kind.
    pub fn oddness(&self) -> usize {
        self.novelties.iter().map(|(_, kind)| kind.oddness()).sum()
    }

    pub fn reaches(&self, site: Option<usize>) -> bool {
        site.is_none_or(|site| self.trace.visits().any(|visit| visit.site == site))
    }

    /// The indexes of the reference's messages that it prints.
    pub fn messages(&self) -> impl Iterator<Item = usize> {
        self.trace.features.iter().filter_map(|feature| match feature {
            Feature::Message(index) => Some(*index),
            _ => None,
        })
    }

    pub fn lines(&self) -> usize {
        self.draft.content().1.len()
    }
}

impl Dialogue<'_> {
    pub fn transcript(&self) -> &Transcript {
        match &self.case.script {
            Script::Snapshot(transcript) => transcript,
            _ => unreachable!("`Lab::dialogue` makes only transcripts"),
        }
    }

    pub fn as_case(&self) -> (&Group, &Case) {
        (self.group, &self.case)
    }
}
