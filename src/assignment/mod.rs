//! A manifest and its transcripts in, a validated [`Assignment`] out.
//!
//! docs/manifest.md describes every key.

mod cases;
mod comparison;
mod course_file;
mod credit;
mod folder;
mod group;
mod late;
mod lessons;
mod manifest;
mod manifest_text;
mod marks;
mod packages;
mod policy;
mod programs;
mod rules;
mod suite;
mod validate;
mod validated;

pub use cases::LARGEST_TRANSCRIPT;
pub use course_file::CourseFile;
pub use credit::{Credit, Total};
pub use folder::{EmbeddedFiles, Folder};
pub use group::{CASES, Case, Group, RefereeGoal, Script, check_case_name, transcript_file};
pub use late::{LatePolicy, days_after, parse_time, parse_toml_time};
pub use lessons::{LESSON_FILE, Lessons, teaching};
pub use manifest::{Build, Hidden, Inputs, MANIFEST, Returns, Signature, SimpleCheck, TaMarks};
pub use marks::Marks;
pub use packages::Packages;
pub use policy::subject_of;
pub use programs::{CourseReferee, Entry, Program, Recipe, names_a_program};
pub use rules::{Check, Rule};
pub use suite::{Suite, UnitTest};
pub use validated::{Assignment, Sample};
