//! A failure's dialogue, as the pages draw it.

use serde::Serialize;

use crate::diagnose::details_of;
use crate::dialogue::{Input, Recording, Start};
use crate::judge::{Fault, Place};
use crate::results::Played;
use crate::text::{decode, for_shell, line_number, shorten, visible};

const LINES_BEFORE: usize = 12;
const LINES_ON_A_SIDE: usize = 16;
const WIDTH: usize = 160;

/// The dialogue as far as the place where it went wrong, and both sides of that.
#[derive(Clone, Serialize)]
pub struct SideBySide {
    /// What the program was started with.
    start: Vec<Block>,
    /// The last lines before it. A typed line is marked `true`.
    before: Vec<(bool, String)>,
    /// `None` if the output was not what went wrong.
    expected: Option<Vec<String>>,
    actual: Vec<String>,
    /// The index of the line that differs, on each side that has one.
    focus: [Option<usize>; 2],
    /// What a unit test said, and what went to stderr.
    end: Vec<Block>,
}

/// A label, and the lines under it.
type Block = (String, Vec<String>);

impl SideBySide {
    pub fn of(Played { run, judgement, .. }: &Played) -> Self {
        let last = run.exchanges.len() - 1;
        let Some(difference) = judgement.fault.as_ref().and_then(Fault::difference) else {
            return Self::new(run, last);
        };
        let reached = match difference.place {
            Place::Stdout { exchange } | Place::Stderr { exchange } => exchange,
            Place::Output | Place::File(_) => run.exchanges.len(),
        };
        let sides = [&difference.expected, &difference.actual];
        let focus = sides.map(|side| side.at.map(|at| line_number(side.text.as_bytes(), at) - 1));
        let first =
            focus.into_iter().flatten().min().unwrap_or(0).saturating_sub(LINES_ON_A_SIDE / 2);
        let [expected, actual] = sides
            .map(|side| side.text.lines().skip(first).take(LINES_ON_A_SIDE).map(show).collect());
        let focus = focus.map(|line| line.map(|line| line - first));
        Self { expected: Some(expected), actual, focus, ..Self::new(run, reached) }
    }

    fn new(run: &Recording, reached: usize) -> Self {
        let printed = run.exchanges.get(reached).map_or(&[][..], |exchange| &exchange.stdout);
        Self {
            start: if run.test.is_none() { start_of(&run.start) } else { Vec::new() },
            before: lines_before(run, reached),
            expected: None,
            actual: last_lines(printed),
            focus: [None; 2],
            end: end_of(run),
        }
    }
}

fn start_of(start: &Start) -> Vec<Block> {
    let mut blocks = Vec::new();
    if !start.arguments.is_empty() {
        blocks.push(("Run with".to_owned(), vec![show(&for_shell(&start.arguments))]));
    }
    for (name, content) in &start.given {
        blocks.push((format!("The file {}", visible(name)), first_lines(content)));
    }
    blocks.extend(start.piped.iter().map(|input| ("Input".to_owned(), first_lines(input))));
    blocks.retain(|(_, lines)| !lines.is_empty());
    blocks
}

fn end_of(run: &Recording) -> Vec<Block> {
    let details = run.test.iter().flat_map(details_of).take(LINES_ON_A_SIDE).map(show);
    let stderr: Vec<u8> = run.exchanges.iter().flat_map(|it| &it.stderr).copied().collect();
    let blocks = [("From the test", details.collect()), ("On stderr", last_lines(&stderr))];
    let blocks = blocks.into_iter().filter(|(_, lines)| !lines.is_empty());
    blocks.map(|(label, lines)| (label.to_owned(), lines)).collect()
}

fn first_lines(bytes: &[u8]) -> Vec<String> {
    let text = decode(bytes);
    let mut lines = text.lines();
    let mut shown: Vec<_> = lines.by_ref().take(LINES_BEFORE).map(show).collect();
    shown.extend(lines.next().map(|_| "…".to_owned()));
    shown
}

fn last_lines(bytes: &[u8]) -> Vec<String> {
    let mut lines: Vec<_> = decode(bytes).lines().rev().take(LINES_BEFORE).map(show).collect();
    lines.reverse();
    lines
}

/// Up to and with what was typed in the exchange with the index `reached`.
fn lines_before(run: &Recording, reached: usize) -> Vec<(bool, String)> {
    let mut lines = Vec::new();
    let exchanges = run.exchanges.iter().enumerate().take(reached + 1);
    for (index, exchange) in exchanges.skip(reached.saturating_sub(LINES_BEFORE)) {
        lines.extend(exchange.typed.iter().map(|input| match input {
            Input::Line(line) | Input::Unfinished(line) => (true, show(&decode(line))),
            Input::End => (true, "Ctrl-D".to_owned()),
        }));
        if index < reached {
            lines.extend(last_lines(&exchange.stdout).into_iter().map(|line| (false, line)));
        }
    }
    lines.split_off(lines.len().saturating_sub(LINES_BEFORE))
}

fn show(line: &str) -> String {
    visible(&shorten(line, 0, WIDTH))
}
