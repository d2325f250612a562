//! A case's runs, and how what the judge finds in each adds up to what it finds of the case.

use std::borrow::Cow;
use std::sync::Arc;

use crate::assignment::{Case, Script};
use crate::dialogue::{Recording, Stderr, Transcript};
use crate::error::Result;
use crate::judge::Fault;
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
}

impl<'a> Run<'a> {
    pub fn new(recording: Recording, tester: &'a dyn Tester, stderr: Stderr) -> Result<Self> {
        let expectation = tester.expect(&recording)?;
        Ok(Self { recording: Arc::new(recording), expectation, stderr, reported: None })
    }

    pub fn of_transcript(case: &'a Transcript, recording: Arc<Recording>, stderr: Stderr) -> Self {
        Self { recording, expectation: case.into(), stderr, reported: None }
    }

    pub fn into_owned(self) -> Run<'static> {
        let Self { recording, expectation, stderr, reported } = self;
        let Expectation { transcript, ruling, remark } = expectation;
        let transcript = Cow::Owned(transcript.into_owned());
        Run { recording, expectation: Expectation { transcript, ruling, remark }, stderr, reported }
    }
}

/// It has the slips of both.
pub fn worse_of(earlier: Played, later: Played) -> Played {
    let is_later = later.judgement.is_worse_than(&earlier.judgement);
    let (mut worse, other) = if is_later { (later, earlier) } else { (earlier, later) };
    for slip in other.judgement.slips {
        slip.add_to(&mut worse.judgement.slips);
    }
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
