//! Listing what a download holds, whether it is a zip or a folder.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::BufReader;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::archive;
use super::item::{Content, Item, decode_name, is_litter};
use crate::error::{Error, Result};
use crate::files::read_start;

/// It leaves out litter, and `out` and `roster` if they lie within.
pub fn list(submissions: &Path, out: &Path, roster: Option<&Path>) -> Result<Vec<Item>> {
    let unreadable = |why: &dyn Display, help: &str| Error::unreadable(submissions, why).help(help);
    let root = submissions.canonicalize().map_err(|why| unreadable(&why, "check its name"))?;
    let forbidden = |why| unreadable(&why, "check its permissions");
    let mut items = if root.is_dir() {
        root.read_dir().map_err(forbidden)?;
        let [out, roster] = [Some(out), roster].map(|path| path?.canonicalize().ok());
        if out.as_ref() == Some(&root) {
            return Err(Error::input("the results would be mixed with the submissions")
                .help("give --out a folder of its own"));
        }
        walk(&root, &[out.as_deref(), roster.as_deref()])
    } else if read_start(&root, 2).map_err(forbidden)? == b"PK" {
        let file = BufReader::new(File::open(&root).map_err(forbidden)?);
        archive::list_zip(file).map_err(|why| unreadable(&why, "download it again"))?
    } else {
        let help = "unpack it, and name the folder; to mark one student, use `exerciser check`";
        return Err(unreadable(&"it is neither a folder nor a zip", help));
    };
    items.retain(|item| !item.path.is_empty() && !is_litter(&item.path));
    items.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(items)
}

/// No link is followed.
fn walk(root: &Path, skipped: &[Option<&Path>]) -> Vec<Item> {
    let name =
        |path: &Path| decode_name(path.strip_prefix(root).unwrap_or(path).as_os_str().as_bytes());
    let is_wanted = |entry: &DirEntry| {
        !skipped.contains(&Some(entry.path())) && !is_litter(&name(entry.path()))
    };
    // A folder that was made only to hold the results is no student with an empty folder.
    let holds_skipped = |path: &Path| skipped.iter().flatten().any(|it| it.starts_with(path));
    let item = |found: std::result::Result<DirEntry, walkdir::Error>| match found {
        Ok(entry) if holds_skipped(entry.path()) => None,
        Ok(entry) => Some(Item::new(&name(entry.path()), content(&entry))),
        Err(error) => {
            let why = Content::unreadable(error.io_error()?.to_string());
            Some(Item::new(&name(error.path()?), why))
        }
    };
    WalkDir::new(root).min_depth(1).into_iter().filter_entry(is_wanted).filter_map(item).collect()
}

fn content(entry: &DirEntry) -> Content {
    let path = entry.path().to_owned();
    if entry.file_type().is_dir() {
        Content::Folder
    } else if let Ok(target) = fs::read_link(&path) {
        Content::Link(decode_name(target.as_os_str().as_bytes()))
    } else {
        Content::file(move |limit| read_start(&path, limit + 1))
    }
}
