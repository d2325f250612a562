//! What each call came to. That is right or wrong, with no slips: `"4"` is not `4`, nor is `4.0`.

use super::ending::{Progress, bad_ending};
use super::flaw::{Certainty, Flaw};
use super::functions::{Changes, Functions};
use super::verdict::{Difference, Nature, Place, Side};
use super::{Fault, Share, Wording, placeholders};
use crate::dialogue::{Outcome, Recording, Reply, Transcript, called_in, reply_tokens};
use crate::text::{decode, encode, pattern};

/// How a driver shows a write beyond an array, which no result excuses.
const STRAY_WRITE: &str = " with something written outside it";

/// The run with each reply as the case has it, so that only what was printed is left to judge. With it
/// come the replies that did not agree.
pub fn agree(
    expected: &Transcript,
    actual: &Recording,
    functions: &Functions,
) -> (Recording, Vec<Flaw>) {
    let mut agreed = actual.clone();
    let mut flaws = Vec::new();
    for (index, (wanted, exchange)) in
        expected.exchanges.iter().zip(&mut agreed.exchanges).enumerate()
    {
        let printed = decode(&exchange.stdout).into_owned();
        let wanted = placeholders::fill(&wanted.stdout, &printed, false);
        let replies = [&wanted, &printed].map(|output| Reply::ending(output));
        let [from, to] = replies.map(|reply| reply.map(|(at, _)| at));
        let own_output = &printed[..to.unwrap_or(printed.len())];
        exchange.stdout = encode(&[own_output, &wanted[from.unwrap_or(wanted.len())..]].concat());
        let replies = replies.map(|reply| reply.map(|(_, reply)| reply));
        let has_result = match replies {
            [None, None] => continue,
            [Some(reply), Some(other)] if are_alike(reply, other) => continue,
            [Some(reply), Some(other)] => are_alike(without_changes(reply), without_changes(other)),
            _ => false,
        };
        let difference = Difference {
            place: Place::Stdout { exchange: index },
            expected: Side { at: from, text: wanted.as_str().into() },
            actual: Side { at: to, text: printed.as_str().into() },
            nature: Nature::Reply,
        };
        let call = difference.typed_before(actual).unwrap_or_default();
        match (has_result && !printed.contains(STRAY_WRITE), functions.changes_in(&call)) {
            (true, Changes::Ignored) => {}
            (true, Changes::InQuestion) => flaws.push(question(&call, difference)),
            _ => flaws.push(Flaw::fatal(fault(difference, expected, actual))),
        }
    }
    (agreed, flaws)
}

fn without_changes(reply: Reply<'_>) -> Reply<'_> {
    match reply {
        Reply::Returned { value, .. } => Reply::Returned { value, changes: "" },
        other => other,
    }
}

fn question(call: &str, difference: Difference) -> Flaw {
    let wording = Wording {
        expected: format!("{}(…)", called_in(call).unwrap_or_default()),
        printed: "(the right result, and its arguments left otherwise)".to_owned(),
    };
    Flaw { certainty: Certainty::Open(wording.into()), ..Flaw::new(Share::NONE, difference) }
}

/// A call that never returned is explained by how the run ended.
fn fault(difference: Difference, expected: &Transcript, actual: &Recording) -> Fault {
    let is_last = difference.place == Place::Stdout { exchange: actual.exchanges.len() - 1 };
    let ending =
        bad_ending(expected, actual, Progress { took_all_input: false, lacks_output: true });
    match ending.filter(|_| is_last && difference.actual.at.is_none()) {
        Some(ending) if actual.outcome != Outcome::StillAsking => {
            Fault::Ending(ending, Some(difference))
        }
        _ => Fault::Output(difference),
    }
}

fn are_alike(expected: Reply<'_>, actual: Reply<'_>) -> bool {
    match (expected, actual) {
        (Reply::Returned { value, changes }, Reply::Returned { value: other, changes: others }) => {
            are_same_values(value, other) && are_same_values(changes, others)
        }
        (Reply::Raised(wanted), Reply::Raised(raised)) => {
            classes(wanted).next().is_some_and(|class| classes(raised).any(|other| other == class))
        }
        (Reply::Refused(_), Reply::Refused(_)) => true,
        _ => false,
    }
}

/// `TooLarge` and `ValueError`, for `TooLarge (ValueError): 9 is over 8`. A handout seldom gives the
/// message, so that is left out.
fn classes(exception: &str) -> impl Iterator<Item = &str> {
    let names = exception.split(": ").next().unwrap_or_default();
    names.split(['(', ')', ',']).map(str::trim).filter(|name| !name.is_empty())
}

/// `<Point>` allows `<Point "(1, 2)">`, since a student may give a class a text that it need not have.
fn are_same_values(expected: &str, actual: &str) -> bool {
    let mut printed = reply_tokens(actual).map(|token| token.as_str()).peekable();
    let wanted: Vec<_> = reply_tokens(expected).map(|token| token.as_str()).collect();
    for (at, &token) in wanted.iter().enumerate() {
        printed.next_if(|other| token == ">" && other.starts_with('"'));
        let is_text_of_object = at >= 2 && wanted[at - 2] == "<";
        let is_same = |other| {
            other == token
                || are_near(token, other)
                || (is_text_of_object && are_same_but_for_reals(token, other))
        };
        if !printed.next().is_some_and(is_same) {
            return false;
        }
    }
    printed.next().is_none()
}

fn are_same_but_for_reals(wanted: &str, printed: &str) -> bool {
    let real = pattern!(r"-?[0-9]+\.[0-9]+(?:[eE][-+]?[0-9]+)?");
    let mut pairs = real.find_iter(wanted).zip(real.find_iter(printed));
    real.split(wanted).eq(real.split(printed))
        && pairs.all(|(one, other)| are_near(one.as_str(), other.as_str()))
}

/// The last digits of a real number depend on the order of the arithmetic. An `f` marks a `float`,
/// which has fewer.
fn are_near(wanted: &str, printed: &str) -> bool {
    let margin = if wanted.ends_with('f') { 1e-5 } else { 1e-9 };
    let (Some(wanted), Some(printed)) = (real(wanted), real(printed)) else { return false };
    (wanted - printed).abs() <= margin * if wanted == 0.0 { 1e-3 } else { wanted.abs() }
}

fn real(token: &str) -> Option<f64> {
    token.trim_end_matches('f').parse().ok().filter(|_| token.contains(['.', 'e', 'E']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_is_right_only_with_the_right_value_and_type() {
        for (expected, actual, is_right) in [
            ("4", "4", true),
            ("4", "\"4\"", false),
            ("4", "4.0", false),
            ("4", "-4", false),
            ("True", "1", false),
            ("\"a\"", "'a'", false),
            ("\"a b\"", "\"A  b\"", false),
            ("\"0.3\"", "\"0.30000000000000004\"", false),
            ("[1, 2]", "(1, 2)", false),
            ("[1, 2]", "[1, 2, 3]", false),
            ("10000000000001", "10000000000002", false),
            ("[0.3]", "[0.30000000000000004]", true),
            ("0.3", "0.3001", false),
            ("0.0", "-1.1e-16", true),
            ("1e-15", "2e-15", false),
            ("0.33333334f", "0.3333333333333333", true),
            ("<P>", "<P \"p\">", true),
            ("<P \"p\">", "<P>", false),
            ("None; argument 1 is now [1]", "None", false),
            ("\"a; b\"", "\"a; c\"", false),
            ("raises ValueError: a", "raises ValueError: b", true),
            ("raises ValueError", "raises TooLarge (ValueError): b", true),
            ("raises TooLarge (ValueError)", "raises ValueError", false),
            ("raises std::out_of_range", "raises std::logic_error", false),
            ("raises ValueError", "raises TypeError: ValueError", false),
            ("4", "error: a", false),
        ] {
            let [first, second] = [expected, actual].map(|text| format!("=> {text}"));
            let [first, second] = [&first, &second].map(|line| Reply::of_line(line).unwrap());
            assert_eq!(are_alike(first, second), is_right, "{expected} against {actual}");
        }
    }
}
