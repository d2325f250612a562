//! The code with which the call driver reaches a C file's functions.

use tree_sitter::Node;

use super::declared::Declared;
use super::syntax::{CSyntax, parameters_of};
use crate::language::driver::{Caller, LinkedDriver};
use crate::language::source::{Source, children};
use crate::language::syntax::{Function, Syntax};

pub fn driver() -> LinkedDriver {
    LinkedDriver {
        headers: vec![
            ("exerciser-call-driver.h", include_str!("call_driver.h")),
            ("exerciser-call-values.h", include_str!("call_values.h")),
            ("exerciser-calls.h", include_str!("calls.h")),
        ],
        for_callers: "exerciser-calls.h",
    }
}

/// `all` are the files whose `typedef`s are in force.
pub fn callers(source: &Source, all: &[&Source]) -> Vec<Caller> {
    let functions =
        CSyntax.functions(source).into_iter().filter(|function| function.name != "main");
    let callers = functions.map(|function| {
        let refusing = Caller::refusing(function.name.to_owned(), signature(source, &function));
        caller(source, &function, all).unwrap_or(refusing)
    });
    callers.collect()
}

/// Such as `area(int width, int height)`.
pub fn signature(source: &Source, function: &Function<'_>) -> String {
    let parameters = Declared::all_in(function.node).pop().and_then(|it| it.parameters());
    let text = parameters.map(|list| on_one_line(source, list)).unwrap_or_default();
    format!("{}{}", function.name, text.replace(|c: char| !c.is_ascii() || c.is_control(), "?"))
}

pub fn on_one_line(source: &Source, node: Node<'_>) -> String {
    let code = source.blanked(node.byte_range(), |it| source.is_comment(it));
    code.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn caller(source: &Source, function: &Function<'_>, all: &[&Source]) -> Option<Caller> {
    let parameters = parameters_of(source, &Declared::all_in(function.node).pop()?);
    let names: Vec<_> = parameters
        .iter()
        .flat_map(|&it| Declared::all_in(it))
        .map(|it| source.text_of(it.name))
        .collect();
    let types: Vec<_> =
        parameters.iter().map(|&it| Type::of(source, it, all)).collect::<Option<_>>()?;
    let arguments = types.iter().enumerate().map(|(index, it)| it.at_place(index));
    let call = format!("({})({})", function.name, arguments.collect::<Vec<_>>().join(", "));
    let mut described: Vec<_> = types.iter().map(|it| it.described(&names)).collect();
    let statement = if function.returns_value {
        let result = Type::of(source, function.node, all)?;
        described.push(result.described(&names));
        let cast = if result.layers.is_empty() { "" } else { "(void *)" };
        format!("{} = {cast}{call}", result.at_place(types.len()))
    } else {
        described.push("{EXERCISER_VOID, 0, 0, -1}".to_owned());
        call
    };
    let Function { name, .. } = function;
    let own = format!("exerciser_{name}_{}", function.node.start_byte());
    let signature = signature(source, function);
    // An `inline` function has no code of its own to call until it is declared `extern`.
    let is_inline =
        children(function.node).into_iter().any(|word| source.text_of(word) == "inline");
    let outline =
        if is_inline { format!("extern __typeof__({name}) {name}; ") } else { String::new() };
    Some(Caller {
        definitions: format!(
            "{outline}static void {own}(void) {{ {statement}; }} static const struct exerciser_type {own}_types[] = {{{}}};",
            described.join(", ")
        ),
        registration: format!(
            "exerciser_add({name:?}, {signature:?}, {}, exerciser_attempt, {own}, {own}_types);",
            types.len()
        ),
        name: (*name).to_owned(),
        signature,
    })
}

struct Type {
    /// Such as `unsigned int`.
    base: String,
    /// From the name outwards. An array's has its length as it is written, and a pointer's is `None`.
    layers: Vec<Option<String>>,
}

impl Type {
    /// Of a parameter or a `typedef`, or else of what a function returns.
    fn of(source: &Source, declaration: Node<'_>, all: &[&Source]) -> Option<Self> {
        let base = on_one_line(source, declaration.child_by_field_name("type")?);
        let mut layers = Vec::new();
        let mut declarator = declaration.child_by_field_name("declarator");
        while let Some(node) = declarator {
            match node.kind().trim_start_matches("abstract_") {
                "pointer_declarator" => layers.insert(0, None),
                "array_declarator" => {
                    layers.insert(
                        0,
                        Some(
                            node.child_by_field_name("size")
                                .map(|it| on_one_line(source, it))
                                .unwrap_or_default(),
                        ),
                    );
                }
                "function_declarator" if declaration.kind() != "function_definition" => {
                    return None;
                }
                _ => {}
            }
            let inner = node.named_child(0).filter(|_| node.kind() == "parenthesized_declarator");
            declarator = node.child_by_field_name("declarator").or(inner);
        }
        let defined =
            Self::defined_as(&base, all).filter(|_| declaration.kind() != "type_definition");
        Some(match defined {
            Some(inner) => Self { base: inner.base, layers: [layers, inner.layers].concat() },
            None => Self { base, layers },
        })
    }

    /// What a `typedef` makes this name stand for, if that is a pointer or an array.
    fn defined_as(name: &str, all: &[&Source]) -> Option<Self> {
        all.iter().find_map(|source| {
            let definitions = source.nodes_of_kind(&["type_definition"]).into_iter();
            let mut named = definitions.filter(|node| {
                node.child_by_field_name("declarator").is_some_and(|it| {
                    source
                        .find_in(it, &["type_identifier"])
                        .first()
                        .is_some_and(|&own| source.text_of(own) == name)
                })
            });
            Self::of(source, named.next()?, &[])
                .filter(|it| !it.layers.is_empty() && !it.base.contains('{'))
        })
    }

    /// The variable that the driver keeps at this index.
    fn at_place(&self, index: usize) -> String {
        let held = if self.layers.is_empty() { &self.base } else { "void *" };
        format!("*({held} *)exerciser_places[{index}]")
    }

    /// As an `exerciser_type`. A row's length may be one of the `parameters`.
    fn described(&self, parameters: &[&str]) -> String {
        let Self { base, layers } = self;
        let width = match &layers[..] {
            [_, Some(length)]
                if length
                    .split(|c: char| !c.is_alphanumeric() && c != '_')
                    .any(|it| parameters.contains(&it)) =>
            {
                "0"
            }
            [_, Some(length)] => length,
            [_, rest @ ..] if base == "void" || rest.iter().any(Option::is_some) => {
                return "{EXERCISER_OTHER, 1, 1, -1}".to_owned();
            }
            _ => "-1",
        };
        format!("{{EXERCISER_KIND({base}), sizeof({base}), {}, {width}}}", layers.len())
    }
}
