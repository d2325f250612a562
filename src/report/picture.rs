//! The dialogue, drawn with typed input marked and invisible characters shown.

use std::time::Duration;

use similar::{DiffTag, TextDiff};
use unicode_width::UnicodeWidthStr;

use super::page::{BAD, FAINT, GOOD, PLAIN, Page, TYPED, paint};
use crate::diagnose::details_of;
use crate::dialogue::{Exchange, Input, Outcome, Recording, Start, TestRun};
use crate::judge::{Difference, Nature, Place, Side, SlipKind, skeleton};
use crate::results::Spot;
use crate::text::{count, decode, for_shell, line_around, line_number, shorten, visible};

const WIDTH: usize = 100;
const LINES_IN_FULL: usize = 400;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Printed,
    Typed,
    Arguments,
    Given,
    Piped,
    Expected,
    Yours,
    Stderr,
    Test,
    /// The report's own words.
    Aside,
}

struct Line {
    role: Role,
    /// Safe to print.
    text: String,
    /// Whether this is the difference that the sentence is about.
    focus: bool,
}

impl Line {
    fn new(role: Role, raw: &str) -> Self {
        Self::around(role, raw, 0)
    }

    fn around(role: Role, raw: &str, column: usize) -> Self {
        let raw = shorten(raw.strip_suffix('\n').unwrap_or(raw), column, WIDTH);
        let solid = raw.trim_end_matches(' ');
        let marked = matches!(role, Role::Expected | Role::Yours);
        let spaces = if marked { "·".repeat(raw.len() - solid.len()) } else { String::new() };
        Self { role, text: visible(solid) + &spaces, focus: false }
    }

    fn draw(&self, page: &mut Page) {
        let (label, style) = match self.role {
            Role::Printed => ("", PLAIN),
            Role::Typed => ("typed", TYPED),
            Role::Arguments => ("run with", TYPED),
            Role::Given => ("given", TYPED),
            Role::Piped => ("input", TYPED),
            Role::Expected => ("expected", GOOD),
            Role::Yours => ("yours", BAD),
            Role::Stderr => ("stderr", FAINT),
            Role::Test => ("test", TYPED),
            Role::Aside => ("", FAINT),
        };
        let bar = paint(FAINT, if self.role == Role::Aside { " " } else { "│" });
        let text = match (self.text.as_str(), self.role) {
            ("", Role::Expected | Role::Yours) => paint(FAINT, " (a blank line)"),
            ("", _) => String::new(),
            (text, _) => format!(" {}", paint(style, text)),
        };
        page.line(format_args!("  {} {bar}{text}", paint(style, format_args!("{label:>8}"))));
    }
}

/// The dialogue around `difference`, or without one around the ending. `in_full` leaves out
/// nothing that came before.
pub fn draw_dialogue(
    page: &mut Page,
    run: &Recording,
    difference: Option<&Difference>,
    in_full: bool,
) {
    if run.test.is_none() {
        draw_start(page, &run.start, in_full);
    }
    let before = if in_full { LINES_IN_FULL } else { page.context().max(1) };
    let after = lines_after(page, in_full);
    draw_near_focus(page, &lines_through(run, difference), before, after);
    if !matches!(difference, Some(Difference { place: Place::Stderr { .. }, .. })) {
        draw_stderr(page, run, after.max(1));
    }
}

/// The line at which a unit test failed, the rest of its message, and what was printed meanwhile.
pub fn draw_test(
    page: &mut Page,
    test: &TestRun,
    run: &Recording,
    line: Option<&Spot>,
    in_full: bool,
) {
    let most = lines_after(page, in_full).max(2);
    if let Some(spot) = line {
        Line::new(Role::Test, &spot.text).draw(page);
    }
    for detail in details_of(test).take(most) {
        Line::new(Role::Aside, detail).draw(page);
    }
    draw_near_focus(page, &dialogue(&run.exchanges), most, 0);
    draw_stderr(page, run, most);
}

fn lines_after(page: &Page, in_full: bool) -> usize {
    if in_full { LINES_IN_FULL } else { page.context().saturating_sub(1) }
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

/// With no line in focus, the last ones are drawn.
fn draw_near_focus(page: &mut Page, lines: &[Line], before: usize, after: usize) {
    let focus = lines.iter().position(|line| line.focus).unwrap_or(lines.len());
    let last_focus =
        lines.iter().rposition(|line| line.focus).unwrap_or(focus).min(focus + (2 * after).max(3));
    let start = focus.saturating_sub(before);
    let end = lines.len().min(last_focus + after + 1);
    let dots = Line::new(Role::Aside, "...");
    if start > 0 {
        dots.draw(page);
    }
    for line in &lines[start..end] {
        line.draw(page);
    }
    if end < lines.len() {
        dots.draw(page);
    }
}

fn draw_start(page: &mut Page, start: &Start, in_full: bool) {
    let most = lines_after(page, in_full).max(2);
    if !start.arguments.is_empty() {
        Line::new(Role::Arguments, &for_shell(&start.arguments)).draw(page);
    }
    for (name, content) in &start.given {
        Line::new(Role::Aside, &format!("(the file {name} holds)")).draw(page);
        draw_first_lines(page, Role::Given, content, most);
    }
    if let Some(input) = &start.piped {
        draw_first_lines(page, Role::Piped, input, most);
    }
}

fn draw_first_lines(page: &mut Page, role: Role, bytes: &[u8], most: usize) {
    let mut lines = bytes.split_inclusive(|&byte| byte == b'\n');
    for line in lines.by_ref().take(most) {
        Line::new(role, &decode(line)).draw(page);
    }
    if let more @ 1.. = lines.count() {
        Line::new(Role::Aside, &format!("({})", count(more, "more line"))).draw(page);
    }
}

/// Only the two lines that differ, with a caret under the place.
pub fn draw_example(page: &mut Page, difference: &Difference) {
    let mut caret = None;
    for (role, side) in [(Role::Expected, &difference.expected), (Role::Yours, &difference.actual)]
    {
        let Some((at, text)) = side.at.zip(side.line()) else { continue };
        let column = at - line_around(&side.text, at).start;
        let mut line = Line::around(role, text, column);
        if text.is_empty() && at == side.text.len() {
            line.text = "(nothing)".to_owned();
        } else if difference.expected.line() == difference.actual.line() {
            let ends = line_around(&side.text, at).end < side.text.len();
            line.text += if ends { "\\n" } else { "" };
        }
        line.draw(page);
        let fits = role == Role::Yours && !text.is_empty() && text.len() <= WIDTH;
        caret = if fits { Some(visible(&text[..column]).width()) } else { None };
    }
    if let Some(column) = caret
        && difference.nature != Nature::Slip(SlipKind::Wording)
    {
        page.line(format_args!("{:13}{:column$}{}", "", "", paint(BAD, "^")));
    }
}

fn dialogue(exchanges: &[Exchange<Vec<u8>>]) -> Vec<Line> {
    let mut lines = Vec::new();
    for exchange in exchanges {
        lines.extend(typed(exchange));
        let text = decode(&exchange.stdout);
        // No picture reaches back further than this.
        let unseen = text.lines().count().saturating_sub(LINES_IN_FULL + 1);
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

fn draw_stderr(page: &mut Page, run: &Recording, most: usize) {
    let bytes: Vec<u8> =
        run.exchanges.iter().flat_map(|exchange| &exchange.stderr).copied().collect();
    let text = decode(&bytes);
    let skipped = text.lines().count().saturating_sub(most);
    if skipped > 0 {
        Line::new(Role::Aside, &format!("({} of stderr)", count(skipped, "earlier line")))
            .draw(page);
    }
    for line in text.lines().skip(skipped) {
        Line::new(Role::Stderr, &line.replace('\t', "    ")).draw(page);
    }
}

/// The lines of one side that lie near the difference.
struct Excerpt<'a> {
    role: Role,
    lines: Vec<&'a str>,
    /// The line and the byte column of the difference.
    focus: Option<(usize, usize)>,
}

impl<'a> Excerpt<'a> {
    fn new(role: Role, side: &'a Side, other: &Side) -> Self {
        let first =
            line_index(side).or(line_index(other)).unwrap_or(0).saturating_sub(LINES_IN_FULL / 2);
        let column = side.at.map(|at| at - line_around(&side.text, at).start);
        let lines = side.text.split_inclusive('\n').skip(first).take(LINES_IN_FULL).collect();
        Self { role, lines, focus: line_index(side).map(|line| line - first).zip(column) }
    }

    /// Lines that differ only by slips pair up, except for the one in focus.
    fn keys(&self) -> Vec<String> {
        (0..self.lines.len()).map(|index| self.key(index)).collect()
    }

    fn key(&self, index: usize) -> String {
        match self.focus {
            Some((focus, _)) if focus == index => format!(" {}", self.role as u8),
            _ => skeleton(self.lines[index]),
        }
    }

    fn changed(&self, index: usize) -> Option<Line> {
        let text = self.lines[index];
        match self.focus {
            Some((line, column)) if line == index => {
                Some(Line { focus: true, ..Line::around(self.role, text, column) })
            }
            _ if !text.trim().is_empty() => Some(Line::new(self.role, text)),
            _ if self.role == Role::Yours => Some(Line::new(Role::Printed, text)),
            _ => None,
        }
    }
}

/// The index of the line that holds this side's difference.
fn line_index(side: &Side) -> Option<usize> {
    side.at.map(|at| line_number(side.text.as_bytes(), at) - 1)
}

fn first_lines(role: Role, side: &Side) -> impl Iterator<Item = Line> {
    side.text.lines().take(LINES_IN_FULL).map(move |line| Line::new(role, line))
}

fn compare(difference: &Difference) -> Vec<Line> {
    if let Nature::Absent { .. } | Nature::NoPrompt = difference.nature {
        let printed = first_lines(Role::Yours, &difference.actual);
        let wanted = first_lines(Role::Expected, &difference.expected);
        return printed.chain(wanted.map(|line| Line { focus: true, ..line })).collect();
    }
    let wanted = Excerpt::new(Role::Expected, &difference.expected, &difference.actual);
    let printed = Excerpt::new(Role::Yours, &difference.actual, &difference.expected);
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
