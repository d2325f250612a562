//! A failure's dialogue, as the page draws it.

use serde::Serialize;

use crate::dialogue::{Input, Recording};
use crate::judge::{Fault, Place, Side};
use crate::results::Played;
use crate::text::{decode, line_number, shorten, visible};

const LINES_BEFORE: usize = 12;
const LINES_ON_A_SIDE: usize = 16;
const WIDTH: usize = 160;

/// The dialogue as far as the place where it went wrong, and both sides of that.
#[derive(Serialize)]
pub struct SideBySide {
    /// The last lines before it. A typed line is marked `true`.
    before: Vec<(bool, String)>,
    expected: Vec<String>,
    actual: Vec<String>,
    /// The index of the line that differs, on each side that has one.
    focus: [Option<usize>; 2],
}

impl SideBySide {
    pub fn of(Played { run, judgement, .. }: &Played) -> Self {
        let last = run.exchanges.len() - 1;
        let Some(difference) = judgement.fault.as_ref().and_then(Fault::difference) else {
            let printed = Side { text: decode(&run.exchanges[last].stdout).into(), at: None };
            return Self::new(lines_before(run, last), [&printed, &printed]);
        };
        let reached = match difference.place {
            Place::Stdout { exchange } | Place::Stderr { exchange } => exchange,
            Place::Output | Place::File(_) => run.exchanges.len(),
        };
        Self::new(lines_before(run, reached), [&difference.expected, &difference.actual])
    }

    fn new(before: Vec<(bool, String)>, sides: [&Side; 2]) -> Self {
        let focus = sides.map(|side| side.at.map(|at| line_number(side.text.as_bytes(), at) - 1));
        let first =
            focus.into_iter().flatten().min().unwrap_or(0).saturating_sub(LINES_ON_A_SIDE / 2);
        let [expected, actual] = sides
            .map(|side| side.text.lines().skip(first).take(LINES_ON_A_SIDE).map(show).collect());
        Self { before, expected, actual, focus: focus.map(|line| line.map(|line| line - first)) }
    }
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
        let printed = decode(if index < reached { &exchange.stdout } else { b"" });
        let last: Vec<_> = printed.lines().rev().take(LINES_BEFORE).collect();
        lines.extend(last.into_iter().rev().map(|line| (false, show(line))));
    }
    lines.split_off(lines.len().saturating_sub(LINES_BEFORE))
}

fn show(line: &str) -> String {
    visible(&shorten(line, 0, WIDTH))
}
