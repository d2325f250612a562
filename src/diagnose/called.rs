//! Which of a student's functions a call or a test went through.

use super::Listing;
use crate::dialogue::{TestRun, called_in};
use crate::language::find_trace;
use crate::results::{Called, Played, Spot};

const MOST_CALLED: usize = 3;

/// The function whose call went wrong, or else one with nearly its name.
pub fn by_typed_line(played: &Played, listing: &Listing) -> Vec<Called> {
    let Some(line) = played.wrong_reply().and_then(|reply| reply.typed_before(&played.run)) else {
        return Vec::new();
    };
    let Some(name) = called_in(&line) else { return Vec::new() };
    let functions = listing.functions();
    let exact = functions.iter().find(|it| it.name == name);
    let near = functions
        .iter()
        .find(|it| name.len() > 3 && strsim::levenshtein(&plain(&it.name), &plain(name)) <= 1);
    exact.or(near).cloned().into_iter().collect()
}

/// The same for `isPrime` and `is_prime`.
fn plain(name: &str) -> String {
    name.to_lowercase().replace('_', "")
}

/// The line of the suite at which the test failed, and the functions that it had called by then, the
/// latest first.
pub fn by_test(test: &TestRun, listing: &Listing) -> Option<(Spot, Vec<Called>)> {
    let suite = listing.suite.as_ref()?;
    let trace = find_trace(&test.trace)?;
    let lines =
        trace.frames.iter().filter(|frame| suite.is_named_by(frame.file)).map(|frame| frame.line);
    let line = lines.last()?;
    let functions = listing.functions();
    let mut called: Vec<Called> = Vec::new();
    for name in suite.called_before(line) {
        called.extend(functions.iter().find(|it| it.name == name && !called.contains(it)).cloned());
    }
    called.truncate(MOST_CALLED);
    Some((suite.spot_of_line(line), called))
}
