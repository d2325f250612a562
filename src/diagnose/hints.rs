//! Common mistakes in a program that runs. A hint needs both the symptom in the run and, where there
//! is one, its cause in the source, since a wrong hint costs a beginner more than none does.

use super::origins::origins;
use super::{Listing, lookalike};
use crate::dialogue::{Input, Outcome, Recording};
use crate::judge::{BadEnding, Difference, Fault, Judgement, Place, SlipDetail, skeleton};
use crate::language::Symptom;
use crate::results::{Hint, Mistake, Spot};
use crate::text::{is_curly_quote, pattern};

struct Evidence<'a> {
    judgement: &'a Judgement,
    run: &'a Recording,
    listing: &'a Listing,
}

pub fn hints_for_run(judgement: &Judgement, run: &Recording, listing: &Listing) -> Vec<Hint> {
    if judgement.fault.is_none() && judgement.slips.is_empty() {
        return Vec::new();
    }
    if run.rests_on_unset {
        return vec![Hint { mistake: Mistake::RestsOnUnset, spot: None }];
    }
    let it = Evidence { judgement, run, listing };
    // Each of these would explain away the symptoms of those after it.
    let reading =
        it.unguarded_input().or_else(|| it.unread_comma()).or_else(|| it.space_after_format());
    let reading = reading.or_else(|| it.leftover_newline()).or_else(|| it.unflushed_prompt());
    let reading = reading.or_else(|| it.wait_at_the_end()).or_else(|| it.wrong_order());
    let spelling = [it.curly_quotes(), it.zero_for_o(), it.lookalike()];
    [reading].into_iter().chain(spelling).flatten().collect()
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

    fn has_extra_read(&self) -> bool {
        self.judgement.slips.iter().any(|slip| slip.detail == SlipDetail::ExtraRead)
    }

    fn misread(&self, symptom: Symptom) -> Option<Hint> {
        self.listing.files.iter().find_map(|file| {
            let (misread, at) =
                file.parsed.language.linking()?.misread(&file.parsed.source, symptom)?;
            Some(Hint { mistake: Mistake::Misread(misread), spot: Some(file.spot(at)) })
        })
    }

    /// A test that could not import a file, since that asked for input.
    fn unguarded_input(&self) -> Option<Hint> {
        self.run
            .test
            .as_ref()
            .filter(|test| test.trace.contains("<module>") && test.trace.contains("\nEOFError"))?;
        at_first(Mistake::UnguardedInput, self.listing.unguarded_input())
    }

    fn unread_comma(&self) -> Option<Hint> {
        self.judgement.fault.as_ref()?;
        let exchange = match self.fault().map(|difference| &difference.place) {
            Some(Place::Stdout { exchange }) => self.run.exchanges.get(*exchange),
            _ => self.run.exchanges.last(),
        };
        let Input::Line(typed) = exchange?.typed.as_ref()? else { return None };
        pattern!(bytes: r"^-?[0-9]+, *-?[0-9]+$")
            .is_match(typed)
            .then(|| self.misread(Symptom::TripsOnComma))?
    }

    fn space_after_format(&self) -> Option<Hint> {
        self.differences().find(|difference| self.is_silence_after_input(difference))?;
        self.misread(Symptom::WaitsInSilence)
    }

    fn is_silence_after_input(&self, difference: &Difference) -> bool {
        let Place::Stdout { exchange: exchange @ 1.. } = difference.place else { return false };
        let waited_again = exchange + 1 < self.run.exchanges.len()
            || self.run.outcome == Outcome::StillAsking
            || self.has_extra_read();
        difference.actual.text.is_empty() && waited_again
    }

    fn leftover_newline(&self) -> Option<Hint> {
        let has_ended_early = self.ending() == Some(BadEnding::Early) && self.fault().is_none();
        if !has_ended_early && !self.differences().any(|it| self.passes_a_prompt(it)) {
            return None;
        }
        self.misread(Symptom::PassesPrompt)
    }

    fn passes_a_prompt(&self, difference: &Difference) -> bool {
        matches!(difference.place, Place::Stdout { exchange: 1.. })
            && difference.expected.text.trim_end().ends_with([':', '?', '>', ')'])
            && self.runs_on(difference)
    }

    /// Whether it printed all that was expected, and then went on without waiting.
    fn runs_on(&self, difference: &Difference) -> bool {
        let wanted = skeleton(&difference.expected.text);
        let printed = skeleton(&difference.actual.text);
        let is_last = difference.place == Place::Stdout { exchange: self.run.exchanges.len() - 1 };
        printed.starts_with(&wanted)
            && (printed.len() > wanted.len() || is_last && self.ending() == Some(BadEnding::Early))
    }

    fn unflushed_prompt(&self) -> Option<Hint> {
        self.judgement.slips.iter().find(|slip| slip.detail == SlipDetail::PrintedLate)?;
        self.listing.files.iter().find_map(|file| {
            let calls = file.parsed.source.calls();
            let (call, flush) = calls
                .iter()
                .find_map(|call| Some((call, file.parsed.language.flush_for(call)?)))?;
            let spot = Some(file.spot(call.node.start_byte()));
            Some(Hint { mistake: Mistake::UnflushedPrompt(flush.to_owned()), spot })
        })
    }

    fn wait_at_the_end(&self) -> Option<Hint> {
        let is_still_asking = self.ending() == Some(BadEnding::Abnormal(Outcome::StillAsking));
        let has_printed_all = self.fault().is_none_or(|difference| self.runs_on(difference));
        let waits_at_the_end = (is_still_asking && has_printed_all) || self.has_extra_read();
        if !waits_at_the_end {
            return None;
        }
        let waits = self.listing.files.iter().filter_map(|file| {
            Some(file.spot(file.parsed.language.final_wait(&file.parsed.source)?))
        });
        at_first(Mistake::WaitAtTheEnd, waits)
    }

    fn wrong_order(&self) -> Option<Hint> {
        self.differences()
            .any(is_shuffled)
            .then_some(Hint { mistake: Mistake::WrongOrder, spot: None })
    }

    fn curly_quotes(&self) -> Option<Hint> {
        let pasted = self.differences().find(|difference| has_curly_for_straight(difference))?;
        let spot = origins(pasted, self.listing).into_iter().next();
        Some(Hint { mistake: Mistake::CurlyQuoteInOutput, spot })
    }

    fn lookalike(&self) -> Option<Hint> {
        let in_name = self.run.exception.as_ref().filter(|it| it.name == "NameError");
        let in_name =
            in_name.and_then(|exception| lookalike::in_code(&exception.line, self.listing));
        in_name.or_else(|| self.differences().find_map(|it| lookalike::in_output(it, self.listing)))
    }

    fn zero_for_o(&self) -> Option<Hint> {
        let wanted = self.fault()?.expected.line()?;
        let printed = self.fault()?.actual.line()?;
        let is_mistaken = wanted.contains('O')
            && printed.contains('0')
            && !wanted.contains('0')
            && skeleton(&printed.replace('0', "O")) == skeleton(wanted);
        is_mistaken.then(|| Hint { mistake: Mistake::ZeroForO, spot: self.lone_zero() })
    }

    /// The first `'0'` or `"0"`.
    fn lone_zero(&self) -> Option<Spot> {
        self.listing.files.iter().find_map(|file| {
            let (at, _) =
                file.parsed.source.strings().into_iter().find(|(_, text)| text.trim() == "0")?;
            Some(file.spot(at))
        })
    }
}

/// `None` if the source has no such place.
fn at_first(mistake: Mistake, spots: impl IntoIterator<Item = Spot>) -> Option<Hint> {
    Some(Hint { mistake, spot: Some(spots.into_iter().next()?) })
}

fn is_shuffled(difference: &Difference) -> bool {
    const LONGEST: usize = 100_000;
    if difference.actual.text.len() >= LONGEST {
        return false;
    }
    let mut wanted = line_skeletons(&difference.expected.text);
    let mut printed = line_skeletons(&difference.actual.text);
    let differs = wanted != printed;
    wanted.sort_unstable();
    printed.sort_unstable();
    differs && wanted == printed
}

fn line_skeletons(text: &str) -> Vec<String> {
    text.lines().map(skeleton).filter(|line| !line.is_empty()).collect()
}

fn has_curly_for_straight(difference: &Difference) -> bool {
    let wanted = difference.expected.line().unwrap_or_default();
    let printed = difference.actual.line().unwrap_or_default();
    printed.contains(is_curly_quote)
        && wanted.contains(['\'', '"'])
        && !wanted.contains(is_curly_quote)
}
