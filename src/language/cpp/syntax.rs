//! Where C++'s parse differs from C's, as source rules see it.

use std::collections::BTreeMap;

use tree_sitter::Node;

use crate::language::c::declared::Declared;
use crate::language::c::syntax::{
    CSyntax, called_in, class_around, is_const, macros, names_in, parameters_of,
    top_level_declarations,
};
use crate::language::source::{Source, ancestors, line, statements};
use crate::language::syntax::{
    Callee, Constant, Construct, Function, Receiver, Syntax, Variable, lines_with_kind,
};

pub struct CppSyntax;

impl Syntax for CppSyntax {
    fn bringing_in(&self) -> &'static str {
        "including"
    }

    fn macros<'a>(&self, source: &'a Source) -> Vec<Constant<'a>> {
        CSyntax.macros(source)
    }

    fn functions<'a>(&self, source: &'a Source) -> Vec<Function<'a>> {
        // `= default` and `= delete` define no body.
        let mut functions = CSyntax.functions(source);
        functions.retain(|function| function.node.child_by_field_name("body").is_some());
        functions
    }

    fn callees(&self, source: &Source) -> Vec<Callee> {
        let scope = Scope { source, functions: self.functions(source), classes: classes(source) };
        let calls = source.nodes_of_kind(&["call_expression"]).into_iter();
        let macros = source.nodes_of_kind(&["preproc_def", "preproc_function_def"]).into_iter();
        let in_macros = macros.flat_map(|definition| called_in(&source.tokens_in(definition)));
        calls.filter_map(|call| scope.callee(call)).chain(in_macros).collect()
    }

    fn lines_with(&self, construct: Construct, source: &Source) -> Option<Vec<usize>> {
        match construct {
            Construct::Class | Construct::Try => Some(construct.by_keyword(source)),
            Construct::Lambda => Some(lines_with_kind(source, &["lambda_expression"])),
            // Brackets also index a string, a vector and a map.
            Construct::Array => {
                let mut arrays = source.nodes_of_kind(&["array_declarator", "new_declarator"]);
                arrays.retain(|&node| !is_parameter_of_main(source, node));
                Some(arrays.into_iter().map(line).collect())
            }
            other => CSyntax.lines_with(other, source),
        }
    }

    /// `vector<int> memo(MAX);` parses as a prototype, though `MAX` is a value and no type.
    fn globals<'a>(&self, source: &'a Source) -> Vec<Variable<'a>> {
        let mut globals = CSyntax.globals(source);
        let numbers = macros(source).into_iter().filter(|it| {
            it.body.first().is_some_and(|token| token.starts_with(|c: char| c.is_ascii_digit()))
        });
        let values: Vec<_> =
            numbers.map(|it| it.name).chain(globals.iter().map(|it| it.name)).collect();
        for node in top_level_declarations(source) {
            let constructed = Declared::all_in(node).into_iter().filter(|declared| {
                parameters_of(source, declared)
                    .iter()
                    .any(|&it| values.contains(&source.text_of(it)))
            });
            globals.extend(
                constructed.map(|it| Variable::new(source, it.name, is_const(source, node))),
            );
        }
        globals.sort_by_key(|global| global.line);
        globals
    }

    /// A constructor's name is its class's.
    fn chosen_names<'a>(&self, source: &'a Source) -> Vec<Variable<'a>> {
        let classes = source.nodes_of_kind(&["class_specifier", "struct_specifier"]);
        let classes: Vec<_> = classes.iter().filter_map(|&it| source.field(it, "name")).collect();
        let methods = self.functions(source).into_iter();
        let methods = methods.filter(|it| it.owner.is_some() && !it.is_implicit);
        let mut names = CSyntax.chosen_names(source);
        names.extend(methods.map(|it| Variable {
            name: it.name,
            line: it.line(),
            is_constant: false,
        }));
        names.retain(|it| !classes.contains(&it.name) && !it.name.starts_with("operator"));
        names
    }

    fn headers(&self, source: &Source) -> Vec<(usize, String)> {
        CSyntax.headers(source)
    }

    fn constants<'a>(&self, source: &'a Source) -> Vec<Constant<'a>> {
        let mut values = source.nodes_of_kind(&["init_declarator"]);
        values.retain(|node| node.parent().is_some_and(|it| is_const(source, it)));
        values
            .into_iter()
            .filter_map(|node| {
                Some(Constant::new(
                    source,
                    Declared::by(node)?.name,
                    node.child_by_field_name("value")?,
                ))
            })
            .collect()
    }

    fn definition(&self, name: &str, value: &str) -> String {
        CSyntax.definition(name, value)
    }

    fn blocks(&self) -> &'static [&'static str] {
        CSyntax.blocks()
    }

    fn is_preamble(&self, source: &Source, node: Node<'_>) -> bool {
        CSyntax.is_preamble(source, node)
            || node.kind() == "using_declaration"
            || source.text_of(node).starts_with("#pragma")
    }

    fn top_level_code<'a>(&self, source: &'a Source) -> Vec<Node<'a>> {
        CSyntax.top_level_code(source)
    }

    fn prototypes<'a>(&self, source: &'a Source) -> Vec<(&'a str, Node<'a>)> {
        let members =
            source.nodes_of_kind(&["field_declaration_list"]).into_iter().flat_map(statements);
        let members = members.filter(|node| node.kind().ends_with("declaration"));
        members.flat_map(|node| names_in(source, node)).chain(CSyntax.prototypes(source)).collect()
    }
}

fn is_parameter_of_main(source: &Source, node: Node<'_>) -> bool {
    ancestors(node).any(|around| {
        around.kind() == "function_declarator" && source.field(around, "declarator") == Some("main")
    })
}

struct Scope<'a> {
    source: &'a Source,
    functions: Vec<Function<'a>>,
    classes: BTreeMap<&'a str, &'a str>,
}

impl Scope<'_> {
    fn callee(&self, call: Node<'_>) -> Option<Callee> {
        let source = self.source;
        let function = call.child_by_field_name("function")?;
        let (written, receiver) = match function.child_by_field_name("argument") {
            Some(object) => (source.field(function, "field")?, Some(self.receiver(object))),
            None => (source.text_of(function), None),
        };
        let mut parts = written.split('<').next()?.rsplit("::").map(str::trim);
        let name = parts.next()?.to_owned();
        let qualifier =
            parts.next().filter(|it| !it.is_empty()).map(|it| Receiver::Named(it.to_owned()));
        let opened = self.owner_at(call).into_iter().chain(["std"]).map(String::from);
        Some(Callee {
            name,
            receiver: qualifier.or(receiver).unwrap_or_else(|| Receiver::Implied(opened.collect())),
            arguments: Some(statements(call.child_by_field_name("arguments")?).len()),
            at: call.start_byte(),
        })
    }

    fn owner_at(&self, node: Node<'_>) -> Option<&str> {
        let around =
            self.functions.iter().find(|it| it.node.byte_range().contains(&node.start_byte()));
        around.and_then(|function| function.owner).or(class_around(self.source, node))
    }

    fn receiver(&self, object: Node<'_>) -> Receiver {
        let name = self.source.field(object, "field").unwrap_or(self.source.text_of(object));
        let class =
            if name == "this" { self.owner_at(object) } else { self.classes.get(name).copied() };
        class.map_or(Receiver::Unknown, |class| Receiver::Named(class.to_owned()))
    }
}

/// The class that each variable is declared with. Where two share a name, the last counts.
fn classes(source: &Source) -> BTreeMap<&str, &str> {
    let mut classes = BTreeMap::new();
    for node in source.nodes_of_kind(&["declaration", "field_declaration", "parameter_declaration"])
    {
        let written = source.field(node, "type").unwrap_or("auto");
        let class =
            written.split('<').next().and_then(|it| it.rsplit("::").next()).unwrap_or(written);
        if class != "auto" && !class.ends_with("_ptr") {
            classes.extend(names_in(source, node).into_iter().map(|(name, _)| (name, class)));
        }
    }
    classes
}
