//! What may be typed at each prompt, and where a right program's output may vary, as an
//! assignment's cases and its manifest show it.

use std::collections::{BTreeMap, BTreeSet};

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use regex::Regex;

use crate::assignment::Inputs;
use crate::dialogue::{Exchange, Input, Line, Piece, Template, Transcript};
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

/// The words of the last line printed, and whether a line has been typed since.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Prompt(String, bool);

impl Prompt {
    /// The prompt that each of these outputs ends with.
    fn after_each(outputs: impl Iterator<Item = String>) -> Vec<Self> {
        let next = |last: &mut Self, output: String| {
            let line = output.lines().map(skeleton).rfind(|line| !line.is_empty());
            *last = line.map_or(Self(last.0.clone(), true), |line| {
                Self(pattern!(r"[-0-9]").replace_all(&line, "").into(), false)
            });
            Some(last.clone())
        };
        let mut outputs = outputs.peekable();
        // A program that opens in silence has had nothing typed yet.
        let first = outputs.next_if(|first| skeleton(first).is_empty()).map(|_| Self::default());
        first.into_iter().chain(outputs.scan(Self::default(), next)).collect()
    }

    pub fn in_run(exchanges: &[Exchange<Vec<u8>>]) -> Vec<Self> {
        Self::after_each(exchanges.iter().map(|exchange| decode(&exchange.stdout).into_owned()))
    }
}

impl<'a> Vocabulary<'a> {
    /// `runs` are the reference's for these cases, since a case's own prompts may hold placeholders.
    pub fn new(
        cases: &[&Transcript],
        runs: &[Vec<Exchange<Vec<u8>>>],
        stated: &'a [Inputs],
    ) -> Self {
        let mut words =
            Self { typed: BTreeMap::new(), stated, loose_lines: Vec::new(), open: BTreeSet::new() };
        for (case, run) in cases.iter().zip(runs) {
            let prompts = Prompt::in_run(run);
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
            words.loose_lines.extend(outputs.flat_map(Template::lines).filter_map(loose_line));
        }
        words
    }

    fn stated_for(&self, prompt: &Prompt) -> impl Iterator<Item = &Inputs> {
        let words = |inputs: &Inputs| {
            pattern!(r"[-0-9]").replace_all(&skeleton(&inputs.prompt), "").into_owned()
        };
        self.stated.iter().filter(move |inputs| prompt.0.contains(&words(inputs)))
    }

    /// A line for this prompt. `seed` and `turn` alone decide which.
    pub fn choose(&self, prompt: &Prompt, seed: u32, turn: usize) -> Option<Input> {
        let mut chance = ChaCha8Rng::seed_from_u64(u64::from(seed) << 32 | turn as u64);
        let mut below = |bound: u64| chance.next_u64() % bound.max(1);
        let mut lines: Vec<Input> = self.typed.get(prompt).into_iter().flatten().cloned().collect();
        for inputs in self.stated_for(prompt) {
            lines.extend(inputs.choices.iter().map(|choice| Input::Line(choice.clone().into())));
            // A range holds far more than the cases do, so it is drawn from as often as all of them.
            for range in std::iter::repeat_n(inputs.range, lines.len().max(1)).flatten() {
                let numbers = (0..inputs.count.unwrap_or(1))
                    .map(|_| number(range, inputs.decimals, &mut below));
                lines.push(Input::Line(numbers.collect::<Vec<_>>().join(" ").into()));
            }
        }
        lines.get(below(lines.len() as u64) as usize).cloned()
    }

    pub fn allows(&self, prompt: &Prompt, input: &Input) -> bool {
        let is_stated = |inputs: &Inputs| {
            let Input::Line(line) = input else { return false };
            let line = decode(line);
            let is_in = |[low, high]: [f64; 2]| {
                let fits = |word: &str| {
                    word.parse().is_ok_and(|n: f64| (low..=high).contains(&n))
                        && (inputs.decimals > 0 || !word.contains('.'))
                };
                line.split(' ').all(fits) && line.split(' ').count() == inputs.count.unwrap_or(1)
            };
            inputs.choices.iter().any(|choice| *choice == line) || inputs.range.is_some_and(is_in)
        };
        self.typed.get(prompt).is_some_and(|lines| lines.contains(input))
            || self.stated_for(prompt).any(is_stated)
    }

    /// Gives a transcript of the reference the freedoms that the cases give.
    pub fn loosen(&self, case: &mut Transcript, prompts: &[Prompt]) {
        let before = [None].into_iter().chain(prompts.iter().cloned().map(Some));
        for (before, exchange) in before.zip(&mut case.exchanges) {
            exchange.stdout = match self.open.contains(&before) {
                true => Template::of_lines([Line::AnyLines]),
                false => self.with_placeholders(&exchange.stdout),
            };
        }
        case.files.iter_mut().for_each(|(_, file)| *file = self.with_placeholders(file));
    }

    fn with_placeholders(&self, output: &Template) -> Template {
        let loosen = |line: Line| {
            let Line::Text { text, newline } = &line else { return line };
            let printed: String = text.pieces().iter().map(example).collect();
            let fitting = self
                .loose_lines
                .iter()
                .find_map(|(pattern, model)| Some((pattern.captures(&printed)?, model)));
            let Some((values, model)) = fitting else { return line };
            let mut text = Template::default();
            for (index, piece) in model.pieces().iter().enumerate() {
                match (piece, values.name(&format!("p{index}"))) {
                    (Piece::Placeholder(old), Some(value)) => {
                        match old.centred_on(value.as_str()) {
                            Some(new) => text.push(&Piece::Placeholder(new)),
                            None => text.push_bytes(&encode(value.as_str())),
                        }
                    }
                    (_, value) => {
                        text.push_bytes(&encode(value.map_or("", |value| value.as_str())))
                    }
                }
            }
            Line::Text { text, newline: *newline }
        };
        Template::of_lines(output.lines().into_iter().map(loosen))
    }
}

fn example(piece: &Piece) -> String {
    match piece {
        Piece::Bytes(bytes) => decode(bytes).into_owned(),
        Piece::Placeholder(placeholder) => placeholder.example().unwrap_or_default().to_owned(),
        Piece::AnyLines => String::new(),
    }
}

/// Its plain numbers may be others in a new dialogue, so they are captured too.
fn loose_line(line: Line) -> Option<(Regex, Template)> {
    let Line::Text { text, .. } = line else { return None };
    text.as_literal().is_none().then_some(())?;
    let part = |(index, piece): (usize, &Piece)| match piece {
        Piece::Placeholder(placeholder) => format!("(?<p{index}>{})", placeholder.pattern()),
        _ => {
            let text = example(piece);
            let between = pattern!(r"-?[0-9]+(?:\.[0-9]+)?").split(&text).map(regex::escape);
            format!("(?<p{index}>{})", between.collect::<Vec<_>>().join(r"-?[0-9]+(?:\.[0-9]+)?"))
        }
    };
    let body: String = text.pieces().iter().enumerate().map(part).collect();
    Some((Regex::new(&format!("^{body}$")).ok()?, text))
}

/// Bugs gather at the ends of a range and around zero, so half of the numbers come from there.
fn number([low, high]: [f64; 2], decimals: usize, below: &mut impl FnMut(u64) -> u64) -> String {
    let scale = 10_f64.powi(decimals as i32);
    let (low, high) = ((low * scale).ceil(), (high * scale).floor().max((low * scale).ceil()));
    let steps = match below(8) {
        0 => low + below(2) as f64,
        1 => high - below(2) as f64,
        2 | 3 => (below(15) as f64 - 3.0) * scale,
        _ => low + below((high - low) as u64 + 1) as f64,
    };
    format!("{:.decimals$}", steps.clamp(low, high) / scale + 0.0)
}
