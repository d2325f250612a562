//! The functions that take only a board.

use super::grid::{self, EMPTY, Grid, Marks, SAMPLE, drawn, shown_in, with};
use super::probe::{Answer, Checked, Probe, Stop};
use crate::judge::{Policy, statements};

pub const DRAWN: Grid = *b"OXOOXXXOO";
pub const WON: Grid = *b"OOOXX____";
const LOST: Grid = *b"OO_XXXO__";
const WON_WHEN_FULL: Grid = *b"OXOXOXXOO";
const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

/// One student's functions, once it is known what their squares hold.
pub struct Functions<'a> {
    pub probe: Probe<'a>,
    pub marks: Marks,
    pub policy: &'a Policy,
}

pub fn wrong<T>(sentence: String) -> Checked<T> {
    Err(Stop::Wrong(sentence))
}

/// What is wrong is then another function's fault.
pub fn relies_on(name: &str, checked: Checked) -> Checked {
    match checked {
        Err(Stop::Wrong(_)) => Err(Stop::Untested(format!("Not tested until {name} is right."))),
        Err(Stop::Untested(_)) => Ok(()),
        other => other,
    }
}

impl Functions<'_> {
    fn call(&mut self, name: &str, grid: Grid) -> Checked<Answer> {
        self.probe.ask(|| format!("{name}({})", self.marks.typed(grid)))
    }

    pub fn clear_table(&mut self) -> Checked {
        let untested = Stop::Untested("Not called: it does not take a board.".to_owned());
        let squares = grid::cleared(&mut self.probe)?.ok_or(untested)?;
        match squares.iter().position(|&square| square != self.marks.empty) {
            Some(square) => {
                wrong(format!("It does not empty board[{}][{}].", square / 3, square % 3))
            }
            None => Ok(()),
        }
    }

    pub fn display_table(&mut self) -> Checked {
        for grid in [SAMPLE, DRAWN] {
            let answer = self.call("display_table", grid)?;
            answer.returned()?;
            if shown_in(&answer.printed).as_bytes() != grid {
                return wrong(format!("It should show the rows {}.", drawn(grid)));
            }
        }
        Ok(())
    }

    pub fn check_table_full(&mut self) -> Checked {
        let with_a_gap = (0..9).map(|square| with(DRAWN, square, b'_'));
        [DRAWN, EMPTY].into_iter().chain(with_a_gap).try_for_each(|grid| self.is_full(grid))
    }

    fn is_full(&mut self, grid: Grid) -> Checked {
        let is_full = !grid.contains(&b'_');
        if self.call("check_table_full", grid)?.is_true()? == is_full {
            return Ok(());
        }
        wrong(format!("For the board {}, it should return {is_full}.", drawn(grid)))
    }

    pub fn check_three_in_a_row(&mut self) -> Checked {
        endings().into_iter().chain(bent_lines()).try_for_each(|grid| self.finds_winner(grid))
    }

    fn finds_winner(&mut self, grid: Grid) -> Checked {
        let answer = self.call("check_three_in_a_row", grid)?;
        let value = answer.returned()?.0;
        let winner = winner(grid);
        if [winner.to_string(), format!(r"'\x0{winner}'")].iter().any(|right| right == value)
            || winner == 0 && !answer.is_true()?
        {
            return Ok(());
        }
        wrong(format!(
            "For the board {}, it returns {value}, and should return {winner}.",
            drawn(grid)
        ))
    }

    pub fn check_end_of_game(&mut self) -> Checked {
        endings().into_iter().try_for_each(|grid| self.sees_end(grid))
    }

    pub fn sees_end(&mut self, grid: Grid) -> Checked {
        let is_over = winner(grid) != 0 || !grid.contains(&b'_');
        if self.call("check_end_of_game", grid)?.is_true()? == is_over {
            return Ok(());
        }
        self.blame_helpers(grid)?;
        wrong(format!("For the board {}, it should return {is_over}.", drawn(grid)))
    }

    /// The manifest's facts say how each result may be worded.
    pub fn print_winner(&mut self) -> Checked {
        const RESULTS: [&str; 3] = ["draw", "player 1 wins", "player 2 wins"];
        for grid in [WON, LOST, DRAWN, WON_WHEN_FULL] {
            let answer = self.call("print_winner", grid)?;
            answer.returned()?;
            let stated = statements(&self.policy.facts, &answer.printed, true);
            let mut stated: Vec<_> =
                stated.iter().map(|it| &*it.fact.name).filter(|it| RESULTS.contains(it)).collect();
            stated.dedup();
            if stated != [RESULTS[winner(grid)]] {
                self.blame_helpers(grid)?;
                let result = ["no player wins", "Player 1 wins", "Player 2 wins"][winner(grid)];
                return wrong(format!(
                    "For the board {}, it should say only that {result}.",
                    drawn(grid)
                ));
            }
        }
        Ok(())
    }

    fn blame_helpers(&mut self, grid: Grid) -> Checked {
        relies_on("check_three_in_a_row", self.finds_winner(grid))?;
        relies_on("check_table_full", self.is_full(grid))
    }
}

/// As `check_three_in_a_row` gives it.
fn winner(grid: Grid) -> usize {
    let has_won = b"OX"
        .iter()
        .position(|&token| LINES.iter().any(|line| line.iter().all(|&it| grid[it] == token)));
    has_won.map_or(0, |index| index + 1)
}

/// Each line for each player, with the other's tokens first in the top squares and then in the bottom
/// ones, so that other lines are left empty. Then some boards on which nobody has won.
fn endings() -> Vec<Grid> {
    let mut grids = Vec::new();
    for line in LINES {
        for (own, other) in [(b'O', b'X'), (b'X', b'O')] {
            let won = line.iter().fold(EMPTY, |grid, &square| with(grid, square, own));
            let free: Vec<_> = (0..9).filter(|square| !line.contains(square)).collect();
            grids.extend(
                [&free[..2], &free[4..]]
                    .map(|pair| with(with(won, pair[0], other), pair[1], other)),
            );
        }
    }
    grids.extend([WON_WHEN_FULL, DRAWN, EMPTY, SAMPLE]);
    grids.extend((0..9).map(|square| with(DRAWN, square, b'_')));
    grids
}

/// Each three squares that are not a line, held by each player in turn.
fn bent_lines() -> Vec<Grid> {
    let sets = (0..512_u32).filter(|set| set.count_ones() == 3);
    let grids = sets.enumerate().map(|(number, set)| {
        std::array::from_fn(|square| if set >> square & 1 == 1 { b"OX"[number % 2] } else { b'_' })
    });
    grids.filter(|&grid| winner(grid) == 0).collect()
}
