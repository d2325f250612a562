//! Lab 6: two players at one keyboard.

use std::collections::VecDeque;
use std::io;

use super::board::{Board, Side};
use super::console::Console;

pub fn play(console: &mut impl Console) -> io::Result<()> {
    let mut board = Board::new(3);
    let mut words = VecDeque::new();
    let mut player = Side::First;
    while check_for_winner(&board).is_none() && !check_for_stalemate(&board) {
        console.print("The current state of the Tic-tac-toe Board:\n")?;
        print_board(console, &board)?;
        console.print(&format!("It is Player {}'s turn.\n", letter(player)))?;
        console.print("Please enter a valid position to play.\n")?;
        board.place(request_valid_input(console, &mut words, &board)?, player);
        player = player.other();
    }
    match check_for_winner(&board) {
        Some(winner) => console.print(&format!("Player {} wins!\n", letter(winner)))?,
        None => console.print("It's a draw!\n")?,
    }
    print_board(console, &board)
}

fn letter(player: Side) -> char {
    match player {
        Side::First => 'A',
        Side::Second => 'B',
    }
}

fn print_board(console: &mut impl Console, board: &Board) -> io::Result<()> {
    let mut text = String::from("\n");
    let mut position = 0;
    for row in board.rows() {
        for square in row {
            position += 1;
            let shown = square.map_or_else(|| position.to_string(), |player| letter(player).into());
            text += &format!(" {shown}");
        }
        text += "\n";
    }
    console.print(&(text + "\n"))
}

/// Gives the index of a free square. Like `scanf`, it takes several positions from one line, and
/// `words` holds those that are not used yet.
fn request_valid_input(
    console: &mut impl Console,
    words: &mut VecDeque<String>,
    board: &Board,
) -> io::Result<usize> {
    loop {
        if words.is_empty() {
            words.extend(console.read_line()?.split_ascii_whitespace().map(str::to_owned));
        }
        let index = words.pop_front().and_then(|word| word.parse::<usize>().ok()?.checked_sub(1));
        match index.filter(|&index| index < board.squares().len()) {
            Some(index) if board.is_free(index) => return Ok(index),
            Some(_) => {
                console.print("That position has already been played, please try again.\n")?
            }
            None => console.print("Invalid input, please try again.\n")?,
        }
    }
}

fn check_for_winner(board: &Board) -> Option<Side> {
    board.winner()
}

fn check_for_stalemate(board: &Board) -> bool {
    board.is_full()
}
