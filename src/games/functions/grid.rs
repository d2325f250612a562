//! Boards as the handout draws them, and as one student's program stores them.

use super::probe::{Answer, Checked, Ending, Probe};
use crate::dialogue::reply_tokens;

/// Nine of `O`, `X` and `_`, row by row. `?` is anything else.
pub type Grid = [u8; 9];

pub const EMPTY: Grid = *b"_________";

/// Such as "O X _ / _ O _ / X _ _".
pub fn drawn(grid: Grid) -> String {
    let rows = grid
        .chunks(3)
        .map(|row| format!("{} {} {}", row[0] as char, row[1] as char, row[2] as char));
    rows.collect::<Vec<_>>().join(" / ")
}

pub fn with(mut grid: Grid, square: usize, token: u8) -> Grid {
    grid[square] = token;
    grid
}

/// What a student's squares hold.
#[derive(Clone, Copy)]
pub struct Marks {
    pub empty: u8,
    pub tokens: [u8; 2],
}

/// No program uses this for a square.
const UNSET: u8 = b'#';
/// It has a token and an empty square in each row, and no symmetry.
pub const SAMPLE: Grid = *b"OX__O_X__";

impl Marks {
    /// Empty is what `clear_table` leaves in most squares, and the tokens are those that
    /// `display_table` shows as O and X.
    pub fn find(probe: &mut Probe<'_>) -> Checked<Self> {
        let cleared = cleared(probe)?.unwrap_or([UNSET; 9]);
        let set = cleared.into_iter().filter(|&square| square != UNSET);
        let commonest =
            set.max_by_key(|square| cleared.iter().filter(|other| *other == square).count());
        let usual = Self { empty: commonest.unwrap_or(b'_'), tokens: *b"OX" };
        for tokens in [*b"OX", [1, 2], *b"12", *b"ox"] {
            let marks = Self { tokens, ..usual };
            let answer = probe.ask(|| format!("display_table({})", marks.typed(SAMPLE)))?;
            if shown_in(&answer.printed).replace('_', "") == "OXOX" {
                return Ok(marks);
            }
        }
        Ok(usual)
    }

    pub fn typed(self, grid: Grid) -> String {
        typed(grid.map(|square| match square {
            b'O' => self.tokens[0],
            b'X' => self.tokens[1],
            _ => self.empty,
        }))
    }

    /// The board after a call that was given `before`.
    pub fn after(self, answer: &Answer, before: Grid) -> Checked<Grid> {
        let stored = stored_in(answer.returned()?.1);
        Ok(stored.map_or(before, |stored| stored.map(|square| self.meaning(square))))
    }

    fn meaning(self, square: u8) -> u8 {
        let meanings = [(self.tokens[0], b'O'), (self.tokens[1], b'X'), (self.empty, b'_')];
        meanings
            .into_iter()
            .find(|(stored, _)| *stored == square)
            .map_or(b'?', |(_, meaning)| meaning)
    }
}

/// What `clear_table` leaves in each square, with [`UNSET`] where it leaves it alone. `None` if it
/// cannot be called.
pub fn cleared(probe: &mut Probe<'_>) -> Checked<Option<[u8; 9]>> {
    let answer = probe.ask(|| format!("clear_table({})", typed([UNSET; 9])))?;
    let Ending::Returned { changes, .. } = &answer.ending else { return Ok(None) };
    Ok(Some(stored_in(changes).unwrap_or([UNSET; 9])))
}

/// The squares in the lines of `printed` that are rows of a board.
pub fn shown_in(printed: &str) -> String {
    let lines = printed.split(['\n', ':']).map(str::to_uppercase);
    let rows = lines.filter(|line| line.chars().all(|c| !c.is_alphabetic() || "OX".contains(c)));
    rows.flat_map(|row| row.chars().filter(|&c| "OX_".contains(c)).collect::<Vec<_>>()).collect()
}

fn typed(squares: [u8; 9]) -> String {
    let rows = squares.chunks(3).map(|row| {
        format!("[{}]", row.iter().map(|&square| literal(square)).collect::<Vec<_>>().join(","))
    });
    format!("[{}]", rows.collect::<Vec<_>>().join(","))
}

pub fn literal(square: u8) -> String {
    let is_plain = (b' '..=b'~').contains(&square) && !b"'\\".contains(&square);
    if is_plain { format!("'{}'", square as char) } else { square.to_string() }
}

/// The board that a reply says has changed.
fn stored_in(changes: &str) -> Option<[u8; 9]> {
    let board = changes.split("; ").find_map(|change| change.split_once(" is now [["))?.1;
    let squares: Vec<u8> =
        reply_tokens(board).filter_map(|token| value_of(token.as_str())).collect();
    squares.try_into().ok()
}

fn value_of(token: &str) -> Option<u8> {
    match token.strip_prefix('\'').map(|it| it.trim_end_matches('\'').as_bytes()) {
        Some([b'\\', b'x', digits @ ..]) => {
            u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
        }
        Some(br"\0") => Some(0),
        Some([.., last]) => Some(*last),
        _ => token.parse::<i64>().ok().map(|number| number as u8),
    }
}
