//! What to say about a source rule that is not kept.

use crate::results::Breach;

/// For a rule that would have cost marks, had its breaches been certain.
pub const NEEDS_A_LOOK: &str = "This needs a look from a TA, and has cost nothing.";

/// Empty if there are no breaches.
pub fn explain_breaches(breaches: &[Breach], needs_a_look: bool) -> String {
    const MOST_NAMED: usize = 5;
    let named =
        breaches.iter().take(MOST_NAMED).map(|b| format!("{}:{}: {}.", b.file, b.line, b.problem));
    let more =
        (breaches.len() > MOST_NAMED).then(|| format!("And {} more.", breaches.len() - MOST_NAMED));
    let preface = needs_a_look.then(|| NEEDS_A_LOOK.to_owned());
    preface.into_iter().chain(named).chain(more).collect::<Vec<_>>().join(" ")
}
