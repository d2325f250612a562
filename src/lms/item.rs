//! A file, folder or link, on disk or in an archive, that has been listed and not yet read.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use crate::text::from_saved;

const LITTER: [&str; 11] = [
    "__MACOSX",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
    ".git",
    ".vs",
    "node_modules",
    "__pycache__",
    "site-packages",
    ".venv",
    "venv",
];
/// Every item is compared with each of them.
const MOST_ENVIRONMENTS: usize = 100;

/// The files that items hold, once they are read, by their paths.
pub type Tree = BTreeMap<String, Vec<u8>>;

#[derive(Clone)]
pub struct Item {
    /// With `/` between its parts. It may be absolute or hold `..`.
    pub path: String,
    pub content: Content,
}

#[derive(Clone)]
pub enum Content {
    Folder,
    /// Reads it, stopping one byte past the limit that it is given.
    File(Arc<dyn Fn(usize) -> io::Result<Vec<u8>> + Send + Sync>),
    /// Where it leads, from the folder that holds it.
    Link(String),
}

impl Content {
    pub fn file(read: impl Fn(usize) -> io::Result<Vec<u8>> + Send + Sync + 'static) -> Self {
        Self::File(Arc::new(read))
    }

    /// The fault is told when it is read, so that it touches only its owner.
    pub fn unreadable(why: String) -> Self {
        Self::file(move |_| Err(io::Error::other(why.clone())))
    }
}

impl Item {
    /// Backslashes are separators, as they are in some zips from Windows.
    pub fn new(path: &str, content: Content) -> Self {
        let root = if path.starts_with(['/', '\\']) { "/" } else { "" };
        let parts: Vec<_> =
            path.split(['/', '\\']).filter(|part| !["", "."].contains(part)).collect();
        Self { path: format!("{root}{}", parts.join("/")), content }
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.content, Content::Folder)
    }

    /// The first part of its path, and the rest.
    pub fn split(&self) -> (&str, &str) {
        self.path.split_once('/').unwrap_or((&self.path, ""))
    }
}

/// A name as UTF-8, or else as Windows writes it in western Europe.
pub fn decode_name(bytes: &[u8]) -> String {
    from_saved(bytes).into_owned()
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The last one, in lower case and without its dot. It is empty if there is none.
pub fn extension(path: &str) -> String {
    file_name(path).rsplit_once('.').unwrap_or_default().1.to_lowercase()
}

/// Whether a tool left it there, and not a student.
pub fn is_litter(path: &str) -> bool {
    path.split('/').any(|part| LITTER.contains(&part) || part.starts_with("._"))
}

/// Also leaves out Python's virtual environments, which may have any name.
pub fn without_litter(mut items: Vec<Item>) -> Vec<Item> {
    let environment = |item: &Item| item.path.strip_suffix("pyvenv.cfg").map(str::to_owned);
    // The sources may be beside an environment's own parts, after `python -m venv .`.
    let parts = ["bin/", "lib/", "lib64", "include/", "Scripts/", "Lib/", "pyvenv.cfg"];
    let environments: Vec<_> =
        items.iter().filter_map(environment).take(MOST_ENVIRONMENTS).collect();
    let is_of_environment = |path: &str| {
        let mut within = environments.iter().filter_map(|folder| path.strip_prefix(folder));
        within.any(|rest| parts.iter().any(|part| rest.starts_with(part)))
    };
    items.retain(|item| {
        !item.path.is_empty() && !is_litter(&item.path) && !is_of_environment(&item.path)
    });
    items
}
