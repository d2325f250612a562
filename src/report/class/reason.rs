//! The words for why a student's total is absent, or is not final.

use crate::class::{StudentTotal, Unmarked};
use crate::diagnose::explain_unassessed;
use crate::submission::Missing;
use crate::text::visible;

/// For staff.
pub fn reason(total: &StudentTotal) -> Option<String> {
    total.unmarked.as_ref().map(explain_unmarked).or(total.unassessed.map(explain_unassessed))
}

pub fn explain_unmarked(why: &Unmarked) -> String {
    match why {
        Unmarked::NothingHandedIn => "Nothing was handed in.".to_owned(),
        Unmarked::UnclearOwner(why) | Unmarked::Refused(why) => why.clone(),
        Unmarked::OutdatedPatch => {
            "The submission has changed since it was patched. Remove the patch, or change it."
                .to_owned()
        }
        Unmarked::Missing(missing) => explain_missing(missing),
        Unmarked::Failed(error) => error.message.clone(),
    }
}

fn explain_missing(Missing { file, candidates }: &Missing) -> String {
    const MOST_NAMED: usize = 5;
    let file = visible(file);
    if candidates.is_empty() {
        return format!("It holds no {file}, and no file that could stand for it.");
    }
    let names: Vec<_> =
        candidates.iter().take(MOST_NAMED).map(|name| format!("\"{}\"", visible(name))).collect();
    format!("{file} could be any of {}.", names.join(", "))
}
