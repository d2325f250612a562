//! Common mistakes that stop a build.

use super::Listing;
use super::listing::ListedFile;
use crate::results::{Hint, Mistake};
use crate::text::{is_curly_quote, pattern};

const MOST_ERRORS: usize = 100;

/// `errors` is what the compiler said.
pub fn hints_for_build(errors: &str, listing: &Listing) -> Option<Hint> {
    let mistake = match listing.first_bytes.as_deref() {
        Some([0xff, 0xfe, ..] | [0xfe, 0xff, ..]) if listing.files.is_empty() => {
            Mistake::SavedAsUtf16
        }
        Some(bytes) if bytes.trim_ascii().is_empty() => Mistake::EmptyFile,
        _ => return hint_at_an_error(errors, listing),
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
    let bare = source.blanked(source.line_range(line)?, |node| {
        source.is_comment(node) || source.is_literal(node)
    });
    let windows_header =
        pattern!(r"(?i)\b(?:conio|windows|dos|direct|process|io|tchar|stdafx|crtdbg)\.h\b");
    match windows_header.find(complaint) {
        Some(header) if bare.contains("include") => {
            Some(Mistake::WindowsHeader(header.as_str().to_owned()))
        }
        _ => bare.contains(is_curly_quote).then_some(Mistake::CurlyQuoteInCode),
    }
}
