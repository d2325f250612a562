//! A case that most of an otherwise right class fails in the same way. It may test what the handout does
//! not say.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::results::{Results, Row, Verdict};
use crate::text::{quote, shorten};

/// A program is otherwise right if it fails one case, or one in so many.
const CASES_FOR_EACH_FAILURE: usize = 4;
/// Two may have worked together.
const FEWEST_STUDENTS: usize = 3;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LoneFailure {
    case: String,
    /// Such as `print "0" for "-1"`.
    how: String,
}

impl LoneFailure {
    /// `None` unless most of the cases were run and are right.
    pub fn all_in(results: &Results) -> Option<Vec<Self>> {
        let played: Vec<&Row> = results.rows.iter().filter(|row| row.played().is_some()).collect();
        let failed =
            played.iter().filter(|row| row.verdict() == Verdict::Fail && row.unsure().is_empty());
        let failed: Vec<_> = failed.filter_map(|row| Self::of(row)).collect();
        let most = (played.len() / CASES_FOR_EACH_FAILURE).max(1);
        (played.len() > 1 && failed.len() <= most).then_some(failed)
    }

    fn of(row: &Row) -> Option<Self> {
        let how = match row.played()?.wrong_output() {
            Some(difference) => format!("print {}", difference.wording()),
            None => format!("have the cause {}", quote(&row.cause()?.to_string())),
        };
        Some(Self { case: row.name.clone(), how: shorten(&how, 0, 300) })
    }
}

/// A sentence for each, the commonest first. There is a list for each program that is otherwise right.
pub fn suspect_cases<'a>(
    otherwise_right: impl Iterator<Item = &'a Vec<LoneFailure>> + Clone,
) -> Vec<String> {
    let class = otherwise_right.clone().count();
    let mut counts = BTreeMap::new();
    otherwise_right.flatten().for_each(|failure| *counts.entry(failure).or_insert(0) += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.retain(|&(_, students)| students >= FEWEST_STUDENTS && 2 * students > class);
    counts.sort_by_key(|&(_, students)| Reverse(students));
    let sentence = |(LoneFailure { case, how }, students): (&LoneFailure, usize)| {
        format!("{case}: {students} of the {class} programs that are otherwise right {how}")
    };
    counts.into_iter().map(sentence).collect()
}
