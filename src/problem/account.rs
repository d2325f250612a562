//! All that is said of one row.

use serde::{Serialize, Serializer};

use super::remark::remarks_on;
use super::{Remark, USUAL_CONTEXT, compiler, picture};
use crate::diagnose::{NEEDS_A_LOOK, Reader, sentence};
use crate::results::{Finding, Row};
use crate::text::{shorten, visible, visible_lines};

const LONGEST_MESSAGE: usize = 1500;

#[derive(Serialize)]
pub struct Account<'a> {
    /// Its picture takes a while to make, and not every report has room for one. So a page gets that as
    /// it is written, and a terminal asks for as much as fits.
    #[serde(rename = "picture", serialize_with = "usual_picture")]
    pub row: &'a Row,
    pub case: String,
    pub verdict: &'static str,
    /// What the case tests.
    pub about: String,
    /// What happened. It is empty where the remarks say it all.
    pub message: String,
    /// The compiler's first errors, whose spacing matters.
    pub errors: Vec<String>,
    pub remarks: Vec<Remark>,
}

impl<'a> Account<'a> {
    pub fn of(row: &'a Row, reader: Reader) -> Self {
        let message = match &row.finding {
            Finding::Rule { .. } if row.needs_a_look() => NEEDS_A_LOOK.to_owned(),
            Finding::Rule { .. } if !row.mark().is_decided => String::new(),
            _ => sentence(row, reader),
        };
        Self {
            row,
            case: visible(&row.name),
            verdict: row.verdict().word(),
            about: row.played().map(|played| visible(&played.description)).unwrap_or_default(),
            message: visible_lines(&shorten(&message, 0, LONGEST_MESSAGE)),
            errors: row.finding.compiler_output().map(compiler::first_errors).unwrap_or_default(),
            remarks: remarks_on(row),
        }
    }
}

fn usual_picture<S: Serializer>(row: &&Row, serializer: S) -> Result<S::Ok, S::Error> {
    picture(row, USUAL_CONTEXT).serialize(serializer)
}
