//! A comment at the top of each file, and on each function.

use tree_sitter::Node;

use super::code::{Code, File};
use super::syntax::{Declared, line};
use crate::language::children;
use crate::results::Breach;
use crate::text::pattern;

pub fn headers(code: &Code) -> Vec<Breach> {
    let lacking = code.files.iter().filter(|file| !has_header(file));
    lacking.map(|file| file.lack("the file has no comment at its top")).collect()
}

/// After the opening directives, a comment could be about what follows it. It counts there if it
/// names no function, and either stands apart or reads like a heading.
fn has_header(file: &File) -> bool {
    let heading_pattern =
        pattern!(r"(?i-u)\b(?:name|author|date|project|assignment|lab|program|[a-z]+ ?[0-9]{3})\b");
    let Some(root) = file.root() else { return file.source().text.trim_start().starts_with('/') };
    let nodes = children(root);
    let is_comment = |node: &Node<'_>| file.source().is_comment(*node) && starts_line(file, *node);
    let opening = nodes.iter().take_while(|node| {
        file.source().is_comment(**node) || matches!(node.kind(), "preproc_include" | "preproc_def")
    });
    let opening = &nodes[..opening.count()];
    let mut runs = opening.chunk_by(|a, b| is_comment(a) && is_comment(b)).enumerate();
    runs.any(|(index, run)| {
        let text: String = run.iter().map(|&node| file.text_of(node).to_lowercase()).collect();
        let gap_below = |node: &Node<'_>| {
            node.next_sibling().is_some_and(|next| line(next) > node.end_position().row + 2)
        };
        let is_about_code = ["function", "prototype"].iter().any(|word| text.contains(word))
            && !text.contains("project");
        run.iter().any(|node| is_comment(node) && says_something(file, *node))
            && (index == 0
                || !is_about_code && (run.iter().any(gap_below) || heading_pattern.is_match(&text)))
    })
}

/// `main` needs none: the file's own comment says what the program does.
pub fn on_functions(code: &Code) -> Vec<Breach> {
    let mut on_prototypes = Vec::new();
    for file in &code.files {
        for node in file.top_level().into_iter().filter(|node| node.kind() == "declaration") {
            let trailing = node.next_sibling().filter(|&next| !starts_line(file, next));
            if is_commented_above(file, node)
                || trailing.is_some_and(|next| says_something(file, next))
            {
                on_prototypes.extend(Declared::all_in(node).iter().map(|d| file.text_of(d.name)));
            }
        }
    }
    let functions = code.functions().into_iter();
    functions
        .filter(|f| f.name != "main" && !on_prototypes.contains(&f.name))
        .filter(|f| !is_commented_above(f.file, f.node) && !is_commented_within(f.file, f.node))
        .map(|f| f.file.breach(line(f.node), format!("`{}` has no comment", f.name)))
        .collect()
}

/// A comment at the end of the line before belongs to that line.
fn is_commented_above(file: &File, node: Node<'_>) -> bool {
    let above = std::iter::successors(node.prev_sibling(), Node::prev_sibling);
    let mut comments =
        above.take_while(|&node| node.kind() == "comment" && starts_line(file, node));
    comments.any(|comment| says_something(file, comment))
}

/// Between the parameters and the first statement.
fn is_commented_within(file: &File, function: Node<'_>) -> bool {
    let body = function.child_by_field_name("body").map(children).unwrap_or_default();
    let opening = body.into_iter().skip(1).take_while(|node| node.kind() == "comment");
    let heading = function.child_by_field_name("declarator").map(children).unwrap_or_default();
    children(function)
        .into_iter()
        .chain(heading)
        .chain(opening)
        .any(|node| says_something(file, node))
}

fn says_something(file: &File, node: Node<'_>) -> bool {
    let text = file.text_of(node);
    file.source().is_comment(node)
        && text.contains(char::is_alphanumeric)
        && !text.starts_with("#!")
}

fn starts_line(file: &File, node: Node<'_>) -> bool {
    file.before_on_line(node).trim().is_empty()
}
