//! An uncaught exception, which is how a program crashes in Python, Java, Node or Rust.

use std::path::Path;

use super::Outcome;
use super::Recording;
use crate::text::{decode, encode, pattern};

impl Recording {
    /// The line that names the error, if the run ended in one.
    pub fn exception(&self) -> Option<String> {
        let stderr = decode(&self.exchanges.last().filter(|_| self.has_failed())?.stderr);
        let trace = &stderr[trace_start(&stderr)?..];
        let mut lines =
            trace.lines().filter(|line| !line.starts_with([' ', '\t']) && !line.is_empty());
        let line = match trace {
            _ if trace.starts_with("Traceback") || trace.starts_with("  File") => lines.next_back(),
            _ if trace.starts_with("Exception") => lines.next()?.rsplit("\" ").next(),
            _ if trace.starts_with("thread") => lines.nth(1),
            _ => lines.find(|line| pattern!(r"^\w*Error\b").is_match(line)),
        };
        Some(line.unwrap_or("see stderr").to_owned())
    }

    /// Moves a trace to stderr if that was merged, since it is no part of the dialogue.
    pub fn set_trace_apart(&mut self) {
        let has_failed = self.has_failed();
        let Some(last) = self.exchanges.last_mut().filter(|_| has_failed) else { return };
        let text = decode(&last.stdout);
        if let Some((output, trace)) = trace_start(&text).map(|start| text.split_at(start)) {
            last.stderr.extend(encode(trace));
            last.stdout = encode(output);
        }
    }

    /// A trace names files by their whole paths, and the working folder's means nothing to a student.
    pub fn shorten_trace(&mut self, folder: &Path) {
        let has_trace = self.exception().is_some();
        if let Some(last) = self.exchanges.last_mut().filter(|_| has_trace) {
            last.stderr =
                encode(&decode(&last.stderr).replace(&format!("{}/", folder.display()), ""));
        }
    }

    fn has_failed(&self) -> bool {
        matches!(self.outcome, Outcome::Exited(1 | 101))
    }
}

fn trace_start(text: &str) -> Option<usize> {
    let opening = pattern!(
        r#"Traceback \(most recent call last\):\n  File|(?m:^)  File "[^\n]*", line [0-9]+\n(?: [^\n]*\n)*(?:Syntax|Indentation|Tab)Error|Exception in thread "|thread '[^\n]*panicked at |(?m:^)\S+:[0-9]+\n(?s:.*)\n    at (?s:.*)\nNode\.js v"#
    );
    Some(opening.find(text)?.start())
}
