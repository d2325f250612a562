//! Project 6's search: games that are steered towards the positions which none has reached yet.

use std::collections::HashSet;

use super::goal::{Aim, Step, parse_aims};
use super::player::{Player1, Until, games_begun};
use super::reenact::Reenactment;
use super::steer::{Position, Prospects};
use super::{Replay, reading};
use crate::dialogue::{Input, Recording};
use crate::error::Result;
use crate::explore::{Search, Trial};
use crate::games::board::Side;
use crate::games::project6::Move;
use crate::judge::Policy;
use crate::run::Tester;
use crate::sys::Launcher;
use crate::text::{count, decode, thousands};

/// The steering is worked out afresh after this many games.
const BATCH: u32 = 20;
const MOST_FOR_RARE: u32 = 600;

pub struct Survey<'a> {
    policy: &'a Policy,
    replay: Replay,
    all: usize,
    unseen: HashSet<Position>,
    /// Endings that hide common bugs. They come first, so that a slow program meets them too.
    rare: Vec<Aim>,
    /// Towards what was unseen when the batch began.
    prospects: Prospects,
    seeds: u32,
    games: usize,
}

impl<'a> Survey<'a> {
    pub fn new(replay: Replay, policy: &'a Policy) -> Result<Self> {
        reading::check_facts(&policy.facts)?;
        let unseen = Position::all();
        let clauses = ["an earlier row", "a later row", "an earlier column", "a later column"];
        let goals = ["win", "lose"]
            .into_iter()
            .flat_map(|result| clauses.map(|clause| format!("{result} with {clause} empty")));
        let rare = goals.filter_map(|goal| parse_aims(&goal)).flatten().collect();
        Ok(Self {
            policy,
            replay,
            all: unseen.len(),
            unseen,
            rare,
            prospects: Prospects::new(Vec::new()),
            seeds: 0,
            games: 0,
        })
    }

    fn reenact(&self, run: &Recording) -> Reenactment<'a> {
        Reenactment::of(&run.exchanges, self.policy, self.replay)
    }
}

impl Search for Survey<'_> {
    fn next(&mut self, _: Option<usize>) -> Vec<Trial> {
        let seeks_rare = !self.rare.is_empty() && self.seeds < MOST_FOR_RARE;
        self.prospects = if seeks_rare {
            Prospects::new(self.rare.clone())
        } else {
            Prospects::towards(self.unseen.clone())
        };
        self.seeds += BATCH;
        if self.unseen.is_empty() {
            return Vec::new();
        }
        let seeds = self.seeds - BATCH + 1..=self.seeds;
        seeds.map(|seed| Trial { seed, ..Trial::default() }).collect()
    }

    fn tester(&self, trial: &Trial, _: &Launcher) -> Result<Option<Box<dyn Tester + '_>>> {
        let attempt = trial.seed as usize;
        let games =
            if self.replay == Replay::Required && attempt.is_multiple_of(4) { 2 } else { 1 };
        let (steps, until) = match &trial.inputs {
            Some(inputs) => (
                moves(inputs).into_iter().map(Step::Text).collect(),
                Until::Told(games_begun(inputs)),
            ),
            None => (opening_with_refusals(attempt), Until::Games(games)),
        };
        Ok(Some(Box::new(Player1 {
            policy: self.policy,
            replay: self.replay,
            steps,
            prospects: &self.prospects,
            until,
            attempt,
        })))
    }

    fn saw(&mut self, run: &Recording) {
        let game = self.reenact(run);
        if let Some(finish) = game.finish(run) {
            self.rare.retain(|aim| !finish.meets(aim));
        }
        for position in game.positions() {
            self.unseen.remove(&position);
        }
        self.games += 1;
    }

    fn coverage(&self) -> String {
        let reached = thousands(self.all - self.unseen.len());
        let all = thousands(self.all);
        format!("{reached} of the {all} positions, in {}", count(self.games, "game"))
    }

    fn goal(&self, run: &Recording) -> Option<String> {
        let game = self.reenact(run);
        let typed: Vec<Input> = run.inputs().cloned().collect();
        let mut moves = moves(&typed);
        if self.replay == Replay::Required && moves.iter().any(|line| Move::parse(line).is_none()) {
            return Some("play again twice, then quit".to_owned());
        }
        let last = game.positions().pop().unwrap_or_default();
        let has_refusal = (1..game.reference.len()).any(|index| game.was_refusal(index));
        if last != Position::default() && !has_refusal {
            return Some(format!("reach {last}"));
        }
        moves.retain(|line| Move::parse(line).is_some());
        moves.push("a free square".to_owned());
        Some(format!("type {}", moves.join(" then ")))
    }
}

fn moves(inputs: &[Input]) -> Vec<String> {
    inputs
        .iter()
        .filter_map(|input| {
            if let Input::Line(line) = input { Some(decode(line).into_owned()) } else { None }
        })
        .collect()
}

/// Every fifth game opens with a square, and then with two moves that must be refused.
fn opening_with_refusals(attempt: usize) -> Vec<Step> {
    if !attempt.is_multiple_of(5) {
        return Vec::new();
    }
    let off_the_board = ["0,1", "1,0", "4,2", "2,4", "2,0", "1,4", "0,3", "3,4", "-1,2"]
        .map(|text| Step::Text(text.into()));
    let refused = [
        &[Step::OffBoard, Step::SquareOf(Side::First), Step::SquareOf(Side::Second)][..],
        &off_the_board,
    ]
    .concat();
    let number = attempt / 5;
    let pick = |index: usize| refused[index % refused.len()].clone();
    vec![
        Step::Text(Move::to(number * 4 / 3 % 9).to_string()),
        pick(number),
        pick(number / refused.len() + number * 5),
    ]
}
