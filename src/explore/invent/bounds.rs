//! The range that a number is expected to lie in: the one that its prompt states, or the one that goes
//! without saying for a part of a time or a date.

use std::ops::{Range, RangeInclusive};

use jiff::civil::Date;
use regex::Match;

use crate::text::pattern;

pub type Bounds = RangeInclusive<i32>;

const YEARS: Bounds = 1900..=2100;
const MONTHS: Bounds = 1..=12;
const DAYS: Bounds = 1..=31;
const HOURS: Bounds = 0..=23;
const MINUTES: Bounds = 0..=59;

/// One number of a time such as `09:15`, or of a date such as `2024-03-09`.
pub struct Part {
    pub at: Range<usize>,
    pub bounds: Bounds,
}

/// What a prompt such as `Mark (0-100):` or `Month:` asks for.
pub fn asked_by(question: &str) -> Option<Bounds> {
    let stated = pattern!(
        r"(?i)(?:[(\[]|\b(?:between|from) )(-?[0-9]{1,9}) ?(?:-|\.\.|to|and) ?(-?[0-9]{1,9})(?:[^0-9.]|\.\s|\.?$)"
    );
    if let Some(found) = stated.captures(question) {
        let bounds = found[1].parse().ok()?..=found[2].parse().ok()?;
        return (!bounds.is_empty()).then_some(bounds);
    }
    if pattern!(r"(?i)\bper ?cent(?:age)?s?\b|\(%\)").is_match(question) {
        return Some(0..=100);
    }
    // "Pay per hour" is no hour, and "Day of the week" is no day of the month.
    if pattern!(r"(?i)\b(?:per|each|every|for|in|on|this|week)\b").is_match(question) {
        return None;
    }
    let unit = pattern!(r"(?i)\b(year|month|day|hour|minute)\s*(?:[:?(>]|$|of\b|number\b)");
    Some(match unit.captures(question)?[1].to_lowercase().as_str() {
        "year" => YEARS,
        "month" => MONTHS,
        "day" => DAYS,
        "hour" => HOURS,
        _ => MINUTES,
    })
}

/// The numbers of the menu that this output ends with, such as `1. Add` to `4. Quit`.
pub fn offered_by(output: &str) -> Option<Bounds> {
    let choices = pattern!(r"(?m)(?:^\s*|[\s,|]\s*)[(\[]?([0-9]{1,2})(?:[.):\]]| -| =) +\p{L}");
    let mut numbers: Vec<i32> =
        choices.captures_iter(output).filter_map(|it| it[1].parse().ok()).collect();
    numbers.sort_unstable();
    numbers.dedup();
    let (&first, &last) = numbers.first().zip(numbers.last())?;
    (numbers.len() > 1 && first <= 1).then_some(first..=last)
}

/// Those of every time and date in `text`.
pub fn parts_in(text: &str) -> Vec<Part> {
    let mut parts = Vec::new();
    for time in pattern!(r"\b([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}))?\b").captures_iter(text) {
        let numbers = time.iter().skip(1).flatten().zip([HOURS, MINUTES, MINUTES]);
        parts.extend(numbers.map(|(number, bounds)| Part { at: number.range(), bounds }));
    }
    let date = pattern!(r"\b([0-9]{4}|[0-9]{1,2})[-/]([0-9]{1,2})[-/]([0-9]{4}|[0-9]{1,2})\b");
    for date in date.captures_iter(text) {
        let numbers: Vec<_> = date.iter().skip(1).flatten().collect();
        match numbers[..] {
            [year, month, day] if year.len() == 4 => parts.extend(date_parts(year, month, day)),
            [day, month, year] if year.len() == 4 && !MONTHS.contains(&value_of(day)) => {
                parts.extend(date_parts(year, month, day))
            }
            [month, day, year] if year.len() == 4 => {
                // In 03/09/2024 either may be the month.
                let is_sure = !MONTHS.contains(&value_of(day));
                let [year, month, day] = date_parts(year, month, day);
                parts.extend([
                    year,
                    month,
                    if is_sure { day } else { Part { bounds: MONTHS, ..day } },
                ]);
            }
            _ => {}
        }
    }
    parts
}

fn date_parts(year: Match<'_>, month: Match<'_>, day: Match<'_>) -> [Part; 3] {
    let first = Date::new(value_of(year) as i16, value_of(month) as i8, 1);
    let days = first.map_or(DAYS, |first| 1..=first.days_in_month().into());
    [(year, YEARS), (month, MONTHS), (day, days)]
        .map(|(number, bounds)| Part { at: number.range(), bounds })
}

fn value_of(digits: Match<'_>) -> i32 {
    digits.as_str().parse().unwrap_or_default()
}

/// For the number `at` that place in `text`, where `asked` is what its prompt asks for.
pub fn bounds_of(text: &str, at: &Range<usize>, asked: Option<&Bounds>) -> Option<Bounds> {
    let part = parts_in(text).into_iter().find(|part| part.at == *at);
    let is_only_numbers = !text.contains(char::is_alphabetic);
    part.map(|part| part.bounds).or(asked.filter(|_| is_only_numbers).cloned())
}

pub fn is_within(number: f64, bounds: &Bounds) -> bool {
    (f64::from(*bounds.start())..=f64::from(*bounds.end())).contains(&number)
}

/// `text` with its first time of day that many minutes later. `None` if it has no time.
pub fn with_later_time(text: &str, minutes: i64) -> Option<String> {
    let time = pattern!(r"\b([0-9]{1,2}):([0-9]{2})\b").captures(text)?;
    let (whole, [hour, minute]) = time.extract();
    let later = 60 * hour.parse::<i64>().ok()? + minute.parse::<i64>().ok()? + minutes % (24 * 60);
    let later = later.rem_euclid(24 * 60);
    let width = hour.len();
    Some(text.replacen(whole, &format!("{:0width$}:{:02}", later / 60, later % 60), 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prompt_states_a_range_or_names_a_part_of_a_date() {
        for (question, bounds) in [
            ("Mark (0-100): ", Some(0..=100)),
            ("Pick a number between -5 and 5.", Some(-5..=5)),
            ("Enter the month: ", Some(MONTHS)),
            ("Year of birth? ", Some(YEARS)),
            ("Rate (0.5-1.5): ", None),
            ("Loan days: ", None),
            ("Pay per hour: ", None),
            ("Day 1 rainfall: ", None),
        ] {
            assert_eq!(asked_by(question), bounds, "{question}");
        }
    }

    #[test]
    fn each_part_of_a_time_or_a_date_has_its_own_range() {
        let bounds = |text| parts_in(text).into_iter().map(|it| it.bounds).collect::<Vec<_>>();
        assert_eq!(bounds("at 9:05"), [HOURS, MINUTES]);
        assert_eq!(bounds("2023-02-10"), [YEARS, MONTHS, 1..=28]);
        assert_eq!(bounds("25/04/2024"), [YEARS, MONTHS, 1..=30]);
        assert_eq!(bounds("03/09/2024"), [YEARS, MONTHS, MONTHS]);
        assert_eq!(bounds("3-1, 1/2/3"), []);
        assert_eq!(with_later_time("00:10 pm", -25).as_deref(), Some("23:45 pm"));
    }
}
