//! A cell's value as a person reads it. A spreadsheet keeps ids, marks and times alike as numbers.

use calamine::{Data, ExcelDateTime};

use crate::text::pattern;

/// `format` is Excel's code for how a number is shown.
pub fn text(value: &Data, format: &str) -> String {
    match value {
        Data::Float(number) => formatted(*number, format),
        Data::Int(number) => formatted(*number as f64, format),
        Data::Bool(truth) => truth.to_string().to_uppercase(),
        Data::DateTime(time) => date(time, format),
        Data::DateTimeIso(time) => time.replacen('T', " ", 1),
        other => other.to_string(),
    }
}

/// A format that only rounds is passed over, so that the width of a column changes no mark.
fn formatted(number: f64, format: &str) -> String {
    let format = format.split(';').next().unwrap_or_default();
    let unquoted = pattern!(r#""[^"]*"|\\."#).replace_all(format, "");
    if unquoted.contains('%') {
        // It must not pass for the hundredth of it that is stored.
        format!("{}%", plain(number * 100.0))
    } else if number >= 0.0 && number.fract() == 0.0 && pattern!("^0[-0]+$").is_match(&unquoted) {
        padded(&plain(number), &format.replace(['"', '\\'], ""))
    } else {
        plain(number)
    }
}

/// With the 15 digits that a spreadsheet shows, so that 0.1 + 0.2 is 0.3.
fn plain(number: f64) -> String {
    format!("{number:.14e}").parse().unwrap_or(number).to_string()
}

/// `00417` for the mask `00000`, and `S004-17` for `S000-00`.
fn padded(digits: &str, mask: &str) -> String {
    let places = mask.matches('0').count();
    let digits = format!("{digits:0>places$}");
    let mut rest = digits.as_str();
    let mut text = String::new();
    // The first place takes any digits that the mask has no room for.
    let mut taken = digits.len() - places + 1;
    for c in mask.chars() {
        if c == '0' {
            text += &rest[..taken];
            rest = &rest[taken..];
            taken = 1;
        } else {
            text.push(c);
        }
    }
    text
}

/// The year comes first, so that no reader takes the day for the month.
fn date(time: &ExcelDateTime, format: &str) -> String {
    let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    let clock = format!("{hour:02}:{minute:02}:{second:02}");
    if time.as_f64() < 1.0 {
        clock
    } else if time.as_f64().fract() == 0.0 && !format.contains(':') {
        date
    } else {
        format!("{date} {clock}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_reads_as_it_was_meant() {
        for (number, format, shown) in [
            (417.0, "General", "417"),
            (417.0, "00000", "00417"),
            (1_234_567.0, "00000", "1234567"),
            (417.0, r#""S"000\-00"#, "S004-17"),
            (203_112_345_678.0, "0.00E+00", "203112345678"),
            (0.1 + 0.2, "", "0.3"),
            (2.5, "0", "2.5"),
            (-0.5, "0.00", "-0.5"),
            (0.07, "0%", "7%"),
        ] {
            assert_eq!(text(&Data::Float(number), format), shown, "{format}");
        }
    }
}
