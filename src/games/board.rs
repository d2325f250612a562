//! The board that both games share. Squares are numbered from 0, row by row.

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    First,
    Second,
}

impl Side {
    pub fn other(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    size: usize,
    squares: Vec<Option<Side>>,
}

impl Board {
    pub fn new(size: usize) -> Self {
        Self { size, squares: vec![None; size * size] }
    }

    pub fn squares(&self) -> &[Option<Side>] {
        &self.squares
    }

    pub fn rows(&self) -> impl Iterator<Item = &[Option<Side>]> {
        self.squares.chunks(self.size)
    }

    /// A square that is off the board is not free.
    pub fn is_free(&self, square: usize) -> bool {
        self.squares.get(square) == Some(&None)
    }

    pub fn place(&mut self, square: usize, side: Side) {
        self.squares[square] = Some(side);
    }

    pub fn clear(&mut self, square: usize) {
        self.squares[square] = None;
    }

    pub fn free_squares(&self) -> impl Iterator<Item = usize> {
        (0..self.squares.len()).filter(|&square| self.is_free(square))
    }

    pub fn is_full(&self) -> bool {
        !self.squares.contains(&None)
    }

    /// The squares of each row, each column and both diagonals.
    pub fn lines(
        &self,
    ) -> impl Iterator<Item = impl Iterator<Item = usize> + Clone + use<>> + use<> {
        let n = self.size;
        let rows = (0..n).map(move |row| (row * n, 1));
        let columns = (0..n).map(move |column| (column, n));
        let starts_and_steps = rows.chain(columns).chain([(0, n + 1), (n - 1, n - 1)]);
        starts_and_steps.map(move |(start, step)| (0..n).map(move |index| start + index * step))
    }

    pub fn winner(&self) -> Option<Side> {
        self.lines().find_map(|mut line| {
            let side = self.squares[line.next()?]?;
            line.all(|square| self.squares[square] == Some(side)).then_some(side)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    /// Counts the games from here, and collects every position on the way.
    fn games(board: &Board, side: Side, positions: &mut HashSet<Board>) -> usize {
        positions.insert(board.clone());
        if board.winner().is_some() || board.is_full() {
            return 1;
        }
        let after = |square| {
            let mut next = board.clone();
            next.place(square, side);
            games(&next, side.other(), positions)
        };
        board.free_squares().map(after).sum()
    }

    #[test]
    fn the_game_has_its_known_size() {
        let mut positions = HashSet::new();
        assert_eq!(games(&Board::new(3), Side::First, &mut positions), 255_168);
        assert_eq!(positions.len(), 5478);
    }
}
