//! What the command line names: a folder, source files, a binary or a command.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use super::arguments;
use super::binary::is_program;
use super::ownership::{belongs_to, refuse_foreign_link};
use crate::assignment::{MANIFEST, Program};
use crate::error::{Error, Result};
use crate::language::ParseCache;

pub struct Submission {
    pub form: Form,
    pub cache: ParseCache,
    /// No other in this process has the same.
    pub number: u64,
}

pub enum Form {
    /// Every file that might be a source, the shallowest first.
    Files(Vec<Candidate>),
    Command {
        /// A program, by its absolute path, and its arguments.
        words: Vec<OsString>,
        /// The submission's own folder, if one was named.
        folder: Option<PathBuf>,
    },
}

pub struct Candidate {
    pub path: PathBuf,
    /// How many folders down it lies.
    pub depth: usize,
    /// Whether it was named on the command line, and not found in a folder.
    pub named: bool,
}

impl Candidate {
    /// The folder that it was found by searching.
    pub fn top(&self) -> &Path {
        self.path.ancestors().nth(self.depth + 1).unwrap_or(Path::new(""))
    }
}

/// A search of a folder stops here, so that one run from a home folder stays quick.
const MOST_ENTRIES: usize = 5000;
const DEEPEST: usize = 8;

impl Submission {
    /// A script with a `#!` line is a source file if it is of the kind that `program` is made from.
    pub fn new(paths: &[PathBuf], command: &[OsString], program: &Program) -> Result<Self> {
        check_named(paths)?;
        match (paths, command) {
            ([], []) => Self::folder(Path::new(".")),
            ([], _) => Ok(Self::of(Form::Command {
                words: arguments::resolve(command, Path::new(""))?,
                folder: None,
            })),
            ([folder], [_, ..]) if folder.is_dir() => Ok(Self::of(Form::Command {
                words: arguments::resolve(command, folder)?,
                folder: std::path::absolute(folder).ok(),
            })),
            (_, [_, ..]) => Err(Error::input("a command cannot be given together with files")
                .help("name the files within the command, after --")),
            ([file], []) if is_program(file) && !is_source(file, program) => {
                let path = std::path::absolute(file).unwrap_or_else(|_| file.clone());
                Ok(Self::of(Form::Command { words: vec![path.into()], folder: None }))
            }
            (_, []) => Self::files(paths),
        }
    }

    /// Source files, and folders of them.
    pub fn files(paths: &[PathBuf]) -> Result<Self> {
        check_named(paths)?;
        let mut files = Vec::new();
        for path in paths {
            if path.is_dir() {
                files.extend(search(path)?);
            } else {
                files.push(Candidate { path: path.clone(), depth: 0, named: true });
            }
        }
        Ok(Self::of(Form::Files(files)))
    }

    /// Every file that might be a source.
    pub fn paths(&self) -> Vec<&Path> {
        self.candidates().iter().map(|file| file.path.as_path()).collect()
    }

    /// Those that may be built without being asked for. An assignment's own folder has none.
    pub(super) fn own_paths(&self) -> Vec<&Path> {
        let own =
            self.candidates().iter().filter(|it| it.named || !it.top().join(MANIFEST).exists());
        own.map(|file| file.path.as_path()).collect()
    }

    pub(super) fn candidates(&self) -> &[Candidate] {
        if let Form::Files(files) = &self.form { files } else { &[] }
    }

    pub fn folder(folder: &Path) -> Result<Self> {
        Ok(Self::of(Form::Files(search(folder)?)))
    }

    fn of(form: Form) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { form, cache: ParseCache::default(), number: NEXT.fetch_add(1, Ordering::Relaxed) }
    }
}

fn is_source(file: &Path, program: &Program) -> bool {
    let mut wanted = program.sources.iter().filter_map(|wanted| Path::new(wanted).extension());
    wanted.any(|extension| file.extension() == Some(extension))
}

fn check_named(paths: &[PathBuf]) -> Result<()> {
    if let Some(absent) = paths.iter().find(|path| !path.exists()) {
        return Err(Error::input(format!(
            "there is no file or folder called {}",
            absent.display()
        ))
        .help("check the spelling; a command goes after --"));
    }
    paths
        .iter()
        .filter(|path| path.is_file())
        .try_for_each(|file| refuse_foreign_link(file, Path::new("")))
}

/// Hidden files are left out, and so are assignments and links that lead out of the folder.
fn search(root: &Path) -> Result<Vec<Candidate>> {
    let mut files = Vec::new();
    let mut folders = VecDeque::from([(root.to_owned(), 0)]);
    while let Some((folder, depth)) =
        folders.pop_front().filter(|_| files.len() + folders.len() < MOST_ENTRIES)
    {
        let entries = match fs::read_dir(&folder) {
            Ok(entries) => entries,
            Err(_) if depth > 0 => continue,
            Err(why) => {
                let error = Error::unreadable(folder, why);
                return Err(error.help("check the folder's permissions"));
            }
        };
        let mut entries: Vec<_> = entries.flatten().collect();
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let name = entry.file_name();
            let path = entry.path();
            let Ok(kind) = entry.file_type() else { continue };
            if name.as_encoded_bytes().starts_with(b".")
                || name == "__MACOSX"
                || name == "CMakeFiles"
                || name == "__pycache__"
            {
                continue;
            }
            if kind.is_dir() && depth < DEEPEST && !path.join(MANIFEST).exists() {
                folders.push_back((path, depth + 1));
            } else if kind.is_file() || path.is_file() && belongs_to(&path, root) {
                files.push(Candidate { path, depth, named: false });
            }
        }
    }
    Ok(files)
}
