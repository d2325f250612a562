//! Source rules, checked on each language's own parse.

mod banned;
mod calls;
mod checks;
mod code;
mod comments;
mod constructs;
mod functions;
#[cfg(test)]
mod language_tests;
mod style;
#[cfg(test)]
mod tests;
mod unchanged;

pub use checks::{Coverage, breaches, coverage, needs_parse};
pub use code::Code;
