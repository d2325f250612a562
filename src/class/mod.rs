//! Many submissions: who handed in what, their stored results, a TA's marks, and lateness.

mod cache;
mod class_run;
mod decisions;
mod flag;
mod handed_in;
mod patch;
mod shared_decisions;
mod sheet;
mod store;
mod ta_sheets;
mod table;
mod total;
mod unmarked;

pub use class_run::{ClassRun, MarkedStudent};
pub use flag::Flag;
pub use handed_in::{Intake, Moment, Student, StudentWork, Unpacked, Work};
pub use shared_decisions::DECISION_HEADINGS;
pub use store::Store;
pub use ta_sheets::{SHEETS, TaSheets, start_sheets};
pub use table::{Table, as_text, to_csv};
pub use total::{Status, StudentTotal};
pub use unmarked::Unmarked;
