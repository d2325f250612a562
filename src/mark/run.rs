//! A case's runs, and how what the judge finds in each adds up to what it finds of the case.

use std::borrow::Cow;
use std::sync::Arc;

use crate::assignment::{Case, Script};
use crate::dialogue::{Recording, Stderr, Transcript};
use crate::error::Result;
use crate::judge::{Fault, SlipDetail};
use crate::results::{Bug, Finding, Played, Skipped};
use crate::run::{Conclusion, Expectation, Tester};
use crate::text::count;

/// One run, with what a right program would have done in its place.
pub struct Run<'a> {
    pub recording: Arc<Recording>,
    pub expectation: Expectation<'a>,
    pub stderr: Stderr,
    /// What the sanitizers reported, if it ran under them.
    pub reported: Option<Bug>,
    pub second_try: Option<Box<SecondTry>>,
}

/// The case again, with a read more or less.
pub struct SecondTry {
    /// As if it had made just the case's reads.
    pub run: Run<'static>,
    pub oddity: Oddity,
}

/// Where a run first read otherwise than its case does.
pub struct Oddity {
    pub detail: SlipDetail,
    pub exchange: usize,
    /// What it had printed in that exchange by then.
    pub printed: String,
}

impl<'a> Run<'a> {
    pub fn new(recording: Recording, tester: &'a dyn Tester, stderr: Stderr) -> Result<Self> {
        let expectation = tester.expect(&recording)?;
        Ok(Self {
            recording: Arc::new(recording),
            expectation,
            stderr,
            reported: None,
            second_try: None,
        })
    }

    pub fn of_transcript(case: &'a Transcript, recording: Arc<Recording>, stderr: Stderr) -> Self {
        Self { recording, expectation: case.into(), stderr, reported: None, second_try: None }
    }

    /// The one that best shows the program's habits.
    pub fn telling(&self) -> &Self {
        self.second_try.as_ref().map_or(self, |second| &second.run)
    }

    pub fn into_owned(self) -> Run<'static> {
        let Self { recording, expectation, stderr, reported, second_try } = self;
        let Expectation { transcript, ruling, remark, ceiling } = expectation;
        let transcript = Cow::Owned(transcript.into_owned());
        Run {
            recording,
            expectation: Expectation { transcript, ruling, remark, ceiling },
            stderr,
            reported,
            second_try,
        }
    }
}

/// It has the slips of both.
pub fn worse_of(earlier: Played, later: Played) -> Played {
    let is_later = later.judgement.is_worse_than(&earlier.judgement);
    let (mut worse, other) = if is_later { (later, earlier) } else { (earlier, later) };
    worse.judgement.add_slips_of(other.judgement);
    worse
}

/// How a case's referee summed up, and after how many runs.
pub struct Close {
    pub conclusion: Conclusion,
    pub runs: usize,
}

impl Close {
    /// A case earns what its `worst` run does, unless its referee has more to say.
    pub fn finding(&self, mut worst: Played, case: &Case) -> Finding {
        match &self.conclusion {
            Conclusion::OutOfReach if worst.judgement.fault.is_none() => {
                let runs = count(self.runs, "game");
                worst.remark =
                    Some(format!("Not all of this came about in {runs}, which costs nothing."));
            }
            Conclusion::Untested(why) => return Finding::Skipped(Skipped::Untested(why.clone())),
            Conclusion::Failed(ruling) => worst.judgement.fail(Fault::Ruling(ruling.clone())),
            Conclusion::Met | Conclusion::OutOfReach => {}
        }
        match &case.script {
            Script::Refereed(goal) => worst.description.clone_from(&goal.goal),
            Script::Test(test) => worst.description.clone_from(&test.description),
            Script::Snapshot(_) => {}
        }
        Finding::Played(worst.into())
    }
}
