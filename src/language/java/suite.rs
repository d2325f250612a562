//! Files of tests for JUnit.

use std::ops::Range;

use tree_sitter::Node;

use super::declarations::{
    TYPES, annotations, has_modifier, imports, in_package, simple_name, top_level_types,
};
use super::drivers;
use crate::language::driver::{Driver, Root};
use crate::language::source::{Source, children, line, statements};
use crate::language::testing::{Definition, Framework, Helper, Mending, TestBuild, Testing};
use crate::text::pattern;

pub struct JavaTesting;

const TESTS: [&str; 6] =
    ["Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory"];
/// JUnit's names that a student may well have given to a class of their own.
const COMMON_NAMES: [&str; 6] = ["Test", "Assert", "Assertions", "Rule", "Order", "Tag"];

impl Testing for JavaTesting {
    fn framework(&self, source: &Source) -> Framework {
        let code = source.without_comments();
        let is_old = pattern!(r"\borg\.junit\.(?:[A-Z*]|runners?\b|rules\b)|\bjunit\.framework\b")
            .is_match(&code);
        match (code.contains("jupiter"), is_old) {
            (true, true) => Framework::BothJunits,
            (true, false) => Framework::Junit5,
            (false, _) => Framework::Junit4,
        }
    }

    fn definitions<'a>(&self, source: &'a Source) -> Vec<Definition<'a>> {
        let methods = source.nodes_of_kind(&["method_declaration"]).into_iter();
        let definitions = methods.filter_map(|node| {
            let name = source.field(node, "name")?;
            let class = node.parent()?.parent()?;
            let marks = annotations(source, node);
            let is_for_junit3 = name.starts_with("test")
                && has_modifier(node, "public")
                && source.field(class, "superclass").is_some_and(|base| base.ends_with("TestCase"));
            let looks_like_test = is_for_junit3 || marks.iter().any(|mark| TESTS.contains(mark));
            Some(Definition { name, class: source.field(class, "name")?, node, looks_like_test })
        });
        definitions.collect()
    }

    fn declared_tests(&self, source: &Source) -> Vec<(String, String)> {
        let is_skipped = |node| {
            annotations(source, node).iter().any(|mark| ["Disabled", "Ignore"].contains(mark))
        };
        let definitions = self.definitions(source);
        let mut tests = Vec::new();
        for class in source.nodes_of_kind(&["class_declaration"]) {
            let around = std::iter::successors(Some(class), Node::parent);
            let holders: Vec<_> =
                around.filter(|node| node.kind() == "class_declaration").collect();
            if has_modifier(class, "abstract") || holders.iter().any(|&holder| is_skipped(holder)) {
                continue;
            }
            let names: Vec<_> =
                holders.iter().rev().filter_map(|&holder| source.field(holder, "name")).collect();
            let base =
                source.field(class, "superclass").and_then(|base| base.split_whitespace().nth(1));
            let own = definitions
                .iter()
                .filter(|found| [names.last().copied(), base].contains(&Some(found.class)));
            let own = own.filter(|found| found.looks_like_test && !is_skipped(found.node));
            tests.extend(own.map(|found| (names.join("."), found.name.to_owned())));
        }
        tests
    }

    /// A class with no test of its own may inherit some.
    fn is_suite(&self, name: &str, source: &Source) -> bool {
        let classes = source.root().map(statements).unwrap_or_default().into_iter();
        let mut concrete = classes.filter(|&class| {
            class.kind() == "class_declaration" && !has_modifier(class, "abstract")
        });
        let has_tests = self.definitions(source).iter().any(|found| found.looks_like_test);
        let may_inherit = |class: Node<'_>| {
            name.ends_with("Test.java")
                && ["superclass", "interfaces"]
                    .iter()
                    .any(|base| source.field(class, base).is_some())
        };
        concrete.any(|class| has_tests || may_inherit(class))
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

    /// An IDE puts a student's classes in a package, so a suite that has none joins them there. And a class
    /// of theirs called `Test` would hide JUnit's, unless that is imported by name. Each line keeps its number.
    fn adapted(&self, suite: &Source, first: Option<&Source>, students: &[&Source]) -> String {
        let imports = imports(suite);
        let classes: Vec<_> = students.iter().flat_map(|source| top_level_types(source)).collect();
        let hides = |name: &&&str| {
            let is_used_as_junits =
                suite.text.contains(&format!("@{name}")) || name.starts_with("Assert");
            is_used_as_junits && classes.iter().any(|class| class.name == **name)
        };
        let hidden: Vec<_> = COMMON_NAMES.iter().filter(hides).collect();
        let with_names = |all: &regex::Captures<'_>| {
            let is_jupiter = all[1].contains("jupiter");
            let others =
                if is_jupiter { ["Assert", "Rule", ""] } else { ["Assertions", "Order", "Tag"] };
            let own = hidden.iter().filter(|name| !others.contains(name));
            own.fold(all[0].to_owned(), |line, name| format!("{line} import {}.{name};", &all[1]))
        };
        let text = pattern!(r"import\s+(org\.junit(?:\.jupiter\.api)?)\.\*;")
            .replace_all(&suite.text, with_names);
        let package = first.map(|first| in_package(first, "")).unwrap_or_default();
        let is_reached = !in_package(suite, "").is_empty()
            || imports.iter().any(|import| import.path.starts_with(&package));
        if package.is_empty() || is_reached {
            return text.into_owned();
        }
        format!("package {}; {text}", package.trim_end_matches('.'))
    }

    /// A scratch class may have the name of one of the suite's.
    fn without_clashes(&self, student: &Source, suite: &Source) -> Option<String> {
        let taken = top_level_types(suite);
        let mut own = top_level_types(student);
        own.retain(|class| taken.iter().any(|other| other.name == class.name));
        let uses = student
            .tokens()
            .into_iter()
            .filter(|token| own.iter().any(|class| class.name == token.text));
        let edits: Vec<_> = uses.map(|token| (token.at..token.at, "Own".to_owned())).collect();
        (!edits.is_empty()).then(|| student.edited(edits))
    }

    fn driver(&self, build: &TestBuild<'_>) -> Driver {
        drivers::for_tests(build)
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

/// The arguments of the method's annotation with this name.
fn arguments_of<'a>(source: &Source, method: Node<'a>, annotation: &str) -> Option<Node<'a>> {
    let mut all = children(method.child(0)?).into_iter();
    all.find(|&it| source.field(it, "name").map(simple_name) == Some(annotation))?
        .child_by_field_name("arguments")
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
