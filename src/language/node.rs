//! JavaScript, under Node.

use super::definition::{Language, captured, command_lines, shell_word};
use super::source::{Grammar, Source, unquoted};
use super::trace::{Trace, unindented_lines};
use crate::text::pattern;

pub struct Node;

impl Language for Node {
    fn key(&self) -> &'static str {
        "node"
    }

    fn title(&self) -> &'static str {
        "JavaScript"
    }

    fn grammar(&self) -> Grammar {
        Grammar {
            parser: tree_sitter_javascript::LANGUAGE.into(),
            comments: &["comment"],
            literals: &["string", "template_string"],
            calls: &["call_expression"],
            has_macros: false,
        }
    }

    fn manifest_lines(&self, main: &str) -> String {
        command_lines(None, &format!("node {}", shell_word(main)))
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["js", "mjs", "cjs"]
    }

    fn is_run_by(&self, program: &str) -> bool {
        ["node", "nodejs"].contains(&program)
    }

    fn imports(&self, source: &Source) -> Vec<String> {
        let mut modules = Vec::new();
        for statement in source.nodes_of_kind(&["import_statement", "export_statement"]) {
            modules.extend(source.field(statement, "source").map(|it| unquoted(it).to_owned()));
        }
        for call in source.calls().iter().filter(|it| ["require", "import"].contains(&it.callee)) {
            // The path may be in parts, as in `require(path.join(__dirname, "lib", "a.js"))`.
            let parts = source
                .strings_in(call.node)
                .into_iter()
                .map(|(_, part)| part.trim_start_matches("${__dirname}").trim_matches('/'));
            modules.push(parts.collect::<Vec<_>>().join("/"));
        }
        // `require` adds the extension if it is left out.
        let paths = modules.iter().map(|module| module.trim_start_matches(['.', '/']));
        paths.flat_map(|path| [path.to_owned(), format!("{path}.js")]).collect()
    }

    fn is_script(&self) -> bool {
        true
    }

    fn quiet_variable(&self) -> Option<(&'static str, &'static str)> {
        Some(("NODE_NO_WARNINGS", "1"))
    }

    fn unsteady_words(&self) -> &'static [&'static str] {
        &["random", "Date"]
    }

    fn missing_package<'a>(&self, output: &'a str) -> Option<&'a str> {
        captured(pattern!(r"Cannot find (?:module|package) '([^'./][^']*)'"), output)
    }

    fn slowness(&self) -> usize {
        25
    }

    fn find_trace<'a>(&self, output: &'a str) -> Option<Trace<'a>> {
        let whole = pattern!(r"(?m:^)\S+:[0-9]+\n(?s:.*)\n    at (?s:.*)\nNode\.js v");
        let start = whole.find(output)?.start();
        let mut lines = unindented_lines(&output[start..]);
        Some(Trace {
            start,
            frames: Vec::new(),
            headline: lines.find(|line| pattern!(r"^\w*Error\b").is_match(line)),
        })
    }
}
