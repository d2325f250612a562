//! Project 6: one player against the computer.

use std::fmt::{self, Display};
use std::io;

use super::board::{Board, Side};
use super::console::Console;

pub const SIZE: usize = 3;
pub const PROMPT: &str = "Player 1 enter your selection [row, col]: ";
pub const COMPUTER_WINS: &str = "Congratulations, Player 2 wins!\n";

/// Player 2.
pub trait Computer {
    /// The board has a free square.
    fn choose(&mut self, board: &Board) -> io::Result<Move>;
}

/// A row and a column as they are typed, counted from 1. It may be off the board.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Move {
    pub row: i64,
    pub col: i64,
}

impl Move {
    pub fn parse(text: &str) -> Option<Self> {
        let (row, col) = text.split_once(',')?;
        Some(Self { row: row.trim().parse().ok()?, col: col.trim().parse().ok()? })
    }

    pub fn to(square: usize) -> Self {
        Self { row: (square / SIZE + 1) as i64, col: (square % SIZE + 1) as i64 }
    }

    pub fn square(self) -> Option<usize> {
        Some(index(self.row)? * SIZE + index(self.col)?)
    }
}

/// A row or a column counted from 0, if it is on the board.
fn index(typed: i64) -> Option<usize> {
    usize::try_from(typed).ok()?.checked_sub(1).filter(|&index| index < SIZE)
}

impl Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row, self.col)
    }
}

/// The handout's `main`, and with `play_again` its challenge.
pub fn play(
    console: &mut impl Console,
    computer: &mut impl Computer,
    board: &mut Board,
    play_again: bool,
) -> io::Result<()> {
    loop {
        clear_table(board);
        display_table(console, board)?;
        while !check_end_of_game(board) {
            get_player1_move(console, board)?;
            generate_player2_move(console, board, computer)?;
        }
        print_winner(console, board)?;
        if !play_again || !console.wants_another_game()? {
            return Ok(());
        }
    }
}

fn clear_table(board: &mut Board) {
    *board = Board::new(SIZE);
}

fn display_table(console: &mut impl Console, board: &Board) -> io::Result<()> {
    let rows = board.rows().map(|row| row.iter().map(token).collect::<Vec<_>>().join(" ") + "\n");
    console.print(&format!("The current state of the game is:\n{}", rows.collect::<String>()))
}

fn token(square: &Option<Side>) -> &'static str {
    match square {
        None => "_",
        Some(Side::First) => "O",
        Some(Side::Second) => "X",
    }
}

fn check_table_full(board: &Board) -> bool {
    board.is_full()
}

fn update_table(board: &mut Board, chosen: Move, player: Side) {
    if let Some(square) = chosen.square() {
        board.place(square, player);
    }
}

pub fn check_legal_option(board: &Board, chosen: Move) -> bool {
    chosen.square().is_some_and(|square| board.is_free(square))
}

fn check_three_in_a_row(board: &Board) -> Option<Side> {
    board.winner()
}

pub fn check_end_of_game(board: &Board) -> bool {
    check_three_in_a_row(board).is_some() || check_table_full(board)
}

fn get_player1_move(console: &mut impl Console, board: &mut Board) -> io::Result<()> {
    let chosen = loop {
        console.print(PROMPT)?;
        match Move::parse(&console.read_line()?) {
            Some(chosen) if check_legal_option(board, chosen) => break chosen,
            _ => {}
        }
    };
    update_table(board, chosen, Side::First);
    display_table(console, board)
}

fn generate_player2_move(
    console: &mut impl Console,
    board: &mut Board,
    computer: &mut impl Computer,
) -> io::Result<()> {
    if check_end_of_game(board) {
        return Ok(());
    }
    let chosen = computer.choose(board)?;
    update_table(board, chosen, Side::Second);
    console.print(&format!("Player 2 has entered [row, col]: {chosen}\n"))?;
    display_table(console, board)
}

fn print_winner(console: &mut impl Console, board: &Board) -> io::Result<()> {
    console.print(match check_three_in_a_row(board) {
        Some(Side::First) => "Congratulations, Player 1 wins!\n",
        Some(Side::Second) => COMPUTER_WINS,
        None => "Game over, no player wins.\n",
    })
}
