//! Lab 6's computer player, from the handout's challenge.

use super::board::{Board, Side};

/// With no more free squares than this, every game from here is searched.
const SEARCHABLE: usize = 9;

/// The square to play, or `None` on a full board. On 3×3 it never loses.
pub fn choose(board: &Board, side: Side) -> Option<usize> {
    if board.free_squares().count() <= SEARCHABLE {
        board
            .free_squares()
            .max_by_key(|&square| searched_value(&mut board.clone(), square, side, -100, 100))
    } else {
        board.free_squares().max_by_key(|&square| estimated_value(board, square, side))
    }
}

/// What playing `square` leads to with best play: above 0 a win, and the sooner the more. It is
/// exact only between `low` and `high`.
fn searched_value(board: &mut Board, square: usize, side: Side, low: i32, high: i32) -> i32 {
    board.place(square, side);
    let replies: Vec<usize> = board.free_squares().collect();
    let mut value = if replies.is_empty() { 0 } else { high };
    if board.winner().is_some() {
        value = 1 + replies.len() as i32;
    } else {
        for reply in replies {
            value = value.min(-searched_value(board, reply, side.other(), -value, -low));
            if value <= low {
                break;
            }
        }
    }
    board.clear(square);
    value
}

/// For large boards. A line that only one side has played in counts for more the fuller it is, so
/// a win comes first and a block next.
fn estimated_value(board: &Board, square: usize, side: Side) -> u64 {
    let through = board.lines().filter(|line| line.clone().any(|other| other == square));
    through.map(|line| line_value(board, line, side)).sum()
}

fn line_value(board: &Board, line: impl Iterator<Item = usize> + Clone, side: Side) -> u64 {
    let squares = line.map(|square| board.squares()[square]);
    let ours = squares.clone().filter(|&held| held == Some(side)).count() as u32;
    let theirs = squares.filter(|&held| held == Some(side.other())).count() as u32;
    if theirs == 0 {
        4 * 16_u64.pow(ours)
    } else if ours == 0 {
        16_u64.pow(theirs)
    } else {
        0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays every game that Player A can from here, and counts them.
    fn never_loses(board: &Board) -> usize {
        let after = |square| {
            let mut board = board.clone();
            board.place(square, Side::First);
            assert_eq!(board.winner(), None, "{board:?}");
            choose(&board, Side::Second).inspect(|&reply| board.place(reply, Side::Second));
            if board.winner().is_some() || board.is_full() { 1 } else { never_loses(&board) }
        };
        board.free_squares().map(after).sum()
    }

    #[test]
    fn it_loses_no_game_on_three_by_three() {
        assert!(never_loses(&Board::new(3)) > 400);
    }

    #[test]
    fn on_a_large_board_it_wins_if_it_can_and_else_blocks() {
        let mut board = Board::new(12);
        (0..11).for_each(|column| board.place(column, Side::First));
        assert_eq!(choose(&board, Side::Second), Some(11));
        (0..11).for_each(|column| board.place(24 + column, Side::Second));
        assert_eq!(choose(&board, Side::Second), Some(35));
    }
}
