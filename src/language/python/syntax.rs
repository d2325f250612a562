//! Python's parse as source rules see it.

use tree_sitter::Node;

use super::names::{Names, bound_in, imports};
use crate::language::source::{Source, ancestors, children, line, statements};
use crate::language::syntax::{
    Callee, Constant, Construct, Function, Syntax, Variable, lines_with_kind,
};

pub struct PythonSyntax;

const COMPREHENSIONS: [&str; 4] =
    ["list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression"];

impl Syntax for PythonSyntax {
    fn functions<'a>(&self, source: &'a Source) -> Vec<Function<'a>> {
        let definitions = source.nodes_of_kind(&["function_definition"]);
        definitions.into_iter().filter_map(|node| function(source, node)).collect()
    }

    fn callees(&self, source: &Source) -> Vec<Callee> {
        Names::of(source).callees()
    }

    fn lines_with(&self, construct: Construct, source: &Source) -> Option<Vec<usize>> {
        let kinds: &[&str] = match construct {
            Construct::Goto | Construct::Do | Construct::Struct | Construct::Static => return None,
            Construct::For => &["for_statement", "for_in_clause"],
            Construct::While => &["while_statement"],
            Construct::Switch => &["match_statement"],
            Construct::Ternary => &["conditional_expression"],
            Construct::Comprehension => &COMPREHENSIONS,
            Construct::Lambda => &["lambda"],
            Construct::Array => {
                let made = source.calls().into_iter().filter(|call| call.callee == "list");
                let written = lines_with_kind(source, &["list", "list_comprehension"]);
                return Some(written.into_iter().chain(made.map(|call| line(call.node))).collect());
            }
            keyword => return Some(keyword.by_keyword(source)),
        };
        Some(lines_with_kind(source, kinds))
    }

    fn name_of(&self, construct: Construct) -> String {
        match construct {
            Construct::Ternary => "`... if ... else ...`".to_owned(),
            Construct::Array => "a list".to_owned(),
            Construct::Switch => "`match`".to_owned(),
            other => other.usual_name(),
        }
    }

    /// Those that a function rebinds. A script has nowhere but its top level for its other variables.
    fn globals<'a>(&self, source: &'a Source) -> Vec<Variable<'a>> {
        let mut globals = Vec::new();
        for statement in source.nodes_of_kind(&["global_statement"]) {
            let Some(function) = function_around(statement) else { continue };
            let bound: Vec<_> =
                bound_in(source, function).into_iter().map(|it| source.text_of(it)).collect();
            let rebound = statements(statement)
                .into_iter()
                .filter(|&name| bound.contains(&source.text_of(name)));
            globals.extend(rebound.map(|name| Variable::new(source, name, false)));
        }
        globals
    }

    /// Underscores in front mark a name as private or special, and any name may be a constant's.
    fn chosen_names<'a>(&self, source: &'a Source) -> Vec<Variable<'a>> {
        let mut names = source.root().map(|root| bound_in(source, root)).unwrap_or_default();
        let functions = source.nodes_of_kind(&["function_definition"]).into_iter();
        names.extend(functions.filter_map(|node| node.child_by_field_name("name")));
        names.sort_by_key(Node::start_byte);
        let names = names.into_iter().map(|name| Variable::new(source, name, true));
        names
            .filter(|it| !it.name.ends_with("__"))
            .map(|it| Variable { name: it.name.trim_start_matches('_'), ..it })
            .collect()
    }

    fn headers(&self, source: &Source) -> Vec<(usize, String)> {
        let mut paths: Vec<_> = imports(source).into_iter().map(|it| (it.line, it.path)).collect();
        for call in
            source.calls().iter().filter(|it| ["__import__", "import_module"].contains(&it.name()))
        {
            paths.extend(call.first_string().map(|path| (line(call.node), path.to_owned())));
        }
        let mut headers = Vec::new();
        for (line, path) in paths {
            let ends = path.match_indices('.').map(|(at, _)| at).chain([path.len()]);
            headers.extend(ends.map(|end| (line, path[..end].to_owned())));
        }
        headers
    }

    fn constants<'a>(&self, source: &'a Source) -> Vec<Constant<'a>> {
        let assignments = source.nodes_of_kind(&["assignment"]).into_iter();
        assignments
            .filter(|&node| function_around(node).is_none())
            .filter_map(|node| {
                Some(Constant::new(
                    source,
                    node.child_by_field_name("left")?,
                    node.child_by_field_name("right")?,
                ))
            })
            .collect()
    }

    fn definition(&self, name: &str, value: &str) -> String {
        format!("{name} = {}", if value.is_empty() { "..." } else { value })
    }

    fn blocks(&self) -> &'static [&'static str] {
        &["block"]
    }

    fn is_preamble(&self, _: &Source, node: Node<'_>) -> bool {
        node.kind().contains("import_")
    }

    fn is_docstring(&self, node: Node<'_>) -> bool {
        node.kind() == "expression_statement"
            && matches!(statements(node)[..], [only] if only.kind().ends_with("string"))
    }

    fn top_level_code<'a>(&self, source: &'a Source) -> Vec<Node<'a>> {
        let mut code = source.root().map(statements).unwrap_or_default();
        code.retain(|&node| {
            !node.kind().ends_with("_definition")
                && !self.is_preamble(source, node)
                && !self.is_docstring(node)
        });
        code
    }

    fn is_built_in_type(&self, name: &str) -> bool {
        ["list", "str", "dict", "set"].contains(&name)
    }
}

/// The decorators of a function or a class, each without its `@`.
pub fn decorators(definition: Node<'_>) -> Vec<Node<'_>> {
    let all = children(with_decorators(definition)).into_iter();
    all.filter(|node| node.kind() == "decorator").filter_map(|node| node.named_child(0)).collect()
}

/// A function or a class, with its decorators.
pub fn with_decorators(definition: Node<'_>) -> Node<'_> {
    definition.parent().filter(|it| it.kind() == "decorated_definition").unwrap_or(definition)
}

fn function<'a>(source: &'a Source, node: Node<'a>) -> Option<Function<'a>> {
    let name = source.field(node, "name")?;
    let scope =
        ancestors(node).find(|it| matches!(it.kind(), "class_definition" | "function_definition"));
    let owner =
        scope.filter(|it| it.kind() == "class_definition").and_then(|it| source.field(it, "name"));
    let is_static = decorators(node).into_iter().any(|it| source.text_of(it) == "staticmethod");
    let mut parameters = statements(node.child_by_field_name("parameters")?);
    parameters.retain(|parameter| !parameter.kind().ends_with("separator"));
    if owner.is_some() && !is_static && !parameters.is_empty() {
        parameters.remove(0);
    }
    let takes_any = parameters.iter().any(|&it| source.text_of(it).starts_with('*'));
    let needed = parameters.iter().filter(|it| !it.kind().contains("default"));
    Some(Function {
        name,
        owner,
        node,
        whole: with_decorators(node),
        parameters: parameters.len(),
        accepts: if takes_any { 0..=usize::MAX } else { needed.count()..=parameters.len() },
        returns_value: returns_value(source, node),
        is_implicit: name.ends_with("__"),
    })
}

fn returns_value(source: &Source, function: Node<'_>) -> bool {
    let exits = source.find_in(function, &["return_statement", "yield"]).into_iter();
    let mut own = exits.filter(|&exit| function_around(exit) == Some(function));
    own.any(|exit| statements(exit).iter().any(|value| value.kind() != "none"))
}

fn function_around(node: Node<'_>) -> Option<Node<'_>> {
    ancestors(node).find(|around| around.kind() == "function_definition")
}
