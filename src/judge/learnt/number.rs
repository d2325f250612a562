//! Numbers, compared by value.

use crate::judge::tokens::CURRENCIES;

/// How a printed value stands to the expected one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Same,
    /// It is the same value in another way, which only the handout can allow or forbid.
    Like(Way),
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    FewerDecimals,
    /// A whole number may have been cut short on purpose.
    WithFraction,
    /// A `float`, or another order of the arithmetic, may have rounded the other way.
    LastDigit,
    MoreZeros,
    FewerZeros,
    OtherCase,
}

impl Way {
    /// `9:05` may do for `09:05`, and `9:5` will not.
    pub fn is_of_one_line(self) -> bool {
        matches!(self, Self::MoreZeros | Self::FewerZeros)
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::FewerDecimals => "(the number, rounded to fewer decimals)",
            Self::WithFraction => "(the number, with decimals that round to it)",
            Self::LastDigit => "(the number, but for one in its last decimal)",
            Self::MoreZeros => "(the number, with zeros added before it)",
            Self::FewerZeros => "(the number, without the zeros before it)",
            Self::OtherCase => "(what was typed, in another letter case)",
        }
    }
}

/// A `float` has 24 bits, and a short sum or product of them is out by a few of the last.
const FLOAT_ERROR: f64 = 4.0 / (1 << 24) as f64;
/// With fewer decimals than this, a difference in the last one is no longer beyond what anyone reads.
const DECIMALS_THAT_SHOW_FLOAT_ERROR: i32 = 4;
const FIGURES_OF_A_FLOAT: usize = 6;

/// Against `0.33`, both `0.330` and `0.3333` are the same, and `0.3` and `0.34` are other numbers.
pub fn compare(wanted: &str, printed: &str) -> Likeness {
    if wanted == printed {
        return Likeness::Same;
    }
    let [wanted, printed] = [wanted, printed].map(plain);
    if shortest(&wanted) == shortest(&printed) {
        return match [&wanted, &printed].map(|number| is_padded(number)) {
            [false, true] => Likeness::Like(Way::MoreZeros),
            [true, false] => Likeness::Like(Way::FewerZeros),
            _ => Likeness::Same,
        };
    }
    let (Ok(exact), Ok(value)) = (wanted.parse::<f64>(), printed.parse::<f64>()) else {
        return Likeness::Other;
    };
    let [places, shown] = [&wanted, &printed].map(|number| decimals(number));
    let gap = (value - exact).abs();
    let rounds_alike = gap <= 0.5 * 10_f64.powi(-places.min(shown)) * (1.0 + 1e-9);
    let has_exponent = wanted.contains('e') || printed.contains('e');
    let is_float_error =
        places.min(shown) >= DECIMALS_THAT_SHOW_FLOAT_ERROR && gap <= FLOAT_ERROR * exact.abs();
    let is_last_digit = places == shown
        && places > 0
        && figures(&wanted) >= FIGURES_OF_A_FLOAT
        && gap < 1.5 * 10_f64.powi(-places);
    match rounds_alike {
        _ if is_float_error || (has_exponent && value == exact) => Likeness::Same,
        true if shown > places && wanted.contains('.') => Likeness::Same,
        true if shown > places => Likeness::Like(Way::WithFraction),
        true if shown < places && is_precise(&printed) => Likeness::Like(Way::FewerDecimals),
        _ if is_last_digit => Likeness::Like(Way::LastDigit),
        _ => Likeness::Other,
    }
}

/// Whether a handout might ask for no more: two decimals, as for money, or three figures, as in science.
fn is_precise(number: &str) -> bool {
    number.contains('.') && (decimals(number) >= 2 || figures(number) >= 3)
}

fn figures(number: &str) -> usize {
    number.trim_start_matches(['-', '0', '.']).bytes().filter(u8::is_ascii_digit).count()
}

/// As the minutes in `12:05` are.
fn is_padded(number: &str) -> bool {
    matches!(number.trim_start_matches('-').as_bytes(), [b'0', b'0'..=b'9', ..])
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
            ("0.33", "0.3", Other),
            ("0.33", "0.34", Other),
            ("0.33", "0.336", Other),
            ("3.5", "3", Other),
            ("5", "-5", Other),
            ("12345678901234567890", "12345678901234567891", Other),
            ("3", "3.2", Like(Way::WithFraction)),
            ("89.600000", "89.599998", Same),
            ("89.60", "89.59", Other),
            ("78.5397", "78.5398", Like(Way::LastDigit)),
            ("78.5397", "78.5399", Other),
            ("78.539750", "78.54", Like(Way::FewerDecimals)),
            ("05", "5", Like(Way::FewerZeros)),
        ] {
            assert_eq!(compare(wanted, printed), likeness, "{wanted} / {printed}");
        }
    }
}
