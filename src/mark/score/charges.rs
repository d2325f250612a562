//! Charging each distinct slip once, however many cases it touches, and so a bug that has a ceiling.

use std::collections::BTreeMap;

use super::standing::Standing;
use crate::assignment::{Credit, Group, Marks, Total};
use crate::judge::{Charges, Share, Slip, SlipKind};
use crate::results::Verdict;

/// For each row that has only slips, or such a bug, its part of their cost. Extra credit is charged by itself.
pub fn of(all: &[Standing], prices: Option<Charges>, groups: &[Group]) -> Vec<Option<Marks>> {
    let mut charges = vec![None; all.len()];
    let Some(prices) = prices else { return charges };
    for total in [Total::Main, Total::Extra] {
        let counted = (0..all.len()).filter(|&at| all[at].judged.credit == Credit::Earns(total));
        let automatic = counted.clone().map(|at| all[at].possible()).sum();
        // A few cases that were picked out cost no less than they would among the rest.
        let own = groups.iter().filter(|group| group.credit == Credit::Earns(total));
        let whole: Marks = own.flat_map(|group| &group.cases).map(|case| case.marks).sum();
        for (at, cost) in costs_under_ceiling(all, counted.clone(), whole.max(automatic)) {
            charges[at] = Some(cost);
        }
        let slipped: Vec<usize> = counted.filter(|&at| all[at].verdict == Verdict::Slip).collect();
        let rows: Vec<&Standing> = slipped.iter().map(|&at| &all[at]).collect();
        for (at, cost) in slipped.into_iter().zip(costs(prices, automatic, &rows)) {
            charges[at] = Some((cost + decided_cost(&all[at])).min(cost_by_share(&all[at])));
        }
    }
    charges
}

/// Each of the `counted` rows that a referee has put under a ceiling, with its cost. None is given
/// where they cost less than that anyway.
fn costs_under_ceiling(
    all: &[Standing],
    counted: impl Iterator<Item = usize>,
    automatic: Marks,
) -> Vec<(usize, Marks)> {
    let ceiling_of = |at: usize| {
        let row = Some(&all[at]).filter(|row| row.verdict == Verdict::Fail && !row.is_decided)?;
        row.judged.finding.played()?.ceiling
    };
    let (rows, ceilings): (Vec<usize>, Vec<Share>) =
        counted.filter_map(|at| Some((at, ceiling_of(at)?))).unzip();
    let losses: Vec<Marks> = rows.iter().map(|&at| cost_by_share(&all[at])).collect();
    match ceilings.into_iter().max().map(|ceiling| automatic.share(ceiling)) {
        Some(most) if most < losses.iter().copied().sum() => {
            rows.into_iter().zip(most.spread_over(&losses)).collect()
        }
        _ => Vec::new(),
    }
}

/// One distinct slip.
struct Touched {
    kind: SlipKind,
    share: Share,
    /// Indexes into the rows.
    rows: Vec<usize>,
}

/// For each row. None pays more than its own share would have cost it.
fn costs(charges: Charges, automatic: Marks, rows: &[&Standing]) -> Vec<Marks> {
    let mut costs = vec![Marks::ZERO; rows.len()];
    for Touched { kind, share, rows: touched } in distinct_slips(rows) {
        let room = touched.iter().map(|&at| {
            let left = cost_by_share(rows[at]).saturating_sub(costs[at]);
            left.min(loss(rows[at], share))
        });
        let room: Vec<Marks> = room.collect();
        let price = automatic.share(charges.of(kind)).min(room.iter().copied().sum());
        for (at, part) in touched.into_iter().zip(price.spread_over(&room)) {
            costs[at] = costs[at] + part;
        }
    }
    automatic.share(charges.all_slips).min(costs.iter().copied().sum()).spread_over(&costs)
}

/// Those in the fewest rows come first, since they have the least room to be charged in.
fn distinct_slips(rows: &[&Standing]) -> Vec<Touched> {
    let mut slips = BTreeMap::new();
    for (at, row) in rows.iter().enumerate() {
        for slip in slips_of(row).filter(|slip| !slip.is_decided) {
            let new = Touched { kind: slip.kind, share: slip.share, rows: Vec::new() };
            slips.entry(slip.identity()).or_insert(new).rows.push(at);
        }
    }
    let mut slips: Vec<Touched> = slips.into_values().collect();
    slips.sort_by_key(|slip| slip.rows.len());
    slips
}

fn slips_of(row: &Standing) -> impl Iterator<Item = &Slip> {
    row.judged.finding.played().into_iter().flat_map(|played| &played.judgement.slips)
}

fn loss(row: &Standing, share: Share) -> Marks {
    row.possible().saturating_sub(row.possible().share(share))
}

fn cost_by_share(row: &Standing) -> Marks {
    loss(row, row.share)
}

/// A share that staff have decided holds in each case.
fn decided_cost(row: &Standing) -> Marks {
    let decided = slips_of(row).filter(|slip| slip.is_decided);
    loss(row, decided.map(|slip| slip.share).min().unwrap_or(Share::ALL))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::Policy;
    use crate::mark::score;
    use crate::results::Judged;
    use crate::testing::{marks, played_case};

    /// What each of ten cases of ten marks earns, when the first few print these for `a b, c d`.
    fn earned(printed: &[&str]) -> Vec<f64> {
        let texts = printed.iter().copied().chain(["a b, c d"; 10]).take(10);
        let findings = texts
            .map(|text| Judged { worth: marks(10.0), ..played_case("all/a", "a b, c d", text) });
        let mut policy = Policy::default();
        policy.charges = Some(Charges { slip: Share::less(96), ..Charges::default() });
        score(findings.collect(), &policy, &[]).iter().map(|row| row.earned().to_f64()).collect()
    }

    #[test]
    fn a_slip_costs_the_same_in_five_cases_as_in_ten() {
        assert_eq!(earned(&["A b, c d"; 10]), [9.6; 10]);
        assert_eq!(earned(&["A b, c d"; 5])[4..6], [9.2, 10.0]);
    }

    #[test]
    fn no_case_pays_more_than_its_share_and_a_failure_pays_only_for_itself() {
        assert_eq!(earned(&["A b c d", "wrong"])[..3], [9.0, 0.0, 10.0]);
    }

    #[test]
    fn slips_add_up_to_a_limit() {
        assert_eq!(earned(&["A b c d"; 10]), [9.2; 10]);
        assert_eq!(earned(&["A B C D"; 10]), [9.0; 10]);
    }
}
