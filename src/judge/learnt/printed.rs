//! A student's output, as one run of items that knows its lines.

use std::ops::Range;

use super::item::{Item, Kind, in_general, items, words};
use super::messages::Messages;
use super::scene::Scene;
use crate::judge::board::Line;

pub struct Printed<'a> {
    pub lines: Vec<Line<'a>>,
    pub items: Vec<Item>,
    /// For each item, whether it seems to be a value and not the student's own fixed text.
    pub is_value: Vec<bool>,
    /// The index of each line's first item, and then the number of items.
    starts: Vec<usize>,
}

impl<'a> Printed<'a> {
    /// `own` are the messages of the student's source, if there is any.
    pub fn new(lines: Vec<Line<'a>>, own: &Messages, scene: &Scene<'_>) -> Self {
        let mut printed = Self { lines, items: Vec::new(), is_value: Vec::new(), starts: vec![0] };
        for line in &printed.lines {
            let items = items(&line.text);
            let cover = own.cover(&line.text, &items);
            printed.is_value.extend(items.iter().zip(cover).map(|(item, when)| match item.kind {
                _ if when.is_some() => false,
                Kind::Number => !numbers_a_choice(item, &items),
                Kind::Word if own.iter().next().is_some() && is_a_capital(item) => true,
                Kind::Word => scene.has_typed_in_any_case(&item.text),
                Kind::Mark => false,
            }));
            printed.items.extend(items);
            printed.starts.push(printed.items.len());
        }
        printed
    }

    /// The index of the line that holds this item.
    pub fn line_of(&self, item: usize) -> usize {
        self.starts.partition_point(|&start| start <= item) - 1
    }

    pub fn items_of(&self, line: usize) -> Range<usize> {
        self.starts[line]..self.starts[line + 1]
    }

    pub fn is_line_start(&self, item: usize) -> bool {
        self.starts.binary_search(&item).is_ok()
    }

    /// The lines that these items lie in. There must be some.
    pub fn lines_of(&self, items: &Range<usize>) -> Range<usize> {
        self.line_of(items.start)..self.line_of(items.end - 1) + 1
    }

    /// The words among these items that are not values.
    pub fn own_words(&self, items: impl Iterator<Item = usize>) -> Vec<String> {
        words(items.filter(|&item| !self.is_value[item]).map(|item| &self.items[item]))
    }

    /// With `shown` in place of each item that has one. Lines are parted by ` / `.
    pub fn general(
        &self,
        span: &Range<usize>,
        shown: impl Fn(usize) -> Option<&'static str>,
    ) -> String {
        let lines = self.lines_of(span).map(|line| {
            let all = self.items_of(line);
            let part = all.start.max(span.start)..all.end.min(span.end);
            in_general(&self.lines[line].text, &self.items[part.clone()], |index| {
                shown(part.start + index)
            })
        });
        let mut lines: Vec<_> = lines.collect();
        lines.dedup();
        lines.join(" / ")
    }
}

/// As a grade is.
fn is_a_capital(word: &Item) -> bool {
    matches!(word.text.as_bytes(), [b'A'..=b'Z'])
}

/// As the `2` of `2) Quit` does, where a source works it out or there is no source.
fn numbers_a_choice(number: &Item, line: &[Item]) -> bool {
    match line {
        [first, mark, word, ..] => {
            first.at == number.at
                && first.text.len() == 1
                && mark.kind == Kind::Mark
                && word.kind == Kind::Word
        }
        _ => false,
    }
}
