//! Common mistakes. A hint needs both the symptom in the run and, where there is one, its cause in
//! the source, since a wrong hint costs a beginner more than none does.

use super::listing::{Listing, Scanned, Spot};
use crate::dialogue::Outcome;
use crate::dialogue::{Input, Recording};
use crate::judge::{BadEnding, Difference, Fault, Judgement, Place, Slip, SlipKind, skeleton};
use crate::text::{pattern, stray_byte};

#[derive(Debug, Clone, PartialEq)]
pub struct Hint {
    pub message: String,
    pub spot: Option<Spot>,
}

fn hint(message: &str, spot: Option<Spot>) -> Hint {
    Hint { message: message.to_owned(), spot }
}

struct Evidence<'a> {
    judgement: &'a Judgement,
    run: &'a Recording,
    listing: &'a Listing,
}

pub fn hints_for_run(judgement: &Judgement, run: &Recording, listing: &Listing) -> Vec<Hint> {
    if judgement.fault.is_none() && judgement.slips.is_empty() {
        return Vec::new();
    }
    let it = Evidence { judgement, run, listing };
    // Each of these would explain away the symptoms of those after it.
    let reading = it.unread_comma().or_else(|| it.space_after_format());
    let reading = reading.or_else(|| it.leftover_newline()).or_else(|| it.unflushed_prompt());
    let reading = reading.or_else(|| it.wait_at_the_end()).or_else(|| it.wrong_order());
    reading.into_iter().chain(it.curly_quotes()).chain(it.zero_for_o()).collect()
}

impl Evidence<'_> {
    fn fault(&self) -> Option<&Difference> {
        self.judgement.fault.as_ref()?.difference()
    }

    fn differences(&self) -> impl Iterator<Item = &Difference> {
        self.fault().into_iter().chain(self.judgement.slips.iter().map(|slip| &slip.example))
    }

    fn ending(&self) -> Option<BadEnding> {
        if let Some(Fault::Ending(ending, _)) = self.judgement.fault { Some(ending) } else { None }
    }

    fn unread_comma(&self) -> Option<Hint> {
        self.judgement.fault.as_ref()?;
        let exchange = match self.fault().map(|difference| &difference.place) {
            Some(Place::Stdout { exchange }) => self.run.exchanges.get(*exchange),
            _ => self.run.exchanges.last(),
        };
        let Input::Line(typed) = exchange?.typed.as_ref()? else { return None };
        let reads_a_comma = pattern!(r#"scanf\s*\([^"]*"[^"\n]*%[di] *(?:,|%\*?c)|\bfgets\b"#);
        if !pattern!(bytes: r"^-?[0-9]+, *-?[0-9]+$").is_match(typed)
            || !self.listing.find(reads_a_comma).is_empty()
        {
            return None;
        }
        let reads = self.listing.find(pattern!(r#"\bscanf\s*\(\s*" *%[di] *%[di]"#));
        Some(hint(
            "This stops at the comma that was typed, and never gets past it. Put the comma in the format: \"%d,%d\".",
            Some(reads.into_iter().next()?),
        ))
    }

    fn space_after_format(&self) -> Option<Hint> {
        let last = self.run.exchanges.len() - 1;
        let is_silent = |difference: &Difference| match difference.place {
            Place::Stdout { exchange } => {
                exchange > 0
                    && difference.actual.text.is_empty()
                    && (exchange < last || self.run.outcome == Outcome::StillAsking)
            }
            _ => false,
        };
        self.differences().any(is_silent).then_some(())?;
        let spot = self
            .listing
            .find(pattern!(r#"\bscanf\s*\(\s*"[^"\n]*%[^"\n]*(?: |\\n|\\t)""#))
            .into_iter()
            .next()?;
        Some(hint(
            "A space or \\n at the end of a scanf format makes it wait for one more line. Remove it.",
            Some(spot),
        ))
    }

    fn leftover_newline(&self) -> Option<Hint> {
        let passed_a_prompt = |difference: &Difference| {
            let is_prompt = difference.expected.text.trim_end().ends_with([':', '?', '>', ')']);
            matches!(difference.place, Place::Stdout { exchange: 1.. })
                && is_prompt
                && self.runs_on(difference)
        };
        (self.ending() == Some(BadEnding::Early) && self.fault().is_none()
            || self.differences().any(passed_a_prompt))
        .then_some(())?;
        // A student who takes the newline just before has already thought of it.
        let reads = self.listing.find(pattern!(r#"\bscanf\s*\(\s*"%c"#));
        let flushes = self.listing.find(pattern!(r"\bgetchar\s*\(|%\*c"));
        let is_unguarded = |read: &Spot| {
            flushes.iter().all(|flush| {
                flush == read || !(read.line.saturating_sub(3)..=read.line).contains(&flush.line)
            })
        };
        if let Some(spot) = reads.into_iter().rfind(is_unguarded) {
            return Some(hint(
                "%c reads the newline that the last input left behind, and does not wait. Put a space before it: \" %c\".",
                Some(spot),
            ));
        }
        let first_scan = self.listing.find(pattern!(r"\bscanf\s*\(")).into_iter().next()?;
        let mut others = self
            .listing
            .find(pattern!(r"=\s*getchar\s*\(\s*\)\s*;|\bfgets\s*\([^;]*stdin"))
            .into_iter();
        let spot = others.rfind(|read| read.line > first_scan.line && is_unguarded(read))?;
        Some(hint(
            "This reads the newline that scanf left behind, and does not wait. Call getchar() first to take it.",
            Some(spot),
        ))
    }

    /// Whether it printed all that was expected, and then went on without waiting.
    fn runs_on(&self, difference: &Difference) -> bool {
        let (wanted, printed) =
            (skeleton(&difference.expected.text), skeleton(&difference.actual.text));
        let is_last = difference.place == Place::Stdout { exchange: self.run.exchanges.len() - 1 };
        printed.starts_with(&wanted)
            && (printed.len() > wanted.len() || is_last && self.ending() == Some(BadEnding::Early))
    }

    fn unflushed_prompt(&self) -> Option<Hint> {
        let is_late =
            |slip: &&Slip| slip.kind == SlipKind::Timing && slip.example.expected.at.is_some();
        self.judgement.slips.iter().find(is_late)?;
        let causes = [
            (pattern!(r"\bprint!\s*\("), "std::io::stdout().flush()"),
            (pattern!(r"\bsys\.std(?:out\.write|in\.read)"), "sys.stdout.flush()"),
            (
                pattern!(r"\bnew\s+(?:[\w.]+\.)?(?:PrintWriter|BufferedWriter)"),
                "the writer's flush()",
            ),
            (pattern!(r"\btie\s*\(|\bsync_with_stdio\s*\("), "std::cout.flush()"),
            (
                pattern!(r"\bsetv?buf\s*\(\s*stdout|\bread\s*\(\s*(?:0|STDIN_FILENO)"),
                "fflush(stdout)",
            ),
        ];
        let (spot, flush) = causes.into_iter().find_map(|(cause, flush)| {
            Some((self.listing.find(cause).into_iter().next()?, flush))
        })?;
        Some(hint(
            &format!(
                "With this, a prompt is held back until after the input. Call {flush} before each read."
            ),
            Some(spot),
        ))
    }

    fn wait_at_the_end(&self) -> Option<Hint> {
        let is_complete = self.fault().is_none_or(|difference| self.runs_on(difference));
        (self.ending() == Some(BadEnding::Abnormal(Outcome::StillAsking)) && is_complete)
            .then_some(())?;
        let spot = self.listing.scanned().iter().find_map(last_wait)?;
        Some(hint(
            "This waits for a key before the program ends, and nobody will press one. Remove it.",
            Some(spot),
        ))
    }

    fn wrong_order(&self) -> Option<Hint> {
        let lines = |text: &str| {
            text.lines().map(skeleton).filter(|line| !line.is_empty()).collect::<Vec<_>>()
        };
        let is_shuffled = |difference: &Difference| {
            let [mut wanted, mut printed] =
                [&difference.expected.text, &difference.actual.text].map(|text| lines(text));
            let differs = wanted != printed;
            [&mut wanted, &mut printed].into_iter().for_each(|lines| lines.sort_unstable());
            differs && wanted == printed
        };
        let mut short =
            self.differences().filter(|difference| difference.actual.text.len() < 100_000);
        short.any(is_shuffled).then(|| hint("You print the right lines, in the wrong order.", None))
    }

    fn curly_quotes(&self) -> Option<Hint> {
        let is_pasted = |difference: &&Difference| {
            difference.actual.line().is_some_and(|line| line.contains(is_curly))
                && difference
                    .expected
                    .line()
                    .is_some_and(|line| line.contains(['\'', '"']) && !line.contains(is_curly))
        };
        let spot = self.listing.origins(self.differences().find(is_pasted)?).into_iter().next();
        Some(hint(
            "This text has a curly quote, as if pasted from a handout. Type the quote again.",
            spot,
        ))
    }

    fn zero_for_o(&self) -> Option<Hint> {
        let difference = self.fault()?;
        let (wanted, printed) = (difference.expected.line()?, difference.actual.line()?);
        let is_mistaken = wanted.contains('O')
            && printed.contains('0')
            && !wanted.contains('0')
            && skeleton(&printed.replace('0', "O")) == skeleton(wanted);
        is_mistaken.then(|| {
            let spot = self.listing.find(pattern!(r#"'0'|" *0 *""#)).into_iter().next();
            hint("You print the digit zero where the capital letter O belongs.", spot)
        })
    }
}

fn is_curly(c: char) -> bool {
    "‘’“”".contains(c) || matches!(stray_byte(c), Some(0x91..=0x94))
}

/// A read whose result is not used, as the last thing that the program does.
fn last_wait(file: &Scanned) -> Option<Spot> {
    if let Some(wait) = pattern!(r"(?m)^[ \t]*input\([^\n]*\)\s*\z").find(&file.code) {
        return Some(file.spot(wait.start()));
    }
    let start = pattern!(r"\bmain\s*\([^)]*\)[^;{]*\{").find(&file.code)?.end();
    let mut depth = 1;
    let length = file.code[start..].find(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0
    })?;
    let wait = pattern!(
        r"(?:\b(?:getchar|getch|getc|fgetc|cin\.get|cin\.ignore|nextLine|in\.read)\s*\([^;]*\)\s*;\s*|\bscanf\s*\(\s*\x22 ?%c[^;]*;\s*)+(?:return\b[^;]*;\s*)?\z"
    );
    Some(file.spot(start + wait.find(&file.code[start..start + length])?.start()))
}

/// `errors` is what the compiler said.
pub fn hints_for_build(errors: &str, listing: &Listing) -> Vec<Hint> {
    let message = match listing.files.first().map(|file| &file.bytes[..]) {
        Some([0xff, 0xfe, ..] | [0xfe, 0xff, ..]) => {
            Some("This file was saved as UTF-16, which compilers cannot read. Save it as UTF-8.")
        }
        Some(bytes) if bytes.trim_ascii().is_empty() => {
            Some("This file is empty. Check that you saved it.")
        }
        _ => None,
    };
    if let Some(message) = message {
        return vec![hint(message, None)];
    }
    let complaints = pattern!(r"(?m)^([^:\n]+):([0-9]+):(?:[0-9]+:)? (?:fatal )?error: (.*)")
        .captures_iter(errors)
        .take(100);
    let mut hints = complaints.filter_map(|complaint| {
        let (line, spot) = listing.file(&complaint[1])?.line(complaint[2].parse().ok()?)?;
        let windows = pattern!(r"(?i)\b(?:conio|windows|dos|direct|process|io|tchar|stdafx|crtdbg)\.h\b").find(&complaint[3]);
        let outside_strings = pattern!(r#""(?:\\.|[^"\\])*"|//.*"#).replace_all(line, "");
        let message = match windows.filter(|_| line.contains("include")) {
            Some(header) => format!("{} exists only on Windows. Remove it, and calls such as getch() that come from it.", header.as_str()),
            None if outside_strings.contains(is_curly) => "These quotes are curly, as if pasted from a handout. Type each of them again.".to_owned(),
            None => return None,
        };
        Some(Hint { message, spot: Some(spot) })
    });
    hints.next().into_iter().collect()
}
