//! The games' fixtures, each marked once for all of the tests that ask about it.

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock};

use crate::support::*;

/// What `check --all --quick` gives one of `fixtures/submissions/ASSIGNMENT`.
pub fn marked(assignment: &str, name: &str) -> &'static Report {
    static REPORTS: Mutex<BTreeMap<String, &OnceLock<Report>>> = Mutex::new(BTreeMap::new());
    let arguments = format!("{assignment} fixtures/submissions/{assignment}/{name}");
    let place: &OnceLock<Report> = REPORTS
        .lock()
        .unwrap()
        .entry(arguments.clone())
        .or_insert_with(|| Box::leak(Box::default()));
    place.get_or_init(|| {
        Report::of(&mut exerciser(&format!("check --all --quick --format json {arguments}")))
    })
}
