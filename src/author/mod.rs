//! Keeping an assignment's cases true to its reference.

pub mod import;
mod pending;
mod verify;

pub use verify::{Checked, Drift, Verification, verify};
