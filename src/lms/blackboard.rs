//! Blackboard's Original view: the names and receipts in its download, and its gradebook's headings.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::DateTime;
use regex::Regex;

use super::attempts::Attempt;
use super::entry::{Entry, Origin, Top};
use super::item::{Content, Item};
use crate::class::Table;
use crate::text::{from_saved, pattern};

const LARGEST_RECEIPT: usize = 1_000_000;

/// The parts of `Lab 6_mquill_attempt_2031-03-04-09-15-02_Lab6.c`.
struct Name<'a> {
    /// The assignment's title and the username, either of which may hold underscores.
    start: &'a str,
    time: &'a str,
    /// A receipt has none.
    file: Option<&'a str>,
}

/// What lies in the download for one attempt.
#[derive(Default)]
struct Upload<'a> {
    receipt: Option<Receipt>,
    /// Each with the end of its name.
    files: Vec<(&'a Top, &'a str)>,
}

#[derive(Default)]
struct Receipt {
    name: String,
    username: Option<String>,
    /// What the student called each file, by its name in the download.
    originals: BTreeMap<String, String>,
}

pub fn is_in_download(top: &Top) -> bool {
    read_name(&top.name).is_some()
}

fn read_name(name: &str) -> Option<Name<'_>> {
    let parts = pattern!(
        r"^(.+?_.+?)_(?i:attempt|poging|tentative|tentativ[ao]|versuch|intento)_([0-9]{4}(?:-[0-9]{2}){5})(?:\.txt|_(.+))$"
    )
    .captures(name)?;
    let file = parts.get(3).map(|file| file.as_str());
    Some(Name { start: parts.get(1)?.as_str(), time: parts.get(2)?.as_str(), file })
}

/// Takes out the receipts and the files, and gives an attempt for each time of each student.
pub fn take_attempts(tops: &mut Vec<Top>, is_known: impl Fn(&str) -> bool) -> Vec<Attempt> {
    let own: Vec<_> = tops.extract_if(.., |top| is_in_download(top)).collect();
    let mut uploads = BTreeMap::<_, Upload>::new();
    for top in &own {
        let Some(Name { start, time, file }) = read_name(&top.name) else { continue };
        let upload = uploads.entry((start, time)).or_default();
        match file {
            Some(file) => upload.files.push((top, file)),
            None => upload.receipt = Some(read_receipt(top).unwrap_or_default()),
        }
    }
    let mut titles: BTreeSet<_> =
        uploads.iter().filter_map(|((start, _), upload)| title_in(start, upload)).collect();
    if titles.is_empty() {
        titles.extend(likely_title(&uploads.keys().map(|(start, _)| *start).collect(), is_known));
    }
    let mut attempts = Vec::new();
    for (&(start, time), upload) in &uploads {
        let username = match title_in(start, upload) {
            Some(title) => &start[title.len()..],
            // If no title fits, the whole matches nobody, which is better than somebody else.
            None => titles.iter().rev().find_map(|it| start.strip_prefix(it)).unwrap_or(start),
        };
        let name = upload.receipt.as_ref().map_or("", |receipt| &receipt.name);
        let items = items_of(upload);
        let entry = Entry {
            has_text: items.is_empty(),
            items,
            ..Entry::new(Origin::Blackboard, start, username, name)
        };
        let read_time = DateTime::strptime("%Y-%m-%d-%H-%M-%S", time).ok();
        attempts.push(Attempt { entry, written_time: time.to_owned(), time: read_time });
    }
    attempts
}

/// With its underscore, if the receipt says where it ends.
fn title_in<'a>(start: &'a str, upload: &Upload) -> Option<&'a str> {
    let username = upload.receipt.as_ref()?.username.as_ref()?;
    start.strip_suffix(username).filter(|title| title.ends_with('_'))
}

/// With no receipt, it is the beginning that every name shares and that leaves the most usernames
/// on the roster, or else the longest. `None` if two do equally well, and so name different students.
fn likely_title<'a>(
    starts: &BTreeSet<&'a str>,
    is_known: impl Fn(&str) -> bool,
) -> Option<&'a str> {
    let first = starts.first()?;
    let titles = first.match_indices('_').map(|(at, _)| &first[..=at]);
    let shared = titles.filter(|title| starts.iter().all(|start| start.starts_with(title)));
    let mut ranked = Vec::new();
    for title in shared {
        ranked.push((starts.iter().filter(|it| is_known(&it[title.len()..])).count(), title));
    }
    ranked.sort_unstable();
    let (known, best) = ranked.pop()?;
    let is_tied = known > 0 && ranked.last().is_some_and(|(others, _)| *others == known);
    (!is_tied).then_some(best)
}

/// A file that the receipt lists and the download lacks refuses the work, which would lose marks for it.
fn items_of(upload: &Upload) -> Vec<Item> {
    let mut listed = upload.receipt.as_ref().map(|it| it.originals.clone()).unwrap_or_default();
    let is_complete = upload.files.len() >= listed.len();
    let mut items = Vec::new();
    for (top, ending) in &upload.files {
        items.extend(top.items_as(listed.remove(&top.name).as_deref().unwrap_or(ending)));
    }
    if !is_complete {
        let why = "Blackboard's receipt lists it, and the download does not hold it";
        items.extend(listed.values().map(|file| Item::new(file, Content::unreadable(why.into()))));
    }
    items
}

fn read_receipt(top: &Top) -> Option<Receipt> {
    let Content::File(read) = &top.items.first()?.content else { return None };
    Some(parse_receipt(&from_saved(&read(LARGEST_RECEIPT).ok()?)))
}

/// It goes by where things stand, since the labels follow the site's language, and a student's comment
/// may hold any of them. The first line says whose it is, and the indented lines at the end list the files.
fn parse_receipt(text: &str) -> Receipt {
    let lines: Vec<_> = text.split(['\r', '\n']).filter(|line| !line.trim().is_empty()).collect();
    let who = lines.first().map_or("", |line| after_label(line));
    let (name, username) = match who.strip_suffix(')').and_then(|who| who.rsplit_once('(')) {
        Some((name, username)) => (name.trim(), Some(username.to_owned())),
        None => (who, None),
    };
    let list = lines.rsplit(|line| !line.starts_with(char::is_whitespace)).next();
    let mut originals = BTreeMap::new();
    for pair in list.unwrap_or_default().windows(2) {
        let original = after_label(pair[0]);
        let stored = after_label(pair[1]);
        if read_name(stored).is_some() && !originals.contains_key(original) {
            originals.insert(stored.to_owned(), original.to_owned());
        }
    }
    Receipt { name: name.to_owned(), username, originals }
}

fn after_label(line: &str) -> &str {
    line.split_once([':', '：']).map_or("", |(_, value)| value.trim())
}

/// The title, the points and the number in a heading such as `Lab 6 [Total Pts: 10 Score] |550123`.
pub fn column_pattern() -> &'static Regex {
    pattern!(r"^(.*?)\s*\[([^\[]*)\]\s*\|([0-9]+)$")
}

/// `None` if the table is not Blackboard's gradebook. In every language it comes after the two names.
pub fn username_column(table: &Table) -> Option<usize> {
    const USUAL: usize = 2;
    let first_marks = table.headings().iter().position(|it| column_pattern().is_match(it.trim()));
    match table.column("Username") {
        Some(column) if first_marks.is_some() || table.column("Availability").is_some() => {
            Some(column)
        }
        Some(_) => None,
        None => (first_marks? > USUAL && table.column("Last Name").is_none()).then_some(USUAL),
    }
}
