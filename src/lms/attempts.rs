//! Choosing the newest of a student's attempts, where a download holds them all.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::DateTime;

use super::archive::packing;
use super::entry::Entry;
use super::expected::Expected;
use super::item::file_name;
use crate::class::{Flag, Moment};
use crate::language;
use crate::text::quote;

/// All or part of what was handed in at one time.
pub struct Attempt {
    /// Its label is the same for all of a student's attempts.
    pub entry: Entry,
    /// As the download writes it.
    pub written_time: String,
    pub time: Option<DateTime>,
}

/// An entry for each student.
pub fn newest_of_each(parts: Vec<Attempt>, expected: &Expected) -> Vec<Entry> {
    let mut students = BTreeMap::<String, Vec<Attempt>>::new();
    for part in parts {
        let attempts = students.entry(part.entry.label.clone()).or_default();
        match attempts.iter_mut().find(|attempt| attempt.has_time_of(&part)) {
            Some(attempt) => attempt.entry.join(part.entry),
            None => attempts.push(part),
        }
    }
    students.into_values().filter_map(|attempts| newest(attempts, expected)).collect()
}

impl Attempt {
    fn has_time_of(&self, other: &Self) -> bool {
        self.written_time == other.written_time || self.time.is_some() && self.time == other.time
    }
}

fn newest(mut attempts: Vec<Attempt>, expected: &Expected) -> Option<Entry> {
    attempts.sort_by_key(|attempt| attempt.time);
    // A TA may have added the student's number to the name of only one.
    let ids = attempts.iter().map(|it| &it.entry.ids).max_by_key(|ids| ids.len())?.clone();
    let Attempt { mut entry, time, .. } = attempts.pop()?;
    entry.ids = ids;
    entry.handed_in = time.map(Moment::Local);
    if let Some(untimed) = attempts.iter().find(|attempt| attempt.time.is_none()) {
        entry.unclear = Some(format!(
            "There are {} attempts, and the time {} cannot be read. Keep only the one to mark.",
            attempts.len() + 1,
            quote(&untimed.written_time)
        ));
    } else if !attempts.is_empty() {
        let earlier = attempts.iter().filter_map(|attempt| attempt.time).collect();
        entry.flags.extend(time.map(|marked| Flag::EarlierAttempts { marked, earlier }));
        entry.flags.extend(left_behind(&entry, &attempts, expected));
    }
    Some(entry)
}

/// Students take a second upload to add to the first, and then the newest lacks some of their work.
fn left_behind(newest: &Entry, earlier: &[Attempt], expected: &Expected) -> Option<Flag> {
    if newest.items.iter().any(|item| packing(&item.path, &[]).is_some()) {
        return None;
    }
    let kept: BTreeSet<_> = newest.items.iter().map(|item| file_name(&item.path)).collect();
    let items = earlier.iter().flat_map(|attempt| &attempt.entry.items);
    let mut names: BTreeSet<_> = items.map(|item| file_name(&item.path)).collect();
    let lacks_source = expected.sources.iter().any(|source| !kept.contains(file_name(source)));
    names.retain(|name| {
        let is_packed = packing(name, &[]).is_some();
        let is_code = expected.has_extension_of(name) || language::is_header(name);
        !kept.contains(name) && (is_code || is_packed && lacks_source)
    });
    let names: Vec<_> = names.into_iter().map(String::from).collect();
    (!names.is_empty()).then_some(Flag::OnlyInEarlierAttempt(names))
}
