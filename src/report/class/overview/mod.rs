//! `report.html`: the whole class on one page.
//!
//! The page is `page.html`, a block of JSON for each student, one for the class, and the script that
//! draws them. Students' text is only ever in the JSON, and the script only ever shows it as text.

mod causes;
mod details;
mod grid;
mod side_by_side;
mod sources;

use std::io::{self, Write};

use minijinja::{Environment, context};
use serde::Serialize;

use self::causes::{Causes, Ranked};
use self::details::Details;
use self::grid::Grid;
use crate::assignment::{Assignment, Marks};
use crate::class::{ClassRun, StudentTotal};
use crate::text::visible;

/// The parts share one scope.
const SCRIPT: &str = concat!(
    "\"use strict\";\n",
    include_str!("script/elements.js"),
    include_str!("script/summary.js"),
    include_str!("script/causes.js"),
    include_str!("script/grid.js"),
    include_str!("script/panel.js"),
    include_str!("script/start.js"),
);

/// `script/data.d.ts` describes this and [`Details`] to the script.
#[derive(Serialize)]
struct Class {
    out_of: Marks,
    #[serde(flatten)]
    grid: Grid,
    #[serde(flatten)]
    causes: Ranked,
}

/// Students' results are recalled one at a time, so that a large class is never all in memory.
pub fn write(
    page: &mut dyn Write,
    assignment: &Assignment,
    totals: &[StudentTotal],
    run: &ClassRun<'_>,
) -> io::Result<()> {
    writeln!(page, "{}", frame(assignment, run.tools()))?;
    let mut grid = Grid::default();
    let mut causes = Causes::default();
    for (student, total) in totals.iter().enumerate() {
        let (results, files) = run.recall(total);
        let results = results.unwrap_or_default();
        let mut details = Details::new(assignment, total, &results, &files);
        grid.add(total, assignment.out_of(), &results.rows);
        causes.add(student, &details);
        details.drop_later_dialogues();
        write_json(page, &format!("student-{student}"), &details)?;
    }
    let class = Class { out_of: assignment.out_of(), grid, causes: causes.ranked() };
    write_json(page, "class", &class)?;
    writeln!(page, "<script>\n{SCRIPT}</script>")
}

fn frame(assignment: &Assignment, tools: &[String]) -> String {
    let values = context! {
        title => visible(&assignment.title),
        style => include_str!("page.css"),
        version => env!("CARGO_PKG_VERSION"),
        tools => visible(&tools.join(" and ")),
        suspect_percent => grid::SUSPECT_PERCENT,
        suspect_fewest => grid::SUSPECT_FEWEST,
        most_dialogues => details::MOST_DIALOGUES,
        most_slips => details::MOST_SLIPS,
        most_files => sources::MOST_FILES,
        most_kilobytes => sources::MOST_BYTES / 1000,
        most_findings => sources::MOST_FINDINGS,
    };
    let frame = Environment::new().render_named_str("page.html", include_str!("page.html"), values);
    frame.expect("the template is valid")
}

/// With no `<` in it, nothing in the block can end it.
fn write_json(page: &mut dyn Write, id: &str, value: &impl Serialize) -> io::Result<()> {
    let json = serde_json::to_string(value)?.replace('<', r"\u003c");
    writeln!(page, r#"<script type="application/json" id="{id}">{json}</script>"#)
}
