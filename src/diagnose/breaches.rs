//! What to say about a source rule that is not kept.

use crate::assignment::Credit;
use crate::results::Breach;

/// Empty if there are no breaches.
pub fn explain_breaches(breaches: &[Breach], credit: Credit) -> String {
    const MOST_NAMED: usize = 5;
    let named =
        breaches.iter().take(MOST_NAMED).map(|b| format!("{}:{}: {}.", b.file, b.line, b.problem));
    let more =
        (breaches.len() > MOST_NAMED).then(|| format!("And {} more.", breaches.len() - MOST_NAMED));
    let preface = needs_a_look(breaches, credit).map(str::to_owned);
    preface.into_iter().chain(named).chain(more).collect::<Vec<_>>().join(" ")
}

/// The words for a rule that would have cost marks, had its breaches been certain.
pub fn needs_a_look(breaches: &[Breach], credit: Credit) -> Option<&'static str> {
    let all_doubtful = !breaches.is_empty() && breaches.iter().all(|breach| breach.doubtful);
    (all_doubtful && credit != Credit::Advice)
        .then_some("This needs a look from a TA, and has cost nothing.")
}
