//! Typed lines, files and calls as the values that they give to a program.

use super::calls;
use super::kinds::Slot;
use crate::dialogue::{Input, Start};
use crate::text::{decode, encode};

/// Larger input is a test of speed, and is left as it is.
const LARGEST_TEXT: usize = 4000;

pub fn start_values(start: &Start) -> Vec<(Slot, String)> {
    let Start { arguments, given, piped } = start;
    let mut values = vec![(Slot::Arguments, vec!["1"; arguments.len() + 1].join(" "))];
    values.extend(arguments.iter().cloned().enumerate().map(|(at, it)| (Slot::Argument(at), it)));
    let files = given.iter().map(|(name, bytes)| (Some(name.clone()), bytes));
    for (name, bytes) in files.chain(piped.iter().map(|bytes| (None, &**bytes))) {
        let lines =
            lines_of(bytes).filter(|lines| !lines.is_empty()).unwrap_or(vec![String::new()]);
        values.extend(lines.into_iter().map(|line| (Slot::Line(name.clone()), line)));
    }
    values
}

/// Each item of a list is a value of its parameter, and an empty list is an empty one.
pub fn parameters(name: &str, line: &str) -> Vec<(Slot, String)> {
    let mut values = Vec::new();
    for (index, at) in calls::arguments(line).into_iter().enumerate() {
        let value = &line[at];
        let items = calls::items(value).unwrap_or(vec![value.to_owned()]);
        let items = if items.is_empty() { vec![String::new()] } else { items };
        let texts = items.iter().map(|item| calls::string(item).unwrap_or(item).to_owned());
        values.extend(texts.map(|text| (Slot::Parameter(name.to_owned(), index), text)));
    }
    values
}

pub fn lines_of(bytes: &[u8]) -> Option<Vec<String>> {
    let text = str::from_utf8(bytes).ok().filter(|text| text.len() <= LARGEST_TEXT)?;
    Some(text.lines().map(str::to_owned).collect())
}

pub fn text_of(input: &Input) -> Option<String> {
    match input {
        Input::Line(line) | Input::Unfinished(line) => Some(decode(line).into_owned()),
        Input::End => None,
    }
}

pub fn line_of(text: &str) -> Input {
    Input::Line(encode(text))
}
