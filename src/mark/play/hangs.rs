//! Giving up on a program that hangs in every case, without waiting out each one.
//!
//! A few of its cases are played first. They are chosen by position, so the number of jobs changes
//! nothing, and they come from the whole list, so a program that hangs only in some cases keeps
//! the marks of the others.

use std::collections::BTreeMap;

use super::Take;
use crate::assignment::{Case, Group, Program};
use crate::dialogue::Outcome;
use crate::judge::{BadEnding, Fault, words_of};
use crate::text::{decode, pattern};

/// These are reported as they went.
const OPENING: usize = 3;

/// One program's cases, as indexes into those being marked.
pub struct Probe(Vec<usize>);

/// One function that hangs says nothing of another, so calls and unit tests are all played.
pub fn probes(cases: &[(&Group, &Case)], programs: &[Program]) -> Vec<Probe> {
    let mut by_program: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, (group, _)) in cases.iter().enumerate() {
        by_program.entry(group.program).or_default().push(index);
    }
    by_program.retain(|&program, _| !programs[program].is_library());
    by_program.into_values().filter(|indexes| indexes.len() > OPENING + 2).map(Probe).collect()
}

impl Probe {
    /// The opening cases, the middle one and the last.
    pub fn cases(&self) -> impl Iterator<Item = usize> {
        let later = &self.0[OPENING..];
        self.0[..OPENING]
            .iter()
            .copied()
            .chain([later[(later.len() - 1) / 2], later[later.len() - 1]])
    }

    /// The cases to give up on, once [`Self::cases`] have been played.
    pub fn hopeless(&self, takes: &BTreeMap<usize, Take<'_>>) -> &[usize] {
        let tried: Vec<&Take<'_>> = self.cases().map(|index| &takes[&index]).collect();
        let hung = tried.iter().filter(|take| has_hung(take)).count();
        let is_hopeless = hung + 1 >= tried.len()
            && tried.iter().all(|take| has_hung(take) || typed_nothing(take));
        if is_hopeless { &self.0[OPENING..] } else { &[] }
    }
}

/// Where a take ran out of processor time, if it did: its program, and the words of the last line that
/// had any. A board or a number is no such line.
pub fn place_of(take: &Take<'_>) -> Option<(usize, String)> {
    let run =
        &take.glance().filter(|glance| matches!(glance.run.outcome, Outcome::OutOfTime(_)))?.run;
    let printed = run.printed();
    let printed = decode(&printed);
    let last = printed.lines().rfind(|line| pattern!(r"\p{Ll}{2}").is_match(line));
    Some((take.group.program, words_of(last.unwrap_or_default())))
}

/// How far it got: the seed of its run, the lines that were typed, and the bytes that it printed.
pub fn reached(take: &Take<'_>) -> Option<(u32, usize, usize)> {
    take.glance()
        .map(|played| (played.run.seed, played.run.exchanges.len(), played.run.printed().len()))
}

fn has_hung(take: &Take<'_>) -> bool {
    let fault = take.glance().and_then(|played| played.judgement.fault.as_ref());
    matches!(fault, Some(Fault::Ending(BadEnding::Abnormal(outcome), _)) if outcome.is_hang())
}

/// Such a case is no sign that the program can get anywhere.
fn typed_nothing(take: &Take<'_>) -> bool {
    take.glance().is_some_and(|played| played.run.exchanges.len() == 1)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::results::Finding;
    use crate::testing::{assignment, played, transcript};

    #[test]
    fn only_a_program_that_hangs_wherever_it_is_typed_to_is_given_up_on() {
        let probe = Probe((0..10).collect());
        assert_eq!(probe.cases().collect::<Vec<_>>(), [0, 1, 2, 6, 9]);
        let tables =
            "programs = [{ name = 'p', sources = ['p.c'] }]\ngroups = [{ name = 'a', marks = 1 }]";
        let assignment = assignment(tables, &["a/1"]);
        let (group, any_case) = assignment.cases().next().unwrap();
        // A letter for each case that is tried: it hangs, passes, or passes with nothing typed.
        for (tried, given_up) in [("hhhhh", 7), ("nhhhh", 7), ("hhhhp", 0), ("nnhhh", 0)] {
            let takes = tried.chars().map(|letter| {
                let case = transcript(if letter == 'n' { "= exit" } else { "> 1\n= exit" });
                let outcome = if letter == 'h' {
                    Outcome::OutOfTime(Duration::ZERO)
                } else {
                    Outcome::Exited(0)
                };
                let glance = Finding::Played(played(&case, &["", ""], outcome).into());
                Take::without_runs(group, any_case, glance)
            });
            assert_eq!(
                probe.hopeless(&probe.cases().zip(takes).collect()).len(),
                given_up,
                "{tried}"
            );
        }
    }
}
