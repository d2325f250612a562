//! Small downloads and rosters for the unit tests.

use std::fs;
use std::path::Path;

use super::expected::Expected;
use super::item::{Content, Item};
use super::roster::Roster;
use crate::assignment::{Assignment, Folder};
use crate::error::Result;

/// It is out of 10, and its one source is `Lab6.c`.
pub fn lab6() -> Assignment {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/assignments/lab6");
    Assignment::load(Folder::Disk(folder)).unwrap()
}

pub fn expected() -> Expected {
    Expected::new(&lab6()).unwrap()
}

pub fn file(path: &str, bytes: impl Into<Vec<u8>>) -> Item {
    let bytes = bytes.into();
    Item::new(path, Content::file(move |_| Ok(bytes.clone())))
}

pub fn empty_files(paths: &[&str]) -> Vec<Item> {
    paths.iter().map(|path| file(path, "")).collect()
}

pub fn read_roster(csv: &str) -> Result<Roster> {
    let saved = tempfile::NamedTempFile::new().unwrap();
    fs::write(&saved, csv).unwrap();
    Roster::read(saved.path())
}

pub fn roster(csv: &str) -> Roster {
    read_roster(csv).unwrap()
}
