//! What a check50 check asks of a program between one typed line and the next. Each is a `?` line
//! of its transcript.

use std::fmt::{self, Display, Formatter};

use serde_json::{Deserializer, Value};

use crate::error::{Error, Result};
use crate::text::quote;

/// Each looks at the output that no earlier step has used up.
#[derive(Debug, Clone, PartialEq)]
pub enum Step {
    /// There must be some, and all of it is used up.
    Prompt,
    /// It must hold this text, and is used up as far as that.
    Text(String),
    /// The same for a pattern in Python's syntax. A report gives `shown` in its place.
    Pattern { pattern: String, shown: Option<String> },
    /// The program must not have ended.
    Reject,
    /// The program must end, and there must be none.
    NothingMore,
}

impl Step {
    /// `line` is what follows the marker, such as `text "Hello\n"`.
    pub(super) fn parse(line: &str) -> Result<Self> {
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        let strings: std::result::Result<Vec<String>, _> =
            Deserializer::from_str(rest).into_iter().collect();
        match (word, strings.as_deref()) {
            ("prompt", Ok([])) => Ok(Self::Prompt),
            ("reject", Ok([])) => Ok(Self::Reject),
            ("nothing-more", Ok([])) => Ok(Self::NothingMore),
            ("text", Ok([text])) => Ok(Self::Text(text.clone())),
            ("pattern", Ok([pattern, shown @ ..])) if shown.len() <= 1 => {
                Ok(Self::Pattern { pattern: pattern.clone(), shown: shown.first().cloned() })
            }
            _ => Err(Error::input(format!("{} is not a step", quote(line))).help(
                r#"write prompt, reject, nothing-more, text "TEXT" or pattern "PATTERN" "SHOWN""#,
            )),
        }
    }
}

impl Display for Step {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Prompt => f.write_str("prompt"),
            Self::Reject => f.write_str("reject"),
            Self::NothingMore => f.write_str("nothing-more"),
            Self::Text(text) => write!(f, "text {}", Value::from(&**text)),
            Self::Pattern { pattern, shown } => {
                write!(f, "pattern {}", Value::from(&**pattern))?;
                shown.iter().try_for_each(|shown| write!(f, " {}", Value::from(&**shown)))
            }
        }
    }
}
