//! One assignment of a course: its deadlines, and what has been handed in for it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::FORMAT;
use super::course::{Course, Deadlines, show_time};
use super::dropbox::{DropBox, Dropped, Standing, checksum_in, read_package};
use super::ledger::{HandIn, Ledger};
use super::own::OwnFolders;
use super::package::{Label, pack, unpack};
use crate::assignment::{Assignment, Folder, days_after};
use crate::error::{Cannot, Error, Result, suggest};
use crate::files::{Files, file_name};
use crate::mark;
use crate::sys::account::{current_user, login_of, user_called};
use crate::text::{count, quote};

pub const PUBLIC: &str = "public";
pub const RELEASED: &str = "released";

const MOST_OPENED_IN_TIME: usize = 100;
const MOST_OPENED_TOO_LATE: usize = 10;

pub struct Published {
    pub course: Course,
    pub name: String,
    pub folder: PathBuf,
    /// Its public part.
    pub assignment: Assignment,
    pub deadlines: Deadlines,
    pub(super) ledger: Ledger,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Timing {
    OnTime,
    /// By this many days, under a late policy.
    Late(u32),
    TooLate,
}

/// How many of one user's new files a scan has met. Only so many are opened, so that a great number
/// of files holds nobody up.
#[derive(Default)]
struct FileCounts {
    in_time: usize,
    too_late: usize,
}

impl FileCounts {
    /// Counts the file if it is named as a submission, and says whether there are now too many.
    fn add(&mut self, dropped: &Dropped, timing: Timing) -> bool {
        let added = usize::from(checksum_in(&dropped.name).is_some());
        if timing == Timing::TooLate {
            self.too_late += added;
            self.too_late > MOST_OPENED_TOO_LATE
        } else {
            self.in_time += added;
            self.in_time > MOST_OPENED_IN_TIME
        }
    }
}

impl Published {
    /// `folder` is the assignment's, within its course's.
    pub fn at(folder: &Path) -> Result<Self> {
        let folder = folder.canonicalize().map_err(|why| {
            Error::input(format!("cannot find {}: {why}", folder.display()))
                .help("use the path that your handout gives")
        })?;
        Self::open(Course::open(folder.parent().unwrap_or(&folder))?, &file_name(&folder))
    }

    pub fn open(course: Course, name: &str) -> Result<Self> {
        let mut deadlines = course.deadlines.get(name).cloned().ok_or_else(|| {
            Error::input(format!("no assignment called `{name}` has been published"))
                .help(suggest(name, course.deadlines.keys().map(String::as_str)))
        })?;
        let folder = course.folder.join(name);
        let assignment = mark::open(Folder::Disk(folder.join(PUBLIC)))?;
        let ledger = Ledger::read_visible(&folder, &course)?;
        // `extend` takes a student out of the course file, so an entry there is the newer.
        for (student, &due) in &ledger.extensions {
            deadlines.extensions.entry(student.clone()).or_insert(due);
        }
        Ok(Self { course, name: name.to_owned(), folder, assignment, deadlines, ledger })
    }

    /// Whether no student can see what another has done.
    pub fn is_private(&self) -> bool {
        !Ledger::is_public(&self.folder)
    }

    /// Whoever is running this.
    pub fn current_student(&self) -> Result<&str> {
        self.course.student(current_user()).ok_or_else(|| {
            Error::input(format!("`{}` is not on this course's roster", login_of(current_user())))
                .help("use your own account, or ask your TA to add you")
        })
    }

    pub fn show(&self, time: Timestamp) -> String {
        show_time(time, &self.course.zone)
    }

    /// An extension never makes a deadline earlier.
    pub fn due(&self, student: &str) -> Timestamp {
        let of_section = self
            .course
            .students
            .get(student)
            .and_then(|section| self.deadlines.sections.get(section))
            .or(self.deadlines.due.as_ref());
        of_section
            .max(self.deadlines.extensions.get(student))
            .copied()
            .unwrap_or(Timestamp::UNIX_EPOCH)
    }

    pub fn timing(&self, student: &str, time: Timestamp) -> Timing {
        let due = self.due(student);
        let zone = &self.course.zone;
        match self
            .assignment
            .late
            .as_ref()
            .map(|policy| (policy.days_late(time, due, zone), policy))
        {
            // Once the hidden cases are out, nothing more is taken.
            _ if self.ledger.released.is_some_and(|released| time > released) => Timing::TooLate,
            _ if time <= due => Timing::OnTime,
            Some((0, _)) => Timing::OnTime,
            Some((days, policy)) if policy.last_day().is_none_or(|last| days <= last) => {
                Timing::Late(days)
            }
            _ => Timing::TooLate,
        }
    }

    /// What staff hand in is never late.
    pub fn timing_of(&self, it: &HandIn) -> Timing {
        if it.by.is_some() { Timing::OnTime } else { self.timing(&it.student, it.time) }
    }

    /// When the last section, extension and late day has ended. A student knows only of their own extension.
    pub fn closes(&self) -> Timestamp {
        let last = self
            .course
            .students
            .keys()
            .map(|student| self.due(student))
            .max()
            .unwrap_or(Timestamp::UNIX_EPOCH);
        let days = self.assignment.late.as_ref().and_then(|policy| policy.last_day()).unwrap_or(0);
        days_after(last, days, &self.course.zone)
    }

    /// The assignment with all of its cases, once students may see them.
    pub fn released(&self) -> Result<Option<Assignment>> {
        let is_open = self.ledger.released.is_some() && Timestamp::now() > self.closes();
        if !is_open {
            return Ok(None);
        }
        mark::open(Folder::Disk(self.folder.join(RELEASED))).map(Some)
    }

    pub(super) fn own_folders(&self) -> OwnFolders {
        OwnFolders::within(&self.folder)
    }

    fn own_box(&self, student: &str) -> Option<DropBox> {
        Some(DropBox::within(&self.own_folders().of(student))).filter(|own| own.0.is_dir())
    }

    fn common_box(&self) -> DropBox {
        DropBox::within(&self.folder)
    }

    fn box_holding(&self, it: &HandIn) -> DropBox {
        let own = self.own_box(&it.student).filter(|own| own.0.join(&it.file).exists());
        own.unwrap_or_else(|| self.common_box())
    }

    /// All that is in the common box, and in those of the students that `wanted` picks, the latest first.
    fn dropped(&self, wanted: impl Fn(&str) -> bool) -> Result<Vec<Dropped>> {
        let enrolled = self.course.students.keys().cloned();
        let students: BTreeSet<_> = enrolled.chain(self.own_folders().students()).collect();
        let mut all = self.common_box().list()?;
        for own in students.iter().filter(|id| wanted(id)).filter_map(|id| self.own_box(id)) {
            all.extend(own.list()?);
        }
        all.sort_by(|a, b| (b.time, &b.name).cmp(&(a.time, &a.name)));
        Ok(all)
    }

    /// With `by`, a member of staff hands in for the student.
    pub fn hand_in(&self, student: &str, files: &Files, by: Option<String>) -> Result<HandIn> {
        self.put(student, files, by, Standing::Final)
    }

    /// Stores the work now, and lets it count only if it is then [confirmed](Self::confirm).
    pub fn hold(&self, student: &str, files: &Files) -> Result<HandIn> {
        self.put(student, files, None, Standing::Held)
    }

    /// Says whether that was soon enough for the held work to count.
    pub fn confirm(&self, held: &HandIn) -> Result<bool> {
        self.box_holding(held).confirm(&held.file, held.time)
    }

    fn put(
        &self,
        student: &str,
        files: &Files,
        by: Option<String>,
        standing: Standing,
    ) -> Result<HandIn> {
        let reader = if by.is_some() { user_called(student) } else { Some(self.course.owner) };
        let label = Label {
            format: FORMAT,
            assignment: self.name.clone(),
            student: student.to_owned(),
            by,
        };
        let drop_box = self.own_box(student).unwrap_or_else(|| self.common_box());
        drop_box.remove_own_drafts();
        let dropped = drop_box.put(student, &pack(&label, files)?, reader, standing)?;
        Ok(ledger_entry(dropped, label))
    }

    /// Only to save space, since held work that is never confirmed counts for nothing.
    pub fn discard(&self, held: &HandIn) {
        let _ = std::fs::remove_file(self.box_holding(held).0.join(&held.file));
    }

    /// Shows `take` each sound package that the ledger lacks, from the students that `wanted`
    /// picks. It gives a sentence for each user who left something else.
    pub(super) fn scan(
        &self,
        wanted: impl Fn(&str) -> bool,
        mut take: impl FnMut(HandIn, &[u8]) -> Result<()>,
    ) -> Result<Vec<String>> {
        let known: BTreeSet<_> = self.ledger.submissions.iter().map(|it| &it.file).collect();
        let mut by_owner: BTreeMap<u32, Vec<Dropped>> = BTreeMap::new();
        for dropped in self.dropped(&wanted)?.into_iter().filter(|it| !known.contains(&it.name)) {
            by_owner.entry(dropped.owner).or_default().push(dropped);
        }
        let mut warnings = Vec::new();
        for (owner, all) in by_owner {
            let student = self.course.student(owner);
            let is_staff = owner == self.course.owner;
            if !is_staff && !wanted(student.unwrap_or_default()) {
                continue;
            }
            let mut counts = FileCounts::default();
            let mut problems = Vec::new();
            for dropped in all {
                let timing = self.timing(student.unwrap_or_default(), dropped.time);
                let is_too_many = counts.add(&dropped, timing);
                let found = if is_too_many && !is_staff {
                    Err("is one of too many")
                } else {
                    self.open_package(&dropped, student)
                };
                match found {
                    Ok((label, bytes)) if wanted(&label.student) => {
                        take(ledger_entry(dropped, label), &bytes)?
                    }
                    Ok(_) => {}
                    Err(problem) => problems.push((dropped.name, problem)),
                }
            }
            if let Some((name, problem)) = problems.first() {
                let user = login_of(owner);
                let files = count(problems.len(), "file");
                warnings.push(format!(
                    "{user} left {files} that cannot count: {} {problem}.",
                    quote(name)
                ));
            }
        }
        Ok(warnings)
    }

    /// Its owner says whose it is, whatever its name or its label does.
    fn open_package(
        &self,
        dropped: &Dropped,
        owner: Option<&str>,
    ) -> std::result::Result<(Label, Vec<u8>), &'static str> {
        let bytes = dropped.read()?;
        let (label, _) = unpack(&bytes)
            .filter(|(label, _)| label.assignment == self.name)
            .ok_or("is not a submission for this assignment")?;
        let is_genuine = if label.by.is_some() {
            dropped.owner == self.course.owner
        } else {
            owner == Some(&label.student)
        };
        if is_genuine {
            Ok((label, bytes))
        } else {
            Err("is not in its owner's name, or its owner is not on the roster")
        }
    }

    /// All that a student has handed in, frozen or not, the earliest first.
    pub fn submissions_of(&self, student: &str) -> Result<Vec<HandIn>> {
        let mut all = self.frozen(student);
        self.scan(
            |other| other == student,
            |it, _| {
                all.push(it);
                Ok(())
            },
        )?;
        all.sort_by_key(|it| it.time);
        Ok(all)
    }

    /// Those that the ledger has, the earliest first.
    pub fn frozen(&self, student: &str) -> Vec<HandIn> {
        self.ledger.submissions.iter().filter(|it| it.student == student).cloned().collect()
    }

    /// The index of the one that counts.
    pub fn counting(&self, submissions: &[HandIn]) -> Option<usize> {
        submissions.iter().rposition(|it| self.timing_of(it) != Timing::TooLate)
    }

    /// From the student's own copy.
    pub fn files(&self, it: &HandIn) -> Result<Files> {
        files_in(&self.box_holding(it).0, it)
            .map_err(|error| error.help("staff have their own copy, so ask your TA"))
    }
}

pub(super) fn files_in(folder: &Path, it: &HandIn) -> Result<Files> {
    let path = folder.join(&it.file);
    let files = read_package(&path, |_| true).and_then(|bytes| unpack(&bytes).ok_or("is damaged"));
    files
        .map(|(_, files)| files)
        .map_err(|why| format!("it {why}"))
        .cannot(format_args!("open {}", path.display()))
}

fn ledger_entry(dropped: Dropped, label: Label) -> HandIn {
    let sha256 = checksum_in(&dropped.name).unwrap_or_default().to_owned();
    HandIn { student: label.student, time: dropped.time, sha256, file: dropped.name, by: label.by }
}
