//! What `check` says while it waits for a program that hangs.

use std::sync::{Once, OnceLock};

use super::output::print_meanwhile;
use crate::diagnose::{Reader, explain};
use crate::results::Played;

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
    pub fn note(&self, case: &str, played: &Played) {
        if played.judgement.fault.is_none() {
            return;
        }
        let first = self
            .first_failure
            .get_or_init(|| format!("{case}: {}", explain(played, Reader::Student)));
        if played.run.outcome.is_hang() {
            self.said.call_once(|| {
                print_meanwhile(&format!(
                    "Waiting for some slow cases. The first to go wrong so far is {first}"
                ));
            });
        }
    }
}
