//! The functions that take a move as well as a board.

use super::checks::{DRAWN, Functions, WON, relies_on, wrong};
use super::grid::{EMPTY, Grid, SAMPLE, drawn, literal, with};
use super::probe::{Answer, Checked, Ending, Stop};

/// The orders in which the board, the row, the column and the token may be given.
const ORDERS: [&str; 6] = ["brct", "btrc", "rcbt", "rctb", "tbrc", "trcb"];

/// How one student's `update_table` is called.
struct Update {
    order: &'static str,
    /// What it is given for each player.
    tokens: [String; 2],
}

/// The square at this row and column, if they are counted from `base` and are on the board.
fn square_at((row, column): (i32, i32), base: i32) -> Option<usize> {
    let is_on_board = [row, column].iter().all(|index| (base..base + 3).contains(index));
    is_on_board.then(|| ((row - base) * 3 + column - base) as usize)
}

impl Functions<'_> {
    fn call_with(
        &mut self,
        name: &str,
        order: &str,
        grid: Grid,
        (row, column): (i32, i32),
        token: &str,
    ) -> Checked<Answer> {
        self.probe.ask(|| {
            let arguments = order.chars().map(|letter| match letter {
                'b' => self.marks.typed(grid),
                'r' => row.to_string(),
                'c' => column.to_string(),
                _ => token.to_owned(),
            });
            format!("{name}({})", arguments.collect::<Vec<_>>().join(", "))
        })
    }

    /// It may count from 0 or from 1, and is held to the one that it comes nearer to.
    pub fn check_legal_option(&mut self) -> Checked {
        const NAME: &str = "check_legal_option";
        let is_board_last =
            matches!(self.call_with(NAME, "brc", EMPTY, (1, 1), "")?.ending, Ending::Refused(_));
        let order = if is_board_last { "rcb" } else { "brc" };
        let near = (0..4).flat_map(|row| (0..4).map(move |column| (row, column)));
        let beyond = [(-1, 1), (1, -1), (4, 1), (1, 4)].map(|place| (EMPTY, place));
        let questions = [EMPTY, SAMPLE]
            .into_iter()
            .flat_map(|grid| near.clone().map(move |place| (grid, place)));
        let mut mistakes = [Vec::new(), Vec::new()];
        for (grid, place) in questions.chain(beyond) {
            let is_allowed = self.call_with(NAME, order, grid, place, "")?.is_true()?;
            for base in [0, 1] {
                if is_allowed != square_at(place, base).is_some_and(|square| grid[square] == b'_') {
                    mistakes[base as usize].push((grid, place, is_allowed));
                }
            }
        }
        let base = usize::from(mistakes[1].len() < mistakes[0].len());
        let Some(&(grid, place, is_allowed)) = mistakes[base].first() else { return Ok(()) };
        // The report shows the last call.
        self.call_with(NAME, order, grid, place, "")?;
        let (row, column) = place;
        wrong(format!(
            "For row {row} and column {column} of the board {}, counted from {base}, it should return {}.",
            drawn(grid),
            !is_allowed
        ))
    }

    pub fn update_table(&mut self) -> Checked {
        let (update, base) = self.find_update()?;
        for square in 0..9 {
            let place = (square as i32 / 3 + base, square as i32 % 3 + base);
            let before = with(SAMPLE, square, b'_');
            let expected = with(before, square, b"OX"[square % 2]);
            let after = self.updated(&update, before, place, square % 2)?;
            if after != expected {
                return wrong(format!(
                    "The board should now be {}, and is {}.",
                    drawn(expected),
                    drawn(after)
                ));
            }
        }
        Ok(())
    }

    fn updated(
        &mut self,
        update: &Update,
        grid: Grid,
        place: (i32, i32),
        player: usize,
    ) -> Checked<Grid> {
        let answer =
            self.call_with("update_table", update.order, grid, place, &update.tokens[player])?;
        self.marks.after(&answer, grid)
    }

    /// The first way of calling it that puts both tokens where they belong, and the index that it counts from.
    fn find_update(&mut self) -> Checked<(Update, i32)> {
        let forms = [
            self.marks.tokens.map(literal),
            ["'O'", "'X'"].map(String::from),
            ["1", "2"].map(String::from),
            ["\"O\"", "\"X\""].map(String::from),
        ];
        let mut first_taken = None;
        for update in ORDERS
            .into_iter()
            .flat_map(|order| forms.clone().map(|tokens| Update { order, tokens }))
        {
            let first = match self.updated(&update, EMPTY, (1, 2), 0) {
                Err(Stop::Untested(_)) => continue,
                other => other?,
            };
            let base = [0, 1].into_iter().find(|&base| {
                square_at((1, 2), base).is_some_and(|it| first == with(EMPTY, it, b'O'))
            });
            match base {
                Some(base) if self.updated(&update, EMPTY, (1, 2), 1)?.contains(&b'X') => {
                    return Ok((update, base));
                }
                _ => first_taken = first_taken.or(Some((update, base.unwrap_or(0)))),
            }
        }
        first_taken.ok_or(Stop::Untested(
            "Not called: it does not take a board, a move and a token.".to_owned(),
        ))
    }

    pub fn generate_player2_move(&mut self) -> Checked {
        const NAME: &str = "generate_player2_move";
        self.need_move_helpers()?;
        let nearly_full =
            (0..9).map(|square| with(with(DRAWN, square, b'_'), (square + 4) % 9, b'_'));
        for grid in [SAMPLE].into_iter().chain(nearly_full) {
            relies_on("check_end_of_game", self.sees_end(grid))?;
            let answer = self.call_with(NAME, "brc", grid, (0, 0), "")?;
            let after = self.marks.after(&answer, grid)?;
            if !(0..9).any(|square| grid[square] == b'_' && after == with(grid, square, b'X')) {
                return wrong(format!(
                    "It should put one X on an empty square of {}, and leaves {}.",
                    drawn(grid),
                    drawn(after)
                ));
            }
        }
        self.rests_after_the_end(NAME)
    }

    pub fn get_player1_move(&mut self) -> Checked {
        const NAME: &str = "get_player1_move";
        self.need_move_helpers()?;
        relies_on("check_end_of_game", self.sees_end(SAMPLE))?;
        let mut answer = self.call_with(NAME, "brc", SAMPLE, (0, 0), "")?;
        let mut typed = "nothing";
        for next in ["1,2", "2,0", "3,1", "2,3"] {
            if answer.ending != Ending::WaitsForInput {
                answer.returned()?;
                return wrong(format!(
                    "On the board {}, it should ask for a move after {typed} is typed, and returns.",
                    drawn(SAMPLE)
                ));
            }
            answer = self.probe.ask(|| next.to_owned())?;
            typed = next;
        }
        let expected = with(SAMPLE, 5, b'O');
        if answer.ending == Ending::WaitsForInput || self.marks.after(&answer, SAMPLE)? != expected
        {
            return wrong(format!(
                "After 2,3 is typed, it should return with the board {}.",
                drawn(expected)
            ));
        }
        self.rests_after_the_end(NAME)
    }

    fn need_move_helpers(&mut self) -> Checked {
        relies_on("check_legal_option", self.check_legal_option())?;
        relies_on("update_table", self.update_table())
    }

    fn rests_after_the_end(&mut self, name: &str) -> Checked {
        relies_on("check_end_of_game", self.sees_end(WON))?;
        let answer = self.call_with(name, "brc", WON, (0, 0), "")?;
        if answer.ending == Ending::WaitsForInput || self.marks.after(&answer, WON)? != WON {
            return wrong(format!(
                "The game on the board {} is over, so it should do nothing.",
                drawn(WON)
            ));
        }
        Ok(())
    }
}
