//! How one output differs from what was expected: each pair of lines, and what lies between the pairs.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::align::{Pairing, align, in_any_order};
use super::harmless::could_be_anothers;
use super::item::{Kind, VALUE, words};
use super::lesson::Role;
use super::observation::{Change, OTHER_VALUE, Observation, in_one_line};
use super::paired::Paired;
use super::printed::Printed;
use super::routine::Regularity;
use super::wanted::Wanted;
use crate::judge::Wording;

pub struct Observer<'a> {
    pub wanted: &'a [Wanted<'a>],
    pub printed: &'a Printed<'a>,
    /// For each printed line.
    pub regularity: &'a [Regularity],
}

impl Observer<'_> {
    pub fn pairs(&self) -> Vec<Pairing> {
        let is_routine: Vec<_> =
            self.regularity.iter().map(|line| *line == Regularity::Framing).collect();
        align(self.wanted, self.printed, &is_routine)
    }

    /// In the order of the expected lines.
    pub fn observe(&self) -> Vec<Observation> {
        let mut all = Vec::new();
        let (mut wanted, mut printed) = (0, 0);
        for pair in self.pairs() {
            let lines = self.printed.lines_of(&pair.span);
            all.extend(self.unpaired(wanted..pair.wanted, printed..lines.start));
            all.extend(self.paired(&pair));
            (wanted, printed) = (pair.wanted + 1, lines.end);
        }
        all.extend(self.unpaired(wanted..self.wanted.len(), printed..self.printed.lines.len()));
        if all.iter().any(|seen| matches!(seen.change, Change::Wrong | Change::Missing)) {
            all = self.in_another_order().unwrap_or(all);
        }
        if all.iter().any(|seen| matches!(seen.change, Change::Wrong | Change::DropsValue)) {
            all = self.renumbered().unwrap_or(all);
        }
        self.doubt_labels(&mut all);
        with_outcomes_in_labels(all)
    }

    fn paired(&self, pair: &Pairing) -> Vec<Observation> {
        Paired::new(pair, self.wanted, self.printed).observe()
    }

    /// If every answer is there, and only their order differs. Two outcomes that change places are no such
    /// thing: they are each other's rivals.
    fn in_another_order(&self) -> Option<Vec<Observation>> {
        let pairs = in_any_order(self.wanted, self.printed)?;
        let crossed = pairs.windows(2).find(|two| two[0].span.start > two[1].span.start)?;
        let moved = crossed.iter().find(|pair| self.wanted[pair.wanted].has_values())?;
        let expected = self.wanted[moved.wanted].general();
        let mut all =
            vec![self.paired(moved)[0].arranged(&expected, "(the same lines, in another order)")];
        all.extend(pairs.iter().flat_map(|pair| self.paired(pair)));
        let is_unpaired = |line: &usize| pairs.iter().all(|pair| pair.wanted != *line);
        let is_left =
            |line: &usize| pairs.iter().all(|pair| pair.span != self.printed.items_of(*line));
        let (wanted, printed) = (0..self.wanted.len(), 0..self.printed.lines.len());
        all.extend(self.unpaired(wanted.filter(is_unpaired), printed.filter(is_left)));
        all.iter().all(|seen| seen.change != Change::Wrong).then_some(all)
    }

    /// If a numbered list is in another order, as when two scores are tied.
    fn renumbered(&self) -> Option<Vec<Observation>> {
        let Printed { lines, items, .. } = self.printed;
        let mut starts =
            (0..lines.len()).filter_map(|line| items[self.printed.items_of(line)].first());
        let mut rows = self.wanted.iter().filter(|line| line.is_numbered).peekable();
        let counts_alike = rows.peek().is_some()
            && rows.all(|row| starts.any(|start| start.text == row.items[0].text));
        if !counts_alike {
            return None;
        }
        let wanted: Vec<_> = self.wanted.iter().map(Wanted::free_to_move).collect();
        Observer { wanted: &wanted, ..*self }.in_another_order()
    }

    /// The student's lines that say something stand for the expected ones that do.
    fn unpaired(
        &self,
        wanted: impl Iterator<Item = usize>,
        printed: impl Iterator<Item = usize>,
    ) -> Vec<Observation> {
        let (wording, due): (Vec<_>, Vec<_>) =
            wanted.partition(|&line| self.wanted[line].is_wording());
        let has_result = due.iter().any(|&line| self.wanted[line].has_result());
        let [said, routine] = self.said_and_routine(printed, &due, &wording);
        let mut all: Vec<_> =
            routine.into_iter().map(|line| self.routine(line, &wording)).collect();
        if due.is_empty() || due.len() == said.len() || has_result {
            for turn in 0..due.len().max(said.len()) {
                let [due, said] =
                    [&due, &said].map(|lines| lines.get(turn..=turn).unwrap_or_default());
                all.push(self.in_place_of(due, said));
            }
        } else {
            all.push(self.in_place_of(&due, &said));
        }
        all
    }

    /// Parts the `printed` lines that stand in place of the `due` ones and some `wording`.
    fn said_and_routine(
        &self,
        printed: impl Iterator<Item = usize>,
        due: &[usize],
        wording: &[usize],
    ) -> [Vec<usize>; 2] {
        let is = |regularity| move |line: &mut usize| self.regularity[*line] == regularity;
        let (mut said, mut routine): (Vec<_>, Vec<_>) =
            printed.partition(|&line| self.regularity[line] >= Regularity::Constant);
        if due.is_empty() {
            let goodbyes = wording.iter().filter(|&&line| !self.wanted[line].form.is_prompt);
            routine.extend(said.extract_if(.., is(Regularity::Constant)).take(goodbyes.count()));
        } else if said.is_empty() && due.iter().any(|&line| self.wanted[line].form.is_prompt) {
            said.extend(routine.pop());
        } else if said.is_empty() && self.wanted.iter().all(Wanted::has_result) {
            said.extend(routine.drain(..due.len().min(routine.len())));
        } else if said.is_empty() {
            said.extend(routine.extract_if(.., is(Regularity::Unknown)).take(due.len()));
        }
        [said, routine]
    }

    /// A line with the words of one of the `headings` in another order may name other columns.
    fn routine(&self, line: usize, headings: &[usize]) -> Observation {
        let sorted = |words: &[String]| BTreeSet::from_iter(words.to_vec());
        let printed = words(&self.printed.items[self.printed.items_of(line)]);
        let is_shuffled = |heading: &Wanted<'_>| {
            !heading.form.is_prompt
                && heading.words != printed
                && sorted(&heading.words) == sorted(&printed)
        };
        match headings.iter().find(|&&heading| is_shuffled(&self.wanted[heading])) {
            Some(&heading) => self.in_place_of(&[heading], &[line]),
            None => Observation { change: Change::Routine, ..self.in_place_of(&[], &[line]) },
        }
    }

    fn in_place_of(&self, due: &[usize], said: &[usize]) -> Observation {
        let wanted = due.iter().map(|&line| &self.wanted[line]);
        let spans = said.iter().map(|&line| self.printed.items_of(line));
        let has_values = wanted.clone().any(Wanted::has_values);
        let change = match (due, said) {
            _ if wanted.clone().any(|line| line.has_result() || line.form.role == Role::Exact) => {
                Change::Wrong
            }
            ([], _) => Change::Extra,
            (_, []) => Change::Missing,
            _ if has_values => Change::DropsValue,
            _ => Change::Words,
        };
        // A line that stands for none of the reference's is one habit, whatever numbers it has.
        let shown = |item: usize| match (due.is_empty(), self.printed.is_value[item]) {
            (true, is_value) => {
                (is_value || self.printed.items[item].kind == Kind::Number).then_some(VALUE)
            }
            (false, is_value) => is_value.then_some(OTHER_VALUE),
        };
        Observation {
            wording: Wording {
                expected: in_one_line(wanted.clone().map(Wanted::general).collect()),
                printed: in_one_line(
                    spans.clone().map(|span| self.printed.general(&span, shown)).collect(),
                ),
            },
            name: wanted.map(|line| line.name.as_str()).collect(),
            has_values,
            words: self.printed.own_words(spans.flatten()),
            ..Observation::new(change, self.wanted, covering(due), covering(said))
        }
    }

    /// A new label that could be another value's is other words.
    fn doubt_labels(&self, all: &mut [Observation]) {
        let is_relabelled =
            |seen: &&Observation| seen.has_values && seen.words.concat() != seen.name;
        let relabelled: BTreeSet<_> =
            all.iter().filter(is_relabelled).map(|seen| seen.name.clone()).collect();
        let mut labels = BTreeMap::new();
        for line in self.wanted {
            if line.has_values() && !line.is_wording() && !line.letters.is_empty() {
                labels.insert(&line.name, &line.words[..]);
            }
        }
        for seen in all.iter_mut().filter(|seen| seen.change == Change::Label) {
            let others = labels.iter().filter(|(name, _)| ***name != seen.name);
            let others: Vec<_> = others.map(|(_, words)| *words).collect();
            let are_kept = relabelled.iter().all(|name| *name == seen.name);
            if could_be_anothers(
                &seen.words,
                &self.wanted[seen.wanted.start].words,
                &others,
                are_kept,
            ) {
                seen.change = Change::Words;
            }
        }
    }
}

/// An outcome that seems to be missing may be in the new words of its neighbours, as in `Well done, you have 9`
/// for `You win` and `Score: 9`. They are then one habit, whose words must tell the outcomes apart.
fn with_outcomes_in_labels(mut all: Vec<Observation>) -> Vec<Observation> {
    let is_lost = |seen: &Observation| {
        seen.change == Change::Missing && !seen.has_values && !seen.form.is_heading
    };
    let is_reworded = |seen: &Observation| {
        matches!(seen.change, Change::Label | Change::Words)
            && seen.has_values
            && !seen.words.is_empty()
    };
    let mut at = 0;
    while let Some(lost) = (at..all.len()).find(|&index| is_lost(&all[index])) {
        let start = lost - usize::from(all[..lost].last().is_some_and(is_reworded));
        let end = lost + 1 + usize::from(all.get(lost + 1).is_some_and(is_reworded));
        if end - start > 1 {
            let whole = Observation::joined(&all[start..end]);
            all.splice(start..end, [whole]);
        }
        at = start + 1;
    }
    all
}

fn covering(lines: &[usize]) -> Range<usize> {
    lines.first().zip(lines.last()).map_or(0..0, |(first, last)| *first..last + 1)
}
