//! feedback.zip: everyone's feedback, named so that the LMS brings each file to its student.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::feedback::Feedback;
use crate::class::last_run::LastRun;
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
    for (name, readers) in readers_by_name(class) {
        // Feedback cannot be taken back, so it waits for the final total.
        if !are_final(&readers) {
            continue;
        }
        let extension = if name.ends_with(".txt") { "txt" } else { "html" };
        let bytes = match readers[..] {
            [only] => {
                let path = class.folder.path(&format!("feedback/{}.{extension}", only.student.id));
                read_limited(&path, LARGEST_FEEDBACK)
                    .cannot(format_args!("read {}", path.display()))?
            }
            _ => for_group(class, &readers, extension).into(),
        };
        zip.start_file(name, SimpleFileOptions::default()).cannot("pack the feedback")?;
        zip.write_all(&bytes).cannot("pack the feedback")?;
        is_empty = false;
    }
    let bytes = zip.finish().cannot("pack the feedback")?.into_inner();
    Ok((!is_empty).then_some(bytes))
}

/// The LMS shows it to every member, so it has only what they have in common.
fn for_group(class: &GradedClass, members: &[&StudentTotal], extension: &str) -> String {
    let results = class.results_of(members[0]).unwrap_or_default();
    let files = class.files_of(members[0]);
    let LastRun { call, setting, .. } = &*class.run;
    let each = members.iter().map(|total| {
        Feedback::new(
            &class.assignment,
            total,
            &results,
            &files,
            &setting.tools,
            call.withholds_hidden,
        )
    });
    let shared = each.reduce(|shared, other| shared.shared_with(&other));
    shared
        .map(|shared| if extension == "txt" { shared.text() } else { shared.html() })
        .unwrap_or_default()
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
    let readers = readers_by_name(class);
    let waiting = readers.values().filter(|readers| !are_final(readers)).flatten();
    match waiting.count() {
        0 => {}
        waiting if waiting == readers.values().flatten().count() => {
            warnings.push("There is no feedback.zip until some total is final.".to_owned());
        }
        waiting => warnings.push(format!(
            "feedback.zip leaves out {} with no final total.",
            count(waiting, "student")
        )),
    }
    if readers.values().any(|members| members.len() > 1) {
        warnings.push(
            "A group gets one file in feedback.zip, without any mark or comment that is only one \
             member's. Those are in feedback/."
                .to_owned(),
        );
    }
    let unnamed = names(class).filter(|(total, name)| name.is_none() && total.automatic.is_some());
    let unnamed: Vec<_> = unnamed.map(|(total, _)| total.student.to_string()).collect();
    if !unnamed.is_empty() {
        warnings.push(format!(
            "No feedback.zip can reach {} whose work did not come from the LMS: {}{}. \
             Send theirs from feedback/.",
            count(unnamed.len(), "student"),
            unnamed[..unnamed.len().min(MOST_NAMED)].join(", "),
            if unnamed.len() > MOST_NAMED { " and others" } else { "" }
        ));
    }
    warnings
}

/// Each student, with their file's name in the zip.
fn names(class: &GradedClass) -> impl Iterator<Item = (&StudentTotal, Option<&str>)> {
    let names = class.run.assessments.iter().map(|it| it.receipt.feedback_name.as_deref());
    class.totals.iter().zip(names)
}

/// The members of a group share a name.
fn readers_by_name(class: &GradedClass) -> BTreeMap<&str, Vec<&StudentTotal>> {
    let mut readers = BTreeMap::<_, Vec<_>>::new();
    for (total, name) in names(class) {
        if let Some(name) = name {
            readers.entry(name).or_default().push(total);
        }
    }
    readers
}

fn are_final(readers: &[&StudentTotal]) -> bool {
    readers.iter().all(|total| total.final_total().is_some())
}
