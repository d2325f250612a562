//! What a case asks for, as the manifest words it. docs/assignments.md lists the forms.

pub use super::steer::Aim;
use super::steer::{ALL_SQUARES, LINES, Position, Squares};
use crate::error::{Error, Result};
use crate::games::board::Side;
use crate::games::project6::Move;

pub enum Goal {
    /// Type these, and stop at the board that shows the last.
    Type(Vec<Step>),
    /// Type these, and play the game out.
    TypeAndFinish(Vec<Step>),
    /// Play until each of these has come about.
    Reach(Vec<Aim>),
    /// Play until a game passes through this.
    Pass(Position),
    /// See the computer answer one move in two ways.
    Vary,
    /// Play this many games in one run.
    Replay(usize),
}

#[derive(Clone)]
pub enum Step {
    Text(String),
    FreeSquare,
    SquareOf(Side),
    /// Off the board, where a flat index would wrap onto a free square.
    OffBoard,
}

impl Goal {
    pub fn parse(text: &str) -> Result<Self> {
        let goal = match text {
            "see the computer vary its replies" => Some(Self::Vary),
            "play again twice, then quit" => Some(Self::Replay(3)),
            _ if text.starts_with("reach ") => Position::read(&text["reach ".len()..])
                .filter(|it| Position::all().contains(it))
                .map(Self::Pass),
            _ => match text.strip_prefix("type ") {
                Some(steps) => Some(match steps.strip_suffix(" then play on") {
                    Some(steps) => Self::TypeAndFinish(parse_steps(steps)?),
                    None => Self::Type(parse_steps(steps)?),
                }),
                None => {
                    let aims: Option<Vec<_>> =
                        text.split(';').map(|part| parse_aims(part.trim())).collect();
                    aims.map(|aims| Self::Reach(aims.concat()))
                }
            },
        };
        goal.ok_or_else(|| not_understood(text))
    }
}

fn not_understood(text: &str) -> Error {
    Error::input(format!("the referee does not understand `{text}`"))
        .help("write a goal such as \"win on the top row\" or \"type 2,0 then a free square\"")
}

fn parse_steps(text: &str) -> Result<Vec<Step>> {
    text.split(" then ").map(parse_step).collect()
}

fn parse_step(text: &str) -> Result<Step> {
    match text {
        "a free square" => Ok(Step::FreeSquare),
        "your own square" => Ok(Step::SquareOf(Side::First)),
        "the computer's square" => Ok(Step::SquareOf(Side::Second)),
        "a move off the board" => Ok(Step::OffBoard),
        _ if Move::parse(text).is_some() => Ok(Step::Text(text.to_owned())),
        _ => Err(not_understood(text)),
    }
}

/// A result, and then any clauses. One such as "on each line" multiplies the aims.
pub fn parse_aims(text: &str) -> Option<Vec<Aim>> {
    if text == "hold each bent line" {
        return Some(bent_lines());
    }
    let (result, mut rest) = text.split_at(text.find(' ').unwrap_or(text.len()));
    let result = match result {
        "win" => Some(Side::First),
        "lose" => Some(Side::Second),
        "draw" => None,
        _ => return None,
    };
    let mut aims = vec![Aim { result: Some(result), ..Aim::default() }];
    let clauses = clauses();
    while !rest.is_empty() {
        let (after, choices) =
            clauses.iter().find_map(|(words, aims)| Some((rest.strip_prefix(words)?, aims)))?;
        aims = aims.iter().flat_map(|aim| choices.iter().map(|more| aim.and(more))).collect();
        rest = after;
        if aims.len() > 200 {
            return None;
        }
    }
    Some(aims)
}

/// The words of each clause, and the aims that it stands for.
fn clauses() -> Vec<(String, Vec<Aim>)> {
    let mut clauses = vec![
        (" on the ninth move".to_owned(), vec![Aim { fills_board: true, ..Aim::default() }]),
        (" on each line".to_owned(), on_each(&LINES)),
        (" with each square last".to_owned(), (0..9).map(with_last).collect()),
    ];
    for (name, line) in LINES {
        clauses.push((format!(" on the {name}"), vec![on_line(line)]));
    }
    for square in 0..9 {
        clauses.push((format!(" with {} last", Move::to(square)), vec![with_last(square)]));
    }
    let kinds = [("row", &LINES[..3]), ("column", &LINES[3..6]), ("diagonal", &LINES[6..])];
    for (kind, lines) in kinds {
        clauses.push((format!(" on each {kind}"), on_each(lines)));
    }
    for (kind, lines) in &kinds[..2] {
        let pairs = [(0, 1), (0, 2), (1, 2)].map(|(early, late)| (lines[early].1, lines[late].1));
        let earlier_empty = pairs.map(|(early, late)| Aim { empty: early, ..on_line(late) });
        let later_empty = pairs.map(|(early, late)| Aim { empty: late, ..on_line(early) });
        clauses.push((format!(" with an earlier {kind} empty"), earlier_empty.into()));
        clauses.push((format!(" with a later {kind} empty"), later_empty.into()));
    }
    clauses
}

fn on_line(line: Squares) -> Aim {
    Aim { line, ..Aim::default() }
}

fn on_each(lines: &[(&str, Squares)]) -> Vec<Aim> {
    lines.iter().map(|&(_, line)| on_line(line)).collect()
}

fn with_last(square: usize) -> Aim {
    Aim { last: 1 << square, ..Aim::default() }
}

/// Each side holding each set of three squares that is not a line.
fn bent_lines() -> Vec<Aim> {
    let mut aims = Vec::new();
    for set in 0..=ALL_SQUARES {
        if set.count_ones() == 3 && LINES.iter().all(|&(_, line)| line != set) {
            for side in [Side::First, Side::Second] {
                aims.push(Aim { held: Some((side, set)), ..Aim::default() });
            }
        }
    }
    aims
}
