//! A dialogue that has not been played yet. The program may ask for other things than it has in it.

use std::sync::Arc;

use super::lines::text_of;
use crate::dialogue::{Input, Start};
use crate::explore::vocabulary::Prompt;
use crate::fingerprint::Fingerprint;

#[derive(Clone, Default)]
pub struct Draft {
    pub start: Arc<Start>,
    /// Each line, with the prompt that it is meant for.
    pub(super) script: Vec<(Prompt, Input)>,
    /// Whether the dialogue is over when the script is, though the program may ask for more.
    pub(super) stops: bool,
    /// For the lines that the script lacks.
    pub(super) seed: u64,
}

impl Draft {
    /// One that may end while the program is still asking.
    pub fn stopping() -> Self {
        Self { stops: true, ..Self::default() }
    }

    /// For each prompt in turn, the index of the script's line that answers it, if one does. Lines for
    /// prompts that never come are passed over.
    pub(super) fn follow(&self, prompts: &[Prompt]) -> Vec<Option<usize>> {
        let mut next = 0;
        let answers = prompts.iter().map(|prompt| {
            let found = next + self.script[next..].iter().position(|(own, _)| own == prompt)?;
            next = found + 1;
            Some(found)
        });
        answers.collect()
    }

    /// Each stretch that ends where it could begin again, such as one command of a menu.
    pub(super) fn rounds(&self) -> Vec<std::ops::Range<usize>> {
        let starts = self.script.iter().enumerate();
        let rounds = starts.filter_map(|(start, (prompt, _))| {
            let length =
                1 + self.script[start + 1..].iter().position(|(other, _)| other == prompt)?;
            Some(start..start + length)
        });
        rounds.collect()
    }

    /// This one as far as its last line, which ends it, and then the other. Piped input is joined too.
    pub fn then(&self, other: &Self) -> Option<Self> {
        if let Some((first, second)) = self.start.piped.as_ref().zip(other.start.piped.as_ref()) {
            let piped = Some(Arc::new([&first[..], second].concat()));
            return Some(Self {
                start: Start { piped, ..Start::clone(&self.start) }.into(),
                ..self.clone()
            });
        }
        let ((prompt, _), most) = self.script.split_last()?;
        let from = other.script.iter().position(|(own, _)| own == prompt)?;
        Some(Self { script: [most, &other.script[from..]].concat(), ..self.clone() })
    }

    /// This one, with the other's changes to the `original` that both were made from.
    pub fn crossed_with(&self, other: &Self, original: &Self) -> Self {
        let mut crossed = self.clone();
        if self.start == original.start {
            crossed.start = Arc::clone(&other.start);
        }
        for ((own, theirs), first) in
            crossed.script.iter_mut().zip(&other.script).zip(&original.script)
        {
            if own == first && own.0 == theirs.0 {
                own.1 = theirs.1.clone();
            }
        }
        crossed
    }

    /// It without each of its blank lines in turn. A read may only skip one, so the next line takes its prompt.
    pub fn without_each_blank(&self) -> Vec<Self> {
        let mut all = Vec::new();
        for (at, pair) in self.script.windows(2).enumerate() {
            if matches!(&pair[0].1, Input::Line(line) if line.is_empty()) {
                let mut draft = self.clone();
                draft.script[at].1 = draft.script.remove(at + 1).1;
                all.push(draft);
            }
        }
        all
    }

    /// It without each of its rounds in turn, the last first.
    pub fn without_each_round(&self) -> Vec<Self> {
        let shorter = self.rounds().into_iter().rev().map(|round| {
            let mut draft = self.clone();
            draft.script.drain(round);
            draft
        });
        shorter.collect()
    }

    /// Whether some prompt is answered several times, and always with a negative number.
    pub fn has_negative_run(&self) -> bool {
        self.rounds().iter().any(|round| {
            let prompt = &self.script[round.start].0;
            let mut lines = self.script.iter().filter(|(own, _)| own == prompt);
            lines.all(|(_, input)| text_of(input).is_some_and(|line| line.starts_with('-')))
        })
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(&self.content())
    }

    /// All that it gives the program.
    pub fn content(&self) -> (&Start, Vec<&Input>) {
        (&self.start, self.script.iter().map(|(_, input)| input).collect())
    }
}
