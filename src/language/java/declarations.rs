//! What a Java file declares and imports, and where its program starts.

use std::path::Path;

use tree_sitter::Node;

use crate::language::source::{Source, ancestors, children, line, statements};

pub const TYPES: [&str; 5] = [
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
    "annotation_type_declaration",
];

pub struct Type<'a> {
    pub name: &'a str,
    pub is_public: bool,
    extends: Option<&'a str>,
}

pub fn top_level_types(source: &Source) -> Vec<Type<'_>> {
    let declarations = source.root().map(children).unwrap_or_default();
    let types = declarations.into_iter().filter(|node| TYPES.contains(&node.kind()));
    types
        .filter_map(|node| {
            Some(Type {
                name: source.field(node, "name")?,
                is_public: has_modifier(node, "public"),
                extends: node
                    .child_by_field_name("superclass")
                    .and_then(|it| Some(source.text_of(it.named_child(0)?))),
            })
        })
        .collect()
}

pub fn has_modifier(declaration: Node<'_>, modifier: &str) -> bool {
    let lists = children(declaration).into_iter().filter(|child| child.kind() == "modifiers");
    lists.flat_map(children).any(|word| word.kind() == modifier)
}

pub fn in_package(source: &Source, class: &str) -> String {
    let declarations = source.root().map(children).unwrap_or_default();
    let package = declarations.into_iter().find(|node| node.kind() == "package_declaration");
    let Some(name) = package.and_then(|package| statements(package).pop()) else {
        return class.to_owned();
    };
    let name: String = source.tokens_in(name).iter().map(|token| token.text).collect();
    format!("{name}.{class}")
}

/// The methods that a program can start in, the usual kind first. Recent Java needs neither
/// `static` nor the arguments.
pub fn mains(source: &Source) -> Vec<Node<'_>> {
    let mut methods = source.nodes_of_kind(&["method_declaration"]);
    methods.retain(|&method| is_main(source, method));
    methods.sort_by_key(|&method| !has_modifier(method, "static"));
    methods
}

/// Whether one of [`mains`] will do for every version of Java.
pub fn is_usual_main(main: Node<'_>) -> bool {
    let parameters = main.child_by_field_name("parameters").map(statements).unwrap_or_default();
    let is_array = matches!(parameters[..], [only] if only.kind() == "spread_parameter"
        || children(only).iter().any(|part| matches!(part.kind(), "array_type" | "dimensions")));
    has_modifier(main, "public") && has_modifier(main, "static") && is_array
}

fn is_main(source: &Source, method: Node<'_>) -> bool {
    let parameters = method.child_by_field_name("parameters").map(statements).unwrap_or_default();
    let takes_arguments = match parameters[..] {
        [] => true,
        [only] => source.tokens_in(only).iter().any(|token| token.text == "String"),
        _ => false,
    };
    source.field(method, "name") == Some("main")
        && source.field(method, "type") == Some("void")
        && takes_arguments
}

pub fn classes_with_main(source: &Source) -> Vec<String> {
    mains(source).into_iter().filter_map(|main| owner(source, main)).collect()
}

/// `class` is looked for in `source`, and the classes that it extends in `all`.
pub fn has_or_inherits_main<'a>(
    mut class: &'a str,
    mut source: &'a Source,
    all: &[&'a Source],
) -> bool {
    // Classes that extend each other do not compile, and must not keep us here.
    const MOST_ANCESTORS: usize = 20;
    for _ in 0..MOST_ANCESTORS {
        if classes_with_main(source).iter().any(|other| other == class) {
            return true;
        }
        let Some(base) = declared_in(source, class).and_then(|it| it.extends) else { break };
        class = base.rsplit('.').next().unwrap_or(base);
        let Some(home) = all.iter().find(|other| declared_in(other, class).is_some()) else {
            break;
        };
        source = home;
    }
    false
}

fn declared_in<'a>(source: &'a Source, class: &str) -> Option<Type<'a>> {
    top_level_types(source).into_iter().find(|declared| declared.name == class)
}

/// The class around `method`, as `java` names it: `Outer$Inner`.
pub fn owner(source: &Source, method: Node<'_>) -> Option<String> {
    let around = ancestors(method);
    let types = around.filter(|node| TYPES.contains(&node.kind()));
    let mut names: Vec<_> = types.filter_map(|node| source.field(node, "name")).collect();
    names.reverse();
    (!names.is_empty()).then(|| names.join("$"))
}

pub fn stem(file: &str) -> &str {
    Path::new(file).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

/// The nearest class, interface or the like that `node` lies in.
pub fn type_around(node: Node<'_>) -> Option<Node<'_>> {
    ancestors(node).find(|around| TYPES.contains(&around.kind()))
}

pub struct Import {
    pub line: usize,
    /// Such as `java.util.*`.
    pub path: String,
    pub is_static: bool,
}

pub fn imports(source: &Source) -> Vec<Import> {
    let mut imports = Vec::new();
    for node in source.nodes_of_kind(&["import_declaration"]) {
        let tokens = source.tokens_in(node).into_iter().map(|token| token.text);
        imports.push(Import {
            line: line(node),
            path: tokens.filter(|token| !["import", "static", ";"].contains(token)).collect(),
            is_static: source.is_marked(node, "static"),
        });
    }
    imports
}

/// `List` for `java.util.List<String>`.
pub fn simple_name(class: &str) -> &str {
    class.split('<').next().and_then(|name| name.rsplit('.').next()).unwrap_or(class).trim()
}

/// The annotations on a declaration, by their simple names.
pub fn annotations<'a>(source: &'a Source, declaration: Node<'_>) -> Vec<&'a str> {
    let lists = children(declaration).into_iter().filter(|child| child.kind() == "modifiers");
    lists.flat_map(children).filter_map(|it| source.field(it, "name")).map(simple_name).collect()
}
