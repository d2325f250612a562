//! All that is known of each language, and the one parse of a source file.
//!
//! To add a language, write a module that implements [`Language`], and list it in `known.rs`.

mod c;
mod chance;
mod colours;
mod cpp;
mod debugger;
mod definition;
mod dialect;
mod driver;
mod java;
mod known;
mod literals;
mod mutation;
mod node;
mod nodes;
mod parsed;
mod probes;
mod python;
mod rust;
mod shell;
mod source;
mod suspect;
mod syntax;
mod testing;
#[cfg(test)]
mod tests;
mod trace;

pub use c::chance::{chance_in_symbols, seeds_from_clock};
pub use c::declared::Declared;
pub use c::linkage::Linkage;
pub use c::suspects::never_read_into;
pub use c::syntax::macros;
pub use c::with_return_from_main;
pub use chance::Chance;
pub use colours::{Colour, coloured};
pub use debugger::INPUT;
pub use definition::{Language, PackageSource, ProgramName, Runtime, command_lines};
pub use driver::{Caller, Driver, LinkedDriver, Root};
pub use known::{
    ALL, find_trace, is_c_unit, is_header, is_makefile, meaning_of, missing_package, named,
    of_command, of_file, of_word,
};
pub use literals::Literals;
pub use mutation::{Mutation, MutationKind, mutations};
pub use parsed::{ParseCache, Parsed};
pub use probes::{EXTRA_DECIMALS, PROBE_LOG, with_probes};
pub use source::{Call, Source, Token, children, line, statements, unquoted};
pub use suspect::{Classic, Suspect};
pub use syntax::{Callee, Constant, Construct, Function, Receiver, Syntax, Variable};
pub use testing::{Framework, Gaps, Mending, Test, Testing, with_only};
