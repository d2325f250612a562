//! What `grade` writes for a class.

mod feedback;
pub mod feedback_zip;
mod marks;
pub mod overview;
mod problems;
pub mod publish;
pub(super) mod reason;
mod side_by_side;
pub mod summary;
mod sums;
pub mod undecided;
