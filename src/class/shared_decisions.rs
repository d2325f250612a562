//! The sheets in which TAs decide about a difference or a cause of failure, for everyone who has it.

use std::collections::{BTreeMap, HashSet};

use super::StudentTotal;
use super::table::Table;
use crate::assignment::subject_of;
use crate::error::{Error, Result};
use crate::judge::{Decision, Share, Subject, Wording, skeleton};
use crate::text::quote;

pub const DECISION_HEADINGS: [&str; 4] = ["share", "expected", "printed", "cause"];

/// A column that says in plain words what a row decides. It changes nothing.
pub const ABOUT: &str = "about";

#[derive(Default)]
pub struct SharedDecisions {
    /// Each with the file and the line that it is from.
    all: Vec<(Decision, String)>,
    /// For each of them.
    about: Vec<String>,
}

impl SharedDecisions {
    /// Gives the fault of each row that has one. A row with no share is not decided yet.
    pub(super) fn read(&mut self, table: &Table) -> Vec<Error> {
        let faults = table.body().filter_map(|(line, cells)| {
            let read = self.read_row(table, cells, format!("{}:{line}", table.file));
            Some(read.err()?.at(&table.file, *line))
        });
        faults.collect()
    }

    fn read_row(&mut self, table: &Table, cells: &[String], place: String) -> Result<()> {
        table.check_width(cells)?;
        let [share, expected, printed, cause] =
            DECISION_HEADINGS.map(|heading| Table::cell(cells, table.column(heading)));
        if !share.is_empty() {
            self.add(share, [expected, printed, cause], place)?;
            self.about.push(Table::cell(cells, table.column(ABOUT)).to_owned());
        }
        Ok(())
    }

    fn add(&mut self, share: &str, fields: [&str; 3], place: String) -> Result<()> {
        let [expected, printed, cause] = fields;
        let decision =
            Decision { subject: subject_of(expected, printed, cause)?, share: share_in(share)? };
        let mut others = self.all.iter().filter(|(it, _)| it.subject.is_like(&decision.subject));
        if let Some((_, there)) = others.find(|(it, _)| it.share != decision.share) {
            return Err(Error::input(format!("{there} gives the same thing another share"))
                .help("keep one of the two"));
        }
        self.all.push((decision, place));
        Ok(())
    }

    /// A sentence for each that bears on nobody in the class, as a mistyped one does not.
    pub fn unmatched(&self, totals: &[StudentTotal]) -> Vec<String> {
        let used = totals.iter().flat_map(|total| &total.automatic).flat_map(|marks| &marks.used);
        let used: HashSet<&Subject> = used.collect();
        let is_used = |subject: &Subject| used.iter().any(|other| other.is_like(subject));
        let unused = self.all.iter().filter(|(decision, _)| !is_used(&decision.subject));
        let warnings = unused.map(|(_, place)| {
            format!(
                "The decision at {place} matches nothing in this class, so it changes no mark. \
                     To be sure of its text, copy its row from undecided.csv."
            )
        });
        warnings.collect()
    }

    /// A sentence for each wording that may now stand for two of the reference's lines.
    pub fn warnings(&self) -> Vec<String> {
        let mut seen: BTreeMap<String, (&Wording, &str)> = BTreeMap::new();
        let mut warnings = Vec::new();
        for (decision, place) in self.all.iter().filter(|(it, _)| it.share > Share::NONE) {
            let Subject::Difference(wording) = &decision.subject else { continue };
            let earlier = seen.insert(skeleton(&wording.printed), (wording, place));
            if let Some((other, there)) = earlier.filter(|(it, _)| it.expected != wording.expected)
                && wording.quotes_words()
            {
                let [printed, own, other] =
                    [&wording.printed, &wording.expected, &other.expected].map(|it| quote(it));
                warnings.push(format!(
                    "{place} lets {printed} stand for {own}, and {there} for {other}. \
                     A program that cannot tell the two apart gains from both."
                ));
            }
        }
        warnings
    }

    /// The share that is given to this, or to something that covers the same failures.
    pub fn share_of(&self, subject: &Subject) -> Option<Share> {
        self.iter().find(|it| it.subject.is_like(subject)).map(|it| it.share)
    }

    /// Each with what its row says that it is about, which may be empty.
    pub fn described(&self) -> impl Iterator<Item = (&Decision, &str)> {
        self.iter().zip(self.about.iter().map(String::as_str))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Decision> {
        self.all.iter().map(|(decision, _)| decision)
    }
}

/// As a spreadsheet writes it: `0.5`, `0,5` or `50%`.
fn share_in(cell: &str) -> Result<Share> {
    let (number, whole) = cell.strip_suffix('%').map_or((cell, 1.0), |number| (number, 100.0));
    let fraction = number.trim().replace(',', ".").parse::<f64>().ok();
    fraction.and_then(|it| Share::try_from(it / whole).ok()).ok_or_else(|| {
        Error::input(format!("the share is {}", quote(cell)))
            .help("write a number from 0 to 1 in steps of 0.01, or leave it empty")
    })
}
