//! Constructs, calls and headers that a course does not allow.

use super::code::Code;
use super::syntax::line;
use crate::assignment::Construct;
use crate::language::Token;
use crate::results::Breach;

pub fn construct(code: &Code, construct: Construct) -> Vec<Breach> {
    let (token, name) = match construct {
        Construct::Recursion => return recursion(code),
        Construct::Ternary => ("?".to_owned(), "the `?:` operator".to_owned()),
        Construct::Array => ("[".to_owned(), "an array".to_owned()),
        keyword => {
            let word = format!("{keyword:?}").to_lowercase();
            (word.clone(), format!("`{word}`"))
        }
    };
    find(code, &format!("{name} is not allowed"), |found, _| found.text == token)
}

/// Writing one's own function of that name is often the very exercise, and is allowed.
pub fn call(code: &Code, name: &str) -> Vec<Breach> {
    if code.functions().iter().any(|function| function.name == name) {
        return Vec::new();
    }
    find(code, &format!("calling `{name}` is not allowed"), |token, next| {
        token.text == name && (token.ends_macro || next.is_some_and(|next| next.text == "("))
    })
}

pub fn header(code: &Code, name: &str) -> Vec<Breach> {
    let mut breaches = Vec::new();
    for file in &code.files {
        for node in file.nodes().into_iter().filter(|node| node.kind() == "preproc_include") {
            let path = node.child_by_field_name("path").map(|path| file.text_of(path));
            if path.is_some_and(|path| path.trim_matches(['<', '>', '"']) == name) {
                breaches
                    .push(file.breach(line(node), format!("including `{name}` is not allowed")));
            }
        }
    }
    breaches
}

/// `test` is given each token and the one after it.
fn find(
    code: &Code,
    problem: &str,
    test: impl Fn(&Token<'_>, Option<&Token<'_>>) -> bool,
) -> Vec<Breach> {
    let mut breaches = Vec::new();
    for file in &code.files {
        let tokens = file.root().map(|root| file.tokens_in(root)).unwrap_or_default();
        let found = tokens.iter().enumerate().filter(|(at, token)| test(token, tokens.get(at + 1)));
        let mut lines: Vec<usize> = found.map(|(_, token)| token.line).collect();
        lines.dedup();
        breaches.extend(lines.into_iter().map(|line| file.breach(line, problem)));
    }
    breaches
}

fn recursion(code: &Code) -> Vec<Breach> {
    let functions = code.functions().into_iter();
    functions
        .filter(|function| code.reached_from(function.name).contains(function.name))
        .map(|function| {
            let problem = format!("`{}` calls itself, which is not allowed", function.name);
            function.file.breach(line(function.node), problem)
        })
        .collect()
}
