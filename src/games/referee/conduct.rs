//! The runs of one case, until its goal is met or given up.

use super::goal::{Aim, Goal, Step};
use super::player::{Player1, Until};
use super::reenact::Reenactment;
use super::steer::Prospects;
use super::{Replay, reading};
use crate::dialogue::Recording;
use crate::error::Result;
use crate::games::board::Side;
use crate::games::project6::Move;
use crate::judge::{Policy, Ruling};
use crate::run::{Conclusion, Next, Referee};

/// The rarest goal comes about in one game of twelve or so, and is then almost never missed.
const MOST_GAMES: usize = 100;
/// A computer with only two replies to choose from repeats one this often once in 500,000 times.
const MOST_ALIKE: usize = 20;

pub fn new<'a>(goal: &str, replay: Replay, policy: &'a Policy) -> Result<Box<dyn Referee + 'a>> {
    reading::check_facts(&policy.facts)?;
    // Each goal gets seeds of its own, so that the cases do not all see the same few games.
    let first_seed =
        goal.bytes().fold(0, |hash, byte| (hash * 31 + u32::from(byte)) % 1_000_003) * 1000;
    let goal = Goal::parse(goal)?;
    let any_result = [Some(Side::First), Some(Side::Second), None]
        .map(|winner| Aim { result: Some(winner), ..Aim::default() });
    let (steps, aims, until) = match &goal {
        Goal::Type(steps) => (steps.clone(), Vec::new(), Until::StepsShown),
        Goal::TypeAndFinish(steps) => (steps.clone(), Vec::new(), Until::Games(1)),
        Goal::Reach(aims) => (Vec::new(), aims.clone(), Until::Hopeless),
        Goal::Pass(_) => (Vec::new(), Vec::new(), Until::Hopeless),
        Goal::Vary => (vec![Step::Text("2,2".into())], Vec::new(), Until::StepsAnswered),
        Goal::Replay(games) => (Vec::new(), any_result.into(), Until::Games(*games)),
    };
    let prospects = if let Goal::Pass(position) = goal {
        Prospects::towards([position].into())
    } else {
        Prospects::new(aims)
    };
    Ok(Box::new(Match {
        policy,
        replay,
        goal,
        steps,
        prospects,
        until,
        first_seed,
        runs: 0,
        replies: Vec::new(),
    }))
}

/// The runs of one case.
struct Match<'a> {
    policy: &'a Policy,
    replay: Replay,
    goal: Goal,
    steps: Vec<Step>,
    /// For the aims that have not been met yet.
    prospects: Prospects,
    until: Until,
    first_seed: u32,
    runs: usize,
    /// The computer's first reply in each run.
    replies: Vec<Move>,
}

impl Referee for Match<'_> {
    fn next(&mut self, last: Option<&Recording>) -> Next<'_> {
        if let Some(conclusion) = last.and_then(|run| self.take_in(run)) {
            return Next::Done(conclusion);
        }
        self.runs += 1;
        // Even a goal that stays out of reach is given one whole game.
        let is_last_try = self.until == Until::Hopeless && self.runs == MOST_GAMES;
        let player = Player1 {
            policy: self.policy,
            replay: self.replay,
            steps: self.steps.clone(),
            prospects: &self.prospects,
            until: if is_last_try { Until::Games(1) } else { self.until },
            attempt: self.runs - 1,
        };
        Next::Run { tester: Box::new(player), seed: self.first_seed + self.runs as u32 }
    }

    fn needs_pin(&self) -> bool {
        matches!(self.goal, Goal::Vary)
    }
}

impl Match<'_> {
    /// Learns from a run that was right, and rules if that settles the case.
    fn take_in(&mut self, run: &Recording) -> Option<Conclusion> {
        let game = Reenactment::of(&run.exchanges, self.policy, self.replay);
        match self.goal {
            Goal::Type(_) | Goal::TypeAndFinish(_) | Goal::Replay(_) => Some(Conclusion::Met),
            Goal::Vary => {
                self.replies.extend(game.replies.first());
                let first = *self.replies.first()?;
                if self.replies.iter().any(|&reply| reply != first) {
                    return Some(Conclusion::Met);
                }
                let sentence = format!(
                    "Player 2 answered 2,2 with {first} in all of {MOST_ALIKE} games, \
                     so its moves are not random."
                );
                let heading = "Its moves are not random".to_owned();
                (self.runs == MOST_ALIKE)
                    .then_some(Conclusion::Failed(Ruling { sentence, heading }))
            }
            Goal::Pass(position) if game.positions().contains(&position) => Some(Conclusion::Met),
            Goal::Pass(_) => (self.runs == MOST_GAMES).then_some(Conclusion::OutOfReach),
            Goal::Reach(_) => {
                if let Some(finish) = game.finish(run) {
                    let unmet = self.prospects.aims.iter().filter(|aim| !finish.meets(aim));
                    self.prospects = Prospects::new(unmet.copied().collect());
                }
                if self.prospects.aims.is_empty() {
                    return Some(Conclusion::Met);
                }
                (self.runs == MOST_GAMES).then_some(Conclusion::OutOfReach)
            }
        }
    }
}
