//! Files of tests for JUnit.

use std::ops::Range;

use tree_sitter::Node;

use super::declarations::{TYPES, annotations, has_modifier, imports, in_package, simple_name};
use super::drivers;
use crate::language::driver::{Driver, Root};
use crate::language::source::{Source, children, line, statements, unquoted};
use crate::language::testing::{Framework, Helper, Mending, Test, Testing};
use crate::text::pattern;

pub struct JavaTesting;

const TESTS: [&str; 5] =
    ["Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"];
/// Classes that extend each other do not compile, and must not keep us here.
const MOST_ANCESTORS: usize = 20;

impl Testing for JavaTesting {
    fn framework(&self, source: &Source) -> Framework {
        let is_jupiter = source.tokens().iter().any(|token| token.text == "jupiter");
        if is_jupiter { Framework::Junit5 } else { Framework::Junit4 }
    }

    fn tests<'a>(&self, source: &'a Source) -> Vec<Test<'a>> {
        let mut tests = Vec::new();
        for member in source.root().map(statements).unwrap_or_default() {
            collect(source, member, &[], &mut tests);
        }
        tests
    }

    fn skipped<'a>(&self, source: &'a Source) -> Vec<Node<'a>> {
        let mut members = source.nodes_of_kind(&["method_declaration", "class_declaration"]);
        members.retain(|&member| is_skipped(source, member));
        members
    }

    /// What has an annotation is run by the framework, unless it is a class of tests.
    fn helpers<'a>(&self, source: &'a Source) -> Vec<Helper<'a>> {
        let mut members: Vec<_> =
            source.nodes_of_kind(&["class_body"]).into_iter().flat_map(statements).collect();
        members.retain(|&it| TYPES.contains(&it.kind()) || annotations(source, it).is_empty());
        let all = members.into_iter().map(|node| {
            let declarators: Vec<_> =
                node.children_by_field_name("declarator", &mut node.walk()).collect();
            let holders = declarators.into_iter().chain([node]);
            Helper { names: holders.filter_map(|it| source.field(it, "name")).collect(), node }
        });
        all.filter(|it| !matches!(it.names[..], [] | ["setUp" | "tearDown"])).collect()
    }

    /// An IDE puts a student's classes in a package, so a suite that has none joins them there.
    fn adapted(&self, suite: &Source, first: &Source) -> Option<String> {
        let package = in_package(first, "");
        let is_reached = !in_package(suite, "").is_empty()
            || imports(suite).iter().any(|it| it.path.starts_with(&package));
        (!package.is_empty() && !is_reached)
            .then(|| format!("package {}; {}", package.trim_end_matches('.'), suite.text))
    }

    fn driver(&self, suite: &Root<'_>, roots: &[Root<'_>]) -> Driver {
        drivers::for_tests(self.framework(suite.source), suite, roots)
    }

    fn runs_from_source(&self) -> bool {
        false
    }

    fn mend(&self, suite: &Root<'_>, errors: &str) -> Mending {
        let (in_suite, elsewhere): (Vec<_>, Vec<_>) =
            complaints(errors).into_iter().partition(|it| it.file == suite.name);
        if let Some(ours) = elsewhere.iter().find(|it| it.file.starts_with("exerciser/")) {
            return Mending::DriverBroken(ours.summary());
        }
        if in_suite.is_empty() {
            return Mending::Rejected(errors.to_owned());
        }
        if !elsewhere.is_empty() {
            return Mending::Rejected(elsewhere.iter().map(|it| it.text).collect());
        }
        let mut edits = Vec::new();
        for complaint in &in_suite {
            let Some(more) = failing_instead(suite.source, complaint) else {
                return Mending::Rejected(format!(
                    "error: the tests do not compile with your code: {}\n",
                    complaint.summary_in(suite.source)
                ));
            };
            edits.extend(more);
        }
        Mending::TryAgain(suite.source.edited(edits))
    }
}

/// `classes` are those around `member`.
fn collect<'a>(
    source: &'a Source,
    member: Node<'a>,
    classes: &[Node<'a>],
    tests: &mut Vec<Test<'a>>,
) {
    let marks = annotations(source, member);
    let name = source.field(member, "name").unwrap_or_default();
    if is_skipped(source, member) || has_modifier(member, "abstract") {
        return;
    }
    if member.kind() == "class_declaration" && classes.len() < MOST_ANCESTORS {
        let classes = [classes, &[member]].concat();
        let bodies = lineage(source, member)
            .into_iter()
            .rev()
            .filter_map(|it| it.child_by_field_name("body"));
        for inner in bodies.flat_map(statements).filter(|inner| !classes.contains(inner)) {
            collect(source, inner, &classes, tests);
        }
        return;
    }
    let is_for_junit3 = name.starts_with("test")
        && has_modifier(member, "public")
        && classes.last().is_some_and(|&class| base_of(source, class) == Some("TestCase"));
    if member.kind() == "method_declaration"
        && (is_for_junit3 || marks.iter().any(|it| TESTS.contains(it)))
    {
        let test = Test {
            name,
            classes: classes.iter().filter_map(|&class| source.field(class, "name")).collect(),
            node: member,
            description: display_name(source, member).unwrap_or_default().to_owned(),
            weight: None,
            visibility: None,
        };
        tests.retain(|earlier| earlier.id() != test.id());
        tests.push(test);
    }
}

fn is_skipped(source: &Source, member: Node<'_>) -> bool {
    annotations(source, member).iter().any(|mark| ["Disabled", "Ignore"].contains(mark))
}

fn base_of<'a>(source: &'a Source, class: Node<'_>) -> Option<&'a str> {
    Some(simple_name(source.text_of(class.child_by_field_name("superclass")?.named_child(0)?)))
}

/// The class, and those in this file that it extends.
fn lineage<'a>(source: &'a Source, class: Node<'a>) -> Vec<Node<'a>> {
    let all = source.nodes_of_kind(&["class_declaration"]);
    let lineage = std::iter::successors(Some(class), |&class| {
        all.iter().copied().find(|&other| source.field(other, "name") == base_of(source, class))
    });
    lineage.take(MOST_ANCESTORS).collect()
}

/// The arguments of the method's annotation with this name.
fn arguments_of<'a>(source: &Source, method: Node<'a>, annotation: &str) -> Option<Node<'a>> {
    let mut all = children(method.child(0)?).into_iter();
    all.find(|&it| source.field(it, "name").map(simple_name) == Some(annotation))?
        .child_by_field_name("arguments")
}

fn display_name<'a>(source: &'a Source, method: Node<'_>) -> Option<&'a str> {
    Some(unquoted(source.text_of(arguments_of(source, method, "DisplayName")?.named_child(0)?)))
}

/// One of the compiler's errors.
struct Complaint<'a> {
    file: &'a str,
    line: usize,
    /// All of its lines.
    text: &'a str,
}

impl Complaint<'_> {
    /// What is wrong, without the line of source that the compiler quotes.
    fn summary(&self) -> String {
        let heading = self.text.lines().next().and_then(|line| line.split_once("error: "));
        let details = pattern!(r"(?m)^  (?:symbol|required|found): +(.*)");
        let details = details
            .find_iter(self.text)
            .map(|it| it.as_str().split_whitespace().collect::<Vec<_>>().join(" "));
        let parts: Vec<_> = heading
            .map(|(_, it)| it.trim_end_matches(';').to_owned())
            .into_iter()
            .chain(details)
            .collect();
        parts.join("; ").replace("cannot find symbol; symbol:", "there is no")
    }

    /// A class that a student has left out of the suite's package is one that it cannot find.
    fn summary_in(&self, suite: &Source) -> String {
        let summary = self.summary();
        match in_package(suite, "").strip_suffix('.') {
            Some(package) if summary.starts_with("there is no class") => {
                format!("{summary} in the package {package}")
            }
            _ => summary,
        }
    }
}

fn complaints(errors: &str) -> Vec<Complaint<'_>> {
    let headings: Vec<_> = pattern!(r"(?m)^(?:\./)?(.+\.java):([0-9]+): (error|warning): ")
        .captures_iter(errors)
        .collect();
    let ends = headings.iter().skip(1).map(|next| next.get_match().start()).chain([errors.len()]);
    let all = headings.iter().zip(ends).filter(|(heading, _)| &heading[3] == "error");
    all.filter_map(|(heading, end)| {
        Some(Complaint {
            file: heading.get(1)?.as_str(),
            line: heading[2].parse().ok()?,
            text: &errors[heading.get_match().start()..end],
        })
    })
    .collect()
}

/// The edits that make the method which has this error throw instead. Each line keeps its number.
fn failing_instead(
    suite: &Source,
    complaint: &Complaint<'_>,
) -> Option<Vec<(Range<usize>, String)>> {
    let methods = suite.nodes_of_kind(&["method_declaration"]);
    let method = methods
        .into_iter()
        .find(|it| (line(*it)..=it.end_position().row + 1).contains(&complaint.line))?;
    let body = method.child_by_field_name("body")?;
    let message =
        complaint.summary_in(suite).replace(|c: char| !c.is_ascii() || c.is_control(), "?");
    let failure =
        format!("{{ throw new java.lang.LinkageError({:?}); }}", format!("exerciser: {message}"));
    // These may name an exception of the student's that is not there.
    let throws = children(method).into_iter().find(|child| child.kind() == "throws");
    let dropped = throws
        .into_iter()
        .chain(arguments_of(suite, method, "Test"))
        .map(|node| (node, String::new()));
    let edits = dropped.chain([(body, failure)]).map(|(node, new)| {
        (node.byte_range(), new + &"\n".repeat(suite.text_of(node).matches('\n').count()))
    });
    Some(edits.collect())
}
