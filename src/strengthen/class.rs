//! Playing new dialogues on a class's programs, to find what the cases do not show.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::slice;

use super::findings::Dispute;
use super::hunt::Hunt;
use crate::class::{StudentWork, Work};
use crate::error::{Blame, Result};
use crate::explore::Dialogue;
use crate::explore::Meter;
use crate::judge::{Side, skeleton};
use crate::mark::{Builds, play_alone};
use crate::results::{Likeness, Row, Verdict};
use crate::submission::Submission;
use crate::sys::Worker;
use crate::text::with_numbers_masked;

const MOST_CASES_FOR_STUDENTS: usize = 6;
const MOST_DISPUTES: usize = 3;
/// A student who hangs this often is tried no further.
const MOST_HANGS: usize = 3;

/// How each student whose program builds did in each dialogue.
pub struct Trials(Vec<Student>);

struct Student {
    id: String,
    passes_all_cases: bool,
    /// By the dialogue's index.
    failures: BTreeMap<usize, Failure>,
}

struct Failure {
    /// Whether no case shows the student failing in this way.
    is_new: bool,
    /// The line that was expected and the one that was printed, if that is how it went wrong.
    lines: Option<[String; 2]>,
}

impl Trials {
    pub fn run(
        hunt: &Hunt<'_, '_>,
        class: &[StudentWork],
        dialogues: &[&Dialogue<'_>],
        meter: &mut Meter<'_>,
    ) -> Result<Self> {
        let students = meter.share(class, |worker, work| {
            match try_student(hunt, work, dialogues, worker) {
                // `grade` will say what is wrong with what was handed in.
                Err(error) if error.blame == Blame::Input => Ok(None),
                tried => tried,
            }
        })?;
        Ok(Self(students.into_iter().flatten().flatten().collect()))
    }

    pub fn students(&self) -> usize {
        self.0.len()
    }

    /// The ids of those whom a dialogue fails, and how many of them no case fails in that way.
    pub fn failed_by(&self, index: usize) -> (Vec<String>, usize) {
        let failed = self.0.iter().filter_map(|it| Some((&it.id, it.failures.get(&index)?)));
        (
            failed.clone().map(|(id, _)| id.clone()).collect(),
            failed.filter(|(_, it)| it.is_new).count(),
        )
    }

    /// The dialogues after the first `chosen` that show what those do not. A student who now has full
    /// marks counts for more than one who is known to be wrong.
    pub fn most_telling(&self, chosen: usize, dialogues: &[&Dialogue<'_>]) -> Vec<usize> {
        let shows = |student: &Student, index: usize| {
            student.failures.get(&index).is_some_and(|it| it.is_new)
        };
        let mut hidden: Vec<_> =
            self.0.iter().filter(|it| !(0..chosen).any(|index| shows(it, index))).collect();
        let mut picked = Vec::new();
        while picked.len() < MOST_CASES_FOR_STUDENTS {
            let worths = (chosen..dialogues.len()).map(|index| {
                let shown = hidden.iter().filter(|it| shows(it, index));
                (index, shown.map(|it| if it.passes_all_cases { 4 } else { 1 }).sum::<usize>())
            });
            let best = worths.filter(|(_, worth)| *worth > 0).max_by_key(|&(index, worth)| {
                let played = &dialogues[index].played;
                (
                    played.novelties.is_empty(),
                    worth,
                    Reverse((played.oddness(), played.lines(), index)),
                )
            });
            let Some((index, _)) = best else { break };
            hidden.retain(|it| !shows(it, index));
            picked.push(index);
        }
        picked
    }

    /// Whether some fail this dialogue and some pass it, of the students who pass every case and all the
    /// others of `proposed`. The handout may then leave it open.
    pub fn is_split(&self, index: usize, proposed: &[usize]) -> bool {
        let otherwise_right = self.0.iter().filter(|student| {
            let mut others = proposed.iter().filter(|&&other| other != index);
            student.passes_all_cases && others.all(|other| !student.failures.contains_key(other))
        });
        let results: BTreeSet<_> =
            otherwise_right.map(|student| student.failures.contains_key(&index)).collect();
        results.len() > 1
    }

    /// What more than half of the students print, where the reference prints something else.
    pub fn dispute(&self, index: usize, dialogue: &Dialogue<'_>) -> Option<Dispute> {
        let mut alike = BTreeMap::<String, Vec<&[String; 2]>>::new();
        for lines in self.0.iter().filter_map(|it| it.failures.get(&index)?.lines.as_ref()) {
            alike.entry(skeleton(&lines.join("\0"))).or_default().push(lines);
        }
        let most = alike
            .into_values()
            .max_by_key(Vec::len)
            .filter(|it| it.len() >= 2 && 2 * it.len() > self.0.len())?;
        let [expected, printed] = most[0].clone();
        Some(Dispute {
            transcript: dialogue.transcript().clone(),
            students: most.len(),
            expected,
            printed,
        })
    }

    /// The shortest example of each.
    pub fn disputes(&self, dialogues: &[&Dialogue<'_>]) -> Vec<Dispute> {
        let mut order: Vec<_> = (0..dialogues.len()).collect();
        order.sort_by_key(|&index| {
            (dialogues[index].played.oddness(), dialogues[index].played.lines())
        });
        let mut seen = BTreeSet::new();
        let all = order.into_iter().filter_map(|index| self.dispute(index, dialogues[index]));
        let distinct = all.filter(|it| {
            seen.insert([&it.expected, &it.printed].map(|line| with_numbers_masked(line)))
        });
        distinct.take(MOST_DISPUTES).collect()
    }
}

/// `None` if there is no program to try.
fn try_student(
    Hunt { lab, bench, examiner, .. }: &Hunt<'_, '_>,
    work: &StudentWork,
    dialogues: &[&Dialogue<'_>],
    worker: &mut Worker,
) -> Result<Option<Student>> {
    let Work::Files(unpack) = &work.work else { return Ok(None) };
    let Ok(unpacked) = unpack() else { return Ok(None) };
    let folder = worker.launcher()?.new_folder()?;
    folder.put_all(&unpacked.files)?;
    let submission = Submission::folder(folder.path())?;
    let program = lab.program();
    let builds = Builds::make(
        examiner.assignment,
        [program].into(),
        &submission,
        None,
        slice::from_mut(worker),
    )?;
    if builds.get(program).outcome.is_err() {
        return Ok(None);
    }
    let cases: Vec<_> =
        bench.cases.iter().copied().filter(|(group, _)| group.program == program).collect();
    let mut failed = Vec::new();
    for (index, (group, case)) in
        cases.iter().copied().chain(dialogues.iter().map(|it| it.as_case())).enumerate()
    {
        let row = play_alone(examiner, group, case, &builds, worker)?;
        failed.extend((row.verdict() == Verdict::Fail).then_some((index, row)));
        if failed
            .iter()
            .filter(|(_, row)| row.played().is_some_and(|it| it.run.outcome.is_hang()))
            .count()
            == MOST_HANGS
        {
            break;
        }
    }
    let (old, new): (Vec<_>, Vec<_>) =
        failed.into_iter().partition(|(index, _)| *index < cases.len());
    let known: BTreeSet<_> = old.iter().map(|(_, row)| Likeness::of(row)).collect();
    // One who fails most cases will fail in many ways, and none of them is news.
    let is_mostly_right = 2 * old.len() <= cases.len();
    let failures = new.iter().map(|(index, row)| {
        let is_new = is_mostly_right && !known.contains(&Likeness::of(row));
        (index - cases.len(), Failure { is_new, lines: lines_of(row) })
    });
    Ok(Some(Student {
        id: work.student.id.clone(),
        passes_all_cases: old.is_empty(),
        failures: failures.collect(),
    }))
}

fn lines_of(row: &Row) -> Option<[String; 2]> {
    let difference = row.played()?.wrong_output()?;
    Some(
        [&difference.expected, &difference.actual]
            .map(Side::line)
            .map(|it| it.unwrap_or_default().trim().to_owned()),
    )
}
