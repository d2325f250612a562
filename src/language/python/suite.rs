//! Files of tests for unittest and pytest.

use tree_sitter::Node;

use super::helpers::helpers;
use super::names::{imports, last_name};
use super::syntax::with_decorators;
use crate::language::driver::Driver;
use crate::language::source::{Source, statements};
use crate::language::testing::{Definition, Framework, Helper, TestBuild, Testing};
use crate::text::pattern;

pub const TEST_DRIVER: &str = ".exerciser/test_driver.py";

pub struct PythonTesting;

macro_rules! modules {
    ($($name:literal),*) => { vec![$((concat!(".exerciser/", $name), include_str!($name))),*] };
}

impl Testing for PythonTesting {
    /// It is unittest only if that would miss nothing.
    fn framework(&self, source: &Source) -> Framework {
        let imports = imports(source);
        let uses =
            |module| imports.iter().any(|import| import.path.split('.').next() == Some(module));
        let classes = source.nodes_of_kind(&["class_definition"]);
        let names: Vec<_> =
            classes.iter().filter_map(|&class| source.field(class, "name")).collect();
        let all_bases: Vec<_> = classes.iter().flat_map(|&class| bases(source, class)).collect();
        // A base from another file is taken for a `TestCase`, which it nearly always is.
        let has_test_case = all_bases.iter().any(|base| !names.contains(base));
        let has_plain_class = classes.iter().zip(&names).any(|(&class, name)| {
            name.starts_with("Test")
                && bases(source, class).is_empty()
                && (!all_bases.contains(name) || stands_alone(source, class))
        });
        let has_plain_function = self.definitions(source).iter().any(|definition| {
            definition.looks_like_test && definition.class.is_empty() && is_at_top(definition.node)
        });
        let suits_unittest =
            (has_test_case || uses("doctest")) && !has_plain_class && !has_plain_function;
        match (uses("pytest"), uses("gradescope_utils") && has_test_case) {
            (false, true) => Framework::Unittest,
            (false, false) if suits_unittest => Framework::Unittest,
            _ => Framework::Pytest,
        }
    }

    fn definitions<'a>(&self, source: &'a Source) -> Vec<Definition<'a>> {
        let nodes = source.nodes_of_kind(&["function_definition", "assignment"]).into_iter();
        let definitions = nodes.filter_map(|node| {
            let is_function = node.kind() == "function_definition";
            let name = source.field(node, if is_function { "name" } else { "left" })?;
            let mut around = std::iter::successors(node.parent(), Node::parent);
            let owner = around
                .find(|outer| matches!(outer.kind(), "class_definition" | "function_definition"));
            let class = owner.filter(|owner| owner.kind() == "class_definition");
            (owner == class).then_some(Definition {
                name,
                class: class.and_then(|class| source.field(class, "name")).unwrap_or_default(),
                node: if is_function { with_decorators(node) } else { node.parent()? },
                looks_like_test: is_function
                    && name.starts_with("test")
                    && !is_fixture(source, node),
            })
        });
        definitions.collect()
    }

    fn is_suite(&self, name: &str, source: &Source) -> bool {
        let is_found = |definition: &Definition<'_>| {
            definition.looks_like_test || ["load_tests", "runTest"].contains(&definition.name)
        };
        let has_case = source.tokens().iter().any(|token| token.text == "TestCase");
        let is_named_so = name.starts_with("test_") || name.ends_with("_test.py");
        name != "conftest.py"
            && (self.definitions(source).iter().any(is_found) || (has_case && is_named_so))
    }

    fn helpers<'a>(&self, source: &'a Source) -> Vec<Helper<'a>> {
        helpers(source)
    }

    fn empty_block(&self) -> &'static str {
        "pass"
    }

    fn companions(&self) -> &'static [&'static str] {
        &["conftest.py", "pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"]
    }

    fn stand_in(&self) -> Option<&'static str> {
        Some(include_str!("module_stand_in.py"))
    }

    fn driver(&self, build: &TestBuild<'_>) -> Driver {
        let framework = if build.framework == Framework::Pytest { "pytest" } else { "unittest" };
        let modules = build.roots.iter().filter_map(|root| root.name.strip_suffix(".py"));
        let arguments = ["-B", TEST_DRIVER, framework, build.suite.name].into_iter();
        Driver {
            files: modules![
                "test_driver.py",
                "exerciser_isolation.py",
                "exerciser_pytest.py",
                "exerciser_report.py",
                "exerciser_timeouts.py",
                "exerciser_unittest.py",
                "gradescope_stand_in.py"
            ],
            build: build.command.map(String::from),
            arguments: arguments.chain(modules).map(String::from).collect(),
        }
    }

    fn runs_from_source(&self) -> bool {
        true
    }
}

/// Whether a class has all that it uses, as one that only lends its tests to a `TestCase` does not.
fn stands_alone(source: &Source, class: Node<'_>) -> bool {
    let text = source.text_of(class);
    let is_defined = |name: &str| {
        [format!("def {name}("), format!("{name} =")].iter().any(|form| text.contains(form))
    };
    pattern!(r"\bself\.(\w+)").captures_iter(text).all(|used| is_defined(&used[1]))
}

fn is_at_top(node: Node<'_>) -> bool {
    node.parent().is_some_and(|parent| parent.kind() == "module")
}

fn is_fixture(source: &Source, function: Node<'_>) -> bool {
    source.text[with_decorators(function).start_byte()..function.start_byte()].contains("fixture")
}

/// Those that make a class no more than a plain one are left out.
fn bases<'a>(source: &'a Source, class: Node<'_>) -> Vec<&'a str> {
    let written = class.child_by_field_name("superclasses").map(statements).unwrap_or_default();
    let bases = written.into_iter().filter(|base| base.kind() != "keyword_argument");
    let names = bases.map(|base| source.text_of(base));
    names.filter(|name| !["object", "ABC"].contains(&last_name(name))).collect()
}
