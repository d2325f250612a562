//! The code with which the call driver reaches a C++ file's functions. Each is wrapped in a lambda
//! with the same parameters, which settles overloads and default arguments.

use tree_sitter::Node;

use super::syntax::CppSyntax;
use crate::language::c::callers::{self, on_one_line, signature};
use crate::language::c::declared::Declared;
use crate::language::c::syntax::{class_around, parameters_of};
use crate::language::driver::{Caller, LinkedDriver};
use crate::language::source::{Source, ancestors, statements};
use crate::language::syntax::{Function, Syntax};

/// A template is tried with each of these.
const TEMPLATE_ARGUMENTS: [&str; 4] = ["int", "double", "char", "std::string"];

pub fn driver() -> LinkedDriver {
    const HEADER: &str = "exerciser-calls.hpp";
    let mut headers = callers::driver().headers;
    headers.push((HEADER, include_str!("calls.hpp")));
    LinkedDriver { headers, for_callers: HEADER }
}

/// `all` are the files whose classes are in force.
pub fn callers(source: &Source, all: &[&Source]) -> Vec<Caller> {
    let mut callers = Vec::new();
    for function in CppSyntax.functions(source) {
        if function.name == "main" || function.is_implicit || needs_object(source, &function, all) {
            continue;
        }
        let full = full_name(source, &function);
        let signature = signature(source, &function);
        for name in [function.name, &full].into_iter().skip(usize::from(full == function.name)) {
            for wrapper in wrappers(source, &function, &full) {
                let Wrapper { aliases, lambda } = wrapper;
                callers.push(Caller {
                    name: name.to_owned(),
                    signature: signature.clone(),
                    definitions: String::new(),
                    registration: format!(
                        "{{ {aliases} exerciser::add({name:?}, {signature:?}, +{lambda}); }}"
                    ),
                });
            }
        }
    }
    callers
}

/// Whether it is a method, and not a static one.
fn needs_object(source: &Source, function: &Function<'_>, all: &[&Source]) -> bool {
    if class_around(source, function.node).is_some() {
        return !source.is_marked(function.node, "static");
    }
    all.iter().any(|other| {
        CppSyntax.prototypes(other).into_iter().any(|(name, declaration)| {
            name == function.name
                && function.owner.is_some()
                && class_around(other, declaration) == function.owner
                && !other.is_marked(declaration, "static")
        })
    })
}

fn full_name(source: &Source, function: &Function<'_>) -> String {
    let namespaces = ancestors(function.node).filter(|node| node.kind() == "namespace_definition");
    let mut parts: Vec<_> = namespaces.filter_map(|node| source.field(node, "name")).collect();
    parts.reverse();
    parts.extend(function.owner.into_iter().chain([function.name]));
    parts.join("::")
}

struct Wrapper {
    /// What the template's parameters stand for.
    aliases: String,
    lambda: String,
}

/// One for each number of arguments, and for each type if it is a template.
fn wrappers(source: &Source, function: &Function<'_>, full_name: &str) -> Vec<Wrapper> {
    let declared = Declared::all_in(function.node).pop();
    let parameters = declared.map(|it| parameters_of(source, &it)).unwrap_or_default();
    let (declarations, names): (Vec<_>, Vec<_>) =
        parameters.iter().map(|&it| parameter(source, it)).unzip();
    let mut wrappers = Vec::new();
    for aliases in template_aliases(source, function) {
        for count in function.accepts.clone() {
            let lambda = format!(
                "[]({}) {{ return ({full_name})({}); }}",
                declarations[..count].join(", "),
                names[..count].join(", ")
            );
            wrappers.push(Wrapper { aliases: aliases.clone(), lambda });
        }
    }
    wrappers
}

/// Its declaration without any default, and its name.
fn parameter(source: &Source, node: Node<'_>) -> (String, String) {
    let whole = on_one_line(source, node);
    let declaration = whole.split('=').next().unwrap_or_default();
    match Declared::all_in(node).pop() {
        Some(declared) => (declaration.to_owned(), source.text_of(declared.name).to_owned()),
        None => {
            let name = format!("unnamed{}", node.start_byte());
            (format!("{declaration} {name}"), name)
        }
    }
}

fn template_aliases(source: &Source, function: &Function<'_>) -> Vec<String> {
    let Some(list) = function.whole.child_by_field_name("parameters") else {
        return vec![String::new()];
    };
    let names: Vec<_> = statements(list).into_iter().filter_map(|it| it.named_child(0)).collect();
    let aliases = TEMPLATE_ARGUMENTS.map(|argument| {
        names
            .iter()
            .map(|&name| format!("using {} = {argument};", source.text_of(name)))
            .collect::<Vec<_>>()
            .concat()
    });
    aliases.into()
}
