//! Styled lines for a terminal. The caller's stream drops the styles where they are not wanted.

use std::fmt::{Display, Write};

use anstream::adapter::strip_str;
use anstyle::{AnsiColor, Style};
use textwrap::WordSplitter;
use textwrap::core::display_width;

use crate::problem::USUAL_CONTEXT;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const MIXED: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const TYPED: Style = AnsiColor::Cyan.on_default();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// What `draw` draws, without its styles.
pub fn plain(draw: impl FnOnce(&mut Page)) -> String {
    let mut page = Page::default();
    draw(&mut page);
    strip_str(&page.finish()).to_string()
}

pub struct Page {
    text: String,
    /// Where prose is wrapped. A page for a file or a browser leaves that to its reader.
    width: usize,
    /// About how many lines of evidence may be shown around the one that matters.
    context: usize,
}

impl Default for Page {
    fn default() -> Self {
        Self::of_width(usize::MAX)
    }
}

impl Page {
    pub fn of_width(width: usize) -> Self {
        Self { text: String::new(), width, context: USUAL_CONTEXT }
    }

    pub fn with_context(self, context: usize) -> Self {
        Self { context, ..self }
    }

    /// How a line such as "and 3 more" ends. Whoever reads a file has no command to add a flag to.
    pub fn way_to_more(&self) -> &'static str {
        if self.width == usize::MAX { "" } else { ", which --verbose shows" }
    }

    pub fn context(&self) -> usize {
        self.context
    }

    /// In a terminal, where a line that is too long takes several.
    pub fn height(&self) -> usize {
        self.text.lines().map(|line| display_width(line).div_ceil(self.width).max(1)).sum()
    }

    pub fn line(&mut self, text: impl Display) {
        let _ = writeln!(self.text, "{text}");
    }

    /// It is wrapped at words, with its later lines set in further.
    pub fn prose(&mut self, indent: &str, text: impl Display) {
        let later = format!("{indent}  ");
        let options = textwrap::Options::new(self.width)
            .initial_indent(indent)
            .subsequent_indent(&later)
            .word_splitter(WordSplitter::NoHyphenation)
            .break_words(false);
        let text = format!("{text}");
        match self.width {
            usize::MAX => self.line(format_args!("{indent}{text}")),
            _ => self.line(textwrap::fill(&text, options)),
        }
    }

    /// Starts a paragraph.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.line("");
        }
    }

    /// A line such as `  hint: ...`.
    pub fn remark(&mut self, label: &str, text: impl Display) {
        self.prose("  ", format_args!("{} {text}", paint(BOLD, format_args!("{label}:"))));
    }

    /// A remark that stays on one line, so that it can be copied.
    pub fn command(&mut self, label: &str, command: &str) {
        self.line(format_args!("  {} {command}", paint(BOLD, format_args!("{label}:"))));
    }

    pub fn finish(self) -> String {
        self.text
    }
}
