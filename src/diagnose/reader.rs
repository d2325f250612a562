//! Who a sentence is for.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reader {
    Student,
    /// One whose work has been handed in, so that it is too late for advice on running a check.
    StudentAfterwards,
    /// The same, who must not learn the names of the hidden cases.
    StudentWithoutHidden,
    /// The assignment's author, whose program is the reference.
    Author,
}

impl Reader {
    pub(super) fn program(self) -> &'static str {
        if self == Self::Author { "the reference" } else { "your program" }
    }

    /// [`Self::program`], at the start of a sentence.
    pub(super) fn program_first(self) -> &'static str {
        if self == Self::Author { "The reference" } else { "Your program" }
    }
}
