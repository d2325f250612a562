//! Choosing Player 1's moves so that a game is likeliest to end as a case needs.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::games::board::{Board, Side};

/// A set of squares, with a bit for each.
pub type Squares = u16;

pub const ALL_SQUARES: Squares = 0o777;

/// Three rows, three columns, two diagonals.
pub const LINES: [(&str, Squares); 8] = [
    ("top row", 0o007),
    ("middle row", 0o070),
    ("bottom row", 0o700),
    ("left column", 0o111),
    ("middle column", 0o222),
    ("right column", 0o444),
    ("falling diagonal", 0o421),
    ("rising diagonal", 0o124),
];

/// A board in a form that is quick to search.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Position([Squares; 2]);

impl Position {
    pub fn of(board: &Board) -> Self {
        let played = board.squares().iter().enumerate();
        played.fold(Self::default(), |position, (square, side)| {
            side.map_or(position, |side| position.with(square, side))
        })
    }

    /// From rows such as `O_X/_O_/___`.
    pub fn read(text: &str) -> Option<Self> {
        let squares: Vec<char> = text.chars().filter(|&c| c != '/').collect();
        if squares.len() != 9 {
            return None;
        }
        let mut position = Self::default();
        for (square, token) in squares.into_iter().enumerate() {
            match token {
                'O' => position = position.with(square, Side::First),
                'X' => position = position.with(square, Side::Second),
                '_' => {}
                _ => return None,
            }
        }
        Some(position)
    }

    /// Every position that a game can reach.
    pub fn all() -> HashSet<Self> {
        let mut all = HashSet::new();
        let mut unseen = vec![(Self::default(), Side::First)];
        while let Some((position, side)) = unseen.pop() {
            if all.insert(position) && position.lines(side.other()) == 0 {
                unseen.extend(
                    position.free().map(|square| (position.with(square, side), side.other())),
                );
            }
        }
        all
    }

    pub fn with(mut self, square: usize, side: Side) -> Self {
        self.0[side as usize] |= 1 << square;
        self
    }

    fn token(self, square: usize) -> char {
        match self.0.map(|held| held >> square & 1) {
            [1, _] => 'O',
            [_, 1] => 'X',
            _ => '_',
        }
    }

    fn played(self) -> Squares {
        self.0[0] | self.0[1]
    }

    fn free(self) -> impl Iterator<Item = usize> + Clone {
        (0..9).filter(move |square| self.played() & 1 << square == 0)
    }

    /// The squares of every line that `side` has completed.
    fn lines(self, side: Side) -> Squares {
        let lines = LINES.into_iter().map(|(_, line)| line);
        lines.filter(|line| self.0[side as usize] & line == *line).fold(0, |all, line| all | line)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows: [String; 3] =
            [0, 3, 6].map(|start| (start..start + 3).map(|square| self.token(square)).collect());
        f.write_str(&rows.join("/"))
    }
}

/// A way for a game to end. An empty set of squares asks nothing.
#[derive(Clone, Copy, Default)]
pub struct Aim {
    /// The winner, or `Some(None)` for a draw.
    pub result: Option<Option<Side>>,
    /// The one line that wins.
    pub line: Squares,
    pub empty: Squares,
    pub last: Squares,
    pub fills_board: bool,
    /// Squares that a side held while the game went on.
    pub held: Option<(Side, Squares)>,
}

impl Aim {
    /// This aim, with the further demands of a clause.
    pub fn and(&self, more: &Self) -> Self {
        Self {
            line: self.line | more.line,
            empty: self.empty | more.empty,
            last: self.last | more.last,
            fills_board: self.fills_board || more.fills_board,
            ..*self
        }
    }
}

/// A game that is over.
pub struct Finish {
    position: Position,
    last: Squares,
    winner: Option<Side>,
}

impl Finish {
    /// `None` if the game goes on after the move at `last`.
    pub fn of(position: Position, last: usize) -> Option<Self> {
        let winner =
            [Side::First, Side::Second].into_iter().find(|&side| position.lines(side) != 0);
        (winner.is_some() || position.played() == ALL_SQUARES).then_some(Self {
            position,
            last: 1 << last,
            winner,
        })
    }

    pub fn meets(&self, aim: &Aim) -> bool {
        let position = self.position;
        let played = position.played();
        // A winning move would hide a bent line that it also made.
        let before_win = if self.winner.is_some() { !self.last } else { ALL_SQUARES };
        aim.held.is_none_or(|(side, set)| position.0[side as usize] & before_win & set == set)
            && aim.result.is_none_or(|winner| winner == self.winner)
            && (aim.line == 0 || self.winner.is_some_and(|side| position.lines(side) == aim.line))
            && (aim.last == 0 || aim.last == self.last)
            && (!aim.fills_board || played == ALL_SQUARES)
            && aim.empty & played == 0
    }
}

/// How many of some aims a game is expected to meet, if the computer plays uniformly at random.
pub struct Prospects {
    pub aims: Vec<Aim>,
    /// Passing through one of these counts as meeting an aim.
    pub positions: HashSet<Position>,
    known: Mutex<HashMap<Position, f64>>,
}

impl Prospects {
    pub fn new(aims: Vec<Aim>) -> Self {
        Self { aims, positions: HashSet::new(), known: Mutex::default() }
    }

    pub fn towards(positions: HashSet<Position>) -> Self {
        Self { positions, ..Self::new(Vec::new()) }
    }

    /// Player 1's moves that can still meet an aim, the best first.
    pub fn hopeful_moves(&self, position: Position) -> Vec<(usize, f64)> {
        let all = position.free().map(|square| (square, self.after(position, square, Side::First)));
        let mut hopeful: Vec<_> = all.filter(|&(_, value)| value > 0.0).collect();
        hopeful.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        hopeful
    }

    fn known(&self) -> MutexGuard<'_, HashMap<Position, f64>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn before_our_move(&self, position: Position) -> f64 {
        position.free().map(|square| self.after(position, square, Side::First)).fold(0.0, f64::max)
    }

    fn after(&self, before: Position, square: usize, side: Side) -> f64 {
        let position = before.with(square, side);
        let here = f64::from(self.positions.contains(&position));
        if let Some(finish) = Finish::of(position, square) {
            return here + self.aims.iter().filter(|aim| finish.meets(aim)).count() as f64;
        }
        if let Some(&value) = self.known().get(&position) {
            return value;
        }
        let value = here
            + match side {
                Side::Second => self.before_our_move(position),
                Side::First => {
                    let replies =
                        position.free().map(|square| self.after(position, square, Side::Second));
                    replies.sum::<f64>() / position.free().count() as f64
                }
            };
        self.known().insert(position, value);
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steering_reaches_each_result_as_often_as_is_known_to_be_possible() {
        let percent = |winner| {
            let prospects = Prospects::new(vec![Aim { result: Some(winner), ..Aim::default() }]);
            (prospects.before_our_move(Position::default()) * 100.0).round()
        };
        assert_eq!([Some(Side::First), Some(Side::Second), None].map(percent), [99.0, 90.0, 50.0]);
    }
}
