//! How large a workbook may be, and why one is refused. docs/downloads.md states these figures.

use std::fmt::Display;

use crate::error::Error;
use crate::text::thousands;

/// Both for what the zip holds, and for the text of all the cells, which may share or repeat it.
const MOST_BYTES: usize = 50_000_000;
/// Empty ones count too, if they lie among the others.
const MOST_CELLS: usize = 2_000_000;

pub enum Refusal {
    TooManyBytes,
    TooManyCells,
    OtherZip,
    Damaged(String),
}

pub fn damaged(why: impl Display) -> Refusal {
    Refusal::Damaged(why.to_string())
}

impl Refusal {
    pub fn explain(self, file: &str) -> Error {
        let too_large = "keep only the class's rows and columns, or save that tab as CSV";
        let (problem, help) = match self {
            Self::TooManyBytes => (
                format!("is over the limit of {} MB when unpacked", MOST_BYTES / 1_000_000),
                too_large,
            ),
            Self::TooManyCells => {
                (format!("is over the limit of {} cells", thousands(MOST_CELLS)), too_large)
            }
            Self::OtherZip => (
                "is a zip, and neither an .xlsx nor an .ods file".to_owned(),
                "save it as one of those, or as CSV",
            ),
            Self::Damaged(why) => (
                format!("cannot be read as a spreadsheet: {why}"),
                "open it and save it again, with no password",
            ),
        };
        Error::input(format!("{file} {problem}")).help(help)
    }
}

/// What is left of one file's limits.
pub struct Allowance {
    pub bytes: usize,
    cells: usize,
}

impl Allowance {
    pub fn new() -> Self {
        Self { bytes: MOST_BYTES, cells: MOST_CELLS }
    }

    pub fn spend_bytes(&mut self, bytes: usize) -> Result<(), Refusal> {
        self.bytes = self.bytes.checked_sub(bytes).ok_or(Refusal::TooManyBytes)?;
        Ok(())
    }

    pub fn spend_cells(&mut self, cells: usize) -> Result<(), Refusal> {
        self.cells = self.cells.checked_sub(cells).ok_or(Refusal::TooManyCells)?;
        Ok(())
    }
}
