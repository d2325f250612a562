//! The ways in which other tools compare. A case is right or wrong, with no slips.

mod autotest;
mod check50;
mod python_pattern;
mod whole;

pub use autotest::Autotest;
pub use whole::{Comparison, Words};
