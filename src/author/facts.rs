//! Proposing facts, from what varies between the reference's runs.
//!
//! With facts, any other text is only a slip. So every line gets one, except those that are the
//! same in all runs, such as a banner, and prompts whose only number, if any, counts them.

use std::collections::{BTreeMap, BTreeSet};

use toml::Value;

use crate::dialogue::{Input, Recording};
use crate::judge::{Fact, Share, statements, without_terminal_codes};
use crate::text::{decode, pattern};

/// Output that is more varied or longer than this needs a person to choose its facts.
const MOST_FACTS: usize = 24;
const MOST_BYTES: usize = 1_000_000;

const NUMBER: &str = r"-?\d+(?:\.\d+)?";

/// Where one kind of line has been seen.
#[derive(Default)]
struct Sightings {
    /// Each different text.
    texts: BTreeSet<String>,
    /// How often, in each run that has it.
    times: BTreeMap<usize, usize>,
    /// The runs that print it before anything is typed, and then go on to ask.
    openings: BTreeSet<usize>,
    is_prompt: bool,
    /// Whether it has ever held anything but the number of times that its run has printed it.
    has_miscounted: bool,
    is_in_file: bool,
}

/// `[[facts]]` tables for the manifest, or else why none would be safe or help.
pub fn propose(runs: &[&Recording]) -> Result<String, &'static str> {
    if runs.len() < 2 {
        return Err("one case cannot show what varies");
    }
    if runs.iter().map(|run| output_size(run)).sum::<usize>() > MOST_BYTES {
        return Err("the output is too long");
    }
    let asking = runs.iter().filter(|run| run.exchanges.len() > 1).count();
    let (fixed, mut varying): (Vec<_>, Vec<_>) =
        sightings(runs).into_iter().partition(|(_, seen)| seen.is_fixed(runs.len(), asking));
    // Facts ignore spacing, and in a drawing that is the answer.
    let has_drawing = varying
        .iter()
        .any(|(_, seen)| seen.texts.iter().any(|text| !text.contains(char::is_alphanumeric)));
    let is_sound =
        varying.iter().all(|(pattern, seen)| seen.texts.iter().all(|text| states(pattern, text)));
    let objections = [
        (fixed.is_empty(), "no line is the same in every case, so there is none to forgive"),
        (varying.is_empty(), "every case prints the same"),
        (has_drawing, "the answer is partly a drawing, whose spacing facts would ignore"),
        (!is_sound || varying.len() > MOST_FACTS, "the output is too varied"),
    ];
    if let Some((_, why)) = objections.into_iter().find(|(holds, _)| *holds) {
        return Err(why);
    }
    // Where two overlap the first counts, so the most wordy go first.
    varying.sort_by_key(|(pattern, _)| std::cmp::Reverse(words(pattern).concat().len()));
    let mut names = BTreeSet::new();
    let mut tables = Vec::new();
    for (pattern, _) in &varying {
        let name = Value::from(new_name(pattern, &mut names));
        let pattern = Value::from(pattern.as_str());
        tables.push(format!("[[facts]]\nname = {name}\npatterns = [{pattern}]\n"));
    }
    Ok(tables.join("\n"))
}

fn output_size(run: &Recording) -> usize {
    let printed = run.exchanges.iter().map(|exchange| exchange.stdout.len());
    printed.chain(run.files.iter().map(|(_, content)| content.len())).sum()
}

/// The pattern's first words, with a number if they are `taken`. The name is then taken too.
fn new_name(pattern: &str, taken: &mut BTreeSet<String>) -> String {
    let first_words: Vec<_> = words(pattern).into_iter().take(3).collect();
    let base = if first_words.is_empty() { "value".to_owned() } else { first_words.join(" ") };
    let mut numbered = [base.clone()].into_iter().chain((2..).map(|n| format!("{base} {n}")));
    numbered.find(|name| taken.insert(name.clone())).unwrap_or_default()
}

impl Sightings {
    /// `asking` of the `runs` have any dialogue.
    fn is_fixed(&self, runs: usize, asking: usize) -> bool {
        let is_even =
            self.times.len() == runs && self.times.values().collect::<BTreeSet<_>>().len() == 1;
        // A result can be the same in every case by chance, and a version number cannot change.
        let has_number = self.texts.iter().any(|text| text.contains(|c: char| c.is_ascii_digit()));
        let is_constant = self.texts.len() == 1
            && (self.is_prompt || self.openings.len() == asking.max(2) || is_even && !has_number);
        // Such as `Score 1:` and `Score 2:`.
        let only_counts = self.is_prompt && !self.has_miscounted;
        !self.is_in_file && (is_constant || only_counts)
    }
}

/// By the pattern of each line.
fn sightings(runs: &[&Recording]) -> BTreeMap<String, Sightings> {
    let mut all: BTreeMap<String, Sightings> = BTreeMap::new();
    for (number, run) in runs.iter().enumerate() {
        let typed = run.inputs().filter_map(|input| {
            if let Input::Line(line) = input { Some(decode(line).into_owned()) } else { None }
        });
        let typed: Vec<String> = typed.chain(run.start.arguments.iter().cloned()).collect();
        let printed = run.exchanges.iter().map(|exchange| &exchange.stdout);
        for (index, output) in
            printed.chain(run.files.iter().map(|(_, content)| content)).enumerate()
        {
            let is_before_input = index + 1 < run.exchanges.len();
            for line in without_terminal_codes(&decode(output))
                .split_inclusive('\n')
                .filter(|line| !line.trim().is_empty())
            {
                let is_opening = index == 0 && is_before_input;
                let seen = all
                    .entry(pattern(line.trim(), if is_opening { &[] } else { &typed }))
                    .or_default();
                seen.texts.insert(line.trim().to_owned());
                let times = seen.times.entry(number).or_default();
                *times += 1;
                seen.has_miscounted |=
                    line.replace(|c: char| !c.is_ascii_digit(), "") != times.to_string();
                if is_opening {
                    seen.openings.insert(number);
                }
                seen.is_prompt |= is_before_input && !line.ends_with('\n');
                seen.is_in_file |= index >= run.exchanges.len();
            }
        }
    }
    all
}

/// A pattern for `line` that captures its numbers and the words in it that were typed, and lets
/// its punctuation go.
fn pattern(line: &str, typed: &[String]) -> String {
    let parts = pattern!(&format!(r"(?<numbers>{NUMBER}(?:[, ]+{NUMBER})*)|(?<word>\pL+)|\s+|."));
    let mut pattern = String::new();
    for part in parts.captures_iter(line) {
        let text = &part[0];
        pattern += &match text {
            _ if part.name("numbers").is_some() && text.contains([',', ' ']) => {
                r"([-\d][-\d., ]*\d)".to_owned()
            }
            _ if part.name("numbers").is_some() => format!("({NUMBER})"),
            _ if part.name("word").is_some() && was_typed(text, typed) => r"(\pL+)\b".to_owned(),
            _ if text.trim().is_empty() => " ".to_owned(),
            // Without this one, two numbers could run together.
            _ if ".,:;!?'\"".contains(text)
                && !(pattern.ends_with(')')
                    && line[part.get_match().end()..]
                        .trim_start()
                        .starts_with(|c: char| c.is_ascii_digit())) =>
            {
                regex::escape(text) + "?"
            }
            "-" | "#" | "&" | "~" => text.to_owned(),
            _ => regex::escape(&text.to_lowercase()),
        };
    }
    let stop = if pattern.ends_with('?') { "" } else { "[.!]?" };
    format!("^{pattern}{stop}$")
}

fn was_typed(word: &str, typed: &[String]) -> bool {
    let mut words = typed.iter().flat_map(|line| line.split(|c: char| !c.is_alphabetic()));
    word.len() > 1 && words.any(|it| it == word)
}

fn states(pattern: &str, line: &str) -> bool {
    let mut fact = Fact::new("", Share::NONE, false);
    fact.add_pattern(pattern).is_ok() && !statements(&[fact], line, true).is_empty()
}

fn words(pattern: &str) -> Vec<&str> {
    pattern
        .split(|c: char| !c.is_alphabetic() && c != '\\')
        .map(|word| word.trim_end_matches('\\'))
        .filter(|word| word.len() > 1 && !word.contains('\\'))
        .collect()
}
