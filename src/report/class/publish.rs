//! Writing a class's reports into its folder, for `grade` and for the desk.

use super::feedback::Feedback;
use super::{feedback_zip, marks, undecided};
use crate::assignment::Assignment;
use crate::class::{Assessment, GradedClass, MarkedStudent, Store, StudentTotal, TaSheets, patch};
use crate::error::Result;
use crate::files::Files;
use crate::lms::{GRADEBOOKS, Gradebook, Roster};
use crate::report::json;
use crate::results::Results;

pub const TABLE: &str = "marks.csv";
pub const PAGE: &str = "report.html";

/// Writes each student's own files: their feedback and their JSON report.
pub struct StudentWriter<'a> {
    pub store: &'a Store,
    pub assignment: &'a Assignment,
    pub sheets: &'a TaSheets,
    pub tools: &'a [String],
}

impl StudentWriter<'_> {
    /// A student whose files cannot be written is left ungraded.
    pub fn write_or_fail(&self, marked: MarkedStudent) -> Assessment {
        let Err(error) = self.write(&marked.assessment, marked.results.as_ref()) else {
            return marked.assessment;
        };
        let failed = MarkedStudent::failed(marked.assessment.receipt, error).assessment;
        // This may fail in the same way, and marks.csv will say so.
        let _ = self.write(&failed, None);
        failed
    }

    pub fn write(&self, assessment: &Assessment, results: Option<&Results>) -> Result<()> {
        let Self { store, assignment, sheets, tools } = *self;
        let folder = &store.folder;
        let id = &assessment.receipt.student.id;
        let total = StudentTotal::new(assignment, assessment, sheets.of(id));
        let has_line_comments = !total.line_comments.is_empty();
        let files = if has_line_comments { patch::marked_files(folder, id) } else { Files::new() };
        let nothing = Results::default();
        let shown = results.unwrap_or(&nothing);
        let feedback =
            Feedback::new(assignment, &total, shown, &files, tools, store.withholds_hidden());
        let report = json::student(assignment, &total, results, tools);
        folder.write(&format!("students/{id}.json"), report.as_bytes())?;
        folder.write(&format!("feedback/{id}.txt"), feedback.text().as_bytes())?;
        folder.write(&format!("feedback/{id}.html"), feedback.html().as_bytes())
    }
}

#[derive(Default)]
pub struct Tables {
    /// If the roster is a gradebook that can be filled in.
    pub gradebook: Option<Gradebook>,
    pub warnings: Vec<String>,
}

/// Writes marks.csv, undecided.csv and any gradebook.
pub fn write_tables(store: &Store, class: &GradedClass, roster: Option<&Roster>) -> Result<Tables> {
    let folder = &store.folder;
    folder.write(TABLE, &marks::csv(&class.assignment, &class.totals))?;
    folder.write(undecided::FILE, &undecided::csv(&undecided::gather(&class.totals)))?;
    let mut tables =
        Tables { warnings: class.sheets.shared.unmatched(&class.totals), ..Tables::default() };
    match roster.and_then(|roster| roster.filled(&class.assignment, &class.totals)) {
        None => {}
        Some(Err(why_not)) => tables.warnings.push(why_not),
        Some(Ok(gradebook)) => {
            folder.write(gradebook.file, &gradebook.bytes)?;
            tables.warnings.extend_from_slice(&gradebook.warnings);
            tables.gradebook = Some(gradebook);
        }
    }
    for name in GRADEBOOKS {
        if tables.gradebook.as_ref().is_none_or(|it| it.file != name) && folder.path(name).exists()
        {
            tables.warnings.push(format!("{name} is from an earlier run, and is out of date."));
        }
    }
    tables.warnings.extend(feedback_zip::warnings(class));
    Ok(tables)
}
