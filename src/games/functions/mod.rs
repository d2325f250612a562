//! Calls each of Project 6's ten functions through the call driver, to tell a student which is wrong.
//!
//! The handout leaves open whether rows count from 0 or 1, what an empty square holds and what a
//! token is. So the referee first finds out what this student chose.

mod checks;
mod grid;
mod moves;
mod probe;
mod referee;

pub use referee::{NAME, new};
