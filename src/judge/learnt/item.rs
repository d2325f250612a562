//! A line as the learnt judge reads it: words, numbers, and runs of one mark.

use std::ops::Range;

use crate::judge::tokens::{self, tokens};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    /// Punctuation or a symbol, as often as it is repeated.
    Mark,
}

#[derive(Debug, Clone)]
pub struct Item {
    pub kind: Kind,
    pub text: String,
    /// Its offset in its line.
    pub at: usize,
}

impl Item {
    pub fn range(&self) -> Range<usize> {
        self.at..self.at + self.text.len()
    }

    pub fn touches(&self, next: &Self) -> bool {
        self.range().end == next.at
    }
}

/// `Mon: *** (3)` gives `Mon`, `:`, `***`, `(`, `3` and `)`.
pub fn items(line: &str) -> Vec<Item> {
    let mut all = Vec::new();
    let mut done = 0;
    for token in tokens(line) {
        let kind = match token.kind {
            tokens::Kind::Symbol => continue,
            tokens::Kind::Number => Kind::Number,
            tokens::Kind::Word | tokens::Kind::Code => Kind::Word,
        };
        add_marks(line, done..token.at, &mut all);
        all.push(Item { kind, text: token.text.to_owned(), at: token.at });
        done = token.range().end;
    }
    add_marks(line, done..line.len(), &mut all);
    all
}

fn add_marks(line: &str, stretch: Range<usize>, all: &mut Vec<Item>) {
    for (offset, mark) in line[stretch.clone()].char_indices().filter(|(_, c)| !c.is_whitespace()) {
        let at = stretch.start + offset;
        match all.last_mut() {
            Some(run)
                if run.range().end == at && run.kind == Kind::Mark && run.text.ends_with(mark) =>
            {
                run.text.push(mark);
            }
            _ => all.push(Item { kind: Kind::Mark, text: mark.to_string(), at }),
        }
    }
}

/// Each word, in lower case.
pub fn words<'a>(items: impl IntoIterator<Item = &'a Item>) -> Vec<String> {
    let words = items.into_iter().filter(|item| item.kind == Kind::Word);
    words.map(|word| word.text.to_lowercase().replace(['\'', '’'], "")).collect()
}

/// Those of its marks that could be signs of arithmetic or comparison, run together.
pub fn operators<'a>(items: impl IntoIterator<Item = &'a Item>) -> String {
    let marks = items.into_iter().filter(|item| item.kind == Kind::Mark);
    let marks: String = marks.map(|mark| mark.text.as_str()).collect();
    marks.replace("->", "").replace("!=", "≠").replace(|c| !"+-*/<>=%^×÷≠≤≥".contains(c), "")
}

/// The line with `shown` in place of each item that has one. Neighbours that are shown alike become one,
/// so `Primes: 2, 3, 5.` can give `Primes: ….` however long the list is.
pub fn in_general(
    line: &str,
    items: &[Item],
    shown: impl Fn(usize) -> Option<&'static str>,
) -> String {
    let mut general = String::new();
    let mut done = items.first().map_or(0, |item| item.at);
    let mut last = None;
    for (index, item) in items.iter().enumerate() {
        match shown(index) {
            Some(stand_in) => {
                if last != Some(stand_in) {
                    general += &line[done..item.at];
                    general += stand_in;
                }
                done = item.range().end;
                last = Some(stand_in);
            }
            None if item.kind == Kind::Mark => {}
            None => last = None,
        }
    }
    general += &line[done..items.last().map_or(done, |item| item.range().end)];
    general.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// What stands for a value in a question.
pub const VALUE: &str = "…";
