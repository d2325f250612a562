//! Pinning Java's random numbers. The runtime has no hook for that, so the source is rewritten, with
//! every line kept in its place.

use std::ops::Range;

use tree_sitter::Node;

use super::declarations::{TYPES, imports, simple_name};
use crate::language::chance::Chance;
use crate::language::source::{Source, ancestors, statements};

const CLASS: &str = "ExerciserPin";
/// The pin is a `Random`, and so can be held in a variable of that type and of none of these.
const SUBCLASSES: [&str; 2] = ["SecureRandom", "ThreadLocalRandom"];

pub fn chance(source: &Source) -> Chance {
    let tokens = source.tokens();
    let has_any = |names: &[&str]| tokens.iter().any(|token| names.contains(&token.text));
    Chance {
        from_library: !edits(source, CLASS).is_empty(),
        from_entropy: has_any(&["randomUUID", "SplittableRandom", "RandomGenerator"]),
        reads_clock: has_any(&["currentTimeMillis", "nanoTime"]),
        seeds_by_variable: false,
    }
}

/// `None` if it draws nothing. Each file of a program has its own `number`.
pub fn rewritten(source: &Source, number: usize) -> Option<String> {
    let class = format!("{CLASS}{number}");
    let edits = edits(source, &class);
    let pin = include_str!("ExerciserPin.java").replace(CLASS, &class);
    let modifier = if is_compact(source) { "static" } else { "" };
    (!edits.is_empty()).then(|| format!("{}\n{modifier} {pin}", source.edited(edits)))
}

/// Whether its methods stand outside any class. All of the file is then the body of one.
fn is_compact(source: &Source) -> bool {
    let top_level = source.root().map(statements).unwrap_or_default();
    top_level.iter().any(|node| node.kind() == "method_declaration")
}

fn edits(source: &Source, class: &str) -> Vec<(Range<usize>, String)> {
    let own_names = source.nodes_of_kind(&[&TYPES[..], &["method_declaration"]].concat());
    let own_names: Vec<_> =
        own_names.into_iter().filter_map(|it| source.field(it, "name")).collect();
    let has_static_math =
        imports(source).iter().any(|it| it.is_static && it.path.contains(".Math."));
    let mut edits = Vec::new();
    for node in source.nodes_of_kind(&["identifier", "type_identifier"]) {
        let name = source.text_of(node);
        let is_candidate =
            ["Random", "random", "shuffle"].contains(&name) || SUBCLASSES.contains(&name);
        if !is_candidate || ancestors(node).any(|around| around.kind() == "import_declaration") {
            continue;
        }
        let whole = with_qualifier(node);
        let object = object_before(node);
        let object_name = object.map(|object| simple_name(source.text_of(object)));
        match (name, object, object_name) {
            ("random", Some(object), Some("Math" | "StrictMath")) => {
                edits.push((object.byte_range(), class.to_owned()));
            }
            ("shuffle", _, Some("Collections")) => edits.extend(second_argument(node, class)),
            _ if own_names.contains(&name) => {}
            ("random", None, _) if has_static_math && is_called(node) => {
                edits.push((node.byte_range(), format!("{class}.random")));
            }
            ("Random", ..) if is_made(whole) => edits.push((whole.byte_range(), class.to_owned())),
            _ if SUBCLASSES.contains(&name) => edits.push((whole.byte_range(), class.to_owned())),
            _ => {}
        }
    }
    edits
}

/// `java.util.Random`, for the `Random` in it.
fn with_qualifier(name: Node<'_>) -> Node<'_> {
    let whole =
        name.parent().filter(|it| matches!(it.kind(), "scoped_type_identifier" | "field_access"));
    whole.filter(|whole| whole.end_byte() == name.end_byte()).unwrap_or(name)
}

/// `Math`, for the `random` in `Math.random()` or `Math::random`.
fn object_before(name: Node<'_>) -> Option<Node<'_>> {
    let use_of =
        name.parent().filter(|it| matches!(it.kind(), "method_invocation" | "method_reference"))?;
    use_of.named_child(0).filter(|&first| first != name)
}

fn is_called(name: Node<'_>) -> bool {
    name.parent().is_some_and(|call| {
        call.kind() == "method_invocation" && call.child_by_field_name("name") == Some(name)
    })
}

/// Whether a class's name follows `new` or `extends`.
fn is_made(class: Node<'_>) -> bool {
    class
        .parent()
        .is_some_and(|it| matches!(it.kind(), "object_creation_expression" | "superclass"))
}

/// For a call of `Collections.shuffle` that names no generator.
fn second_argument(name: Node<'_>, class: &str) -> Option<(Range<usize>, String)> {
    let [list] = statements(name.parent()?.child_by_field_name("arguments")?)[..] else {
        return None;
    };
    Some((list.end_byte()..list.end_byte(), format!(", new {class}()")))
}
