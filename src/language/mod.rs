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
mod guard;
mod hosting;
mod java;
mod known;
mod linking;
mod literals;
mod messages;
mod mistakes;
mod node;
mod nodes;
mod outline;
mod parsed;
mod probes;
mod python;
mod rust;
mod shell;
mod source;
mod syntax;
mod testing;
#[cfg(test)]
mod tests;
mod trace;

pub use c::chance::chance_in_symbols;
pub use c::linkage::Linkage;
pub use c::reads::{Misread, Symptom};
pub use chance::Chance;
pub use colours::{Colour, coloured};
pub use debugger::INPUT;
pub use definition::{Language, PackageSource, ProgramName, Runtime, WarmStart, command_lines};
pub use dialect::Dialect;
pub use driver::{Caller, Driver, LinkedDriver, Root};
pub use guard::guarded;
pub use hosting::{Errand, Host, Hosting};
pub use known::{
    ALL, find_trace, is_header, is_makefile, is_unit, looks_like_source, meaning_of,
    missing_package, named, of_command, of_file, of_word, plainest_unit,
};
pub use linking::Linking;
pub use literals::{Literals, Message};
pub use messages::{messages, pieces};
pub use mistakes::{
    CHOICE_FILE, Classic, Edit, Sureness, Woven, can_weave, mends, mutations, weave,
};
pub use outline::outline;
pub use parsed::{ParseCache, Parsed};
pub use probes::{EXTRA_DECIMALS, PROBE_LOG, with_probes};
pub use source::{Source, Token, children, line, statements};
pub use syntax::{Callee, Constant, Construct, Function, Receiver, Syntax, Variable};
pub use testing::{
    Definition, Framework, Gaps, Mending, TestBuild, Testing, uses_of_words, without_tests,
};
