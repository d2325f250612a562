//! All that it takes to conduct a case and judge it, but for the submission.

use std::borrow::Cow;
use std::sync::Arc;

use super::run::{Oddity, Run, SecondTry};
use super::witness::Witness;
use crate::assignment::{Assignment, Case, Group, RefereeGoal, Script, UnitTest};
use crate::build::{Executable, build_referee, check_needs, needs};
use crate::dialogue::{Outcome, Transcript};
use crate::error::Result;
use crate::judge::{
    BadEnding, Comparison, Fault, Habits, Judge, Judgement, Lesson, Policy, Slip, example,
    is_verbatim, judge_test,
};
use crate::results::Played;
use crate::run::{
    BuiltInReferees, CourseTester, Expectation, Launch, OneRun, Player, Referee, RunConfig,
    Scripted, Tester, start_of_test,
};
use crate::sys::{Launcher, Worker};

#[derive(Clone)]
pub struct Examiner<'a> {
    pub assignment: &'a Assignment,
    /// The assignment's own, unless a command has made it stricter.
    pub policy: Policy,
    built_in: BuiltInReferees,
    /// The course's own referees, in the manifest's order.
    referees: Arc<[Executable]>,
    pub(super) witness: Arc<Witness>,
    /// A program's index, and what is learnt in place of its own lesson.
    lesson: Option<(usize, Arc<Lesson>)>,
}

/// What a run is held to.
#[derive(Clone, Copy)]
pub enum Standard {
    /// Its transcript, as the judge of the program with this index sees it.
    Dialogue(usize),
    /// Its transcript, in another tool's way of comparing.
    Foreign(Comparison),
}

impl Standard {
    pub fn new(program: usize, comparison: Option<Comparison>) -> Self {
        comparison.map_or(Self::Dialogue(program), Self::Foreign)
    }

    pub fn of(group: &Group) -> Self {
        Self::new(group.program, group.comparison)
    }
}

impl<'a> Examiner<'a> {
    /// A broken referee, or a goal that makes no sense, is found here, whichever cases are run.
    pub fn new(
        assignment: &'a Assignment,
        built_in: BuiltInReferees,
        launcher: &Launcher,
    ) -> Result<Self> {
        check_needs(needs(assignment, launcher)?)?;
        assignment.limits.check_stack()?;
        let referees =
            assignment.referees.iter().map(|own| build_referee(own, assignment, launcher));
        let examiner = Self {
            assignment,
            policy: assignment.policy.clone(),
            built_in,
            referees: referees.collect::<Result<_>>()?,
            witness: Arc::new(Witness::new(assignment)),
            lesson: None,
        };
        for (_, case) in assignment.cases() {
            if let Script::Refereed(goal) = &case.script
                && examiner.course_referee(goal).is_none()
            {
                built_in(goal, &assignment.policy)?;
            }
        }
        Ok(examiner)
    }

    /// As it will judge a program once these are among its cases.
    pub fn taught_by(&self, program: usize, more: Vec<&Transcript>) -> Self {
        let is_on = self.assignment.lessons.is_on;
        let lesson =
            is_on.then(|| (program, self.assignment.learn_with(program, more).lesson.into()));
        Self { lesson, ..self.clone() }
    }

    fn course_referee(&self, goal: &RefereeGoal) -> Option<&Executable> {
        let index = self.assignment.referees.iter().position(|own| own.name == goal.referee)?;
        Some(&self.referees[index])
    }

    pub(super) fn referee<'e>(
        &'e self,
        case: &'e Case,
        worker: &'e Worker,
    ) -> Result<Box<dyn Referee + 'e>> {
        let goal = match &case.script {
            Script::Snapshot(transcript) => {
                return Ok(Box::new(OneRun::new(Scripted::from(transcript), case.seed)));
            }
            Script::Test(test) => {
                return Ok(Box::new(OneRun::new(tester_of(test, case), case.seed)));
            }
            Script::Refereed(goal) => goal,
        };
        let Some(executable) = self.course_referee(goal) else {
            return (self.built_in)(goal, &self.policy);
        };
        let launcher = worker.launcher()?.partner()?;
        let tester = CourseTester::new(&goal.referee, executable, &goal.goal, case.seed, launcher);
        Ok(Box::new(OneRun::new(tester, case.seed)))
    }

    /// How `executable` is run for `player`.
    pub fn launch<'e>(
        &self,
        executable: &'e Executable,
        player: &dyn Player,
        seed: u32,
    ) -> Launch<'e> {
        let config = RunConfig::new(self.assignment, &executable.summary, &player.start());
        Launch { executable, config, seed, is_hidden: false, reads: None }
    }

    /// Plays one run that belongs to no case, and judges it.
    pub fn test(
        &self,
        executable: &Executable,
        tester: &dyn Tester,
        seed: u32,
        standard: Standard,
        launcher: &Launcher,
    ) -> Result<Played> {
        let launch = self.launch(executable, tester, seed);
        let run = Run::new(launch.play(tester, launcher)?, tester, launch.config.stderr)?;
        Ok(self.judge(&run, standard, Habits::none()))
    }

    pub(super) fn judge(&self, run: &Run<'_>, standard: Standard, habits: &Habits) -> Played {
        let mut first = self.judge_one(run, standard, habits);
        let Some(SecondTry { run: again, oddity }) = run.second_try.as_deref() else {
            return first;
        };
        let mut second = self.judge_one(again, standard, habits);
        if second.judgement.sure_fault().is_some() {
            first.judgement.add_hidden_flaws(second.judgement, &self.policy, &first.run);
            return first;
        }
        let Oddity { detail, exchange, printed } = oddity;
        let expected = example(&run.expectation.transcript.exchanges[*exchange].stdout);
        let slip = Slip::of_read(detail.clone(), *exchange, &expected, printed);
        second.judgement.add_slip(slip, &self.policy, &second.run);
        second
    }

    fn judge_one(&self, run: &Run<'_>, standard: Standard, habits: &Habits) -> Played {
        let Run { recording, expectation, .. } = run;
        let Expectation { transcript, ruling, remark, ceiling } = expectation;
        let mut judgement = match (&run.reported, &recording.test, standard) {
            (Some(bug), ..) => Judgement::failed(Fault::Sanitizer { is_leak: bug.is_leak }),
            (_, Some(test), _) => judge_test(test, recording),
            (.., Standard::Foreign(comparison)) => comparison.judge(transcript, recording),
            (.., Standard::Dialogue(program)) => {
                let is_needed = !is_verbatim(transcript, recording);
                let lesson = is_needed.then(|| self.lesson_for(program, transcript)).flatten();
                let judge = Judge {
                    lesson: lesson.as_deref(),
                    habits,
                    functions: self.assignment.functions(program),
                    ..Judge::new(&self.policy, run.stderr)
                };
                judge.judge(transcript, recording)
            }
        };
        if let (Some(ruling), None) = (ruling, &run.reported) {
            // A crash or a limit explains more than what a referee made of the output so far.
            judgement.fail(match recording.outcome {
                Outcome::Exited(_) | Outcome::StillAsking => Fault::Ruling(ruling.clone()),
                outcome => Fault::Ending(BadEnding::Abnormal(outcome), None),
            });
        }
        Played {
            description: transcript.description.clone(),
            run: Arc::clone(recording),
            remark: remark.clone().filter(|_| judgement.fault.is_some()),
            ceiling: ceiling.filter(|_| judgement.fault.is_some()),
            judgement,
            reported: run.reported.clone(),
        }
    }

    /// `None` where the judge is literal.
    pub(super) fn lesson(&self, program: usize) -> Option<&Lesson> {
        match &self.lesson {
            Some((taught, lesson)) if *taught == program => Some(lesson),
            _ => self.assignment.lesson(program),
        }
    }

    /// Where referees play every case, a run's own transcript is all that there is to learn from.
    fn lesson_for(&self, program: usize, transcript: &Transcript) -> Option<Cow<'_, Lesson>> {
        let lesson = self.lesson(program)?;
        if lesson.is_empty() {
            return Some(Cow::Owned(self.assignment.learn_with(program, vec![transcript]).lesson));
        }
        Some(Cow::Borrowed(lesson))
    }
}

pub(super) fn tester_of(test: &UnitTest, case: &Case) -> Scripted<'static> {
    Transcript::typing(&start_of_test(test, case.public).into(), []).into()
}
