//! What went wrong in a game, in the game's own terms.

use super::reenact::Reenactment;
use crate::games::board::Side;
use crate::games::project6::check_end_of_game;

/// For a program that runs out of time in the computer's turn.
pub const STUCK: &str = "It was Player 2's turn. Check that its loop can reach every free square.";

pub const GAME_OVER: &str = "Player 2 must not move once the game is over.";

/// A remark on the last exchange, if a rule of the game was broken there.
pub fn on_last_exchange(game: &Reenactment<'_>) -> Option<&'static str> {
    let last = game.reference.len() - 1;
    let boards = game.printed[last].boards();
    if game.was_refusal(last) {
        if game.program_refused(last) {
            return None;
        }
        return Some(
            "A square that is off the board or taken was not refused. Ask again, and change nothing.",
        );
    }
    let true_board = game.board.squares();
    let is_new_game = held(true_board, Side::First).is_empty();
    if is_new_game {
        return None;
    }
    let first = boards.first()?;
    let latest = boards.last()?;
    if held(first, Side::First) != held(true_board, Side::First) {
        Some(
            "The board must show an O on each square that was typed, as row,col from 1, and on no other.",
        )
    } else if held(latest, Side::Second).len() <= held(true_board, Side::Second).len() {
        game.guessed.then_some(
            "The game was not over, so Player 2 had to take a free square. Any would do: the \
             expected lines show the first.",
        )
    } else if check_end_of_game(&game.board) {
        Some(
            "The game was over, and the program went on as if it were not. Check how it finds the end.",
        )
    } else {
        Some("Player 2 takes only one square in each turn.")
    }
}

fn held(squares: &[Option<Side>], side: Side) -> Vec<usize> {
    (0..squares.len()).filter(|&square| squares[square] == Some(side)).collect()
}
