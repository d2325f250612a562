//! How each case fared at the last check of a folder. It is kept with the user's own state, never in
//! that folder, and a check goes on without it if it cannot be read or written.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::files;
use crate::results::{Results, Verdict};

/// The names of rows.
#[derive(Default)]
pub struct Changes {
    pub fixed: Vec<String>,
    pub broken: Vec<String>,
}

/// Notes these results for next time. `work` is the folders or the files that were checked.
pub fn changes_in(results: &Results, work: &[PathBuf]) -> Changes {
    let mut changes = Changes::default();
    let Some(file) = file_for(&results.assignment, work) else { return changes };
    let stored = fs::read(&file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let mut standings: BTreeMap<String, u8> = stored.unwrap_or_default();
    for row in &results.rows {
        let Some(now) = standing(row.verdict()) else { continue };
        match standings.insert(row.name.clone(), now) {
            Some(before) if before < now => changes.fixed.push(row.name.clone()),
            Some(before) if before > now => changes.broken.push(row.name.clone()),
            _ => {}
        }
    }
    let _ = save(&file, &standings);
    changes
}

/// Higher is better. A row that was not run keeps the standing that it had, so that a missing semicolon
/// does not break, and then fix, every case.
fn standing(verdict: Verdict) -> Option<u8> {
    match verdict {
        Verdict::Fail | Verdict::Advice => Some(0),
        Verdict::Slip => Some(1),
        Verdict::Pass => Some(2),
        Verdict::Blocked | Verdict::Skipped => None,
    }
}

fn file_for(assignment: &str, work: &[PathBuf]) -> Option<PathBuf> {
    let work: Vec<_> = work.iter().map(|path| path.canonicalize().ok()).collect::<Option<_>>()?;
    let state = files::users_folder("XDG_STATE_HOME", ".local/state")?;
    let name = blake3::hash(format!("{assignment:?} {work:?}").as_bytes()).to_hex();
    let file = state.join(format!("{name}.json"));
    (!work.iter().any(|folder| file.starts_with(folder))).then_some(file)
}

fn save(file: &Path, standings: &BTreeMap<String, u8>) -> Option<()> {
    fs::create_dir_all(file.parent()?).ok()?;
    files::replace(file, &serde_json::to_vec(standings).ok()?).ok()
}
