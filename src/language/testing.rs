//! A course's own file of unit tests: how its framework is driven, and the same file without some of its tests.
//! Which tests it has is for the framework to say.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use tree_sitter::Node;

use super::driver::{Driver, Root};
use super::source::{Source, statements};
use crate::text::{line_around, pattern};

pub trait Testing: Sync {
    fn framework(&self, source: &Source) -> Framework;

    /// Whatever could be a test, in the file's order.
    fn definitions<'a>(&self, source: &'a Source) -> Vec<Definition<'a>>;

    /// Whether a file with this name seems to be one of tests.
    fn is_suite(&self, name: &str, source: &Source) -> bool;

    /// What takes the place of each of a student's files, so that a suite with no reference can be loaded.
    fn stand_in(&self) -> Option<&'static str> {
        None
    }

    /// Where nothing can, the class and the name of each test that the file itself declares.
    fn declared_tests(&self, _source: &Source) -> Vec<(String, String)> {
        Vec::new()
    }

    fn helpers<'a>(&self, source: &'a Source) -> Vec<Helper<'a>>;

    /// What stands in a block that has lost all of its statements.
    fn empty_block(&self) -> &'static str {
        ""
    }

    /// The names of files beside a suite that its framework reads unasked. A student's are left out.
    fn companions(&self) -> &'static [&'static str] {
        &[]
    }

    /// The suite's text as it must be beside a student's files. It may move to reach the `first` of them.
    fn adapted(&self, suite: &Source, _first: Option<&Source>, _students: &[&Source]) -> String {
        suite.text.clone()
    }

    /// A student's file as it must be beside the suite, if that differs.
    fn without_clashes(&self, _student: &Source, _suite: &Source) -> Option<String> {
        None
    }

    fn driver(&self, build: &TestBuild<'_>) -> Driver;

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
    BothJunits,
}

pub struct TestBuild<'a> {
    pub framework: Framework,
    pub suite: &'a Root<'a>,
    pub roots: &'a [Root<'a>],
    /// The program's own `build`.
    pub command: Option<&'a str>,
}

pub enum Mending {
    /// The suite with a failure in place of each method that does not suit the student's code.
    TryAgain(String),
    /// What the student is to be shown, which quotes no test.
    Rejected(String),
    /// It is our driver that does not compile, as with too few of the framework's jars.
    DriverBroken(String),
}

#[derive(Clone, Copy)]
pub struct Definition<'a> {
    pub name: &'a str,
    /// The class that it is written in, if any. Another may inherit it.
    pub class: &'a str,
    /// With any decorators.
    pub node: Node<'a>,
    pub looks_like_test: bool,
}

/// How tests that are compiled with a student's files are built and run.
pub struct TestProgram {
    /// What comes before the files in the build's command, and after them.
    pub compiler: &'static str,
    pub libraries: &'static str,
    /// A file that supplies `main`, with its name, if the tests need one.
    pub main: Option<(&'static str, String)>,
    /// The arguments that have it write its report, and then those that choose the test `$TEST`.
    pub to_report: &'static str,
    pub to_choose: &'static str,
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

/// The file without these tests, and without the comments and the helpers that only they had. The classes
/// that are `kept` stay, though they only inherit their tests.
pub fn without_tests(
    testing: &dyn Testing,
    source: &Source,
    [left_out, kept]: [&[Definition<'_>]; 2],
    kept_classes: &BTreeSet<&str>,
    gaps: Gaps,
) -> String {
    let holds_no_kept = |node| kept.iter().all(|test| !holds(node, test.node));
    let mut removed: Vec<_> = left_out.iter().map(|test| test.node).collect();
    let starts: BTreeSet<_> =
        removed.iter().map(Node::byte_range).map(|range| (range.start, range.end)).collect();
    let mut helpers = testing.helpers(source);
    helpers.retain(|helper| {
        !starts.contains(&(helper.node.start_byte(), helper.node.end_byte()))
            && holds_no_kept(helper.node)
            && !helper.names.iter().any(|name| kept_classes.contains(name))
    });
    removed.extend(serving_only(source, helpers, &removed));
    let edits = removed.iter().map(|&node| {
        let range = lines_of(source, node);
        let is_first = |block: &Node<'_>| {
            block.named_child(0).is_some_and(|first| first == node || source.is_comment(first))
        };
        let siblings = node.parent().filter(is_first).map(statements).unwrap_or_default();
        let empties_block =
            siblings.first() == Some(&node) && siblings.iter().all(|it| removed.contains(it));
        let mut filler = String::new();
        if empties_block {
            let ending = if range.end > node.end_byte() { "\n" } else { "" };
            let indent =
                source.text[range.start..node.start_byte()].rsplit('\n').next().unwrap_or_default();
            filler = format!("{indent}{}{ending}", testing.empty_block());
        }
        if gaps == Gaps::BlankLines {
            filler += &"\n".repeat(
                source.text[range.clone()]
                    .matches('\n')
                    .count()
                    .saturating_sub(filler.matches('\n').count()),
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
pub fn uses_of_words(source: &Source) -> BTreeMap<&str, Vec<usize>> {
    let mut uses: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let tokens = source.tokens().into_iter().map(|token| (token.at, token.text));
    for (at, text) in tokens.chain(source.strings()) {
        for word in pattern!(r"\w+").find_iter(text) {
            uses.entry(word.as_str()).or_default().push(at);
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
