//! A student's own prompts, menus, banners, headings and goodbyes.
//!
//! A line that comes whenever something else does, whatever the answers are, can be no answer. `Hwyl fawr`
//! at the end of every run is a goodbye. At the end of only some, it says something.

use std::collections::{HashMap, HashSet};

use super::item::{Kind, words};
use super::lesson::{Digest, Role};
use super::printed::Printed;
use super::scene::Scene;
use super::wanted::Wanted;

/// What a line may always come with.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Occasion {
    Opening,
    End,
    /// The reference asks this next, with or without regard to what it asked last.
    Prompt(Option<Digest>, Digest),
    /// The reference asks this next, after this line was typed.
    After(String, Digest),
    /// The reference asks the same again, and says nothing.
    AskedAgain(Digest),
    /// The student asks this next.
    OwnPrompt(String),
    /// A form that has no rival.
    Form(String),
}

#[derive(Default)]
pub struct Routine {
    occasions: HashMap<Occasion, Tally>,
}

#[derive(Default)]
struct Tally {
    times: usize,
    /// How often each line has come with it.
    with: HashMap<String, usize>,
    /// The answers that were due with it, and the outcomes among them.
    answers: HashSet<String>,
    outcomes: HashSet<String>,
}

/// The most regular comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Regularity {
    /// It comes with a prompt, so it cannot be an answer in other words.
    Framing,
    /// It comes at the start, at the end or with a label, whatever the outcome is. It may hold a value.
    Steady,
    /// There are no runs to go by.
    Unknown,
    /// It comes every time, and so does one outcome, to which it may belong.
    Constant,
    None,
}

impl Routine {
    pub fn add(&mut self, wanted: &[Wanted<'_>], printed: &Printed<'_>, scene: &Scene<'_>) {
        let lines: HashSet<_> =
            (0..printed.lines.len()).map(|line| name(printed, line, scene)).collect();
        let due = wanted.iter().filter(|line| !line.is_wording());
        let answer: String = due.clone().map(|line| &*line.line.text).collect();
        let outcome: String =
            due.filter(|line| !line.has_values()).map(|line| &*line.name).collect();
        for occasion in occasions(wanted, printed, scene) {
            let Tally { times, with, answers, outcomes } =
                self.occasions.entry(occasion).or_default();
            *times += 1;
            lines.iter().for_each(|line| *with.entry(line.clone()).or_default() += 1);
            answers.insert(answer.clone());
            outcomes.insert(outcome.clone());
        }
    }

    /// For each printed line.
    pub fn of(
        &self,
        wanted: &[Wanted<'_>],
        printed: &Printed<'_>,
        scene: &Scene<'_>,
    ) -> Vec<Regularity> {
        let mut occasions = occasions(wanted, printed, scene);
        occasions.insert(Occasion::Opening);
        let regularity = |line: usize| {
            let name = name(printed, line, scene);
            let asks = asks(printed, line, scene);
            let regularity =
                occasions.iter().map(|occasion| self.regularity(&name, asks, occasion)).min();
            regularity.filter(|_| asks || !has_values(printed, line)).unwrap_or(Regularity::None)
        };
        (0..printed.lines.len()).map(regularity).collect()
    }

    fn regularity(&self, line: &str, asks: bool, occasion: &Occasion) -> Regularity {
        let Some(Tally { times, with, answers, outcomes }) = self.occasions.get(occasion) else {
            return match occasion {
                Occasion::Opening | Occasion::After(..) => Regularity::None,
                Occasion::End | Occasion::Form(_) => Regularity::Unknown,
                _ => Regularity::Framing,
            };
        };
        let seen = with.get(line).copied().unwrap_or(0);
        // A line that has come with only one answer, or with only one outcome, may belong to it.
        let is_always_one = |due: &HashSet<String>| due.len() == 1 && !due.contains("");
        match occasion {
            // A prompt need only be the usual one, since a bug may put the dialogue out of step.
            Occasion::Prompt(..) if asks && 2 * seen > *times => Regularity::Framing,
            _ if seen < *times => Regularity::None,
            Occasion::After(..) if asks && *times > 1 => Regularity::Framing,
            Occasion::OwnPrompt(_) if !asks => Regularity::Framing,
            Occasion::AskedAgain(_) => Regularity::Framing,
            Occasion::Opening => Regularity::Steady,
            Occasion::End | Occasion::Form(_) => {
                match is_always_one(answers) || is_always_one(outcomes) {
                    true => Regularity::Constant,
                    false => Regularity::Steady,
                }
            }
            _ => Regularity::None,
        }
    }
}

/// A prompt may name whoever is asked. Any other line must be the very same each time.
fn name(printed: &Printed<'_>, line: usize, scene: &Scene<'_>) -> String {
    match asks(printed, line, scene) {
        true => printed.own_words(printed.items_of(line)).concat(),
        false => words(&printed.items[printed.items_of(line)]).concat(),
    }
}

fn asks(printed: &Printed<'_>, line: usize, scene: &Scene<'_>) -> bool {
    line + 1 == printed.lines.len() && scene.next_prompt().is_some()
}

/// Words that were typed do not count, since a menu names the commands that are then typed.
fn has_values(printed: &Printed<'_>, line: usize) -> bool {
    let mut items = printed.items_of(line);
    let is_number = |item: usize| printed.items[item].kind == Kind::Number;
    printed.own_words(items.clone()).is_empty()
        || items.any(|item| printed.is_value[item] && is_number(item))
}

fn occasions(wanted: &[Wanted<'_>], printed: &Printed<'_>, scene: &Scene<'_>) -> HashSet<Occasion> {
    let mut all = HashSet::new();
    all.extend(scene.is_opening().then_some(Occasion::Opening));
    match scene.next_prompt() {
        None => _ = all.insert(Occasion::End),
        Some(prompt) => {
            all.extend([
                Occasion::Prompt(None, prompt),
                Occasion::Prompt(Some(scene.place()), prompt),
            ]);
            let typed =
                scene.typed_lines().next().filter(|_| wanted.iter().all(Wanted::is_wording));
            all.extend(typed.map(|line| Occasion::After(line.to_owned(), prompt)));
            let is_silent = wanted.iter().all(Wanted::is_wording) && !scene.is_opening();
            all.extend(
                (is_silent && scene.place() == prompt).then_some(Occasion::AskedAgain(prompt)),
            );
            let last = printed.lines.len().checked_sub(1);
            all.extend(last.map(|line| Occasion::OwnPrompt(name(printed, line, scene))));
        }
    }
    let unrivalled =
        wanted.iter().filter(|line| line.form.role == Role::Label || line.is_wording());
    all.extend(unrivalled.map(|line| Occasion::Form(line.name.clone())));
    all
}
