//! The whole class on one page. `report.html` holds its data, and the desk serves the same page with
//! a script for editing.
//!
//! Students' text is only ever in JSON, and the script only ever shows it as text. `script/data.d.ts`
//! describes that JSON to the script.

mod causes;
mod details;
mod grid;
mod marking;
mod queue;
mod sources;
mod survey;

use std::io::{self, Write};

use minijinja::value::Serde;
use minijinja::{Environment, context};
use serde::Serialize;

pub use self::details::Details;
pub use self::marking::Marking;
pub use self::sources::Room;
pub use self::survey::Survey;
use self::survey::Surveyor;
use crate::class::GradedClass;
use crate::text::visible;

/// The parts share one scope.
const SCRIPT: &str = concat!(
    "\"use strict\";\n",
    include_str!("script/elements.js"),
    include_str!("script/names.js"),
    include_str!("script/address.js"),
    include_str!("script/lists.js"),
    include_str!("script/problem.js"),
    include_str!("script/summary.js"),
    include_str!("script/causes.js"),
    include_str!("script/grid.js"),
    include_str!("script/source.js"),
    include_str!("script/panel.js"),
    include_str!("script/start.js"),
);

const ROOM_IN_REPORT: Room = Room { files: 8, bytes: 60_000 };
const DIALOGUES_IN_REPORT: usize = 5;

/// Writes `report.html`. Students' results are read one at a time, so that a large class is never all
/// in memory.
pub fn write(page: &mut dyn Write, class: &GradedClass) -> io::Result<()> {
    writeln!(page, "{}", frame(class, None))?;
    let mut surveyor = Surveyor::default();
    for (student, total) in class.totals.iter().enumerate() {
        let results = class.results_of(total).unwrap_or_default();
        let mut details = Details::new(class, total, &results, ROOM_IN_REPORT);
        surveyor.add(&results.rows, &details.problems);
        details.keep_examples(DIALOGUES_IN_REPORT);
        write_json(page, &format!("student-{student}"), &details)?;
    }
    write_json(page, "survey", &surveyor.finish(class))?;
    write_json(page, "marking", &Marking::of(class))?;
    writeln!(page, "<script>\n{SCRIPT}startFromPage();</script>")
}

/// The page with no data. The `script` fetches that, and starts it.
pub fn for_desk(class: &GradedClass, style: &str, script: &str) -> String {
    format!("{}\n<script>\n{SCRIPT}{script}</script>\n", frame(class, Some(style)))
}

fn frame(class: &GradedClass, desk_style: Option<&str>) -> String {
    let values = context! {
        title => visible(&class.assignment.title),
        style => include_str!("page.css"),
        desk_style => desk_style,
        version => env!("CARGO_PKG_VERSION"),
        tools => visible(&class.run.setting.tools.join(" and ")),
        suspect_percent => grid::SUSPECT_PERCENT,
        suspect_fewest => grid::SUSPECT_FEWEST,
        most_dialogues => DIALOGUES_IN_REPORT,
        room => Serde(ROOM_IN_REPORT),
    };
    let frame = Environment::new().render_named_str("page.html", include_str!("page.html"), values);
    frame.expect("the template is valid")
}

/// With no `<` in it, nothing in the block can end it.
fn write_json(page: &mut dyn Write, id: &str, value: &impl Serialize) -> io::Result<()> {
    let json = serde_json::to_string(value)?.replace('<', r"\u003c");
    writeln!(page, r#"<script type="application/json" id="{id}">{json}</script>"#)
}
