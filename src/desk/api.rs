//! What the page asks of the desk. Each request and each answer is JSON, which `script/desk.d.ts` describes.

use serde::{Deserialize, Serialize};

use super::SharedDesk;
use super::saving::save;
use super::state::Desk;
use crate::class::Edit;
use crate::error::{Cannot, Error, Result};
use crate::report::class::overview::{self, Details, Marking, Room, Survey};
use crate::text::{quote, visible, visible_lines};

/// Only one student's source is sent at a time, so there is far more room than in report.html.
const ROOM: Room = Room { files: 100, bytes: 1_000_000 };

const SCRIPT: &str = concat!(
    include_str!("script/notices.js"),
    include_str!("script/saving.js"),
    include_str!("script/fields.js"),
    include_str!("script/rubric.js"),
    include_str!("script/decisions.js"),
    include_str!("script/comments.js"),
    include_str!("script/form.js"),
    include_str!("script/keys.js"),
    include_str!("script/prose.js"),
    include_str!("script/start.js"),
);

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
enum Request {
    /// What has changed since the page's version, which is 0 at first.
    News {
        version: u64,
    },
    Student {
        id: String,
    },
    Save {
        edits: Vec<Edit>,
    },
}

#[derive(Serialize)]
struct News<'a> {
    version: u64,
    survey: Option<&'a Survey>,
    marking: Marking<'a>,
    trouble: Option<String>,
    warnings: Vec<String>,
    /// Each would put back a value that was saved here, and that the sheets have lost.
    overwritten: Vec<&'a Edit>,
}

pub fn page(desk: &SharedDesk) -> String {
    desk.refresh();
    overview::for_desk(&desk.lock().class, include_str!("desk.css"), SCRIPT)
}

pub fn answer(desk: &SharedDesk, request: &[u8]) -> Result<Vec<u8>> {
    let request = serde_json::from_slice(request);
    match request.map_err(|why| Error::input(format!("the request makes no sense: {why}")))? {
        Request::News { version } => to_json(&news(&desk.lock(), version)),
        Request::Student { id } => student(&mut desk.lock(), &id),
        Request::Save { edits } => to_json(&desk.change(|desk| save(desk, &edits))?),
    }
}

/// The message, and then the remedy.
pub fn in_words(error: &Error) -> String {
    let help = error.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
    visible_lines(&format!("{}{help}.", error.message))
}

fn news(desk: &Desk, known: u64) -> Option<News<'_>> {
    let warnings = desk.class.sheets.warnings.iter().chain(&desk.warnings);
    (known != desk.version).then(|| News {
        version: desk.version,
        survey: (known < desk.survey_version).then_some(&desk.survey),
        marking: Marking::of(&desk.class),
        trouble: desk.trouble.as_ref().map(in_words),
        warnings: warnings.map(|warning| visible(warning)).collect(),
        overwritten: desk.overwritten.iter().map(|it| &it.edit).collect(),
    })
}

fn student(desk: &mut Desk, id: &str) -> Result<Vec<u8>> {
    desk.wants_hints = Some(id.to_owned());
    let total = desk.class.find(id);
    let total = total.ok_or_else(|| Error::input(format!("{} is not in the class", quote(id))))?;
    let results = desk.class.results_of(total).unwrap_or_default();
    to_json(&Details::new(&desk.class, total, &results, ROOM).with_every_case(&results))
}

fn to_json(value: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec(value).cannot("write the answer")
}
