mod again;
mod call_values;
mod calls;
mod chance;
mod ci;
mod classics;
mod crashes;
mod dialogue;
mod exceptions;
mod files;
mod games;
mod headers;
mod hints;
mod lab6;
mod labs;
mod languages;
mod learnt;
#[cfg(target_os = "linux")]
mod libraries;
mod limits;
#[cfg(target_os = "linux")]
mod machines;
mod manifest;
mod options;
mod project6;
mod reads;
mod referees;
mod repeating;
mod report;
mod reported_tests;
mod residents;
mod rules;
#[cfg(target_os = "linux")]
mod sandbox;
#[cfg(target_os = "linux")]
mod shortcuts;
mod submissions;
mod suites;
mod test_lists;
