//! A group's `compare`, with its settings.

use super::manifest::{Compare, Group};
use super::manifest_text::ManifestText;
use crate::error::Result;
use crate::judge::{Autotest, Comparison, Words};

pub fn comparison(group: &Group, file: &ManifestText) -> Result<Option<Comparison>> {
    validate(group).map_err(|(message, help)| file.error(&group.name, message).help(help))
}

/// The error is a message and a remedy.
type Validated<T> = std::result::Result<T, (&'static str, &'static str)>;

fn validate(group: &Group) -> Validated<Option<Comparison>> {
    if group.referee.is_some() && (group.compare.is_some() || group.words.is_some()) {
        return Err(("a referee's cases have no `compare`", "remove it"));
    }
    if group.words.is_some() && !matches!(group.compare, Some(Compare::Words)) {
        return Err(("`words` has no effect here", "add compare = \"words\""));
    }
    if group.autotest.is_some() && !matches!(group.compare, Some(Compare::Autotest)) {
        return Err(("`autotest` has no effect here", "add compare = \"autotest\""));
    }
    let Some(compare) = group.compare else { return Ok(None) };
    Ok(Some(match compare {
        Compare::Exact => Comparison::Exact,
        Compare::Trimmed => Comparison::Trimmed,
        Compare::Contains => Comparison::Contains,
        Compare::Pattern => Comparison::Pattern,
        Compare::Words => Comparison::Words(words(group)?),
        Compare::Autotest => Comparison::Autotest(autotest(group)?),
        Compare::Check50 => Comparison::Check50,
    }))
}

fn words(group: &Group) -> Validated<Words> {
    let stored = group.words.unwrap_or_default();
    let absolute = stored.absolute_tolerance;
    let relative = stored.relative_tolerance;
    if !absolute.iter().chain(&relative).all(|margin| (0.0..f64::MAX).contains(margin)) {
        return Err(("a tolerance must be a number from 0 up", "write one such as 1e-6"));
    }
    Ok(Words {
        match_case: stored.match_case,
        match_spaces: stored.match_spaces,
        absolute,
        relative,
    })
}

fn autotest(group: &Group) -> Validated<Autotest> {
    let stored = group.autotest.clone().unwrap_or_default();
    Ok(Autotest {
        ignore_case: stored.ignore_case,
        ignore_blank_lines: stored.ignore_blank_lines,
        ignore_trailing_whitespace: stored.ignore_trailing_whitespace.unwrap_or(true),
        allow_unexpected_stderr: stored.allow_unexpected_stderr,
        ignore_characters: Autotest::set_of(&stored.ignore_characters)
            .ok_or(("only Latin-1 characters can be ignored", "take the others out"))?,
    })
}
