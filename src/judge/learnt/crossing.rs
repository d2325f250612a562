//! Rule 4: a message of the reference's does not stand where its rival belongs.
//!
//! Where `Not Valid` is due, `Valid` is wrong, and so is `Not ValidValid`. Other words around a rival may
//! turn it, as in `Never valid`. So `Result: Valid` is proved wrong only by a `Result:` that the student also
//! puts before another message, and is otherwise a question.

use std::collections::{BTreeSet, HashMap};

use super::lesson::{Digest, Lesson, Role};
use super::observation::{Change, OTHER_VALUE, Observation};
use super::wanted::Wanted;

/// No message is longer, and the search takes time by the square of this.
const MOST_LETTERS: usize = 200;

/// The reference's messages in a printed line.
pub struct Quotes {
    /// By their letters.
    messages: Vec<String>,
    /// The letters that are left, with a gap for each message.
    frame: String,
}

/// Each frame of the student's, with each list of messages that it has held.
#[derive(Default)]
pub struct Frames(HashMap<String, BTreeSet<Vec<String>>>);

#[derive(Clone, Copy, PartialEq)]
pub enum Crossing {
    None,
    Possible,
    Proved,
}

impl Quotes {
    /// Those that can follow the prompt `place`. Two may have run together in one word.
    pub fn find(
        Observation { words, change, .. }: &Observation,
        lesson: &Lesson,
        place: Digest,
    ) -> Self {
        let letters = words.concat();
        let mut quotes = Self { messages: Vec::new(), frame: String::new() };
        let ends = words.iter().scan(0, |end, word| {
            *end += word.len();
            Some(*end)
        });
        let ends: Vec<usize> = ends.filter(|_| letters.len() <= MOST_LETTERS).collect();
        let is_message = |part: &str| {
            // A student's own menu or prompt may well have the words of a label.
            let form =
                lesson.form(part).filter(|form| !(form.has_values && *change == Change::Routine));
            form.is_some_and(|form| form.role != Role::Wording && form.can_follow(place))
        };
        let ends_at_a_word = |from: usize| {
            ends.iter().rev().copied().find(|&end| end > from && is_message(&letters[from..end]))
        };
        let mut at = 0;
        while let Some(&word_end) = ends.iter().find(|&&end| end > at) {
            let mut cuts = (at + 1..letters.len()).filter(|&cut| letters.is_char_boundary(cut));
            let end = ends_at_a_word(at).or_else(|| {
                cuts.rfind(|&cut| is_message(&letters[at..cut]) && ends_at_a_word(cut).is_some())
            });
            match end {
                Some(end) => quotes.messages.push(letters[at..end].to_owned()),
                None => quotes.frame += &letters[at..word_end],
            }
            quotes.frame.extend(end.map(|_| ' '));
            at = end.unwrap_or(word_end);
        }
        quotes
    }

    pub fn is_empty(&self) -> bool {
        self.messages.is_empty()
    }

    /// `due` are all of the output's expected lines.
    pub fn crossing(&self, seen: &Observation, due: &[Wanted<'_>], frames: &Frames) -> Crossing {
        let own = &due[seen.wanted.clone()];
        let is_among = |lines: &[Wanted<'_>], message: &String| {
            lines.iter().any(|line| line.letters == *message || line.name == *message)
        };
        let others: Vec<_> =
            self.messages.iter().filter(|message| !is_among(own, message)).collect();
        let is_undue = others.iter().any(|message| !is_among(due, message));
        let is_bare = self.frame.trim().is_empty();
        let is_usual_frame = frames.0.get(&self.frame).is_some_and(|held| held.len() > 1);
        // `Largest: 5Largest: 80` gives two answers.
        let is_twice = own.len() == 1 && self.messages.len() - others.len() > 1 && seen.has_values;
        match self.messages.len() {
            _ if is_twice && is_bare && seen.wording.printed.contains(OTHER_VALUE) => {
                Crossing::Proved
            }
            _ if others.is_empty() => Crossing::None,
            1 if is_bare => Crossing::Proved,
            _ if is_undue && (is_bare || is_usual_frame) => Crossing::Proved,
            _ if is_undue => Crossing::Possible,
            _ => Crossing::None,
        }
    }
}

impl Frames {
    pub fn add(&mut self, Quotes { messages, frame }: Quotes) {
        if !messages.is_empty() {
            self.0.entry(frame).or_default().insert(messages);
        }
    }
}
