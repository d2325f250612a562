//! Two things that have run together on one line, for want of a newline between them.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::item::{Kind, items};
use super::messages::Messages;
use crate::judge::board::{Line, is_row, lines};

/// The prompt that `output` leaves the cursor after, if any.
pub fn open_prompt(output: &str) -> Option<String> {
    let last = lines(output.rsplit('\n').next()?).pop()?;
    Some(last.text.into_owned()).filter(|prompt| prompt.contains(char::is_alphabetic))
}

/// Where one typed line answers two prompts, the second runs into the message after it. This takes up to
/// `most` such prompts away, and says how many. A label that is also a prompt, as in `Name: Ann`, has no
/// message after it.
pub fn drop_prompts(
    lines: &mut [Line<'_>],
    prompts: &BTreeSet<String>,
    messages: &Messages,
    most: usize,
) -> usize {
    let has_message = |text: &str| {
        let all = items(text);
        all.iter()
            .zip(messages.cover(text, &all))
            .any(|(item, when)| item.kind == Kind::Word && when.is_some())
    };
    let prompts = prompts.iter().rev().filter(|prompt| !prompt.ends_with(char::is_alphanumeric));
    let mut dropped = 0;
    for line in lines {
        while let Cow::Borrowed(text) = line.text
            && let Some(rest) =
                prompts.clone().find_map(|prompt| text.strip_prefix(prompt.as_str()))
            && dropped < most
            && has_message(rest)
        {
            line.range.start += text.len() - rest.trim_start().len();
            line.text = rest.trim_start().into();
            dropped += 1;
        }
    }
    dropped
}

/// A drawing's first row may run on from the text before it, and its last into the text after it. `rows` are
/// those that are due.
pub fn parted_from_drawing<'a>(lines: Vec<Line<'a>>, rows: &[&str]) -> Vec<Line<'a>> {
    let (Some(first), Some(last)) = (rows.first(), rows.last()) else { return lines };
    let has_words = |text: &&str| text.contains(char::is_lowercase) && !is_row(text);
    let mut parted = Vec::new();
    for mut line in lines {
        let before = line.text.strip_suffix(first).filter(has_words).map(str::len);
        let after = line.text.strip_prefix(last).filter(has_words).map(|_| last.len());
        if let (Some(cut), &Cow::Borrowed(text)) = (before.or(after), &line.text) {
            parted.push(Line::new(&text[..cut], line.range.start));
            line.range.start += cut;
            line.text = text[cut..].into();
        }
        parted.push(line);
    }
    parted
}
