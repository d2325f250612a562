//! Lab 6's search: games that between them make every move from every position.

use std::collections::{BTreeMap, BTreeSet};

use super::board::{Board, Side};
use super::console::Retold;
use super::lab6::{self, Challenges};
use crate::dialogue::{Ending, Exchange, Input, Recording, Template, Transcript};
use crate::error::Result;
use crate::explore::{Search, Trial};
use crate::run::{Scripted, Tester};
use crate::sys::Launcher;
use crate::text::{decode, thousands};

const BATCH: usize = 200;
/// Values further off depend on the layout of memory, and are left to the assignment's advice.
const OFF_THE_BOARD: [&str; 4] = ["0", "10", "-1", "11"];

/// A position, and the square that is played from it.
type Move = (Board, usize);

#[derive(Default)]
pub struct Tour {
    /// The games that are still to be played, the next one last.
    games: Vec<Vec<Input>>,
    size: usize,
    /// What `games` was planned for.
    shorter_than: Option<usize>,
    played: usize,
    refusals: usize,
    moves: BTreeSet<Move>,
}

impl Tour {
    pub fn new() -> Self {
        let games = plan(usize::MAX);
        Self { size: games.len(), games, ..Self::default() }
    }
}

impl Search for Tour {
    fn next(&mut self, shorter_than: Option<usize>) -> Vec<Trial> {
        if let Some(lines) = shorter_than
            && shorter_than != self.shorter_than
        {
            self.games = if lines == 0 { Vec::new() } else { plan(lines - 1) };
            self.shorter_than = shorter_than;
        }
        let batch = self.games.split_off(self.games.len().saturating_sub(BATCH));
        batch
            .into_iter()
            .rev()
            .map(|inputs| Trial { inputs: Some(inputs), seed: 1, ..Trial::default() })
            .collect()
    }

    fn tester(&self, trial: &Trial, _: &Launcher) -> Result<Option<Box<dyn Tester + '_>>> {
        Ok(Some(Box::new(Scripted::from(transcript(trial.inputs.as_deref().unwrap_or_default())))))
    }

    fn saw(&mut self, run: &Recording) {
        let mut board = Board::new(3);
        for input in run.inputs() {
            let Input::Line(line) = input else { continue };
            match decode(line)
                .parse::<usize>()
                .ok()
                .and_then(|position| position.checked_sub(1))
                .filter(|&square| board.is_free(square))
            {
                Some(square) => {
                    self.moves.insert((board.clone(), square));
                    board = after(&board, square);
                }
                None => self.refusals += 1,
            }
        }
        self.played += 1;
    }

    fn coverage(&self) -> String {
        let positions: BTreeSet<Board> = self
            .moves
            .iter()
            .flat_map(|(board, square)| [board.clone(), after(board, *square)])
            .collect();
        let moves = thousands(self.moves.len());
        let positions = thousands(positions.len());
        let refusals = thousands(self.refusals);
        let games = thousands(self.played);
        format!(
            "{moves} moves between {positions} positions, with {refusals} invalid inputs, in {games} games"
        )
    }

    fn size(&self) -> Option<usize> {
        Some(self.size)
    }
}

/// What the reference game prints for these lines.
pub fn transcript(inputs: &[Input]) -> Transcript {
    let mut console = Retold::new(inputs.iter());
    let has_ended = lab6::play(
        &mut console,
        Challenges { play_again: false, computer: false, ask_size: false },
    )
    .is_ok();
    let typed = [None].into_iter().chain(inputs.iter().cloned().map(Some));
    let exchanges = typed.zip(console.output).map(|(typed, text)| Exchange {
        typed,
        stdout: Template::literal(text.as_bytes()),
        stderr: Template::default(),
    });
    Transcript::new(exchanges.collect(), if has_ended { Ending::Exit(None) } else { Ending::Stop })
}

fn after(board: &Board, square: usize) -> Board {
    let mut next = board.clone();
    next.place(
        square,
        if board.free_squares().count() % 2 == 1 { Side::First } else { Side::Second },
    );
    next
}

fn moves_from(board: &Board) -> Vec<Move> {
    if board.winner().is_some() {
        return Vec::new();
    }
    board.free_squares().map(|square| (board.clone(), square)).collect()
}

/// Games of up to `longest` moves that cover every move so near the start, the first one last.
///
/// Each starts from a move that is not yet made, and grows both ways by others where it can. The
/// sixth moves go first: no game has two, and there are most of them.
fn plan(longest: usize) -> Vec<Vec<Input>> {
    let mut turns = moves_by_turn(longest);
    let mut planner = Planner::new(&turns, longest);
    turns.sort_by_key(|moves| std::cmp::Reverse(moves.len()));
    let mut visited = BTreeSet::new();
    let mut games = Vec::new();
    for step in turns.iter().flatten() {
        if !planner.made.contains(step) {
            games.push(lines_for(&planner.game_through(step), &mut visited, longest));
        }
    }
    games.reverse();
    games
}

/// Every first move, then every second move, and so on for up to `longest` turns.
fn moves_by_turn(longest: usize) -> Vec<Vec<Move>> {
    let mut turns = Vec::new();
    let mut boards = BTreeSet::from([Board::new(3)]);
    while !boards.is_empty() && turns.len() < longest {
        let moves: Vec<Move> = boards.iter().flat_map(moves_from).collect();
        boards = moves.iter().map(|(board, square)| after(board, *square)).collect();
        turns.push(moves);
    }
    turns
}

struct Planner {
    /// The moves that lead to each position.
    ways_in: BTreeMap<Board, Vec<Move>>,
    /// The moves of the games that are planned so far.
    made: BTreeSet<Move>,
    longest: usize,
}

impl Planner {
    fn new(turns: &[Vec<Move>], longest: usize) -> Self {
        let mut ways_in = BTreeMap::<Board, Vec<Move>>::new();
        for (board, square) in turns.iter().flatten() {
            ways_in.entry(after(board, *square)).or_default().push((board.clone(), *square));
        }
        Self { ways_in, made: BTreeSet::new(), longest }
    }

    /// A game that has this move. All its moves then count as made.
    fn game_through(&mut self, step: &Move) -> Vec<Move> {
        let mut game = vec![step.clone()];
        while let Some(moves) = self.ways_in.get(&game[0].0)
            && let Some(earlier) = self.choose(moves)
        {
            game.insert(0, earlier);
        }
        while game.len() < self.longest
            && let Some((board, square)) = game.last()
            && let Some(later) = self.choose(&moves_from(&after(board, *square)))
        {
            game.push(later);
        }
        self.made.extend(game.iter().cloned());
        game
    }

    /// The first of `moves` that is not yet made, or else the first of all.
    fn choose(&self, moves: &[Move]) -> Option<Move> {
        moves.iter().min_by_key(|step| self.made.contains(step)).cloned()
    }
}

/// On the first visit to a position, a played square and a number off the board are tried, in
/// either order. Early in a game, where positions are few, every played square is.
/// A search for a shorter fault leaves them out, since they would use up its lines.
fn lines_for(game: &[Move], visited: &mut BTreeSet<Board>, longest: usize) -> Vec<Input> {
    let mut lines = Vec::new();
    for (board, square) in game {
        if longest == usize::MAX && visited.insert(board.clone()) {
            let visit = visited.len();
            let played = (0..9).filter(|&square| !board.is_free(square));
            let mut taken: Vec<_> = played.map(|square| (square + 1).to_string()).collect();
            if taken.len() > 3 {
                taken = vec![taken.swap_remove(visit / 8 % taken.len())];
            }
            taken.insert(visit % 2 * taken.len(), OFF_THE_BOARD[visit / 2 % 4].to_owned());
            lines.extend(taken);
        }
        lines.push((square + 1).to_string());
    }
    lines.into_iter().map(|line| Input::Line(line.into())).collect()
}
