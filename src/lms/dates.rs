//! Times as Moodle and Brightspace write them for people to read.

use std::ops::RangeInclusive;

use jiff::civil::{Date, DateTime};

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
    let month = month_in(&words)?;
    let year = first_number(&words, 4..=4)?.parse().ok()?;
    let day = first_number(&words, 1..=2)?.parse().ok()?;
    DateTime::new(year, month as i8 + 1, day, hour, minute, 0, 0).ok()
}

/// Such as `Mar 4, 2031 915 AM`, since a file's name can hold no colon.
pub fn read_from_file_name(text: &str) -> Option<DateTime> {
    let clock = pattern!(
        r"(?i)^(.*\b[0-9]{4}\b.*?)\s([0-9]{1,2})(?:\s?h\s?|[._:])?([0-9]{2})(?:\s*([ap])\.?\s?m\.?)?$"
    );
    let parts = clock.captures(text.trim())?;
    let half = parts.get(4).map(|half| format!(" {}m", half.as_str())).unwrap_or_default();
    let date = match parts[1].trim().replace(['.', '_'], "-").parse::<Date>() {
        Ok(date) => date.strftime("%-d %B %Y").to_string(),
        Err(_) => parts[1].to_owned(),
    };
    read(&format!("{date} {}:{}{half}", &parts[2], &parts[3]))
}

/// Counted from 0. A whole name comes first, since `mar.` is also a Tuesday. A short one counts only if
/// no other month could be meant.
fn month_in(words: &[&str]) -> Option<usize> {
    let whole = MONTHS.iter().position(|names| names.split(' ').any(|it| words.contains(&it)));
    let mut short = (0..MONTHS.len()).filter(|&month| {
        MONTHS[month].split(' ').any(|name| words.iter().any(|word| is_short_for(word, name)))
    });
    whole.or_else(|| short.next().filter(|_| short.next().is_none()))
}

fn is_short_for(word: &str, month: &str) -> bool {
    word.chars().count() >= 3 && month.starts_with(word)
        || [("mrz", "märz"), ("mrt", "maart")].contains(&(word, month))
}

fn first_number<'a>(words: &[&'a str], digits: RangeInclusive<usize>) -> Option<&'a str> {
    let mut numbers =
        words.iter().copied().filter(|word| word.bytes().all(|it| it.is_ascii_digit()));
    numbers.find(|number| digits.contains(&number.len()))
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn a_time_is_read_in_each_language() {
        for written in [
            "Tuesday, 4 March 2031, 5:15 PM",
            "Dienstag, 4. März 2031, 17:15",
            "mardi 4 mars 2031, 17:15",
            "martes, 4 de marzo de 2031, 17:15",
            "martedì, 4 marzo 2031, 17:15",
            "terça-feira, 4 de março de 2031 às 17:15",
            "dinsdag, 4 maart 2031, 17:15",
            "2031-03-04 17:15",
        ] {
            assert_eq!(read(written), Some(date(2031, 3, 4).at(17, 15, 0, 0)), "{written}");
        }
    }

    #[test]
    fn a_time_in_a_files_name_has_no_colon_and_may_have_a_short_month() {
        for written in [
            "Mar 4, 2031 515 PM",
            "Mar 4, 2031 515\u{202f}PM",
            "04 March, 2031 5_15 p.m.",
            "4 mars 2031 17 h 15",
            "4 de mar. de 2031 1715",
            "4. Mrz 2031 1715",
            "2031-03-04 515 PM",
        ] {
            let time = read_from_file_name(written);
            assert_eq!(time, Some(date(2031, 3, 4).at(17, 15, 0, 0)), "{written}");
        }
        for written in ["04-03-2031 1715", "4 jui 2031 1715", "Mar 4, 2031", "Mar 4, 2031 2575"] {
            assert_eq!(read_from_file_name(written), None, "{written}");
        }
    }

    #[test]
    fn twelve_is_the_first_hour_of_its_half_of_the_day() {
        assert_eq!(read("March 4, 2031, 12:05 AM"), Some(date(2031, 3, 4).at(0, 5, 0, 0)));
        assert_eq!(read("March 4, 2031, 12:05 p.m."), Some(date(2031, 3, 4).at(12, 5, 0, 0)));
    }

    #[test]
    fn an_unclear_or_impossible_time_is_not_guessed() {
        for written in ["04/03/2031 17:15", "31 April 2031, 17:15", "4 March 2031", "-", ""] {
            assert_eq!(read(written), None, "{written}");
        }
    }
}
