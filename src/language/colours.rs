//! Source as pieces of text, each with the colour that an editor would give it.

use tree_sitter::Node;

use super::source::Source;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Colour {
    Plain,
    Comment,
    Keyword,
    /// A string or a character.
    Literal,
    Number,
    Type,
}

/// Together, the pieces are the whole text.
pub fn coloured(source: &Source) -> Vec<(Colour, &str)> {
    let is_code = |node: Node<'_>| !source.is_comment(node) && !source.is_literal(node);
    let nodes = source.root().map(|root| source.walk(root, is_code)).unwrap_or_default();
    let mut pieces = Vec::new();
    let mut done = 0;
    for node in nodes {
        let colour = colour_of(source, node);
        let between = source.text.get(done..node.start_byte());
        let text = source.text_of(node);
        if let Some(between) = between.filter(|_| colour != Colour::Plain && !text.is_empty()) {
            pieces.extend([(Colour::Plain, between), (colour, text)]);
            done = node.end_byte();
        }
    }
    pieces.push((Colour::Plain, &source.text[done..]));
    pieces
}

fn colour_of(source: &Source, node: Node<'_>) -> Colour {
    let text = source.text_of(node);
    match node.kind() {
        _ if source.is_comment(node) => Colour::Comment,
        _ if source.is_literal(node) => Colour::Literal,
        _ if node.child_count() > 0 => Colour::Plain,
        "primitive_type" | "type_identifier" | "void_type" | "boolean_type" => Colour::Type,
        "true" | "false" | "none" | "null_literal" | "this" => Colour::Keyword,
        "preproc_arg" => Colour::Plain,
        _ if text.trim_start_matches(['-', '.']).starts_with(|c: char| c.is_ascii_digit()) => {
            Colour::Number
        }
        // A grammar gives no name to the words that it spells out.
        _ if !node.is_named() && text.ends_with(char::is_alphabetic) => Colour::Keyword,
        _ => Colour::Plain,
    }
}
