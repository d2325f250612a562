//! An expected line, taken apart into its form and its values.

use std::ops::Range;

use super::drawing::{Layout, layouts};
use super::item::{Item, Kind, VALUE, in_general, items, words};
use super::lesson::{Form, Lesson, Role, Symbols};
use super::messages::When;
use super::number::by_value;
use super::scene::Scene;
use crate::judge::board::Line;

#[derive(Clone)]
pub struct Wanted<'a> {
    pub line: Line<'a>,
    pub layout: Layout,
    pub items: Vec<Item>,
    /// For each item.
    pub needs: Vec<Need>,
    /// The fixed ones, in lower case.
    pub words: Vec<String>,
    /// Those words run together.
    pub letters: String,
    /// Its form's. It is empty for bare values.
    pub name: String,
    pub when: When,
    pub form: Form,
    /// The letters that the student most often has for it, where that is known.
    pub usual: Option<String>,
    /// Whether it starts with its row's number.
    pub is_numbered: bool,
    /// Whether any number will do for that.
    pub is_renumbered: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Fixed,
    /// It was typed, or only counts the rows, so a right program might not show it.
    Repeated,
    Computed,
}

/// What a language puts round the items of a list that it prints, and what ends a phrase.
const PUNCTUATION: &str = "[](){},'\":;.!?";

/// Decorations are left out.
pub fn read<'a>(lines: Vec<Line<'a>>, lesson: &Lesson, scene: &Scene<'_>) -> Vec<Wanted<'a>> {
    let layouts = layouts(&lines, lesson);
    let count = lines.len();
    let mut all: Vec<Wanted<'a>> = Vec::new();
    let mut row = 0;
    for (index, (line, layout)) in lines.into_iter().zip(layouts).enumerate() {
        if layout == Layout::Decoration {
            continue;
        }
        let asks = index + 1 == count && !line.has_newline && scene.next_prompt().is_some();
        let mut wanted = Wanted::new(line, layout, lesson, scene, asks);
        row = if all.last().is_some_and(|above| above.name == wanted.name) { row + 1 } else { 1 };
        wanted.allow_for_counting(row);
        all.push(wanted);
    }
    all
}

impl<'a> Wanted<'a> {
    fn new(line: Line<'a>, layout: Layout, lesson: &Lesson, scene: &Scene<'_>, asks: bool) -> Self {
        let items = items(&line.text);
        let cover = match layout.is_drawn() {
            true => vec![None; items.len()],
            false => lesson.messages.cover(&line.text, &items),
        };
        let fixed = items.iter().zip(&cover).filter_map(|(item, when)| Some((item, (*when)?)));
        let when =
            fixed.clone().filter(|(item, _)| item.kind == Kind::Word).map(|(_, when)| when).max();
        let words = words(fixed.map(|(item, _)| item));
        let letters = words.concat();
        let role = if asks { Role::Wording } else { Role::Answer };
        let name = lesson.name_of(&items, &cover);
        let form = lesson.form(&name).cloned().unwrap_or(Form { role, ..Form::default() });
        let has_values =
            items.iter().zip(&cover).any(|(item, when)| item.kind != Kind::Mark && when.is_none());
        // Punctuation that was typed is part of the text that it is in.
        let touches_text = |index: usize| {
            let is_text = |at: usize| items[at].kind == Kind::Word && cover[at].is_none();
            let is_joined = |at: usize| at + 1 < items.len() && items[at].touches(&items[at + 1]);
            (index > 0 && is_joined(index - 1) && is_text(index - 1))
                || (is_joined(index) && is_text(index + 1))
        };
        let need = |index: usize| match (&items[index], form.symbols) {
            _ if cover[index].is_some() => Need::Fixed,
            (item, _) if item.kind != Kind::Mark && scene.has_typed(item) => Need::Repeated,
            (item, _) if item.kind != Kind::Mark => Need::Computed,
            (mark, _) if scene.has_typed(mark) && touches_text(index) => Need::Repeated,
            _ if is_punctuation(&items, index, has_values) => Need::Fixed,
            (_, Symbols::Fixed) => Need::Fixed,
            (_, Symbols::Unknown) => Need::Repeated,
            (_, Symbols::Values) => Need::Computed,
        };
        let needs = (0..items.len()).map(need).collect();
        Self {
            line,
            layout,
            items,
            needs,
            words,
            letters,
            name,
            when: when.unwrap_or(When::Always),
            form,
            usual: None,
            is_numbered: false,
            is_renumbered: false,
        }
    }

    /// The `2` of `2. sweep` need not be there.
    fn allow_for_counting(&mut self, row: usize) {
        let has_text = self.values().any(|index| self.items[index].kind == Kind::Word);
        self.is_numbered =
            has_text && self.items[0].text == row.to_string() && self.needs[0] != Need::Fixed;
        if self.is_numbered {
            self.needs[0] = Need::Repeated;
        }
    }

    /// A row that moves leaves its number behind: `2. sweep` may come as `3. sweep`.
    pub fn free_to_move(&self) -> Self {
        Self { is_renumbered: self.is_numbered, ..self.clone() }
    }

    /// Indexes into its items.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        (0..self.items.len()).filter(|&index| self.needs[index] != Need::Fixed)
    }

    pub fn fixed(&self) -> impl Iterator<Item = &Item> {
        self.items
            .iter()
            .zip(&self.needs)
            .filter(|(_, need)| **need == Need::Fixed)
            .map(|(item, _)| item)
    }

    /// Indexes into its items, from its first value to before its last.
    pub fn between_values(&self) -> Range<usize> {
        self.values()
            .next()
            .zip(self.values().next_back())
            .map_or(0..0, |(first, last)| first..last)
    }

    pub fn has_values(&self) -> bool {
        self.values().next().is_some()
    }

    /// Whether it shows something that the program had to work out.
    pub fn has_result(&self) -> bool {
        let is_bare = self.letters.is_empty() && self.has_values();
        self.needs.contains(&Need::Computed) || is_bare || self.layout.is_drawn()
    }

    /// Whether its values, or the rows under it, tell it from its rivals.
    pub fn is_told_by_its_values(&self) -> bool {
        self.needs.contains(&Need::Computed) || self.form.is_heading || self.name.is_empty()
    }

    pub fn is_wording(&self) -> bool {
        self.form.role == Role::Wording && !self.layout.is_drawn()
    }

    /// From its first value to its last, if any is text. A line with no fixed words is all value.
    pub fn text_of_values(&self) -> Option<&str> {
        let mut values = self.values().map(|index| &self.items[index]);
        let has_text =
            values.clone().any(|item| item.kind == Kind::Word) && !self.layout.is_drawn();
        let first = values.next().filter(|_| has_text)?;
        let span = first.at..values.next_back().unwrap_or(first).range().end;
        Some(if self.letters.is_empty() { &self.line.text } else { &self.line.text[span] })
    }

    /// The part of it in which letter case, punctuation or spacing may count.
    pub fn exact_text(&self) -> Option<&str> {
        let mut text =
            self.values().map(|index| &self.items[index]).filter(|item| item.kind != Kind::Number);
        if self.layout.is_drawn() || self.form.role == Role::Exact {
            return Some(&self.line.text);
        }
        let first = text.next()?;
        Some(&self.line.text[first.at..text.next_back().unwrap_or(first).range().end])
    }

    /// With its other values made general, if all that it has worked out is a zero.
    pub fn with_its_zero(&self) -> Option<String> {
        let is_zero = |index: usize| {
            self.items[index].kind == Kind::Number
                && by_value(&self.items[index].text) == by_value("0")
        };
        let has_only_zero = self.values().any(is_zero)
            && self.values().all(|index| is_zero(index) || self.needs[index] == Need::Repeated);
        let shown = |index: usize| match self.needs[index] {
            Need::Fixed => None,
            _ => Some(if is_zero(index) { "0" } else { VALUE }),
        };
        let is_prose = self.layout == Layout::Prose && self.form.role != Role::Exact;
        (has_only_zero && is_prose).then(|| in_general(&self.line.text, &self.items, shown))
    }

    /// With its values made general.
    pub fn general(&self) -> String {
        in_general(&self.line.text, &self.items, |index| {
            (self.needs[index] != Need::Fixed).then_some(VALUE)
        })
    }
}

/// A mark that stands alone, on a line with no other value, may be the value: `The key is ?`.
fn is_punctuation(items: &[Item], index: usize, has_values: bool) -> bool {
    let mark = &items[index];
    let is_attached = (index > 0 && items[index - 1].touches(mark))
        || items.get(index + 1).is_some_and(|next| mark.touches(next));
    mark.text.starts_with(|c| PUNCTUATION.contains(c)) && (has_values || is_attached)
}
