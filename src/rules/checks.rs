//! Which function makes each check.

use super::{Code, banned, comments, functions, globals, style, unchanged};
use crate::assignment::{Check, SimpleCheck};
use crate::error::Result;
use crate::results::Breach;

/// Where `code` breaks `check`. Whether it compiles is not for this module to say.
pub fn breaches(check: &Check, code: &Code) -> Result<Vec<Breach>> {
    Ok(match check {
        Check::Simple(SimpleCheck::Compiles) => Vec::new(),
        Check::Simple(SimpleCheck::FileName) => style::file_names(code),
        Check::Simple(SimpleCheck::HeaderComment) => comments::headers(code),
        Check::Simple(SimpleCheck::FunctionComments) => comments::on_functions(code),
        Check::Simple(SimpleCheck::NoGlobals) => globals::variables(code),
        Check::Simple(SimpleCheck::CamelCase) => style::camel_case(code),
        Check::Simple(SimpleCheck::Indentation) => style::indentation(code),
        Check::BannedConstruct(construct) => banned::construct(code, *construct),
        Check::BannedCall(name) => banned::call(code, name),
        Check::BannedHeader(name) => banned::header(code, name),
        Check::Function(signature) => functions::required(code, signature),
        Check::Define { name, value } => functions::defined(code, name, value),
        Check::Unchanged { given, may_call } => unchanged::compare(code, given, may_call)?,
    })
}

/// Whether `check` can be trusted only where the whole file was followed as C.
pub fn needs_parse(check: &Check) -> bool {
    !matches!(
        check,
        Check::Simple(SimpleCheck::FileName | SimpleCheck::Compiles | SimpleCheck::HeaderComment)
    )
}
