//! What stands in a template where a right program may vary.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use regex_automata::nfa::thompson::{self, pikevm::PikeVM};

use crate::error::{Error, Result};

const ANY: &str = ".*?";
const NUMBER: &str = r"[-+]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?";

/// A regular expression, which is compiled once however many placeholders have it.
#[derive(Debug)]
pub struct Shape {
    source: String,
    pub machine: PikeVM,
}

impl Shape {
    pub fn of(source: &str) -> Result<Arc<Self>> {
        const MOST_BYTES: usize = 10 << 20;
        static KNOWN: LazyLock<Mutex<HashMap<String, Arc<Shape>>>> = LazyLock::new(Mutex::default);
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(shape) = known.get(source) {
            return Ok(Arc::clone(shape));
        }
        let config = thompson::Config::new().nfa_size_limit(Some(MOST_BYTES));
        let machine = PikeVM::builder().thompson(config).build(source).map_err(|error| {
            let why = std::error::Error::source(&error).unwrap_or(&error);
            Error::input(format!("bad pattern: {why}"))
        })?;
        let shape = Arc::new(Self { source: source.to_owned(), machine });
        known.insert(source.to_owned(), Arc::clone(&shape));
        Ok(shape)
    }
}

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

/// Stands for text within one line.
#[derive(Debug, Clone, PartialEq)]
pub struct Placeholder {
    /// What was written between the braces.
    source: String,
    kind: Kind,
    shape: Arc<Shape>,
}

#[derive(Debug, Clone, PartialEq)]
enum Kind {
    Any,
    Pattern,
    Number { written: String, value: f64, tolerance: f64 },
}

impl Placeholder {
    pub fn parse(source: &str) -> Result<Self> {
        let (kind, pattern) = if source.trim() == "any" {
            (Kind::Any, ANY)
        } else if let Some(pattern) = source.strip_prefix('/').and_then(|s| s.strip_suffix('/')) {
            (Kind::Pattern, pattern)
        } else {
            let number = parse_number(source).ok_or_else(|| {
                Error::input(format!("`{{{{{source}}}}}` is not a placeholder")).help(
                    "write {{any}}, {{/pattern/}} or {{3.14 +- 0.01}}; for plain braces, write \\{{",
                )
            })?;
            (number, NUMBER)
        };
        Ok(Self { source: source.to_owned(), kind, shape: Shape::of(pattern)? })
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// A regular expression for the text that this might stand for. See also [`Self::accepts`].
    pub fn pattern(&self) -> &str {
        &self.shape.source
    }

    /// The same, compiled.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    pub fn is_number(&self) -> bool {
        matches!(self.kind, Kind::Number { .. })
    }

    /// Whether this stands for `text`, which has matched its pattern.
    pub fn accepts(&self, text: &str) -> bool {
        let Kind::Number { value, tolerance, .. } = self.kind else { return true };
        // In binary, 3.15 - 3.14 can come out a little over 0.01.
        let rounding = 4.0 * f64::EPSILON * (value.abs() + tolerance);
        text.parse::<f64>().is_ok_and(|found| (found - value).abs() <= tolerance + rounding)
    }

    /// This, or for a number the same margin around another one.
    pub fn centred_on(&self, text: &str) -> Option<Self> {
        match &self.kind {
            Kind::Number { written, .. } => {
                Self::parse(&self.source.replacen(written, text, 1)).ok()
            }
            _ => Some(self.clone()),
        }
    }

    /// Text that this stands for, where there is an obvious choice.
    pub fn example(&self) -> Option<&str> {
        match &self.kind {
            Kind::Any => Some("…"),
            Kind::Pattern => None,
            Kind::Number { written, .. } => Some(written),
        }
    }
}

fn parse_number(source: &str) -> Option<Kind> {
    let (written, margin) = source.split_once("+-").or_else(|| source.split_once('±'))?;
    let value = parse_finite(written)?;
    let tolerance = match margin.trim().strip_suffix('%') {
        Some(percent) => value.abs() * parse_finite(percent)? / 100.0,
        None => parse_finite(margin)?,
    };
    if tolerance < 0.0 {
        return None;
    }
    Some(Kind::Number { written: written.trim().into(), value, tolerance })
}

fn parse_finite(text: &str) -> Option<f64> {
    text.trim().parse::<f64>().ok().filter(|number| number.is_finite())
}
