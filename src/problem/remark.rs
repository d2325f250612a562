//! What is known about a failure besides its dialogue: the lines of source behind it, and hints.

use serde::Serialize;

use super::compiler;
use crate::diagnose::{advice_on, explain_doubt, typed_text};
use crate::dialogue::Recording;
use crate::results::{Breach, Bug, Called, Finding, Hint, Row, Spot};
use crate::text::{shorten, visible, visible_lines};

/// A longer list would bury the rest. The dialogue has them all.
const MOST_TYPED: usize = 30;

#[derive(Clone, PartialEq, Serialize)]
pub struct Remark {
    pub kind: RemarkKind,
    /// What a report puts before it. It may be empty.
    pub label: &'static str,
    /// A file and a line.
    pub place: Option<(String, usize)>,
    /// The function that holds that line. It is empty where that is not known.
    pub function: String,
    /// What that line holds.
    pub code: Option<String>,
    pub message: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum RemarkKind {
    /// The machine may be to blame.
    Doubt,
    Rule,
    /// One of the compiler's, which an account also has in full.
    Error,
    Bug,
    Hint,
    /// A bug that may not be the cause.
    Stray,
    /// The line that prints the text in question, which may itself be right.
    Origin,
    Called,
    CourseHint,
    Typed,
}

impl RemarkKind {
    fn label(self) -> &'static str {
        match self {
            Self::Doubt => "cause",
            Self::Rule | Self::Error => "",
            Self::Bug => "where",
            Self::Hint | Self::CourseHint => "hint",
            Self::Stray => "also",
            Self::Origin => "printed by",
            Self::Called => "your code",
            Self::Typed => "typed",
        }
    }
}

/// The surest comes first.
pub fn remarks_on(row: &Row) -> Vec<Remark> {
    if row.mark().blocked.is_some() {
        return Vec::new();
    }
    let diagnosis = &row.diagnosis;
    let doubt = row.doubt.as_ref().filter(|doubt| doubt.is_about_machine());
    let mut remarks = Vec::new();
    remarks.extend(doubt.map(|doubt| Remark::new(RemarkKind::Doubt, &explain_doubt(doubt))));
    if let Finding::Rule { breaches, .. } = &row.finding {
        remarks.extend(breaches.iter().map(Remark::of_breach));
    }
    let errors = compiler::placed_errors(row.finding.compiler_output().unwrap_or_default());
    remarks.extend(errors.map(|(file, line, words)| Remark {
        place: Some((visible(file), line)),
        ..Remark::new(RemarkKind::Error, &shorten(words, 0, 200))
    }));
    remarks.extend(row.bug().map(Remark::of_bug));
    remarks.extend(diagnosis.hints.iter().map(Remark::of_hint));
    // These are only places to start looking.
    if row.bug().is_none() && diagnosis.hints.is_empty() {
        remarks.extend(diagnosis.fault_origins.iter().map(Remark::of_origin));
        remarks.extend(diagnosis.called.iter().map(Remark::of_call));
    }
    remarks.extend(
        diagnosis.course_hint.iter().map(|hint| Remark::new(RemarkKind::CourseHint, hint.trim())),
    );
    remarks.extend(diagnosis.stray.iter().map(Remark::of_stray));
    remarks.extend(row.played().and_then(|played| Remark::of_input(&played.run)));
    remarks
}

impl Remark {
    fn new(kind: RemarkKind, message: &str) -> Self {
        Self {
            kind,
            label: kind.label(),
            place: None,
            function: String::new(),
            code: None,
            message: visible_lines(message),
        }
    }

    fn at(self, spot: Option<&Spot>) -> Self {
        Self {
            place: spot.map(|spot| (visible(&spot.file), spot.line)),
            code: spot.map(|spot| as_code(&spot.text)),
            ..self
        }
    }

    fn of_breach(breach: &Breach) -> Self {
        Self {
            place: Some((visible(&breach.file), breach.line)),
            code: breach.excerpt.as_deref().map(as_code),
            ..Self::new(RemarkKind::Rule, &visible(&breach.problem))
        }
    }

    fn of_bug(bug: &Bug) -> Self {
        let function = bug.place.as_ref().map(|(_, name)| visible(name)).unwrap_or_default();
        Self { function, ..Self::new(RemarkKind::Bug, &visible(&bug.problem)).at(bug.spot()) }
    }

    fn of_stray(bug: &Bug) -> Self {
        let message =
            format!("{}. That is a bug, though it may not be why the case fails.", bug.problem);
        Self::new(RemarkKind::Stray, &visible(&message)).at(bug.spot())
    }

    pub(super) fn of_hint(Hint { mistake, spot }: &Hint) -> Self {
        Self::new(RemarkKind::Hint, &advice_on(mistake)).at(spot.as_ref())
    }

    pub(super) fn of_origin(spot: &Spot) -> Self {
        Self::new(RemarkKind::Origin, "That text comes from this line.").at(Some(spot))
    }

    fn of_call(Called { name, spot }: &Called) -> Self {
        let message = format!("The case calls {name}, which is here.");
        Self { function: visible(name), ..Self::new(RemarkKind::Called, &message).at(Some(spot)) }
    }

    /// Calls are too long for a list, and the picture has them.
    fn of_input(run: &Recording) -> Option<Self> {
        let typed: Vec<String> = run.inputs().take(MOST_TYPED + 1).map(typed_text).collect();
        let is_listed = (1..=MOST_TYPED).contains(&typed.len()) && !run.has_replies();
        is_listed.then(|| Self::new(RemarkKind::Typed, &typed.join("  ")))
    }

    /// Its place and its message, as in `a.c:4, in mean: it divides by zero`.
    pub fn in_one_line(&self) -> String {
        let Self { function, message, .. } = self;
        match (&self.place, self.kind) {
            (None, RemarkKind::Bug) => format!("Outside your code: {message}"),
            (None, _) => message.clone(),
            (Some((file, line)), RemarkKind::Origin) => format!("{file}:{line}"),
            (Some((file, line)), RemarkKind::Called) => format!("{function} at {file}:{line}"),
            (Some((file, line)), _) if function.is_empty() => format!("{file}:{line}: {message}"),
            (Some((file, line)), _) => format!("{file}:{line}, in {function}: {message}"),
        }
    }

    /// Whether it says what is wrong at a line, and not only where to look.
    pub fn is_blame(&self) -> bool {
        matches!(
            self.kind,
            RemarkKind::Rule | RemarkKind::Error | RemarkKind::Bug | RemarkKind::Hint
        )
    }
}

fn as_code(line: &str) -> String {
    visible(&line.trim().replace('\t', " "))
}
