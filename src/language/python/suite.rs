//! Files of tests for unittest and pytest, with gradescope-utils' decorators.

use tree_sitter::Node;

use super::helpers::helpers;
use super::names::{imports, last_name};
use super::syntax::{PythonSyntax, decorators, with_decorators};
use crate::language::driver::{Driver, Root};
use crate::language::source::{Source, statements, unquoted};
use crate::language::syntax::Syntax;
use crate::language::testing::{Framework, Helper, Test, Testing};

pub struct PythonTesting;

/// Classes that derive from each other do not load, and must not keep us here.
const MOST_ANCESTORS: usize = 20;

impl Testing for PythonTesting {
    fn framework(&self, source: &Source) -> Framework {
        let imports_pytest =
            imports(source).iter().any(|it| it.path.split('.').next() == Some("pytest"));
        let is_in_test_case = self.tests(source).iter().all(|test| {
            test.classes
                .last()
                .and_then(|name| class_named(source, name))
                .is_some_and(|it| is_test_case(source, it))
        });
        if is_in_test_case && !imports_pytest { Framework::Unittest } else { Framework::Pytest }
    }

    fn tests<'a>(&self, source: &'a Source) -> Vec<Test<'a>> {
        let mut tests = Vec::new();
        for definition in source.root().map(definitions_in).unwrap_or_default() {
            collect(source, definition, &[], &mut tests);
        }
        tests
    }

    fn skipped<'a>(&self, source: &'a Source) -> Vec<Node<'a>> {
        let all = source.nodes_of_kind(&["function_definition", "class_definition"]).into_iter();
        all.filter(|&it| decorator(source, it, "skip").is_some()).map(with_decorators).collect()
    }

    fn helpers<'a>(&self, source: &'a Source) -> Vec<Helper<'a>> {
        helpers(source)
    }

    fn empty_block(&self) -> &'static str {
        "pass"
    }

    fn companions(&self) -> &'static [&'static str] {
        &["conftest.py"]
    }

    fn driver(&self, suite: &Root<'_>, _: &[Root<'_>]) -> Driver {
        const DRIVER: &str = ".exerciser/test_driver.py";
        let framework =
            if self.framework(suite.source) == Framework::Pytest { "pytest" } else { "unittest" };
        Driver {
            files: vec![
                (DRIVER, include_str!("test_driver.py")),
                (".exerciser/gradescope_stand_in.py", include_str!("gradescope_stand_in.py")),
            ],
            build: None,
            arguments: ["-B", DRIVER, framework, suite.name].map(String::from).into(),
        }
    }

    fn runs_from_source(&self) -> bool {
        true
    }
}

/// The functions and the classes directly in a block.
fn definitions_in(block: Node<'_>) -> Vec<Node<'_>> {
    let all =
        statements(block).into_iter().map(|it| it.child_by_field_name("definition").unwrap_or(it));
    all.filter(|node| node.kind().ends_with("_definition")).collect()
}

/// `classes` are those around `definition`.
fn collect<'a>(
    source: &'a Source,
    definition: Node<'a>,
    classes: &[Node<'a>],
    tests: &mut Vec<Test<'a>>,
) {
    let name = source.field(definition, "name").unwrap_or_default();
    if ["skip", "fixture"].iter().any(|mark| decorator(source, definition, mark).is_some()) {
        return;
    }
    if definition.kind() == "function_definition" && name.starts_with("test") {
        let test = test(source, definition, classes);
        // A later definition replaces an earlier one, as a subclass's does.
        tests.retain(|earlier| earlier.id() != test.id());
        tests.push(test);
    } else if definition.kind() == "class_definition"
        && (name.starts_with("Test") || is_test_case(source, definition))
        && !is_mixin(source, definition)
        && classes.len() < MOST_ANCESTORS
    {
        let classes = [classes, &[definition]].concat();
        let bodies = lineage(source, definition)
            .into_iter()
            .rev()
            .filter_map(|it| it.child_by_field_name("body"));
        for member in bodies.flat_map(definitions_in).filter(|member| !classes.contains(member)) {
            collect(source, member, &classes, tests);
        }
    }
}

fn test<'a>(source: &'a Source, function: Node<'a>, classes: &[Node<'a>]) -> Test<'a> {
    let first =
        function.child_by_field_name("body").and_then(|body| statements(body).first().copied());
    let docstring =
        first.filter(|&it| PythonSyntax.is_docstring(it)).map(|it| unquoted(source.text_of(it)));
    let weight =
        setting(source, function, "weight").or_else(|| setting(source, function, "partial_credit"));
    let mut around = [function].into_iter().chain(classes.iter().copied());
    Test {
        name: source.field(function, "name").unwrap_or_default(),
        classes: classes.iter().filter_map(|&class| source.field(class, "name")).collect(),
        node: with_decorators(function),
        description: docstring
            .and_then(|text| text.trim().lines().next())
            .unwrap_or_default()
            .to_owned(),
        weight,
        visibility: around.find_map(|it| setting(source, it, "visibility")).map(unquoted),
    }
}

/// The argument of the decorator with this name.
fn setting<'a>(source: &'a Source, definition: Node<'a>, name: &str) -> Option<&'a str> {
    let decorator = decorator(source, definition, name)?;
    let argument = *statements(decorator.child_by_field_name("arguments")?).first()?;
    let written = source.field(argument, "value").unwrap_or(source.text_of(argument));
    let constant =
        PythonSyntax.constants(source).into_iter().rfind(|constant| constant.name == written);
    Some(constant.map_or(written, |constant| constant.body[0]))
}

fn decorator<'a>(source: &'a Source, definition: Node<'a>, name: &str) -> Option<Node<'a>> {
    let mut all = decorators(definition).into_iter().map(|it| value_of(source, it).unwrap_or(it));
    all.find(|&it| last_name(source.field(it, "function").unwrap_or(source.text_of(it))) == name)
}

/// What a name is set to, as by `hidden = visibility("hidden")`.
fn value_of<'a>(source: &'a Source, name: Node<'_>) -> Option<Node<'a>> {
    let mut all = source.nodes_of_kind(&["assignment"]).into_iter();
    all.rfind(|&it| source.field(it, "left") == Some(source.text_of(name)))?
        .child_by_field_name("right")
}

fn class_named<'a>(source: &'a Source, name: &str) -> Option<Node<'a>> {
    source
        .nodes_of_kind(&["class_definition"])
        .into_iter()
        .find(|&it| source.field(it, "name") == Some(name))
}

fn bases<'a>(source: &'a Source, class: Node<'_>) -> Vec<&'a str> {
    let written = class.child_by_field_name("superclasses").map(statements).unwrap_or_default();
    written
        .into_iter()
        .filter(|it| it.kind() != "keyword_argument")
        .map(|it| source.text_of(it))
        .collect()
}

/// The class, and those in this file that it derives from.
fn lineage<'a>(source: &'a Source, class: Node<'a>) -> Vec<Node<'a>> {
    let mut lineage = vec![class];
    for next in 0..MOST_ANCESTORS {
        let Some(&class) = lineage.get(next) else { break };
        lineage
            .extend(bases(source, class).into_iter().filter_map(|base| class_named(source, base)));
    }
    lineage
}

/// A base from another file is taken for a `TestCase`, which it nearly always is.
fn is_test_case(source: &Source, class: Node<'_>) -> bool {
    let mut all = lineage(source, class).into_iter().flat_map(|it| bases(source, it));
    all.any(|base| {
        !["object", "ABC"].contains(&last_name(base)) && class_named(source, base).is_none()
    })
}

/// Whether it only lends its tests to a `TestCase`.
fn is_mixin(source: &Source, class: Node<'_>) -> bool {
    let others = source.nodes_of_kind(&["class_definition"]);
    !is_test_case(source, class)
        && others
            .into_iter()
            .any(|other| is_test_case(source, other) && lineage(source, other).contains(&class))
}
