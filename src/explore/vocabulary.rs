//! What may be typed at each prompt, and where a right program's output may vary, as an
//! assignment's cases and its manifest show it.

use std::collections::{BTreeMap, BTreeSet};

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};
use regex::{Captures, Regex};

use crate::assignment::Inputs;
use crate::dialogue::{Exchange, Input, Line, Piece, Recording, Template, Transcript};
use crate::judge::skeleton;
use crate::text::{decode, encode, pattern};

pub struct Vocabulary<'a> {
    typed: BTreeMap<Prompt, BTreeSet<Input>>,
    stated: &'a [Inputs],
    /// The cases' lines that hold placeholders, each with a pattern that captures those.
    loose_lines: Vec<(Regex, Template)>,
    /// The prompts after which some case allows any lines.
    open: BTreeSet<Option<Prompt>>,
}

/// What a program seems to be asking for.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Prompt {
    /// The skeleton of the last line printed, without its numbers.
    words: String,
    /// Whether a line has been typed since.
    is_answered: bool,
    /// Whether that line looks like a question, and not like an answer.
    pub(super) asks: bool,
}

impl Prompt {
    /// The prompt that each of these exchanges ends with.
    pub fn in_run(exchanges: &[Exchange<Vec<u8>>]) -> Vec<Self> {
        let mut prompts = Vec::new();
        let mut last = Self::default();
        for exchange in exchanges {
            let printed = decode(&exchange.stdout);
            match printed.split_inclusive('\n').rfind(|line| !skeleton(line).is_empty()) {
                Some(line) => {
                    let words = without_numbers(&skeleton(line));
                    last = Self { words, is_answered: false, asks: is_question(line) }
                }
                // A program that opens in silence has had nothing typed yet.
                None if prompts.is_empty() => {}
                None => last.is_answered = true,
            }
            prompts.push(last.clone());
        }
        prompts
    }

    /// It stands for output that asks nothing.
    pub(super) fn none() -> Self {
        Self { is_answered: true, ..Self::default() }
    }

    /// Whether the two differ only as prompts that hold a name do.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.is_answered == other.is_answered
            && strsim::normalized_levenshtein(&self.words, &other.words) > 0.8
    }

    /// Whether it is the `known` prompt with more after it, or that prompt asked again in silence.
    pub(super) fn runs_on_from(&self, known: &Self) -> bool {
        let is_longer =
            self.words.len() > known.words.len() + 3 && self.words.starts_with(&known.words);
        known.asks
            && !known.words.is_empty()
            && (is_longer || self.words == known.words && self.is_answered)
    }

    pub(super) fn asks_for_text(&self) -> bool {
        pattern!("name|word|text|sentence|title|item|string|letter|phrase|y/?n")
            .is_match(&self.words)
            && !pattern!("number|many|count|price").is_match(&self.words)
    }

    pub(super) fn asks_for_sentence(&self) -> bool {
        pattern!("string|text|sentence|phrase|message|line").is_match(&self.words)
    }

    fn holds(&self, text: &str) -> bool {
        self.words.contains(&without_numbers(&skeleton(text)))
    }
}

fn is_question(line: &str) -> bool {
    let asking = pattern!(r"(?i)[:?>]\s*$|\b(?:enter|input|type|choose|select|pick|please|give)\b");
    !line.ends_with('\n') || asking.is_match(line)
}

fn without_numbers(text: &str) -> String {
    pattern!(r"[-0-9]").replace_all(text, "").into_owned()
}

impl<'a> Vocabulary<'a> {
    /// `runs` are the reference's for these cases, since a case's own prompts may hold placeholders.
    pub fn new(cases: &[&Transcript], runs: &[Recording], stated: &'a [Inputs]) -> Self {
        let mut words =
            Self { typed: BTreeMap::new(), stated, loose_lines: Vec::new(), open: BTreeSet::new() };
        // Each different one takes about 100 KB.
        const MOST_LOOSE_LINES: usize = 500;
        let mut known = BTreeSet::new();
        for (case, run) in cases.iter().zip(runs) {
            let prompts = Prompt::in_run(&run.exchanges);
            for (prompt, input) in prompts.iter().zip(case.inputs()) {
                words.typed.entry(prompt.clone()).or_default().insert(input.clone());
            }
            for (before, exchange) in
                [None].into_iter().chain(prompts.into_iter().map(Some)).zip(&case.exchanges)
            {
                if exchange.stdout.pieces().contains(&Piece::AnyLines) {
                    words.open.insert(before);
                }
            }
            let outputs = case
                .exchanges
                .iter()
                .map(|exchange| &exchange.stdout)
                .chain(case.files.iter().map(|(_, file)| file));
            for (pattern, model) in outputs.flat_map(Template::lines).filter_map(loose_line) {
                if words.loose_lines.len() < MOST_LOOSE_LINES && known.insert(pattern.clone()) {
                    words.loose_lines.extend(Regex::new(&pattern).ok().map(|regex| (regex, model)));
                }
            }
        }
        words
    }

    fn stated_for(&self, prompt: &Prompt) -> impl Iterator<Item = &Inputs> {
        self.stated.iter().filter(move |inputs| prompt.holds(&inputs.prompt))
    }

    pub fn has_stated(&self, prompt: &Prompt) -> bool {
        self.stated_for(prompt).next().is_some()
    }

    /// A line for this prompt. `seed` alone decides which.
    pub fn choose(&self, prompt: &Prompt, seed: u32) -> Option<Input> {
        let mut generator = ChaCha8Rng::seed_from_u64(u64::from(seed) << 32);
        let mut lines: Vec<Input> = self.typed.get(prompt).into_iter().flatten().cloned().collect();
        for inputs in self.stated_for(prompt) {
            lines.extend(inputs.choices.iter().map(|choice| Input::Line(choice.clone().into())));
            // A range holds far more than the cases do, so it is drawn from as often as all of them.
            for range in std::iter::repeat_n(inputs.range, lines.len().max(1)).flatten() {
                let numbers = (0..inputs.count.unwrap_or(1))
                    .map(|_| number(range, inputs.decimals, &mut generator));
                lines.push(Input::Line(numbers.collect::<Vec<_>>().join(" ").into()));
            }
        }
        lines.get(below(&mut generator, lines.len() as u64) as usize).cloned()
    }

    pub fn allows(&self, prompt: &Prompt, input: &Input) -> bool {
        self.typed.get(prompt).is_some_and(|lines| lines.contains(input))
            || self.stated_for(prompt).any(|inputs| is_stated(inputs, input))
    }

    /// Gives a transcript of the reference the freedoms that the cases give.
    pub fn loosen(&self, case: &mut Transcript, prompts: &[Prompt]) {
        let before = [None].into_iter().chain(prompts.iter().cloned().map(Some));
        for (before, exchange) in before.zip(&mut case.exchanges) {
            exchange.stdout = if self.open.contains(&before) {
                Template::of_lines([Line::AnyLines])
            } else {
                self.with_placeholders(&exchange.stdout)
            };
        }
        for (_, file) in &mut case.files {
            *file = self.with_placeholders(file);
        }
    }

    fn with_placeholders(&self, output: &Template) -> Template {
        Template::of_lines(output.lines().into_iter().map(|line| self.loosen_line(line)))
    }

    /// Gives a line the placeholders of the first of the cases' lines that it resembles.
    fn loosen_line(&self, line: Line) -> Line {
        let Line::Text { text, newline } = &line else { return line };
        let printed: String = text.pieces().iter().map(example).collect();
        for (pattern, model) in &self.loose_lines {
            if let Some(values) = pattern.captures(&printed) {
                return Line::Text { text: with_values(model, &values), newline: *newline };
            }
        }
        line
    }
}

/// Whether the manifest's `inputs` allow this one.
fn is_stated(inputs: &Inputs, input: &Input) -> bool {
    let Input::Line(line) = input else { return false };
    let line = decode(line);
    if inputs.choices.iter().any(|choice| *choice == line) {
        return true;
    }
    let Some(range) = inputs.range else { return false };
    line.split(' ').count() == inputs.count.unwrap_or(1)
        && line.split(' ').all(|word| is_number_in(word, range, inputs.decimals))
}

fn is_number_in(word: &str, [low, high]: [f64; 2], decimals: usize) -> bool {
    word.parse().is_ok_and(|number: f64| (low..=high).contains(&number))
        && (decimals > 0 || !word.contains('.'))
}

/// `model`, with the text that its [`loose_line`] pattern captured for each piece.
fn with_values(model: &Template, values: &Captures<'_>) -> Template {
    let mut text = Template::default();
    for (index, piece) in model.pieces().iter().enumerate() {
        let Some(value) = values.name(&format!("p{index}")) else { continue };
        if let Piece::Placeholder(old) = piece
            && let Some(new) = old.centred_on(value.as_str())
        {
            text.push(&Piece::Placeholder(new));
        } else {
            text.push_bytes(&encode(value.as_str()));
        }
    }
    text
}

fn example(piece: &Piece) -> String {
    match piece {
        Piece::Bytes(bytes) => decode(bytes).into_owned(),
        Piece::Placeholder(placeholder) => placeholder.example().unwrap_or_default().to_owned(),
        Piece::AnyLines => String::new(),
    }
}

/// Its plain numbers may be others in a new dialogue, so they are captured too.
fn loose_line(line: Line) -> Option<(String, Template)> {
    let Line::Text { text, .. } = line else { return None };
    if text.as_literal().is_some() {
        return None;
    }
    let mut body = String::new();
    for (index, piece) in text.pieces().iter().enumerate() {
        body += &format!("(?<p{index}>{})", piece_pattern(piece));
    }
    Some((format!("^{body}$"), text))
}

fn piece_pattern(piece: &Piece) -> String {
    const NUMBER: &str = r"-?[0-9]+(?:\.[0-9]+)?";
    if let Piece::Placeholder(placeholder) = piece {
        return placeholder.pattern().to_owned();
    }
    pattern!(NUMBER).split(&example(piece)).map(regex::escape).collect::<Vec<_>>().join(NUMBER)
}

/// Bugs gather at the ends of a range and around zero, so half of the numbers come from there.
fn number([low, high]: [f64; 2], decimals: usize, generator: &mut ChaCha8Rng) -> String {
    let scale = 10_f64.powi(decimals as i32);
    let low = (low * scale).ceil();
    let high = (high * scale).floor().max(low);
    let steps = match below(generator, 8) {
        0 => low + below(generator, 2) as f64,
        1 => high - below(generator, 2) as f64,
        2 | 3 => (below(generator, 15) as f64 - 3.0) * scale,
        _ => low + below(generator, ((high - low) as u64).saturating_add(1)) as f64,
    };
    format!("{:.decimals$}", steps.clamp(low, high) / scale + 0.0)
}

fn below(generator: &mut ChaCha8Rng, bound: u64) -> u64 {
    generator.next_u64() % bound.max(1)
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn a_number_is_within_its_range_however_many_steps_that_has() {
        let mut generator = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..100 {
            let value: f64 = number([0.0, 1e15], 9, &mut generator).parse().unwrap();
            assert!((0.0..=1e15).contains(&value), "{value}");
        }
    }
}
