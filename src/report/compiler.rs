//! The part of a compiler's messages that is worth reading first.

use crate::text::{count, shorten, visible};

const MOST_MESSAGES: usize = 3;
const MOST_LINES_EACH: usize = 8;

/// Later errors often follow from the first, and warnings can wait until it builds.
pub fn first_errors(messages: &str) -> Vec<String> {
    let all = split(messages);
    let errors: Vec<_> = all.iter().filter(|lines| !is_warning(lines)).cloned().collect();
    first(if errors.is_empty() { &all } else { &errors }, "error")
}

pub fn first_warnings(messages: &str) -> Vec<String> {
    first(&split(messages), "warning")
}

pub fn everything(messages: &str) -> Vec<String> {
    messages.lines().map(show).collect()
}

fn first(messages: &[Vec<&str>], noun: &str) -> Vec<String> {
    let shown = messages.iter().take(MOST_MESSAGES);
    let mut lines: Vec<_> =
        shown.flat_map(|lines| lines.iter().take(MOST_LINES_EACH).copied().map(show)).collect();
    if messages.len() > MOST_MESSAGES {
        let more = count(messages.len() - MOST_MESSAGES, &format!("more {noun}"));
        lines.push(format!("... and {more}, which --verbose shows"));
    }
    lines
}

fn show(line: &str) -> String {
    visible(&shorten(&line.trim_end().replace('\t', "    "), 0, 200))
}

/// Each message with its source lines and notes, and the line before that names its function.
fn split(messages: &str) -> Vec<Vec<&str>> {
    let mut split: Vec<Vec<&str>> = Vec::new();
    for line in messages.lines() {
        match split.last_mut() {
            Some(last) if !starts_another(line, last) => last.push(line),
            _ => split.push(vec![line]),
        }
    }
    split
}

/// Whether `line` is no part of the `message` before it.
fn starts_another(line: &str, message: &[&str]) -> bool {
    (is_heading(line) || is_context(line)) && message.iter().any(|line| is_heading(line))
}

fn is_heading(line: &str) -> bool {
    const SIGNS: [&str; 3] = [" warning: ", "error: ", "undefined reference"];
    !line.starts_with(' ') && SIGNS.iter().any(|sign| line.contains(sign))
}

/// Such as "a.c: In function 'main':".
fn is_context(line: &str) -> bool {
    !line.starts_with(' ') && (line.contains("n function ") || line.contains(": At top level"))
}

fn is_warning(message: &[&str]) -> bool {
    message.iter().any(|line| line.contains(" warning: "))
}
