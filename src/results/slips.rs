//! Each distinct slip once, with how many rows it touched.

use std::cmp::Reverse;

use super::{Row, Spot};
use crate::assignment::Credit;
use crate::judge::Slip;

pub struct SlipTally<'a> {
    /// As the first row that has it shows it.
    pub slip: &'a Slip,
    pub first: &'a Row,
    /// The lines of source that print it.
    pub origins: &'a [Spot],
    pub rows: usize,
    /// Whether it is charged once, and not in each row.
    pub is_charged_once: bool,
}

/// The costliest come first, and then the commonest. A slip in a row of advice costs nothing, and is
/// left out.
pub fn tally_slips<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Vec<SlipTally<'a>> {
    let mut tallies: Vec<(_, SlipTally<'_>)> = Vec::new();
    for row in rows.into_iter().filter(|row| row.credit != Credit::Advice && !row.mark().is_decided)
    {
        let Some(played) = row.played() else { continue };
        for (index, slip) in played.judgement.slips.iter().enumerate() {
            let identity = slip.identity();
            let is_charged_once = row.mark().is_charged_once && !slip.is_decided;
            if let Some((_, tally)) = tallies.iter_mut().find(|(seen, _)| *seen == identity) {
                tally.rows += 1;
                tally.is_charged_once |= is_charged_once;
                continue;
            }
            let origins = row.diagnosis.slip_origins.get(index).map_or(&[][..], Vec::as_slice);
            let tally = SlipTally { slip, first: row, origins, rows: 1, is_charged_once };
            tallies.push((identity, tally));
        }
    }
    tallies.sort_by_key(|(_, tally)| (tally.slip.share, Reverse(tally.rows)));
    tallies.into_iter().map(|(_, tally)| tally).collect()
}
