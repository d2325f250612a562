//! What a C or C++ file gives to the linker, and what it expects from other files.

use std::collections::BTreeSet;

use tree_sitter::Node;

use crate::language::source::{Source, children};

/// Nodes whose children are as much at the top of the file as they are.
const OPEN: [&str; 8] = [
    "translation_unit",
    "namespace_definition",
    "linkage_specification",
    "declaration_list",
    "preproc_if",
    "preproc_ifdef",
    "preproc_else",
    "preproc_elif",
];

#[derive(Default)]
pub struct Linkage {
    pub defined: BTreeSet<Symbol>,
    /// Its prototypes and its `extern` variables.
    declared: BTreeSet<Symbol>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symbol {
    name: String,
    /// The class or the namespace that is written before it, or else the class that it is declared in.
    owner: Option<String>,
    /// Those of its parameters, as they are written.
    types: Vec<String>,
}

impl Symbol {
    /// Whether this definition could be that of `declared`, however the types are spelt. A
    /// namespace is written before a definition, and not before its declaration.
    fn could_define(&self, declared: &Self) -> bool {
        self.name == declared.name && (declared.owner.is_none() || self.owner == declared.owner)
    }
}

impl Linkage {
    pub(super) fn of(source: &Source) -> Self {
        let mut linkage = Self::default();
        for node in
            source.nodes_of_kind(&["function_definition", "declaration", "field_declaration"])
        {
            linkage.add(source, node);
        }
        linkage
    }

    /// That of two sets of files together.
    pub fn and(mut self, other: Self) -> Self {
        self.defined.extend(other.defined);
        self.declared.extend(other.declared);
        self
    }

    fn add(&mut self, source: &Source, node: Node<'_>) {
        let is_at_top = node.parent().is_some_and(|parent| OPEN.contains(&parent.kind()));
        let is_static = has_storage(source, node, "static");
        for declarator in node.children_by_field_name("declarator", &mut node.walk()) {
            let (symbol, is_function) = symbol(source, declarator);
            let only_declares = match node.kind() {
                "function_definition" => false,
                "field_declaration" => is_function || is_static,
                _ => is_function || has_storage(source, node, "extern"),
            };
            if only_declares {
                let owner = class_around(source, node);
                self.declared.insert(Symbol { owner, ..symbol });
            } else if is_at_top && !is_static {
                self.defined.insert(symbol);
            }
        }
    }

    /// The names that this declares and does not define, and that `other` does define.
    pub fn wanted_from<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        let lacking = self.declared.iter().filter(|declared| {
            !self.defined.iter().any(|it| it.could_define(declared) && it.types == declared.types)
        });
        let wanted =
            lacking.filter(|declared| other.defined.iter().any(|it| it.could_define(declared)));
        wanted.map(|declared| declared.name.as_str())
    }

    pub fn clashes_with(&self, other: &Self) -> bool {
        !self.defined.is_disjoint(&other.defined)
    }
}

fn has_storage(source: &Source, declaration: Node<'_>, word: &str) -> bool {
    let mut parts = children(declaration).into_iter();
    parts.any(|part| part.kind() == "storage_class_specifier" && source.text_of(part) == word)
}

fn class_around(source: &Source, member: Node<'_>) -> Option<String> {
    let body = member.parent().filter(|parent| parent.kind() == "field_declaration_list")?;
    source.field(body.parent()?, "name").map(str::to_owned)
}

/// It also says whether that is a function.
fn symbol(source: &Source, mut declarator: Node<'_>) -> (Symbol, bool) {
    let mut parameters = None;
    while declarator.kind().ends_with("declarator") {
        parameters = declarator.child_by_field_name("parameters").or(parameters);
        // A reference's own declarator has no name in the grammar.
        let inner = declarator.child_by_field_name("declarator").or(declarator.named_child(0));
        let Some(inner) = inner else { break };
        declarator = inner;
    }
    let whole = source.text_of(declarator).replace(char::is_whitespace, "");
    let types = parameters.into_iter().flat_map(children).filter_map(|it| source.field(it, "type"));
    let types =
        types.filter(|&name| name != "void").map(|name| name.replace("std::", "")).collect();
    let mut parts = whole.rsplit("::").map(str::to_owned);
    let name = parts.next().unwrap_or_default();
    (Symbol { name, owner: parts.next(), types }, parameters.is_some())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Language;
    use crate::language::cpp::Cpp;

    /// What `first` wants from `second`, and whether the two clash.
    fn link(first: &str, second: &str) -> (Option<String>, bool) {
        let [first, second] =
            [first, second].map(|text| Linkage::of(&Source::new(text.as_bytes(), Cpp.grammar())));
        (first.wanted_from(&second).next().map(str::to_owned), first.clashes_with(&second))
    }

    #[test]
    fn a_file_is_wanted_for_what_another_only_declares() {
        for (first, second, name) in [
            ("int twice(int);", "int twice(int n) { return 2 * n; }", "twice"),
            ("char *name(void);", "char *name() { return 0; }", "name"),
            ("extern int total;", "int total = 0;", "total"),
            ("class A { int &top(); };", "int &A::top() {}", "top"),
            ("struct A { A(); };", "A::A() {}", "A"),
            ("namespace u { void f(); }", "namespace u { void f() {} }", "f"),
            ("int f(int); int f(double) {}", "int f(int) {}", "f"),
        ] {
            assert_eq!(link(first, second), (Some(name.to_owned()), false), "{second}");
        }
    }

    #[test]
    fn an_old_copy_or_a_stray_file_is_not() {
        assert_eq!(link("int f(); int f() {}", "int f() {}"), (None, true));
        assert_eq!(link("class A { void f(); }; void A::f() {}", "void B::f() {}"), (None, false));
        assert_eq!(link("int f(int); int f(int) {}", "int f(double) {}"), (None, false));
        assert_eq!(link("int f();", "static int f() {}"), (None, false));
        assert_eq!(link("int main() { int i; }", "int i;"), (None, false));
    }
}
