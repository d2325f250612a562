//! Pending snapshots: a case as the reference now plays it, beside the case as it is stored.

use std::fs;
use std::path::PathBuf;

use crate::assignment::{Folder, transcript_file};
use crate::error::{Cannot, Result};
use crate::files;
use crate::judge::{Fault, Judgement, refresh};
use crate::sys::Outcome;
use crate::transcript::{Ending, Exchange, Recording, Template, Transcript};

/// The case with the reference's output, keeping the description, the comments and the
/// placeholders that still match. A run that ended abnormally, or wrote no file
/// where one is expected, makes no case.
pub fn updated(
    old: &Transcript,
    run: &Recording,
    judgement: &Judgement,
    with_stderr: bool,
) -> Option<Transcript> {
    let all_typed = run.exchanges.len() == old.exchanges.len();
    let ending = match (old.ending, run.outcome) {
        (Ending::Stop, _) if all_typed && !matches!(judgement.fault, Some(Fault::Ending(..))) => {
            Ending::Stop
        }
        (Ending::Exit(Some(_)), Outcome::Exited(status)) => Ending::Exit(Some(status)),
        (_, Outcome::Exited(_)) => Ending::Exit(None),
        _ => return None,
    };
    let last = run.exchanges.len() - 1;
    let is_skeleton = old.exchanges.iter().all(|exchange| exchange.stdout.pieces().is_empty());
    let exchange = |(index, (old, new)): (usize, (&Exchange<Template>, &Exchange<Vec<u8>>))| {
        let stops = ending == Ending::Stop && index == last && !is_skeleton;
        let renew = |old: &Template, new: &[u8]| refresh(old, new, stops);
        let stderr = if with_stderr { renew(&old.stderr, &new.stderr) } else { old.stderr.clone() };
        Exchange { typed: new.typed.clone(), stdout: renew(&old.stdout, &new.stdout), stderr }
    };
    let file = |(name, old): &(String, Template)| {
        Some((name.clone(), refresh(old, run.file(name)?, false)))
    };
    let comment = |(index, text): &(usize, String)| (*index.min(&(last + 1)), text.clone());
    Some(Transcript {
        description: old.description.clone(),
        start: old.start.clone(),
        exchanges: old.exchanges.iter().zip(&run.exchanges).enumerate().map(exchange).collect(),
        files: old.files.iter().map(file).collect::<Option<_>>()?,
        comments: old.comments.iter().map(comment).collect(),
        ending,
    })
}

/// Writes the case's pending snapshot, or with `None` removes a stale one. It gives the path
/// written. A built-in assignment has nowhere to keep one.
pub fn store(folder: &Folder, case: &str, pending: Option<&Transcript>) -> Result<Option<PathBuf>> {
    let Folder::Disk(folder) = folder else { return Ok(None) };
    let path = folder.join(transcript_file(case) + ".new");
    match pending {
        Some(transcript) => {
            files::write(&path, transcript.to_string().as_bytes()).map(|()| Some(path))
        }
        None if !path.exists() => Ok(None),
        None => {
            fs::remove_file(&path).map(|()| None).cannot(format_args!("remove {}", path.display()))
        }
    }
}
