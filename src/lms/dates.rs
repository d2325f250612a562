//! Times as Moodle writes them for people to read.

use std::ops::RangeInclusive;

use jiff::civil::DateTime;

use crate::text::pattern;

/// In English, German, French, Spanish, Italian, Portuguese and Dutch.
const MONTHS: [&str; 12] = [
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mars marzo março maart",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
];

/// Such as `Tuesday, 4 March 2031, 9:15 AM`. A month must have its name, or else follow the year,
/// since `04/03/2031` could be either of two days.
pub fn read(text: &str) -> Option<DateTime> {
    if let Ok(time) = text.parse() {
        return Some(time);
    }
    let text = text.to_lowercase();
    let clock = pattern!(r"(\d{1,2}):(\d\d)(?::\d\d)?\s*(?:([ap])\.?\s?m\b)?").captures(&text)?;
    let hour: i8 = clock[1].parse().ok()?;
    let minute = clock[2].parse().ok()?;
    let hour = match clock.get(3).map(|half| half.as_str()) {
        Some("a") => hour % 12,
        Some(_) => hour % 12 + 12,
        None => hour,
    };
    let date = text.replace(&clock[0], " ");
    let words: Vec<_> = date.split(|c: char| !c.is_alphanumeric()).collect();
    let month = MONTHS.iter().position(|names| names.split(' ').any(|it| words.contains(&it)))?;
    let year = first_number(&words, 4..=4)?.parse().ok()?;
    let day = first_number(&words, 1..=2)?.parse().ok()?;
    DateTime::new(year, month as i8 + 1, day, hour, minute, 0, 0).ok()
}

fn first_number<'a>(words: &[&'a str], digits: RangeInclusive<usize>) -> Option<&'a str> {
    let mut numbers =
        words.iter().copied().filter(|word| word.bytes().all(|it| it.is_ascii_digit()));
    numbers.find(|number| digits.contains(&number.len()))
}
