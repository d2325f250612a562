//! Boards and drawings: lines that hold no words, and whose place on the page is their meaning.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use super::facts::TERMINAL_CODE;
use super::skeleton::lines_at;
use super::tokens::{Kind, Token, tokens};

/// What stands between the cells of a board or a table, and is no cell itself.
const BORDERS: &str = "|-+=[](){},:;$%/│─┼├┤┬┴┌┐└┘║═";

/// A line that is not blank.
#[derive(Clone)]
pub struct Line<'a> {
    /// Where it is in its text, with its newline.
    pub range: Range<usize>,
    /// Without colours, and without space at its end.
    pub text: Cow<'a, str>,
    pub has_newline: bool,
}

pub fn lines(text: &str) -> Vec<Line<'_>> {
    let all = lines_at(text).map(|(at, line)| Line::new(line, at));
    all.filter(|line| !line.text.is_empty()).collect()
}

impl<'a> Line<'a> {
    pub fn new(raw: &'a str, at: usize) -> Self {
        let has_code = raw.contains(|c: char| c.is_ascii_control() && !c.is_ascii_whitespace());
        let text = if has_code {
            TERMINAL_CODE.replace_all(raw, "").trim_end().to_owned().into()
        } else {
            raw.trim_end().into()
        };
        Self { range: at..at + raw.len(), text, has_newline: raw.ends_with('\n') }
    }
}

/// Whether it has no letter or digit, such as `--+--`.
pub fn is_picture(line: &str) -> bool {
    !line.contains(char::is_alphanumeric)
}

/// Whether it has no word, such as `A | 2 | 3`. `XOX` and `ooo` are cells, and the `x` of `x = 5` is a word.
pub fn is_row(line: &str) -> bool {
    let is_cells = |word: &str| {
        word.chars().all(|c| word.starts_with(c)) || word.chars().all(|c| "XO".contains(c))
    };
    let is_label = |token: &Token<'_>| {
        line[token.range().end..].trim_start().starts_with([':', '=', '?', '>'])
    };
    tokens(line).all(|token| token.kind != Kind::Word || is_cells(token.text) && !is_label(&token))
}

/// The cells of a row whose cells are single characters: `A | 2 | _` gives `A2_`.
pub fn cells(row: &str) -> String {
    row.replace(|c: char| c.is_whitespace() || BORDERS.contains(c), "")
}

/// Each run of two rows or more, as indexes into `lines`.
pub fn boards(lines: &[Line<'_>]) -> Vec<Range<usize>> {
    let kinds: Vec<bool> = lines.iter().map(|line| is_row(&line.text)).collect();
    let mut boards = Vec::new();
    let mut start = 0;
    for run in kinds.chunk_by(|a, b| a == b) {
        if run[0] && run.len() > 1 {
            boards.push(start..start + run.len());
        }
        start += run.len();
    }
    boards
}

/// The letters and symbols that the boards in these lines are drawn with.
pub fn marks(lines: &[Line<'_>]) -> BTreeSet<char> {
    let rows = boards(lines).into_iter().flat_map(|board| &lines[board]);
    rows.flat_map(|row| marks_in(&row.text)).collect()
}

fn marks_in(row: &str) -> Vec<char> {
    let others = tokens(row).filter(|token| matches!(token.kind, Kind::Word | Kind::Symbol));
    others.flat_map(|token| token.text.chars()).filter(|&c| !BORDERS.contains(c)).collect()
}
