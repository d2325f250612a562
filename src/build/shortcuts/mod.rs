//! Quicker ways to the same program. Each reuses work that no student's code went into, and a build
//! that fails with one is made again without it.

mod compiling;
mod host;
mod prepared;
mod resident_compiler;
mod resident_runtime;
mod warm_start;

pub use compiling::QuickBuild;
pub use resident_compiler::by_resident;
pub use resident_runtime::Hosted;
pub use warm_start::with_warm_start;
