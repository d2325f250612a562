//! Looking up whom on the roster an entry could belong to.

use std::collections::{BTreeSet, HashMap};

use super::entry::{Entry, Origin};
use super::roster::{Details, Kind, Roster};
use crate::class::{Student, Table};

/// Letters that lose their accents. macOS writes an accent as a character of its own, and people
/// leave them out.
const ACCENTED: [&str; 11] = [
    "aàáâãäåāăą",
    "cçćč",
    "eèéêëēėęě",
    "iìíîïī",
    "nñńň",
    "oòóôõöøő",
    "rř",
    "sśşš",
    "uùúûüūůű",
    "yýÿ",
    "zźżž",
];

/// The ways in which a student is known.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    /// The number that the roster's LMS gives them.
    Number,
    Team,
    Id,
    /// In any letter case and without leading zeros, or an email address without its domain.
    NormalisedId,
    Name,
}

/// Students are given by their places on the roster.
#[derive(Default)]
pub struct Lookup {
    students: HashMap<(Key, String), BTreeSet<usize>>,
    /// The LMS that the roster came from.
    origin: Option<Origin>,
}

#[derive(Debug, PartialEq)]
pub enum Owners {
    /// It is the work of each of these.
    ById(BTreeSet<usize>),
    ByName(usize),
    /// It could be the work of any of these, of whom there may be none.
    Unsure(BTreeSet<usize>),
}

impl Lookup {
    pub fn new(roster: Option<&Roster>) -> Self {
        let Some(roster) = roster else { return Self::default() };
        let mut students = HashMap::<_, BTreeSet<_>>::new();
        for (place, (student, details)) in roster.students().iter().zip(&roster.details).enumerate()
        {
            for key in keys(student, details) {
                students.entry(key).or_default().insert(place);
            }
        }
        let origin = match roster.kind {
            Kind::Plain => None,
            Kind::Canvas(_) => Some(Origin::Canvas),
            Kind::Moodle(_) => Some(Origin::Moodle),
        };
        Self { students, origin }
    }

    /// Whether this is some student's id or name.
    pub fn knows(&self, text: &str) -> bool {
        [(Key::NormalisedId, normalised(text)), (Key::Name, letters(text))]
            .iter()
            .any(|key| self.students.contains_key(key))
    }

    /// The one student who has this among their ids.
    pub fn only(&self, id: &str) -> Option<usize> {
        let mut places = self.find(Key::NormalisedId, normalised(id));
        if places.len() == 1 { places.pop_first() } else { None }
    }

    pub fn owners(&self, entry: &Entry) -> Owners {
        let by_name = self.find(Key::Name, letters(&entry.name));
        // An LMS agrees with its own roster, so there a namesake with another number is another
        // person. Moodle names a team's work for the team, with a number that is nobody's.
        if self.origin == Some(entry.origin) {
            let team = self.find(Key::Team, entry.name.clone());
            let is_team = entry.origin == Origin::Moodle && !team.is_empty() && by_name.is_empty();
            let owners =
                if is_team { team } else { self.find_by_ids(entry, Key::Number, normalised) };
            return if owners.is_empty() { Owners::Unsure(owners) } else { Owners::ById(owners) };
        }
        let exact = self.find_by_ids(entry, Key::Id, str::to_owned);
        let by_id = if exact.is_empty() {
            self.find_by_ids(entry, Key::NormalisedId, normalised)
        } else {
            exact
        };
        match (by_id.len(), by_name.first()) {
            (1, _) => Owners::ById(by_id),
            (0, Some(&only)) if by_name.len() == 1 => Owners::ByName(only),
            (0, _) => Owners::Unsure(by_name),
            _ => Owners::Unsure(by_id),
        }
    }

    /// `form` makes each of the entry's ids into the text that `key` is stored with.
    fn find_by_ids(&self, entry: &Entry, key: Key, form: fn(&str) -> String) -> BTreeSet<usize> {
        entry.ids.iter().flat_map(|id| self.find(key, form(id))).collect()
    }

    fn find(&self, key: Key, text: String) -> BTreeSet<usize> {
        self.students.get(&(key, text)).cloned().unwrap_or_default()
    }
}

/// Everything that a student can be looked up by.
fn keys(student: &Student, details: &Details) -> Vec<(Key, String)> {
    let mut keys = vec![(Key::Team, student.section.clone())];
    if let Some(number) = details.ids.first() {
        keys.push((Key::Number, normalised(number)));
    }
    for id in details.ids.iter().chain([&student.id]) {
        let login = id.split('@').next().unwrap_or(id);
        keys.push((Key::Id, id.clone()));
        keys.push((Key::NormalisedId, normalised(id)));
        keys.push((Key::NormalisedId, normalised(login)));
    }
    keys.extend(word_orders(&student.name).map(|name| (Key::Name, name)));
    keys.retain(|(_, text)| !text.is_empty());
    keys
}

/// An id in lower case, without its leading zeros.
fn normalised(id: &str) -> String {
    let id = id.trim().to_lowercase();
    let short = id.trim_start_matches('0');
    if short.is_empty() { id.chars().take(1).collect() } else { short.to_owned() }
}

/// A name without its letter case, accents, spaces and punctuation.
fn letters(name: &str) -> String {
    Table::key(name).chars().map(without_accent).collect()
}

fn without_accent(letter: char) -> char {
    let forms = ACCENTED.iter().find(|forms| forms.contains(letter));
    forms.and_then(|forms| forms.chars().next()).unwrap_or(letter)
}

/// A name starting from each of its words, since the family name may come first or last.
fn word_orders(name: &str) -> impl Iterator<Item = String> {
    const MOST_WORDS: usize = 10;
    let words: Vec<_> = name.splitn(MOST_WORDS, [' ', ',']).map(letters).collect();
    (0..words.len()).map(move |first| words[first..].concat() + &words[..first].concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lms::testing::roster;

    const CLASS: &str = "\
id,email,name
005120,areyes@example.edu,Ana Reyés
5121,bchen@example.edu,Bo Chen
5122,bchen2@example.edu,Bo Chen
";

    fn owners(csv: &str, origin: Origin, id: &str, name: &str) -> Owners {
        Lookup::new(Some(&roster(csv))).owners(&Entry::new(origin, "entry", id, name))
    }

    #[test]
    fn an_id_may_be_in_any_column_and_differ_in_form() {
        for id in ["005120", "areyes@example.edu", "5120", "AReyes@Example.edu", "areyes"] {
            assert_eq!(owners(CLASS, Origin::Plain, id, ""), Owners::ById([0].into()), "{id}");
        }
    }

    #[test]
    fn an_exact_id_comes_before_a_similar_one_and_before_a_name() {
        assert_eq!(
            owners("id\nareyes\nAReyes\n", Origin::Plain, "AReyes", ""),
            Owners::ById([1].into())
        );
        assert_eq!(owners(CLASS, Origin::Plain, "5121", "Ana Reyés"), Owners::ById([1].into()));
    }

    #[test]
    fn a_name_counts_only_if_nobody_shares_it() {
        assert_eq!(owners(CLASS, Origin::Canvas, "9", "reyesana"), Owners::ByName(0));
        assert_eq!(owners(CLASS, Origin::Canvas, "9", "chenbo"), Owners::Unsure([1, 2].into()));
    }

    #[test]
    fn canvas_is_matched_with_its_own_gradebook_only_by_number() {
        let gradebook = "Student,ID,Section\n\"Reyes, Ana\",5120,A\n";
        assert_eq!(owners(gradebook, Origin::Canvas, "5120", "other"), Owners::ById([0].into()));
        assert_eq!(owners(gradebook, Origin::Canvas, "9", "reyesana"), Owners::Unsure([].into()));
    }

    #[test]
    fn a_moodle_teams_work_belongs_to_each_member() {
        let worksheet = "\
Identifier,Full name,Group,Grade
Participant 8804,Ana Reyes,Red,
Participant 8805,Bo Chen,Blue,
Participant 8806,Cy Okoro,Red,
";
        assert_eq!(owners(worksheet, Origin::Moodle, "17", "Red"), Owners::ById([0, 2].into()));
    }
}
