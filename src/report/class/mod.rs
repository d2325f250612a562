//! What `grade` writes for a class.

pub mod feedback;
pub mod marks;
pub mod overview;
pub mod summary;
mod sums;
