//! What `import` converted, and what it could not.

use super::page::{BOLD, GOOD, MIXED, Page, paint};
use crate::import::{Imported, LeftOut};
use crate::text::{count, visible};

pub fn report(Imported { format, folder, cases, marks, notes, left_out }: &Imported) -> String {
    let mut page = Page::default();
    if !left_out.is_empty() {
        page.line(paint(MIXED.bold(), "Not converted:"));
    }
    for LeftOut { what, why } in left_out {
        page.line(format_args!("  {}: {}", paint(BOLD, visible(what)), visible(why)));
    }
    if *cases == 0 {
        return page.finish();
    }
    page.gap();
    let folder = folder.to_string_lossy();
    let folder = visible(&shlex::try_quote(&folder).unwrap_or_default());
    let style = if left_out.is_empty() { GOOD.bold() } else { BOLD };
    let cases = count(*cases, "case");
    let marks = format!("{marks} {}", if marks.to_f64() == 1.0 { "mark" } else { "marks" });
    page.line(paint(
        style,
        format_args!("Converted {format} into {folder}: {cases}, worth {marks} in all."),
    ));
    if !left_out.is_empty() {
        page.remark("note", "No total is final until the manifest's `unconverted` list is empty.");
    }
    notes.iter().for_each(|note| page.remark("note", visible(note)));
    page.gap();
    page.line(format_args!(
        "Try a solution that you trust: exerciser check {folder} SOLUTION --all"
    ));
    page.finish()
}
