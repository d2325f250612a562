//! Building again with the standard headers that a program forgot.
//!
//! Visual Studio's `<iostream>` brings in `<limits>`, `<memory>` and many more, so such a program
//! compiled for its student. It is marked, with a slip.

use std::collections::BTreeSet;

use super::executable::{Built, NotBuilt};
use crate::error::Result;
use crate::language::Parsed;
use crate::submission::{SourceFile, Sources};
use crate::text::without_bom;

/// One error may hide the next.
const MOST_TRIES: usize = 3;

/// If no header helps, the errors are those of the student's own text.
pub fn supplying(sources: &Sources, build: impl Fn(&Sources) -> Result<Built>) -> Result<Built> {
    let first = build(sources)?;
    let Err(NotBuilt::Rejected(errors)) = &first else { return Ok(first) };
    let mut errors = errors.clone();
    let mut amended = sources.clone();
    let mut supplied = BTreeSet::new();
    for _ in 0..MOST_TRIES {
        let known = supplied.len();
        for file in &mut amended.files {
            supplied.extend(supply(file, &errors));
        }
        if supplied.len() == known {
            break;
        }
        match build(&amended)? {
            Ok(mut executable) => {
                executable.summary.supplied_headers = supplied.into_iter().collect();
                return Ok(Ok(executable));
            }
            Err(why) => why.messages().unwrap_or_default().clone_into(&mut errors),
        }
    }
    Ok(first)
}

/// Opens `file` with the headers that `errors` call for, and gives those. Its lines keep their numbers.
fn supply(file: &mut SourceFile, errors: &str) -> Vec<String> {
    let Some(language) = file.parsed.as_ref().map(|parsed| parsed.language) else {
        return Vec::new();
    };
    let headers = language.missing_headers(errors);
    if !headers.is_empty() {
        let includes: Vec<_> = headers.iter().map(|name| format!("#include <{name}>\n")).collect();
        let opening = includes.concat() + "#line 1\n";
        file.bytes = [opening.as_bytes(), without_bom(&file.bytes)].concat();
        file.parsed = Some(Parsed::new(language, &file.bytes).into());
    }
    headers
}
