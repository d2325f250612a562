//! A copy of a program that logs the way that it takes, and how near each comparison came.
//!
//! Each line of the log has a site's number and the two values that were compared there. A value that
//! is no number is NaN, as is the first at a site that compares nothing. Only a site's first 40 visits
//! are logged.

use std::ops::Range;

use regex::Captures;
use tree_sitter::Node;

use super::dialect::Dialect;
use super::nodes::{COMPARISONS, Operation, code, is_number, is_pure, operations};
use super::source::{Source, ancestors, children};
use crate::text::pattern;

/// The file that it writes in its working folder.
pub const PROBE_LOG: &str = ".exerciser-probes";
/// It prints this many more decimals than the program does, which shows a tie in rounding.
pub const EXTRA_DECIMALS: usize = 7;

pub struct Probed {
    pub text: String,
    /// Whether it prints just what the program does.
    pub prints_alike: bool,
    /// For each site in turn, the code that runs only once it has been passed.
    pub sites: Vec<Range<usize>>,
}

/// Its sites are numbered from `first_site`.
pub fn with_probes(source: &Source, dialect: &Dialect, first_site: usize) -> Probed {
    let mut prober = Prober { source, dialect, first_site, sites: Vec::new(), edits: Vec::new() };
    for node in code(source).into_iter().filter(|&node| is_in_function(node) || !dialect.has_braces)
    {
        prober.probe_block(node);
        for operation in operations(node) {
            prober.probe_operation(node, operation);
        }
    }
    let [head, tail] = dialect.probe_code;
    let probed = source.edited(prober.edits);
    let precise = with_more_decimals(&probed);
    let text = format!("{head}\n{precise}\n{tail}");
    // Each Java file needs a class of its own.
    let text = text.replace("ExerciserProbes", &format!("ExerciserProbes{first_site}"));
    Probed { text, prints_alike: precise == probed, sites: prober.sites }
}

/// A probe cannot stand where C or Java needs a constant.
fn is_in_function(node: Node<'_>) -> bool {
    let mut around = ancestors(node).map(|it| it.kind());
    let place = around
        .find(|kind| kind.starts_with("preproc_") || is_function(kind) || *kind == "switch_label");
    place.is_some_and(is_function)
}

fn is_function(kind: &str) -> bool {
    ["function_definition", "method_declaration", "constructor_declaration"].contains(&kind)
}

fn with_more_decimals(text: &str) -> String {
    let precision = pattern!(r"([%:][-+ ,<>0-9]*\.)([0-9])(l?f)|(setprecision\()([0-9])(\))");
    let raised = precision.replace_all(text, |found: &Captures<'_>| {
        let (_, [before, decimals, after]) = found.extract();
        format!("{before}{}{after}", decimals.parse().unwrap_or(0) + EXTRA_DECIMALS)
    });
    raised.into_owned()
}

struct Prober<'a> {
    source: &'a Source,
    dialect: &'a Dialect,
    first_site: usize,
    sites: Vec<Range<usize>>,
    edits: Vec<(Range<usize>, String)>,
}

impl Prober<'_> {
    /// Adds a site, and gives the call of its probe.
    fn call(&mut self, guarded: Range<usize>, name: &str, arguments: &str) -> String {
        let site = self.first_site + self.sites.len();
        self.sites.push(guarded);
        format!("{}{name}({site}{arguments})", self.dialect.probe_prefix)
    }

    fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.edits.push((at..at, text.into()));
    }

    fn probe_block(&mut self, node: Node<'_>) {
        let Some(parent) = node.parent() else { return };
        let start = node.start_byte();
        match (node.kind(), parent.kind()) {
            (_, "switch_statement" | "match_statement" | "class_definition") => {}
            ("block", _) if !self.dialect.has_braces => {
                let before = self.source.text[..start].rsplit('\n').next().unwrap_or_default();
                let gap =
                    if before.trim().is_empty() { format!("\n{before}") } else { "; ".to_owned() };
                let call = self.call(node.byte_range(), "at", "");
                self.insert(start, call + &gap);
            }
            ("block" | "compound_statement", _) => {
                let call = self.call(node.byte_range(), "at", "");
                self.insert(start + 1, call + ";");
            }
            (":", "case_statement" | "switch_block_statement_group") => {
                let call = self.call(parent.byte_range(), "at", "");
                self.insert(node.end_byte(), call + ";");
            }
            _ if self.dialect.has_braces && is_bare_body(node, parent) => {
                let call = self.call(node.byte_range(), "at", "");
                self.insert(start, format!("{{{call};"));
                self.insert(node.end_byte(), "}");
            }
            _ => {}
        }
    }

    fn probe_operation(
        &mut self,
        node: Node<'_>,
        Operation { left, operator, right }: Operation<'_>,
    ) {
        let Self { source, dialect, .. } = *self;
        let [left_text, sign, right_text] = [left, operator, right].map(|it| source.text_of(it));
        if COMPARISONS.contains(&sign) && is_pure(source, node) {
            let call =
                self.call(node.byte_range(), "compared", &format!(", {left_text}, {right_text}"));
            self.wrap(node, format!("({call} {} ", dialect.and));
        } else if [dialect.and, dialect.or].contains(&sign) {
            let call = self.call(right.byte_range(), "at", "");
            self.wrap(right, format!("({call} {} ", dialect.and));
        } else if dialect.wraps_silently
            && is_pure(source, left)
            && !(is_number(left) && is_number(right))
        {
            let check = match sign {
                "+" | "+=" if source.strings_in(left).is_empty() => "plus",
                "*" | "*=" => "times",
                _ => return,
            };
            self.wrap(right, format!("{}{check}({left_text}, ", dialect.probe_prefix));
        }
    }

    fn wrap(&mut self, node: Node<'_>, opening: String) {
        self.insert(node.start_byte(), opening);
        self.insert(node.end_byte(), ")");
    }
}

/// A single statement under `if`, `else` or a loop.
fn is_bare_body(node: Node<'_>, parent: Node<'_>) -> bool {
    const BODIES: [&str; 3] = ["consequence", "alternative", "body"];
    let is_body = BODIES.iter().any(|field| parent.child_by_field_name(field) == Some(node))
        || parent.kind() == "else_clause" && children(parent).last() == Some(&node);
    is_body && node.kind().ends_with("_statement") && node.kind() != "if_statement"
}
