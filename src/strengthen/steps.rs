//! The steps of strengthening, in order.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;
use std::thread;
use std::time::{Duration, Instant};

use super::bench::{Bench, GroupAndCase, Outcome};
use super::choose::{Choice, Chooser};
use super::class::Trials;
use super::findings::{Fate, Finding, Proposal, Strength, Unshown};
use super::hunt::Hunt;
use super::{lazy, naming};
use crate::assignment::Credit;
use crate::author::{Proposed, store_pending};
use crate::build::Reference;
use crate::class::StudentWork;
use crate::error::Result;
use crate::explore::Meter;
use crate::explore::Pool;
use crate::explore::{Dialogue, Lab};
use crate::explore::{Feature, Novelty, Oracle};
use crate::mark::{Builds, Examiner, Marker};

/// A reference that reads the clock may print the same for a whole second.
const TICK: Duration = Duration::from_millis(1100);

pub struct Options<'a> {
    pub seed: u64,
    pub class: Option<&'a [StudentWork]>,
    /// Once it is set, nothing more is looked for, and what has been found is kept.
    pub is_stopped: &'a AtomicBool,
}

pub fn strengthen(marker: &mut Marker<'_>, options: &Options<'_>) -> Result<Strength> {
    let Marker { examiner, workers, progress, .. } = marker;
    let assignment = examiner.assignment;
    let reference = Reference::require(assignment, workers[0].launcher()?)?;
    let marked = assignment.groups.iter().filter(|group| group.credit != Credit::Advice);
    let programs: BTreeSet<_> = marked.map(|group| group.program).collect();
    let builds = Builds::make(assignment, programs.clone(), &reference.submission, None, workers)?;
    if let Some(why) =
        programs.iter().find_map(|&program| builds.get(program).outcome.as_ref().err())
    {
        return Err(reference.refusal(why));
    }
    let mut meter = Meter::new(workers, progress, options.is_stopped);
    let bench = Bench::new(examiner, &builds, options.seed, &mut meter)?;
    let proposed = Proposed::read(&assignment.folder)?;
    let mut steps = Steps::score(examiner, &bench, options, &proposed, &mut meter)?;
    for program in programs {
        if let Some(oracle) =
            Oracle::new(examiner, &reference, program, meter.workers[0].launcher()?)?
            && !meter.is_stopped()
            && !bench.files_of(program).is_empty()
        {
            let lab =
                Lab::new(examiner, oracle, bench.time, &proposed.rejected, &meter.workers[0])?;
            steps.search(lab, &mut meter)?;
        }
    }
    let mut found = steps.found;
    (found.lazy, found.lazy_out_of) = lazy::earnings(examiner, &bench.cases)?;
    found.mutants = steps.findings.into_iter().flatten().collect();
    found.is_stopped = meter.is_stopped();
    Ok(found)
}

struct Steps<'a> {
    examiner: &'a Examiner<'a>,
    bench: &'a Bench<'a>,
    options: &'a Options<'a>,
    proposed: &'a Proposed,
    /// For each of the bench's mutants. `None` if it does not build, or Ctrl-C came first.
    findings: Vec<Option<Finding>>,
    /// For each, the index of the case that caught it.
    caught_by: Vec<Option<usize>>,
    found: Strength,
}

impl<'a> Steps<'a> {
    /// Plays the cases on each mutant.
    fn score(
        examiner: &'a Examiner<'a>,
        bench: &'a Bench<'a>,
        options: &'a Options<'a>,
        proposed: &'a Proposed,
        meter: &mut Meter<'_>,
    ) -> Result<Self> {
        meter.begin(35, bench.mutants.len());
        let outcomes = meter.share(&bench.mutants, |worker, it| {
            bench.try_mutant(examiner, it, &bench.cases, worker)
        })?;
        let findings = bench.mutants.iter().zip(&outcomes).map(|(mutant, outcome)| {
            let fate = match (*outcome)? {
                Outcome::DoesNotBuild => return None,
                Outcome::Caught(_) => Fate::CaughtByCase,
                Outcome::Slipped => Fate::OnlySlips,
                Outcome::Passed => Fate::NotSearched,
            };
            let file = mutant.file.own_name();
            Some(Finding {
                file,
                line: mutant.line(),
                change: mutant.change(),
                is_caught: fate == Fate::CaughtByCase,
                fate,
            })
        });
        let caught_by = outcomes
            .iter()
            .map(|it| if let Some(Outcome::Caught(case)) = it { Some(*case) } else { None });
        let found = Strength {
            title: examiner.assignment.title.clone(),
            left_out: bench.left_out,
            ..Strength::default()
        };
        Ok(Self {
            examiner,
            bench,
            options,
            proposed,
            findings: findings.collect(),
            caught_by: caught_by.collect(),
            found,
        })
    }

    /// Proposes cases for one program.
    fn search(&mut self, mut lab: Lab<'a>, meter: &mut Meter<'_>) -> Result<()> {
        self.found.was_searched = true;
        meter.begin(60, lab.budget() / 3);
        let patience = lab.patience();
        let mut pool = Pool::fill(&mut lab, self.options.seed, patience, meter)?;
        let waiting = self.waiting(&lab, meter)?;
        let waiting_count = waiting.len();
        pool.dialogues.splice(0..0, waiting);

        let examiner = self.taught_by(&lab, pool.dialogues.iter());
        let hunt =
            Hunt { lab: &lab, bench: self.bench, examiner: &examiner, seed: self.options.seed };
        let uncaught = self.uncaught(&hunt, meter)?;
        meter.begin(85, 3 * uncaught.len() / 2);
        let survivors = hunt.run(&uncaught, &mut pool, meter)?;
        for survivor in &survivors {
            self.set_fate(
                survivor.mutant,
                survivor.catcher.map_or_else(|fate| fate, |_| Fate::CouldBeCaught),
            );
        }
        meter.begin(95, 4 * uncaught.len());
        let (mut chosen, others) =
            Chooser::new(&hunt, &survivors, &mut pool).choose(waiting_count, meter)?;
        let recorded = Instant::now();
        let trials = self.try_class(&hunt, &mut chosen, others, &pool, meter)?;
        if !chosen.is_empty() {
            thread::sleep(TICK.saturating_sub(recorded.elapsed()));
        }
        let mut kept = Vec::new();
        for (choice, proposal) in chosen.into_iter().zip(trials) {
            if lab.confirms(&choice.dialogue, meter.workers[0].launcher()?)? {
                kept.push((choice, proposal));
            }
        }
        self.note_unshown(&lab, &pool, &kept);
        self.settle_fates(&lab, &uncaught, &kept, meter)?;
        kept.into_iter().try_for_each(|(choice, proposal)| self.propose(&lab, choice, proposal))
    }

    fn note_unshown(&mut self, lab: &Lab<'_>, pool: &Pool<'_>, kept: &[(Choice<'_>, Proposal)]) {
        for (index, message) in lab.oracle.inventor.literals.messages.iter().enumerate() {
            if !pool.covered.contains(&Feature::Message(index)) {
                let shown_by = kept.iter().position(|(choice, _)| {
                    choice.dialogue.played.messages().any(|shown| shown == index)
                });
                self.found.unshown.push(Unshown {
                    file: message.file.clone(),
                    line: message.line,
                    text: message.pieces.join(" ... "),
                    shown_by: shown_by.map(|at| self.found.proposals.len() + at),
                });
            }
        }
    }

    /// The new cases for this program that are pending from an earlier search.
    fn waiting(&self, lab: &Lab<'a>, meter: &Meter<'_>) -> Result<Vec<Dialogue<'a>>> {
        let mut waiting = Vec::new();
        for (name, transcript) in &self.proposed.pending {
            let group = naming::group_of_new(&self.examiner.assignment.folder, name);
            let origin = lab
                .oracle
                .seeds
                .iter()
                .position(|seed| group.as_ref().is_none_or(|it| *it == seed.group.name));
            if let Some(origin) =
                origin.filter(|_| self.found.proposals.iter().all(|it| it.name != *name))
            {
                let played = lab.play_case(transcript, origin, meter.workers[0].launcher()?)?;
                waiting.push(lab.dialogue(played, name.clone(), transcript.clone()));
            }
        }
        Ok(waiting)
    }

    fn taught_by<'d>(
        &self,
        lab: &Lab<'_>,
        dialogues: impl Iterator<Item = &'d Dialogue<'d>>,
    ) -> Examiner<'a> {
        self.examiner.taught_by(lab.program(), dialogues.map(Dialogue::transcript).collect())
    }

    /// With more cases the judge is surer of what is only wording, and may let through what it now fails.
    fn uncaught(&self, hunt: &Hunt<'_, 'a>, meter: &mut Meter<'_>) -> Result<Vec<usize>> {
        let Self { bench, findings, .. } = self;
        let mut mutants: Vec<_> = (0..findings.len()).collect();
        mutants.retain(|&at| {
            let is_open = findings[at]
                .as_ref()
                .is_some_and(|it| !matches!(it.fate, Fate::CaughtByProposal(_)));
            is_open && bench.mutants[at].is_in(hunt.lab.program())
        });
        let holds = meter.share(&mutants, |worker, &at| {
            let Some(case) = self.caught_by[at] else { return Ok(false) };
            Ok(bench.try_mutant(hunt.examiner, &bench.mutants[at], &bench.cases[case..], worker)?
                != Outcome::Slipped)
        })?;
        let kept = mutants.into_iter().zip(holds);
        Ok(kept
            .filter(|&(at, holds)| !holds.unwrap_or(self.caught_by[at].is_some()))
            .map(|(at, _)| at)
            .collect())
    }

    fn set_fate(&mut self, mutant: usize, fate: Fate) {
        if let Some(finding) = &mut self.findings[mutant]
            && (finding.fate != Fate::OnlySlips || fate != Fate::NoDifference)
        {
            finding.fate = fate;
        }
    }

    /// Adds the dialogues that only students need, and gives an unnamed proposal for each choice.
    fn try_class(
        &mut self,
        hunt: &Hunt<'_, 'a>,
        chosen: &mut Vec<Choice<'a>>,
        mut others: Vec<Dialogue<'a>>,
        pool: &Pool<'a>,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<Proposal>> {
        let Some(class) = self.options.class else {
            return Ok(chosen.iter().map(unnamed).collect());
        };
        let most = (2 * hunt.lab.budget() / class.len().max(1)).clamp(20, 400);
        others.sort_by_key(|it| it.played.oddness());
        others.truncate(most * 2 / 3);
        let spares = &pool.spares[..pool.spares.len().min(most - others.len())];
        let spares =
            meter.share(spares, |worker, it| hunt.lab.fair_case(it.clone(), worker.launcher()?))?;
        others.extend(spares.into_iter().flatten().flatten());

        let dialogues: Vec<_> = chosen.iter().map(|it| &it.dialogue).chain(&others).collect();
        meter.begin(100, class.len());
        let trials = Trials::run(hunt, class, &dialogues, meter)?;
        self.found.students = self.found.students.max(Some(trials.students()));
        self.found.disputes.extend(trials.disputes(&dialogues));
        let for_mutants = chosen.len();
        let mut telling = trials.most_telling(for_mutants, &dialogues);
        telling.sort_unstable();
        let others = (for_mutants..).zip(others).filter(|(index, _)| telling.contains(index));
        chosen.extend(others.map(|(_, dialogue)| Choice::for_students(dialogue)));
        let proposed: Vec<_> = (0..for_mutants).chain(telling.iter().copied()).collect();
        let proposals = proposed.iter().zip(&*chosen).map(|(&index, choice)| {
            let mut proposal = unnamed(choice);
            proposal
                .novelties
                .extend(trials.is_split(index, &proposed).then_some(Novelty::SplitsClass));
            let (fails, newly_fails) = trials.failed_by(index);
            Proposal {
                fails,
                newly_fails,
                is_disputed: trials.dispute(index, &choice.dialogue).is_some(),
                ..proposal
            }
        });
        Ok(proposals.collect())
    }

    /// Judges each of the `uncaught` again, as it will be judged once just these cases are accepted. One
    /// of them may catch a mutant that it was never tried on.
    fn settle_fates(
        &mut self,
        lab: &Lab<'a>,
        uncaught: &[usize],
        kept: &[(Choice<'a>, Proposal)],
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let examiner = self.taught_by(lab, kept.iter().map(|(choice, _)| &choice.dialogue));
        let cases: Vec<GroupAndCase<'_>> =
            kept.iter().map(|(choice, _)| choice.dialogue.as_case()).collect();
        let catches = kept
            .iter()
            .enumerate()
            .flat_map(|(at, (choice, _))| choice.catches.iter().map(move |&it| (it, at)));
        let catches: Vec<_> = catches.collect();
        let outcomes = meter.share(&catches, |worker, &(mutant, at)| {
            self.bench.try_mutant(&examiner, &self.bench.mutants[mutant], &cases[at..], worker)
        })?;
        for (&(mutant, at), outcome) in catches.iter().zip(outcomes) {
            let fate = match outcome.unwrap_or(Outcome::Caught(0)) {
                Outcome::Caught(later) => {
                    Fate::CaughtByProposal(self.found.proposals.len() + at + later)
                }
                _ => Fate::OnlySlips,
            };
            self.set_fate(mutant, fate);
        }
        let mut others = uncaught.to_vec();
        others.retain(|mutant| catches.iter().all(|(caught, _)| caught != mutant));
        let hunt = Hunt { lab, bench: self.bench, examiner: &examiner, seed: self.options.seed };
        let dialogues: Vec<_> = kept.iter().map(|(choice, _)| &choice.dialogue).collect();
        let catchers =
            meter.share(&others, |worker, &it| hunt.first_catcher(it, &dialogues, worker))?;
        for (mutant, catcher) in others.into_iter().zip(catchers) {
            if let Some(at) = catcher.flatten() {
                self.set_fate(mutant, Fate::CaughtByProposal(self.found.proposals.len() + at));
            }
        }
        Ok(())
    }

    /// Names the case and leaves it pending, unless it is pending already.
    fn propose(&mut self, lab: &Lab<'_>, choice: Choice<'_>, mut proposal: Proposal) -> Result<()> {
        let assignment = self.examiner.assignment;
        if proposal.name.is_empty() {
            let own = Fate::CaughtByProposal(self.found.proposals.len());
            let caught: Vec<_> =
                self.findings.iter().flatten().filter(|it| it.fate == own).collect();
            let messages = &lab.oracle.inventor.literals.messages;
            let shown = choice.new_messages().last().map(|index| &messages[index]);
            let stem = naming::describe(&mut proposal, &caught, shown);
            let mut taken: BTreeSet<_> =
                assignment.cases().map(|(_, case)| case.name.clone()).collect();
            taken.extend(
                assignment
                    .orphans
                    .iter()
                    .cloned()
                    .chain(self.proposed.pending.iter().map(|(name, _)| name.clone())),
            );
            taken.extend(self.found.proposals.iter().map(|it| it.name.clone()));
            let model = lab.oracle.seeds[choice.dialogue.played.origin].case;
            (proposal.name, proposal.has_group) =
                naming::name_like(model, &stem, assignment, &taken);
            proposal.is_stored =
                store_pending(&assignment.folder, &proposal.name, Some(&proposal.transcript))?
                    .is_some();
        }
        self.found.proposals.push(proposal);
        Ok(())
    }
}

/// One that is pending already has its name.
fn unnamed(choice: &Choice<'_>) -> Proposal {
    Proposal {
        name: choice.dialogue.case.name.clone(),
        transcript: choice.dialogue.transcript().clone(),
        novelties: choice.kinds().into_iter().collect(),
        fails: Vec::new(),
        newly_fails: 0,
        is_disputed: false,
        is_stored: true,
        has_group: true,
    }
}
