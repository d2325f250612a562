//! Where in a case an output stands, and what has been typed by then.

use std::collections::HashMap;

use super::item::{Item, Kind, items};
use super::lesson::{Digest, Lesson};
use super::number::by_value;
use crate::dialogue::{Ending, Input, Transcript};
use crate::judge::board::lines;
use crate::judge::placeholders::example;
use crate::text::decode;

/// A program that is given more than this is not one that repeats its input in its messages.
const MOST_TYPED_BYTES: usize = 100_000;

/// What one case types, and which prompt each line answers.
pub struct Script {
    /// Each word, and each number by its value, with the first exchange that follows it.
    typed: HashMap<String, usize>,
    in_lower_case: HashMap<String, usize>,
    lines: Vec<(usize, String)>,
    /// For each exchange, the prompt that it ends in. One that prints none keeps the one before.
    prompts: Vec<Digest>,
    ending: Ending,
    /// Whether it is given anything before it starts.
    has_start: bool,
}

#[derive(Clone, Copy)]
pub struct Scene<'a> {
    script: &'a Script,
    exchange: usize,
    /// Stderr and files have no prompts.
    is_on_screen: bool,
}

impl Script {
    /// As `lesson` tells a prompt from other lines.
    pub fn of(case: &Transcript, lesson: &Lesson) -> Self {
        let start = &case.start;
        let piped =
            start.piped.iter().map(|bytes| decode(&bytes[..bytes.len().min(MOST_TYPED_BYTES)]));
        let piped: String = piped.collect();
        let given = start.arguments.iter().map(String::as_str).chain(piped.lines());
        let mut all: Vec<_> = given.map(|line| (0, line.to_owned())).collect();
        for (exchange, input) in (1..).zip(case.inputs()) {
            if let Input::Line(line) | Input::Unfinished(line) = input {
                all.push((exchange, decode(line).into_owned()));
            }
        }
        let mut script = Self {
            typed: HashMap::new(),
            in_lower_case: HashMap::new(),
            lines: Vec::new(),
            prompts: Vec::new(),
            ending: case.ending,
            has_start: **start != Default::default(),
        };
        for (exchange, line) in &all {
            for item in &items(line) {
                script.typed.entry(spelling(item)).or_insert(*exchange);
                script.in_lower_case.entry(item.text.to_lowercase()).or_insert(*exchange);
            }
        }
        script.lines = all;
        for exchange in &case.exchanges {
            let output = example(&exchange.stdout);
            let last = output.trim_end().rsplit('\n').next().unwrap_or_default();
            let prompt = lines(last).first().and_then(|line| lesson.prompt_in(&line.text));
            script.prompts.push(prompt.or(script.prompts.last().copied()).unwrap_or_default());
        }
        script
    }

    pub fn on_screen(&self, exchange: usize) -> Scene<'_> {
        Scene { script: self, exchange, is_on_screen: true }
    }

    pub fn off_screen(&self, exchange: usize) -> Scene<'_> {
        Scene { script: self, exchange, is_on_screen: false }
    }
}

fn spelling(item: &Item) -> String {
    if item.kind == Kind::Number { by_value(&item.text) } else { item.text.clone() }
}

impl<'a> Scene<'a> {
    pub fn has_typed(&self, item: &Item) -> bool {
        self.script.typed.get(&spelling(item)).is_some_and(|&first| first <= self.exchange)
    }

    pub fn has_typed_in_any_case(&self, word: &str) -> bool {
        let first = self.script.in_lower_case.get(&word.to_lowercase());
        first.is_some_and(|&first| first <= self.exchange)
    }

    /// The latest first.
    pub fn typed_lines(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        let typed = self.script.lines.partition_point(|(first, _)| *first <= self.exchange);
        self.script.lines[..typed].iter().rev().map(|(_, line)| line.as_str())
    }

    /// The prompt that this output follows. Lines that can follow the same one are rivals.
    pub fn place(&self) -> Digest {
        let before = self.exchange.checked_sub(1).and_then(|at| self.script.prompts.get(at));
        before.copied().filter(|_| self.is_on_screen).unwrap_or_default()
    }

    /// The prompt that is then answered. `None` if nothing more is read.
    pub fn next_prompt(&self) -> Option<Digest> {
        let is_read = !self.is_last() || self.stops();
        self.script.prompts.get(self.exchange).copied().filter(|_| is_read && self.is_on_screen)
    }

    /// Whether it comes before all input, so that it cannot depend on any.
    pub fn is_opening(&self) -> bool {
        self.exchange == 0 && self.next_prompt().is_some() && !self.script.has_start
    }

    pub fn is_last(&self) -> bool {
        self.exchange + 1 >= self.script.prompts.len()
    }

    /// Whether the case looks no further than this output.
    pub fn stops(&self) -> bool {
        self.is_last() && self.is_on_screen && self.script.ending == Ending::Stop
    }
}
