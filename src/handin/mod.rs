//! Handing in on a shared Unix machine, with no daemon and no setuid program.
//!
//! A file's owner says who handed it in, its ctime says when, and the hash in its name says what.
//! docs/course.md describes the folder, and what it does and does not guard against.

mod collected;
mod course;
mod dropbox;
mod ledger;
mod own;
mod package;
mod published;
mod replace;
mod returned;
mod staff;
mod working;

use std::path::Path;

use crate::error::{Error, Result};

pub use collected::intake;
pub use ledger::HandIn;
pub use published::{Published, Timing};
pub use returned::Returned;
pub use staff::{Due, Staff, init};
pub use working::files_to_hand_in;

/// Of the course file, a package and a collection.
const FORMAT: u32 = 1;

fn check_format(format: u32, file: &Path) -> Result<()> {
    if format == FORMAT {
        return Ok(());
    }
    Err(Error::input(format!(
        "{} has format {format}, and this exerciser reads format {FORMAT}",
        file.display()
    ))
    .help("use a newer exerciser"))
}
