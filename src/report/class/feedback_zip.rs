//! feedback.zip: everyone's feedback, named so that the LMS brings each file to its student.

use std::collections::HashMap;
use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::class::{GradedClass, StudentTotal, ZIP_COMMENT};
use crate::error::{Cannot, Result};
use crate::files::read_limited;
use crate::text::count;

const LARGEST_FEEDBACK: usize = 100_000_000;
const MOST_NAMED: usize = 10;

/// Packs the files that are in `feedback/` now. `None` if there is nothing to send back, or the name is taken.
pub fn pack(class: &GradedClass) -> Result<Option<Vec<u8>>> {
    if class.folder.has_handmade_feedback_zip() {
        return Ok(None);
    }
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.set_comment(ZIP_COMMENT).cannot("pack the feedback")?;
    let mut is_empty = true;
    for (total, name) in with_names(class) {
        // Feedback cannot be taken back, so it waits for the final total.
        let Some(name) = name.filter(|_| total.final_total().is_some()) else { continue };
        let extension = if name.ends_with(".txt") { "txt" } else { "html" };
        let path = class.folder.path(&format!("feedback/{}.{extension}", total.student.id));
        let bytes = read_limited(&path, LARGEST_FEEDBACK)
            .cannot(format_args!("read {}", path.display()))?;
        zip.start_file(name, SimpleFileOptions::default()).cannot("pack the feedback")?;
        zip.write_all(&bytes).cannot("pack the feedback")?;
        is_empty = false;
    }
    let bytes = zip.finish().cannot("pack the feedback")?.into_inner();
    Ok((!is_empty).then_some(bytes))
}

/// Of the students who get nothing back. There are none unless the download's LMS takes feedback.
pub fn warnings(class: &GradedClass) -> Vec<String> {
    let mut warnings = Vec::new();
    if class.run.assessments.iter().all(|it| it.receipt.feedback_name.is_none()) {
        return warnings;
    }
    if class.folder.has_handmade_feedback_zip() {
        return vec![
            "feedback.zip was not packed by exerciser, so it is left as it is, and may be out of date. \
             Rename it and grade again, to get one that the LMS can match."
                .to_owned(),
        ];
    }
    let students = with_names(class);
    let named = students.iter().filter(|(_, name)| name.is_some());
    match named.clone().filter(|(total, _)| total.final_total().is_none()).count() {
        0 => {}
        waiting if waiting == named.count() => {
            warnings.push("There is no feedback.zip until some total is final.".to_owned());
        }
        waiting => warnings.push(format!(
            "feedback.zip leaves out {} with no final total.",
            count(waiting, "student")
        )),
    }
    let unnamed =
        students.iter().filter(|(total, name)| name.is_none() && total.automatic.is_some());
    let unnamed: Vec<_> = unnamed.map(|(total, _)| total.student.to_string()).collect();
    if !unnamed.is_empty() {
        warnings.push(format!(
            "No feedback.zip can reach {} whose work is a group's or did not come from the LMS: {}{}. \
             Send theirs from feedback/.",
            count(unnamed.len(), "student"),
            unnamed[..unnamed.len().min(MOST_NAMED)].join(", "),
            if unnamed.len() > MOST_NAMED { " and others" } else { "" }
        ));
    }
    warnings
}

/// Each student, with their file's name in the zip. Feedback holds a student's own total and comments,
/// so none goes under a name that a group shares.
fn with_names(class: &GradedClass) -> Vec<(&StudentTotal, Option<&str>)> {
    let names = class.run.assessments.iter().map(|it| it.receipt.feedback_name.as_deref());
    let mut readers = HashMap::<_, usize>::new();
    for name in names.clone().flatten() {
        *readers.entry(name).or_default() += 1;
    }
    class.totals.iter().zip(names.map(|name| name.filter(|name| readers[name] == 1))).collect()
}
