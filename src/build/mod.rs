//! From a student's files to something that can be run: a [`Plan`], and carrying it out.

mod access;
mod command;
mod compiler;
mod executable;
mod pin;
mod plan;
mod recipe;
mod reference;
mod renames;
mod sanitize;
mod tools;
mod trouble;

pub use executable::{BuildSummary, Built, Executable, NotBuilt};
pub use plan::Plan;
pub use recipe::build_referee;
pub use reference::Reference;
pub use sanitize::{REPORTED, Unsanitized, Variables, sanitize};
pub use tools::{describe_compiler, describe_tools};
