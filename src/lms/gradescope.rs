//! Gradescope's export: a folder for each submission, and a file that says whose each one is.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use yaml_rust2::parser::{Event, Parser};

use super::entry::{Entry, Origin, Top};
use super::item::Content;
use crate::class::Moment;
use crate::error::{Error, Result};
use crate::text::{from_saved, pattern};

const METADATA: &str = "submission_metadata.yml";
const LARGEST: usize = 1_000_000_000;

#[derive(Default)]
struct Submission {
    /// Each one's `name`, `sid` and `email`, as far as they are given.
    submitters: Vec<BTreeMap<String, String>>,
    created_at: Option<Timestamp>,
}

pub fn is_metadata(top: &Top) -> bool {
    top.name == METADATA && !top.is_folder
}

/// Takes out the metadata and what it describes. A group's work is an entry for each member.
pub fn take_entries(tops: &mut Vec<Top>) -> Result<Vec<Entry>> {
    let submissions = parse(&read_metadata(tops)?);
    if submissions.values().all(|submission| submission.submitters.is_empty()) {
        return Err(unreadable("it names no submitters"));
    }
    tops.retain(|top| !is_metadata(top));
    let described = tops.extract_if(.., |top| submissions.contains_key(&top.name));
    let items: BTreeMap<_, _> = described.map(|top| (top.name, top.items)).collect();
    let mut entries = Vec::new();
    for (folder, mut submission) in submissions {
        if submission.submitters.is_empty() {
            submission.submitters.push(BTreeMap::new());
        }
        for mut submitter in submission.submitters {
            let ids = ["sid", "email"].into_iter().filter_map(|key| submitter.remove(key));
            entries.push(Entry {
                origin: Origin::Gradescope,
                ids: ids.chain([folder.clone()]).collect(),
                label: folder.clone(),
                name: submitter.remove("name").unwrap_or_default(),
                items: items.get(&folder).cloned().unwrap_or_default(),
                handed_in: submission.created_at.map(Moment::Exact),
                ..Entry::default()
            });
        }
    }
    Ok(entries)
}

fn unreadable(why: &str) -> Error {
    Error::unreadable(METADATA, why).help("export the submissions again")
}

fn read_metadata(tops: &[Top]) -> Result<String> {
    let file = tops.iter().find(|top| is_metadata(top)).and_then(|top| top.items.first());
    let Some(Content::File(read)) = file.map(|item| &item.content) else {
        return Err(unreadable("it is not a regular file"));
    };
    match read(LARGEST).map_err(|why| unreadable(&why.to_string()))? {
        bytes if bytes.len() > LARGEST => Err(unreadable("it is over the limit of 1 GB")),
        // A stray byte in what one program printed must not change how everyone's name is read.
        bytes => Ok(String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())),
    }
}

/// It goes by lines and their indents. Most of the file is what students' programs printed, and a
/// YAML parser that stumbled on any of that would stop the whole class.
fn parse(text: &str) -> BTreeMap<String, Submission> {
    let mut submissions = Vec::<(String, Submission)>::new();
    let mut section = "";
    let mut section_indent = None;
    let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim_end);
    while let Some(line) = lines.next() {
        if let Some(folder) = line.strip_suffix(':')
            && !line.starts_with([' ', '#'])
        {
            submissions.extend(scalar(folder).map(|folder| (folder, Submission::default())));
            section = "";
            section_indent = None;
            continue;
        }
        let field = pattern!(r#"^( +)((?:- +)?)["']?:?(\w+)["']?:( .*|)$"#).captures(line);
        let Some(field) = field else { continue };
        let Some((_, submission)) = submissions.last_mut() else { continue };
        let (_, [indent, dash, key, value]) = field.extract();
        if dash.is_empty() && indent == *section_indent.get_or_insert(indent) {
            section = key;
        }
        match (section, key) {
            ("created_at", "created_at" | "utc") => {
                submission.created_at = scalar(value).and_then(|text| time(&text));
            }
            ("submitters", _) => {
                if !dash.is_empty() {
                    submission.submitters.push(BTreeMap::new());
                }
                let value = match pattern!(r"^\s*!!?binary\s(.*)").captures(value) {
                    Some(parts) => binary(&parts[1], lines.clone(), indent.len() + dash.len()),
                    None => scalar(value),
                };
                if let Some(submitter) = submission.submitters.last_mut() {
                    submitter.extend(value.map(|value| (key.to_owned(), value)));
                }
            }
            _ => (),
        }
    }
    submissions.into_iter().collect()
}

/// One value without its quotes and escapes. A number stays as it was written, with its zeros.
fn scalar(written: &str) -> Option<String> {
    let mut parser = Parser::new_from_str(written.trim());
    loop {
        match parser.next_token().ok()?.0 {
            Event::StreamStart | Event::DocumentStart => (),
            Event::Scalar(text, ..) if !["", "~", "null"].contains(&text.trim()) => {
                return Some(text.trim().to_owned());
            }
            _ => return None,
        }
    }
}

/// Ruby writes text whose encoding it does not know in base64. That follows the tag, or lies in the
/// lines `below` that are indented further than its key.
fn binary<'a>(beside: &str, below: impl Iterator<Item = &'a str>, indent: usize) -> Option<String> {
    let mut encoded = beside.to_owned();
    encoded.extend(below.take_while(|line| line.len() - line.trim_start().len() > indent));
    let encoded = pattern!(r#"^\s*[|>][-+]?|\\n|["'\s]"#).replace_all(&encoded, "");
    let bytes = BASE64_STANDARD.decode(encoded.as_bytes()).ok()?;
    Some(from_saved(&bytes).trim().to_owned()).filter(|text| !text.is_empty())
}

/// Such as `2031-03-04 17:15:02.120045000 Z`.
fn time(text: &str) -> Option<Timestamp> {
    pattern!(r" (Z|[+-][\d:]+)$").replace(&text.replace(" UTC", "Z"), "$1").parse().ok()
}
