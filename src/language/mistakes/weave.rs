//! Building many edits into one program, since a compiler's start costs far more than a run does.
//!
//! The smallest statement, condition or first value that holds an edit is its *host*. Each host becomes a
//! choice between its edited copies and itself, by the number in [`CHOICE_FILE`]:
//!
//! ```text
//! if (i < n)    becomes    if (exerciser_edit() == 1 ? !!(i <= n) : !!(i < n))
//! ```

use std::cmp::Reverse;
use std::collections::BTreeMap;

use tree_sitter::Node;

use super::Edit;
use crate::language::dialect::Dialect;
use crate::language::source::{Source, ancestors, statements};
use crate::text::pattern;

/// A run finds it in its working folder. The number 0 chooses no edit.
pub const CHOICE_FILE: &str = ".exerciser-edit";

/// A file with edits in it. Each edited copy has lines of its own, after a comment with its number.
pub struct Woven(pub String);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Statement,
    Condition,
    Value,
}

impl Role {
    /// What goes before each copy and after it, and then before the host itself and after it. `#`
    /// stands for the test of the choice.
    fn words(self) -> [&'static str; 4] {
        match self {
            Self::Statement => ["if (#) {", "} else", "{", "}}"],
            Self::Condition => ["# ? !!(", ") :", "!!(", "))"],
            Self::Value => ["# ? (", ") :", "(", "))"],
        }
    }
}

/// Whether it lies within the body of one function.
pub fn can_weave(source: &Source, edit: &Edit) -> bool {
    host_of(source, edit).is_some()
}

/// Each edit comes with its number.
pub fn weave(source: &Source, dialect: &Dialect, edits: &[(usize, &Edit)]) -> Woven {
    let mut hosts = BTreeMap::<_, String>::new();
    for (number, edit) in edits {
        let Some((host, role)) = host_of(source, edit) else { continue };
        let [before, after, ..] = role.words();
        let before = before.replace('#', &format!("{}edit() == {number}", dialect.guard_prefix));
        let whole = source.edited(edit.changes.clone());
        let copy = &whole[host.start_byte()..whole.len() - (source.text.len() - host.end_byte())];
        let key = (host.start_byte(), Reverse(host.end_byte()), role);
        *hosts.entry(key).or_default() +=
            &format!("\n/*edit {number}*/ {before}{copy}{after}\n/*edit 0*/");
    }
    // Where one host ends and another starts, the end comes first.
    let mut changes = Vec::new();
    for &(_, Reverse(end), role) in hosts.keys().rev() {
        changes.push((end..end, role.words()[3].to_owned()));
    }
    for ((start, _, role), copies) in hosts {
        let opening = if role == Role::Statement { '{' } else { '(' };
        changes.push((start..start, format!("{opening}{copies} {}", role.words()[2])));
    }
    Woven(source.edited(changes))
}

impl Woven {
    /// The number of the edit that each line belongs to, or 0.
    pub fn edits_by_line(&self) -> Vec<usize> {
        let mut current = 0;
        let numbers = self.0.lines().map(|line| {
            if let Some(marker) = pattern!(r"^/\*edit ([0-9]+)\*/").captures(line) {
                current = marker[1].parse().unwrap_or(0);
            }
            current
        });
        numbers.collect()
    }
}

fn host_of<'a>(source: &'a Source, edit: &Edit) -> Option<(Node<'a>, Role)> {
    let span = edit.span();
    let smallest = source.root()?.descendant_for_byte_range(span.start, span.end)?;
    let mut around = [smallest].into_iter().chain(ancestors(smallest));
    let (host, role) = around.find_map(|node| Some((node, role_of(source, node)?)))?;
    let is_body = |node: Node<'_>| ["compound_statement", "block"].contains(&node.kind());
    (is_body(host) || ancestors(host).any(is_body)).then_some((host, role))
}

fn role_of(source: &Source, node: Node<'_>) -> Option<Role> {
    const TESTS: [&str; 4] = ["if_statement", "while_statement", "do_statement", "for_statement"];
    let parent = node.parent()?;
    let is = |field| parent.child_by_field_name(field) == Some(node);
    if is("condition") && TESTS.contains(&parent.kind()) {
        // Java reasons from a constant condition, and C++ may declare something in one.
        let is_plain = statements(node)
            .iter()
            .all(|part| !["true", "declaration", "init_statement"].contains(&part.kind()));
        return is_plain.then_some(Role::Condition);
    }
    if is("value") && parent.kind().ends_with("declarator") {
        let number = pattern!(r"^(?:int|long|float|double|unsigned)\b[^*\[]*$");
        let heading = &source.text[parent.parent()?.start_byte()..node.start_byte()];
        return (number.is_match(heading) && !node.kind().ends_with("list")).then_some(Role::Value);
    }
    let is_statement = node.kind().ends_with("_statement") || node.kind() == "block";
    let holds_labels = matches!(node.kind(), "case_statement" | "labeled_statement")
        || matches!(parent.kind(), "switch_statement" | "labeled_statement");
    (is_statement && !holds_labels).then_some(Role::Statement)
}
