//! One row: what the source has to say about it, and the sentence that sums it up.

use super::breaches::explain_breaches;
use super::bug::explain_bug;
use super::build_hints::hints_for_build;
use super::exception::bug_in_run;
use super::hints::hints_for_run;
use super::origins::origins;
use super::reasons::{explain_blocked, explain_doubt, explain_not_built, explain_skipped};
use super::sentence::Story;
use super::{Listing, Reader, called};
use crate::judge::{Fault, Share};
use crate::results::{Diagnosis, Finding, Mark, Row, Verdict};

pub fn diagnose(finding: &Finding, listing: &Listing) -> Diagnosis {
    match finding {
        Finding::Played(played) => {
            let wrong = played.judgement.fault.as_ref().and_then(Fault::difference);
            let wrong = wrong.filter(|_| played.wrong_reply().is_none());
            let slips = played.judgement.slips.iter();
            let (test_line, by_test) =
                played.run.test.as_ref().and_then(|it| called::by_test(it, listing)).unzip();
            Diagnosis {
                hints: hints_for_run(&played.judgement, &played.run, listing),
                called: by_test.unwrap_or_else(|| called::by_typed_line(played, listing)),
                test_line,
                bug: bug_in_run(played, listing),
                stray: None,
                course_hint: None,
                fault_origins: wrong.map(|wrong| origins(wrong, listing)).unwrap_or_default(),
                slip_origins: slips.map(|slip| origins(&slip.example, listing)).collect(),
            }
        }
        Finding::NotBuilt(why) => Diagnosis {
            hints: hints_for_build(why, listing).into_iter().collect(),
            ..Diagnosis::default()
        },
        _ => Diagnosis::default(),
    }
}

/// Empty for a pass, unless a referee or a decision has something to add.
pub fn sentence(row: &Row, reader: Reader) -> String {
    let words = finding_in_words(row, reader);
    let Mark { share, is_decided: true, .. } = row.mark() else { return words };
    format!("{words} Your course has decided that such a failure keeps {}%.", share.percent())
}

fn finding_in_words(row: &Row, reader: Reader) -> String {
    let mark = row.mark();
    if let Some(why) = &mark.blocked {
        return explain_blocked(why, reader);
    }
    match &row.finding {
        Finding::Played(played) if mark.verdict == Verdict::Pass && !mark.is_decided => {
            played.remark.clone().unwrap_or_default()
        }
        Finding::Played(played) => {
            let kept = if mark.is_decided { Share::NONE } else { mark.share };
            Story { played, bug: row.bug(), kept, reader }.tell()
        }
        Finding::Rule { breaches, .. } => explain_breaches(breaches, row.needs_a_look()),
        Finding::NotBuilt(why) if row.is_extra() && why.messages().is_some() => {
            "The program for extra credit could not be built.".to_owned()
        }
        Finding::NotBuilt(why) => explain_not_built(why, reader),
        Finding::Blocked(why) => explain_blocked(why, reader),
        Finding::Skipped(why) => explain_skipped(why),
    }
}

/// The sentence, and then any bug and any doubt.
pub fn message(row: &Row, reader: Reader) -> String {
    let mut parts = vec![sentence(row, reader)];
    parts.extend(row.bug().map(|bug| explain_bug(bug) + "."));
    parts.extend(row.doubt_of_cause().map(explain_doubt));
    parts.join(" ").trim_start().to_owned()
}
