//! A run of the reference as a case.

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

/// Whether a file is one that a language's runtime may write by itself.
fn is_incidental(name: &str) -> bool {
    name.split('/').any(|part| part.starts_with('.') || part == "__pycache__")
}

/// The last digits of a float that is printed in full depend on the order of the arithmetic, which
/// is the student's to choose. Bulk output is left alone, since placeholders are slow to match.
fn with_tolerances(output: &[u8]) -> Template {
    const LONGEST: usize = 20_000;
    if output.len() > LONGEST {
        return Template::literal(output);
    }
    let float = pattern!(bytes: r"-?[0-9]+\.[0-9]+(?:[eE][-+]?[0-9]+)?");
    let mut template = Template::default();
    let mut done = 0;
    for found in float.find_iter(output) {
        let text = String::from_utf8_lossy(found.as_bytes());
        let digits = text
            .trim_start_matches(['-', '0', '.'])
            .trim_end_matches('0')
            .chars()
            .take_while(|c| !c.is_alphabetic());
        // With more digits than a double holds, each one was worked out on purpose.
        if (14..=17).contains(&digits.filter(char::is_ascii_digit).count())
            && text.split('.').nth(1).is_some_and(|decimals| decimals.len() > 6)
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
