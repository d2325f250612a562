//! `check --watch`: doing something again each time that a file is saved.

use std::fs;
use std::io::{IsTerminal, stdout};
use std::path::PathBuf;
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use super::finish::Finish;
use super::output::{print_error, print_exactly};
use crate::error::Result;
use crate::files::file_name;
use crate::language;
use crate::submission::Submission;

/// Looking works on the network drives of a lab too, where no change is announced.
const PAUSE: Duration = Duration::from_millis(300);
const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

/// It ends only with Ctrl-C, or when it cannot print.
pub fn on_each_save(work: &[PathBuf], check: impl Fn() -> Result<Finish>) -> Result<Finish> {
    loop {
        let checked = sources_in(work);
        if stdout().is_terminal() {
            print_exactly(CLEAR_SCREEN)?;
        }
        if let Err(error) = check() {
            print_error(&error);
        }
        print_exactly("Save a file to check again, or press Ctrl-C to stop. ")?;
        while sources_in(work) == checked {
            sleep(PAUSE);
        }
        // An editor may save in several steps.
        sleep(PAUSE);
        print_exactly("\n")?;
    }
}

/// Each with the time at which it was saved. What a student's own builds and runs leave is not among them.
fn sources_in(work: &[PathBuf]) -> Vec<(PathBuf, Option<SystemTime>)> {
    let Ok(submission) = Submission::files(work) else { return Vec::new() };
    let sources = submission.paths().into_iter().filter(|&path| {
        let name = file_name(path);
        language::of_file(&name, b"", None).is_some()
            || language::is_header(&name)
            || language::is_makefile(&name)
            || work.iter().any(|named| named == path)
    });
    sources
        .map(|path| (path.to_owned(), fs::metadata(path).and_then(|it| it.modified()).ok()))
        .collect()
}
