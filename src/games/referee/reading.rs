//! Reading what a program printed, through the assignment's facts.

use crate::error::{Error, Result};
use crate::games::board::{Board, Side};
use crate::games::project6::{Move, SIZE, check_legal_option};
use crate::judge::{Fact, Statement, statements};
use crate::text::line_around;

const ROW: &str = "row";
const ANNOUNCEMENT: &str = "announcement";
const COMPUTER_WINS: &str = "player 2 wins";
const HUMAN_WINS: &str = "player 1 wins";
const DRAW: &str = "draw";
const PLAY_AGAIN: &str = "play again";

pub fn check_facts(facts: &[Fact]) -> Result<()> {
    let names = [ROW, ANNOUNCEMENT, COMPUTER_WINS, PLAY_AGAIN];
    match names.into_iter().find(|name| facts.iter().all(|fact| fact.name != *name)) {
        None => Ok(()),
        Some(name) => Err(Error::input(format!("this referee needs a fact called `{name}`"))
            .help("copy the facts from the built-in project6")),
    }
}

/// One exchange's output.
pub struct Reading<'a> {
    pub text: String,
    statements: Vec<Statement<'a>>,
}

impl<'a> Reading<'a> {
    pub fn new(facts: &'a [Fact], text: String, after_input: bool) -> Self {
        Self { statements: statements(facts, &text, after_input), text }
    }

    fn of(&self, name: &'static str) -> impl DoubleEndedIterator<Item = &Statement<'a>> {
        self.statements.iter().filter(move |statement| statement.fact.name == name)
    }

    /// Each board printed, square by square.
    pub fn boards(&self) -> Vec<Vec<Option<Side>>> {
        let squares: Vec<_> =
            self.of(ROW).flat_map(|row| &row.values).map(|token| side_of(token)).collect();
        squares.chunks(SIZE * SIZE).map(<[_]>::to_vec).collect()
    }

    /// The computer's move, if a printed board shows it on a square that is free in `board`. The
    /// announcement only settles a choice between several.
    pub fn computers_move(&self, board: &Board) -> Option<Move> {
        let boards = self.boards();
        let squares = boards.iter().flat_map(|printed| printed.iter().enumerate());
        let shown = squares
            .filter(|(_, side)| **side == Some(Side::Second))
            .map(|(square, _)| Move::to(square));
        let shown: Vec<Move> = shown.filter(|&chosen| check_legal_option(board, chosen)).collect();
        let announced = self.of(ANNOUNCEMENT).find_map(|said| Move::parse(&said.values.join(",")));
        let legal = announced.filter(|&chosen| check_legal_option(board, chosen));
        legal.filter(|chosen| shown.is_empty() || shown.contains(chosen)).or(shown.first().copied())
    }

    /// Whether it shows no changed board and no result. Words about Player 2 may be part of a
    /// refusal; a move that the computer really made shows on the next board.
    pub fn changes_nothing(&self, board: &[Option<Side>]) -> bool {
        self.boards().iter().all(|printed| printed == board)
            && self.statements.iter().all(|said| [ROW, ANNOUNCEMENT].contains(&&*said.fact.name))
    }

    /// The lines after the last board, if all that they say is that the computer has won.
    pub fn computers_victory(&self) -> Option<&str> {
        let start = line_around(&self.text, self.of(ROW).next_back()?.range.end).end + 1;
        let prompt =
            self.of(PLAY_AGAIN).next().map(|prompt| line_around(&self.text, prompt.range.start));
        let end = prompt.map_or(self.text.len(), |line| line.start);
        let mut said = self
            .statements
            .iter()
            .filter(|said| {
                (start..end).contains(&said.range.start) && said.fact.name != ANNOUNCEMENT
            })
            .peekable();
        let is_victory = said.peek().is_some()
            && said.all(|said| said.fact.name == COMPUTER_WINS && said.values.is_empty());
        if is_victory { Some(&self.text[start..end]) } else { None }
    }

    /// Each winner that it names. `None` is a draw.
    pub fn results(&self) -> Vec<Option<Side>> {
        let results = self.statements.iter().filter_map(|said| match &*said.fact.name {
            HUMAN_WINS => Some(Some(Side::First)),
            COMPUTER_WINS => Some(Some(Side::Second)),
            DRAW => Some(None),
            _ => None,
        });
        results.collect()
    }

    pub fn offers_another_game(&self) -> bool {
        self.of(PLAY_AGAIN).next().is_some()
    }
}

fn side_of(token: &str) -> Option<Side> {
    match token {
        "o" | "0" => Some(Side::First),
        "x" => Some(Side::Second),
        _ => None,
    }
}
