//! A program's parsed files, as diagnosis looks into them.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::language::{Call, Parsed};
use crate::results::Spot;
use crate::submission::Sources;
use crate::text::{pattern, shorten};

/// It is empty for a binary or a command.
#[derive(Default)]
pub struct Listing {
    pub(super) files: Vec<ListedFile>,
    /// The first file as it was saved.
    pub(super) first_bytes: Option<Vec<u8>>,
}

pub(super) struct ListedFile {
    /// What the compiler calls it.
    name: String,
    shown_name: String,
    pub parsed: Arc<Parsed>,
    printed_pieces: OnceLock<Vec<(usize, String)>>,
}

impl Listing {
    pub fn new(sources: Option<&Sources>) -> Self {
        let all = sources.map_or(&[][..], |sources| &sources.files);
        let files = all.iter().filter_map(|file| {
            Some(ListedFile {
                name: file.name.clone(),
                shown_name: file.shown_name(),
                parsed: file.parsed.clone().filter(|parsed| parsed.is_text())?,
                printed_pieces: OnceLock::new(),
            })
        });
        Self { files: files.collect(), first_bytes: all.first().map(|file| file.bytes.clone()) }
    }

    /// `path` may be that of the file in a build folder.
    pub(super) fn file(&self, path: &str) -> Option<&ListedFile> {
        self.files.iter().find(|file| Path::new(path).ends_with(file.name.trim_start_matches("./")))
    }

    /// Where each call that passes `test` is.
    pub(super) fn calls(&self, test: impl Fn(&Call<'_>) -> bool) -> Vec<Spot> {
        let mut spots = Vec::new();
        for file in &self.files {
            let calls = file.parsed.source.calls().into_iter().filter(&test);
            spots.extend(calls.map(|call| file.spot(call.node.start_byte())));
        }
        spots
    }
}

impl ListedFile {
    /// The line that holds this offset.
    pub fn spot(&self, at: usize) -> Spot {
        self.spot_of_line(self.parsed.source.line_number(at))
    }

    pub fn spot_of_line(&self, line: usize) -> Spot {
        let source = &self.parsed.source;
        let text = source.line_range(line).map_or("", |range| &source.text[range]);
        Spot {
            file: self.shown_name.clone(),
            line,
            text: shorten(text.trim(), 0, 100).replace('\t', " "),
        }
    }

    /// The line with this number, without its comments.
    pub fn code_on_line(&self, line: usize) -> Option<String> {
        let source = &self.parsed.source;
        Some(source.blanked(source.line_range(line)?, |node| source.is_comment(node)))
    }

    /// The stretches of its strings that are printed as they stand and hold a word, each with its
    /// string's offset.
    pub fn printed_pieces(&self) -> &[(usize, String)] {
        self.printed_pieces.get_or_init(|| {
            let mut all = Vec::new();
            for (at, string) in self.parsed.source.strings() {
                all.extend(pieces(string).into_iter().map(|piece| (at, piece)));
            }
            all.retain(|(_, piece)| piece.chars().filter(|c| c.is_alphanumeric()).count() >= 3);
            all
        })
    }
}

/// Each lies within one line, and between values: `"Sum: %d\nBye"` has `Sum: `, `\n` and `Bye`.
fn pieces(string: &str) -> Vec<String> {
    let value = pattern!(r"%[-+ #0-9.*]*[hlzj]*[a-zA-Z]|\$?\{[^{}]*\}|\$\w+");
    let mut pieces = Vec::new();
    for part in value.split(string) {
        pieces.extend(unescaped(part).split_inclusive('\n').map(str::to_owned));
    }
    pieces
}

fn unescaped(text: &str) -> String {
    const ESCAPES: [(&str, &str); 6] =
        [(r"\n", "\n"), (r"\r", "\r"), (r"\t", "\t"), ("\\\"", "\""), (r"\'", "'"), ("%%", "%")];
    ESCAPES.iter().fold(text.to_owned(), |text, (escape, meaning)| text.replace(escape, meaning))
}
