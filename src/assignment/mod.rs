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
mod test_groups;
mod test_list;
mod validate;
mod validated;

pub use cases::LARGEST_TRANSCRIPT;
pub use course_file::CourseFile;
pub use credit::{Credit, Total};
pub use folder::{CASES, EmbeddedFiles, Folder, REJECTED};
pub use group::{Case, Group, RefereeGoal, Script, check_case_name, transcript_file};
pub use late::{LatePolicy, days_after, parse_time, parse_toml_time};
pub use lessons::{LESSON_FILE, Lessons, teaching};
pub use manifest::{Build, Hidden, Inputs, MANIFEST, Returns, Signature, SimpleCheck, TaMarks};
pub use marks::Marks;
pub use packages::Packages;
pub use policy::subject_of;
pub use programs::{CourseReferee, Entry, NO_RUN, Program, Recipe, names_a_program};
pub use rules::{Check, Rule};
pub use suite::{Suite, TestCommand};
pub use test_list::{LIST_EXTENSION, MOST_TESTS, TestList, TestLists, UnitTest, list_file};
pub use validated::{Assignment, Sample};
