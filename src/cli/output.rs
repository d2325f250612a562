//! Reports go to stdout, and progress and errors to stderr.

use std::io::{ErrorKind, Write};

use anstyle::AnsiColor;
use indicatif::{ProgressBar, ProgressStyle};

use crate::error::{Cannot, Error, Result};
use crate::mark::Progress;
use crate::text::visible_lines;

/// Colour follows the terminal, `NO_COLOR` and `CLICOLOR_FORCE`.
pub fn print_report(report: &str) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    match stdout.write_all(report.as_bytes()).and_then(|()| stdout.flush()) {
        // A reader such as `head` has seen all that it wants.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.cannot("write the report"),
    }
}

pub fn print_error(error: &Error) {
    let parts = [
        ("error", AnsiColor::Red, Some(&error.message)),
        ("help", AnsiColor::Cyan, error.help.as_ref()),
    ];
    for (label, colour, text) in parts {
        let style = colour.on_default().bold();
        if let Some(text) = text {
            let _ =
                writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", visible_lines(text));
        }
    }
}

/// Does `work` behind a progress bar, which shows only on a terminal.
pub fn with_progress<T>(work: impl FnOnce(Progress<'_>) -> T) -> T {
    let style = ProgressStyle::with_template("{bar:40} {pos} of {len} cases");
    let bar =
        ProgressBar::new(0).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let done = work(&|done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    });
    bar.finish_and_clear();
    done
}
