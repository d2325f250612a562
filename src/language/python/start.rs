//! What a Python file does when it is run or imported.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::names::{imports, last_name};
use super::syntax::PythonSyntax;
use crate::language::source::{Source, line, statements};
use crate::language::syntax::Syntax;
use crate::text::pattern;

/// Whether it is a set of definitions, and no program. It may work out constants.
pub fn only_defines(source: &Source) -> bool {
    let functions = PythonSyntax.functions(source);
    let code = PythonSyntax.top_level_code(source);
    let sets_constants = code.iter().all(|&statement| {
        is_assignment(statement)
            && source
                .calls_in(statement)
                .iter()
                .all(|call| !["print", "open"].contains(&call.name()))
    });
    let has_class = !source.nodes_of_kind(&["class_definition"]).is_empty();
    let defines_any = has_class || functions.iter().any(|function| function.name != "main");
    defines_any && sets_constants && unguarded_input(source).is_none()
}

/// Whether running it can have no effect at all, but for what its imports do.
pub fn does_nothing(source: &Source) -> bool {
    let Some(root) = source.root().filter(|root| !root.has_error()) else { return false };
    let outside_functions =
        source.walk(root, |node| node.kind() != "function_definition" && !never_runs(source, node));
    let has_call = outside_functions.iter().any(|node| matches!(node.kind(), "call" | "decorator"));
    // These print, or start a program, when they are imported.
    let has_import_that_runs =
        imports(source).iter().any(|it| ["this", "__hello__"].contains(&&*it.path));
    !has_call
        && !has_import_that_runs
        && PythonSyntax.top_level_code(source).into_iter().all(|it| is_idle(source, it))
}

/// Such as `main` without its brackets, under a guard or not.
fn is_idle(source: &Source, statement: Node<'_>) -> bool {
    let is_plain = |statement: Node<'_>| {
        is_assignment(statement)
            || statement.kind() == "expression_statement" && source.text_of(statement) == "main"
    };
    let is_idle_guard = is_guard(source, statement)
        && statement.child_by_field_name("alternative").is_none()
        && statement
            .child_by_field_name("consequence")
            .is_some_and(|block| statements(block).into_iter().all(is_plain));
    is_plain(statement) || is_idle_guard || never_runs(source, statement)
}

/// A misspelt guard, such as `if __name__ == "main":`.
fn never_runs(source: &Source, statement: Node<'_>) -> bool {
    let guard = pattern!(r#"^__name__\s*==\s*["'](\w*)["']$"#);
    let compared = source.field(statement, "condition").and_then(|it| guard.captures(it));
    compared.is_some_and(|found| &found[1] != "__main__")
        && statement.child_by_field_name("alternative").is_none()
}

/// The line of the first statement that reads input when the file is imported.
pub fn unguarded_input(source: &Source) -> Option<usize> {
    let readers = readers(source);
    let mut code = PythonSyntax.top_level_code(source).into_iter();
    code.find(|&statement| !is_guard(source, statement) && reads(source, statement, &readers))
        .map(line)
}

/// The names of `input`, and of each function that leads to it.
fn readers(source: &Source) -> BTreeSet<&str> {
    let mut readers = BTreeSet::from(["input"]);
    let mut others = PythonSyntax.functions(source);
    while let Some(index) = others.iter().position(|it| reads(source, it.node, &readers)) {
        let function = others.swap_remove(index);
        readers.insert(
            function.owner.filter(|_| function.name == "__init__").unwrap_or(function.name),
        );
    }
    readers
}

fn reads(source: &Source, node: Node<'_>, readers: &BTreeSet<&str>) -> bool {
    source.calls_in(node).iter().any(|call| readers.contains(last_name(call.callee)))
        || source.names_in(node).contains(&"stdin")
}

/// `if __name__ == "__main__":`
fn is_guard(source: &Source, statement: Node<'_>) -> bool {
    source.field(statement, "condition").is_some_and(|condition| condition.contains("__name__"))
}

fn is_assignment(statement: Node<'_>) -> bool {
    statement.kind() == "pass_statement"
        || matches!(statements(statement)[..], [only] if only.kind() == "assignment")
}
