//! Source rules for C, checked on its parse.

mod banned;
mod checks;
mod code;
mod comments;
mod functions;
mod globals;
mod style;
mod syntax;
#[cfg(test)]
mod tests;
mod unchanged;

pub use checks::{breaches, needs_parse};
pub use code::Code;
