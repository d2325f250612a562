//! A sheet put into words, so that it can be stored and shown in any format.

use anstream::adapter::strip_str;

use super::page::Page;
use super::terminal::Options;
use super::{compiler, failures, picture};
use crate::build::NotBuilt;
use crate::class::{Diagnosis, Doubt, Entry, Record, SideBySide, SlipNote};
use crate::diagnose::Spot;
use crate::dialogue::Input;
use crate::judge::{Difference, Fault, Nature, Place, Side, Slip, skeleton};
use crate::mark::{Cause, Finding, Played, Row, Scored, Sheet, Verdict};
use crate::rules::Breach;
use crate::text::{decode, line_number, pattern, quote, shorten, visible, visible_lines};

const LINES_BEFORE: usize = 12;
const LINES_ON_A_SIDE: usize = 16;
const WIDTH: usize = 160;

pub fn describe(sheet: &Sheet) -> Record {
    Record {
        fingerprint: String::new(),
        notes: sheet.notes.iter().map(|note| visible(note)).collect(),
        warnings: sheet.warnings.iter().map(|text| visible_lines(text)).collect(),
        doubt: doubt(sheet),
        entries: sheet.rows.iter().map(entry).collect(),
    }
}

/// The styles are for a terminal.
pub(super) fn plain(draw: impl FnOnce(&mut Page)) -> String {
    let mut page = Page::default();
    draw(&mut page);
    strip_str(&page.finish()).to_string()
}

fn doubt(sheet: &Sheet) -> Option<(Doubt, String)> {
    let missing =
        sheet.rows.iter().filter(|row| row.program == 0).find_map(|row| match &row.finding {
            Finding::NotBuilt(NotBuilt::Missing { file, candidates }) => Some((file, candidates)),
            _ => None,
        });
    Some(match missing? {
        // Another of its programs was found, so this one was simply not written.
        (_, none)
            if none.is_empty() && sheet.rows.iter().any(|row| !row.source.files.is_empty()) =>
        {
            return None;
        }
        (file, none) if none.is_empty() => (
            Doubt::NoSource,
            format!("It holds no {}, and no file that could stand for it.", visible(file)),
        ),
        (file, several) => {
            let names: Vec<_> =
                several.iter().take(5).map(|name| format!("\"{}\"", visible(name))).collect();
            (Doubt::Ambiguous, format!("{} could be any of {}.", visible(file), names.join(", ")))
        }
    })
}

fn entry(row: &Row) -> Entry {
    let went_wrong = matches!(row.verdict(), Verdict::Fail | Verdict::Advice);
    let mut message = row.message();
    if let Finding::NotBuilt(NotBuilt::Rejected(errors)) = &row.finding {
        message = format!("{message}\n{}", compiler::first_errors(errors).join("\n"));
    }
    let explain = |page: &mut Page| {
        failures::explain_row(page, row, &Options { verbose: false, replay: &|_| None }, true)
    };
    let slips = row.played().into_iter().flat_map(|played| &played.judgement.slips);
    Entry {
        fingerprint: String::new(),
        name: row.name.clone(),
        group: row.group.clone(),
        public: row.public,
        credit: row.credit,
        worth: row.worth,
        share: row.score().share,
        verdict: row.verdict(),
        cause: row.cause(),
        hint: row.hint.clone().filter(|_| went_wrong),
        kind: if went_wrong { kind(row) } else { String::new() },
        explanation: if went_wrong { plain(explain) } else { String::new() },
        dialogue: row.played().filter(|_| went_wrong).map(side_by_side),
        slips: slips.take(10).map(|slip| slip_note(slip, row)).collect(),
        diagnoses: diagnoses(row),
        message,
    }
}

/// A heading under which many students' failures can stand together.
fn kind(row: &Row) -> String {
    let general = |text: &str| {
        visible(&shorten(&pattern!(r"-?[0-9]+(?:\.[0-9]+)?").replace_all(text.trim(), "N"), 0, 120))
    };
    let Some(played) = row.played() else {
        return match &row.finding {
            Finding::NotBuilt(NotBuilt::Rejected(_)) => cause_heading(Cause::Build).to_owned(),
            Finding::NotBuilt(_) => cause_heading(Cause::MissingFile).to_owned(),
            _ => {
                let name = row.name.strip_prefix(&format!("{}/", row.group)).unwrap_or(&row.name);
                format!("Breaks the rule {}", quote(name))
            }
        };
    };
    let fault = played.judgement.fault.as_ref();
    match (fault.filter(|fault| !fault.is_cut_off(&played.run)).and_then(Fault::difference), fault)
    {
        (Some(Difference { nature: Nature::Fact { expected, actual }, .. }), _) => {
            match (expected, actual) {
                (Some(wanted), Some(printed)) if wanted == printed => {
                    format!("Gets {} wrong", quote(wanted))
                }
                (Some(wanted), Some(printed)) => {
                    format!("Prints {} where {} belongs", quote(printed), quote(wanted))
                }
                (Some(wanted), None) => format!("Leaves out {}", quote(wanted)),
                (None, printed) => {
                    format!("Prints {} out of place", quote(printed.as_deref().unwrap_or_default()))
                }
            }
        }
        (Some(difference), _) => {
            match difference.expected.line().filter(|line| !skeleton(line).is_empty()) {
                Some(line) => format!("Does not print \"{}\"", general(line)),
                None => "Prints more than is expected".to_owned(),
            }
        }
        (None, Some(Fault::Ruling(sentence))) => general(&conclusion(sentence)),
        (None, _) => cause_heading(row.cause().unwrap_or(Cause::Crash)).to_owned(),
    }
}

/// In "this happened, so that is wrong", only the second part is the same for every student.
fn conclusion(ruling: &str) -> String {
    let last = ruling.rsplit_once(", so ").map_or(ruling, |(_, last)| last);
    let mut letters = last.trim_end_matches('.').chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn cause_heading(cause: Cause) -> &'static str {
    match cause {
        Cause::WrongOutput => "Prints the wrong output",
        Cause::WantsInput => "Waits for more input than it is given",
        Cause::EndedEarly => "Ends before it has read all of its input",
        Cause::ExitStatus => "Exits with the wrong status",
        Cause::Crash => "Crashes",
        Cause::MemoryError => "Misuses memory",
        Cause::Leak => "Leaks memory",
        Cause::Time => "Runs out of time",
        Cause::Memory => "Uses too much memory",
        Cause::Disk => "Writes too much to files",
        Cause::Processes => "Starts too many processes",
        Cause::TooMuchOutput => "Prints far too much",
        Cause::Rule => "Breaks a rule",
        Cause::Build => "Does not compile",
        Cause::MissingFile => "A file is missing",
    }
}

fn side_by_side(played: &Played) -> SideBySide {
    let (run, show) = (&played.run, |line: &str| visible(&shorten(line, 0, WIDTH)));
    let difference = played.judgement.fault.as_ref().and_then(Fault::difference);
    let reached = match difference.map(|difference| &difference.place) {
        Some(Place::Stdout { exchange } | Place::Stderr { exchange }) => *exchange,
        Some(_) => run.exchanges.len(),
        None => run.exchanges.len() - 1,
    };
    let mut before = Vec::new();
    for (index, exchange) in run
        .exchanges
        .iter()
        .enumerate()
        .take(reached + 1)
        .skip(reached.saturating_sub(LINES_BEFORE))
    {
        before.extend(exchange.typed.iter().map(|input| match input {
            Input::Line(line) | Input::Unfinished(line) => (true, show(&decode(line))),
            Input::End => (true, "Ctrl-D".to_owned()),
        }));
        let printed = decode(if index < reached { &exchange.stdout } else { b"" });
        let last: Vec<_> = printed.lines().rev().take(LINES_BEFORE).collect();
        before.extend(last.into_iter().rev().map(|line| (false, show(line))));
    }
    before.drain(..before.len().saturating_sub(LINES_BEFORE));
    let last =
        Side { text: decode(&run.exchanges[run.exchanges.len() - 1].stdout).into(), at: None };
    let sides =
        difference.map_or([&last, &last], |difference| [&difference.expected, &difference.actual]);
    let focus = sides.map(|side| side.at.map(|at| line_number(side.text.as_bytes(), at) - 1));
    let first = focus.into_iter().flatten().min().unwrap_or(0).saturating_sub(LINES_ON_A_SIDE / 2);
    let [expected, actual] =
        sides.map(|side| side.text.lines().skip(first).take(LINES_ON_A_SIDE).map(show).collect());
    SideBySide { before, expected, actual, focus: focus.map(|line| line.map(|line| line - first)) }
}

fn slip_note(slip: &Slip, row: &Row) -> SlipNote {
    let example = plain(|page| {
        picture::draw_example(page, &slip.example);
        failures::show_origins(page, &row.source.origins(&slip.example));
    });
    SlipNote { summary: format!("{}: {}", slip.kind, slip.detail), example }
}

fn diagnoses(row: &Row) -> Vec<Diagnosis> {
    let diagnosis = |kind: &str, spot: Option<&Spot>, message: &str| Diagnosis {
        kind: kind.to_owned(),
        place: spot.map(|spot| (visible(&spot.file), spot.line)),
        message: visible(message),
    };
    let mut all: Vec<_> = row
        .hints()
        .iter()
        .map(|hint| diagnosis("hint", hint.spot.as_ref(), &hint.message))
        .collect();
    match &row.finding {
        Finding::Played(played) => {
            all.extend(played.bug.iter().map(|bug| {
                diagnosis("bug", bug.place.as_ref().map(|(spot, _)| spot), &bug.problem)
            }));
            let wrong = played.judgement.fault.as_ref().and_then(Fault::difference);
            let origins = wrong.into_iter().flat_map(|difference| row.source.origins(difference));
            all.extend(
                origins.map(|spot| {
                    diagnosis("origin", Some(&spot), "The wrong text is printed here.")
                }),
            );
        }
        Finding::Breaches(breaches) => {
            let finding = |it: &Breach| Diagnosis {
                place: Some((visible(&it.file), it.line)),
                ..diagnosis("rule", None, &it.problem)
            };
            all.extend(breaches.iter().map(finding));
        }
        _ => {}
    }
    all
}
