//! The second stage: what the submission's builds, source and runs come to. It runs nothing, and sees all
//! of the runs at once.

mod cases;
mod rules;

pub(super) use self::cases::judge_cases;
use super::Examiner;
use super::play::Performance;
use super::selection::Chosen;
use crate::error::Result;
use crate::results::Judged;

/// The failed builds, then the rules, then the cases.
pub fn judge(
    examiner: &Examiner<'_>,
    chosen: &Chosen<'_>,
    performance: &Performance<'_>,
) -> Result<Vec<Judged>> {
    let Performance { builds, takes, company, protections } = performance;
    let mut findings = builds.failures(&chosen.rules);
    findings.extend(rules::check(&chosen.rules, builds)?);
    for judged in &mut findings {
        judged.doubt = super::play::doubt_of_build(&judged.finding, *protections);
    }
    findings.extend(judge_cases(examiner, takes, company, builds));
    Ok(findings)
}
