//! A plain folder, in which each subfolder, archive or file is named for its student.

use std::collections::{BTreeMap, BTreeSet};

use super::archive::packing;
use super::entry::{Entry, Origin, Top};
use super::expected::Expected;
use super::item::{Item, extension, file_name};
use super::lookup::Lookup;

const STRAY_EXTENSIONS: [&str; 22] = [
    "csv", "tsv", "xls", "xlsx", "ods", "htm", "html", "md", "txt", "rtf", "pdf", "doc", "docx",
    "json", "yml", "yaml", "toml", "xml", "log", "png", "jpg", "jpeg",
];
const STRAY_NAMES: [&str; 4] = ["readme", "license", "makefile", "notes"];
const SEPARATORS: [char; 4] = ['_', '-', ' ', '.'];

/// Whether it is nobody's work. Where there is doubt it is somebody's, and is marked.
pub fn is_stray(top: &Top, expected: &Expected, lookup: &Lookup) -> bool {
    if top.name.is_empty() || top.name.starts_with('.') {
        true
    } else if top.is_folder {
        // These are the results of another run.
        top.items.iter().any(|item| item.path == ".exerciser/state.json")
    } else if lookup.knows(stem(&top.name)) {
        false
    } else {
        STRAY_NAMES.contains(&&*stem(&top.name).to_lowercase())
            || STRAY_EXTENSIONS.contains(&&*extension(&top.name))
                && !expected.has_extension_of(&top.name)
    }
}

pub fn entries(tops: &[Top], expected: &Expected, lookup: &Lookup) -> Vec<Entry> {
    let (whole, loose): (Vec<_>, Vec<_>) =
        tops.iter().partition(|top| top.is_folder || packing(&top.name, &[]).is_some());
    let mut entries = Vec::new();
    for top in whole {
        let owner = owner_of(top, expected, lookup);
        let entry = Entry::new(Origin::Plain, &top.name, owner, owner);
        entries.push(Entry { items: top.items.clone(), ..entry });
    }
    for (owner, files) in by_owner(&loose, expected, lookup) {
        let entry = Entry::new(Origin::Plain, &files[0].name, owner, owner);
        entries.push(Entry { items: rightly_named(owner, &files, expected), ..entry });
    }
    entries
}

/// Whose it is, going by its own name alone.
fn owner_of<'a>(top: &'a Top, expected: &Expected, lookup: &Lookup) -> &'a str {
    let name = if top.is_folder || lookup.knows(&top.name) { &top.name } else { stem(&top.name) };
    if lookup.knows(name) { name } else { without_title(name, expected) }
}

/// `alice_board.h` is Alice's if she is on the roster, or if there is an `alice_main.c`.
fn by_owner<'a>(
    loose: &[&'a Top],
    expected: &Expected,
    lookup: &Lookup,
) -> BTreeMap<&'a str, Vec<&'a Top>> {
    let mut named_with_title = BTreeSet::new();
    for top in loose {
        let owner = owner_of(top, expected, lookup);
        if owner != stem(&top.name) {
            named_with_title.insert(owner);
        }
    }
    let mut files = BTreeMap::<_, Vec<_>>::new();
    for &top in loose {
        let own = owner_of(top, expected, lookup);
        let prefixes = top.name.rmatch_indices('_').map(|(at, _)| &top.name[..at]);
        let mut candidates = [own].into_iter().chain(prefixes);
        let known = candidates.find(|name| named_with_title.contains(name) || lookup.knows(name));
        files.entry(known.unwrap_or(own)).or_default().push(top);
    }
    files
}

fn stem(name: &str) -> &str {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.strip_suffix(".tar").unwrap_or(stem)
}

/// `alice`, from `alice_Lab6` or `lab6-alice`.
fn without_title<'a>(name: &'a str, expected: &Expected) -> &'a str {
    for (at, _) in name.match_indices(SEPARATORS) {
        let left = &name[..at];
        let right = &name[at + 1..];
        let rest = if is_title(right, expected) {
            left.trim_matches(SEPARATORS)
        } else if is_title(left, expected) {
            right.trim_matches(SEPARATORS)
        } else {
            continue;
        };
        return if rest.is_empty() { name } else { rest };
    }
    name
}

/// Whether it names the assignment or one of its sources.
fn is_title(text: &str, expected: &Expected) -> bool {
    let sources = expected.sources.iter().map(|source| stem(file_name(source)));
    sources.chain([&*expected.name]).any(|title| title.eq_ignore_ascii_case(text))
}

/// A loose file's name had to hold its owner's id, so that must not cost the marks for the name.
fn rightly_named(owner: &str, files: &[&Top], expected: &Expected) -> Vec<Item> {
    let mut items = Vec::new();
    for top in files {
        let own = without_owner(&top.name, owner);
        let source = expected.called(&own).or_else(|| first_source_for(top, files, expected));
        items.extend(top.items_as(source.unwrap_or(&own)));
    }
    items
}

/// `board.h`, from `alice_board.h` or `board_alice.h`.
fn without_owner(name: &str, owner: &str) -> String {
    let rest = name.strip_prefix(owner).and_then(|it| it.strip_prefix(['_', '-', ' ']));
    match rest.map(str::trim_start) {
        Some(rest) if !rest.is_empty() && !rest.starts_with('.') => rest.to_owned(),
        _ => name.replace(&format!("_{owner}."), "."),
    }
}

/// The assignment's first source, if `top` is the only one of `files` with its extension.
fn first_source_for<'a>(top: &Top, files: &[&Top], expected: &'a Expected) -> Option<&'a String> {
    let source = expected.sources.first()?;
    let wanted = extension(source);
    let alike = files.iter().filter(|file| extension(&file.name) == wanted).count();
    if !wanted.is_empty() && extension(&top.name) == wanted && alike == 1 {
        Some(source)
    } else {
        None
    }
}
