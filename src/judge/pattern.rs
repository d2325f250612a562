//! Turning a fact's pattern into one that ignores letter case and spacing.

use regex::{Regex, RegexBuilder};
use regex_syntax::ast::parse::Parser;
use regex_syntax::ast::{Ast, Concat, Span};

/// Any amount of space within a line, or none.
const GAP: &str = r"[ \t\r\u{a0}]*";

/// Each space in `pattern` becomes a gap, and a gap is allowed between any two of its parts,
/// except within a word. None is allowed inside a repetition, so `\d+` stays one number.
pub fn compile(pattern: &str) -> Result<Regex, String> {
    let parse = |text: &str| Parser::new().parse(text).map_err(|error| error.kind().to_string());
    let mut tree = parse(pattern)?;
    loosen(&mut tree, &parse(GAP)?);
    let mut builder = RegexBuilder::new(&tree.to_string());
    builder.case_insensitive(true).multi_line(true).build().map_err(|error| {
        // The full error would quote the loosened pattern, which its author has never seen.
        error.to_string().lines().last().unwrap_or_default().replace("error: ", "")
    })
}

fn loosen(tree: &mut Ast, gap: &Ast) {
    match tree {
        _ if is_space(tree) => *tree = gap.clone(),
        Ast::Group(group) => loosen(&mut group.ast, gap),
        Ast::Repetition(repetition) => loosen(&mut repetition.ast, gap),
        Ast::Alternation(choice) => choice.asts.iter_mut().for_each(|part| loosen(part, gap)),
        Ast::Concat(sequence) => *tree = with_gaps(&sequence.asts, sequence.span, gap),
        _ => {}
    }
}

fn with_gaps(parts: &[Ast], span: Span, gap: &Ast) -> Ast {
    let mut asts = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        let joins = |before: &Ast| {
            is_space(before) || is_space(part) || is_in_word(before) && is_in_word(part)
        };
        if index > 0 && !joins(&parts[index - 1]) {
            asts.push(gap.clone());
        }
        let mut part = part.clone();
        loosen(&mut part, gap);
        asts.push(part);
    }
    Ast::concat(Concat { span, asts })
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
