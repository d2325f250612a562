//! One expected line, with all that the lesson says of it.

use std::borrow::Cow;

use super::corpus::Moment;
use super::lesson::{Form, Lesson, Need, Role};
use super::reading::Reading;
use super::roles;
use super::typed::{Strictness, Text, TypedSoFar};
use crate::judge::board::{Line, boards, cells, is_picture};
use crate::judge::tokens::tokens;

pub struct Wanted<'a> {
    pub line: Line<'a>,
    pub texts: Cow<'a, [Text]>,
    pub reading: Reading,
    pub form: Cow<'a, Form>,
    pub layout: Layout,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// It may be joined to the next line, or broken.
    Prose,
    /// A row of a table, whose values stay on one line.
    Table,
    /// A row of single characters, with any spacing or borders between them.
    Board,
    /// Each space is a part of it.
    Drawing,
}

impl<'a> Wanted<'a> {
    pub fn all(
        lines: Vec<Line<'a>>,
        lesson: &'a Lesson,
        moment: Moment,
        typed: TypedSoFar<'_>,
    ) -> Vec<Self> {
        let mut layouts = vec![Layout::Prose; lines.len()];
        for board in boards(&lines) {
            let layout = layout_of(&lines[board.clone()], lesson);
            layouts[board].fill(layout);
        }
        let mut all = Vec::with_capacity(lines.len());
        for (index, line) in lines.iter().enumerate() {
            let (texts, reading, form) = lesson.look_up(&line.text, typed);
            let form = form.map(Cow::Borrowed).unwrap_or_else(|| {
                let role = roles::guess(&line.text, &reading, moment.position(index, &lines));
                Cow::Owned(Form { role, ..Form::default() })
            });
            let layout = match layouts[index] {
                _ if !moment.is_on_screen && is_record(&line.text) => Layout::Drawing,
                _ if !texts.is_empty() => Layout::Prose,
                Layout::Prose if is_picture(&line.text) => Layout::Drawing,
                layout => layout,
            };
            all.push(Self { line: line.clone(), texts, reading, form, layout });
        }
        all
    }

    pub fn text(&self) -> &str {
        &self.line.text
    }

    pub fn is_answer(&self) -> bool {
        self.form.role != Role::Wording
    }

    /// Whether letter case, punctuation or a line break could make it wrong.
    pub fn is_particular(&self) -> bool {
        self.is_answer() && (self.layout != Layout::Prose || !self.texts.is_empty())
            || self.form.role == Role::Exact
    }

    /// Whether it may share a printed line with another answer.
    pub fn may_be_joined(&self) -> bool {
        self.form.role != Role::Exact && self.layout != Layout::Drawing && !self.has_made_text()
    }

    /// Whether making its text is the task.
    pub fn has_made_text(&self) -> bool {
        self.texts.iter().any(|text| text.strictness == Strictness::ToLineEnd)
    }

    pub fn is_plain_complaint(&self) -> bool {
        self.reading.is_complaint() && !self.has_result()
    }

    /// Whether the judge would not know its opposite.
    pub fn is_unexplained(&self) -> bool {
        !self.reading.has_verdict() && !self.reading.is_english()
    }

    pub fn need(&self, value: usize) -> Need {
        self.form.needs.get(value).copied().unwrap_or(Need::Required)
    }

    /// Whether some value of it is worked out, and not only repeated.
    pub fn has_result(&self) -> bool {
        (0..self.reading.values.len()).any(|value| self.need(value) == Need::Required)
    }
}

/// In a file, a line such as `ann,3` is for a program to read.
fn is_record(line: &str) -> bool {
    let mut marks = tokens(line).zip(tokens(line).skip(1)).map(|(a, b)| &line[a.range().end..b.at]);
    marks.any(|between| [",", ";"].contains(&between))
}

pub fn next_answer<'w, 'a>(lines: &'w [Wanted<'a>]) -> Option<&'w Wanted<'a>> {
    lines.iter().find(|line| line.is_answer())
}

/// Rows of one length are a board or a table. Rows of different lengths are a drawing, unless they
/// all start at the margin and are evenly spaced.
fn layout_of(rows: &[Line<'_>], lesson: &Lesson) -> Layout {
    let rows: Vec<&str> =
        rows.iter().map(|row| &*row.text).filter(|row| !cells(row).is_empty()).collect();
    let all_items = || rows.iter().flat_map(|row| items(row));
    let widths = || rows.iter().map(|row| items(row).count());
    let (Some(narrowest), Some(widest)) = (widths().min(), widths().max()) else {
        return Layout::Drawing;
    };
    let has_letters = rows.iter().any(|row| row.contains(char::is_alphabetic));
    let are_single = all_items().all(|item| cells(item).chars().count() == 1);
    let is_game = has_letters || lesson.marks.iter().any(|mark| mark.is_alphabetic());
    if narrowest == widest && widest > 1 && is_game && are_single {
        return Layout::Board;
    }
    // The numbers that head a table's columns are one cell short.
    let is_table = narrowest + 1 >= widest && !has_letters && (narrowest == widest || !are_single);
    let is_plain = rows.iter().all(|row| !row.starts_with(' ') && !row.contains("  "));
    if !all_items().any(is_picture) && (is_table || is_plain) {
        Layout::Table
    } else {
        Layout::Drawing
    }
}

fn items(row: &str) -> impl Iterator<Item = &str> {
    row.split(|c: char| c.is_whitespace() || c == '|').filter(|item| !cells(item).is_empty())
}
