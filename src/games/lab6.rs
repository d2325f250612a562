//! Lab 6: two players at one keyboard.

use std::collections::VecDeque;
use std::io;
use std::ops::RangeInclusive;

use super::board::{Board, Side};
use super::console::Console;
use super::strategist;

/// The handout's three challenges.
#[derive(Clone, Copy)]
pub struct Challenges {
    pub play_again: bool,
    pub computer: bool,
    pub ask_size: bool,
}

const SIZES: RangeInclusive<usize> = 3..=15;

pub fn play(console: &mut impl Console, challenges: Challenges) -> io::Result<()> {
    let mut game = Game { console, words: VecDeque::new() };
    let size = if challenges.ask_size { game.request_size()? } else { 3 };
    let mut results = vec![game.play_once(size, challenges.computer)?];
    if !challenges.play_again {
        return Ok(());
    }
    while game.console.wants_another_game()? {
        results.push(game.play_once(size, challenges.computer)?);
    }
    let a = count_results(&results, Some(Side::First));
    let b = count_results(&results, Some(Side::Second));
    let draws = count_results(&results, None);
    game.console.print(&format!("Player A wins: {a}\nPlayer B wins: {b}\nDraws: {draws}\n"))
}

fn count_results(results: &[Option<Side>], winner: Option<Side>) -> usize {
    results.iter().filter(|&&result| result == winner).count()
}

struct Game<'a, C> {
    console: &'a mut C,
    /// Like `scanf`, the game takes several numbers from one line. These are not used yet.
    words: VecDeque<String>,
}

impl<C: Console> Game<'_, C> {
    /// Gives the winner.
    fn play_once(&mut self, size: usize, against_computer: bool) -> io::Result<Option<Side>> {
        let mut board = Board::new(size);
        let mut player = Side::First;
        while check_for_winner(&board).is_none() && !check_for_stalemate(&board) {
            self.console.print("The current state of the Tic-tac-toe Board:\n")?;
            self.print_board(&board)?;
            self.console.print(&format!("It is Player {}'s turn.\n", letter(player)))?;
            let is_computer = against_computer && player == Side::Second;
            if is_computer && let Some(index) = strategist::choose(&board, player) {
                self.console.print(&format!("Player B plays position {}.\n", index + 1))?;
                board.place(index, player);
            } else {
                self.console.print("Please enter a valid position to play.\n")?;
                board.place(self.request_valid_input(&board)?, player);
            }
            player = player.other();
        }
        let winner = check_for_winner(&board);
        match winner {
            Some(winner) => self.console.print(&format!("Player {} wins!\n", letter(winner)))?,
            None => self.console.print("It's a draw!\n")?,
        }
        self.print_board(&board)?;
        self.words.clear();
        Ok(winner)
    }

    fn print_board(&mut self, board: &Board) -> io::Result<()> {
        let width = board.squares().len().to_string().len();
        let mut text = String::from("\n");
        let mut position = 0;
        for row in board.rows() {
            for square in row {
                position += 1;
                let shown =
                    square.map_or_else(|| position.to_string(), |player| letter(player).into());
                text += &format!(" {shown:>width$}");
            }
            text += "\n";
        }
        self.console.print(&(text + "\n"))
    }

    /// Gives the index of a free square.
    fn request_valid_input(&mut self, board: &Board) -> io::Result<usize> {
        loop {
            let index = self.request_number(1..=board.squares().len())? - 1;
            if board.is_free(index) {
                return Ok(index);
            }
            self.console.print("That position has already been played, please try again.\n")?;
        }
    }

    fn request_size(&mut self) -> io::Result<usize> {
        let least = SIZES.start();
        let most = SIZES.end();
        self.console
            .print(&format!("Please enter the size of the board, from {least} to {most}.\n"))?;
        self.request_number(SIZES)
    }

    fn request_number(&mut self, range: RangeInclusive<usize>) -> io::Result<usize> {
        loop {
            if self.words.is_empty() {
                self.words
                    .extend(self.console.read_line()?.split_ascii_whitespace().map(str::to_owned));
            }
            match self.words.pop_front().and_then(|word| word.parse().ok()) {
                Some(number) if range.contains(&number) => return Ok(number),
                _ => self.console.print("Invalid input, please try again.\n")?,
            }
        }
    }
}

fn letter(player: Side) -> char {
    match player {
        Side::First => 'A',
        Side::Second => 'B',
    }
}

fn check_for_winner(board: &Board) -> Option<Side> {
    board.winner()
}

fn check_for_stalemate(board: &Board) -> bool {
    board.is_full()
}
