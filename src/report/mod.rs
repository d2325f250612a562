//! Results as text. Nothing here prints, and a program's own text always passes through
//! [`crate::text::visible`] or the format's own escaping.

pub mod authoring;
pub mod brief;
pub mod ci;
pub mod class;
mod diff;
pub mod doctor;
pub mod exploration;
pub mod github;
pub mod gradescope;
pub mod handin;
pub mod import;
pub mod json;
pub mod junit;
mod lesson;
mod page;
mod problem;
pub mod strength;
pub mod terminal;
pub mod verification;
mod words;

pub use problem::Options;
