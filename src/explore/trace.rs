//! The way that one run took through the reference, as its probes logged it.

use std::collections::{BTreeMap, BTreeSet};

use crate::dialogue::Recording;
use crate::fingerprint::Fingerprint;
use crate::judge::words_of;
use crate::language::{EXTRA_DECIMALS, PROBE_LOG};
use crate::text::{decode, pattern};

#[derive(Clone, Default)]
pub struct Trace {
    pub features: BTreeSet<Feature>,
    pub comparisons: Vec<Comparison>,
    /// Whether its output hangs on the last bits of a real number, in which right programs differ.
    pub is_fragile: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Comparison {
    pub site: usize,
    pub left: f64,
    pub right: f64,
}

/// Something that a run did, which another run may not have.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    Visit(Visit),
    /// One visit straight after another.
    Step(Visit, Visit),
    /// A site, and whether it was passed once, twice, a few times or many.
    Count(usize, usize),
    /// The words of a line of output. Only a reference that takes no probes is known by these.
    Line(Fingerprint),
    /// One of the reference's messages, by its index.
    Message(usize),
    /// Something about its values and its answers.
    Pattern(Fingerprint),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Visit {
    pub site: usize,
    pub nearness: Nearness,
}

/// How the left side of a comparison lay against the right.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nearness {
    Below,
    JustBelow,
    Equal,
    JustAbove,
    Above,
    /// No numbers were compared.
    Unknown,
}

impl Trace {
    pub fn of(run: &Recording) -> Self {
        let Some(log) = run.file(PROBE_LOG) else { return Self::of_output(run) };
        let mut trace = Self { is_fragile: has_tie(&decode(&run.printed())), ..Self::default() };
        let mut counts = BTreeMap::<usize, usize>::new();
        let mut last = None;
        for comparison in decode(log).lines().filter_map(Comparison::parse) {
            let visit = Visit { site: comparison.site, nearness: comparison.nearness() };
            trace.features.insert(Feature::Visit(visit));
            trace.features.extend(
                last.replace(visit)
                    .map(|last: Visit| Feature::Step(last.roughly(), visit.roughly())),
            );
            *counts.entry(visit.site).or_default() += 1;
            trace.is_fragile |= comparison.is_nearly_equal();
            if visit.nearness != Nearness::Unknown && !trace.comparisons.contains(&comparison) {
                trace.comparisons.push(comparison);
            }
        }
        trace
            .features
            .extend(counts.into_iter().map(|(site, count)| Feature::Count(site, roughly(count))));
        trace
    }

    fn of_output(run: &Recording) -> Self {
        let printed = run.printed();
        let words: Vec<_> = decode(&printed).lines().map(words_of).collect();
        Self {
            features: words.iter().map(|it| Feature::Line(Fingerprint::of(it))).collect(),
            ..Self::default()
        }
    }

    /// Each once, in order.
    pub fn sites(&self) -> impl Iterator<Item = usize> {
        self.features
            .iter()
            .filter_map(|it| if let Feature::Count(site, _) = it { Some(*site) } else { None })
    }

    pub fn visits(&self) -> impl Iterator<Item = Visit> {
        self.features
            .iter()
            .map_while(|it| if let Feature::Visit(visit) = it { Some(*visit) } else { None })
    }
}

impl Feature {
    /// A branch or a boundary says more than the order in which they came.
    pub fn weight(self) -> usize {
        if matches!(self, Self::Visit(_) | Self::Line(_) | Self::Message(_)) { 4 } else { 1 }
    }

    pub fn is_at(self, site: Option<usize>) -> bool {
        let sites = match self {
            Self::Visit(visit) => [visit.site; 2],
            Self::Step(first, second) => [first.site, second.site],
            Self::Count(site, _) => [site; 2],
            Self::Line(_) | Self::Message(_) | Self::Pattern(_) => return false,
        };
        site.is_some_and(|site| sites.contains(&site))
    }
}

impl Visit {
    fn roughly(self) -> Self {
        let nearness = match self.nearness {
            Nearness::JustBelow => Nearness::Below,
            Nearness::JustAbove => Nearness::Above,
            other => other,
        };
        Self { nearness, ..self }
    }
}

impl Comparison {
    fn parse(line: &str) -> Option<Self> {
        let mut words = line.split(' ');
        let site = words.next()?.parse().ok()?;
        Some(Self { site, left: words.next()?.parse().ok()?, right: words.next()?.parse().ok()? })
    }

    fn nearness(self) -> Nearness {
        match self.left - self.right {
            0.0 => Nearness::Equal,
            -1.0..0.0 => Nearness::JustBelow,
            0.0..=1.0 => Nearness::JustAbove,
            ..0.0 => Nearness::Below,
            0.0.. => Nearness::Above,
            _ => Nearness::Unknown,
        }
    }

    fn is_nearly_equal(self) -> bool {
        let gap = (self.left - self.right).abs();
        gap > 0.0 && gap < 1e-10 * self.left.abs().max(1.0)
    }
}

fn roughly(count: usize) -> usize {
    const MANY: usize = 8;
    if count >= MANY { MANY } else { count.min(3) }
}

/// Whether some number lies halfway between the two that it could be rounded to.
fn has_tie(printed: &str) -> bool {
    let decimals =
        pattern!(r"[0-9]\.([0-9]+)").captures_iter(printed).map(|it| it.extract::<1>().1[0]);
    let mut extra = decimals.filter_map(|it| it.get(it.len().checked_sub(EXTRA_DECIMALS)?..));
    extra.any(|digits| digits.starts_with("50000") || digits.starts_with("49999"))
}
