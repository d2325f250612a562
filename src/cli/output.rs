//! Reports go to stdout, and progress and errors to stderr.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anstyle::AnsiColor;
use indicatif::{ProgressBar, ProgressStyle};

use crate::error::{Cannot, Error, Result};
use crate::mark::Progress;
use crate::report::ci::Suite;
use crate::report::github;
use crate::text::{for_shell, pattern, visible_lines};

/// Colour follows the terminal, `NO_COLOR` and `CLICOLOR_FORCE`.
pub fn print_report(report: &str) -> Result<()> {
    print_exactly(&without_ci_commands(report))
}

/// `COLUMNS`, or the terminal's, or 80.
pub fn width() -> usize {
    const NARROWEST: usize = 40;
    let stated = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let measured = rustix::termios::tcgetwinsize(std::io::stdout()).ok().map(|it| it.ws_col.into());
    stated.or(measured).filter(|&width| width >= NARROWEST).unwrap_or(80)
}

/// Prints plain text, which may come from anyone, and ends its line.
pub fn print_text(text: &str) -> Result<()> {
    print_report(&(visible_lines(text) + "\n"))
}

/// Prints `report` with annotations, and adds to the step's summary if there is one.
pub fn print_for_github(suite: &Suite, report: &str) -> Result<()> {
    print_exactly(&github::log(
        suite,
        &repository(),
        &without_ci_commands(report),
        &format!("{:032x}", rand::random::<u128>()),
    ))?;
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return Ok(());
    };
    let file = File::options().append(true).create(true).open(path);
    file.and_then(|mut file| file.write_all(github::summary(suite).as_bytes()))
        .cannot("write the step's summary")
}

/// A step may run in a subfolder of the checkout, which may itself lie below the workspace.
fn repository() -> PathBuf {
    let here = std::env::current_dir().unwrap_or_else(|_| PathBuf::from("."));
    let workspace = std::env::var_os("GITHUB_WORKSPACE").and_then(|it| fs::canonicalize(it).ok());
    let Some(workspace) = workspace.filter(|workspace| here.starts_with(workspace)) else {
        return here;
    };
    let mut within = here.ancestors().take_while(|folder| folder.starts_with(&workspace));
    within.find(|folder| folder.join(".git").exists()).unwrap_or(&workspace).to_owned()
}

pub fn print_exactly(text: &str) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        // A reader such as `head` has seen all that it wants.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.cannot("write the report"),
    }
}

/// GitHub's and Azure's runners obey commands that they find in a log. JSON reads these escapes as
/// the characters themselves.
fn without_ci_commands(text: &str) -> Cow<'_, str> {
    let command_pattern = pattern!(r"(?m)^[ \t]*::|##(?:vso)?\[");
    command_pattern.replace_all(text, |found: &regex::Captures<'_>| {
        found[0].replacen(':', r"\u003a", 1).replace('[', r"\u005b")
    })
}

/// A command for the user to copy.
pub fn command_line<'a>(words: impl IntoIterator<Item = &'a OsStr>) -> String {
    let words: Vec<_> = words.into_iter().map(OsStr::to_string_lossy).collect();
    format!("exerciser {}", for_shell(&words))
}

pub fn print_error(error: &Error) {
    let parts = [
        ("error", AnsiColor::Red, Some(&error.message)),
        ("help", AnsiColor::Cyan, error.help.as_ref()),
    ];
    for (label, colour, text) in parts {
        let style = colour.on_default().bold();
        if let Some(text) = text {
            let _ = writeln!(
                anstream::stderr(),
                "{style}{label}:{style:#} {}",
                without_ci_commands(&visible_lines(text))
            );
        }
    }
}

pub fn print_warning(text: &str) {
    let style = AnsiColor::Yellow.on_default().bold();
    let _ = writeln!(
        anstream::stderr(),
        "{style}warning:{style:#} {}",
        without_ci_commands(&visible_lines(text))
    );
}

/// Something to read on stderr while the work goes on. It takes the progress bar's line.
pub fn print_meanwhile(text: &str) {
    let terminal = console::Term::stderr();
    if terminal.is_term() {
        let _ = terminal.clear_line();
    }
    let text = textwrap::fill(&visible_lines(text), width());
    let _ = writeln!(anstream::stderr(), "{}\n", without_ci_commands(&text));
}

/// Does `work` behind a progress bar, which shows only on a terminal.
pub fn with_progress<T>(work: impl FnOnce(Progress<'_>) -> T) -> T {
    let style = ProgressStyle::with_template("{bar:40} {percent}%");
    let bar =
        ProgressBar::new(0).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let done = work(&|done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    });
    bar.finish_and_clear();
    done
}
