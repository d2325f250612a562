//! Project 6's computer player.

use std::collections::VecDeque;
use std::io;

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

use super::board::Board;
use super::project6::{Computer, Move, SIZE, check_legal_option};

pub struct RandomPlayer {
    /// A named generator, because users keep seeds and `StdRng` changes between releases.
    generator: ChaCha8Rng,
    script: VecDeque<Move>,
}

impl RandomPlayer {
    /// It plays the moves of `script` first.
    pub fn new(seed: u64, script: Vec<Move>) -> Self {
        Self { generator: ChaCha8Rng::seed_from_u64(seed), script: script.into() }
    }

    /// A remainder, as in C: rand's range sampling also changes between releases.
    fn draw(&mut self) -> i64 {
        i64::from(self.generator.next_u32() % SIZE as u32) + 1
    }
}

impl Computer for RandomPlayer {
    fn choose(&mut self, board: &Board) -> io::Result<Move> {
        match self.script.pop_front() {
            Some(scripted) if check_legal_option(board, scripted) => Ok(scripted),
            Some(taken) => {
                let why = format!("the computer cannot play {taken}: that square is taken");
                Err(io::Error::new(io::ErrorKind::InvalidInput, why))
            }
            None => loop {
                let drawn = Move { row: self.draw(), col: self.draw() };
                if check_legal_option(board, drawn) {
                    return Ok(drawn);
                }
            },
        }
    }
}
