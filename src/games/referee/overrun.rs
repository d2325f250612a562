//! The computer moves once more after the game has ended.
//!
//! The handout's `main` gives Player 2 a turn after every move, so one missing `if` spoils each game that
//! Player 1 ends. That is one bug, and its cases together cost no more than a quarter of the total.
//!
//! A program that cannot see a win moves on too. It differs in that it then goes on asking, or names
//! the wrong result, for a board that it has printed itself.

use super::reenact::Reenactment;
use crate::dialogue::Outcome;
use crate::games::board::{Board, Side};
use crate::games::project6::{SIZE, check_end_of_game};
use crate::judge::Share;

/// About what the games that Player 1 wins before the ninth move are worth.
pub fn ceiling() -> Share {
    Share::less(75)
}

pub fn is_shown_by(game: &Reenactment<'_>, outcome: Outcome) -> bool {
    let last = &game.printed[game.reference.len() - 1];
    let true_board = game.board.squares();
    if !check_end_of_game(&game.board) || game.board.winner() == Some(Side::Second) {
        return false;
    }
    match &last.boards()[..] {
        // It looks for a free square for ever.
        [only] if only == true_board => {
            outcome.is_hang() && game.board.free_squares().next().is_none()
        }
        [first, second] if first == true_board && second.len() == first.len() => {
            let changed = (0..first.len()).filter(|&square| first[square] != second[square]);
            let is_one_move = match changed.collect::<Vec<_>>()[..] {
                [] => true,
                [square] => second[square] == Some(Side::Second),
                _ => false,
            };
            let is_sound = matches!(outcome, Outcome::Exited(_) | Outcome::StillAsking);
            is_one_move && is_sound && results_for(second).contains(&last.results())
        }
        _ => false,
    }
}

/// Each list of results that a right program could state for these squares. `None` is a draw.
fn results_for(squares: &[Option<Side>]) -> Vec<Vec<Option<Side>>> {
    let winners = [Side::First, Side::Second].into_iter().filter(|&side| {
        let mut alone = Board::new(SIZE);
        for square in (0..squares.len()).filter(|&square| squares[square] == Some(side)) {
            alone.place(square, side);
        }
        alone.winner().is_some()
    });
    let wins: Vec<_> = winners.map(|side| vec![Some(side)]).collect();
    match (wins.is_empty(), squares.contains(&None)) {
        (false, _) => wins,
        (true, false) => vec![vec![None]],
        (true, true) => vec![Vec::new()],
    }
}
