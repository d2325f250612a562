//! What is in quotes: the formats of `scanf` and `printf`, and values that should not be there.

use tree_sitter::Node;

use super::catalogue::Classic::*;
use super::code::Code;
use super::edit::Edit;
use super::scope::Sort;
use crate::language::nodes::subscript;
use crate::language::source::{statements, unquoted};
use crate::text::pattern;

pub fn edits(file: &Code<'_>, node: Node<'_>) -> Vec<Edit> {
    let source = file.source;
    if !source.is_literal(node) {
        return Vec::new();
    }
    let text = source.text_of(node);
    let list = node.parent().filter(|list| list.kind() == "argument_list");
    let call = list.and_then(|list| source.call(list.parent()?));
    let callee = call.as_ref().map_or("", |call| call.name());
    let mut found = Vec::new();
    if text.contains("/n") {
        found.push(Edit::replacing(SlashForBackslash, node, text.replace("/n", r"\n")));
    }
    let inside = unquoted(text);
    let is_digit = inside.len() == 1 && inside.parse::<u8>().is_ok();
    if is_digit || file.scopes.named(inside, node.start_byte()).is_some() {
        let format = if callee == "printf" { r#""%d", "# } else { "" };
        found.push(Edit::replacing(Quoted, node, format!("{format}{inside}")));
    }
    if callee.ends_with("scanf") {
        found.extend(for_reading(node, text));
        found.extend(list.and_then(|list| with_addresses(file, list, node)));
    } else if callee.ends_with("printf") || callee == "format" || text.contains('{') {
        found.extend(for_printing(node, text));
    }
    found
}

fn for_reading(format: Node<'_>, text: &str) -> Vec<Edit> {
    let conversion = pattern!(r"%[0-9.]*(?:ll|l|h)?[diufcs]");
    let mut found = Vec::new();
    for written in conversion.find_iter(text) {
        let others: &[&str] = match written.as_str() {
            "%c" => &[" %c", "%d"],
            "%s" => &[r" %[^\n]", " %c"],
            _ => &["%d", "%ld", "%lld", "%f", "%lf"],
        };
        found.extend(in_place_of(format, written, others));
    }
    let bare: String = conversion.find_iter(text).map(|written| written.as_str()).collect();
    if unquoted(text).replace(' ', "") != bare {
        found.push(Edit::replacing(Format, format, format!("\"{bare}\"")));
    }
    found
}

fn for_printing(format: Node<'_>, text: &str) -> Vec<Edit> {
    let mut found = Vec::new();
    for written in pattern!(r"%(?:ll|l)?[dic]|[%:][0-9]*(?:\.[0-9]+)?l?f").find_iter(text) {
        let others: &[&str] = match written.as_str() {
            real if real.starts_with(':') => &[":.0f", ":.1f", ":.2f", ":.3f", ":.4f"],
            real if real.ends_with('f') => &["%.0f", "%.1f", "%.2f", "%.3f", "%.4f", "%f", "%d"],
            _ => &["%d", "%lld", "%c", "%f"],
        };
        found.extend(in_place_of(format, written, others));
    }
    if pattern!(r#"%[0-9.l]*[dfcs]"$"#).is_match(text) {
        let end = format.end_byte() - 1;
        for gap in [" ", r"\n"] {
            found.push(Edit::new(NoSeparator, end, vec![(end..end, gap.to_owned())]));
        }
    }
    found
}

fn in_place_of(format: Node<'_>, written: regex::Match<'_>, others: &[&str]) -> Vec<Edit> {
    let range = format.start_byte() + written.start()..format.start_byte() + written.end();
    let others = others.iter().filter(|&&other| other != written.as_str());
    others
        .map(|&other| Edit::new(Format, range.start, vec![(range.clone(), other.into())]))
        .collect()
}

/// With an `&` before each argument that is not an array or a pointer.
fn with_addresses(file: &Code<'_>, list: Node<'_>, format: Node<'_>) -> Option<Edit> {
    let is_value = |argument: &Node<'_>| {
        let arrays = std::iter::successors(Some(*argument), |&it| Some(subscript(it)?.0));
        let last = arrays.enumerate().last();
        last.is_some_and(|(indexes, name)| match file.scopes.used_by(file.source, name) {
            Some(variable) => !matches!(variable.sort, Sort::Other(_, depth) if depth > indexes),
            None => false,
        })
    };
    let targets = statements(list).into_iter().skip_while(|&argument| argument != format);
    let each: Vec<_> = targets
        .filter(is_value)
        .map(|value| Edit::wrapping(MissingAmpersand, value, "&", ""))
        .collect();
    Edit::together(each.iter())
}
