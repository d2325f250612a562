//! Many submissions: who handed in what, their stored results, a TA's marks, and lateness.

mod fingerprint;
mod grade;
mod handed_in;
mod patch;
mod record;
mod sitting;
mod store;
mod ta_sheets;
mod table;
mod total;

pub use grade::{GradedClass, Grader};
pub use handed_in::{Intake, Moment, Student, StudentWork, Work};
pub use record::{Diagnosis, Doubt, Entry, Record, SideBySide, SlipNote};
pub use store::Store;
pub use ta_sheets::{SHEETS, TaSheets, start_sheets};
pub use table::{Table, as_text, to_csv};
pub use total::{Status, StudentTotal};
