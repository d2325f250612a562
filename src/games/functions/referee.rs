//! One function's check, as a referee.

use std::borrow::Cow;

use super::checks::Functions;
use super::grid::Marks;
use super::probe::{Checked, Probe, Stop};
use crate::dialogue::{Ending, Exchange, Input, Outcome, Recording, Template, Transcript};
use crate::error::{Error, Result, suggest};
use crate::judge::{Policy, Ruling};
use crate::run::{Conclusion, Expectation, Next, Player, Referee, Tester};

pub const NAME: &str = "project6-functions";

type Check = fn(&mut Functions<'_>) -> Checked;

const CHECKS: [(&str, Check); 10] = [
    ("display_table", |it| it.display_table()),
    ("clear_table", |it| it.clear_table()),
    ("check_table_full", |it| it.check_table_full()),
    ("update_table", |it| it.update_table()),
    ("check_legal_option", |it| it.check_legal_option()),
    ("generate_player2_move", |it| it.generate_player2_move()),
    ("check_three_in_a_row", |it| it.check_three_in_a_row()),
    ("check_end_of_game", |it| it.check_end_of_game()),
    ("get_player1_move", |it| it.get_player1_move()),
    ("print_winner", |it| it.print_winner()),
];

/// `goal` is such as "call clear_table".
pub fn new<'a>(goal: &str, policy: &'a Policy) -> Result<Box<dyn Referee + 'a>> {
    let wanted = goal.trim_start_matches("call").trim();
    let (name, check) = CHECKS.into_iter().find(|(name, _)| *name == wanted).ok_or_else(|| {
        Error::input(format!("`{wanted}` is none of Project 6's functions"))
            .help(suggest(wanted, CHECKS.map(|(name, _)| name)))
    })?;
    Ok(Box::new(Caller { name, check, policy }))
}

#[derive(Clone, Copy)]
struct Caller<'a> {
    name: &'static str,
    check: Check,
    policy: &'a Policy,
}

impl Caller<'_> {
    fn check(&self, dialogue: &[Exchange<Vec<u8>>]) -> Checked {
        let mut probe = Probe::new(dialogue);
        let marks = Marks::find(&mut probe)?;
        (self.check)(&mut Functions { probe, marks, policy: self.policy })
    }
}

impl Referee for Caller<'_> {
    fn next(&mut self, last: Option<&Recording>) -> Next<'_> {
        match last.map(|run| self.check(&run.exchanges)) {
            None => Next::Run { tester: Box::new(*self), seed: 1 },
            Some(Err(Stop::Untested(why))) => Next::Done(Conclusion::Untested(why)),
            Some(_) => Next::Done(Conclusion::Met),
        }
    }
}

impl Player for Caller<'_> {
    fn reply(&self, so_far: &[Exchange<Vec<u8>>]) -> Result<Option<Input>> {
        let Err(Stop::Type(line)) = self.check(so_far) else { return Ok(None) };
        Ok(Some(Input::Line(line.into())))
    }
}

impl Tester for Caller<'_> {
    /// The run is held to its own output, so that only the ruling counts.
    fn expect(&self, run: &Recording) -> Result<Expectation<'_>> {
        let exchanges = run.exchanges.iter().map(|it| Exchange {
            typed: it.typed.clone(),
            stdout: Template::literal(&it.stdout),
            stderr: Template::default(),
        });
        let problem = match self.check(&run.exchanges) {
            _ if run.outcome != Outcome::StillAsking => {
                Some("The program ends in the last call below.".to_owned())
            }
            Err(Stop::Wrong(sentence)) => Some(sentence),
            _ => None,
        };
        let heading = format!("{} is wrong", self.name);
        let ruling =
            problem.map(|problem| Ruling { sentence: format!("{heading}. {problem}"), heading });
        Ok(Expectation {
            ceiling: None,
            transcript: Cow::Owned(Transcript::new(exchanges.collect(), Ending::Stop)),
            ruling,
            remark: None,
        })
    }
}
