//! A comment at the top of each file, and on each function.

use tree_sitter::Node;

use super::code::{Code, File, Function};
use crate::language::{Syntax, children, line};
use crate::results::Breach;
use crate::text::pattern;

/// An empty file, such as a package's `__init__.py`, needs none.
pub fn headers(code: &Code) -> Vec<Breach> {
    let files = code.files.iter().enumerate();
    let written =
        files.filter(|(index, file)| *index == 0 || !file.source().text.trim().is_empty());
    let lacking = written.map(|(_, file)| file).filter(|file| !has_header(file));
    lacking.map(|file| file.lack("the file has no comment at its top")).collect()
}

/// The comment may come first of all, or among the opening directives or imports.
fn has_header(file: &File) -> bool {
    let Some(root) = file.root() else {
        return file.source().text.trim_start().starts_with(['/', '#']);
    };
    let opening: Vec<_> = children(root)
        .into_iter()
        .filter(|&node| !is_for_tools(file, node))
        .take_while(|&node| {
            file.is_comment(node)
                || file.syntax().is_some_and(|it| it.is_preamble(file.source(), node))
        })
        .collect();
    let runs = opening.chunk_by(|&above, &below| {
        is_line_of_comment(file, above) && is_line_of_comment(file, below)
    });
    runs.enumerate().any(|(index, run)| {
        run.iter().any(|&node| is_line_of_comment(file, node) && says_something(file, node))
            && (index == 0 || is_about_file(file, run))
    })
}

/// A `#!` line, or one that names the file's encoding.
fn is_for_tools(file: &File, node: Node<'_>) -> bool {
    line(node) <= 2 && pattern!(r"^#!|^#[^\n]*coding[:=]").is_match(file.text_of(node))
}

/// After the opening directives, a comment could be about what follows it. It counts there if it
/// names no function, and either stands apart or reads like a heading. So does a docstring, and the
/// comment on a Java class.
fn is_about_file(file: &File, comments: &[Node<'_>]) -> bool {
    let heading =
        pattern!(r"(?i-u)\b(?:name|author|date|project|assignment|lab|program|[a-z]+ ?[0-9]{3})\b");
    let text: String = comments.iter().map(|&node| file.text_of(node).to_lowercase()).collect();
    let is_about_code = ["function", "prototype"].iter().any(|word| text.contains(word))
        && !text.contains("project");
    let next = comments.last().and_then(Node::next_sibling);
    next.zip(file.syntax()).is_some_and(|(next, syntax)| syntax.stands_for_file(next))
        || comments.iter().any(|&node| !file.source().is_comment(node))
        || !is_about_code
            && (comments.iter().copied().any(has_gap_below) || heading.is_match(&text))
}

fn is_line_of_comment(file: &File, node: Node<'_>) -> bool {
    file.is_comment(node) && starts_line(file, node)
}

fn has_gap_below(node: Node<'_>) -> bool {
    node.next_sibling().is_some_and(|next| line(next) > node.end_position().row + 2)
}

/// `main` needs none: the file's own comment says what the program does.
pub fn on_functions(code: &Code) -> Vec<Breach> {
    let on_prototypes: Vec<_> =
        code.readable().flat_map(|(file, syntax)| commented_prototypes(file, syntax)).collect();
    let mut functions = code.functions();
    functions.retain(|function| {
        function.name != "main"
            && !on_prototypes.contains(&function.name)
            && !is_commented_above(function.file, function.whole)
            && !is_commented_within(function)
    });
    functions.iter().map(|it| it.breach(format!("`{}` has no comment", it.name))).collect()
}

/// The names of those that have a comment above or beside them.
fn commented_prototypes<'a>(file: &'a File, syntax: &dyn Syntax) -> Vec<&'a str> {
    let mut prototypes = syntax.prototypes(file.source());
    prototypes.retain(|&(_, node)| {
        let trailing = node.next_sibling().filter(|&next| !starts_line(file, next));
        is_commented_above(file, node) || trailing.is_some_and(|next| says_something(file, next))
    });
    prototypes.into_iter().map(|(name, _)| name).collect()
}

/// A comment at the end of the line before belongs to that line.
fn is_commented_above(file: &File, node: Node<'_>) -> bool {
    // In Python, a comment above a class's first method lies outside the class's block.
    let first = if node.prev_sibling().is_none() { node.parent().unwrap_or(node) } else { node };
    let above = std::iter::successors(first.prev_sibling(), Node::prev_sibling);
    let mut comments =
        above.take_while(|&it| file.source().is_comment(it) && starts_line(file, it));
    comments.any(|comment| says_something(file, comment))
}

/// Between its decorators and its first statement.
fn is_commented_within(function: &Function<'_>) -> bool {
    let file = function.file;
    let body = function.node.child_by_field_name("body").map(children).unwrap_or_default();
    let opening = body.into_iter().filter(Node::is_named).take_while(|&node| file.is_comment(node));
    let heading = function.node.child_by_field_name("declarator").map(children).unwrap_or_default();
    let around = [function.whole, function.node].into_iter().flat_map(children);
    around.chain(heading).chain(opening).any(|node| says_something(file, node))
}

fn says_something(file: &File, node: Node<'_>) -> bool {
    file.is_comment(node) && file.text_of(node).contains(char::is_alphanumeric)
}

fn starts_line(file: &File, node: Node<'_>) -> bool {
    file.before_on_line(node).trim().is_empty()
}
