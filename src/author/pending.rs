//! Pending snapshots: a case as the reference now plays it, beside the case as it is stored.

use std::fs;
use std::path::{Path, PathBuf};

use crate::assignment::{
    CASES, Folder, LARGEST_TRANSCRIPT, LIST_EXTENSION, REJECTED, TestList, transcript_file,
};
use crate::dialogue::Outcome;
use crate::dialogue::{self, Ending, Exchange, Recording, Transcript};
use crate::error::{Cannot, Result};
use crate::files;
use crate::judge::refresh;
use crate::text::as_on_unix;

pub const SUFFIX: &str = ".new";
/// In a proposed case's description, this goes before its labels.
pub const NEW_KIND: &str = ". New kind of input: ";

/// A pending snapshot that waits for a decision.
pub struct Pending {
    pub case: String,
    /// Empty for a new case.
    pub old: String,
    pub new: String,
    stored_at: PathBuf,
    pending_at: PathBuf,
    rejected_in: PathBuf,
}

/// The assignment need not load, since a pending snapshot may be what mends it.
pub fn all_pending(assignment: &Path) -> Result<Vec<Pending>> {
    let mut files = Folder::Disk(assignment.to_owned()).list(CASES)?;
    files.sort();
    let stored = files.iter().filter_map(|file| file.strip_suffix(SUFFIX));
    let ours = stored.filter(|file| file.ends_with(".snap") || file.ends_with(LIST_EXTENSION));
    ours.map(|file| Pending::read(assignment, file)).collect()
}

/// The new cases that have been proposed, and not accepted.
#[derive(Default)]
pub struct Proposed {
    /// Each with its name.
    pub pending: Vec<(String, Transcript)>,
    pub rejected: Vec<Transcript>,
}

impl Proposed {
    pub fn read(folder: &Folder) -> Result<Self> {
        let mut proposed = Self::default();
        let Folder::Disk(path) = folder else { return Ok(proposed) };
        for pending in
            all_pending(path)?.into_iter().filter(|it| it.old.is_empty() && !it.is_list())
        {
            let shown = pending.pending_at.display().to_string();
            proposed.pending.push((pending.case, dialogue::parse(&shown, pending.new.as_bytes())?));
        }
        for file in folder.list(REJECTED)?.iter().filter(|file| file.ends_with(".snap")) {
            let file = format!("{REJECTED}/{file}");
            proposed.rejected.push(dialogue::parse(
                &folder.show(&file),
                &folder.read(&file, LARGEST_TRANSCRIPT)?,
            )?);
        }
        Ok(proposed)
    }
}

fn read_text(folder: &Folder, file: &str) -> Result<String> {
    folder.read(file, LARGEST_TRANSCRIPT).map(|bytes| as_on_unix(&bytes))
}

impl Pending {
    /// `file` is the stored one's path under `cases/`.
    fn read(assignment: &Path, file: &str) -> Result<Self> {
        let folder = Folder::Disk(assignment.to_owned());
        let stored = format!("{CASES}/{file}");
        let pending = format!("{stored}{SUFFIX}");
        Ok(Self {
            case: file.strip_suffix(".snap").unwrap_or(file).to_owned(),
            old: read_text(&folder, &stored).unwrap_or_default(),
            new: read_text(&folder, &pending)?,
            stored_at: assignment.join(stored),
            pending_at: assignment.join(pending),
            rejected_in: assignment.join(REJECTED),
        })
    }

    /// The kinds of input that it has and no case does, if it is a new case that was proposed.
    pub fn labels(&self) -> Vec<String> {
        let new =
            dialogue::parse(&self.case, self.new.as_bytes()).ok().filter(|_| self.old.is_empty());
        let description = new.map(|case| case.description).unwrap_or_default();
        let labels = description.rsplit_once(NEW_KIND).map(|(_, labels)| labels.split(", "));
        labels.into_iter().flatten().map(str::to_owned).collect()
    }

    fn is_list(&self) -> bool {
        self.stored_at.to_string_lossy().ends_with(LIST_EXTENSION)
    }

    /// A good case is never replaced by one that cannot be read.
    pub fn accept(&self) -> Result<()> {
        let shown = self.pending_at.display().to_string();
        if self.is_list() {
            TestList::parse(&shown, self.new.as_bytes())?;
        } else {
            dialogue::parse(&shown, self.new.as_bytes())?;
        }
        fs::rename(&self.pending_at, &self.stored_at)
            .cannot(format_args!("replace {}", self.stored_at.display()))
    }

    pub fn reject(&self) -> Result<()> {
        if self.old.is_empty() && !self.is_list() {
            let name = self.case.replace('/', "-");
            let mut paths =
                (1..).map(|number| self.rejected_in.join(format!("{name}-{number}.snap")));
            paths
                .find(|path| !path.exists())
                .iter()
                .try_for_each(|it| files::write(it, self.new.as_bytes()))?;
        }
        fs::remove_file(&self.pending_at)
            .cannot(format_args!("remove {}", self.pending_at.display()))
    }
}

/// The case with the reference's output, keeping the description, the comments and the
/// placeholders that still match. A run that ended abnormally, or wrote no file
/// where one is expected, makes no case.
pub fn updated(old: &Transcript, run: &Recording, with_stderr: bool) -> Option<Transcript> {
    let all_typed = run.exchanges.len() == old.exchanges.len();
    let ending = match (old.ending, run.outcome) {
        (Ending::Stop, _)
            if all_typed && matches!(run.outcome, Outcome::Exited(_) | Outcome::StillAsking) =>
        {
            Ending::Stop
        }
        (Ending::Exit(Some(_)), Outcome::Exited(status)) => Ending::Exit(Some(status)),
        (_, Outcome::Exited(_)) => Ending::Exit(None),
        _ => return None,
    };
    let last = run.exchanges.len() - 1;
    let expects_nothing = old.exchanges.iter().all(|exchange| exchange.stdout.pieces().is_empty());
    let mut exchanges = Vec::new();
    for (index, (old, new)) in old.exchanges.iter().zip(&run.exchanges).enumerate() {
        let stops = ending == Ending::Stop && index == last && !expects_nothing;
        let stdout = refresh(&old.stdout, &new.stdout, stops);
        let stderr =
            if with_stderr { refresh(&old.stderr, &new.stderr, stops) } else { old.stderr.clone() };
        exchanges.push(Exchange { typed: new.typed.clone(), stdout, stderr });
    }
    let mut files = Vec::new();
    for (name, content) in &old.files {
        files.push((name.clone(), refresh(content, run.file(name)?, false)));
    }
    let comments = old.comments.iter().map(|(index, text)| (*index.min(&(last + 1)), text.clone()));
    Some(Transcript {
        description: old.description.clone(),
        start: old.start.clone(),
        exchanges,
        files,
        steps: Vec::new(),
        comments: comments.collect(),
        ending,
    })
}

/// Writes the case's pending snapshot, or with `None` removes a stale one. It gives the path
/// written. A built-in assignment has nowhere to keep one.
pub fn store(folder: &Folder, case: &str, pending: Option<&Transcript>) -> Result<Option<PathBuf>> {
    store_file(folder, &transcript_file(case), pending.map(Transcript::to_string))
}

/// The same, for the stored `file`.
pub fn store_file(folder: &Folder, file: &str, pending: Option<String>) -> Result<Option<PathBuf>> {
    let Folder::Disk(folder) = folder else { return Ok(None) };
    let path = folder.join(format!("{file}{SUFFIX}"));
    match pending {
        Some(text) => files::write(&path, text.as_bytes()).map(|()| Some(path)),
        None if !path.exists() => Ok(None),
        None => {
            fs::remove_file(&path).map(|()| None).cannot(format_args!("remove {}", path.display()))
        }
    }
}

/// Whether the case has a pending snapshot that starts otherwise or types something else.
pub fn is_another_take(folder: &Folder, case: &str, stored: &Transcript) -> bool {
    let pending = folder.read(&(transcript_file(case) + SUFFIX), LARGEST_TRANSCRIPT);
    let pending = pending.and_then(|bytes| dialogue::parse(case, &bytes));
    pending.is_ok_and(|pending| !pending.has_input_of(stored))
}
