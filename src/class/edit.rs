//! A change to the TAs' sheets. Each says what it expects to replace, so none can overwrite a value
//! that its author has not seen.

use serde::{Deserialize, Serialize};

use super::TaSheets;
use super::line_comments::SourceLine;
use crate::assignment::subject_of;

/// One thing that the sheets can say, in whichever file and cell they say it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Field {
    Number {
        student: String,
        column: String,
    },
    Comment {
        student: String,
    },
    /// The work that the student's marks are confirmed for.
    Confirmation {
        student: String,
    },
    LineComment {
        student: String,
        line: SourceLine,
    },
    /// Whether the student has the rubric's item with this key.
    Given {
        student: String,
        key: String,
    },
    ItemName {
        key: String,
    },
    ItemWorth {
        key: String,
    },
    Share {
        expected: String,
        printed: String,
        cause: String,
    },
}

/// A value is text, and empty text is no value.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Edit {
    pub field: Field,
    pub from: String,
    pub to: String,
    /// What the row shows a reader beside the value: a comment's line of code, or what a decision is about.
    #[serde(default)]
    pub context: String,
}

impl Field {
    /// What the sheets say, in one form however it was typed: `3,50` is `3.5`.
    pub fn value_in(&self, sheets: &TaSheets) -> String {
        let value = match self {
            Self::Number { student, column } => {
                sheets.of(student).number(column).map(|marks| marks.to_string())
            }
            Self::Comment { student } => Some(sheets.of(student).comments.join("\n")),
            Self::Confirmation { student } => {
                sheets.of(student).confirmed.first().map(ToString::to_string)
            }
            Self::LineComment { student, line } => {
                let mut comments = sheets.of(student).line_comments.iter();
                comments.find(|it| it.line == *line).map(|it| it.text.clone())
            }
            Self::Given { student, key } => {
                let mut items = sheets.of(student).items.iter();
                items.any(|item| item.key == *key).then(|| "given".to_owned())
            }
            Self::ItemName { key } => sheets.rubric.find(key).map(|(item, _)| item.name.clone()),
            Self::ItemWorth { key } => {
                sheets.rubric.find(key).map(|(item, _)| item.worth.to_string())
            }
            Self::Share { expected, printed, cause } => {
                let subject = subject_of(expected, printed, cause).ok();
                let share = subject.and_then(|subject| sheets.shared.share_of(&subject));
                share.map(|share| f64::from(share).to_string())
            }
        };
        // A spreadsheet may save a cell's line breaks in either way.
        value.unwrap_or_default().replace("\r\n", "\n")
    }

    /// The id of the one student whom it is about.
    pub fn student(&self) -> Option<&str> {
        match self {
            Self::Number { student, .. }
            | Self::Comment { student }
            | Self::Confirmation { student }
            | Self::LineComment { student, .. }
            | Self::Given { student, .. } => Some(student),
            Self::ItemName { .. } | Self::ItemWorth { .. } | Self::Share { .. } => None,
        }
    }
}

impl Edit {
    /// What the sheets say, if someone else has changed it to something else meanwhile.
    pub fn conflict_in(&self, sheets: &TaSheets) -> Option<String> {
        Some(self.field.value_in(sheets)).filter(|now| *now != self.from && *now != self.to)
    }
}
