//! Naming each distinct slip once, with how many cases it touched.

use serde::Serialize;

use super::picture::two_lines;
use super::{Line, Remark};
use crate::judge::{Share, SlipDetail, SlipKind};
use crate::results::{Row, SlipTally};

#[derive(Clone, Serialize)]
pub struct SlipAccount {
    /// What another student's must have, to be the same slip.
    #[serde(skip)]
    pub identity: (SlipKind, SlipDetail),
    /// Such as `letter case: "Wins" for "wins"`.
    pub summary: String,
    pub cases: usize,
    /// Such as `charged once`.
    pub price: String,
    /// The expected line and the printed one.
    pub picture: Vec<Line>,
    /// Where the printed one comes from.
    pub remarks: Vec<Remark>,
}

impl SlipAccount {
    pub(super) fn of(tally: &SlipTally<'_>) -> Self {
        let slip = tally.slip;
        // Text that comes at the wrong time is not itself to blame.
        let origins = if slip.kind.is_of_time() { &[] } else { tally.origins };
        Self {
            identity: slip.identity(),
            summary: format!("{}: {}", slip.kind, slip.detail),
            cases: tally.rows,
            price: match slip.share {
                Share::NONE => "fails a case".to_owned(),
                _ if tally.is_charged_once => "charged once".to_owned(),
                share => format!("a case keeps {}%", share.percent()),
            },
            picture: match slip.kind {
                SlipKind::Headers => Vec::new(),
                _ => two_lines(&slip.example),
            },
            remarks: origins.iter().map(Remark::of_origin).collect(),
        }
    }
}

/// A hint about the line that prints a slip goes with that slip. The others are given back. A failure's
/// hints come with its own account.
pub fn place_hints(slipped: &[&Row], slips: &mut [SlipAccount]) -> Vec<Remark> {
    let mut others = Vec::new();
    for hint in slipped.iter().flat_map(|row| &row.diagnosis.hints).map(Remark::of_hint) {
        let is_at_hint = |remark: &Remark| remark.place == hint.place;
        let own = slips.iter_mut().find(|slip| slip.remarks.iter().any(is_at_hint));
        let remarks = own.map_or(&mut others, |slip| &mut slip.remarks);
        if !remarks.contains(&hint) {
            remarks.push(hint);
        }
    }
    others
}
