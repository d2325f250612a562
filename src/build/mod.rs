//! From a student's files to something that can be run: a [`Plan`], and carrying it out.

mod access;
mod callers;
mod command;
mod compiler;
mod debugging;
mod executable;
mod headers;
mod library;
mod packages;
mod pin;
mod plan;
mod recipe;
mod reference;
mod renames;
mod sanitize;
mod setting;
mod shortcuts;
mod stand_ins;
mod start;
mod tool;
mod trouble;
mod unset;
mod versions;

pub use debugging::{Copied, add_debug_information, build_for_debugging};
pub use executable::{
    BuildSummary, Built, DriverKind, Executable, NotBuilt, TestRig, seed_as_text,
};
pub use packages::{Need, check_needs, needs, pip_requirements, system_packages};
pub use plan::Plan;
pub use recipe::build_referee;
pub use reference::Reference;
pub use sanitize::{REPORTED, Unsanitized, Variables, sanitize};
pub use shortcuts::Hosted;
pub use tool::run_tool;
pub use trouble::first_reason;
pub use unset::warnings_of_unset;
pub use versions::{describe_compiler, describe_tools};
