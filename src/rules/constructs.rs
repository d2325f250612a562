//! Constructs that a course bans or requires.

use super::calls::{Calls, Certainty};
use super::code::{Code, File, Function};
use crate::language::{Construct, Syntax};
use crate::results::Breach;

pub fn is_in_language(code: &Code, construct: Construct) -> bool {
    construct == Construct::Recursion
        || code.readable().all(|(file, syntax)| lines_with(construct, file, syntax).is_some())
}

pub fn banned(code: &Code, construct: Construct) -> Vec<Breach> {
    if construct == Construct::Recursion {
        return banned_recursion(code);
    }
    let mut breaches = Vec::new();
    for (file, syntax) in code.readable() {
        let problem = format!("{} is not allowed", syntax.name_of(construct));
        breaches.extend(
            file.breaches(lines_with(construct, file, syntax).unwrap_or_default(), &problem),
        );
    }
    breaches
}

fn banned_recursion(code: &Code) -> Vec<Breach> {
    let calls = Calls::of(code);
    let breaches = calls.recursive().into_iter().map(|(function, certainty)| {
        let doubtful = certainty == Certainty::Maybe;
        let verb = if doubtful { "may call" } else { "calls" };
        let problem = format!("`{}` {verb} itself, which is not allowed", function.name);
        Breach { doubtful, ..function.breach(problem) }
    });
    breaches.collect()
}

/// It must be in code that the program uses, and not only in a function that nothing calls.
pub fn required(code: &Code, construct: Construct) -> Option<Breach> {
    let (first, syntax) = code.readable().next()?;
    let calls = Calls::of(code);
    let places = places_with(construct, code, &calls);
    let in_use = calls.names_in_use();
    let used = places.iter().filter(|(function, _)| {
        function.zip(in_use.as_ref()).is_none_or(|(function, names)| names.contains(function.name))
    });
    let required = format!("{} is required", syntax.name_of(construct));
    Some(match (used.max_by_key(|(_, certainty)| *certainty), places.first()) {
        (Some((Some(function), Certainty::Maybe)), _) => {
            let problem =
                format!("{required}, and it is unclear whether `{}` calls itself", function.name);
            Breach { doubtful: true, ..function.breach(problem) }
        }
        (Some(_), _) => return None,
        (None, Some((Some(function), _))) => function
            .breach(format!("{required}, and `{}`, which has it, is never called", function.name)),
        (None, _) => first.lack(format!("{required}, and there is none")),
    })
}

/// Each use, by the function around it if there is one.
fn places_with<'a>(
    construct: Construct,
    code: &Code,
    calls: &'a Calls<'a>,
) -> Vec<(Option<&'a Function<'a>>, Certainty)> {
    if construct == Construct::Recursion {
        return calls
            .recursive()
            .into_iter()
            .map(|(it, certainty)| (Some(it), certainty))
            .collect();
    }
    let mut places = Vec::new();
    for (file, syntax) in code.readable() {
        for line in lines_with(construct, file, syntax).unwrap_or_default() {
            let around =
                calls.functions.iter().find(|it| std::ptr::eq(it.file, file) && it.has_line(line));
            places.push((around, Certainty::Yes));
        }
    }
    places
}

fn lines_with(construct: Construct, file: &File, syntax: &dyn Syntax) -> Option<Vec<usize>> {
    if construct != Construct::Loop {
        return syntax.lines_with(construct, file.source());
    }
    let kinds = [Construct::For, Construct::While, Construct::Do].into_iter();
    Some(kinds.filter_map(|kind| syntax.lines_with(kind, file.source())).flatten().collect())
}
