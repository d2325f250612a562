//! What `grade` writes for a class.

pub mod feedback;
pub mod marks;
pub mod overview;
pub mod summary;

use crate::assignment::{Assignment, Marks, Total};

/// What a total is out of: extra credit aside, and a TA's marks included.
fn out_of(assignment: &Assignment) -> Marks {
    assignment.worth(Total::Main) + assignment.ta_marks.iter().map(|ta| ta.marks).sum()
}
