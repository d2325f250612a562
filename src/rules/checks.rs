//! Which function makes each check, and in which languages.

use super::{Code, banned, comments, constructs, functions, style, unchanged};
use crate::assignment::{Check, SimpleCheck};
use crate::error::Result;
use crate::results::Breach;

/// Whether a check can be made in a program's language.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Coverage {
    Checked,
    /// It bans what the language does not have.
    Empty,
    Unchecked,
}

pub fn coverage(check: &Check, code: &Code) -> Coverage {
    let language = code.language();
    match check {
        Check::Simple(SimpleCheck::Compiles | SimpleCheck::FileName) => Coverage::Checked,
        Check::Simple(SimpleCheck::HeaderComment) if language.is_some() => Coverage::Checked,
        _ if language.is_none_or(|language| language.syntax().is_none()) => Coverage::Unchecked,
        Check::BannedConstruct(it) if !constructs::is_in_language(code, *it) => Coverage::Empty,
        Check::RequiredConstruct(it) if !constructs::is_in_language(code, *it) => {
            Coverage::Unchecked
        }
        _ => Coverage::Checked,
    }
}

/// Where `code` breaks a check that covers it. Whether it compiles is not for this module to say.
pub fn breaches(check: &Check, code: &Code) -> Result<Vec<Breach>> {
    Ok(match check {
        Check::Simple(SimpleCheck::Compiles) => Vec::new(),
        Check::Simple(SimpleCheck::FileName) => style::file_names(code),
        Check::Simple(SimpleCheck::HeaderComment) => comments::headers(code),
        Check::Simple(SimpleCheck::FunctionComments) => comments::on_functions(code),
        Check::Simple(SimpleCheck::NoGlobals) => banned::globals(code),
        Check::Simple(SimpleCheck::CamelCase) => style::camel_case(code),
        Check::Simple(SimpleCheck::Indentation) => style::indentation(code),
        Check::BannedConstruct(construct) => constructs::banned(code, *construct),
        Check::RequiredConstruct(construct) => {
            Vec::from_iter(constructs::required(code, *construct))
        }
        Check::BannedCall(name) => banned::call(code, name),
        Check::BannedHeader(name) => banned::header(code, name),
        Check::Function(signature) => functions::required(code, signature),
        Check::Define { name, value } => functions::defined(code, name, value),
        Check::Unchanged { given, may_call } => unchanged::compare(code, given, may_call)?,
    })
}

/// Whether `check` can be trusted only where the parser followed the whole file.
pub fn needs_parse(check: &Check) -> bool {
    !matches!(
        check,
        Check::Simple(SimpleCheck::FileName | SimpleCheck::Compiles | SimpleCheck::HeaderComment)
    )
}
