//! What a call is judged on. The reference's accidents are not the task.
//!
//! A function that returns its result is judged on that, though the reference happens to sort or empty its
//! argument. One that returns nothing is judged on what it changed. One that fills an array and returns
//! a count is judged on both.

use std::collections::BTreeMap;

use super::placeholders::example;
use crate::dialogue::{Input, Reply, Transcript, called_in, reply_tokens};
use crate::text::decode;

/// What becomes of a right result, if the arguments end up otherwise than the reference's do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Changes {
    Ignored,
    /// The reference only reorders or empties them, which may be how it works, or may be the task.
    InQuestion,
    Judged,
}

/// By each function's name.
#[derive(Default)]
pub struct Functions(BTreeMap<String, Changes>);

/// What all of the reference's calls of one function show.
#[derive(Default)]
struct Seen {
    returns: bool,
    returns_collection: bool,
    reorders: bool,
    rewrites: bool,
}

impl Functions {
    /// The course demands that those named in `keeping` leave their arguments alone.
    pub fn of(cases: &[&Transcript], keeping: &[String]) -> Self {
        let mut all: BTreeMap<String, Seen> = BTreeMap::new();
        for exchange in cases.iter().flat_map(|case| &case.exchanges) {
            let Some(Input::Line(call)) = &exchange.typed else { continue };
            let (call, output) = (decode(call), example(&exchange.stdout));
            if let (Some(name), Some((_, Reply::Returned { value, changes }))) =
                (called_in(&call), Reply::ending(&output))
            {
                all.entry(name.to_owned()).or_default().add(&call, value.trim(), changes);
            }
        }
        all.retain(|name, _| !keeping.contains(name));
        Self(all.into_iter().map(|(name, seen)| (name, seen.changes())).collect())
    }

    pub(super) fn changes_in(&self, call: &str) -> Changes {
        called_in(call).and_then(|name| self.0.get(name)).copied().unwrap_or(Changes::Judged)
    }
}

impl Seen {
    fn add(&mut self, call: &str, value: &str, changes: &str) {
        self.returns |= !["None", "nothing", "null", "NULL"].contains(&value);
        self.returns_collection |= value.starts_with(['[', '(', '{']);
        for change in
            changes.split("; argument ").filter_map(|change| change.split_once(" is now "))
        {
            let left = literals(change.1);
            if left.is_empty()
                || lists_in(call).any(|given| sorted(&literals(given)) == sorted(&left))
            {
                self.reorders = true;
            } else {
                self.rewrites = true;
            }
        }
    }

    fn changes(&self) -> Changes {
        match self {
            Self { returns: false, .. } => Changes::Judged,
            Self { returns_collection: true, .. } => Changes::Ignored,
            Self { rewrites: true, .. } => Changes::Judged,
            Self { reorders: true, .. } => Changes::InQuestion,
            _ => Changes::Ignored,
        }
    }
}

/// The text in each outermost pair of square brackets.
fn lists_in(call: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut start) = (0, 0);
    reply_tokens(call).filter_map(move |token| {
        depth += i32::from(token.as_str() == "[") - i32::from(token.as_str() == "]");
        if (token.as_str(), depth) == ("[", 1) {
            start = token.end();
        }
        ((token.as_str(), depth) == ("]", 0)).then(|| &call[start..token.start()])
    })
}

/// Its numbers, and its strings without their quotes.
fn literals(text: &str) -> Vec<&str> {
    let tokens = reply_tokens(text).map(|token| token.as_str());
    let literals = tokens.filter(|token| {
        token.starts_with(['"', '\'']) || token.ends_with(|c: char| c.is_ascii_digit())
    });
    literals.map(|token| token.trim_matches(['"', '\''])).collect()
}

fn sorted<'a>(items: &[&'a str]) -> Vec<&'a str> {
    let mut items = items.to_vec();
    items.sort_unstable();
    items
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::transcript;

    fn changes(calls: &[(&str, &str)], keeping: &[String]) -> Changes {
        let lines: String =
            calls.iter().map(|(call, reply)| format!("> {call}\n| => {reply}\n")).collect();
        Functions::of(&[&transcript(&format!("{lines}= exit"))], keeping).changes_in(calls[0].0)
    }

    #[test]
    fn a_function_is_judged_on_what_it_is_for() {
        for (calls, judged) in [
            (&[("f([2, 1])", "[1, 2]; argument 1 is now [1, 2]")][..], Changes::Ignored),
            (&[("f([2, 1, 3], 2)", "[3, 2]; argument 1 is now [1]")], Changes::Ignored),
            (&[("f([2, 1])", "2")], Changes::Ignored),
            (&[("f([], 3)", "None"), ("f([3], 3)", "0")], Changes::Ignored),
            (
                &[("f([1])", "None"), ("f([2, 1])", "None; argument 1 is now [1, 2]")],
                Changes::Judged,
            ),
            (
                &[("f([0, 0], 1)", "0"), ("f([0, 0], 3)", "2; argument 1 is now [2, 3]")],
                Changes::Judged,
            ),
            (&[("f([3, 1, 2], 3)", "2; argument 1 is now [1, 2, 3]")], Changes::InQuestion),
            (&[("f([3, 1])", "1; argument 1 is now [3]")], Changes::Judged),
            (&[("f([3, 1])", "4; argument 1 is now []")], Changes::InQuestion),
        ] {
            assert_eq!(changes(calls, &[]), judged, "{calls:?}");
        }
        assert_eq!(changes(&[("f([2, 1])", "[1, 2]")], &["f".to_owned()]), Changes::Judged);
    }
}
