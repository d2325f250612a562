//! All that a row says about the student's source, as a list.

use crate::diagnose::advice_on;
use crate::results::{Called, Finding, Row, Spot};
use crate::text::visible;

/// Its text is safe to print.
pub struct Pointer {
    pub kind: PointerKind,
    /// A file and a line.
    pub place: Option<(String, usize)>,
    /// What that line holds, if it is known.
    pub code: Option<String>,
    pub message: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PointerKind {
    Rule,
    Bug,
    Hint,
    Origin,
}

impl PointerKind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Rule => "rule",
            Self::Bug => "bug",
            Self::Hint => "hint",
            Self::Origin => "origin",
        }
    }
}

pub fn pointers(row: &Row) -> Vec<Pointer> {
    let mut all = Vec::new();
    for hint in &row.diagnosis.hints {
        all.push(Pointer::new(PointerKind::Hint, hint.spot.as_ref(), &advice_on(&hint.mistake)));
    }
    all.extend(row.bug().map(|bug| Pointer::new(PointerKind::Bug, bug.spot(), &bug.problem)));
    for spot in &row.diagnosis.fault_origins {
        all.push(Pointer::new(PointerKind::Origin, Some(spot), "The wrong text is printed here."));
    }
    for Called { name, spot } in row.diagnosis.called.iter().filter(|_| row.bug().is_none()) {
        all.push(Pointer::new(
            PointerKind::Origin,
            Some(spot),
            &format!("The case calls {name}, which is here."),
        ));
    }
    if let Finding::Rule { breaches, .. } = &row.finding {
        all.extend(breaches.iter().map(|breach| Pointer {
            kind: PointerKind::Rule,
            place: Some((visible(&breach.file), breach.line)),
            code: breach.excerpt.as_deref().map(as_code),
            message: visible(&breach.problem),
        }));
    }
    all
}

impl Pointer {
    pub fn new(kind: PointerKind, spot: Option<&Spot>, message: &str) -> Self {
        Self {
            kind,
            place: spot.map(|spot| (visible(&spot.file), spot.line)),
            code: spot.map(|spot| as_code(&spot.text)),
            message: visible(message),
        }
    }
}

fn as_code(line: &str) -> String {
    visible(&line.trim().replace('\t', " "))
}
