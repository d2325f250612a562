//! The text in a program's string literals, and what the source shows of when each is printed.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::nodes::{is_main_guard, prints, reads, statement_of};
use super::parsed::Parsed;
use super::source::{Source, ancestors, statements, unquoted};
use super::syntax::Function;
use crate::judge::{Literal, When};
use crate::text::pattern;

/// A message in a function is followed up through so many callers.
const MOST_CALLERS: usize = 4;
/// No beginner's program is larger or deeper, and the search takes time by both.
const LARGEST: usize = 200_000;
const DEEPEST: usize = 100;

/// It is empty in a language that we cannot follow, or that prints words without quotes.
pub fn messages(parsed: &Parsed) -> Vec<Literal> {
    let source = &parsed.source;
    let is_readable = source.text.len() <= LARGEST && !source.is_deeper_than(DEEPEST);
    let Some(syntax) = parsed.language.syntax().filter(|_| is_readable) else { return Vec::new() };
    let functions = syntax.functions(source);
    let readers =
        functions.iter().filter(|function| function.name != "main" && reads(source, function.node));
    let flow = Flow {
        source,
        readers: readers.map(|function| function.name).collect(),
        functions: &functions,
    };
    let mut all = Literal::TRUTHS.map(|truth| (truth.to_owned(), When::Conditional)).to_vec();
    for node in source
        .root()
        .map(|root| source.walk(root, |node| !source.is_literal(node)))
        .unwrap_or_default()
    {
        if source.is_literal(node) && !parsed.is_comment(statement_of(node)) {
            let when = flow.when(node);
            let pieces = pieces(unquoted(source.text_of(node)));
            // A letter beside a placeholder, as in `%dF`, is a word and no value.
            let is_beside_a_value = pieces.iter().any(|piece| piece.len() > 1) && pieces.len() > 1;
            let as_word = |piece: String| match piece.trim() {
                letter
                    if is_beside_a_value
                        && letter.len() == 1
                        && letter.starts_with(char::is_alphabetic) =>
                {
                    format!(" {letter} ")
                }
                _ => piece,
            };
            all.extend(pieces.iter().cloned().map(|piece| (as_word(piece), when)));
        }
    }
    // Those in macros, and those within another's braces.
    let nested = pattern!(
        r#"\{[^{}'"]*'([^']*)'(?:[^{}'"]*'([^']*)')?|\{[^{}'"]*"([^"]*)"(?:[^{}'"]*"([^"]*)")?"#
    );
    for (_, string) in source.strings() {
        let inner = nested
            .captures_iter(string)
            .flat_map(|found| found.iter().skip(1).flatten().collect::<Vec<_>>());
        all.extend(inner.map(|text| (text.as_str().to_owned(), When::Conditional)));
        let unknown: Vec<_> = pieces(string)
            .into_iter()
            .filter(|piece| all.iter().all(|(known, _)| known != piece))
            .collect();
        all.extend(unknown.into_iter().map(|piece| (piece, When::Unknown)));
    }
    all.into_iter().map(|(text, when)| Literal { text, when }).collect()
}

/// The stretches of a string that are printed as they stand. Each lies within one line, and between values:
/// `"Sum: %d\nBye"` has `Sum: `, `\n` and `Bye`.
pub fn pieces(string: &str) -> Vec<String> {
    let value = pattern!(
        r"%[-+#0-9.,*]*[hlzjL]*[a-zA-Z]|\$?\{[^{}]*\}|\$[A-Za-z_]\w*|\\(?:033|x1[bB]|u001[bB]|e)\[[0-9;]*[A-Za-z]"
    );
    let string = string.replace("%%", r"\%");
    let mut pieces = Vec::new();
    let mut done = 0;
    for found in value.find_iter(&string).filter(|found| {
        !string[..found.start()].ends_with('\\') || !found.as_str().starts_with('%')
    }) {
        pieces.push(&string[done..found.start()]);
        // Python prints the `$` of `${price}`, and JavaScript does not.
        pieces.extend(found.as_str().starts_with("${").then_some("$"));
        done = found.end();
    }
    pieces.push(&string[done..]);
    let unescaped: Vec<_> = pieces.into_iter().map(unescaped).collect();
    unescaped.iter().flat_map(|piece| piece.split_inclusive('\n')).map(str::to_owned).collect()
}

fn unescaped(text: &str) -> String {
    let escape = pattern!(r"(?s)\\(?:u([0-9a-fA-F]{4})|(.))");
    let meaning = |found: &regex::Captures<'_>| match (
        found.get(1),
        found.get(2).map(|letter| letter.as_str()),
    ) {
        (Some(code), _) => u32::from_str_radix(code.as_str(), 16)
            .ok()
            .and_then(char::from_u32)
            .into_iter()
            .collect(),
        (_, Some("n")) => "\n".to_owned(),
        (_, Some("r")) => "\r".to_owned(),
        (_, Some("t")) => "\t".to_owned(),
        (_, Some("\n")) => String::new(),
        (_, other) => other.unwrap_or_default().to_owned(),
    };
    escape.replace_all(text, meaning).into_owned()
}

struct Flow<'a> {
    source: &'a Source,
    functions: &'a [Function<'a>],
    /// The names of those that read input.
    readers: BTreeSet<&'a str>,
}

impl Flow<'_> {
    fn when(&self, literal: Node<'_>) -> When {
        let statement = statement_of(literal);
        let is_simple = !is_branch(statement)
            && !statement.kind().contains("while")
            && !statement.kind().starts_with("for");
        let is_shown = is_simple && (prints(self.source, statement) || self.reads(statement));
        let is_chosen = ancestors(literal).take_while(|node| *node != statement).any(is_branch);
        let next = statement
            .next_named_sibling()
            .filter(|next| !is_branch(*next) && !prints(self.source, *next));
        let asks = is_shown && (self.reads(statement) || next.is_some_and(|next| self.reads(next)));
        match is_shown {
            _ if is_chosen => When::Conditional,
            _ if asks => When::Always,
            _ if is_simple && self.is_conditional(statement, MOST_CALLERS) => When::Conditional,
            true => When::Always,
            false => When::Unknown,
        }
    }

    fn reads(&self, node: Node<'_>) -> bool {
        let mut calls = self.source.calls_in(node).into_iter();
        reads(self.source, node) || calls.any(|call| self.readers.contains(call.name()))
    }

    /// Whether the program chooses, after its last read, whether to get here.
    fn is_conditional(&self, start: Node<'_>, callers: usize) -> bool {
        let mut node = start;
        while let Some(parent) = node.parent() {
            if let Some(function) = self.functions.iter().find(|function| function.node == node) {
                let calls = self.source.calls();
                let mut calls = calls.iter().filter(|call| call.name() == function.name);
                return callers > 0
                    && calls.any(|call| self.is_conditional(call.node, callers - 1));
            }
            let is_block = pattern!(
                "^(?:block|compound_statement|module|case_statement|switch_block_statement_group)$"
            );
            let siblings =
                if is_block.is_match(parent.kind()) { statements(parent) } else { Vec::new() };
            for earlier in siblings
                .into_iter()
                .take_while(|&sibling| sibling != node)
                .collect::<Vec<_>>()
                .into_iter()
                .rev()
            {
                match self.source.walk(earlier, |_| true).iter().any(|&inner| self.leaves(inner)) {
                    _ if earlier.kind().ends_with("definition") => {}
                    _ if self.reads(earlier) => return false,
                    true if is_branch(earlier) || self.returns_within(earlier) => return true,
                    _ => {}
                }
            }
            let is_guard = parent
                .child_by_field_name("condition")
                .is_some_and(|test| is_main_guard(self.source, test));
            if is_branch(parent) && !is_guard {
                return true;
            }
            node = parent;
        }
        false
    }

    fn leaves(&self, node: Node<'_>) -> bool {
        ["break_statement", "continue_statement"].contains(&node.kind()) || self.returns(node)
    }

    fn returns(&self, node: Node<'_>) -> bool {
        node.kind() == "return_statement"
            || self.source.call(node).is_some_and(|call| ["exit", "quit"].contains(&call.name()))
    }

    /// A `break` within a loop comes out just after it, and a `return` does not.
    fn returns_within(&self, node: Node<'_>) -> bool {
        self.source.walk(node, |_| true).into_iter().any(|inner| self.returns(inner))
    }
}

fn is_branch(node: Node<'_>) -> bool {
    pattern!("^(?:if_statement|(?:else|elif|except|catch|case)_clause|(?:switch|match|case)_statement|switch_expression|(?:conditional|ternary)_expression)$")
        .is_match(node.kind())
}
