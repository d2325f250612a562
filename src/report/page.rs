//! Styled lines for a terminal. The caller's stream drops the styles where they are not wanted.

use std::fmt::{Display, Write};

use anstream::adapter::strip_str;
use anstyle::{AnsiColor, Style};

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

#[derive(Default)]
pub struct Page {
    text: String,
}

impl Page {
    pub fn line(&mut self, text: impl Display) {
        let _ = writeln!(self.text, "{text}");
    }

    /// Starts a paragraph.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.line("");
        }
    }

    /// A line such as `  hint: ...`.
    pub fn remark(&mut self, label: &str, text: impl Display) {
        self.line(format_args!("  {} {text}", paint(BOLD, format_args!("{label}:"))));
    }

    pub fn finish(self) -> String {
        self.text
    }
}
