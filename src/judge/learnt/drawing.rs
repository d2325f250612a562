//! A drawing's cells are values, so another cell is a fault, and never a question.
//!
//! `X | O` for `X O` is the same board with other borders. `#` for `  #` is another shape.

use std::collections::BTreeSet;

use super::item::{Item, Kind, items};
use super::lesson::Lesson;
use super::messages::When;
use crate::judge::board::{Line, cells, is_picture};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Prose,
    /// A rule or a border, which says nothing.
    Decoration,
    /// One of several rows of numbers, each of which has several.
    Table,
    /// A row whose cells count, however they are spaced and bordered.
    Board,
    /// A row in which every space counts.
    Shape,
}

impl Layout {
    pub fn is_drawn(self) -> bool {
        matches!(self, Self::Board | Self::Shape)
    }

    pub fn agrees(self, wanted: &str, printed: &str) -> bool {
        wanted == printed
            || (self == Self::Board && cells(wanted).eq_ignore_ascii_case(&cells(printed)))
    }
}

/// For each line.
pub fn layouts(lines: &[Line<'_>], lesson: &Lesson) -> Vec<Layout> {
    let is_row: Vec<bool> = lines.iter().map(|line| may_be_row(&line.text, lesson)).collect();
    let mut layouts = Vec::new();
    for run in is_row.chunk_by(|first, second| first == second) {
        let texts: Vec<&str> =
            lines[layouts.len()..][..run.len()].iter().map(|line| &*line.text).collect();
        if run[0] {
            layouts.extend(of_picture(&texts, lesson));
        } else {
            layouts.extend(run.iter().map(|_| Layout::Prose));
        }
    }
    layouts
}

/// Whether each of its words could be cells, as `ooo` and `XOX` could, unless the reference prints it whole.
fn may_be_row(line: &str, lesson: &Lesson) -> bool {
    let all = items(line);
    let is_cells = |word: &str| {
        word.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit())
            || word.chars().all(|c| c.is_ascii() && word.starts_with(c))
    };
    let cover = lesson.messages.cover(line, &all);
    let is_printed = |(item, when): (&Item, &Option<When>)| {
        item.kind == Kind::Word && when.is_some_and(|when| when != When::Unknown)
    };
    let is_equation = lesson.name_of(&all, &cover).contains(['=', '<', '>']);
    all.iter().all(|item| item.kind != Kind::Word || is_cells(&item.text))
        && !all.iter().zip(&cover).any(is_printed)
        && !is_equation
}

fn of_picture(lines: &[&str], lesson: &Lesson) -> Vec<Layout> {
    let has_cells = !lines.iter().all(|line| is_picture(line));
    let is_decoration =
        |line: &str| lesson.decorations.contains(line) || (has_cells && cells(line).is_empty());
    let rows: Vec<&str> = lines.iter().copied().filter(|line| !is_decoration(line)).collect();
    let has_boards = lesson.marks.iter().any(|mark| mark.is_alphabetic());
    let layout = match rows.len() {
        _ if !has_cells && has_boards => Layout::Board,
        _ if !has_cells => Layout::Shape,
        0 | 1 => Layout::Prose,
        _ if is_shaped(&rows) => Layout::Shape,
        _ if is_board(&rows, has_boards) => Layout::Board,
        _ if rows.iter().all(|row| row.split_whitespace().count() > 1) => Layout::Table,
        _ => Layout::Prose,
    };
    lines.iter().map(|line| if is_decoration(line) { Layout::Decoration } else { layout }).collect()
}

/// Whether it slopes, or is a hollow frame. A table that is only padded does neither.
fn is_shaped(rows: &[&str]) -> bool {
    let indents: BTreeSet<_> = rows.iter().map(|row| row.len() - row.trim_start().len()).collect();
    let is_hollow = rows.iter().all(|row| row.len() == rows[0].len())
        && rows.iter().any(|row| !row.contains(' '))
        && rows.iter().any(|row| row.trim().contains(' '));
    indents.len() > 2 || is_hollow
}

/// Rows of one size whose marks are not in the same places, as the signs in a table of sums are.
fn is_board(rows: &[&str], has_boards: bool) -> bool {
    let all: Vec<String> = rows.iter().map(|row| cells(row)).collect();
    let marks: BTreeSet<_> =
        all.iter().map(|row| row.replace(|c: char| c.is_ascii_digit(), "0")).collect();
    let has_figures = rows.iter().any(|row| {
        row.trim().contains(' ')
            && items(row).iter().any(|item| item.kind == Kind::Number && item.text.len() > 1)
    });
    all.iter().all(|row| row.chars().count() == all[0].chars().count())
        && !has_figures
        && (marks.len() > 1 || has_boards)
}
