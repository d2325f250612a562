//! A file, folder or link, on disk or in an archive, that has been listed and not yet read.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

const TOOL_FILES: [&str; 11] = [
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
/// The sources may be beside these parts of a virtual environment, after `python -m venv .`.
const ENVIRONMENT_PARTS: [&str; 7] =
    ["bin/", "lib/", "lib64", "include/", "Scripts/", "Lib/", "pyvenv.cfg"];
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

    /// The error comes when it is read, so that it affects only its owner.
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

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The last one, in lower case and without its dot. It is empty if there is none.
pub fn extension(path: &str) -> String {
    file_name(path).rsplit_once('.').unwrap_or_default().1.to_lowercase()
}

/// Whether a tool left it there, and not a student.
pub fn is_tool_file(path: &str) -> bool {
    path.split('/').any(|part| TOOL_FILES.contains(&part) || part.starts_with("._"))
}

/// Also leaves out Python's virtual environments, which may have any name.
pub fn without_tool_files(mut items: Vec<Item>) -> Vec<Item> {
    let environments: Vec<_> = items
        .iter()
        .filter_map(|item| item.path.strip_suffix("pyvenv.cfg"))
        .take(MOST_ENVIRONMENTS)
        .map(str::to_owned)
        .collect();
    items.retain(|item| {
        !item.path.is_empty()
            && !is_tool_file(&item.path)
            && !is_in_environment(&item.path, &environments)
    });
    items
}

fn is_in_environment(path: &str, environments: &[String]) -> bool {
    let mut within = environments.iter().filter_map(|folder| path.strip_prefix(folder));
    within.any(|rest| ENVIRONMENT_PARTS.iter().any(|part| rest.starts_with(part)))
}
