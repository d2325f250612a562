//! What staff do to a course's folder.

use std::collections::BTreeSet;
use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use rustix::fs::Mode;
use toml_edit::{DocumentMut, Item, value};

use super::course::{self, Course, find_zone};
use super::dropbox::DropBox;
use super::ledger::Ledger;
use super::published::{PUBLIC, Published, RELEASED};
use super::replace::replace_folder;
use super::{FORMAT, collected};
use crate::assignment::{Assignment, Folder, parse_time};
use crate::class::{Student, to_csv};
use crate::error::{Cannot, Error, Result, suggest};
use crate::files::{self, Files, write_all_new};
use crate::mark;
use crate::sys::account::{current_user, login_of};
use crate::sys::set_mode;
use crate::text::{pattern, quote};

const PRIVATE: &str = "private";
const BINARY: &str = "bin/exerciser";

/// The course's owner at work. Only one acts at a time.
pub struct Staff {
    pub course: Course,
    _lock: File,
}

/// A change to the course file that has been checked, and not yet written.
struct Edited {
    text: String,
    course: Course,
}

/// A deadline as it was written, for one section or for all.
#[derive(Clone)]
pub struct Due {
    pub section: Option<String>,
    pub time: String,
}

/// Without a `zone`, it takes this machine's.
pub fn init(folder: &Path, students: &[Student], zone: Option<&str>) -> Result<Staff> {
    let zone = zone.map_or_else(|| Ok(TimeZone::system()), find_zone)?;
    check_ids(students)?;
    if files::holds_anything(folder) {
        return Err(Error::input(format!("{} is not empty", folder.display()))
            .help("name a new folder; `exerciser course enrol` changes a course's roster"));
    }
    let text = format!(
        "# Students can read this file. A time with no offset is in the course's zone.\nformat = {FORMAT}\nzone = {}\n\n[students]\n",
        value(zone.iana_name().unwrap_or("UTC"))
    );
    share_what_is_written();
    write_all_new(folder, &[(course::FILE.to_owned(), text.into())])?;
    let private = folder.join(PRIVATE);
    set_mode(folder, 0o755)
        .and_then(|()| fs::create_dir(&private))
        .and_then(|()| set_mode(&private, 0o700))
        .cannot("set up the course's folder")?;
    let mut staff = Staff::open(folder)?;
    staff.enrol(students)?;
    Ok(staff)
}

/// Students must be able to read it, whatever the umask was.
fn share_what_is_written() {
    rustix::process::umask(Mode::WGRP | Mode::WOTH);
}

fn check_ids(students: &[Student]) -> Result<()> {
    match students.iter().find(|student| !is_name(&student.id)) {
        None => Ok(()),
        Some(student) => {
            Err(Error::input(format!("the id {} cannot be a login", quote(&student.id)))
                .help("put each student's login on this machine under `id`"))
        }
    }
}

fn is_name(text: &str) -> bool {
    pattern!(r"^\w[\w.@ -]{0,63}$").is_match(text)
}

impl Staff {
    pub fn open(folder: &Path) -> Result<Self> {
        let owner = Course::open(folder)?.owner;
        if current_user() != owner {
            return Err(Error::input(format!(
                "only {}, who owns the course's folder, can do this",
                login_of(owner)
            ))
            .help("run it from that account"));
        }
        share_what_is_written();
        let lock = File::create(folder.join(PRIVATE).join("lock"))
            .and_then(|lock| lock.lock().map(|()| lock))
            .cannot("lock the course's folder")?;
        Ok(Self { course: Course::open(folder)?, _lock: lock })
    }

    /// The course file as `change` would leave it, with its comments.
    fn edited(&self, change: impl FnOnce(&mut DocumentMut)) -> Result<Edited> {
        let mut document: DocumentMut =
            course::read_text(&self.course.folder)?.parse().cannot("read the course file")?;
        change(&mut document);
        let text = document.to_string();
        let course = Course::parse(&self.course.folder, &text)?;
        Ok(Edited { text, course })
    }

    fn save(&mut self, Edited { text, course }: Edited) -> Result<()> {
        self.course = course;
        files::replace_durably(&self.course.folder.join(course::FILE), text.as_bytes())
    }

    /// Replaces the roster. Names stay private.
    pub fn enrol(&mut self, students: &[Student]) -> Result<()> {
        check_ids(students)?;
        let edited = self.edited(|file| {
            file["students"] = toml_edit::table();
            for student in students {
                file["students"][&student.id] = value(&student.section);
            }
        })?;
        let mut rows = vec![vec!["id".to_owned(), "name".to_owned()]];
        rows.extend(students.iter().map(|student| vec![student.id.clone(), student.name.clone()]));
        files::replace_durably(
            &self.course.folder.join(PRIVATE).join("roster.csv"),
            &to_csv(&rows),
        )?;
        self.save(edited)?;
        // Writing a ledger gives the newcomers their own folders.
        let published = self.course.deadlines.keys().map(|name| self.course.folder.join(name));
        for folder in published.filter(|folder| folder.is_dir()) {
            Ledger::read(&folder)?.write(&folder, &self.course)?;
        }
        Ok(())
    }

    /// Publishing again replaces the assignment and the deadlines that are given, and keeps the rest.
    pub fn publish(
        &mut self,
        name: &str,
        [public, whole]: [&Files; 2],
        dues: &[Due],
    ) -> Result<Published> {
        if !is_name(name) || [PRIVATE, "bin", course::FILE].contains(&name) {
            return Err(Error::input(format!("{} cannot be a folder of the course", quote(name)))
                .help("change `name` in the manifest"));
        }
        let deadlines = dues.iter().map(|due| self.check_due(due)).collect::<Result<Vec<_>>>()?;
        let edited = self.edited(|file| set_deadlines(file, name, dues))?;
        let folder = self.course.folder.join(name);
        let mut ledger = Ledger::read(&folder)?;
        let is_released = ledger.released.is_some();
        if is_released && deadlines.iter().any(|&deadline| deadline > Timestamp::now()) {
            return Err(already_released(name));
        }
        replace_folder(&self.private(name).join("assignment"), whole)?;
        replace_folder(&folder.join(PUBLIC), public)?;
        DropBox::within(&folder).make()?;
        self.equip_students(&folder, &mut ledger)?;
        ledger.write(&folder, &self.course)?;
        self.save(edited)?;
        self.published(name)
    }

    /// Gives them this binary. The folders of their own that it looks in come when `ledger` is written.
    fn equip_students(&self, folder: &Path, ledger: &mut Ledger) -> Result<()> {
        self.write_commands(folder)?;
        ledger.make_private();
        Ok(())
    }

    /// Gives its time, if that can be read and its section is on the roster.
    fn check_due(&self, due: &Due) -> Result<Timestamp> {
        let time = parse_time(&due.time, Some(&self.course.zone))?;
        let sections = BTreeSet::from_iter(self.course.students.values().map(String::as_str));
        if let Some(section) = due.section.as_deref()
            && !sections.contains(section)
        {
            return Err(Error::input(format!("the roster has no section called `{section}`"))
                .help(suggest(section, sections)));
        }
        Ok(time.timestamp())
    }

    /// The binary is copied, since staff's own may lie where students cannot reach it.
    fn write_commands(&self, folder: &Path) -> Result<()> {
        let binary = self.course.folder.join(BINARY);
        write_executable(
            &binary,
            &env::current_exe().and_then(fs::read).cannot("read exerciser's own binary")?,
        )?;
        for command in ["exercise", "submit", "viewsubmitted", "marker"] {
            let target =
                if command == "exercise" { folder.join(PUBLIC) } else { folder.to_owned() };
            let line =
                shlex::try_join([&*binary.to_string_lossy(), command, &*target.to_string_lossy()])
                    .cannot("write a command")?;
            write_executable(
                &folder.join(command),
                format!("#!/bin/sh\nexec {line} \"$@\"\n").as_bytes(),
            )?;
        }
        Ok(())
    }

    pub fn extend(&mut self, name: &str, student: &str, time: &str) -> Result<Published> {
        self.course.check_student(student)?;
        let due = parse_time(time, Some(&self.course.zone))?.timestamp();
        let Published { folder, mut ledger, .. } = self.published(name)?;
        if ledger.released.is_some() {
            return Err(already_released(name));
        }
        self.equip_students(&folder, &mut ledger)?;
        // A ledger of format 1 is public, and must be shut before it holds the extension.
        ledger.write(&folder, &self.course)?;
        ledger.extensions.insert(student.to_owned(), due);
        ledger.write(&folder, &self.course)?;
        let edited = self.edited(|file| {
            let written = file["assignments"][name].as_table_like_mut();
            let extensions = written.and_then(|it| it.get_mut("extensions")?.as_table_like_mut());
            if let Some(extensions) = extensions {
                extensions.remove(student);
            }
        })?;
        self.save(edited)?;
        self.published(name)
    }

    fn private(&self, name: &str) -> PathBuf {
        self.course.folder.join(PRIVATE).join("assignments").join(name)
    }

    pub fn published(&self, name: &str) -> Result<Published> {
        Published::open(Course::open(&self.course.folder)?, name)
    }

    /// Copies each new submission to where only staff can reach it, and then enters it in the ledger.
    /// It also gives a sentence for each user who left something that cannot count.
    pub fn freeze(&self, name: &str) -> Result<(Published, Vec<String>)> {
        let mut published = self.published(name)?;
        let mut new = Vec::new();
        let mut warnings = published.scan(
            |_| true,
            |it, bytes| {
                files::replace_durably(&self.private(name).join("kept").join(&it.file), bytes)?;
                new.push(it);
                Ok(())
            },
        )?;
        published.ledger.submissions.extend(new);
        published.ledger.submissions.sort_by_key(|it| it.time);
        published.ledger.write(&published.folder, &self.course)?;
        let submitters: BTreeSet<_> =
            published.ledger.submissions.iter().map(|it| &it.student).collect();
        for id in submitters.into_iter().filter(|id| !self.course.students.contains_key(*id)) {
            warnings.push(format!(
                "{id} has handed in, and is no longer on the roster. \
                 Enrol them again to collect it."
            ));
        }
        Ok((published, warnings))
    }

    /// Writes the submissions that count into `out`, and says how many there are.
    pub fn collect(&self, published: &Published, out: &Path) -> Result<usize> {
        collected::write(
            published,
            &self.course.folder.join(PRIVATE).join("roster.csv"),
            &self.private(&published.name).join("kept"),
            out,
        )
    }

    /// With no daemon, nothing could keep the cases shut until a later time. So it must be over.
    pub fn release(
        &self,
        name: &str,
        every_case: impl FnOnce(&Assignment) -> Result<Files>,
    ) -> Result<Published> {
        let (mut published, _) = self.freeze(name)?;
        if Timestamp::now() <= published.closes() {
            let closes = published.show(published.closes());
            return Err(Error::input(format!(
                "someone may hand in `{name}` until {closes}, and could then read its hidden cases"
            ))
            .help("release it after that"));
        }
        self.equip_students(&published.folder, &mut published.ledger)?;
        published.ledger.released.get_or_insert_with(Timestamp::now);
        let files = every_case(&mark::open(Folder::Disk(self.private(name).join("assignment")))?)?;
        replace_folder(&published.folder.join(RELEASED), &files)?;
        published.ledger.write(&published.folder, &self.course)?;
        Ok(published)
    }
}

fn already_released(name: &str) -> Error {
    Error::input(format!("`{name}` has been released, so its hidden cases are known"))
        .help("hand in for a student with `exerciser course submit`")
}

fn write_executable(path: &Path, bytes: &[u8]) -> Result<()> {
    files::replace(path, bytes)?;
    set_mode(path, 0o755).cannot("make a command executable")
}

fn set_deadlines(file: &mut DocumentMut, assignment: &str, dues: &[Due]) {
    let stored = table_in(table_in(file.as_item_mut(), "assignments"), assignment);
    for Due { section, time } in dues {
        match section {
            Some(section) => table_in(stored, "sections")[section] = value(time),
            None => stored["due"] = value(time),
        }
    }
    if let Some(table) = stored.as_table_mut() {
        table.set_implicit(false);
    }
}

fn table_in<'a>(parent: &'a mut Item, key: &str) -> &'a mut Item {
    let mut table = toml_edit::Table::new();
    table.set_implicit(true);
    parent[key].or_insert(table.into())
}
