//! A course's own file of unit tests: which tests it holds, and the same file without some of them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use tree_sitter::Node;

use super::driver::{Driver, Root};
use super::source::{Source, statements};
use crate::text::{line_around, pattern};

pub trait Testing: Sync {
    fn framework(&self, source: &Source) -> Framework;

    /// In the file's order, leaving out those that are marked to be skipped.
    fn tests<'a>(&self, source: &'a Source) -> Vec<Test<'a>>;

    /// The tests, and the classes of tests, that are marked to be skipped.
    fn skipped<'a>(&self, source: &'a Source) -> Vec<Node<'a>>;

    fn helpers<'a>(&self, source: &'a Source) -> Vec<Helper<'a>>;

    /// What stands in a block that has lost all of its statements.
    fn empty_block(&self) -> &'static str {
        ""
    }

    /// The names of files beside a suite that its framework reads unasked. A student's are left out.
    fn companions(&self) -> &'static [&'static str] {
        &[]
    }

    /// The suite's text as it must be to reach the `first` of a student's files, if that differs.
    fn adapted(&self, _suite: &Source, _first: &Source) -> Option<String> {
        None
    }

    /// Each run adds a test's [`Test::id`] to the arguments, and then `public` or `hidden`.
    fn driver(&self, suite: &Root<'_>, roots: &[Root<'_>]) -> Driver;

    /// Whether the suite is read at each run, so that a public test can be given a copy with no
    /// hidden one. Otherwise its source is removed once it is built.
    fn runs_from_source(&self) -> bool;

    /// What to make of a build that failed with these `errors`.
    fn mend(&self, _suite: &Root<'_>, errors: &str) -> Mending {
        Mending::Rejected(errors.to_owned())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Framework {
    Unittest,
    Pytest,
    Junit4,
    Junit5,
}

pub enum Mending {
    /// The suite with a failure in place of each method that does not suit the student's code.
    TryAgain(String),
    /// What the student is to be shown, which quotes no test.
    Rejected(String),
    /// It is our driver that does not compile, as with too few of the framework's jars.
    DriverBroken(String),
}

pub struct Test<'a> {
    pub name: &'a str,
    /// The classes around it, the outermost first. One may have only inherited it.
    pub classes: Vec<&'a str>,
    /// Its definition, with any decorators.
    pub node: Node<'a>,
    pub description: String,
    /// As it is written, unless it names a constant, which is then looked up.
    pub weight: Option<&'a str>,
    /// One of Gradescope's words, such as `hidden`.
    pub visibility: Option<&'a str>,
}

impl Test<'_> {
    /// Such as `TestBank.test_deposit`.
    pub fn id(&self) -> String {
        [&self.classes[..], &[self.name]].concat().join(".")
    }
}

/// A class, a function or a statement that serves only whatever uses one of its names.
pub struct Helper<'a> {
    /// Those that it defines, or whose values it changes.
    pub names: Vec<&'a str>,
    pub node: Node<'a>,
}

/// What takes the place of each part that is left out.
#[derive(Clone, Copy, PartialEq)]
pub enum Gaps {
    Closed,
    /// So that every other line keeps its number.
    BlankLines,
}

/// The file with only the tests that it `keeps`, less the comments and the helpers that only the
/// others had.
pub fn with_only(
    testing: &dyn Testing,
    source: &Source,
    keeps: impl Fn(&Test<'_>) -> bool,
    gaps: Gaps,
) -> String {
    let (kept, left_out): (Vec<_>, Vec<_>) = testing.tests(source).into_iter().partition(keeps);
    let holds_no_kept = |node| kept.iter().all(|test| !holds(node, test.node));
    let mut removed: Vec<_> = left_out.iter().map(|test| test.node).collect();
    removed.extend(testing.skipped(source));
    removed.retain(|&node| holds_no_kept(node));
    let kept_classes: BTreeSet<_> = kept.iter().flat_map(|test| &test.classes).collect();
    let mut helpers = testing.helpers(source);
    helpers.retain(|it| {
        holds_no_kept(it.node) && !it.names.iter().any(|name| kept_classes.contains(name))
    });
    removed.extend(serving_only(source, helpers, &removed));
    let edits = removed.iter().map(|&node| {
        let range = lines_of(source, node);
        let siblings = node.parent().map(statements).unwrap_or_default();
        let empties_block =
            siblings.first() == Some(&node) && siblings.iter().all(|it| removed.contains(it));
        let mut filler = String::new();
        if empties_block {
            filler = format!(
                "{}{}\n",
                &source.text[line_around(&source.text, node.start_byte()).start..node.start_byte()],
                testing.empty_block()
            );
        }
        if gaps == Gaps::BlankLines {
            filler += &"\n".repeat(
                source.text[range.clone()]
                    .matches('\n')
                    .count()
                    .saturating_sub(usize::from(empties_block)),
            );
        }
        (range, filler)
    });
    let mut text = source.edited(edits.collect());
    // A source has one more line break than its file.
    if text.ends_with("\n\n") {
        text.pop();
    }
    text
}

fn holds(outer: Node<'_>, inner: Node<'_>) -> bool {
    outer.byte_range().contains(&inner.start_byte())
}

/// The helpers that `removed` code needs, directly or through others, and that nothing else does.
fn serving_only<'a>(
    source: &Source,
    mut others: Vec<Helper<'a>>,
    removed: &[Node<'a>],
) -> Vec<Node<'a>> {
    let uses = uses_of_words(source);
    let uses_of = |helper: &Helper<'_>| -> Vec<usize> {
        helper.names.iter().filter_map(|name| uses.get(name)).flatten().copied().collect()
    };
    let is_gone = |at: &usize, going: &[Helper<'_>]| {
        let mut nodes = removed.iter().chain(going.iter().map(|helper| &helper.node));
        nodes.any(|node| node.byte_range().contains(at))
    };
    let mut going = Vec::new();
    while let Some(index) = others.iter().position(|helper| {
        removed.iter().any(|&test| holds(helper.node, test))
            || uses_of(helper).iter().any(|at| is_gone(at, &going))
    }) {
        going.push(others.swap_remove(index));
    }
    while let Some(still_needed) =
        going.iter().position(|helper| uses_of(helper).iter().any(|at| !is_gone(at, &going)))
    {
        going.swap_remove(still_needed);
    }
    going.into_iter().map(|helper| helper.node).collect()
}

/// Where each word stands, in code or in a string.
fn uses_of_words(source: &Source) -> BTreeMap<&str, Vec<usize>> {
    let mut uses: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for token in source.tokens() {
        for word in pattern!(r"\w+").find_iter(token.text) {
            uses.entry(word.as_str()).or_default().push(token.at);
        }
    }
    uses
}

/// Its whole lines, with the comments and the blank lines above them. Where it shares a line with
/// other code, it is only itself.
fn lines_of(source: &Source, node: Node<'_>) -> Range<usize> {
    let text = &source.text;
    let first = if node.prev_sibling().is_none() { node.parent().unwrap_or(node) } else { node };
    let above = std::iter::successors(first.prev_sibling(), Node::prev_sibling);
    let comments = above.take_while(|&it| source.is_comment(it) && starts_line(text, it));
    let top = comments.last().unwrap_or(node);
    let end = line_around(text, node.end_byte()).end;
    let ends_line = node.next_sibling().is_none_or(|next| {
        next.start_byte() > end || source.is_comment(next) && next.end_byte() <= end
    });
    if !starts_line(text, node) || !ends_line {
        return top.start_byte()..node.end_byte();
    }
    let before = text[..top.start_byte()].trim_end();
    let start = if before.is_empty() { 0 } else { line_around(text, before.len()).end + 1 };
    start..text.len().min(end + 1)
}

fn starts_line(text: &str, node: Node<'_>) -> bool {
    text[line_around(text, node.start_byte()).start..node.start_byte()].trim().is_empty()
}
