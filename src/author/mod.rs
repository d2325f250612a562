//! Making an assignment, and keeping its cases true to its reference.

mod answers;
mod binary;
mod bundle;
mod giveaway;
mod gradescope;
mod hidden_tests;
mod library;
mod lists;
mod makefile;
mod new;
mod pending;
mod project;
mod record;
mod save;
mod tested;
mod typist;
mod verify;

pub use answers::save_answers;
pub use binary::{CHECK_SCRIPT, LinuxBinary, Processor};
pub use bundle::{student_bundle, unnamed_entries};
pub use giveaway::{refuse_finished_starter, refuse_solutions, suspects as possible_solutions};
pub use gradescope::gradescope_bundle;
pub use hidden_tests::check_bundled_tests;
pub use library::link_libraries;
pub use lists::check_lists;
pub use new::{COURSE, copy_of, drop_deadline, from_reference};
pub use pending::{NEW_KIND, Pending, Proposed, all_pending, store as store_pending};
pub use project::{Project, Tested};
pub use record::{Fate, Recorded, Recorder, Take};
pub use save::{check_new_name, save};
pub use tested::list_new_tests;
pub use typist::{Keyboard, Person};
pub use verify::{Checked, Drift, Verification, verify};
