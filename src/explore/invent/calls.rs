//! Another call in place of one that a case types.

use std::ops::Range;

use super::values::{Aim, Dice, replaced};
use crate::dialogue::reply_tokens;
use crate::text::pattern;

/// Where each argument of the line's first call is.
pub fn arguments(line: &str) -> Vec<Range<usize>> {
    let opening = reply_tokens(line).find(|token| token.as_str() == "(");
    opening.map(|it| parts(line, it.end())).unwrap_or_default()
}

/// Those between commas, from just after an opening bracket as far as its partner.
fn parts(line: &str, start: usize) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    let mut current: Option<Range<usize>> = None;
    let mut depth = 0;
    for token in reply_tokens(&line[start..]) {
        match (token.as_str(), depth) {
            (")" | "]" | "}", 0) => break,
            (",", 0) => {
                parts.extend(current.take());
                continue;
            }
            ("(" | "[" | "{", _) => depth += 1,
            (")" | "]" | "}", _) => depth -= 1,
            _ => {}
        }
        current = Some(current.map_or(start + token.start(), |it| it.start)..start + token.end());
    }
    parts.into_iter().chain(current).collect()
}

/// Whether it uses none of the variables that the `lines` set.
pub fn stands_alone(line: &str, lines: &[String]) -> bool {
    let assignment = pattern!(r"^[^(=]*?(\w+)\s*=[^=]");
    let variables: Vec<_> =
        lines.iter().filter_map(|it| Some(assignment.captures(it)?.get(1)?.as_str())).collect();
    reply_tokens(line).all(|token| !variables.contains(&token.as_str()))
}

/// `None` unless it is a list.
pub fn items(value: &str) -> Option<Vec<String>> {
    value
        .starts_with('[')
        .then(|| parts(value, 1).into_iter().map(|at| value[at].to_owned()).collect())
}

/// Its text, if it is a string with no escapes.
pub fn string(value: &str) -> Option<&str> {
    let quote = value.chars().next().filter(|c| ['"', '\''].contains(c))?;
    value[1..].strip_suffix(quote).filter(|text| !text.contains(['\\', quote]))
}

/// A number that follows a list and is its length, as C has it, stays its length.
pub fn vary(line: &str, dice: &mut Dice<'_>) -> String {
    let places = arguments(line);
    let mut values: Vec<String> = places.iter().map(|at| line[at.clone()].to_owned()).collect();
    let is_length =
        |at: usize| at > 0 && length_of(&values[at - 1]).is_some_and(|it| it == values[at]);
    let (lengths, free): (Vec<usize>, Vec<usize>) =
        (0..values.len()).partition(|&at| is_length(at));
    let Some(chosen) = dice.pick(&free) else { return line.to_owned() };
    values[chosen] = other_value(&values[chosen], dice);
    for at in lengths {
        values[at] = length_of(&values[at - 1]).unwrap_or_default();
    }
    replaced(line, places[0].start..places[places.len() - 1].end, &values.join(", "))
}

fn length_of(value: &str) -> Option<String> {
    items(value).map(|items| items.len().to_string())
}

fn other_value(value: &str, dice: &mut Dice<'_>) -> String {
    if let Some(items) = items(value) {
        return format!("[{}]", other_items(items, dice).join(", "));
    }
    if let Some(text) = string(value) {
        let new = dice.line(text).replace(['\\', '"', '\''], "");
        let is_character = value.starts_with('\'') && text.len() == 1;
        let new = if is_character { new.chars().next().unwrap_or('a').into() } else { new };
        return replaced(value, 1..value.len() - 1, &new);
    }
    match value {
        "true" => "false".to_owned(),
        "false" => "true".to_owned(),
        "True" => "False".to_owned(),
        "False" => "True".to_owned(),
        _ if value.parse::<f64>().is_ok() => dice.number(value, false),
        // Such as a tuple, a dictionary or a new object: one of its own literals changes.
        _ => {
            let is_literal = |text: &str| {
                text != value && (string(text).is_some() || text.parse::<f64>().is_ok())
            };
            let literals: Vec<_> =
                reply_tokens(value).filter(|it| is_literal(it.as_str())).collect();
            let Some(chosen) = dice.pick(&literals) else { return value.to_owned() };
            replaced(value, chosen.range(), &other_value(chosen.as_str(), dice))
        }
    }
}

fn other_items(mut items: Vec<String>, dice: &mut Dice<'_>) -> Vec<String> {
    if let Some(Aim { to, .. }) =
        dice.aim.filter(|aim| aim.from == items.len() as f64 && aim.to < 12.0)
    {
        return items.into_iter().cycle().take(to as usize).collect();
    }
    let at = dice.below(items.len());
    match dice.below(12) {
        0 => Vec::new(),
        1..=6 => dice.items(items),
        _ => {
            if let Some(item) = items.get_mut(at) {
                *item = other_value(item, dice);
            }
            items
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Literals;

    #[test]
    fn a_changed_call_is_still_a_call_and_an_arrays_length_follows_it() {
        let literals = Literals::default();
        let lines: Vec<_> = (0..200)
            .map(|seed| vary(r#"find([4, 7, 9], 3, "a, (b")[:2]"#, &mut Dice::new(seed, &literals)))
            .collect();
        for line in &lines {
            let values: Vec<_> = arguments(line).into_iter().map(|at| &line[at]).collect();
            assert_eq!(length_of(values[0]).as_deref(), Some(values[1]), "{line}");
            assert!(string(values[2]).is_some() && line.ends_with(")[:2]"), "{line}");
        }
        assert!(lines.iter().any(|line| line.starts_with("find([], 0,")));
    }
}
