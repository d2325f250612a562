//! Numbers, compared by value.

use crate::judge::tokens::CURRENCIES;

/// How a printed line, or a part of one, stands to what was expected.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Same,
    Unsure,
    Wrong,
}

/// Against `0.33`, both `0.330` and `0.3333` are the same, and `0.3` is wrong. A whole number may
/// have been cut short on purpose, so `3.2` against `3` is unsure.
pub fn compare(wanted: &str, printed: &str) -> Likeness {
    let wanted = plain(wanted);
    let printed = plain(printed);
    if wanted == printed || shortest(&wanted) == shortest(&printed) {
        return Likeness::Same;
    }
    let (Ok(exact), Ok(value)) = (wanted.parse::<f64>(), printed.parse::<f64>()) else {
        return Likeness::Wrong;
    };
    let places = decimals(&wanted);
    let half_step = 0.5 * 10_f64.powi(-places);
    let rounds_to_it = (value - exact).abs() <= half_step * (1.0 + 1e-9);
    let has_exponent = wanted.contains('e') || printed.contains('e');
    if has_exponent && value == exact {
        Likeness::Same
    } else if decimals(&printed) <= places || !rounds_to_it {
        Likeness::Wrong
    } else if wanted.contains('.') {
        Likeness::Same
    } else {
        Likeness::Unsure
    }
}

/// One spelling for each value: `+01,200.50` gives `1200.5`.
pub fn by_value(number: &str) -> String {
    shortest(&plain(number))
}

fn plain(number: &str) -> String {
    number.replace(|c| c == ',' || CURRENCIES.contains(c), "").replace('E', "e").replace('−', "-")
}

/// It works on the digits, since a long number does not fit a float.
fn shortest(number: &str) -> String {
    if number.contains('e') {
        return number.to_owned();
    }
    let unsigned = number.trim_start_matches('-');
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let digits = format!("{}.{}", whole.trim_start_matches('0'), fraction.trim_end_matches('0'));
    let sign = if number.starts_with('-') && digits != "." { "-" } else { "" };
    format!("{sign}{digits}")
}

/// The place of its last digit: 2 for `0.33`, and -2 for `1.5e+3`.
fn decimals(number: &str) -> i32 {
    let (digits, exponent) = number.split_once('e').unwrap_or((number, "0"));
    let written = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len().min(400));
    written as i32 - exponent.parse::<i32>().unwrap_or(0).clamp(-400, 400)
}

#[cfg(test)]
mod tests {
    use super::Likeness::*;
    use super::*;

    #[test]
    fn more_decimals_must_round_to_the_references() {
        for (wanted, printed, likeness) in [
            ("12.5", "12.50", Same),
            ("0.0", "-0.0", Same),
            ("1,200", "1200.0", Same),
            ("0.33", "0.333333", Same),
            ("0.12", "0.125", Same),
            ("1000", "1e+3", Same),
            ("0.33", "0.3", Wrong),
            ("0.33", "0.34", Wrong),
            ("0.33", "0.336", Wrong),
            ("3.5", "3", Wrong),
            ("5", "-5", Wrong),
            ("12345678901234567890", "12345678901234567891", Wrong),
            ("3", "3.2", Unsure),
        ] {
            assert_eq!(compare(wanted, printed), likeness, "{wanted} / {printed}");
        }
    }
}
