//! The place of a difference.

/// Where two texts part, as a byte offset in each. A side that has nothing there has no offset.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Offsets {
    pub expected: Option<usize>,
    pub actual: Option<usize>,
}

impl Offsets {
    pub fn both(expected: usize, actual: usize) -> Self {
        Self { expected: Some(expected), actual: Some(actual) }
    }
}
