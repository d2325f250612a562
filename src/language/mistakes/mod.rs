//! Beginners' mistakes, and the edits that mend them or make them.
//!
//! An edit is only a guess. `check` makes a hint of it if the program is then right, and `strengthen`
//! puts some into a reference to see whether the cases notice. `catalogue.rs` lists the mistakes. The
//! files beside it find the edits that suit any language, and each language's `suspects.rs` its own.

mod catalogue;
mod code;
mod constants;
mod edit;
mod entry;
mod formats;
mod habits;
mod losses;
mod operators;
mod order;
mod scope;
#[cfg(test)]
mod tests;
mod values;
mod weave;

pub use self::catalogue::Classic;
use self::code::Code;
pub(super) use self::constants::other_start;
pub use self::edit::Edit;
pub(super) use self::edit::wrapped;
pub use self::entry::Sureness;
use self::scope::Scopes;
pub use self::weave::{CHOICE_FILE, Woven, can_weave, weave};
use super::dialect::Dialect;
use super::nodes::code;
use super::parsed::Parsed;
use super::source::Source;

/// A file past either of these is no beginner's, and looking through it would take too long.
const MOST_NODES: usize = 20_000;
const DEEPEST: usize = 100;

/// All that may mend a wrong program.
pub fn mends(parsed: &Parsed) -> Vec<Edit> {
    let Parsed { language, source } = parsed;
    let is_small = source.root().is_some_and(|root| root.descendant_count() < MOST_NODES)
        && !source.is_deeper_than(DEEPEST);
    let (true, Some(dialect), Some(syntax)) = (is_small, language.dialect(), language.syntax())
    else {
        return Vec::new();
    };
    let file = Code { source, dialect, scopes: Scopes::of(source, dialect) };
    let mut all = language.suspects(source);
    all.extend(losses::dropped_results(source, syntax));
    for node in code(source) {
        for find in [both_ways, order::edits, values::edits, formats::edits] {
            all.extend(find(&file, node));
        }
    }
    let repeated = habits::repeated(source, &all);
    all.extend(repeated);
    all.sort_by_key(|edit| edit.classic);
    all
}

/// Those that put a likely mistake into a right program. Each has one change. What only guards against
/// input that no case has is left alone, and so are prompts, since losing one is a slip.
pub fn mutations(source: &Source, dialect: &Dialect) -> Vec<Edit> {
    let file = Code { source, dialect, scopes: Scopes::of(source, dialect) };
    let nodes = code(source).into_iter().filter(|&node| !losses::guards_a_read(source, node));
    nodes.flat_map(|node| both_ways(&file, node)).filter(|edit| edit.as_mutant.is_some()).collect()
}

fn both_ways(file: &Code<'_>, node: tree_sitter::Node<'_>) -> Vec<Edit> {
    [operators::edits(file, node), constants::edits(file, node), losses::edits(file, node)].concat()
}
