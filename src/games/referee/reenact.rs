//! The reference game, played with the lines that were typed and the moves that the program's
//! computer made. What it prints is what the program should have printed.

use std::cell::Cell;
use std::io;

use super::reading::Reading;
use super::steer::{Finish, Position};
use crate::dialogue::{Exchange, Input, Recording, Template};
use crate::games::board::{Board, Side};
use crate::games::console::Retold;
use crate::games::project6::{self, Computer, Move, PROMPT, SIZE};
use crate::judge::{Policy, fails_outright};
use crate::text::{decode, encode};

/// Whether the program must ask to play again.
#[derive(Clone, Copy, PartialEq)]
pub enum Replay {
    Required,
    /// It need not. If it does, the answer is N.
    IfOffered,
}

pub struct Reenactment<'a> {
    policy: &'a Policy,
    /// What the program printed in each exchange.
    pub printed: Vec<Reading<'a>>,
    /// What the reference printed in each.
    pub reference: Vec<String>,
    pub board: Board,
    /// Whether the reference has ended, and is not waiting for input.
    pub has_ended: bool,
    /// Every move of the computer's.
    pub replies: Vec<Move>,
    /// Whether the last had to be made up, since the program showed none that was legal.
    pub guessed: bool,
}

impl<'a> Reenactment<'a> {
    pub fn of(exchanges: &[Exchange<Vec<u8>>], policy: &'a Policy, replay: Replay) -> Self {
        let printed: Vec<_> =
            exchanges.iter().map(|exchange| reading_of(exchange, policy)).collect();
        let plays_again =
            replay == Replay::Required || printed.iter().any(Reading::offers_another_game);
        let mut console =
            Retold::new(exchanges.iter().filter_map(|exchange| exchange.typed.as_ref()));
        let now = console.now.clone();
        let mut computer =
            Mimic { printed: &printed, now: &now, replies: Vec::new(), guessed: false };
        let mut board = Board::new(SIZE);
        let has_ended =
            project6::play(&mut console, &mut computer, &mut board, plays_again).is_ok();
        let Mimic { replies, guessed, .. } = computer;
        Self { policy, printed, reference: console.output, board, has_ended, replies, guessed }
    }

    /// Each position that the reference showed, in order.
    pub fn positions(&self) -> Vec<Position> {
        let rows: Vec<&str> = self
            .reference
            .iter()
            .flat_map(|text| text.lines())
            .filter(|line| line.len() == 2 * SIZE - 1)
            .collect();
        rows.chunks(SIZE)
            .filter_map(|rows| Position::read(&rows.concat().replace(' ', "")))
            .collect()
    }

    /// How the game ended, if it was played out.
    pub fn finish(&self, run: &Recording) -> Option<Finish> {
        let last = match self.board.winner() {
            Some(Side::Second) => self.replies.last().copied(),
            _ => run.inputs().filter_map(typed_move).last(),
        };
        Finish::of(Position::of(&self.board), last?.square()?)
    }

    /// Whether the reference refused the move that starts this exchange.
    pub fn was_refusal(&self, index: usize) -> bool {
        self.reference[index] == PROMPT
    }

    /// Whether the program did too, in whatever words.
    pub fn program_refused(&self, index: usize) -> bool {
        let mut earlier = self.reference[..index].iter().rev();
        let board = earlier
            .find_map(|text| Reading::new(&self.policy.facts, text.clone(), true).boards().pop());
        board.is_some_and(|board| self.printed[index].changes_nothing(&board))
    }

    /// What a right program may have printed in this exchange. Where the handout leaves the words
    /// open and the program's own words will do, they are what is expected.
    pub fn expected_text(&self, index: usize) -> String {
        let printed = &self.printed[index];
        let reference = &self.reference[index];
        if self.was_refusal(index) && self.program_refused(index) {
            return printed.text.clone();
        }
        match printed.computers_victory() {
            Some(words) => reference.replace(project6::COMPUTER_WINS, words),
            None => reference.clone(),
        }
    }

    pub fn expected_exchanges(&self, exchanges: &[Exchange<Vec<u8>>]) -> Vec<Exchange<Template>> {
        let mut expected = Vec::new();
        for (index, exchange) in exchanges.iter().take(self.reference.len()).enumerate() {
            expected.push(Exchange {
                typed: exchange.typed.clone(),
                stdout: Template::literal(&encode(&self.expected_text(index))),
                stderr: Template::default(),
            });
        }
        expected
    }

    /// Whether the last exchange is right enough for the game to go on.
    pub fn is_on_track(&self) -> bool {
        let last = self.reference.len() - 1;
        !fails_outright(&self.expected_text(last), &self.printed[last].text, last, self.policy)
    }
}

fn reading_of<'a>(exchange: &Exchange<Vec<u8>>, policy: &'a Policy) -> Reading<'a> {
    Reading::new(&policy.facts, decode(&exchange.stdout).into(), exchange.typed.is_some())
}

fn typed_move(input: &Input) -> Option<Move> {
    let Input::Line(line) = input else { return None };
    Move::parse(str::from_utf8(line).ok()?)
}

/// Makes the moves that the program's computer made.
struct Mimic<'s, 'a> {
    printed: &'s [Reading<'a>],
    now: &'s Cell<usize>,
    replies: Vec<Move>,
    guessed: bool,
}

impl Computer for Mimic<'_, '_> {
    fn choose(&mut self, board: &Board) -> io::Result<Move> {
        let shown = self.printed[self.now.get()].computers_move(board);
        self.guessed = shown.is_none();
        let chosen = shown
            .or(board.free_squares().next().map(Move::to))
            .ok_or(io::ErrorKind::InvalidInput)?;
        self.replies.push(chosen);
        Ok(chosen)
    }
}
