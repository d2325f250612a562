//! The file in which edits are looked for, and what it shows of each value's type.

use tree_sitter::Node;

use super::scope::{Scopes, Sort};
use crate::language::dialect::Dialect;
use crate::language::nodes::{COMPARISONS, operations, subscript};
use crate::language::source::Source;
use crate::text::pattern;

pub struct Code<'a> {
    pub source: &'a Source,
    pub dialect: &'a Dialect,
    pub scopes: Scopes<'a>,
}

impl Code<'_> {
    pub fn joins_text(&self, node: Node<'_>) -> bool {
        self.source.strings_in(node).iter().any(|(_, text)| text.len() != 1)
    }

    /// Whether there is a real number in it, as far as the file shows.
    pub fn is_real(&self, node: Node<'_>) -> bool {
        let real = pattern!(r"^(?:double|float|sqrt|pow|fabs|[0-9]*\..+|[0-9]+\.)$");
        let mut tokens = self.source.tokens_in(node).into_iter();
        tokens.any(|token| real.is_match(token.text) || self.scopes.is_real(token.text, token.at))
    }

    /// Whether it may be a number, as far as the file shows.
    pub fn is_numeric(&self, value: Node<'_>) -> bool {
        const NUMERIC: [&str; 9] = [
            "binary_expression",
            "binary_operator",
            "parenthesized_expression",
            "call_expression",
            "call",
            "method_invocation",
            "cast_expression",
            "field_access",
            "field_expression",
        ];
        if operations(value)
            .iter()
            .any(|operation| COMPARISONS.contains(&operation.operator.kind()))
        {
            return false;
        }
        if value.kind() == "identifier" {
            let used = self.scopes.used_by(self.source, value);
            return used.is_some_and(|variable| matches!(variable.sort, Sort::Whole | Sort::Real));
        }
        (NUMERIC.contains(&value.kind()) || subscript(value).is_some()) && !self.joins_text(value)
    }
}
