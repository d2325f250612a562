//! The parts of a parse that C, C++, Python and Java share, under whatever names their grammars have.

use tree_sitter::Node;

use super::source::{Source, ancestors, children, statements};
use crate::text::pattern;

pub const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

/// Two operands, and the sign or the word between them.
#[derive(Clone, Copy)]
pub struct Operation<'a> {
    pub left: Node<'a>,
    pub operator: Node<'a>,
    pub right: Node<'a>,
}

/// Python's `1 <= n <= 9` is two of them.
pub fn operations(node: Node<'_>) -> Vec<Operation<'_>> {
    const KINDS: [&str; 6] = [
        "binary_expression",
        "binary_operator",
        "boolean_operator",
        "comparison_operator",
        "assignment_expression",
        "augmented_assignment",
    ];
    if !KINDS.contains(&node.kind()) {
        return Vec::new();
    }
    let parts: Vec<_> = children(node).into_iter().filter(|it| !it.is_extra()).collect();
    let triples = parts.windows(3).step_by(2);
    triples.map(|it| Operation { left: it[0], operator: it[1], right: it[2] }).collect()
}

/// Every node that is run, which leaves out what is in comments and the text of strings.
pub fn code(source: &Source) -> Vec<Node<'_>> {
    const NOT_RUN: [&str; 8] = [
        "preproc_include",
        "import_statement",
        "import_from_statement",
        "template_argument_list",
        "assert_statement",
        "annotation",
        "decorator",
        "type",
    ];
    let enters = |node: Node<'_>| !NOT_RUN.contains(&node.kind()) && !is_main_guard(source, node);
    source.root().map(|root| source.walk(root, enters)).unwrap_or_default()
}

pub fn is_main_guard(source: &Source, node: Node<'_>) -> bool {
    node.kind() == "comparison_operator" && source.text_of(node).contains("__name__")
}

pub fn is_number(node: Node<'_>) -> bool {
    const KINDS: [&str; 5] = [
        "number_literal",
        "integer",
        "float",
        "decimal_integer_literal",
        "decimal_floating_point_literal",
    ];
    node.is_named() && KINDS.contains(&node.kind())
}

/// Whether working it out twice does no harm.
pub fn is_pure(source: &Source, node: Node<'_>) -> bool {
    let harmless = pattern!(
        r"^(?:len|strlen|strcmp|length|size|charAt|at|get|abs|fabs|ord|lower|upper|tolower|toupper|count|min|max|sum)$"
    );
    let has_effect = |it: Node<'_>| {
        it.kind().contains("assignment")
            || ["update_expression", "named_expression", ">>"].contains(&it.kind())
            || source
                .call(it)
                .is_some_and(|call| !harmless.is_match(call.name()) || call.callee.contains("cin"))
    };
    !source.walk(node, |_| true).into_iter().any(has_effect)
}

pub fn reads(source: &Source, node: Node<'_>) -> bool {
    let reading = pattern!(
        r"^(?:f?scanf|fgets|getchar|getc|fgetc|getline|cin|input|readline|readLine|stdin|(?:hasN|n)ext(?:Int|Line|Double|Long)?)$"
    );
    source.tokens_in(node).iter().any(|token| reading.is_match(token.text))
}

pub fn prints(source: &Source, node: Node<'_>) -> bool {
    let printing = pattern!(r"^(?:f?printf|f?puts|putchar|cout|cerr|print|println)$");
    source.tokens_in(node).iter().any(|token| printing.is_match(token.text))
}

/// The nearest statement that holds it.
pub fn statement_of(node: Node<'_>) -> Node<'_> {
    let is_statement =
        |it: &Node<'_>| it.kind().ends_with("statement") || it.kind().ends_with("declaration");
    ancestors(node).find(is_statement).unwrap_or(node)
}

/// The array and the index.
pub fn subscript(node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    ["subscript_expression", "array_access", "subscript"].contains(&node.kind()).then_some(())?;
    let [array, index] = statements(node)[..] else { return None };
    let is_list = index.kind() == "subscript_argument_list";
    Some((array, if is_list { index.named_child(0)? } else { index }))
}
