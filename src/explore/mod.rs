//! Making up dialogues for a reference, and searching them for one that a submission gets wrong.
//!
//! `invent` changes a dialogue a little, `lab` plays it on the reference, and `pool` keeps it if it led
//! somewhere new. `strengthen` draws on the same pool, and on the same way of shrinking.

mod explorer;
mod improvise;
mod invent;
mod lab;
mod meter;
mod oracle;
mod pool;
mod search;
mod shrink;
mod subject;
mod trace;
mod vocabulary;

pub use explorer::{Exploration, NewCase, explore};
pub use improvise::Improviser;
pub use invent::{Draft, Novelty};
pub use lab::{Dialogue, Lab, Played};
pub use meter::Meter;
pub use oracle::Oracle;
pub use pool::{Pool, aim_for, without_idle_words};
pub use search::{Search, Trial};
pub use shrink::shrink;
pub use trace::{Feature, Nearness};
