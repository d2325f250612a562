//! Declarators in C and C++, which wrap a name in its pointers, arrays and parameters.

use tree_sitter::Node;

use crate::language::source::statements;

/// The kinds of node that a declarator ends in.
const NAMES: [&str; 5] =
    ["identifier", "field_identifier", "qualified_identifier", "destructor_name", "operator_name"];

/// The name in a declarator, and what is said of it most directly.
pub struct Declared<'a> {
    pub name: Node<'a>,
    /// The innermost of the pointer, array and function declarators around the name.
    pub nearest: Option<Node<'a>>,
    /// Whether there is a pointer among them.
    pub has_pointer: bool,
}

impl<'a> Declared<'a> {
    pub fn by(mut declarator: Node<'a>) -> Option<Self> {
        let mut nearest = None;
        let mut has_pointer = false;
        while !NAMES.contains(&declarator.kind()) {
            if let "pointer_declarator" | "array_declarator" | "function_declarator" =
                declarator.kind()
            {
                nearest = Some(declarator);
            }
            has_pointer |= declarator.kind() == "pointer_declarator";
            let inner = declarator.child_by_field_name("declarator");
            declarator = inner.or_else(|| statements(declarator).first().copied())?;
        }
        Some(Self { name: declarator, nearest, has_pointer })
    }

    /// Every name that a declaration, a parameter or a function's definition introduces.
    pub fn all_in(node: Node<'a>) -> Vec<Self> {
        node.children_by_field_name("declarator", &mut node.walk()).filter_map(Self::by).collect()
    }

    /// Its parameter list, if it is a function. A pointer to a function is a variable.
    pub fn parameters(&self) -> Option<Node<'a>> {
        self.nearest?.child_by_field_name("parameters")
    }
}
