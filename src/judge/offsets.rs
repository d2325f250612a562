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

impl Offsets {
    /// Of the first two parts that do not agree. Each part comes with its offset.
    pub fn of_first_change<Part>(
        mut wanted: impl Iterator<Item = (usize, Part)>,
        mut printed: impl Iterator<Item = (usize, Part)>,
        agree: impl Fn(&Part, &Part) -> bool,
    ) -> Option<Self> {
        loop {
            match (wanted.next(), printed.next()) {
                (None, None) => return None,
                (Some((_, wanted)), Some((_, printed))) if agree(&wanted, &printed) => {}
                (wanted, printed) => {
                    return Some(Self {
                        expected: wanted.map(|(at, _)| at),
                        actual: printed.map(|(at, _)| at),
                    });
                }
            }
        }
    }
}
