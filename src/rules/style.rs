//! Names and layout.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::code::{Code, File};
use super::syntax::{Declared, line, named_children};
use crate::results::Breach;

pub fn file_names(code: &Code) -> Vec<Breach> {
    let misnamed = |file: &File| {
        let (own, wanted) = file.misnamed.clone()?;
        Some(Breach { file: own, ..file.lack(format!("the file should be called {wanted}")) })
    };
    code.files.iter().filter_map(misnamed).collect()
}

/// Each name is reported once. A constant may be in capitals.
pub fn camel_case(code: &Code) -> Vec<Breach> {
    let (mut seen, mut breaches) = (BTreeSet::new(), Vec::new());
    for file in &code.files {
        let declares = |node: &Node<'_>| {
            matches!(node.kind(), "declaration" | "parameter_declaration" | "function_definition")
        };
        for node in file.nodes().into_iter().filter(declares) {
            for declared in Declared::all_in(node) {
                let name = file.text_of(declared.name);
                let is_camel = !name.contains('_') && !name.starts_with(char::is_uppercase);
                let is_constant =
                    file.is_marked(node, "const") && !name.contains(char::is_lowercase);
                if seen.insert(name) && !is_camel && !is_constant {
                    breaches.push(
                        file.breach(line(declared.name), format!("`{name}` is not in camelCase")),
                    );
                }
            }
        }
    }
    breaches
}

/// Tabs and spaces may be mixed, if some width of tab makes them line up.
pub fn indentation(code: &Code) -> Vec<Breach> {
    let in_file = |file: &File| {
        let blocks: Vec<_> =
            file.nodes().into_iter().filter(|node| node.kind() == "compound_statement").collect();
        let with_tab =
            |tab| blocks.iter().filter_map(|&block| misfit(file, block, tab)).collect::<Vec<_>>();
        [4, 8, 2].map(with_tab).into_iter().min_by_key(Vec::len).unwrap_or_default()
    };
    code.files.iter().flat_map(in_file).collect()
}

/// The first statement of `block` that does not line up with most of the others, further in than
/// the line that opens the block.
fn misfit(file: &File, block: Node<'_>, tab: usize) -> Option<Breach> {
    let indent = |node: Node<'_>| {
        let blanks = file.before_on_line(node).chars().take_while(|c| c.is_whitespace());
        blanks.fold(0, |column, c| if c == '\t' { (column / tab + 1) * tab } else { column + 1 })
    };
    let is_plain = |node: &Node<'_>| {
        let has_own_place =
            ["preproc", "case", "labeled"].iter().any(|kind| node.kind().starts_with(kind));
        !has_own_place && file.before_on_line(*node).trim().is_empty()
    };
    let statements: Vec<_> =
        named_children(block).into_iter().filter(is_plain).map(|s| (s, indent(s))).collect();
    let sharing =
        |column: &usize| statements.iter().take(100).filter(|(_, other)| other == column).count();
    let usual = statements.iter().take(100).map(|(_, column)| *column).rev().max_by_key(sharing)?;
    let owner =
        block.parent().filter(|parent| parent.kind() != "compound_statement").unwrap_or(block);
    if usual <= indent(owner) {
        return Some(file.breach(line(statements[0].0), "this block is not indented"));
    }
    let (statement, _) = statements.iter().find(|(_, column)| *column != usual)?;
    Some(file.breach(line(*statement), "this line is not indented like the rest of its block"))
}
