//! A plain folder, in which each subfolder, archive or file is named for its student.

use std::collections::{BTreeMap, BTreeSet};

use super::archive::packing;
use super::directory::Directory;
use super::entry::{Entry, Origin, Top};
use super::expected::Expected;
use super::item::{Item, extension, file_name};

const STRAY_EXTENSIONS: [&str; 22] = [
    "csv", "tsv", "xls", "xlsx", "ods", "htm", "html", "md", "txt", "rtf", "pdf", "doc", "docx",
    "json", "yml", "yaml", "toml", "xml", "log", "png", "jpg", "jpeg",
];
const STRAY_NAMES: [&str; 4] = ["readme", "license", "makefile", "notes"];
const SEPARATORS: [char; 4] = ['_', '-', ' ', '.'];

/// Whether it is nobody's work. Where there is doubt it is somebody's, and is marked.
pub fn is_stray(top: &Top, expected: &Expected, directory: &Directory) -> bool {
    if top.name.is_empty() || top.name.starts_with('.') {
        true
    } else if top.is_folder {
        // These are the results of another run.
        top.items.iter().any(|item| item.path == ".exerciser/state.json")
    } else if directory.knows(stem(&top.name)) {
        false
    } else {
        STRAY_NAMES.contains(&&*stem(&top.name).to_lowercase())
            || STRAY_EXTENSIONS.contains(&&*extension(&top.name))
                && !expected.has_extension_of(&top.name)
    }
}

pub fn entries(tops: &[Top], expected: &Expected, directory: &Directory) -> Vec<Entry> {
    let owner_of = |top: &Top| {
        let name =
            if top.is_folder || directory.knows(&top.name) { &top.name } else { stem(&top.name) };
        if directory.knows(name) { name } else { without_title(name, expected) }.to_owned()
    };
    let (whole, loose): (Vec<_>, Vec<_>) =
        tops.iter().partition(|top| top.is_folder || packing(&top.name, &[]).is_some());
    let mut entries = Vec::new();
    for top in whole {
        let owner = owner_of(top);
        let entry = Entry::new(Origin::Plain, &top.name, &owner, &owner);
        entries.push(Entry { items: top.items.clone(), ..entry });
    }

    // `alice_board.h` is Alice's if she is on the roster, or if there is an `alice_main.c`.
    let titled = loose.iter().filter(|top| owner_of(top) != stem(&top.name));
    let owners: BTreeSet<_> = titled.map(|top| owner_of(top)).collect();
    let mut by_owner = BTreeMap::<_, Vec<_>>::new();
    for top in loose {
        let own = owner_of(top);
        let is_known = |name: &&str| owners.contains(*name) || directory.knows(name);
        let prefixes = top.name.rmatch_indices('_').map(|(at, _)| &top.name[..at]);
        let owner = [&*own].into_iter().chain(prefixes).find(is_known).unwrap_or(&own);
        by_owner.entry(owner.to_owned()).or_default().push(top);
    }
    for (owner, files) in by_owner {
        let entry = Entry::new(Origin::Plain, &files[0].name, &owner, &owner);
        entries.push(Entry { items: rightly_named(&owner, &files, expected), ..entry });
    }
    entries
}

fn stem(name: &str) -> &str {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.strip_suffix(".tar").unwrap_or(stem)
}

/// `alice`, from `alice_Lab6` or `lab6-alice`.
fn without_title<'a>(name: &'a str, expected: &Expected) -> &'a str {
    let is_title = |text: &str| {
        let sources = expected.sources.iter().map(|source| stem(file_name(source)));
        sources.chain([&*expected.name]).any(|title| title.eq_ignore_ascii_case(text))
    };
    let mut halves = name.match_indices(SEPARATORS).map(|(at, _)| (&name[..at], &name[at + 1..]));
    let rest = halves.find_map(|(left, right)| {
        is_title(right).then_some(left).or(is_title(left).then_some(right))
    });
    rest.map(|it| it.trim_matches(SEPARATORS)).filter(|it| !it.is_empty()).unwrap_or(name)
}

/// A loose file's name had to hold its owner's id, so that must not cost the marks for the name.
fn rightly_named(owner: &str, files: &[&Top], expected: &Expected) -> Vec<Item> {
    let is_only_of_kind = |source: &&String| {
        files.iter().filter(|top| extension(&top.name) == extension(source)).count() == 1
    };
    let first = expected.sources.first().filter(is_only_of_kind);
    let named = |top: &&Top| {
        let rest = top.name.strip_prefix(owner).and_then(|it| it.strip_prefix(['_', '-', ' ']));
        let rest = rest.map(str::trim_start).filter(|it| !it.is_empty() && !it.starts_with('.'));
        let own = rest.map_or_else(|| top.name.replace(&format!("_{owner}."), "."), str::to_owned);
        let fitting = first.filter(|source| extension(source) == extension(&top.name));
        let fitting = fitting.filter(|source| !extension(source).is_empty());
        top.items_as(expected.called(&own).or(fitting).unwrap_or(&own))
    };
    files.iter().flat_map(named).collect()
}
