//! Every line that the cases expect, and where each one stands.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::typed::{Typed, TypedSoFar};
use crate::dialogue::{Ending, Input, Template, Transcript};
use crate::judge::board::{Line, is_picture, lines, marks};
use crate::judge::placeholders::example;

pub struct Corpus {
    /// Each different line once, in order of first sight.
    pub lines: Vec<String>,
    /// For each, whether more than one case has it.
    pub recurs: Vec<bool>,
    /// Every appearance of one, in order.
    pub sightings: Vec<Sighting>,
    /// For each case.
    pub typed: Vec<Typed>,
    /// For each case, unless it stops before the program's end.
    pub last_exchanges: Vec<Option<usize>>,
    /// Each mark of a board, with the cases that show it and do not type it.
    pub marks: BTreeMap<char, BTreeSet<usize>>,
    /// Each line's index, and the first case that has it.
    indexes: HashMap<String, (usize, usize)>,
    passages: usize,
}

#[derive(Clone, Copy)]
pub struct Sighting {
    /// An index into the lines.
    pub line: usize,
    pub case: usize,
    pub exchange: usize,
    /// Numbers each exchange's output, and each file, across all the cases.
    pub passage: usize,
    pub position: Position,
    /// The last line before the read that this passage answers.
    pub after: Option<usize>,
}

/// Where a line stands in its dialogue.
#[derive(Debug, Clone, Copy, Default)]
pub struct Position {
    /// Nothing has been typed yet, and something will be.
    pub is_opening: bool,
    /// It is the first line of a run that reads nothing at the keyboard.
    pub is_first: bool,
    pub is_before_read: bool,
    pub has_newline: bool,
}

/// Where some output stands in its dialogue.
#[derive(Debug, Clone, Copy, Default)]
pub struct Moment {
    pub exchange: usize,
    pub is_before_read: bool,
    /// Stdout, and not stderr or a file.
    pub is_on_screen: bool,
}

impl Moment {
    pub fn of_stdout(case: &Transcript, exchange: usize) -> Self {
        let is_last = exchange + 1 >= case.exchanges.len();
        // A case that stops may do so at a prompt.
        let is_before_read = !is_last || case.ending == Ending::Stop && case.start.piped.is_none();
        Self { exchange, is_before_read, is_on_screen: true }
    }

    pub fn off_screen(exchange: usize) -> Self {
        Self { exchange, ..Self::default() }
    }

    pub fn is_opening(self) -> bool {
        self.exchange == 0 && self.is_before_read
    }

    pub fn position(self, index: usize, lines: &[Line<'_>]) -> Position {
        Position {
            is_opening: self.is_opening(),
            is_first: self.is_on_screen && self.exchange == 0 && index == 0 && !self.is_before_read,
            is_before_read: self.is_before_read && index + 1 == lines.len(),
            has_newline: lines[index].has_newline,
        }
    }
}

impl Corpus {
    pub fn of(cases: &[&Transcript]) -> Self {
        let mut corpus = Self {
            lines: Vec::new(),
            recurs: Vec::new(),
            sightings: Vec::new(),
            typed: cases.iter().map(|case| Typed::of(case)).collect(),
            last_exchanges: (cases.iter())
                .map(|case| (case.ending != Ending::Stop).then(|| case.exchanges.len() - 1))
                .collect(),
            marks: BTreeMap::new(),
            indexes: HashMap::new(),
            passages: 0,
        };
        for (number, case) in cases.iter().enumerate() {
            corpus.add_case(number, case);
        }
        corpus
    }

    fn add_case(&mut self, number: usize, case: &Transcript) {
        let mut after = None;
        for (index, exchange) in case.exchanges.iter().enumerate() {
            let is_end_of_input = exchange.typed == Some(Input::End);
            let prompt = after.filter(|_| !is_end_of_input);
            self.add(&exchange.stderr, number, Moment::off_screen(index), prompt);
            after = self.add(&exchange.stdout, number, Moment::of_stdout(case, index), prompt);
        }
        for (_, file) in &case.files {
            self.add(file, number, Moment::off_screen(case.exchanges.len()), None);
        }
    }

    /// Gives its last line.
    fn add(
        &mut self,
        output: &Template,
        case: usize,
        moment: Moment,
        after: Option<usize>,
    ) -> Option<usize> {
        let text = example(output);
        let lines = lines(&text);
        let typed = self.typed[case].at(moment.exchange).recent_lines();
        for mark in marks(&lines) {
            if !typed.iter().any(|line| is_picture(line) && line.contains(mark)) {
                self.marks.entry(mark).or_default().insert(case);
            }
        }
        self.passages += 1;
        let mut last = None;
        for (index, line) in lines.iter().enumerate() {
            let line = self.index_of(&line.text, case);
            self.sightings.push(Sighting {
                line,
                case,
                exchange: moment.exchange,
                passage: self.passages,
                position: moment.position(index, &lines),
                after,
            });
            last = Some(line);
        }
        last
    }

    fn index_of(&mut self, line: &str, case: usize) -> usize {
        if let Some(&(index, first_case)) = self.indexes.get(line) {
            self.recurs[index] |= case != first_case;
            return index;
        }
        self.indexes.insert(line.to_owned(), (self.lines.len(), case));
        self.recurs.push(false);
        self.lines.push(line.to_owned());
        self.lines.len() - 1
    }

    pub fn typed_before(&self, sighting: &Sighting) -> TypedSoFar<'_> {
        self.typed[sighting.case].at(sighting.exchange)
    }

    /// For each line, in order.
    pub fn first_sightings(&self) -> Vec<&Sighting> {
        let mut first = Vec::with_capacity(self.lines.len());
        for sighting in &self.sightings {
            if sighting.line == first.len() {
                first.push(sighting);
            }
        }
        first
    }

    /// The line that follows this sighting's, if the same passage has one.
    pub fn next_line(&self, sighting: usize) -> Option<usize> {
        let next = self.sightings.get(sighting + 1)?;
        (next.passage == self.sightings[sighting].passage).then_some(next.line)
    }

    pub fn has_different_outputs(&self) -> bool {
        let mut outputs = self.sightings.chunk_by(|a, b| a.case == b.case);
        let first = outputs.next().unwrap_or_default();
        outputs.any(|other| other.iter().map(|it| it.line).ne(first.iter().map(|it| it.line)))
    }
}
