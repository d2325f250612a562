//! What `strengthen` found, as text and as JSON.

use serde_json::{Value, json};

use super::page::{BOLD, FAINT, GOOD, MIXED, Page, paint};
use crate::diagnose::typed_text;
use crate::dialogue::{Input, Transcript};
use crate::strengthen::{
    Dispute, Fate, Finding, Lazy, Proposal, Strength, Unshown, change_in_words,
};
use crate::text::{count, decode, for_shell, quote, shorten, visible, widest};

/// `next` says how to take the new cases in.
pub fn report(found: &Strength, next: &str, width: usize) -> String {
    let mut page = Page::of_width(width);
    page.line(paint(BOLD, visible(&found.title)));
    show_unshown(&mut page, found);
    show_survivors(&mut page, found);
    show_lazy(&mut page, found);
    show_proposals(&mut page, found);
    found.disputes.iter().for_each(|dispute| show_dispute(&mut page, dispute, found));
    page.gap();
    if found.is_stopped {
        page.prose(
            "",
            paint(MIXED, "It was stopped early, so these figures are for what it had tried."),
        );
    }
    let all = found.mutants.len();
    let sample = if found.left_out > 0 {
        format!(", a sample of {}", all + found.left_out)
    } else {
        String::new()
    };
    let score = format!(
        "The cases catch {} of {}{sample} ({}%).",
        found.caught(),
        count(all, "mutant"),
        found.score().floor()
    );
    page.prose("", paint(BOLD, score));
    let then = found.caught_with_proposals();
    match found.proposals.len() {
        0 if !found.was_searched && !found.is_stopped && then < all => page.prose(
            "",
            "New cases are made only from transcripts that give the program some input.",
        ),
        0 => page.prose("", "There is no case to propose."),
        new => {
            let percent = 100 * then / all.max(1);
            page.prose(
                "",
                format!("With {} they would catch {then} ({percent}%).", count(new, "more case")),
            );
            page.line(visible(next));
        }
    }
    page.finish()
}

fn show_unshown(page: &mut Page, found: &Strength) {
    if !found.unshown.is_empty() {
        page.gap();
        page.line(paint(
            BOLD,
            format_args!("Messages that no case shows ({})", found.unshown.len()),
        ));
    }
    for Unshown { file, line, text, shown_by } in &found.unshown {
        let case =
            shown_by.map_or("no input was found for it", |index| &found.proposals[index].name);
        let case = paint(FAINT, format_args!("({})", visible(case)));
        page.line(format_args!(
            "  {}:{line}  {} {case}",
            visible(file),
            quote(&shorten(text, 0, 70))
        ));
    }
}

fn show_survivors(page: &mut Page, found: &Strength) {
    let is_proposed = |it: &&Finding| matches!(it.fate, Fate::CaughtByProposal(_));
    let survivors =
        found.mutants.iter().filter(|it| !it.is_caught || it.fate != Fate::CaughtByCase);
    let (mended, left): (Vec<_>, Vec<_>) = survivors.partition(is_proposed);
    for (heading, findings) in
        [("Mistakes that a new case would catch", mended), ("Mistakes that would still pass", left)]
    {
        if findings.is_empty() {
            continue;
        }
        page.gap();
        page.line(paint(BOLD, format_args!("{heading} ({})", findings.len())));
        for finding in findings {
            let place = visible(&format!("{}:{}", finding.file, finding.line));
            let change = visible(&shorten(&change_in_words(finding), 0, 130));
            let why = fate_in_words(finding.fate, found)
                .map(|why| paint(FAINT, format_args!(" ({})", visible(why))));
            page.line(format_args!("  {place}  {change}{}", why.unwrap_or_default()));
        }
    }
}

fn fate_in_words(fate: Fate, found: &Strength) -> Option<&str> {
    Some(match fate {
        Fate::CaughtByProposal(index) => &found.proposals[index].name,
        Fate::CouldBeCaught => "accept these cases, and run this again",
        Fate::OnlySlips => "it prints something else, and no one case proves that wrong",
        Fate::NeverReached => "no fair input reached it",
        Fate::NoDifference => "no fair input showed a difference",
        Fate::CaughtByCase | Fate::NotSearched => return None,
    })
}

fn show_lazy(page: &mut Page, found: &Strength) {
    if found.lazy.is_empty() {
        return;
    }
    page.gap();
    page.line(paint(BOLD, "What a lazy program earns in the cases that there are"));
    let width = widest(found.lazy.iter().map(|(lazy, _)| words_for(*lazy).1));
    for (lazy, marks) in &found.lazy {
        page.line(format_args!(
            "  {:width$}  {}",
            words_for(*lazy).1,
            marks.out_of(found.lazy_out_of)
        ));
    }
}

/// Its key in JSON, and its description.
fn words_for(lazy: Lazy) -> (&'static str, &'static str) {
    match lazy {
        Lazy::Silent => ("nothing", "It prints nothing"),
        Lazy::OnlyPrompts => ("prompts", "It prints only the prompts"),
        Lazy::Echo => ("echo", "It echoes its input"),
        Lazy::CommonestAnswer => ("commonest", "It always gives the commonest answer"),
    }
}

fn show_proposals(page: &mut Page, found: &Strength) {
    if !found.proposals.is_empty() {
        page.gap();
        page.line(paint(BOLD, format_args!("New cases ({})", found.proposals.len())));
    }
    for (index, proposal) in found.proposals.iter().enumerate() {
        let mut facts = vec![format!("catches {}", count(catches(found, index), "mutant"))];
        facts.retain(|_| catches(found, index) > 0);
        if let Some(students) = found.students {
            let Proposal { fails, newly_fails, .. } = proposal;
            let news = if *newly_fails > 0 {
                format!(", {newly_fails} in a way that no case shows")
            } else {
                String::new()
            };
            facts.push(format!(
                "would fail {} of {}{news}",
                fails.len(),
                count(students, "student")
            ));
        }
        let facts = if found.unshown.iter().any(|message| message.shown_by == Some(index))
            && facts.is_empty()
        {
            "shows a new message".to_owned()
        } else if facts.is_empty() {
            "has input unlike any other case's".to_owned()
        } else {
            facts.join("; ")
        };
        page.prose("  ", format_args!("{}: {facts}", paint(GOOD, visible(&proposal.name))));
        page.prose("    ", paint(FAINT, input_of(&proposal.transcript)));
        if !proposal.novelties.is_empty() {
            let kinds: Vec<_> = proposal.novelties.iter().map(ToString::to_string).collect();
            let warning =
                format!("new kind of input, which the handout may rule out: {}", kinds.join(", "));
            page.prose("    ", paint(MIXED, warning));
        }
        if proposal.is_disputed {
            page.prose("    ", paint(MIXED, "most of the class agrees against the reference here"));
        }
        if !proposal.has_group && proposal.is_stored {
            page.prose(
                "    ",
                paint(MIXED, "no group would have it, so add it to a group's `cases`"),
            );
        }
    }
}

fn catches(found: &Strength, proposal: usize) -> usize {
    found.mutants.iter().filter(|it| it.fate == Fate::CaughtByProposal(proposal)).count()
}

/// On one line, and safe to print.
fn input_of(case: &Transcript) -> String {
    let start = &case.start;
    let mut parts = Vec::new();
    if !start.arguments.is_empty() {
        parts.push(format!("run with {}", visible(&for_shell(&start.arguments))));
    }
    parts.extend(
        start
            .given
            .iter()
            .map(|(name, bytes)| format!("{} holds {}", visible(name), quote(&decode(bytes)))),
    );
    parts.extend(start.piped.iter().map(|bytes| format!("input {}", quote(&decode(bytes)))));
    let typed: Vec<_> = case.inputs().filter(|it| **it != Input::End).map(typed_text).collect();
    parts.extend((!typed.is_empty()).then(|| format!("typed {}", typed.join("  "))));
    if parts.is_empty() { "no input".to_owned() } else { shorten(&parts.join("; "), 0, 300) }
}

fn show_dispute(page: &mut Page, dispute: &Dispute, found: &Strength) {
    let Dispute { transcript, students, expected, printed } = dispute;
    let [expected, printed] =
        [expected, printed].map(|it| if it.is_empty() { "nothing".to_owned() } else { quote(it) });
    let all = count(found.students.unwrap_or(0), "student");
    page.gap();
    page.line(paint(MIXED.bold(), "The reference or the handout may be at fault"));
    page.prose(
        "  ",
        format_args!("{students} of {all} print {printed} where the reference prints {expected}."),
    );
    page.prose("  ", paint(FAINT, input_of(transcript)));
}

pub fn json(found: &Strength) -> String {
    let survivors =
        found.mutants.iter().filter(|it| !it.is_caught).map(|it| survivor_json(it, found));
    let lazy = found.lazy.iter().map(|(lazy, marks)| json!({ "program": words_for(*lazy).0, "earned": marks, "possible": found.lazy_out_of }));
    let proposals = found.proposals.iter().enumerate().map(|(index, it)| {
        json!({
            "name": it.name,
            "description": it.transcript.description,
            "catches": catches(found, index),
            "new_kinds": Vec::from_iter(it.novelties.iter().map(ToString::to_string)),
            "fails": it.fails,
            "newly_fails": it.newly_fails,
            "disputed": it.is_disputed,
            "pending": it.is_stored,
        })
    });
    let disputes = found.disputes.iter().map(|it| {
        json!({ "input": input_of(&it.transcript), "students": it.students, "expected": it.expected, "printed": it.printed })
    });
    let unshown = found.unshown.iter().map(|Unshown { file, line, text, shown_by }| {
        let case = shown_by.map(|index| &found.proposals[index].name);
        json!({ "file": file, "line": line, "text": text, "shown_by": case })
    });
    let report = json!({
        "format": 1,
        "mutants": found.mutants.len(),
        "caught": found.caught(),
        "caught_with_proposed": found.caught_with_proposals(),
        "not_made": found.left_out,
        "stopped": found.is_stopped,
        "messages": Vec::from_iter(unshown),
        "survivors": Vec::from_iter(survivors),
        "lazy": Vec::from_iter(lazy),
        "proposed": Vec::from_iter(proposals),
        "students": found.students,
        "disputes": Vec::from_iter(disputes),
    });
    format!("{report:#}\n")
}

fn survivor_json(finding: &Finding, found: &Strength) -> Value {
    let Finding { file, line, change: [from, to], fate, .. } = finding;
    let words = fate_in_words(*fate, found);
    let (caught_by, why) =
        if matches!(fate, Fate::CaughtByProposal(_)) { (words, None) } else { (None, words) };
    json!({ "file": file, "line": line, "from": from, "to": to, "caught_by": caught_by, "why": why })
}
