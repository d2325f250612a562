//! A function's outline, by which two versions of it are compared.
//!
//! It leaves out what cannot matter: layout, comments,
//! the signature, extra braces and parentheses, the names of macros and local variables, `false`
//! for `0`, zero as a first value, and a last `return 0`.

use std::collections::BTreeMap;

use tree_sitter::Node;

use super::c::declared::Declared;
use super::parsed::Parsed;
use super::source::{children, line, statements, unquoted};
use super::syntax::Function;

/// Each word, with its line. A call of one of the functions that it `may_call` is left out.
pub fn outline<'a>(
    file: &'a Parsed,
    function: &Function<'a>,
    macros: &'a BTreeMap<&str, Vec<&str>>,
    may_call: &'a [String],
) -> Vec<(String, usize)> {
    Outline::of(file, function, macros, may_call)
}

struct Outline<'a> {
    file: &'a Parsed,
    macros: &'a BTreeMap<&'a str, Vec<&'a str>>,
    may_call: &'a [String],
    /// The type and shape of each local variable, which stands in for its name.
    locals: BTreeMap<&'a str, String>,
    /// Local variables in the order of their first use.
    used: Vec<&'a str>,
    /// Each word, with its line.
    words: Vec<(String, usize)>,
}

impl<'a> Outline<'a> {
    fn of(
        file: &'a Parsed,
        function: &Function<'a>,
        macros: &'a BTreeMap<&str, Vec<&str>>,
        may_call: &'a [String],
    ) -> Vec<(String, usize)> {
        let mut outline = Self {
            file,
            macros,
            may_call,
            locals: BTreeMap::new(),
            used: Vec::new(),
            words: Vec::new(),
        };
        // Parameters are named by their places.
        let declared = Declared::all_in(function.node).pop();
        let parameters =
            declared.as_ref().and_then(Declared::parameters).map(statements).unwrap_or_default();
        for (place, parameter) in parameters.into_iter().flat_map(Declared::all_in).enumerate() {
            outline
                .locals
                .insert(file.source.text_of(parameter.name), format!("parameter {place}"));
        }
        // Other languages' declarations stay in the outline, and so show the type.
        if let Some(syntax) = file.language.syntax().filter(|_| declared.is_none()) {
            let names = syntax.chosen_names(&file.source).into_iter();
            let own = names.filter(|it| function.has_line(it.line) && it.name != function.name);
            outline.locals.extend(own.map(|it| (it.name, "local".to_owned())));
        }
        if let Some(body) = function.node.child_by_field_name("body") {
            outline.add(body);
        }
        let mut words = outline.words;
        let last_words = words.iter().rev().map(|(word, _)| word.as_str());
        if function.name == "main" && last_words.take(3).eq([";", "0", "return"]) {
            words.truncate(words.len() - 3);
        }
        words
    }

    fn say(&mut self, word: impl Into<String>, node: Node<'_>) {
        self.words.push((word.into(), line(node)));
    }

    fn add(&mut self, node: Node<'a>) {
        match node.kind() {
            _ if self.file.is_comment(node) => {}
            _ if self.file.source.is_literal(node) => {
                self.say(format!("'{}'", unquoted(self.file.source.text_of(node))), node);
            }
            "block" | "compound_statement" | "parenthesized_expression" => {
                for child in statements(node) {
                    self.add(child);
                }
            }
            "expression_statement"
                if statements(node).iter().all(|&child| self.is_allowed_call(child)) => {}
            "declaration" => self.declare(node),
            "binary_expression" | "unary_expression" => match self.negated(node) {
                Some(operand) => self.enclose("not", &[operand], node),
                None => self.enclose("", &children(node), node),
            },
            _ if node.child_count() == 0 => {
                let word = self.word(self.file.source.text_of(node));
                self.say(word, node);
            }
            _ => {
                for child in children(node) {
                    // A body is enclosed whether or not it has braces, so that its extent counts.
                    if is_body(child, node) {
                        self.enclose("", &[child], child);
                    } else {
                        self.add(child);
                    }
                }
            }
        }
    }

    fn enclose(&mut self, label: &str, nodes: &[Node<'a>], whole: Node<'a>) {
        self.say(format!("{label}("), whole);
        for &node in nodes {
            self.add(node);
        }
        self.words.push((")".to_owned(), whole.end_position().row + 1));
    }

    /// A declaration shows only where its variables are used, so that it may be split or moved.
    fn declare(&mut self, node: Node<'a>) {
        let kind =
            node.child_by_field_name("type").map_or("", |kind| self.file.source.text_of(kind));
        for declarator in node.children_by_field_name("declarator", &mut node.walk()) {
            let Some(declared) = Declared::by(declarator) else { continue };
            if declared.parameters().is_some() {
                continue;
            }
            let name = self.file.source.text_of(declared.name);
            let value = declarator.child_by_field_name("value");
            let bare =
                value.and(declarator.child_by_field_name("declarator")).unwrap_or(declarator);
            let shape =
                self.file.source.tokens_in(bare).into_iter().filter(|token| token.text != name);
            let shape: String = shape.map(|token| self.constant(token.text)).collect();
            self.locals.insert(name, format!("{}{shape}", self.constant(kind)));
            if let Some(value) = value
                && !self.is_all_zeros(value)
            {
                self.enclose("first value", &[declared.name, value], declarator);
            }
        }
    }

    /// Whether a first value is such as `0`, `false` or `{0}`.
    fn is_all_zeros(&self, value: Node<'a>) -> bool {
        self.file
            .source
            .tokens_in(value)
            .iter()
            .all(|token| "{0}".contains(&self.constant(token.text)))
    }

    fn stands_for(&self, node: Node<'_>, value: &str) -> bool {
        self.constant(self.file.source.text_of(node)) == value
    }

    fn is_allowed_call(&self, expression: Node<'_>) -> bool {
        let call = self.file.source.call(expression);
        call.is_some_and(|call| {
            self.may_call.iter().any(|name| name == call.callee || name == call.name())
        })
    }

    /// `x`, if `node` is `!x`, `x == 0`, `0 == x` or `x != 1`.
    fn negated(&self, node: Node<'a>) -> Option<Node<'a>> {
        let field = |name| node.child_by_field_name(name);
        match field("operator")?.kind() {
            "!" => field("argument"),
            "==" if self.stands_for(field("right")?, "0") => field("left"),
            "!=" if self.stands_for(field("right")?, "1") => field("left"),
            "==" if self.stands_for(field("left")?, "0") => field("right"),
            _ => None,
        }
    }

    fn word(&mut self, text: &'a str) -> String {
        let Some(shape) = self.locals.get(text) else { return self.constant(text) };
        if !self.used.contains(&text) {
            self.used.push(text);
        }
        format!("{shape} #{}", self.used.iter().take_while(|&&name| name != text).count())
    }

    /// What a name for a constant stands for. Any other token stands for itself.
    fn constant(&self, text: &str) -> String {
        const LONGEST_CHAIN: usize = 8;
        let mut text = text.to_owned();
        for _ in 0..LONGEST_CHAIN {
            let Some(body) = self.macros.get(text.as_str()) else { break };
            text = body.concat().replace(['(', ')'], "");
        }
        match text.as_str() {
            "false" | "FALSE" | "False" | "EXIT_SUCCESS" => "0".to_owned(),
            "true" | "TRUE" | "True" => "1".to_owned(),
            _ => text,
        }
    }
}

/// Whether `child` is the body of a loop, or a branch of an `if`.
fn is_body(child: Node<'_>, parent: Node<'_>) -> bool {
    child.kind() == "else_clause"
        || ["body", "consequence", "alternative"]
            .iter()
            .any(|field| parent.child_by_field_name(field) == Some(child))
}
