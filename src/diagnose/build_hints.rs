//! Common mistakes that stop a build.

use super::listing::ListedFile;
use super::{Listing, lookalike};
use crate::build::NotBuilt;
use crate::results::{Hint, Mistake};
use crate::text::{encode, is_curly_quote, pattern};

const MOST_ERRORS: usize = 100;

pub fn hints_for_build(why: &NotBuilt, listing: &Listing) -> Option<Hint> {
    let errors = why.messages()?;
    let first = listing.first.as_ref();
    // Java's files are converted, and build all the same.
    let is_text =
        first.and_then(|file| file.parsed.as_ref()).is_some_and(|parsed| parsed.is_text());
    let mistake = match first.map(|file| &file.bytes[..]) {
        Some([0xff, 0xfe, ..] | [0xfe, 0xff, ..]) if !is_text => Mistake::SavedAsUtf16,
        Some(bytes) if bytes.trim_ascii().is_empty() => Mistake::EmptyFile,
        _ if matches!(why, NotBuilt::CannotStart(_))
            || pattern!(r#"undefined reference to .main.|"_main", referenced"#)
                .is_match(errors) =>
        {
            Mistake::NoMain
        }
        _ => {
            return hint_at_an_error(errors, listing)
                .or_else(|| lookalike::in_code(errors, listing));
        }
    };
    Some(Hint { mistake, spot: None })
}

fn hint_at_an_error(errors: &str, listing: &Listing) -> Option<Hint> {
    let error = pattern!(r"(?m)^([^:\n]+):([0-9]+):(?:[0-9]+:)? (?:fatal )?error: (.*)");
    error.captures_iter(errors).take(MOST_ERRORS).find_map(|error| {
        let file = listing.file(&error[1])?;
        let line = error[2].parse().ok()?;
        Some(Hint {
            mistake: mistake_at(file, line, &error[3])?,
            spot: Some(file.spot_of_line(line)),
        })
    })
}

fn mistake_at(file: &ListedFile, line: usize, complaint: &str) -> Option<Mistake> {
    let source = &file.parsed.source;
    let text = &source.text[source.line_range(line)?];
    let bare = source.blanked(source.line_range(line)?, |node| {
        source.is_comment(node) || source.is_literal(node)
    });
    let language = file.parsed.language;
    let header = language.linking().and_then(|linking| linking.windows_header(&bare, complaint));
    match header {
        Some(header) => Some(Mistake::WindowsHeader(header.to_owned())),
        None if bare.contains(is_curly_quote) => Some(Mistake::CurlyQuoteInCode),
        None => (language.needs_utf8() && str::from_utf8(&encode(text)).is_err())
            .then_some(Mistake::NotUtf8),
    }
}
