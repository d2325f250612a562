//! Functions and constants that a handout requires.

use super::calls::Calls;
use super::code::{Code, Function};
use crate::assignment::{Returns, Signature};
use crate::language::Constant;
use crate::results::Breach;
use crate::text::count;

/// A method may be named with its class, as `Account.deposit`. Of overloads, the closest counts.
pub fn required(code: &Code, signature: &Signature) -> Vec<Breach> {
    let calls = Calls::of(code);
    let written = &signature.name;
    let dotted = written.replace("::", ".");
    let (owner, name) =
        dotted.rsplit_once('.').map_or((None, &*dotted), |(owner, name)| (Some(owner), name));
    let named = calls
        .functions
        .iter()
        .filter(|it| it.name == name && (owner.is_none() || it.owner == owner));
    let closest =
        named.map(|it| (it, mismatches(it, signature))).min_by_key(|(_, problems)| problems.len());
    let Some((function, mut problems)) = closest else {
        return vec![missing(code, &calls.functions, written)];
    };
    if calls.names_in_use().is_some_and(|names| !names.contains(name)) {
        problems.push(format!("`{written}` is never called"));
    }
    problems.into_iter().map(|problem| function.breach(problem)).collect()
}

fn mismatches(function: &Function<'_>, signature: &Signature) -> Vec<String> {
    let name = &signature.name;
    let mut problems = Vec::new();
    let has = function.parameters;
    if let Some(wanted) = signature.parameters.filter(|&wanted| wanted != has) {
        problems
            .push(format!("`{name}` should take {}, and takes {has}", count(wanted, "parameter")));
    }
    let keyword = if function.file.language().is_script() { "" } else { " (`void`)" };
    match (signature.returns, function.returns_value) {
        (Some(Returns::Nothing), true) => {
            problems.push(format!("`{name}` should return nothing{keyword}"))
        }
        (Some(Returns::Value), false) => problems.push(format!("`{name}` should return a value")),
        _ => {}
    }
    problems
}

/// It points at a function with nearly that name, if there is one.
fn missing(code: &Code, functions: &[Function<'_>], name: &str) -> Breach {
    let wanted = name.to_lowercase();
    let near = functions
        .iter()
        .find(|other| strsim::levenshtein(&other.name.to_lowercase(), &wanted) <= 2);
    match near {
        Some(near) => near.breach(format!("there is no function `{name}`, only `{}`", near.name)),
        None => code.files[0].lack(format!("there is no function `{name}`")),
    }
}

pub fn defined(code: &Code, name: &str, value: &str) -> Vec<Breach> {
    let Some((first, syntax)) = code.readable().next() else { return Vec::new() };
    let wanted = syntax.definition(name, value);
    let wanted = wanted.trim();
    for (file, syntax) in code.readable() {
        let mut constants =
            syntax.macros(file.source()).into_iter().chain(syntax.constants(file.source()));
        if let Some(Constant { line, body, .. }) = constants.find(|found| found.name == name) {
            if value.is_empty() || bare(&body.concat()) == bare(value) {
                return Vec::new();
            }
            return vec![file.breach(line, format!("this should be `{wanted}`"))];
        }
    }
    vec![first.lack(format!("there is no `{wanted}`"))]
}

/// A value without its spaces and brackets, and with one kind of quote.
fn bare(value: &str) -> String {
    value.replace(|c: char| c.is_whitespace() || "(){}".contains(c), "").replace('\'', "\"")
}
