//! A function that must stay as the handout gives it.

use std::collections::BTreeMap;

use super::code::{Code, Function};
use crate::assignment::CourseFile;
use crate::error::{Error, Result};
use crate::language::{ParseCache, outline};
use crate::results::Breach;
use crate::submission::{SourceFile, Sources};

pub fn compare(code: &Code, given: &CourseFile, may_call: &[String]) -> Result<Vec<Breach>> {
    let cache = ParseCache::default();
    let parsed = code.language().map(|language| cache.parse(language, &given.bytes));
    let file = SourceFile { parsed, ..SourceFile::plain(&given.name, &given.bytes) };
    let original = Code::new(&Sources::of(vec![file]), false);
    if original.first_parse_error().is_some() || original.functions().is_empty() {
        return Err(Error::input(format!("{} holds no function that can be parsed", given.name))
            .help("`unchanged.file` must be in the program's language, with each function as students are given it"));
    }
    // A student's own meaning for a name comes first.
    let macros: BTreeMap<_, _> = original.macros().into_iter().chain(code.macros()).collect();
    let functions = code.functions();
    let mut breaches = Vec::new();
    for wanted in original.functions() {
        let name = wanted.name;
        let namesakes = functions.iter().filter(|function| function.name == name);
        let closest = namesakes
            .min_by_key(|it| (it.owner != wanted.owner, it.parameters != wanted.parameters));
        let Some(found) = closest else {
            breaches.push(code.files[0].lack(format!("the given function `{name}` is missing")));
            continue;
        };
        let old = outline(&wanted.file.parsed, &wanted, &original.macros(), may_call);
        let new = outline(&found.file.parsed, found, &macros, may_call);
        breaches.extend(first_change(found, &old, &new));
    }
    Ok(breaches)
}

/// Where the `new` outline, which is that of `function`, parts from the `old`.
fn first_change(
    function: &Function<'_>,
    old: &[(String, usize)],
    new: &[(String, usize)],
) -> Option<Breach> {
    let same = old.iter().zip(new).take_while(|((old, _), (new, _))| old == new).count();
    if same == old.len().max(new.len()) {
        return None;
    }
    let line = new.get(same).map_or(function.node.end_position().row + 1, |(_, line)| *line);
    let problem = format!("`{}` must stay as it was given, and differs here", function.name);
    Some(function.file.breach(line, problem))
}
