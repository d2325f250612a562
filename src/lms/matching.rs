//! Giving each entry to its student, so that nobody vanishes and nothing is guessed.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::directory::{Directory, Owners};
use super::entry::{Entry, Origin};
use super::expected::Expected;
use super::ids::Ids;
use super::roster::Roster;
use crate::class::{Student, StudentWork, Work};
use crate::text::quote;

/// What one student on the roster may have handed in.
#[derive(Clone, Default)]
struct Claims<'a> {
    own: Vec<&'a Entry>,
    /// Whether an entry could be theirs or another student's.
    is_contested: bool,
}

/// The entries that could be the work of several students, and so are given to none.
pub fn contested<'a>(
    entries: &'a [Entry],
    directory: &'a Directory,
) -> impl Iterator<Item = String> + 'a {
    let is_contested = |entry: &&Entry| matches!(directory.owners(entry), Owners::Unsure(places) if places.len() > 1);
    entries
        .iter()
        .filter(is_contested)
        .map(|entry| format!("{}, which fits several students", entry.label))
}

/// The roster's students in its order, and then the owners of the entries that match nobody.
pub fn students_work(
    entries: Vec<Entry>,
    roster: Option<&Roster>,
    directory: &Directory,
    expected: &Arc<Expected>,
) -> Vec<StudentWork> {
    let (students, details) =
        roster.map_or((&[][..], &[][..]), |roster| (roster.students(), &roster.details));
    let (claims, strangers) = share_out(&entries, directory, students.len());
    let (mut ids, mut students_work) = (Ids::default(), Vec::new());
    for ((student, details), claims) in students.iter().zip(details).zip(claims) {
        ids.give(&student.id);
        let mut attempt = attempt(student.clone(), &claims.own, expected);
        if !claims.own.is_empty() {
            (attempt.handed_in, attempt.due) =
                (attempt.handed_in.or(details.handed_in), details.extension);
        } else if claims.is_contested {
            let why = "An entry could be this student's or another's. Name it by its owner's id.";
            attempt.work = Work::Ambiguous(why.to_owned());
        } else if details.has_submitted {
            attempt.work = absent();
        }
        students_work.push(attempt);
    }
    for (id, own) in strangers {
        let student =
            Student { id: ids.give(id), name: own[0].name.clone(), section: String::new() };
        students_work
            .push(StudentWork { is_matched: roster.is_none(), ..attempt(student, &own, expected) });
    }
    students_work
}

/// The claims of each of the roster's students, and the other entries by their ids.
fn share_out<'a>(
    entries: &'a [Entry],
    directory: &Directory,
    students: usize,
) -> (Vec<Claims<'a>>, BTreeMap<&'a str, Vec<&'a Entry>>) {
    let owners: Vec<_> = entries.iter().map(|entry| (entry, directory.owners(entry))).collect();
    let mut claims = vec![Claims::default(); students];
    for (entry, owners) in &owners {
        if let Owners::ById(places) = owners {
            places.iter().for_each(|&place| claims[place].own.push(entry));
        }
    }
    let has_own: Vec<_> = claims.iter().map(|claims| !claims.own.is_empty()).collect();
    let mut strangers = BTreeMap::<_, Vec<_>>::new();
    for (entry, owners) in owners {
        match owners {
            Owners::ById(_) => (),
            // Beside work under the student's own id, work under another id is a namesake's.
            Owners::ByName(place) if !has_own[place] || entry.origin == Origin::Plain => {
                claims[place].own.push(entry);
            }
            Owners::Unsure(places) if places.iter().any(|&place| !has_own[place]) => {
                places.iter().for_each(|&place| claims[place].is_contested = true);
            }
            _ => strangers.entry(entry.ids[0].as_str()).or_default().push(entry),
        }
    }
    (claims, strangers)
}

fn attempt(student: Student, own: &[&Entry], expected: &Arc<Expected>) -> StudentWork {
    let is_listed = own.iter().any(|entry| entry.handed_in.is_some());
    // An empty folder is no rival to real work.
    let own: Vec<_> = own.iter().filter(|entry| entry.has_anything()).collect();
    let (work, only) = match own[..] {
        [] if is_listed => (absent(), None),
        [] => (Work::Nothing, None),
        [only] => (only.work(expected), Some(only)),
        _ => {
            let labels: Vec<_> = own.iter().map(|entry| quote(&entry.label)).collect();
            let labels = labels.join(", ");
            let why = format!("More than one entry could be this student's: {labels}. Keep one.");
            (Work::Ambiguous(why), None)
        }
    };
    StudentWork {
        student,
        is_matched: true,
        work,
        handed_in: only.and_then(|entry| entry.handed_in),
        due: None,
        is_flagged_late: only.is_some_and(|entry| entry.is_flagged_late),
    }
}

fn absent() -> Work {
    Work::Files(Box::new(|| {
        Err("Work was handed in, and the download does not hold it.".to_owned())
    }))
}
