mod ci;
mod crashes;
mod dialogue;
mod hints;
mod lab6;
mod labs;
mod languages;
mod limits;
mod manifest;
mod options;
mod project6;
mod referees;
mod report;
mod rules;
#[cfg(target_os = "linux")]
mod sandbox;
mod submissions;
