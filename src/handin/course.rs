//! `course.toml`: who is in which section, and when each assignment is due.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::check_format;
use crate::assignment::parse_toml_time;
use crate::error::{Cannot, Error, Result, suggest};
use crate::files::read_limited;
use crate::sys::account::{login_of, user_called};
use crate::text::{as_on_unix, line_number};

pub const FILE: &str = "course.toml";
const LARGEST: usize = 10_000_000;

pub struct Course {
    /// Absolute, and by no way round that students might be unable to take.
    pub folder: PathBuf,
    /// The user who keeps it.
    pub owner: u32,
    pub zone: TimeZone,
    /// Each student's section, by their login.
    pub students: BTreeMap<String, String>,
    pub deadlines: BTreeMap<String, Deadlines>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, bound = "Time: Deserialize<'de>")]
pub struct Deadlines<Time = Timestamp> {
    /// For a section that has none of its own.
    pub due: Option<Time>,
    #[serde(default = "BTreeMap::new")]
    pub sections: BTreeMap<String, Time>,
    #[serde(default = "BTreeMap::new")]
    pub extensions: BTreeMap<String, Time>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CourseV1 {
    #[expect(dead_code, reason = "it is read before the rest")]
    format: u32,
    zone: String,
    students: BTreeMap<String, String>,
    #[serde(default)]
    assignments: BTreeMap<String, Deadlines<Spanned<Value>>>,
}

impl Course {
    pub fn open(folder: &Path) -> Result<Self> {
        Self::parse(folder, &read_text(folder)?)
    }

    pub(super) fn parse(folder: &Path, text: &str) -> Result<Self> {
        let source = Source { file: folder.join(FILE), text };
        let stored = source.parse()?;
        let zone = find_zone(&stored.zone)
            .map_err(|error| source.locate(error, text.find(&stored.zone).unwrap_or(0)))?;
        let mut deadlines = BTreeMap::new();
        for (name, written) in &stored.assignments {
            deadlines.insert(name.clone(), source.deadlines(written, &zone)?);
        }
        let owner = folder.metadata().cannot("look at the course's folder")?.uid();
        let course = Self {
            folder: folder.canonicalize().cannot("find the course's folder")?,
            owner,
            zone,
            students: stored.students,
            deadlines,
        };
        course.check_everyone_has_deadlines()?;
        Ok(course)
    }

    fn check_everyone_has_deadlines(&self) -> Result<()> {
        for (name, deadlines) in
            self.deadlines.iter().filter(|(_, deadlines)| deadlines.due.is_none())
        {
            if let Some(section) =
                self.students.values().find(|section| !deadlines.sections.contains_key(*section))
            {
                return Err(Error::input(format!(
                    "`{name}` has no deadline for the section `{section}`"
                ))
                .help(
                    "publish it with --due TIME for every section, or --due SECTION=TIME for each",
                ));
            }
        }
        Ok(())
    }

    /// A sentence for each name in the file that has no effect, and so may be mistyped. None stops a
    /// student from handing in, and `enrol` can leave such names behind.
    pub fn oddities(&self) -> Vec<String> {
        let logins = self.students.keys().map(String::as_str);
        let sections: BTreeSet<_> = self.students.values().map(String::as_str).collect();
        let mut oddities = Vec::new();
        for (name, deadlines) in &self.deadlines {
            if !self.folder.join(name).is_dir() {
                oddities.push(format!(
                    "{FILE} has deadlines for `{name}`, which has not been published."
                ));
            }
            for login in deadlines.extensions.keys().filter(|it| !self.students.contains_key(*it)) {
                oddities.push(format!(
                    "{FILE} extends `{name}` for `{login}`, who is not on the roster: {}",
                    suggest(login, logins.clone())
                ));
            }
            for section in deadlines.sections.keys().filter(|it| !sections.contains(it.as_str())) {
                oddities.push(format!(
                    "{FILE} has a deadline for `{name}` in the section `{section}`, which has no student: {}",
                    suggest(section, sections.iter().copied())
                ));
            }
            oddities.extend(self.lone_sections(name, deadlines));
        }
        oddities
    }

    /// Where sections have their own deadlines, one student alone in a section that has none.
    fn lone_sections(&self, name: &str, deadlines: &Deadlines) -> Vec<String> {
        let mut members = BTreeMap::<_, Vec<_>>::new();
        for (login, section) in &self.students {
            members.entry(section).or_default().push(login);
        }
        let mut oddities = Vec::new();
        for (section, logins) in members {
            let is_near_another = deadlines.sections.keys().any(|it| is_likely_slip(section, it));
            if let [login] = logins[..]
                && is_near_another
                && !deadlines.sections.contains_key(section)
            {
                oddities.push(format!(
                    "{FILE} puts only `{login}` in the section `{section}`, which has no deadline of its own for `{name}`: {}",
                    suggest(section, deadlines.sections.keys().map(String::as_str))
                ));
            }
        }
        oddities
    }

    /// The roster's id for this user: their login, or else their number.
    pub fn student(&self, user: u32) -> Option<&str> {
        let (id, _) = self
            .students
            .get_key_value(&login_of(user))
            .or_else(|| self.students.get_key_value(&user.to_string()))?;
        if user_called(id) == Some(user) { Some(id) } else { None }
    }

    pub fn check_student(&self, id: &str) -> Result<()> {
        if self.students.contains_key(id) {
            return Ok(());
        }
        Err(Error::input(format!("`{id}` is not on the roster"))
            .help(suggest(id, self.students.keys().map(String::as_str))))
    }
}

/// `LAB1` and `LAB2` are two sections, and `lab1`, `LBA1` and `LAB 1` may each be the first.
fn is_likely_slip(written: &str, section: &str) -> bool {
    let [written, section] = [written, section].map(|it| it.to_lowercase());
    let is_sibling = written.len() == section.len()
        && written
            .char_indices()
            .last()
            .is_some_and(|(last, _)| section.starts_with(&written[..last]));
    written == section || !is_sibling && strsim::damerau_levenshtein(&written, &section) == 1
}

/// The course file's text, which lets an error name its line.
struct Source<'a> {
    file: PathBuf,
    text: &'a str,
}

impl Source<'_> {
    /// The format is checked first, since a newer one may have keys that are unknown here.
    fn parse(&self) -> Result<CourseV1> {
        let table: toml::Table = self.text.parse().map_err(|error| self.explain(&error))?;
        let format = table.get("format").and_then(Value::as_integer);
        check_format(format.and_then(|format| format.try_into().ok()).unwrap_or(0), &self.file)?;
        toml::from_str(self.text).map_err(|error| self.explain(&error))
    }

    fn deadlines(&self, written: &Deadlines<Spanned<Value>>, zone: &TimeZone) -> Result<Deadlines> {
        Ok(Deadlines {
            due: written.due.as_ref().map(|due| self.time(due, zone)).transpose()?,
            sections: self.times(&written.sections, zone)?,
            extensions: self.times(&written.extensions, zone)?,
        })
    }

    fn times(
        &self,
        written: &BTreeMap<String, Spanned<Value>>,
        zone: &TimeZone,
    ) -> Result<BTreeMap<String, Timestamp>> {
        written.iter().map(|(key, time)| Ok((key.clone(), self.time(time, zone)?))).collect()
    }

    fn time(&self, written: &Spanned<Value>, zone: &TimeZone) -> Result<Timestamp> {
        parse_toml_time(written.get_ref(), Some(zone))
            .map(|time| time.timestamp())
            .map_err(|error| self.locate(error, written.span().start))
    }

    fn explain(&self, error: &toml::de::Error) -> Error {
        let offset = error.span().map_or(0, |span| span.start);
        self.locate(Error::input(error.message()).help("staff must mend this line"), offset)
    }

    fn locate(&self, error: Error, offset: usize) -> Error {
        error.at(self.file.display(), line_number(self.text.as_bytes(), offset))
    }
}

pub(super) fn read_text(folder: &Path) -> Result<String> {
    let bytes = read_limited(&folder.join(FILE), LARGEST).map_err(|why| {
        Error::unreadable(folder.join(FILE), why)
            .help("name a folder that `exerciser course init` made")
    })?;
    Ok(as_on_unix(&bytes))
}

pub(super) fn find_zone(name: &str) -> Result<TimeZone> {
    TimeZone::get(name).map_err(|_| {
        Error::input(format!("this machine knows no time zone called `{name}`"))
            .help("name one such as America/Toronto or UTC")
    })
}

/// In the course's zone, whatever the user's `TZ` says.
pub fn show_time(time: Timestamp, zone: &TimeZone) -> String {
    time.to_zoned_datetime(zone.clone()).strftime("%a %Y-%m-%d %H:%M:%S %Z").to_string()
}
