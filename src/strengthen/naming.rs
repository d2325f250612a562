//! A name and a description for a new case, from what it shows.

use std::collections::BTreeSet;

use super::findings::{Finding, Proposal};
use crate::assignment::{Assignment, Case, Folder};
use crate::author::NEW_KIND;
use crate::dialogue::{Input, Transcript};
use crate::language::Message;
use crate::text::{count, decode, pattern, quote};

/// How many of its mutants a case's comments quote.
const MOST_QUOTED: usize = 1;
const MOST_WORDS: usize = 5;
const LONGEST_NAME: usize = 32;

/// The first few words or numbers of `text` that say something, with dashes between them.
fn slug(text: &str) -> String {
    let idle =
        pattern!(r"^(?:an?|the|is|are|was|has|have|you|your|that|this|it|please|sorry|error)$");
    let text = pattern!(r"(?:^|[\s(\[])-([0-9])").replace_all(text, " minus $1").replace('\'', "");
    let words = pattern!(r"[A-Za-z0-9]+").find_iter(&text).map(|word| word.as_str());
    // A capital `A` is a grade.
    let words = words.filter(|word| *word == "A" || !idle.is_match(&word.to_lowercase()));
    let mut slug = words.take(MOST_WORDS).collect::<Vec<_>>().join("-").to_lowercase();
    slug.truncate(LONGEST_NAME);
    slug.trim_end_matches('-').to_owned()
}

/// Its arguments, and what is typed or piped to it.
fn input_of(case: &Transcript) -> String {
    let typed = case.inputs().filter_map(|input| match input {
        Input::Line(line) | Input::Unfinished(line) => Some(decode(line).into_owned()),
        Input::End => None,
    });
    let piped = case.start.piped.iter().map(|input| decode(input).into_owned());
    case.start.arguments.iter().cloned().chain(piped).chain(typed).collect::<Vec<_>>().join(" ")
}

/// Fills in the description and the comments, and gives the last part of a name: the message that only
/// this case `shows`, or else its new kind of input, or else the input itself. A student may see the
/// description, so the reference's code goes only in the comments.
pub fn describe(proposal: &mut Proposal, caught: &[&Finding], shows: Option<&Message>) -> String {
    let message = shows.map(|message| message.pieces.join(" ... "));
    let kinds: Vec<_> = proposal.novelties.iter().map(ToString::to_string).collect();
    let mut description = match (&message, caught.len()) {
        (Some(message), _) => format!("Leads to {}", quote(message)),
        (None, 0) if proposal.newly_fails > 0 => "Catches a mistake that students made".to_owned(),
        (None, 0) => "Tries input that is unlike any other case's".to_owned(),
        (None, mistakes) => format!("Catches {}", count(mistakes, "likely mistake")),
    };
    if !kinds.is_empty() {
        description += &format!("{NEW_KIND}{}", kinds.join(", "));
    }
    let stems = [message, kinds.first().cloned(), Some(input_of(&proposal.transcript))];
    let stem = stems.iter().flatten().map(|text| slug(text)).find(|stem| !stem.is_empty());
    let stem = match stem.unwrap_or_else(|| "other-input".to_owned()) {
        number if number.starts_with(|first: char| first.is_ascii_digit()) => {
            format!("with-{number}")
        }
        words => words,
    };
    let mut comments: Vec<_> = caught
        .iter()
        .take(MOST_QUOTED)
        .map(|it| format!("{}:{}: {}", it.file, it.line, change_in_words(it)))
        .collect();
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
