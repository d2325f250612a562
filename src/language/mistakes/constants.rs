//! One constant for another.

use tree_sitter::Node;

use super::catalogue::Classic;
use super::code::Code;
use super::edit::Edit;
use crate::language::literals::is_size;
use crate::language::nodes::{COMPARISONS, is_number, operations};
use crate::language::source::{Source, ancestors, unquoted};
use crate::text::pattern;

pub fn edits(file: &Code<'_>, node: Node<'_>) -> Vec<Edit> {
    let source = file.source;
    let text = source.text_of(node);
    let is_constant = node.child_count() == 0 || source.is_literal(node) || text.ends_with(']');
    let Some(parent) = (is_constant || text.ends_with("VALUE")).then(|| node.parent()).flatten()
    else {
        return Vec::new();
    };
    let is_compared = || {
        operations(parent).iter().any(|operation| COMPARISONS.contains(&operation.operator.kind()))
    };
    let (likely, rarer) = match node.kind() {
        "true" | "false" => (vec![opposite(text).to_owned()], Vec::new()),
        _ if is_first_guess(source, node, parent) => (vec!["0".to_owned()], Vec::new()),
        "preproc_arg" if is_size_macro(source, parent) => return larger(node, text.trim()),
        "preproc_arg" => (neighbours(text.trim(), true), Vec::new()),
        _ if is_number(node) && parent.kind().ends_with("declarator") && is_size(source, node) => {
            return larger(node, text);
        }
        _ if is_number(node) && !is_size(source, node) && !is_exit_status(source, parent) => {
            // A comparison's own mutant moves its boundary one way, and this the other.
            let goes_down = is_compared() || !parent.kind().contains("list");
            (neighbours(text, goes_down), [neighbours(text, true), further(text)].concat())
        }
        _ if source.is_literal(node) && is_set_of_letters(source, node, parent) => {
            let letters = unquoted(text);
            let fewer = [&letters[1..], &letters[..letters.len() - 1]];
            (fewer.map(|rest| text.replace(letters, rest)).into(), Vec::new())
        }
        _ => return Vec::new(),
    };
    let shown = ancestors(node).find(|around| around.byte_range().len() > text.len() + 2);
    let replace = |other: &String| Edit::replacing(Classic::Constant, node, other);
    let mutants = likely.iter().map(|other| replace(other).also_mutant(shown.unwrap_or(parent)));
    mutants.chain(rarer.iter().filter(|other| !likely.contains(other)).map(replace)).collect()
}

fn larger(size: Node<'_>, text: &str) -> Vec<Edit> {
    let small = text.parse::<u32>().ok().filter(|&size| size <= 10_000);
    Vec::from_iter(small.map(|_| Edit::replacing(Classic::SmallArray, size, format!("{text}0"))))
}

/// A whole number that is two away, or has gained or lost zeros.
fn further(number: &str) -> Vec<String> {
    let Ok(value @ 0..=1_000_000_i32) = number.parse() else { return Vec::new() };
    let mut others = vec![value + 2, value - 2, 0];
    if value > 1 {
        others.extend([value * 10, value * 100, value / 10, 1]);
    }
    others.sort_unstable();
    others.dedup();
    others.retain(|&other| other >= 0 && other != value);
    others.iter().map(i32::to_string).collect()
}

/// For a first value of 0 or 1: the other.
pub fn other_start(value: Node<'_>, text: &str) -> Option<Edit> {
    let other = match text {
        "0" => "1",
        "1" => "0",
        "0.0" => "1.0",
        _ => return None,
    };
    Some(Edit::replacing(Classic::Start, value, other))
}

fn opposite(truth: &str) -> &'static str {
    match truth {
        "true" => "false",
        "false" => "true",
        "True" => "False",
        _ => "True",
    }
}

/// The number with its last digit one higher, and if `goes_down`, one lower.
fn neighbours(number: &str, goes_down: bool) -> Vec<String> {
    let Some(found) =
        pattern!(r"^(-?(?:0|[1-9][0-9]{0,8}))(?:\.([0-9]+))?([fFlL]?)$").captures(number)
    else {
        return Vec::new();
    };
    let decimals = found.get(2).map_or(0, |it| it.len());
    let value: f64 = number[..number.len() - found[3].len()].parse().unwrap_or(0.0);
    let step = if value.fract() == 0.0 { 1.0 } else { 0.1_f64.powi(decimals as i32) };
    let others = [value + step].into_iter().chain(goes_down.then_some(value - step));
    let written = others.map(|other| format!("{other:.decimals$}{}", &found[3]));
    written.map(|it| if it.starts_with('-') { format!("({it})") } else { it }).collect()
}

/// What a search for the largest or the smallest starts from, where a beginner starts from 0.
fn is_first_guess(source: &Source, value: Node<'_>, parent: Node<'_>) -> bool {
    let is_assigned = value.prev_sibling().is_some_and(|it| it.kind() == "=")
        && parent.kind() != "default_parameter";
    is_assigned
        && pattern!(r"^(?:None|\w+\[0\]|\w*\.?(?:INT_MIN|MIN_VALUE))$")
            .is_match(source.text_of(value))
}

fn is_size_macro(source: &Source, definition: Node<'_>) -> bool {
    let name = source.field(definition, "name").unwrap_or_default();
    let uses = source.nodes_of_kind(&["identifier"]).into_iter();
    uses.filter(|&it| source.text_of(it) == name).any(|it| is_size(source, it))
}

/// Most cases allow any.
fn is_exit_status(source: &Source, parent: Node<'_>) -> bool {
    let function = ancestors(parent).find(|it| it.kind() == "function_definition");
    let heading = function.and_then(|it| source.field(it, "declarator")).unwrap_or_default();
    parent.kind() == "return_statement" && heading.starts_with("main")
}

/// Such as the `"aeiou"` that a letter is looked for in.
fn is_set_of_letters(source: &Source, string: Node<'_>, parent: Node<'_>) -> bool {
    let is_searched = operations(parent)
        .iter()
        .any(|it| it.right == string && it.operator.kind().ends_with("in"))
        || ancestors(string)
            .take(2)
            .filter_map(|it| source.call(it))
            .any(|call| ["strchr", "indexOf"].contains(&call.name()));
    is_searched && pattern!(r"^[ -\[\]-~]{3,}$").is_match(unquoted(source.text_of(string)))
}
