//! A run of the reference as a case.

use regex::bytes::Match;

use super::{Ending, Exchange, Piece, Placeholder, Recording, Template, Transcript};
use super::{Outcome, Stderr};
use crate::text::pattern;

/// `None` if the run crashed or passed a limit. `names_status` expects even a status of 0, and
/// `is_tolerant` allows placeholders.
pub fn transcribe(
    run: &Recording,
    names_status: bool,
    stderr: Stderr,
    is_tolerant: bool,
) -> Option<Transcript> {
    let ending = match run.outcome {
        Outcome::Exited(0) if !names_status => Ending::Exit(None),
        Outcome::Exited(status) => Ending::Exit(Some(status)),
        Outcome::StillAsking => Ending::Stop,
        _ => return None,
    };
    let template = if is_tolerant { with_tolerances } else { Template::literal };
    let exchanges = run.exchanges.iter().map(|exchange| Exchange {
        typed: exchange.typed.clone(),
        stdout: template(&exchange.stdout),
        stderr: template(if stderr == Stderr::Compared { &exchange.stderr } else { b"" }),
    });
    let files = run.files.iter().filter(|(name, _)| !is_incidental(name) && !name.contains('\n'));
    Some(Transcript {
        start: run.start.clone(),
        files: files.map(|(name, bytes)| (name.clone(), template(bytes))).collect(),
        ..Transcript::new(exchanges.collect(), ending)
    })
}

/// Whether a file is one that a language's runtime may write by itself, or name by chance.
fn is_incidental(name: &str) -> bool {
    let temporary = pattern!(r"^tmp[a-z0-9_]{8}$|[0-9]{15}");
    name.split('/')
        .any(|part| part.starts_with('.') || part == "__pycache__" || temporary.is_match(part))
}

/// Output that is longer than this gets no placeholders, since each takes some hundreds of bytes.
pub const LONGEST_WITH_TOLERANCES: usize = 5_000_000;

fn floats(output: &[u8]) -> impl Iterator<Item = Match<'_>> {
    pattern!(bytes: r"-?[0-9]+\.[0-9]+(?:[eE][-+]?[0-9]+)?").find_iter(output)
}

/// The last digits of a float that is printed in full depend on the order of the arithmetic, which
/// is the student's to choose.
fn with_tolerances(output: &[u8]) -> Template {
    if output.len() > LONGEST_WITH_TOLERANCES {
        return Template::literal(output);
    }
    let mut template = Template::default();
    let mut done = 0;
    for found in floats(output) {
        let text = String::from_utf8_lossy(found.as_bytes());
        if is_in_full(&text)
            && let Ok(number) = Placeholder::parse(&format!("{text} +- 1e-9%"))
        {
            template.push_bytes(&output[done..found.start()]);
            template.push(&Piece::Placeholder(number));
            done = found.end();
        }
    }
    template.push_bytes(&output[done..]);
    template
}

/// A double has up to 17 digits, and fewer are printed when it happens to end in zeros. With more,
/// each one was worked out on purpose.
fn is_in_full(float: &str) -> bool {
    let (digits, decimals) = digits_and_decimals(float);
    (11..=17).contains(&digits) && decimals > 6
}

/// `0.01250` has 3 digits that count, and 5 decimals.
fn digits_and_decimals(float: &str) -> (usize, usize) {
    let plain = float.split(['e', 'E']).next().unwrap_or(float);
    let digits = plain.trim_matches(['-', '0', '.']).bytes().filter(u8::is_ascii_digit).count();
    (digits, plain.split('.').nth(1).map_or(0, str::len))
}

/// The numbers in `case` that must be matched exactly, and are so long that rounding could differ.
pub fn exact_long_floats(case: &Transcript) -> Vec<String> {
    let outputs = case.exchanges.iter().flat_map(|it| [&it.stdout, &it.stderr]);
    let pieces = outputs.chain(case.files.iter().map(|(_, file)| file)).flat_map(Template::pieces);
    let mut long = Vec::new();
    for piece in pieces {
        let Piece::Bytes(bytes) = piece else { continue };
        let texts = floats(bytes).map(|found| String::from_utf8_lossy(found.as_bytes()));
        long.extend(
            texts
                .filter(|it| matches!(digits_and_decimals(it), (7.., 7..) | (14.., _)))
                .map(String::from),
        );
    }
    long
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_float_is_in_full_even_if_its_last_digits_are_zeros() {
        for float in
            ["6.557438524302", "0.30000000000000004", "-1.2345678901234e-07", "0.33333333333"]
        {
            assert!(is_in_full(float), "{float}");
        }
        for float in ["3.141593", "0.50000000000000", "12345678901.25", "3.14159265358979323846"] {
            assert!(!is_in_full(float), "{float}");
        }
    }
}
