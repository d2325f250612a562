//! What `grade` writes for a class.

pub mod feedback;
pub mod marks;
pub mod overview;
pub(super) mod reason;
pub mod summary;
mod sums;
pub mod undecided;
