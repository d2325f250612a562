//! A name and a description for a new case, from what it catches.

use std::collections::BTreeSet;

use super::findings::{Finding, Proposal};
use crate::assignment::{Assignment, Case, Folder};
use crate::language::Classic;
use crate::text::count;

/// How many of its mutants a case's comments quote.
const MOST_QUOTED: usize = 4;

/// A word for a case's name, and the words for a sentence.
fn words_for(kind: Classic) -> (&'static str, &'static str) {
    match kind {
        Classic::Boundary => ("boundary", "a boundary that is off by one"),
        Classic::AndOr => ("and-or", "a mix-up of `and` and `or`"),
        Classic::WhileForIf => ("repeat", "a loop that runs only once"),
        Classic::TrueDivision => ("division", "a division that drops its fraction"),
        Classic::ExtraBranch => ("branch", "a missing branch"),
        Classic::ExtraPart => ("condition", "a missing condition"),
        Classic::ExtraStatement => ("statement", "a missing statement"),
        Classic::Constant => ("constant", "a wrong constant"),
        _ => ("operator", "a wrong operator"),
    }
}

/// Fills in the description and the comments, and gives the last part of a name. A student may see the
/// description, so the reference's code goes only in the comments.
pub fn describe(proposal: &mut Proposal, caught: &[&Finding]) -> String {
    let mut caught = caught.to_vec();
    caught.sort_by_key(|it| it.kind);
    let (stem, mut description) = match caught.split_first() {
        Some((first, others)) => {
            let (word, mistake) = words_for(first.kind);
            let more = if others.is_empty() {
                String::new()
            } else {
                format!(", and {}", count(others.len(), "other mistake"))
            };
            (format!("{word}-line-{}", first.line), format!("Catches {mistake}{more}"))
        }
        None if proposal.newly_fails > 0 => {
            ("student-mistake".to_owned(), "Catches a mistake that students made".to_owned())
        }
        None => {
            ("other-input".to_owned(), "Tries input that is unlike any other case's".to_owned())
        }
    };
    if !proposal.novelties.is_empty() {
        let kinds: Vec<_> = proposal.novelties.iter().map(ToString::to_string).collect();
        description += &format!(". New kind of input: {}", kinds.join(", "));
    }
    let mut comments: Vec<_> = caught
        .iter()
        .take(MOST_QUOTED)
        .map(|it| format!("{}:{}: {}", it.file, it.line, change_in_words(it)))
        .collect();
    if !proposal.novelties.is_empty() {
        comments.push(
            "No other case has such input. Reject this one if the handout rules it out.".to_owned(),
        );
    }
    if !proposal.fails.is_empty() {
        comments.push(format!(
            "It would fail {} of the class that was given.",
            count(proposal.fails.len(), "student")
        ));
    }
    if proposal.is_disputed {
        comments.push(
            "Most of the class agrees against the reference here. Check it, and the handout."
                .to_owned(),
        );
    }
    proposal.transcript.description = description;
    proposal.transcript.comments =
        comments.into_iter().map(|text| (0, format!(" {text}"))).collect();
    stem
}

pub fn change_in_words(Finding { change: [old, new], .. }: &Finding) -> String {
    if new.is_empty() { format!("without `{old}`") } else { format!("`{new}` for `{old}`") }
}

/// A name that is not `taken`, and that puts the case in the same group as `model` if any does. Also
/// gives whether one does.
pub fn name_like(
    model: &Case,
    stem: &str,
    assignment: &Assignment,
    taken: &BTreeSet<String>,
) -> (String, bool) {
    let folder = model.name.rfind('/').map_or(0, |at| at + 1);
    let first_word = model.name[folder..].find(['-', '_']).map(|at| folder + at + 1);
    let prefixes = [Some(folder), first_word, Some(model.name.len())]
        .into_iter()
        .flatten()
        .map(|end| &model.name[..end]);
    let names = prefixes.filter_map(|prefix| {
        let dash = if prefix == model.name { "-" } else { "" };
        let mut numbered = (1..).map(|n| {
            if n == 1 {
                format!("{prefix}{dash}{stem}")
            } else {
                format!("{prefix}{dash}{stem}-{n}")
            }
        });
        numbered.find(|name| !taken.contains(name))
    });
    let names: Vec<_> = names.collect();
    let group = group_of(assignment, &model.name);
    let fitting = names.iter().find(|name| group_of_new(&assignment.folder, name) == group);
    (fitting.unwrap_or(&names[0]).clone(), fitting.is_some())
}

fn group_of(assignment: &Assignment, name: &str) -> Option<String> {
    assignment.cases().find(|(_, case)| case.name == name).map(|(group, _)| group.name.clone())
}

/// The group that a case with this name would be in.
pub fn group_of_new(folder: &Folder, name: &str) -> Option<String> {
    group_of(&Assignment::draft(folder.clone(), &[name.to_owned()]).ok()?, name)
}
