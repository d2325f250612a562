//! Making an edited copy cheap to try.
//!
//! Many an edit makes a loop endless. So each loop calls `round`, which ends the run after some thousands
//! of calls, and no time limit is waited out. A woven file also gets `edit`, which gives the chosen edit.

use std::ops::Range;

use tree_sitter::Node;

use super::c::suspects::LOOPS;
use super::mistakes::wrapped;
use super::parsed::Parsed;
use super::source::{Source, statements};

type Changes = Vec<(Range<usize>, String)>;

/// Where there are braces, each line keeps its number. Each file of a program has its own `number`.
/// `None` for a script that does not parse, which would only be refused.
pub fn guarded(Parsed { language, source }: &Parsed, number: usize) -> Option<String> {
    let dialect = language.dialect()?;
    let root = source.root()?;
    let [head, tail] = dialect.guard_code;
    let round = format!("{}round()", dialect.guard_prefix);
    let mut changes = Changes::new();
    for node in source.nodes() {
        match (node.kind(), node.child_by_field_name("body")) {
            ("while_statement", _) if !dialect.has_braces => {
                let condition = node.child_by_field_name("condition")?;
                changes.extend(wrapped(condition, &format!(" {round} and ("), ")"));
            }
            (kind, Some(body)) if dialect.has_braces && LOOPS.contains(&kind) => {
                changes.extend(wrapped(body, &format!("{{ {round}; "), "}"));
            }
            ("method_declaration", Some(body)) => {
                changes.extend(lenient_method(source, node, body))
            }
            ("local_variable_declaration", _) => changes.extend(first_values(source, node)),
            _ => {}
        }
    }
    // The headers that open a C++ file can be precompiled only while they come first.
    let is_opening = |kind: &str| kind.starts_with("preproc_") || kind == "future_import_statement";
    let first = statements(root).into_iter().find(|node| !is_opening(node.kind()));
    let start = first.map_or(0, |node| node.start_byte());
    changes.insert(0, (start..start, head.to_owned()));
    let text = format!("{}\n{tail}", source.edited(changes));
    let text = text.replace("ExerciserGuard", &format!("ExerciserGuard{number}"));
    (dialect.has_braces || !root.has_error()).then_some(text)
}

/// Java refuses a method that may not return, so one edit would spoil the rest. And an exception from
/// `main` would have the run done again in a new JVM.
fn lenient_method(source: &Source, method: Node<'_>, body: Node<'_>) -> Changes {
    match (source.field(method, "type"), source.field(method, "name")) {
        (Some("void"), Some("main")) => {
            wrapped(body, "{ try ", " catch (Throwable exerciserThrown) { System.exit(97); } }")
        }
        (Some("void"), _) => Changes::new(),
        _ => wrapped(body, "{ if (true) ", " throw new Error(); }"),
    }
}

/// Java refuses a variable that may be unset, too.
fn first_values(source: &Source, declaration: Node<'_>) -> Changes {
    let zero = match source.field(declaration, "type") {
        _ if source.text_of(declaration).starts_with("final") => return Changes::new(),
        Some("int" | "long" | "short" | "byte" | "char" | "float" | "double") => " = 0",
        Some("boolean") => " = false",
        _ => " = null",
    };
    let mut cursor = declaration.walk();
    let declarators = declaration.children_by_field_name("declarator", &mut cursor);
    let bare = declarators.filter(|declarator| declarator.child_count() == 1);
    bare.map(|name| (name.end_byte()..name.end_byte(), zero.to_owned())).collect()
}
