//! A problem is one thing for a student to fix: its cause, cost, cases, dialogue, line and hint. It is
//! put into words here, once, and every report only draws it. All of its text is safe to print.

mod account;
pub mod compiler;
mod heading;
mod line;
mod list;
mod picture;
mod remark;
mod slips;
#[cfg(test)]
mod tests;

pub use account::Account;
pub use heading::{heading, of_wording};
pub use line::{Line, Role};
pub use list::{Problem, Sort, problems};
pub use picture::{IN_FULL, USUAL_CONTEXT, picture};
pub use remark::{Remark, RemarkKind};
pub use slips::SlipAccount;
