//! The dialogue around the place where a run went wrong.

use std::ops::Range;
use std::time::Duration;

use similar::{DiffTag, TextDiff};

use super::{Line, Role};
use crate::diagnose::details_of;
use crate::dialogue::{Exchange, Input, Outcome, Recording, Start};
use crate::judge::{Difference, Nature, Place, Side, skeleton};
use crate::language::find_trace;
use crate::results::{Played, Row};
use crate::text::{count, decode, for_shell, line_around, line_number};

/// About how many lines are shown before the one that matters.
pub const USUAL_CONTEXT: usize = 9;
/// The context that leaves out nothing of a dialogue that a person would read.
pub const IN_FULL: usize = 400;

/// It is empty for a row that was not played.
pub fn picture(row: &Row, context: usize) -> Vec<Line> {
    let Some(played @ Played { run, .. }) = row.played() else { return Vec::new() };
    let after = context.saturating_sub(1);
    let difference = played.wrong_output();
    let mut lines = Vec::new();
    if let Some(test) = &run.test {
        let most = after.max(2);
        lines.extend(row.diagnosis.test_line.iter().map(|spot| Line::new(Role::Test, &spot.text)));
        lines.extend(details_of(test).take(most).map(|detail| Line::new(Role::Aside, detail)));
        lines.extend(near_focus(dialogue(&run.exchanges), most, 0));
    } else {
        lines.extend(start_of(&run.start, after.max(2)));
        lines.extend(near_focus(lines_through(run, difference), context.max(1), after));
    }
    if !matches!(difference, Some(Difference { place: Place::Stderr { .. }, .. })) {
        lines.extend(last_of_stderr(played, after.max(1)));
    }
    lines
}

/// Only the two lines that differ.
pub fn two_lines(difference: &Difference) -> Vec<Line> {
    let sides = [(Role::Expected, &difference.expected), (Role::Yours, &difference.actual)];
    let mut lines = Vec::new();
    for ((role, side), part) in sides.into_iter().zip(difference.parting()) {
        let Some((at, text)) = side.at.zip(side.line()) else { continue };
        let mut line = Line::in_focus(role, text, part);
        let has_newline = line_around(&side.text, at).end < side.text.len();
        if text.is_empty() && !has_newline {
            line = Line::new(role, "(nothing)");
        } else if has_newline && difference.expected.line() == difference.actual.line() {
            line.pieces[2] += "\\n";
        }
        lines.push(line);
    }
    lines
}

/// The dialogue as far as the output that holds `difference`, and the ending if that comes next.
fn lines_through(run: &Recording, difference: Option<&Difference>) -> Vec<Line> {
    let last = run.exchanges.len() - 1;
    let (mut lines, reaches_end) =
        match difference.map(|difference| (difference, &difference.place)) {
            None => (dialogue(&run.exchanges), true),
            Some((difference, Place::File(_))) => (compare(difference), false),
            Some((difference, Place::Output)) => (compare(difference), true),
            Some((difference, Place::Stdout { exchange } | Place::Stderr { exchange })) => {
                let mut lines = dialogue(&run.exchanges[..*exchange]);
                lines.extend(typed(&run.exchanges[*exchange]));
                lines.extend(compare(difference));
                (lines, *exchange == last)
            }
        };
    if reaches_end {
        lines.push(ending(run.outcome));
    }
    lines
}

/// With no line in focus, the last ones are kept.
fn near_focus(mut lines: Vec<Line>, before: usize, after: usize) -> Vec<Line> {
    let focus = lines.iter().position(|line| line.is_focus).unwrap_or(lines.len());
    let last_focus = lines.iter().rposition(|line| line.is_focus).unwrap_or(focus);
    let end = last_focus.min(focus + (2 * after).max(3)) + after + 1;
    let dots = [Line::new(Role::Aside, "...")];
    if end < lines.len() {
        lines.splice(end.., dots.clone());
    }
    if focus > before {
        lines.splice(..focus - before, dots);
    }
    lines
}

fn start_of(start: &Start, most: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    if !start.arguments.is_empty() {
        lines.push(Line::new(Role::Arguments, &for_shell(&start.arguments)));
    }
    for (name, content) in &start.given {
        lines.push(Line::new(Role::Aside, &format!("(the file {name} holds)")));
        lines.extend(start_of_input(Role::Given, content, most));
    }
    if let Some(input) = &start.piped {
        lines.extend(start_of_input(Role::Piped, input, most));
    }
    lines
}

fn start_of_input(role: Role, bytes: &[u8], most: usize) -> Vec<Line> {
    let mut all = bytes.split_inclusive(|&byte| byte == b'\n');
    let mut lines: Vec<_> =
        all.by_ref().take(most).map(|line| Line::new(role, &decode(line))).collect();
    if let more @ 1.. = all.count() {
        lines.push(Line::new(Role::Aside, &format!("({})", count(more, "more line"))));
    }
    lines
}

fn dialogue(exchanges: &[Exchange<Vec<u8>>]) -> Vec<Line> {
    let mut lines = Vec::new();
    for exchange in exchanges {
        lines.extend(typed(exchange));
        let text = decode(&exchange.stdout);
        // No picture reaches back further than this.
        let unseen = text.lines().count().saturating_sub(IN_FULL + 1);
        lines.extend(
            text.split_inclusive('\n').skip(unseen).map(|line| Line::new(Role::Printed, line)),
        );
    }
    lines
}

fn typed(exchange: &Exchange<Vec<u8>>) -> Option<Line> {
    Some(match exchange.typed.as_ref()? {
        Input::Line(text) | Input::Unfinished(text) => Line::new(Role::Typed, &decode(text)),
        Input::End => Line::new(Role::Typed, "(end of input: Ctrl-D)"),
    })
}

fn ending(outcome: Outcome) -> Line {
    let words = match outcome {
        Outcome::Exited(_) => "(your program ended here)",
        Outcome::Crashed { .. } => "(your program crashed here)",
        Outcome::StillAsking => "(your program waited for input here)",
        _ => "(your program was stopped here)",
    };
    Line::new(Role::Aside, words)
}

fn last_of_stderr(played: &Played, most: usize) -> Vec<Line> {
    let text = stderr_of(played);
    let skipped = text.lines().count().saturating_sub(most);
    let mut lines = Vec::new();
    if skipped > 0 {
        lines.push(Line::new(
            Role::Aside,
            &format!("({} of stderr)", count(skipped, "earlier line")),
        ));
    }
    let last = text.lines().skip(skipped);
    lines.extend(last.map(|line| Line::new(Role::Stderr, &line.replace('\t', "    "))));
    lines
}

/// Of the exceptions that calls raise, all but the one that failed the case were expected, or came later.
fn stderr_of(played: &Played) -> String {
    let has_replies = played.run.has_replies();
    let mut all = String::new();
    for (index, exchange) in played.run.exchanges.iter().enumerate() {
        let text = decode(&exchange.stderr);
        let is_beside_the_point = has_replies && played.exchange_that_threw() != Some(index);
        let trace = is_beside_the_point.then(|| find_trace(&text)).flatten();
        all += &text[..trace.map_or(text.len(), |trace| trace.start)];
    }
    all
}

/// The lines of one side that lie near the difference.
struct Excerpt<'a> {
    role: Role,
    lines: Vec<&'a str>,
    /// The index of the line that holds the difference.
    focus: Option<usize>,
    /// The part of that line that differs.
    part: Range<usize>,
}

impl<'a> Excerpt<'a> {
    fn new(role: Role, side: &'a Side, other: &Side, part: Range<usize>) -> Self {
        let first = line_index(side).or(line_index(other)).unwrap_or(0).saturating_sub(IN_FULL / 2);
        let lines = side.text.split_inclusive('\n').skip(first).take(IN_FULL).collect();
        Self { role, lines, focus: line_index(side).map(|line| line - first), part }
    }

    /// Lines that differ only by slips pair up, except for the one in focus.
    fn keys(&self) -> Vec<String> {
        let key = |(index, line): (usize, &&str)| match self.focus {
            Some(focus) if focus == index => format!(" {}", self.role as u8),
            _ => skeleton(line),
        };
        self.lines.iter().enumerate().map(key).collect()
    }

    fn changed(&self, index: usize) -> Option<Line> {
        match self.lines[index] {
            text if self.focus == Some(index) => {
                Some(Line::in_focus(self.role, text, self.part.clone()))
            }
            text if !text.trim().is_empty() => Some(Line::new(self.role, text)),
            text if self.role == Role::Yours => Some(Line::new(Role::Printed, text)),
            _ => None,
        }
    }
}

/// The index of the line that holds this side's difference.
fn line_index(side: &Side) -> Option<usize> {
    side.at.map(|at| line_number(side.text.as_bytes(), at) - 1)
}

fn first_lines(role: Role, side: &Side) -> impl Iterator<Item = Line> {
    side.text.lines().take(IN_FULL).map(move |line| Line::new(role, line))
}

fn compare(difference: &Difference) -> Vec<Line> {
    let Difference { expected, actual, nature, .. } = difference;
    if let Nature::Absent { .. } | Nature::NoPrompt = nature {
        let wanted =
            first_lines(Role::Expected, expected).map(|line| Line { is_focus: true, ..line });
        return first_lines(Role::Yours, actual).chain(wanted).collect();
    }
    let [wanted_part, printed_part] = difference.parting();
    let wanted = Excerpt::new(Role::Expected, expected, actual, wanted_part);
    let printed = Excerpt::new(Role::Yours, actual, expected, printed_part);
    let wanted_keys = wanted.keys();
    let printed_keys = printed.keys();
    let old: Vec<&str> = wanted_keys.iter().map(String::as_str).collect();
    let new: Vec<&str> = printed_keys.iter().map(String::as_str).collect();
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_slices(&old, &new);
    let mut lines = Vec::new();
    for step in diff.ops() {
        if step.tag() == DiffTag::Equal {
            lines.extend(
                step.new_range().map(|index| Line::new(Role::Printed, printed.lines[index])),
            );
        } else {
            lines.extend(step.old_range().filter_map(|index| wanted.changed(index)));
            lines.extend(step.new_range().filter_map(|index| printed.changed(index)));
        }
    }
    lines
}
