//! Turning a fact's pattern into one that ignores letter case and spacing.

use std::sync::{Arc, OnceLock};

use regex::{Regex, RegexBuilder};
use regex_syntax::ast::parse::Parser;
use regex_syntax::ast::{Ast, Concat, Span};
use regex_syntax::hir::translate::TranslatorBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};

/// Any amount of space within a line, or none.
const GAP: &str = r"[ \t\r\u{a0}]*";
/// A pattern of up to this [`size`] is sure to compile.
const SMALL: usize = 10_000;

/// It is compiled when it is first needed, which for a right program may be never.
#[derive(Debug, Clone)]
pub struct Pattern {
    source: String,
    regex: Arc<OnceLock<Regex>>,
}

impl Pattern {
    /// Each space in `pattern` becomes a gap, and a gap is allowed between any two of its parts,
    /// except within a word. None is allowed inside a repetition, so `\d+` stays one number.
    ///
    /// `total: (\d+)` then matches `TOTAL :7`, and not `to tal: 7`.
    pub fn new(pattern: &str) -> Result<Self, String> {
        let mut tree = parse(pattern)?;
        loosen(&mut tree, &parse(GAP)?);
        let source = tree.to_string();
        let mut translator =
            TranslatorBuilder::new().case_insensitive(true).multi_line(true).build();
        let meaning = translator.translate(&source, &parse(&source)?);
        let is_small = meaning.is_ok_and(|meaning| size(&meaning) <= SMALL);
        let regex = if is_small { OnceLock::new() } else { compile(&source)?.into() };
        Ok(Self { source, regex: regex.into() })
    }

    pub fn regex(&self) -> &Regex {
        self.regex.get_or_init(|| compile(&self.source).expect("it is valid and small"))
    }
}

fn parse(source: &str) -> Result<Ast, String> {
    Parser::new().parse(source).map_err(|error| error.kind().to_string())
}

fn compile(source: &str) -> Result<Regex, String> {
    RegexBuilder::new(source).case_insensitive(true).multi_line(true).build().map_err(|error| {
        // The full error would quote the loosened pattern, which its author has never seen.
        error.to_string().lines().last().unwrap_or_default().replace("error: ", "")
    })
}

/// Roughly how many states it compiles to.
fn size(pattern: &Hir) -> usize {
    let (own, copies) = match pattern.kind() {
        HirKind::Literal(literal) => (literal.0.len(), 1),
        HirKind::Class(Class::Unicode(class)) => (class.ranges().len() + 10, 1),
        HirKind::Class(Class::Bytes(class)) => (class.ranges().len() + 1, 1),
        HirKind::Repetition(repetition) => (1, repetition.max.unwrap_or(repetition.min).max(1)),
        _ => (1, 1),
    };
    let parts = pattern.kind().subs().iter().map(size);
    parts.fold(own, usize::saturating_add).saturating_mul(copies as usize)
}

/// Allows gaps throughout `tree`: `a b|c` becomes `a`, a gap and `b`, or else `c`.
fn loosen(tree: &mut Ast, gap: &Ast) {
    match tree {
        _ if is_space(tree) => *tree = gap.clone(),
        Ast::Group(group) => loosen(&mut group.ast, gap),
        Ast::Repetition(repetition) => loosen(&mut repetition.ast, gap),
        Ast::Alternation(choice) => {
            for part in &mut choice.asts {
                loosen(part, gap);
            }
        }
        Ast::Concat(sequence) => *tree = with_gaps(&sequence.asts, sequence.span, gap),
        _ => {}
    }
}

/// Puts a gap between the parts of a sequence: `ab:` gets one before the colon, and none in `ab`.
fn with_gaps(parts: &[Ast], span: Span, gap: &Ast) -> Ast {
    let mut asts = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        if index > 0 && needs_gap(&parts[index - 1], part) {
            asts.push(gap.clone());
        }
        let mut part = part.clone();
        loosen(&mut part, gap);
        asts.push(part);
    }
    Ast::concat(Concat { span, asts })
}

/// A space becomes a gap itself, and a word stays whole.
fn needs_gap(before: &Ast, after: &Ast) -> bool {
    let is_one_word = is_in_word(before) && is_in_word(after);
    !is_space(before) && !is_space(after) && !is_one_word
}

fn is_space(tree: &Ast) -> bool {
    match tree {
        Ast::Literal(literal) => literal.c == ' ',
        Ast::Repetition(repetition) => is_space(&repetition.ast),
        _ => false,
    }
}

fn is_in_word(tree: &Ast) -> bool {
    matches!(tree, Ast::Literal(literal) if literal.c.is_alphanumeric())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_that_is_accepted_compiles() {
        for part in [r"\w", ".", "[^a]", r"\pL", "k", r"(\b\d|é)"] {
            for copies in [1, 10, 100, 700, 5000, 1_000_000] {
                match Pattern::new(&format!("{part}{{{copies}}}!")) {
                    Ok(pattern) => assert!(!pattern.regex().is_match("?")),
                    Err(why) => assert!(copies > 100 && why.contains("size limit"), "{why}"),
                }
            }
        }
        assert_eq!(Pattern::new(r"\p{Nonsense}").unwrap_err(), "Unicode property not found");
    }
}
