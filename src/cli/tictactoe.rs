//! `tictactoe`

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use super::output::print_error;
use crate::error::Error;
use crate::games::project6::{self, Move};
use crate::games::{Board, Keyboard, RandomPlayer, lab6};

/// The reference games of two first-year C assignments.
#[derive(Parser)]
#[command(name = "tictactoe", version, after_help = "Example:\n  tictactoe project6")]
struct TicTacToe {
    #[command(subcommand)]
    game: Game,
}

#[derive(Subcommand)]
enum Game {
    /// Two players take turns, typing positions from 1 to 9
    #[command(after_help = "Example:\n  printf '1\\n4\\n2\\n5\\n3\\n' | tictactoe lab6")]
    Lab6 {
        /// Offer another game after each, and show a scoreboard at the end
        #[arg(long)]
        play_again: bool,
        /// Let the computer be Player B
        #[arg(long)]
        computer: bool,
        /// Ask for the size of the board
        #[arg(long)]
        ask_size: bool,
    },
    /// One player types moves as row,col against a computer that plays at random
    #[command(after_help = "Example:\n  tictactoe project6 --computer-moves 1,3 2,1")]
    Project6 {
        /// Repeat a game: the same seed and moves get the same replies
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
        /// The computer's first moves; after them it plays at random
        #[arg(long, value_name = "ROW,COL", num_args = 1.., value_parser = parse_move)]
        computer_moves: Vec<Move>,
        /// Offer another game after each
        #[arg(long)]
        play_again: bool,
    },
}

fn parse_move(text: &str) -> Result<Move, &'static str> {
    Move::parse(text)
        .filter(|chosen| chosen.square().is_some())
        .ok_or("write a row and a column from 1 to 3, as in 2,3")
}

/// Runs the `tictactoe` command with this process's arguments.
pub fn tictactoe() -> ExitCode {
    let game = TicTacToe::parse().game;
    let mut console = Keyboard::new(io::stdin().lock(), io::stdout().lock());
    let played = match game {
        Game::Lab6 { play_again, computer, ask_size } => {
            lab6::play(&mut console, lab6::Challenges { play_again, computer, ask_size })
        }
        Game::Project6 { seed, computer_moves, play_again } => {
            let mut computer = RandomPlayer::new(seed.unwrap_or_else(rand::random), computer_moves);
            project6::play(&mut console, &mut computer, &mut Board::new(project6::SIZE), play_again)
        }
    };
    let (message, status) = match played {
        Ok(()) => return ExitCode::SUCCESS,
        Err(error) => match error.kind() {
            ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
            ErrorKind::UnexpectedEof => ("the input ended before the game did".to_owned(), 1),
            ErrorKind::InvalidInput => (error.to_string(), 2),
            _ => (error.to_string(), 1),
        },
    };
    print_error(&Error::input(message));
    ExitCode::from(status)
}
