//! UNSW autotest's `tests.txt`.

mod convert;
mod parameters;
mod syntax;
mod value;

pub use convert::read;
