//! A comment at the top of each file, and on each function.

use tree_sitter::Node;

use super::code::{Code, File, Function};
use super::syntax::{Declared, line};
use crate::language::children;
use crate::results::Breach;
use crate::text::pattern;

pub fn headers(code: &Code) -> Vec<Breach> {
    let lacking = code.files.iter().filter(|file| !has_header(file));
    lacking.map(|file| file.lack("the file has no comment at its top")).collect()
}

/// The comment may come first of all, or among the opening directives.
fn has_header(file: &File) -> bool {
    let Some(root) = file.root() else { return file.source().text.trim_start().starts_with('/') };
    let opening: Vec<_> = children(root)
        .into_iter()
        .take_while(|node| matches!(node.kind(), "comment" | "preproc_include" | "preproc_def"))
        .collect();
    let runs = opening.chunk_by(|&above, &below| {
        is_line_of_comment(file, above) && is_line_of_comment(file, below)
    });
    runs.enumerate().any(|(index, run)| {
        run.iter().any(|&node| is_line_of_comment(file, node) && says_something(file, node))
            && (index == 0 || is_about_file(file, run))
    })
}

/// After the opening directives, a comment could be about what follows it. It counts there if it
/// names no function, and either stands apart or reads like a heading.
fn is_about_file(file: &File, comments: &[Node<'_>]) -> bool {
    let heading =
        pattern!(r"(?i-u)\b(?:name|author|date|project|assignment|lab|program|[a-z]+ ?[0-9]{3})\b");
    let text: String = comments.iter().map(|&node| file.text_of(node).to_lowercase()).collect();
    let is_about_code = ["function", "prototype"].iter().any(|word| text.contains(word))
        && !text.contains("project");
    !is_about_code && (comments.iter().copied().any(has_gap_below) || heading.is_match(&text))
}

fn is_line_of_comment(file: &File, node: Node<'_>) -> bool {
    node.kind() == "comment" && starts_line(file, node)
}

fn has_gap_below(node: Node<'_>) -> bool {
    node.next_sibling().is_some_and(|next| line(next) > node.end_position().row + 2)
}

/// `main` needs none: the file's own comment says what the program does.
pub fn on_functions(code: &Code) -> Vec<Breach> {
    let on_prototypes: Vec<_> = code.files.iter().flat_map(commented_declarations).collect();
    let mut breaches = Vec::new();
    for Function { name, file, node, .. } in code.functions() {
        let has_comment = on_prototypes.contains(&name)
            || is_commented_above(file, node)
            || is_commented_within(file, node);
        if name != "main" && !has_comment {
            breaches.push(file.breach(line(node), format!("`{name}` has no comment")));
        }
    }
    breaches
}

/// The names that are declared at the top level with a comment above or beside them.
fn commented_declarations(file: &File) -> Vec<&str> {
    let mut names = Vec::new();
    for node in file.top_level().into_iter().filter(|node| node.kind() == "declaration") {
        let trailing = node.next_sibling().filter(|&next| !starts_line(file, next));
        if is_commented_above(file, node) || trailing.is_some_and(|next| says_something(file, next))
        {
            names.extend(Declared::all_in(node).iter().map(|declared| file.text_of(declared.name)));
        }
    }
    names
}

/// A comment at the end of the line before belongs to that line.
fn is_commented_above(file: &File, node: Node<'_>) -> bool {
    let above = std::iter::successors(node.prev_sibling(), Node::prev_sibling);
    let mut comments = above.take_while(|&node| is_line_of_comment(file, node));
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
    node.kind() == "comment" && file.text_of(node).contains(char::is_alphanumeric)
}

fn starts_line(file: &File, node: Node<'_>) -> bool {
    file.before_on_line(node).trim().is_empty()
}
