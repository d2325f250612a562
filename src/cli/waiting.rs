//! What `check` says while it waits for a program that hangs.

use std::sync::{Once, OnceLock};

use super::output::print_meanwhile;
use crate::diagnose::{Reader, sentence};
use crate::results::{Row, Verdict};

pub struct Waiting {
    first_failure: OnceLock<String>,
    said: Once,
}

impl Default for Waiting {
    fn default() -> Self {
        Self { first_failure: OnceLock::new(), said: Once::new() }
    }
}

impl Waiting {
    /// A check with no hang ends too soon to need this, so nothing is said before the first one.
    pub fn note(&self, row: &Row) {
        let has_hung = row.played().is_some_and(|played| played.run.outcome.is_hang());
        if row.verdict() != Verdict::Fail {
            return;
        }
        let first = self
            .first_failure
            .get_or_init(|| format!("{}: {}", row.name, sentence(row, Reader::Student)));
        if has_hung {
            self.said.call_once(|| {
                print_meanwhile(&format!(
                    "Waiting for some slow cases. The first to go wrong so far is {first}"
                ));
            });
        }
    }
}
