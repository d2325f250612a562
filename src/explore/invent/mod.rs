//! New dialogues, each made by one small change to a dialogue that has been played.

mod bounds;
mod calls;
mod changes;
mod course;
mod draft;
mod inventor;
mod kinds;
mod lines;
mod novelty;
mod patterns;
mod values;

pub use draft::Draft;
pub use inventor::Inventor;
pub use kinds::{Novelties, Novelty};
pub use values::{Aim, Dice};
