//! Whether a printed line has an expected one's values.

use super::lesson::Need;
use super::number::{self, Likeness, by_value};
use super::reading::{Reading, Value, ValueKind};
use super::typed::TypedSoFar;
use super::wanted::{Layout, Wanted};

/// The values must come in order. Those that repeat the input may be added or left out, and so may
/// those that never vary be left out.
///
/// After `5` was typed, `120` and `5! = 120` each do for the other.
pub fn compare(wanted: &Wanted<'_>, printed: &Reading, typed: TypedSoFar<'_>) -> Likeness {
    let expects_letters = wanted.reading.values.iter().any(|it| it.kind == ValueKind::Letter);
    let counts = |value: &&Value| expects_letters || value.kind != ValueKind::Letter;
    let shown: Vec<&Value> = printed.values.iter().filter(counts).collect();
    let all = kept(wanted, &[]);
    let as_they_stand = in_order(&all, &shown);
    if as_they_stand == Some(Likeness::Same) {
        return Likeness::Same;
    }
    let is_changed = as_they_stand.is_some() && has_same_words(&wanted.reading, printed);
    if is_changed || wanted.layout == Layout::Table && printed.words.is_empty() {
        return as_they_stand.unwrap_or(Likeness::Wrong);
    }
    let mut best = as_they_stand.unwrap_or(Likeness::Wrong);
    let are_complaints = wanted.is_plain_complaint() && printed.may_complain();
    let may_drop_echoes = may_drop_echoes(wanted, printed);
    for dropped in [&[][..], &[Need::Fixed], &[Need::Echo], &[Need::Fixed, Need::Echo]] {
        let drops_echoes = dropped.contains(&Need::Echo);
        if drops_echoes && !may_drop_echoes {
            continue;
        }
        let Some(extra) = leftovers(&kept(wanted, dropped), &shown) else { continue };
        let is_explained = extra.is_empty()
            || are_complaints
            || !drops_echoes && are_echoes(&extra, wanted, printed, typed);
        if is_explained {
            return Likeness::Same;
        }
        if dropped.is_empty() {
            best = best.min(Likeness::Unsure);
        }
    }
    best
}

fn kept<'w>(wanted: &'w Wanted<'_>, dropped: &[Need]) -> Vec<&'w Value> {
    let values = wanted.reading.values.iter().enumerate();
    values.filter(|(at, _)| !dropped.contains(&wanted.need(*at))).map(|(_, value)| value).collect()
}

/// Something else must then be left to say: a result, a verdict or a complaint.
fn may_drop_echoes(wanted: &Wanted<'_>, printed: &Reading) -> bool {
    let is_verdict = !wanted.form.rivals.is_empty() || wanted.reading.has_verdict();
    wanted.has_result()
        || wanted.reading.is_complaint() && !has_same_words(&wanted.reading, printed)
        || is_verdict && !wanted.reading.ends_in_value()
}

/// Each result may repeat the input once. With no expected word to show which number is the result,
/// that must come last.
fn are_echoes(
    extra: &[&Value],
    wanted: &Wanted<'_>,
    printed: &Reading,
    typed: TypedSoFar<'_>,
) -> bool {
    let ends_in_echo =
        extra.first().zip(printed.values.last()).is_some_and(|(a, b)| a.range == b.range);
    let times = wanted.reading.values.len().clamp(1, 4);
    were_typed(extra, &[typed.recent_numbers()].repeat(times).concat())
        && !(wanted.reading.words.is_empty() && ends_in_echo)
}

pub fn has_same_words(first: &Reading, second: &Reading) -> bool {
    first.words.iter().map(|word| word.id).eq(second.words.iter().map(|word| word.id))
}

/// `None` if one side has more.
pub fn in_order(wanted: &[&Value], printed: &[&Value]) -> Option<Likeness> {
    let pairs = wanted.iter().zip(printed).map(|(wanted, printed)| likeness(wanted, printed));
    (wanted.len() == printed.len()).then(|| pairs.max().unwrap_or(Likeness::Same))
}

fn likeness(wanted: &Value, printed: &Value) -> Likeness {
    let has_other_unit = !wanted.units.is_empty()
        && !printed.units.is_empty()
        && !wanted.units.iter().any(|unit| printed.units.contains(unit));
    let has_lost_zero = wanted.is_field && wanted.text.len() > printed.text.len();
    match (wanted.kind, printed.kind) {
        _ if has_other_unit
            || wanted.modifiers != printed.modifiers
            || has_lost_zero && wanted.text.starts_with('0') =>
        {
            Likeness::Wrong
        }
        (ValueKind::Number, ValueKind::Number) => number::compare(&wanted.text, &printed.text),
        _ if wanted.text.eq_ignore_ascii_case(&printed.text) => Likeness::Same,
        _ => Likeness::Wrong,
    }
}

/// What `printed` has besides `wanted`, from the last to the first, if it has all of that. One that stands right beside a wanted
/// value makes it a list, which is another answer.
fn leftovers<'p>(wanted: &[&Value], printed: &[&'p Value]) -> Option<Vec<&'p Value>> {
    let mut waiting = wanted.iter().rev().peekable();
    let mut extra = Vec::new();
    let mut next_in_list: Option<bool> = None;
    for &value in printed.iter().rev() {
        let is_wanted = waiting.next_if(|it| likeness(it, value) == Likeness::Same).is_some();
        if next_in_list.is_some_and(|was_wanted| was_wanted != is_wanted) {
            return None;
        }
        next_in_list = value.follows_value.then_some(is_wanted);
        extra.extend((!is_wanted).then_some(value));
    }
    waiting.next().is_none().then_some(extra)
}

/// Each typed number accounts for one of them at most.
pub fn were_typed(values: &[&Value], typed: &[String]) -> bool {
    let mut unused: Vec<&String> = typed.iter().collect();
    values.iter().all(|value| {
        let found = unused.iter().position(|number| **number == by_value(&value.text));
        found.map(|at| unused.swap_remove(at)).is_some()
    })
}
