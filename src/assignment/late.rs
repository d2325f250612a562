//! What lateness costs, and times as staff write them.

use jiff::civil::DateTime;
use jiff::fmt::temporal::{DateTimeParser, Pieces};
use jiff::tz::{Disambiguation, TimeZone};
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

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

    /// Each 24 hours that has begun counts as a day.
    pub fn days_late(&self, handed_in: Timestamp, due: Timestamp) -> u32 {
        let late = handed_in.duration_since(due);
        let days = u64::try_from(late.as_secs()).unwrap_or(0).div_ceil(24 * 60 * 60);
        if late <= self.grace { 0 } else { u32::try_from(days).unwrap_or(u32::MAX) }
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

/// [`parse_time`], for a string or one of TOML's own times.
pub fn parse_toml_time(value: &toml::Value, zone: Option<&TimeZone>) -> Result<ZonedDateTime> {
    parse_time(&value.as_str().map_or_else(|| value.to_string(), str::to_owned), zone)
}

/// A time with an offset or a zone of its own, or else one in `zone`. A time that the clocks show
/// twice, or never, is refused.
pub fn parse_time(text: &str, zone: Option<&TimeZone>) -> Result<ZonedDateTime> {
    let text = text.trim();
    let refuse =
        |why: &str, help: &str| Error::input(format!("the time `{text}` {why}")).help(help);
    let example =
        "write one such as 2031-03-04T17:00:00-05:00, or 2031-03-04 17:00[America/Toronto]";
    let pieces = Pieces::parse(text).map_err(|_| refuse("cannot be read", example))?;
    let clock: DateTime = pieces.date().to_datetime(
        pieces.time().ok_or_else(|| refuse("has no time of day", "add one, such as 23:59"))?,
    );
    let unclear = |_| {
        refuse(
            "comes twice or never, since the clocks change then",
            "add its offset, as in 01:30-04:00, or choose another time",
        )
    };
    let own_zone = pieces
        .to_time_zone()
        .map_err(|_| refuse("names a zone that this machine does not know", example))?;
    match (own_zone, pieces.to_numeric_offset(), zone) {
        (Some(_), ..) => DateTimeParser::new()
            .disambiguation(Disambiguation::Reject)
            .parse_zoned_datetime(text)
            .map_err(unclear),
        (None, Some(offset), zone) => {
            let time =
                offset.to_timestamp(clock).map_err(|_| refuse("is out of range", example))?;
            Ok(time.to_zoned_datetime(zone.cloned().unwrap_or_else(|| offset.to_time_zone())))
        }
        (None, None, Some(zone)) => {
            zone.to_ambiguous_zoned_datetime(clock).unambiguous().map_err(unclear)
        }
        (None, None, None) => Err(refuse("has no zone", example)),
    }
}
