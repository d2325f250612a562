//! GitHub Actions: annotations for the log, and Markdown for the step's summary.

use std::fmt::Write;
use std::path::Path;

use super::ci::{State, Suite, Test};
use crate::files::relative_to;
use crate::text::visible;

/// GitHub shows no more of each kind for one step.
const MOST_ANNOTATIONS: usize = 10;
/// A summary over 1 MiB is dropped.
const LARGEST_SUMMARY: usize = 900_000;

/// The runner obeys no line of `report`. No program can know `token`. GitHub finds a file only by
/// its path from `repository`.
pub fn log(suite: &Suite, repository: &Path, report: &str, token: &str) -> String {
    let mut log = format!("::stop-commands::{token}\n{report}::{token}::\n");
    for (command, states) in
        [("error", &[State::Failed, State::Error][..]), ("warning", &[State::Advised])]
    {
        let mut tests: Vec<_> =
            suite.tests.iter().filter(|test| states.contains(&test.state)).collect();
        // A blocked case has no detail, and only repeats another's failure.
        tests.sort_by_key(|test| test.detail.is_empty());
        log.extend(
            tests
                .into_iter()
                .take(MOST_ANNOTATIONS)
                .map(|test| annotation(command, test, repository)),
        );
    }
    log + &format!("::notice title={}::{}\n", property(&suite.name), data(&suite.summary))
}

fn annotation(command: &str, test: &Test, repository: &Path) -> String {
    let place = test.place.as_ref().map(|(file, line)| {
        let file = visible(&relative_to(repository, file).to_string_lossy());
        // What a file lacks is on no line of it.
        format!("file={},line={},", property(&file), line.max(&1))
    });
    format!(
        "::{command} {}title={}::{}\n",
        place.unwrap_or_default(),
        property(&test.name),
        data(&test.message)
    )
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

pub fn summary(suite: &Suite) -> String {
    let mut page = format!("## {}\n\n{}\n", plain(&suite.name), plain(&suite.summary));
    let headings = ["\n| Case | Result |\n|---|---|\n".to_owned()];
    let rows = suite
        .tests
        .iter()
        .map(|test| format!("| {} | {} |\n", plain(&test.name), plain(&test.result)));
    let details = suite
        .tests
        .iter()
        .filter(|test| test.state != State::Passed && !test.message.is_empty())
        .map(|test| {
            // An indented block ends only at a line that is not indented, whatever it holds.
            let text = if test.detail.is_empty() { &test.message } else { &test.detail };
            let block: String = text.lines().flat_map(|line| ["    ", line, "\n"]).collect();
            format!("\n### {}\n\n{block}", plain(&test.name))
        });
    // What a reviewer must read comes before the table of every case.
    for part in details.chain(headings).chain(rows) {
        if page.len() + part.len() > LARGEST_SUMMARY {
            return page + "\nThe rest is in the log.\n";
        }
        page += &part;
    }
    page
}

/// Text that Markdown leaves as it is.
fn plain(text: &str) -> String {
    text.chars().fold(String::new(), |mut plain, c| {
        let is_special = c.is_ascii_punctuation() && !"-,./()".contains(c);
        let _ = if is_special { write!(plain, "&#{};", u32::from(c)) } else { plain.write_char(c) };
        plain
    })
}
