//! Finding a student by any id that the roster gives them, as a sheet has it.

use std::collections::BTreeMap;

use super::Student;
use crate::text::quote;

/// A spreadsheet drops an id's leading zeros, so those are needed only to tell two ids apart.
/// So is the `#` that Brightspace puts before one.
pub struct Ids<'a>(BTreeMap<String, Vec<&'a str>>);

impl<'a> Ids<'a> {
    pub fn new(students: &[&'a Student]) -> Self {
        let mut ids: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for student in students {
            ids.entry(Self::key(&student.id)).or_default().push(&student.id);
        }
        let mut others: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for student in students {
            for id in &student.other_ids {
                let owners = others.entry(Self::key(id)).or_default();
                owners.push(&student.id);
                owners.dedup();
            }
        }
        // A student's own id comes before another's other one.
        others.append(&mut ids);
        Self(others)
    }

    fn key(id: &str) -> String {
        id.trim_start_matches('#').trim_start_matches('0').to_lowercase()
    }

    pub fn find(&self, id: &str) -> Option<&'a str> {
        match self.0.get(&Self::key(id)).filter(|_| !id.is_empty())?[..] {
            [only] => Some(only),
            ref several => several.iter().copied().find(|other| *other == id),
        }
    }
}

/// A warning about a row at `place`.
pub fn nobody_has(id: &str, place: &str) -> String {
    format!("{place}: nobody in the class has the id {}", quote(id))
}
