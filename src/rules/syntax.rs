//! Small questions about tree-sitter's nodes for C.

use tree_sitter::Node;

pub fn named_children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| child.kind() != "comment").collect()
}

pub fn line(node: Node<'_>) -> usize {
    node.start_position().row + 1
}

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
        while declarator.kind() != "identifier" {
            if let "pointer_declarator" | "array_declarator" | "function_declarator" =
                declarator.kind()
            {
                nearest = Some(declarator);
            }
            has_pointer |= declarator.kind() == "pointer_declarator";
            let inner = declarator.child_by_field_name("declarator");
            declarator = inner.or_else(|| named_children(declarator).first().copied())?;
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
