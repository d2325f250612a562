//! The part of a compiler's messages that is worth reading first.

use crate::text::{count, pattern, shorten, visible};

const MOST_MESSAGES: usize = 3;
const MOST_LINES_EACH: usize = 8;

/// Later errors often follow from the first, and warnings can wait until it builds.
pub fn first_errors(messages: &str) -> Vec<String> {
    errors_up_to(messages, MOST_MESSAGES, "")
}

/// `way_to_more` ends the line that counts the rest.
pub fn errors_up_to(messages: &str, most: usize, way_to_more: &str) -> Vec<String> {
    let all = split(messages);
    let errors: Vec<_> = all
        .iter()
        .filter(|lines| !is_warning(lines) || explains_link_error(lines, messages))
        .cloned()
        .collect();
    first(if errors.is_empty() { &all } else { &errors }, "error", most, way_to_more)
}

pub fn first_warnings(messages: &str, way_to_more: &str) -> Vec<String> {
    first(&split(messages), "warning", MOST_MESSAGES, way_to_more)
}

/// Each error's file, line and words.
pub fn placed_errors(messages: &str) -> impl Iterator<Item = (&str, usize, &str)> {
    let of_compiler = pattern!(r"(?m)^([^:\n]+):([0-9]+):.*?error:? ?(.*)");
    let of_interpreter =
        pattern!(r#"(?m)^ *File "([^"\n]+)", line ([0-9]+).*\n(?: .*\n)*(\w+Error.*)"#);
    let found = of_compiler.captures_iter(messages).chain(of_interpreter.captures_iter(messages));
    found.filter_map(|found| {
        let (_, [file, line, words]) = found.extract();
        Some((file, line.parse().ok()?, words))
    })
}

pub fn everything(messages: &str) -> Vec<String> {
    messages.lines().map(show).collect()
}

fn first(messages: &[Vec<&str>], noun: &str, most: usize, way_to_more: &str) -> Vec<String> {
    let shown = messages.iter().take(most);
    let mut lines: Vec<_> =
        shown.flat_map(|lines| lines.iter().take(MOST_LINES_EACH).copied().map(show)).collect();
    if messages.len() > most {
        let more = count(messages.len() - most, &format!("more {noun}"));
        lines.push(format!("... and {more}{way_to_more}"));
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

/// A misspelt function is only a warning to the compiler, which knows what was meant, and then an error
/// to the linker, which does not.
fn explains_link_error(warning: &[&str], messages: &str) -> bool {
    let implicit = pattern!(r"implicit declaration of function .(\w+)");
    let mut names = warning.iter().filter_map(|line| implicit.captures(line));
    names.any(|name| {
        messages.lines().any(|line| line.contains("undefined reference") && line.contains(&name[1]))
    })
}

/// Each warning's own line. Those that are only about tidiness come last.
pub fn warning_lines(messages: &str) -> Vec<String> {
    let mut lines: Vec<_> =
        messages.lines().filter(|line| is_heading(line) || line.starts_with("warning")).collect();
    lines.sort_by_key(|line| line.contains("unused") || line.contains("sign-compare"));
    lines.into_iter().map(|line| show(&line.replace(" warning:", ""))).collect()
}
