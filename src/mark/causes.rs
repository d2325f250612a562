//! Giving a failed row the share that staff have decided for its cause.

use crate::judge::{Decision, Share, Subject};
use crate::results::{Row, cause_and_detail};

/// A decision that names the detail too comes before one that names only the cause.
pub fn decide(decisions: &[Decision], rows: &mut [Row]) {
    for row in rows {
        let Some((cause, detail)) = cause_and_detail(row) else { continue };
        let detailed =
            detail.and_then(|detail| share_for(&format!("{cause}: {detail}"), decisions));
        row.decided = detailed.or_else(|| share_for(cause, decisions));
    }
}

fn share_for(name: &str, decisions: &[Decision]) -> Option<Share> {
    let is_for_it = |it: &&Decision| matches!(&it.subject, Subject::Cause(cause) if cause == name);
    decisions.iter().rfind(is_for_it).map(|decision| decision.share)
}
