//! Where a program gets its random numbers.

use std::iter::Sum;

#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub struct Chance {
    /// From a function that the pin replaces.
    pub from_library: bool,
    /// From a source that is out of the pin's reach.
    pub from_entropy: bool,
    /// It reads what a generator of its own would be seeded from.
    pub reads_clock: bool,
    /// It gives `srand` a variable, which the pin would ignore.
    pub seeds_by_variable: bool,
}

impl Chance {
    /// A program whose seed comes from its input repeats as it is, and each seed must count.
    pub fn needs_pin(self) -> bool {
        self.from_library && (self.reads_clock || !self.seeds_by_variable)
    }

    /// Whether the pin decides all that is left to chance.
    pub fn can_be_pinned(self) -> bool {
        !self.from_entropy && (self.from_library || !self.reads_clock)
    }
}

/// That of a program, from those of its files.
impl Sum for Chance {
    fn sum<I: Iterator<Item = Self>>(files: I) -> Self {
        files.fold(Self::default(), |all, one| Self {
            from_library: all.from_library || one.from_library,
            from_entropy: all.from_entropy || one.from_entropy,
            reads_clock: all.reads_clock || one.reads_clock,
            seeds_by_variable: all.seeds_by_variable || one.seeds_by_variable,
        })
    }
}
