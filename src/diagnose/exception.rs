//! An uncaught exception, as one sentence about one of the student's lines.

use super::Listing;
use crate::language::{find_trace, meaning_of};
use crate::results::{Bug, Played};
use crate::text::decode;

/// The exception that failed a run gives the line by its own trace, with no replay.
pub fn bug_in_run(played: &Played, listing: &Listing) -> Option<Bug> {
    played.judgement.fault.as_ref().filter(|_| !played.has_gone_astray())?;
    let trace = match &played.run.test {
        Some(test) => test.trace.as_str().into(),
        None => decode(&played.run.exchanges[played.exchange_that_threw()?].stderr),
    };
    bug_in_trace(&trace, listing)
}

/// `None` unless `output` holds a trace that passes through the student's files.
pub(super) fn bug_in_trace(output: &str, listing: &Listing) -> Option<Bug> {
    let trace = find_trace(output)?;
    let mut own = trace.frames.iter().filter(|frame| !frame.is_library);
    let (frame, file) = own.find_map(|frame| Some((frame, listing.file_in_trace(frame.file)?)))?;
    let spot = file.spot_of_line(frame.line);
    let is_thrown_here = ["raise ", "throw "].iter().any(|keyword| spot.text.contains(keyword));
    let meaning = trace.headline.and_then(meaning_of).filter(|_| !is_thrown_here);
    Some(Bug {
        problem: meaning.unwrap_or_else(|| "the exception comes from here".to_owned()),
        place: Some((spot, frame.function.unwrap_or_default().to_owned())),
        is_leak: false,
        is_stack_full: false,
    })
}
