//! Which variables can be used at each place, and which of them could stand for another.

use std::ops::Range;

use tree_sitter::Node;

use crate::language::dialect::Dialect;
use crate::language::source::{Source, ancestors};
use crate::text::pattern;

/// With more in reach, only the nearest are tried.
const MOST_IN_REACH: usize = 16;

const DECLARATIONS: [&str; 7] = [
    "declaration",
    "parameter_declaration",
    "field_declaration",
    "local_variable_declaration",
    "formal_parameter",
    "enhanced_for_statement",
    "for_range_loop",
];

pub struct Scopes<'a>(Vec<Variable<'a>>);

pub struct Variable<'a> {
    pub name: &'a str,
    pub sort: Sort<'a>,
    /// The offset of its name where it is declared.
    declared_at: Option<usize>,
    reach: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sort<'a> {
    Whole,
    Real,
    /// A type, and how many arrays or pointers lead to it.
    Other(&'a str, usize),
}

impl<'a> Scopes<'a> {
    pub fn of(source: &'a Source, dialect: &Dialect) -> Self {
        if !dialect.has_braces {
            return Self(assigned(source));
        }
        let declarations = source.nodes_of_kind(&DECLARATIONS).into_iter();
        Self(declarations.flat_map(|declaration| declared(source, declaration)).collect())
    }

    /// The nearest come first, and hide any others of their names.
    pub fn at(&self, offset: usize) -> impl Iterator<Item = &Variable<'a>> {
        let mut seen = Vec::new();
        let in_reach = self.0.iter().rev().filter(move |variable| {
            let is_visible = variable.reach.contains(&offset) && !seen.contains(&variable.name);
            seen.extend(is_visible.then_some(variable.name));
            is_visible
        });
        in_reach.take(MOST_IN_REACH)
    }

    pub fn named(&self, name: &str, offset: usize) -> Option<&Variable<'a>> {
        self.0.iter().rfind(|variable| variable.name == name && variable.reach.contains(&offset))
    }

    pub fn is_real(&self, name: &str, offset: usize) -> bool {
        self.named(name, offset).is_some_and(|variable| match variable.sort {
            Sort::Other(element, _) => {
                sort_of(element.trim_end_matches(['[', ']']), 0) == Sort::Real
            }
            sort => sort == Sort::Real,
        })
    }

    /// `None` unless this node is a use of a variable.
    pub fn used_by(&self, source: &Source, node: Node<'_>) -> Option<&Variable<'a>> {
        (node.kind() == "identifier").then_some(())?;
        let at = node.start_byte();
        let is_label = source.text[..at].ends_with('.')
            || node.parent()?.child_by_field_name("name") == Some(node)
            || self.0.iter().any(|variable| variable.declared_at == Some(at));
        self.named(source.text_of(node), at).filter(|_| !is_label)
    }
}

fn sort_of(kind: &str, depth: usize) -> Sort<'_> {
    match (kind, depth) {
        ("float" | "double" | "long double", 0) => Sort::Real,
        (_, 0)
            if pattern!(r"^(?:(?:unsigned|signed|long|short|int|size_t)\s*)+$").is_match(kind) =>
        {
            Sort::Whole
        }
        _ => Sort::Other(kind, depth),
    }
}

fn declared<'a>(source: &'a Source, declaration: Node<'a>) -> Vec<Variable<'a>> {
    let around = match declaration.kind() {
        "enhanced_for_statement" | "for_range_loop" => Some(declaration),
        "parameter_declaration" | "formal_parameter" => ancestors(declaration).find(|around| {
            !around.kind().contains("parameter") && !around.kind().ends_with("declarator")
        }),
        _ => declaration.parent(),
    };
    let (Some(around), Some(kind)) = (around, source.field(declaration, "type")) else {
        return Vec::new();
    };
    let mut cursor = declaration.walk();
    let declarators = declaration.children_by_field_name("declarator", &mut cursor);
    let declarators = declarators.chain(declaration.child_by_field_name("name"));
    let variables = declarators.filter_map(name_and_depth).map(|(name, depth)| {
        let is_field = declaration.kind() == "field_declaration";
        let start = if is_field { around.start_byte() } else { name.end_byte() };
        Variable {
            name: source.text_of(name),
            sort: sort_of(kind, depth),
            declared_at: Some(name.start_byte()),
            reach: start..around.end_byte(),
        }
    });
    variables.collect()
}

/// `None` for a function.
fn name_and_depth(mut declarator: Node<'_>) -> Option<(Node<'_>, usize)> {
    let mut depth = 0;
    while !declarator.kind().ends_with("identifier") {
        match declarator.kind() {
            "function_declarator" => return None,
            "array_declarator" | "pointer_declarator" => depth += 1,
            _ => depth += usize::from(declarator.child_by_field_name("dimensions").is_some()),
        }
        declarator = declarator.child_by_field_name("declarator").or(declarator.named_child(0))?;
    }
    Some((declarator, depth))
}

/// Python declares nothing. A name that is ever indexed, measured or gone through holds a collection.
fn assigned(source: &Source) -> Vec<Variable<'_>> {
    let mut variables: Vec<Variable<'_>> = Vec::new();
    let mut collections = Vec::new();
    for node in source.nodes_of_kind(&["identifier"]) {
        let Some(parent) = node.parent() else { continue };
        let name = source.text_of(node);
        let is = |field| parent.child_by_field_name(field) == Some(node);
        let is_parameter = parent.kind().contains("parameter");
        let is_target = match parent.kind() {
            "assignment" | "for_statement" | "for_in_clause" => is("left"),
            kind => kind.contains("pattern") || is_parameter,
        };
        let is_collection = match parent.kind() {
            "subscript" => is("value"),
            "attribute" => is("object"),
            "assignment" => source
                .field(parent, "right")
                .is_some_and(|value| is("left") && value.starts_with(['[', '{'])),
            "for_statement" | "for_in_clause" => is("right"),
            _ => source.text[..node.start_byte()].ends_with("len("),
        };
        collections.extend(is_collection.then_some(name));
        let function = ancestors(node).find(|around| around.kind() == "function_definition");
        let reach = function.map_or(0..source.text.len(), |function| function.byte_range());
        if is_target && !variables.iter().any(|known| known.name == name && known.reach == reach) {
            let declared_at = is_parameter.then(|| node.start_byte());
            variables.push(Variable { name, sort: Sort::Whole, declared_at, reach });
        }
    }
    for variable in variables.iter_mut().filter(|variable| collections.contains(&variable.name)) {
        variable.sort = Sort::Other("", 1);
    }
    variables
}
