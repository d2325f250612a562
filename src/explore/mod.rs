//! Searching for a dialogue that a submission gets wrong, and making it as short as it can be.

mod explorer;
mod improvise;
mod invent;
mod oracle;
mod search;
mod shrink;
mod subject;
mod vocabulary;

pub use explorer::{Exploration, NewCase, explore};
pub use improvise::Improviser;
pub use invent::{Aim, Dice, Draft, Novelties, Novelty};
pub use oracle::Oracle;
pub use search::{Search, Trial};
