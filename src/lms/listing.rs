//! Listing what a download holds, whether it is a zip or a folder.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::archive;
use super::item::{Content, Item, is_tool_file};
use crate::error::{Error, Result};
use crate::files::read_start;
use crate::text::from_saved;

/// It leaves out tools' files, and `out` and `roster` if they lie within.
pub fn list(submissions: &Path, out: &Path, roster: Option<&Path>) -> Result<Vec<Item>> {
    let root = submissions
        .canonicalize()
        .map_err(|why| Error::unreadable(submissions, why).help("check its name"))?;
    let forbidden =
        |why: io::Error| Error::unreadable(submissions, why).help("check its permissions");
    let mut items = if root.is_dir() {
        root.read_dir().map_err(forbidden)?;
        let out = out.canonicalize().ok();
        let roster = roster.and_then(|roster| roster.canonicalize().ok());
        if out.as_ref() == Some(&root) {
            return Err(Error::input("the results would be mixed with the submissions")
                .help("give --out a folder of its own"));
        }
        let skipped: Vec<_> = out.into_iter().chain(roster).collect();
        walk(&root, &skipped)
    } else if read_start(&root, 2).map_err(forbidden)? == b"PK" {
        let file = BufReader::new(File::open(&root).map_err(forbidden)?);
        archive::list_zip(file)
            .map_err(|why| Error::unreadable(submissions, why).help("download it again"))?
    } else {
        let help = "unpack it, and name the folder; to mark one student, use `exerciser check`";
        return Err(Error::unreadable(submissions, "it is neither a folder nor a zip").help(help));
    };
    items.retain(|item| !item.path.is_empty() && !is_tool_file(&item.path));
    items.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(items)
}

/// No link is followed.
fn walk(root: &Path, skipped: &[PathBuf]) -> Vec<Item> {
    let wanted = WalkDir::new(root).min_depth(1).into_iter().filter_entry(|entry| {
        !skipped.iter().any(|it| it == entry.path())
            && !is_tool_file(&name_within(root, entry.path()))
    });
    let mut items = Vec::new();
    for found in wanted {
        match found {
            // A folder that was made only to hold the results is no student with an empty folder.
            Ok(entry) if skipped.iter().any(|it| it.starts_with(entry.path())) => (),
            Ok(entry) => items.push(Item::new(&name_within(root, entry.path()), content(&entry))),
            Err(error) => items.extend(unreadable_item(root, &error)),
        }
    }
    items
}

fn name_within(root: &Path, path: &Path) -> String {
    from_saved(path.strip_prefix(root).unwrap_or(path).as_os_str().as_bytes()).into_owned()
}

fn unreadable_item(root: &Path, error: &walkdir::Error) -> Option<Item> {
    let content = Content::unreadable(error.io_error()?.to_string());
    Some(Item::new(&name_within(root, error.path()?), content))
}

fn content(entry: &DirEntry) -> Content {
    let path = entry.path().to_owned();
    if entry.file_type().is_dir() {
        Content::Folder
    } else if let Ok(target) = fs::read_link(&path) {
        Content::Link(from_saved(target.as_os_str().as_bytes()).into_owned())
    } else {
        Content::file(move |limit| read_start(&path, limit + 1))
    }
}
