//! Giving each entry to its student, so that nobody vanishes and nothing is guessed.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::entry::{Entry, Origin};
use super::expected::Expected;
use super::ids::Ids;
use super::lookup::{Lookup, Owners};
use super::moodle::Standing;
use super::roster::Roster;
use crate::class::{Flag, Student, StudentWork, Work};
use crate::text::{count, quote};

/// What one student on the roster may have handed in.
#[derive(Clone, Default)]
struct Claims<'a> {
    own: Vec<&'a Entry>,
    /// The entries that could be theirs or another student's.
    contested: Vec<&'a Entry>,
}

pub struct Matches<'a> {
    /// For each of the roster's students.
    claims: Vec<Claims<'a>>,
    /// The entries that match nobody, by their ids.
    unmatched: BTreeMap<&'a str, Vec<&'a Entry>>,
    /// Those that could be the work of several students, and so are given to none.
    pub contested: Vec<&'a Entry>,
    roster: Option<&'a Roster>,
    lookup: &'a Lookup,
}

impl<'a> Matches<'a> {
    pub fn new(entries: &'a [Entry], roster: Option<&'a Roster>, lookup: &'a Lookup) -> Self {
        let owners: Vec<_> = entries.iter().map(|entry| (entry, lookup.owners(entry))).collect();
        let mut claims = vec![Claims::default(); roster.map_or(0, |it| it.students().len())];
        for (entry, owners) in &owners {
            if let Owners::ById(places) = owners {
                for &place in places {
                    claims[place].own.push(entry);
                }
            }
        }
        let has_own: Vec<_> = claims.iter().map(|claims| !claims.own.is_empty()).collect();
        let mut unmatched = BTreeMap::<_, Vec<_>>::new();
        let mut contested = Vec::new();
        for (entry, owners) in owners {
            match owners {
                Owners::ById(_) => (),
                // Beside work under the student's own id, work under another id is a namesake's.
                Owners::ByName(place) if !has_own[place] || entry.origin == Origin::Plain => {
                    claims[place].own.push(entry);
                }
                Owners::Unsure(places) if places.iter().any(|&place| !has_own[place]) => {
                    contested.push(entry);
                    for place in places {
                        claims[place].contested.push(entry);
                    }
                }
                _ => unmatched.entry(entry.ids[0].as_str()).or_default().push(entry),
            }
        }
        Self { claims, unmatched, contested, roster, lookup }
    }

    /// Canvas does not say who is in a group, so a TA should see what was made of the roster.
    pub fn warning_of_groups(&self) -> Option<String> {
        let mut members = BTreeMap::<_, usize>::new();
        for entry in self.claims.iter().flat_map(|claims| &claims.own) {
            *members.entry(&entry.label).or_default() +=
                usize::from(entry.origin == Origin::Canvas);
        }
        members.retain(|_, members| *members > 1);
        let (largest, size) = members.iter().max_by_key(|(_, size)| **size)?;
        Some(format!(
            "The work of {} went to every student for whom the roster has that group's name. The largest, {}, went to {size}.",
            count(members.len(), "group"),
            quote(largest)
        ))
    }

    /// Whether any entry is, or could be, the work of someone on the roster.
    pub fn has_any(&self) -> bool {
        self.claims.iter().any(|claims| !claims.contested.is_empty() || !claims.own.is_empty())
    }

    /// The roster's students in its order, and then the owners of the entries that match nobody.
    pub fn students_work(&self, expected: &Arc<Expected>) -> Vec<StudentWork> {
        let enrolled = self.roster.iter().flat_map(|it| it.students().iter().zip(&it.details));
        let mut ids = Ids::default();
        let mut students_work = Vec::new();
        for ((student, details), claims) in enrolled.zip(&self.claims) {
            ids.give(&student.id);
            students_work.push(enrolled_work(student, &details.standing, claims, expected));
        }
        self.flag_unknown_groups(&mut students_work);
        for (id, own) in &self.unmatched {
            let student =
                Student { id: ids.give(id), name: own[0].name.clone(), ..Student::default() };
            students_work.push(StudentWork {
                is_matched: self.roster.is_none(),
                ..work_from(student, own, expected)
            });
        }
        students_work
    }

    /// A group's work that reaches only its sender matters if anyone is left with nothing.
    fn flag_unknown_groups(&self, enrolled: &mut [StudentWork]) {
        if !enrolled.iter().any(|it| matches!(it.work, Work::Nothing)) {
            return;
        }
        let mut has_group = false;
        for (place, claims) in self.claims.iter().enumerate() {
            for entry in claims.own.iter().filter(|it| self.lookup.may_be_unknown_group(it, place))
            {
                enrolled[place].flags.push(Flag::MayBeGroupWork(entry.name.clone()));
                has_group = true;
            }
        }
        for work in enrolled.iter_mut().filter(|it| has_group && matches!(it.work, Work::Nothing)) {
            work.flags.push(Flag::MayBeInGroup);
        }
    }
}

/// The work of a student on the roster, with what the roster adds to the download.
fn enrolled_work(
    student: &Student,
    standing: &Standing,
    claims: &Claims,
    expected: &Arc<Expected>,
) -> StudentWork {
    let mut found = work_from(student.clone(), &claims.own, expected);
    if !claims.own.is_empty() {
        found.handed_in = found.handed_in.or(standing.handed_in);
        found.due = standing.due;
        found.flags.extend_from_slice(&standing.flags);
    } else if let Some(entry) = claims.contested.first() {
        found.work = Work::Ambiguous(why_contested(entry.origin));
    } else if standing.has_submitted {
        found.work = missing_from_download();
    }
    found
}

fn why_contested(origin: Origin) -> String {
    let remedy = if origin == Origin::Brightspace {
        "Rename it with its owner's id after their name, as in `NAME - ID - TIME`."
    } else {
        "Name it by its owner's id."
    };
    format!("An entry could be this student's or another's. {remedy}")
}

fn work_from(student: Student, own: &[&Entry], expected: &Arc<Expected>) -> StudentWork {
    let is_listed = own.iter().any(|entry| entry.handed_in.is_some());
    // An empty folder does not make real work ambiguous.
    let own: Vec<_> = own.iter().filter(|entry| entry.has_anything()).collect();
    let only = if let [only] = own[..] { Some(only) } else { None };
    let work = match own[..] {
        [] if is_listed => missing_from_download(),
        [] => Work::Nothing,
        [only] => only.work(expected),
        _ => {
            let labels: Vec<_> = own.iter().map(|entry| quote(&entry.label)).collect();
            let labels = labels.join(", ");
            let why = format!("More than one entry could be this student's: {labels}. Keep one.");
            Work::Ambiguous(why)
        }
    };
    StudentWork {
        student,
        is_matched: true,
        work,
        handed_in: only.and_then(|entry| entry.handed_in),
        is_flagged_late: only.is_some_and(|entry| entry.is_flagged_late),
        flags: only.map(|entry| entry.flags.clone()).unwrap_or_default(),
        feedback_name: only.and_then(|entry| entry.feedback_name(expected)),
        ..StudentWork::default()
    }
}

fn missing_from_download() -> Work {
    Work::Files(Box::new(|| {
        Err("Work was handed in, and the download does not hold it.".to_owned())
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lms::testing::{empty_files, expected, roster};

    /// `names` are those of folders in a plain download. It gives a line for each student.
    fn outcomes(csv: &str, names: &[&str]) -> Vec<String> {
        let roster = roster(csv);
        let entries: Vec<_> = names.iter().map(|name| folder(name)).collect();
        let lookup = Lookup::new(Some(&roster));
        let matches = Matches::new(&entries, Some(&roster), &lookup);
        matches.students_work(&Arc::new(expected())).iter().map(outcome).collect()
    }

    fn folder(name: &str) -> Entry {
        Entry { items: empty_files(&["Lab6.c"]), ..Entry::new(Origin::Plain, name, name, name) }
    }

    fn outcome(found: &StudentWork) -> String {
        let work = match &found.work {
            Work::Nothing => "nothing".to_owned(),
            Work::Ambiguous(_) => "ambiguous".to_owned(),
            Work::Files(read) => read().map_or_else(|why| why, |read| read.files[0].0.clone()),
        };
        let note = if found.is_matched { "" } else { ", not on the roster" };
        format!("{}: {work}{note}", found.student.id)
    }

    #[test]
    fn no_student_and_no_entry_is_lost() {
        assert_eq!(
            outcomes("id\nbchen\nareyes\n", &["areyes", "cokoro"]),
            ["bchen: nothing", "areyes: Lab6.c", "cokoro: Lab6.c, not on the roster"]
        );
    }

    #[test]
    fn a_student_with_two_entries_is_ambiguous() {
        assert_eq!(
            outcomes("id,name\nareyes,Ana Reyes\n", &["areyes", "Ana Reyes"]),
            ["areyes: ambiguous"]
        );
    }

    #[test]
    fn an_entry_that_fits_two_students_goes_to_neither() {
        let csv = "id,name\n5121,Bo Chen\n5122,Bo Chen\n";
        assert_eq!(outcomes(csv, &["Bo Chen"]), ["5121: ambiguous", "5122: ambiguous"]);
    }

    #[test]
    fn work_that_the_lms_lists_and_the_download_lacks_is_refused() {
        let worksheet = "Identifier,Status,Grade\nParticipant 8804,Submitted for grading,\n";
        assert_eq!(
            outcomes(worksheet, &[]),
            ["8804: Work was handed in, and the download does not hold it."]
        );
    }
}
