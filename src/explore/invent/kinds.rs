//! The kinds of input that a new dialogue may have and no case does. A handout may rule any of them out.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use crate::explore::vocabulary::Prompt;

/// Where a value is given.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    Typed(Prompt),
    /// How many arguments there are, as that many words.
    Arguments,
    Argument(usize),
    /// A line of piped input, or of the given file with this name.
    Line(Option<String>),
    /// A function's name, and the index of its argument.
    Parameter(String, usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Novelty {
    Zero,
    Negative,
    Large,
    OutOfBounds,
    Decimal,
    Capital,
    SmallLetter,
    Punctuation,
    Symbol,
    UnknownWord,
    SeveralLetters,
    OtherShape,
    Empty,
    Spacing,
    Number,
    Word,
    OutsideInputs,
    OtherCase,
    OtherOrder,
    OtherPattern,
    UnknownChoice,
    Long,
    Repeat,
    NothingAdded,
    EndOfInput,
    /// Only a class's work shows this.
    SplitsClass,
}

pub type Novelties = BTreeSet<(Slot, Novelty)>;

impl Novelty {
    /// How likely a handout is to rule it out. `atoi` makes 0 of `abc` too, but `0` is the fairer test.
    /// One of the odder kinds still counts for less than two of the others.
    pub fn oddness(self) -> usize {
        use Novelty::*;
        match self {
            Zero | Negative | Large | OutOfBounds | Decimal | Capital | SmallLetter
            | Punctuation => 2,
            _ => 3,
        }
    }
}

impl Display for Novelty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Zero => "a zero",
            Self::Negative => "a negative number",
            Self::Large => "a far larger number",
            Self::OutOfBounds => "a number outside its usual range",
            Self::Decimal => "a number with decimals",
            Self::Capital => "a capital letter",
            Self::SmallLetter => "a small letter",
            Self::Punctuation => "punctuation",
            Self::Symbol => "a symbol",
            Self::UnknownWord => "a word that the reference does not know",
            Self::SeveralLetters => "a word where one letter is typed",
            Self::OtherShape => "another number or order of values",
            Self::Empty => "an empty value",
            Self::Spacing => "extra spaces",
            Self::Number => "a number where words are typed",
            Self::Word => "a word where numbers are typed",
            Self::OutsideInputs => "a value outside [[inputs]]",
            Self::OtherCase => "another letter case",
            Self::OtherOrder => "numbers out of order",
            Self::OtherPattern => "a code of another pattern",
            Self::UnknownChoice => "a choice that is not offered",
            Self::Long => "a far longer line",
            Self::Repeat => "a repeated name",
            Self::NothingAdded => "a command before anything is added",
            Self::EndOfInput => "the end of input at a prompt",
            Self::SplitsClass => "one on which otherwise right students differ",
        })
    }
}
