//! Quicker ways to the same program. Each reuses work that no student's code went into, and a build
//! that fails with one is made again without it.

mod compiling;
mod prepared;
mod warm_start;

pub use compiling::QuickBuild;
pub use warm_start::with_warm_start;
