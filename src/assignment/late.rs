//! What lateness costs, and times as staff write them.

use jiff::civil::DateTime;
use jiff::fmt::temporal::{DateTimeParser, Pieces};
use jiff::tz::{Disambiguation, TimeZone};
use jiff::{SignedDuration, Span, Timestamp, ZonedDateTime};

use super::manifest;
use super::manifest_text::ManifestText;
use crate::error::{Error, Result};
use crate::judge::Share;

#[derive(Clone)]
pub struct LatePolicy {
    pub due: Option<ZonedDateTime>,
    percent_per_day: u8,
    /// Work that is later than this earns nothing.
    most_days: Option<u32>,
    grace: SignedDuration,
}

impl LatePolicy {
    pub(super) fn new(stored: &manifest::Late, file: &ManifestText) -> Result<Self> {
        let due = stored.due.as_ref().map(|due| {
            parse_toml_time(due.get_ref(), None)
                .map_err(|error| Error { help: error.help, ..file.error(due, error.message) })
        });
        Ok(Self {
            due: due.transpose()?,
            percent_per_day: stored.penalty_per_day.percent(),
            most_days: stored.most_days,
            grace: SignedDuration::from_mins(stored.grace_minutes.into()),
        })
    }

    /// Each day that has begun counts. A day ends when the clocks of `zone` show the deadline's time
    /// again, which may be after 23 hours or 25.
    pub fn days_late(&self, handed_in: Timestamp, due: Timestamp, zone: &TimeZone) -> u32 {
        let late = handed_in.duration_since(due);
        if late <= self.grace {
            return 0;
        }
        let at_least = u32::try_from(late.as_hours() / 24 - 1).unwrap_or(0);
        let mut days = at_least..=at_least + 3;
        days.find(|&days| handed_in.duration_since(days_after(due, days, zone)).as_secs() <= 0)
            .unwrap_or(u32::MAX)
    }

    /// The last day on which work can earn anything, if there is one.
    pub fn last_day(&self) -> Option<u32> {
        self.most_days.into_iter().chain(99_u32.checked_div(self.percent_per_day.into())).min()
    }

    /// The part of its marks that such work keeps.
    pub fn share(&self, days: u32) -> Share {
        let is_too_late = self.most_days.is_some_and(|most| days > most);
        Share::less(if is_too_late {
            100
        } else {
            days.saturating_mul(self.percent_per_day.into())
        })
    }
}

/// The same time of day in `zone`, that many days later.
pub fn days_after(time: Timestamp, days: u32, zone: &TimeZone) -> Timestamp {
    let later = Span::new()
        .try_days(days)
        .and_then(|days| time.to_zoned_datetime(zone.clone()).checked_add(days));
    later.map_or(Timestamp::MAX, |later| later.timestamp())
}

/// [`parse_time`], for a string or one of TOML's own times.
pub fn parse_toml_time(value: &toml::Value, zone: Option<&TimeZone>) -> Result<ZonedDateTime> {
    parse_time(&value.as_str().map_or_else(|| value.to_string(), str::to_owned), zone)
}

/// A time with an offset or a zone of its own, or else one in `zone`. A time that the clocks show
/// twice, or never, is refused.
pub fn parse_time(text: &str, zone: Option<&TimeZone>) -> Result<ZonedDateTime> {
    let text = text.trim();
    let pieces = Pieces::parse(text).map_err(|_| refusal(text, "cannot be read", EXAMPLE))?;
    let time = pieces.time();
    let time = time.ok_or_else(|| refusal(text, "has no time of day", "add one, such as 23:59"))?;
    let clock: DateTime = pieces.date().to_datetime(time);
    let own_zone = pieces
        .to_time_zone()
        .map_err(|_| refusal(text, "names a zone that this machine does not know", EXAMPLE))?;
    match (own_zone, pieces.to_numeric_offset(), zone) {
        (Some(_), ..) => DateTimeParser::new()
            .disambiguation(Disambiguation::Reject)
            .parse_zoned_datetime(text)
            .map_err(|_| unclear(text)),
        (None, Some(offset), zone) => {
            let time = offset
                .to_timestamp(clock)
                .map_err(|_| refusal(text, "is out of range", EXAMPLE))?;
            Ok(time.to_zoned_datetime(zone.cloned().unwrap_or_else(|| offset.to_time_zone())))
        }
        (None, None, Some(zone)) => {
            zone.to_ambiguous_zoned_datetime(clock).unambiguous().map_err(|_| unclear(text))
        }
        (None, None, None) => Err(refusal(text, "has no zone", EXAMPLE)),
    }
}

const EXAMPLE: &str =
    "write one such as 2031-03-04T17:00:00-05:00, or 2031-03-04 17:00[America/Toronto]";

fn refusal(time: &str, why: &str, help: &str) -> Error {
    Error::input(format!("the time `{time}` {why}")).help(help)
}

fn unclear(time: &str) -> Error {
    let help = "add its offset, as in 01:30-04:00, or choose another time";
    refusal(time, "comes twice or never, since the clocks change then", help)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_are_counted_by_the_clocks_of_the_deadlines_zone() {
        let zone = TimeZone::get("America/Toronto").unwrap();
        let grace = SignedDuration::ZERO;
        let policy = LatePolicy { due: None, percent_per_day: 10, most_days: None, grace };
        for (due, handed_in, days) in [
            ("2031-11-01 20:00", "2031-11-01 20:00", 0),
            ("2031-11-01 20:00", "2031-11-01 20:00:01", 1),
            ("2031-11-01 20:00", "2031-11-02 19:30", 1),
            ("2031-11-01 20:00", "2031-11-02 20:00", 1),
            ("2031-11-01 20:00", "2031-11-02 20:01", 2),
            ("2031-11-01 20:00", "2031-12-01 20:00", 30),
            ("2031-03-08 20:00", "2031-03-09 20:30", 2),
        ] {
            let times = [handed_in, due].map(|it| parse_time(it, Some(&zone)).unwrap().timestamp());
            assert_eq!(policy.days_late(times[0], times[1], &zone), days, "{handed_in}");
        }
    }
}
