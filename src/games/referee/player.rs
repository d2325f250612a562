//! Player 1, for one run.

use std::borrow::Cow;

use super::goal::Step;
use super::reenact::Reenactment;
use super::steer::{Position, Prospects};
use super::{Replay, overrun, remark};
use crate::dialogue::{Ending, Exchange, Input, Outcome, Recording, Template, Transcript};
use crate::error::Result;
use crate::games::board::Board;
use crate::games::project6::{Move, SIZE, check_end_of_game};
use crate::judge::Policy;
use crate::run::{Expectation, Player, Tester};

pub struct Player1<'a> {
    pub policy: &'a Policy,
    pub replay: Replay,
    /// What it types first.
    pub steps: Vec<Step>,
    /// What it steers towards after that.
    pub prospects: &'a Prospects,
    pub until: Until,
    /// Varies its choices from one run to the next.
    pub attempt: usize,
}

/// When a run has shown what it is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Until {
    /// At the board that shows the last step.
    StepsShown,
    /// At the prompt after the last step.
    StepsAnswered,
    /// At the end of the game, or sooner if no aim can be met any more.
    Hopeless,
    /// At the end of this many games.
    Games(usize),
    /// Likewise, or sooner at the prompt after the last step.
    Told(usize),
}

impl Player1<'_> {
    fn next_line(&self, so_far: &[Exchange<Vec<u8>>], board: &Board) -> Option<String> {
        let typed = so_far.len() - 1;
        let inputs = so_far.iter().filter_map(|exchange| exchange.typed.as_ref());
        let games = games_begun(inputs);
        if check_end_of_game(board) {
            let plays_again =
                matches!(self.until, Until::Games(all) | Until::Told(all) if games < all);
            return Some(if plays_again { "Y" } else { "N" }.into());
        }
        if let Some(step) = self.steps.get(typed) {
            return line_for(step, board);
        }
        let square = match self.until {
            Until::StepsShown | Until::StepsAnswered | Until::Told(_) => None,
            Until::Hopeless => self.steer(board, self.attempt),
            Until::Games(_) => {
                self.steer(board, self.attempt + games - 1).or(board.free_squares().next())
            }
        };
        square.map(|square| Move::to(square).to_string())
    }

    /// A computer that is not pinned may repeat itself for a whole second, so every third attempt
    /// also tries moves that are not the best.
    fn steer(&self, board: &Board, attempt: usize) -> Option<usize> {
        let mut moves = self.prospects.hopeful_moves(Position::of(board));
        let best = moves.first()?.1;
        moves.retain(|&(_, value)| attempt % 3 == 2 || value > best * 0.999);
        let free = board.free_squares().count();
        Some(moves[(attempt + attempt / 3 * free) % moves.len()].0)
    }
}

/// Each `Y` that is typed begins another game.
pub fn games_begun<'a>(inputs: impl IntoIterator<Item = &'a Input>) -> usize {
    1 + inputs
        .into_iter()
        .filter(|input| matches!(input, Input::Line(line) if line == b"Y"))
        .count()
}

fn line_for(step: &Step, board: &Board) -> Option<String> {
    let chosen = match step {
        // A shortened dialogue may bring an answer to the offer of another game too soon.
        Step::Text(text) => return Move::parse(text).map(|_| text.clone()),
        Step::FreeSquare => Move::to(board.free_squares().next()?),
        Step::SquareOf(side) => {
            Move::to(board.squares().iter().position(|owner| *owner == Some(*side))?)
        }
        // One row down and three columns to the left is the same place in memory.
        Step::OffBoard => {
            let Move { row, col } = Move::to(board.free_squares().next()?);
            Move { row: row + 1, col: col - SIZE as i64 }
        }
    };
    Some(chosen.to_string())
}

impl Player for Player1<'_> {
    fn reply(&self, so_far: &[Exchange<Vec<u8>>]) -> Result<Option<Input>> {
        let game = Reenactment::of(so_far, self.policy, self.replay);
        if game.has_ended || !game.is_on_track() {
            return Ok(None);
        }
        Ok(self.next_line(so_far, &game.board).map(|line| Input::Line(line.into())))
    }
}

impl Tester for Player1<'_> {
    fn expect(&self, run: &Recording) -> Result<Expectation<'_>> {
        let game = Reenactment::of(&run.exchanges, self.policy, self.replay);
        let mut exchanges = game.expected_exchanges(&run.exchanges);
        let last = exchanges.len() - 1;
        let shows_steps = self.until == Until::StepsShown && last == self.steps.len();
        let board: Vec<&str> = game.reference[last].split_inclusive('\n').take(1 + SIZE).collect();
        let ending = if shows_steps && board.len() > SIZE {
            exchanges[last].stdout = Template::literal(board.concat().as_bytes());
            Ending::Stop
        } else if game.has_ended {
            Ending::Exit(None)
        } else {
            // The game would have gone on, so all of the last exchange counts, and so does
            // ending there.
            exchanges.push(Exchange::after(Input::Line(Vec::new())));
            Ending::Stop
        };
        let has_overrun = overrun::is_shown_by(&game, run.outcome);
        let remark = match run.outcome {
            Outcome::StillAsking | Outcome::Exited(_) if has_overrun => Some(remark::GAME_OVER),
            Outcome::StillAsking | Outcome::Exited(_) => remark::on_last_exchange(&game),
            Outcome::OutOfTime(_) if game.guessed => Some(remark::STUCK),
            _ => None,
        };
        let transcript = Cow::Owned(Transcript::new(exchanges, ending));
        let ceiling = has_overrun.then(overrun::ceiling);
        Ok(Expectation { transcript, ruling: None, remark: remark.map(str::to_owned), ceiling })
    }
}
