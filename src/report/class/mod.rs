//! What `grade` writes for a class.

mod feedback;
pub mod feedback_zip;
mod marks;
pub mod overview;
pub mod publish;
pub(super) mod reason;
pub mod summary;
mod sums;
pub mod undecided;
