//! Searching for a dialogue that a submission gets wrong, and making it as short as it can be.

mod explorer;
mod improvise;
mod search;
mod shrink;
mod subject;
mod vocabulary;

pub use explorer::{Exploration, NewCase, explore};
pub use improvise::Improviser;
pub use search::{Search, Trial};
