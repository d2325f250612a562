//! Dropping a manifest's hint where the evidence shows that it is about something else.

use std::collections::BTreeSet;

use crate::judge::skeleton;
use crate::results::{FailureKind, Played, Row, failures};

/// A failure that is the same under this many different hints has nothing to do with any of them.
const UNRELATED: usize = 3;

pub fn drop_misleading(rows: &mut [Row]) {
    let mut misled = BTreeSet::new();
    for failure in failures(rows.iter().filter(|row| row.played().is_some())) {
        let hints: BTreeSet<_> = failure.rows.iter().flat_map(|row| &row.hint).collect();
        let is_about_layout = matches!(
            failure.kind,
            FailureKind::BoardTwice | FailureKind::OtherMarks | FailureKind::UnforgivenSlip(_)
        );
        let rows = failure.rows.iter();
        let rows = rows.filter(|row| {
            is_about_layout || hints.len() >= UNRELATED || row.played().is_some_and(prints_again)
        });
        misled.extend(rows.map(|row| row.name.clone()));
    }
    rows.iter_mut().filter(|row| misled.contains(&row.name)).for_each(|row| row.hint = None);
}

/// Whether it printed all that was expected, and only repeated some of that.
fn prints_again(played: &Played) -> bool {
    played.wrong_output().is_some_and(|difference| {
        let [wanted, printed] = [&difference.expected, &difference.actual].map(|side| {
            side.text.lines().map(skeleton).filter(|line| !line.is_empty()).collect::<Vec<_>>()
        });
        printed.len() > wanted.len()
            && BTreeSet::from_iter(&wanted) == BTreeSet::from_iter(&printed)
    })
}
