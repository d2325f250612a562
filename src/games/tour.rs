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
        if let Some(lines) = shorter_than.filter(|_| shorter_than != self.shorter_than) {
            (self.games, self.shorter_than) =
                (if lines == 0 { Vec::new() } else { plan(lines - 1) }, shorter_than);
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
        let [moves, positions, refusals, games] =
            [self.moves.len(), positions.len(), self.refusals, self.played].map(thousands);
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
    let exchange = |(typed, text): (_, String)| Exchange {
        typed,
        stdout: Template::literal(text.as_bytes()),
        stderr: Template::default(),
    };
    Transcript::new(
        typed.zip(console.output).map(exchange).collect(),
        if has_ended { Ending::Exit(None) } else { Ending::Stop },
    )
}

fn after(board: &Board, square: usize) -> Board {
    let mut next = board.clone();
    next.place(
        square,
        if board.free_squares().count() % 2 == 1 { Side::First } else { Side::Second },
    );
    next
}

fn open_squares(board: &Board) -> Vec<usize> {
    if board.winner().is_some() { Vec::new() } else { board.free_squares().collect() }
}

/// Games of up to `longest` moves that cover every move so near the start, the first one last.
///
/// Each starts from a move that is not yet made, and grows both ways by others where it can. The
/// sixth moves go first: no game has two, and there are most of them.
fn plan(longest: usize) -> Vec<Vec<Input>> {
    let (mut layers, mut ways_in) = (Vec::<Vec<Move>>::new(), BTreeMap::<Board, Vec<Move>>::new());
    let mut boards = BTreeSet::from([Board::new(3)]);
    while !boards.is_empty() && layers.len() < longest {
        let moves: Vec<Move> = boards
            .iter()
            .flat_map(|board| open_squares(board).into_iter().map(|square| (board.clone(), square)))
            .collect();
        moves
            .iter()
            .for_each(|step| ways_in.entry(after(&step.0, step.1)).or_default().push(step.clone()));
        boards = moves.iter().map(|(board, square)| after(board, *square)).collect();
        layers.push(moves);
    }
    layers.sort_by_key(|moves| std::cmp::Reverse(moves.len()));
    let (mut made, mut games) = (BTreeSet::new(), Vec::new());
    for seed in layers.iter().flatten() {
        if made.contains(seed) {
            continue;
        }
        let best = |moves: Vec<Move>| moves.into_iter().min_by_key(|step| made.contains(step));
        let mut game = vec![seed.clone()];
        while let Some(earlier) = ways_in.get(&game[0].0).cloned().and_then(best) {
            game.insert(0, earlier);
        }
        while let Some(board) = game
            .last()
            .filter(|_| game.len() < longest)
            .map(|(board, square)| after(board, *square))
            && let Some(later) = best(
                open_squares(&board).into_iter().map(|square| (board.clone(), square)).collect(),
            )
        {
            game.push(later);
        }
        made.extend(game.iter().cloned());
        games.push(game);
    }
    let mut visited = BTreeSet::new();
    let mut games: Vec<_> = games.iter().map(|game| spell(game, &mut visited, longest)).collect();
    games.reverse();
    games
}

/// On the first visit to a position, a played square and a number off the board are tried, in
/// either order. Early in a game, where positions are few, every played square is.
/// A search for a shorter fault leaves them out, since they would use up its lines.
fn spell(game: &[Move], visited: &mut BTreeSet<Board>, longest: usize) -> Vec<Input> {
    let mut lines = Vec::new();
    for (board, square) in game {
        if longest == usize::MAX && visited.insert(board.clone()) {
            let (visit, played) = (visited.len(), (0..9).filter(|&square| !board.is_free(square)));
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
