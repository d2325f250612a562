//! Functions and macros that a handout requires.

use super::code::{Code, Function, Macro};
use super::syntax::{line, named_children};
use crate::assignment::{Returns, Signature};
use crate::results::Breach;
use crate::text::count;

pub fn required(code: &Code, signature: &Signature) -> Vec<Breach> {
    let name = &signature.name;
    let functions = code.functions();
    let Some(function) = functions.iter().find(|function| function.name == name) else {
        return vec![missing(code, &functions, name)];
    };
    let mut problems = Vec::new();
    let has = parameter_count(function);
    if let Some(wanted) = signature.parameters.filter(|&wanted| wanted != has) {
        problems
            .push(format!("`{name}` should take {}, and takes {has}", count(wanted, "parameter")));
    }
    match signature.returns.filter(|&wanted| wanted != returns(function)) {
        Some(Returns::Nothing) => problems.push(format!("`{name}` should return nothing (`void`)")),
        Some(Returns::Value) => problems.push(format!("`{name}` should return a value")),
        None => {}
    }
    // A file of functions for the course's own `main` has nothing to call them from.
    let has_main = functions.iter().any(|function| function.name == "main");
    if has_main && name != "main" && !code.reached_from("main").contains(name.as_str()) {
        problems.push(format!("`{name}` is never called"));
    }
    problems.into_iter().map(|problem| function.file.breach(line(function.node), problem)).collect()
}

/// It points at a function with nearly that name, if there is one.
fn missing(code: &Code, functions: &[Function<'_>], name: &str) -> Breach {
    let wanted = name.to_lowercase();
    let near = functions
        .iter()
        .find(|other| strsim::levenshtein(&other.name.to_lowercase(), &wanted) <= 2);
    match near {
        Some(near) => near.file.breach(
            line(near.node),
            format!("there is no function `{name}`, only `{}`", near.name),
        ),
        None => code.files[0].lack(format!("there is no function `{name}`")),
    }
}

fn parameter_count(function: &Function<'_>) -> usize {
    let parameters = function.declared.parameters().map(named_children).unwrap_or_default();
    parameters.into_iter().filter(|&parameter| function.file.text_of(parameter) != "void").count()
}

fn returns(function: &Function<'_>) -> Returns {
    let kind = function.node.child_by_field_name("type").map(|kind| function.file.text_of(kind));
    if kind == Some("void") && !function.declared.has_pointer {
        Returns::Nothing
    } else {
        Returns::Value
    }
}

pub fn defined(code: &Code, name: &str, value: &str) -> Vec<Breach> {
    let wanted = format!("#define {name} {value}");
    let wanted = wanted.trim();
    for file in &code.files {
        if let Some(Macro { line, body, .. }) =
            file.macros().into_iter().find(|found| found.name == name)
        {
            if value.is_empty() || bare(&body.concat()) == bare(value) {
                return Vec::new();
            }
            return vec![file.breach(line, format!("this should be `{wanted}`"))];
        }
    }
    vec![code.files[0].lack(format!("there is no `{wanted}`"))]
}

/// A macro's value without its spaces and parentheses.
fn bare(value: &str) -> String {
    value.replace(|c: char| c.is_whitespace() || c == '(' || c == ')', "")
}
