//! Many submissions: who handed in what, their stored results, a TA's marks, and lateness.

mod fingerprint;
mod grade;
mod handed_in;
mod judgement;
mod patch;
mod record;
mod sitting;
mod standing;
mod store;
mod table;

pub use grade::{Grader, Outcome};
pub use handed_in::{Attempt, Intake, Moment, Student, Work};
pub use judgement::{Judgements, SHEETS, start_sheets};
pub use record::{Diagnosis, Doubt, Entry, Record, SideBySide, SlipNote};
pub use standing::{Standing, Status};
pub use store::Store;
pub use table::{Table, as_text, to_csv};
