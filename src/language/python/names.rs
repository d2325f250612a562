//! What the names in a Python file stand for, as far as its source shows.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use tree_sitter::Node;

use crate::language::source::{Source, ancestors, children, line, statements};
use crate::language::syntax::{Callee, Receiver};

/// One name that an import brings in.
pub struct Import<'a> {
    pub line: usize,
    /// In full, such as `math.sqrt`. For `from math import *` it is `math.*`.
    pub path: String,
    /// What the file calls it.
    pub alias: &'a str,
    /// Whether it is carried out whenever the file is, and not within a function, an `if` or a `try`.
    pub is_certain: bool,
}

impl Import<'_> {
    /// For `a.b`, which may be a module or a name in one: `a/b.py`, `a.py`, and each `__init__.py`.
    pub fn files(&self) -> Vec<String> {
        let path = self.path.trim_end_matches(".*").trim_start_matches('.').replace('.', "/");
        let modules = Path::new(&path).ancestors().map(Path::to_string_lossy);
        let files = modules.flat_map(|module| match &*module {
            "" => vec!["__init__.py".to_owned()],
            module => vec![format!("{module}/__init__.py"), format!("{module}.py")],
        });
        files.collect()
    }
}

pub fn imports(source: &Source) -> Vec<Import<'_>> {
    let mut imports = Vec::new();
    for node in source.nodes_of_kind(&["import_statement", "import_from_statement"]) {
        let package =
            source.field(node, "module_name").map(|it| format!("{it}.")).unwrap_or_default();
        let is_certain = node.parent() == source.root();
        let mut names: Vec<_> = node.children_by_field_name("name", &mut node.walk()).collect();
        names.extend(children(node).into_iter().filter(|child| child.kind() == "wildcard_import"));
        for name in names {
            // `import a as b` has its name one level down.
            let own = source.field(name, "name").unwrap_or(source.text_of(name));
            let alias = source.field(name, "alias").unwrap_or(own);
            imports.push(Import {
                line: line(node),
                path: format!("{package}{own}"),
                alias,
                is_certain,
            });
        }
    }
    imports
}

/// The identifiers within `node` that are given a value, parameters included.
pub fn bound_in<'a>(source: &Source, node: Node<'a>) -> Vec<Node<'a>> {
    let mut identifiers = source.find_in(node, &["identifier"]);
    identifiers.retain(|&identifier| is_bound(identifier));
    identifiers
}

fn is_bound(mut name: Node<'_>) -> bool {
    while let Some(parent) = name.parent() {
        match parent.kind() {
            "pattern_list"
            | "tuple_pattern"
            | "list_pattern"
            | "list_splat_pattern"
            | "dictionary_splat_pattern"
            | "typed_parameter" => name = parent,
            "parameters" | "lambda_parameters" | "as_pattern_target" => return true,
            "assignment" | "augmented_assignment" | "for_statement" | "for_in_clause" => {
                return parent.child_by_field_name("left") == Some(name);
            }
            "named_expression" | "default_parameter" | "typed_default_parameter" => {
                return parent.child_by_field_name("name") == Some(name);
            }
            _ => return false,
        }
    }
    false
}

/// The name of the nearest class that `node` lies in.
fn class_around<'a>(source: &'a Source, node: Node<'_>) -> Option<&'a str> {
    source.field(ancestors(node).find(|around| around.kind() == "class_definition")?, "name")
}

pub struct Names<'a> {
    source: &'a Source,
    imports: Vec<Import<'a>>,
    variables: BTreeSet<&'a str>,
    /// For a variable or an attribute, where some assignment shows it.
    classes: BTreeMap<&'a str, &'a str>,
}

impl<'a> Names<'a> {
    pub fn of(source: &'a Source) -> Self {
        let bound = source.root().map(|root| bound_in(source, root)).unwrap_or_default();
        let assignments = source.nodes_of_kind(&["assignment"]).into_iter();
        let classes = assignments.filter_map(|node| {
            let class = class_of_value(source, node.child_by_field_name("right")?)?;
            Some((last_name(source.field(node, "left")?), class))
        });
        Self {
            source,
            imports: imports(source),
            variables: bound.into_iter().map(|name| source.text_of(name)).collect(),
            classes: classes.collect(),
        }
    }

    /// A function that is handed on, as in `map(int, words)`, is as good as called.
    pub fn callees(&self) -> Vec<Callee> {
        let mut callees = Vec::new();
        for node in self.source.nodes() {
            let handed_on = match node.kind() {
                "call" => {
                    let count = node.child_by_field_name("arguments").and_then(count_arguments);
                    callees.extend(
                        node.child_by_field_name("function").and_then(|it| self.callee(it, count)),
                    );
                    continue;
                }
                "argument_list" if !self.names_classes(node) => statements(node),
                "keyword_argument" => Vec::from_iter(node.child_by_field_name("value")),
                "assignment" => Vec::from_iter(node.child_by_field_name("right")),
                _ => continue,
            };
            let functions = handed_on.into_iter().filter(|&value| {
                value.kind() == "identifier" && !self.variables.contains(self.source.text_of(value))
            });
            callees.extend(functions.filter_map(|function| self.callee(function, None)));
        }
        callees
    }

    /// As in `isinstance(a, list)` and `class Stack(list)`.
    fn names_classes(&self, arguments: Node<'_>) -> bool {
        arguments
            .parent()
            .is_some_and(|it| self.source.field(it, "function").is_none_or(|it| it == "isinstance"))
    }

    fn callee(&self, function: Node<'_>, arguments: Option<usize>) -> Option<Callee> {
        let (name, receiver) = match function.kind() {
            "identifier" => self.bare(self.source.text_of(function)),
            "attribute" => (
                self.source.field(function, "attribute")?.to_owned(),
                self.receiver(function.child_by_field_name("object")?),
            ),
            _ => return None,
        };
        Some(Callee { name, receiver, arguments, at: function.start_byte() })
    }

    fn bare(&self, name: &str) -> (String, Receiver) {
        if let Some((module, own)) = self.imported_as(name).and_then(|path| path.rsplit_once('.')) {
            return (own.to_owned(), Receiver::Named(module.to_owned()));
        }
        let opened = self.imports.iter().filter_map(|import| import.path.strip_suffix(".*"));
        (name.to_owned(), Receiver::Implied(opened.map(String::from).collect()))
    }

    fn receiver(&self, object: Node<'_>) -> Receiver {
        let text = self.source.text_of(object);
        let class = match text {
            "self" | "cls" => class_around(self.source, object),
            "super()" => Some("super"),
            _ => class_of_value(self.source, object)
                .or_else(|| self.classes.get(last_name(text)).copied())
                .or_else(|| self.imported_as(text))
                .or_else(|| self.is_class_or_module(text).then_some(text)),
        };
        class.map_or(Receiver::Unknown, |class| Receiver::Named(class.to_owned()))
    }

    /// Such as `str`, `Account` or `os.path`.
    fn is_class_or_module(&self, text: &str) -> bool {
        let first = text.split('.').next().unwrap_or(text);
        text.chars().all(|c| c.is_alphanumeric() || "._".contains(c))
            && !self.variables.contains(first)
    }

    fn imported_as(&self, alias: &str) -> Option<&str> {
        self.imports.iter().find(|import| import.alias == alias).map(|import| &*import.path)
    }
}

/// `None` if some are unpacked.
fn count_arguments(list: Node<'_>) -> Option<usize> {
    let arguments = statements(list);
    let is_plain =
        list.kind() == "argument_list" && arguments.iter().all(|it| !it.kind().ends_with("splat"));
    is_plain.then_some(arguments.len())
}

fn class_of_value<'a>(source: &'a Source, value: Node<'_>) -> Option<&'a str> {
    match value.kind() {
        "list" | "list_comprehension" => Some("list"),
        "dictionary" | "dictionary_comprehension" => Some("dict"),
        "set" | "set_comprehension" => Some("set"),
        "string" => Some("str"),
        "call" => source.field(value, "function").map(last_name).filter(|class| {
            class.starts_with(char::is_uppercase)
                || ["list", "dict", "set", "str", "deque"].contains(class)
        }),
        _ => None,
    }
}

pub fn last_name(dotted: &str) -> &str {
    dotted.rsplit('.').next().unwrap_or(dotted)
}
