//! check50's checks. Simple ones are in its YAML file, and the rest in a Python module.

mod check;
mod module;
mod read;
mod simple;

pub use read::read;
