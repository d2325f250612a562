//! Looking up whom on the roster an entry could belong to.

use std::collections::{BTreeSet, HashMap};

use super::entry::{Entry, Origin};
use super::names::{letters, only_ascii, word_orders, words};
use super::roster::{Details, Kind, Roster};
use super::{brightspace, moodle};
use crate::class::Student;
use crate::text::pattern;

/// The ways in which a student is known.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    /// The number or the username that the roster's LMS gives them.
    Number,
    /// Each of their groups, as the roster writes it, in lower case.
    Group,
    Id,
    /// In any letter case and without leading zeros, or an email address without its domain.
    NormalisedId,
    Name,
}

/// Students are given by their places on the roster.
#[derive(Default)]
pub struct Lookup {
    students: HashMap<(Key, String), BTreeSet<usize>>,
    /// Each student's name.
    names: Vec<String>,
    /// The groups, as the roster writes them, that have each key.
    groups: HashMap<String, BTreeSet<String>>,
    /// Whether the roster has a column that is headed as groups are.
    has_groups: bool,
    /// Whether the roster has Brightspace's column of student numbers.
    has_student_numbers: bool,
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
        let mut groups = HashMap::<_, BTreeSet<_>>::new();
        for group in roster.details.iter().flat_map(|details| &details.groups) {
            for key in group_keys(group) {
                groups.entry(key).or_default().insert(group.to_lowercase());
            }
        }
        let names = roster.students().iter().map(|student| student.name.clone()).collect();
        let origin = match roster.kind {
            Kind::Plain => None,
            Kind::Canvas => Some(Origin::Canvas),
            Kind::Brightspace => Some(Origin::Brightspace),
            Kind::Blackboard { .. } => Some(Origin::Blackboard),
            Kind::Moodle(_) => Some(Origin::Moodle),
        };
        let has_groups = roster.table.column("group").is_some();
        let has_student_numbers = roster.table.column(brightspace::ID_HEADINGS[0]).is_some();
        Self { students, names, groups, has_groups, has_student_numbers, origin }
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
        if entry.origin == Origin::Brightspace {
            return self.brightspace_owners(entry);
        }
        let by_id = self.by_id(entry);
        if let Some(group) = self.group(entry, &by_id) {
            return group;
        }
        let by_name = self.find(Key::Name, letters(&entry.name));
        let is_own_roster = self.origin == Some(entry.origin);
        let names_another = !by_name.is_empty() && by_name.is_disjoint(&by_id);
        let is_someone_elses =
            names_another || by_id.iter().all(|&place| self.contradicts(place, &entry.name));
        let is_groups = by_name.is_empty() && sounds_like_a_group(&entry.name)
            || self.has_groups && is_someone_elses;
        let is_moodles = entry.origin == Origin::Moodle;
        match (by_id.len(), by_name.first()) {
            // Moodle's numbers are those of one assignment, and a group's may be a student's too.
            (1.., _) if is_moodles && is_someone_elses && !is_own_roster => named(by_name),
            (1.., _) if is_moodles && names_another => Owners::Unsure(&by_id | &by_name),
            (1.., _) if is_moodles && is_groups => Owners::Unsure([].into()),
            // An LMS agrees with its own roster, so there a namesake with another number is another
            // person.
            (0, _) if is_own_roster => Owners::Unsure(by_id),
            (0, _) => named(by_name),
            // An LMS's own number or username may be another student's id on another roster.
            (1, Some(_))
                if matches!(entry.origin, Origin::Canvas | Origin::Blackboard)
                    && !is_own_roster
                    && is_someone_elses =>
            {
                Owners::Unsure(&by_id | &by_name)
            }
            (1, _) => Owners::ById(by_id),
            _ if is_own_roster && entry.origin != Origin::Blackboard => Owners::ById(by_id),
            _ => Owners::Unsure(by_id),
        }
    }

    /// Brightspace's own number may be anyone's id on a roster, so it counts only beside their name. In
    /// Brightspace's export it is nobody's, and does not tell namesakes apart.
    fn brightspace_owners(&self, entry: &Entry) -> Owners {
        let by_name = self.find(Key::Name, letters(&entry.name));
        let Some((own_number, given)) = entry.ids.split_last() else { return named(by_name) };
        let mut by_id: BTreeSet<_> =
            given.iter().flat_map(|id| self.find(Key::NormalisedId, normalised(id))).collect();
        if by_id.is_empty() && self.origin != Some(Origin::Brightspace) {
            by_id = &self.find(Key::Id, own_number.clone()) & &by_name;
        }
        let has_number = given.iter().any(|id| id.chars().all(|c| c.is_ascii_digit()));
        match by_id.len() {
            // The number is nobody's, so this may be a namesake who has left the class.
            0 if has_number && self.has_student_numbers => Owners::Unsure(by_name),
            0 => named(by_name),
            1 if by_name.is_empty() || by_name.is_superset(&by_id) => Owners::ById(by_id),
            _ => Owners::Unsure(&by_id | &by_name),
        }
    }

    fn by_id(&self, entry: &Entry) -> BTreeSet<usize> {
        if self.origin == Some(entry.origin) {
            return self.find_by_ids(entry, Key::Number, normalised);
        }
        let exact = self.find_by_ids(entry, Key::Id, str::to_owned);
        if exact.is_empty() {
            self.find_by_ids(entry, Key::NormalisedId, normalised)
        } else {
            exact
        }
    }

    /// `None` unless the entry is named for a group. Canvas gives such work one member's id.
    fn group(&self, entry: &Entry, by_id: &BTreeSet<usize>) -> Option<Owners> {
        let namesakes = self.find(Key::Name, letters(&entry.name));
        let mut groups: Vec<_> = self.groups.get(&letters(&entry.name))?.iter().collect();
        match entry.origin {
            _ if !namesakes.is_disjoint(by_id) => return None,
            Origin::Moodle => {
                let name = entry.name.to_lowercase();
                if groups.iter().any(|group| moodle::in_folder_name(group) == name) {
                    groups.retain(|group| moodle::in_folder_name(group) == name);
                }
            }
            Origin::Canvas => groups.retain(|group| self.members(group).is_superset(by_id)),
            _ => return None,
        }
        let members: BTreeSet<_> = groups.iter().flat_map(|group| self.members(group)).collect();
        match groups.len() {
            0 => None,
            1 if namesakes.is_empty() || self.origin == Some(entry.origin) => {
                Some(Owners::ById(members))
            }
            _ => Some(Owners::Unsure(&members | &namesakes)),
        }
    }

    fn members(&self, group: &str) -> BTreeSet<usize> {
        self.find(Key::Group, group.to_owned())
    }

    /// Whether `name` has no word of this student's. A zip may mangle letters that are not ASCII, and
    /// a name that is hidden from markers is `Participant` or `anon`, so those say nothing.
    fn contradicts(&self, place: usize, name: &str) -> bool {
        let mut own = [words(&self.names[place]), words(&only_ascii(&self.names[place]))].concat();
        own.retain(|word| word.len() > 1 && word.is_ascii());
        let forms = [letters(name), letters(&only_ascii(name))];
        !own.is_empty()
            && !["participant", "anon"].contains(&&*forms[0])
            && own.iter().all(|word| forms.iter().all(|name| !name.contains(word)))
    }

    /// Whether the LMS may have named this student's entry for a group that the roster lacks.
    pub fn may_be_unknown_group(&self, entry: &Entry, place: usize) -> bool {
        let name = letters(&entry.name);
        let own = words(&self.names[place]);
        // A group may be named for all of its members, and a middle name is shorter than that.
        let has_more = name.len() > own.concat().len() + 6;
        let is_unlike = match entry.origin {
            Origin::Canvas => {
                name != "anon" && (has_more || own.iter().any(|word| !name.contains(word)))
            }
            Origin::Moodle => self.contradicts(place, &entry.name),
            _ => false,
        };
        is_unlike && self.group(entry, &self.by_id(entry)).is_none()
    }

    /// `form` makes each of the entry's ids into the text that `key` is stored with.
    fn find_by_ids(&self, entry: &Entry, key: Key, form: fn(&str) -> String) -> BTreeSet<usize> {
        entry.ids.iter().flat_map(|id| self.find(key, form(id))).collect()
    }

    fn find(&self, key: Key, text: String) -> BTreeSet<usize> {
        self.students.get(&(key, text)).cloned().unwrap_or_default()
    }
}

fn sounds_like_a_group(name: &str) -> bool {
    pattern!(r"(?i)\b(?:team|groupe?|grupp[eo]|grupo|groep|[eé]quip[eo]|pair)(?:\b|[0-9])")
        .is_match(name)
}

fn named(mut places: BTreeSet<usize>) -> Owners {
    match places.len() {
        1 => Owners::ByName(places.pop_first().unwrap_or_default()),
        _ => Owners::Unsure(places),
    }
}

/// A group's name as Moodle's folders have it, and as Canvas's files do.
fn group_keys(group: &str) -> [String; 2] {
    let in_canvas = group.replace(|c: char| !c.is_alphanumeric() && c != '_', "");
    [letters(&moodle::in_folder_name(group)), letters(&in_canvas)]
}

/// Everything that a student can be looked up by.
fn keys(student: &Student, details: &Details) -> Vec<(Key, String)> {
    let mut keys: Vec<_> =
        details.groups.iter().map(|group| (Key::Group, group.to_lowercase())).collect();
    keys.push((Key::Number, normalised(&details.lms_id)));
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

    const TEAMS: &str = "\
Identifier,Full name,Group,Grade
Participant 11,Ana Reyes,Team_A,
Participant 12,Bo Chen,R&D: 1/2,
Participant 13,Cy Okoro,Team 1.2,
Participant 14,Di Park,Team_A,
Participant 15,Ed Quill,Team 12,
";

    #[test]
    fn a_moodle_teams_work_belongs_to_each_member_whatever_its_number() {
        assert_eq!(owners(TEAMS, Origin::Moodle, "13", "Team A"), Owners::ById([0, 3].into()));
        assert_eq!(owners(TEAMS, Origin::Moodle, "11", "RD 12"), Owners::ById([1].into()));
        assert_eq!(owners(TEAMS, Origin::Moodle, "11", "Team 1.2"), Owners::ById([2].into()));
        assert_eq!(owners(TEAMS, Origin::Moodle, "11", "Team 12"), Owners::ById([4].into()));
        let in_german = TEAMS.replace("Group", "Gruppe");
        assert_eq!(owners(&in_german, Origin::Moodle, "13", "Team A"), Owners::ById([0, 3].into()));
    }

    #[test]
    fn a_moodle_number_counts_only_beside_a_name_that_could_be_its_owners() {
        for name in ["Cy Okoro", "cokoro Okoro Cy", "Participant"] {
            assert_eq!(
                owners(TEAMS, Origin::Moodle, "13", name),
                Owners::ById([2].into()),
                "{name}"
            );
        }
        assert_eq!(owners(TEAMS, Origin::Moodle, "13", "Team Z"), Owners::Unsure([].into()));
        assert_eq!(owners(CLASS, Origin::Moodle, "5121", "Ana Reyes"), Owners::ByName(0));

        let chens = "Identifier,Full name,Grade\nP 1,Ana Chen,\nP 2,Bo Chen,\nP 3,José García,\n";
        assert_eq!(owners(chens, Origin::Moodle, "2", "Ana Chen"), Owners::Unsure([0, 1].into()));
        assert_eq!(owners(chens, Origin::Moodle, "2", "Team Chen"), Owners::Unsure([].into()));
        assert_eq!(owners(chens, Origin::Moodle, "3", "Jos├⌐ Garc├¡a"), Owners::ById([2].into()));
    }

    #[test]
    fn two_groups_that_an_lms_names_alike_are_not_guessed_between() {
        let alike = TEAMS.replace("Team 12", "Team A");
        assert_eq!(owners(&alike, Origin::Moodle, "7", "Team A"), Owners::Unsure([0, 3, 4].into()));
    }

    #[test]
    fn a_canvas_groups_work_reaches_those_who_share_its_senders_group() {
        let gradebook = "\
Student,ID,Section,Partners,Lab 5 (9)
\"Reyes, Ana\",5120,A,Lab Group 1,1
\"Chen, Bo\",5121,A,Lab Group 2,1
\"Okoro, Cy\",5122,A,Lab Group 1,1
";
        assert_eq!(
            owners(gradebook, Origin::Canvas, "5122", "labgroup1"),
            Owners::ById([0, 2].into())
        );
        assert_eq!(owners(gradebook, Origin::Canvas, "5121", "1"), Owners::ById([1].into()));
    }
}
