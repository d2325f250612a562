//! What a program would earn that does none of the work. Each reads all of its input and then ends.

use std::collections::{BTreeMap, BTreeSet};

use super::bench::GroupAndCase;
use super::findings::Lazy;
use crate::assignment::{Credit, Marks, Script, Total};
use crate::dialogue::{Exchange, Input, Outcome, Recording, Transcript, called_in};
use crate::error::Result;
use crate::judge::{Role, example, words_of};
use crate::mark::{Examiner, mark_recordings};
use crate::results::Row;
use crate::text::{decode, encode};

/// Gives what each earns, and what the transcripts are worth.
pub fn earnings(
    examiner: &Examiner<'_>,
    cases: &[GroupAndCase<'_>],
) -> Result<(Vec<(Lazy, Marks)>, Marks)> {
    let transcripts = cases.iter().filter_map(|&(group, case)| match &case.script {
        Script::Snapshot(transcript) if group.credit == Credit::Earns(Total::Main) => {
            Some((group, case, transcript))
        }
        _ => None,
    });
    let transcripts: Vec<_> = transcripts.collect();
    let mut mimics = BTreeMap::new();
    for (group, _, transcript) in &transcripts {
        mimics
            .entry(group.program)
            .or_insert_with(|| Mimic::new(examiner, group.program))
            .learn(transcript);
    }
    let mut all = Vec::new();
    for lazy in [Lazy::Silent, Lazy::OnlyPrompts, Lazy::Echo, Lazy::CommonestAnswer] {
        let runs = transcripts
            .iter()
            .map(|&(group, case, it)| (group, case, mimics[&group.program].run(lazy, it)));
        all.push((lazy, mark_recordings(examiner, runs).iter().map(Row::earned).sum()));
    }
    all.retain(|_| !transcripts.is_empty());
    Ok((all, transcripts.iter().map(|(_, case, _)| case.marks).sum()))
}

/// What one program's cases print, without regard to what was typed.
struct Mimic {
    takes_calls: bool,
    /// The words of each line that is no answer.
    wording: BTreeSet<String>,
    /// How often each output comes, by what it follows.
    outputs: BTreeMap<String, BTreeMap<String, usize>>,
}

impl Mimic {
    fn new(examiner: &Examiner<'_>, program: usize) -> Self {
        let forms = examiner.assignment.learn(program).forms.into_iter();
        Self {
            takes_calls: examiner.assignment.programs[program].takes_calls(),
            wording: forms
                .filter(|form| form.role == Role::Wording)
                .map(|form| words_of(&form.example))
                .collect(),
            outputs: BTreeMap::new(),
        }
    }

    fn learn(&mut self, case: &Transcript) {
        for (turn, exchange) in case.exchanges.iter().enumerate() {
            let counts = self.outputs.entry(self.place(case, turn)).or_default();
            *counts.entry(example(&exchange.stdout)).or_default() += 1;
        }
    }

    /// The function that was called, or else the prompt that was answered.
    fn place(&self, case: &Transcript, turn: usize) -> String {
        match &case.exchanges[turn].typed {
            None => "\0start".to_owned(),
            Some(Input::Line(line)) if self.takes_calls => {
                called_in(&decode(line)).unwrap_or_default().to_owned()
            }
            Some(Input::End) => "\0end".to_owned(),
            Some(_) => {
                let before = example(&case.exchanges[turn - 1].stdout);
                before
                    .lines()
                    .map(words_of)
                    .rfind(|it| self.wording.contains(it))
                    .unwrap_or_default()
            }
        }
    }

    fn run(&self, lazy: Lazy, case: &Transcript) -> Recording {
        let exchanges = case.exchanges.iter().enumerate().map(|(turn, exchange)| Exchange {
            typed: exchange.typed.clone(),
            stdout: self.output(lazy, case, turn),
            stderr: Vec::new(),
        });
        Recording {
            start: case.start.clone(),
            seed: 1,
            exchanges: exchanges.collect(),
            files: Vec::new(),
            outcome: Outcome::Exited(0),
            exception: None,
            refusals: Vec::new(),
            test: None,
            rests_on_unset: false,
        }
    }

    fn output(&self, lazy: Lazy, case: &Transcript, turn: usize) -> Vec<u8> {
        let exchange = &case.exchanges[turn];
        match (lazy, &exchange.typed) {
            (Lazy::Echo, Some(Input::Line(line) | Input::Unfinished(line))) => {
                [line, &b"\n"[..]].concat()
            }
            (Lazy::Echo, None) => case.start.piped.as_deref().cloned().unwrap_or_default(),
            (Lazy::Silent | Lazy::Echo, _) => Vec::new(),
            (Lazy::OnlyPrompts, _) => {
                let right = example(&exchange.stdout);
                let prompts = right
                    .split_inclusive('\n')
                    .filter(|it| it.trim().is_empty() || self.wording.contains(&words_of(it)));
                encode(&prompts.collect::<String>())
            }
            (Lazy::CommonestAnswer, _) => {
                let commonest =
                    self.outputs[&self.place(case, turn)].iter().max_by_key(|(_, count)| **count);
                commonest.map(|(output, _)| encode(output)).unwrap_or_default()
            }
        }
    }
}
