//! `exerciser course`: staff's side of handing in.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use jiff::Timestamp;

use super::bundle::public_files;
use super::finish::Finish;
use super::output::{print_report, print_text, print_warning};
use crate::error::Result;
use crate::handin::{self, Due, Published, Returned, Staff, files_to_hand_in};
use crate::lms::Roster;
use crate::report::handin as report;
use crate::sys::account::{current_user, login_of, user_called};
use crate::text::{count, visible};
use crate::{author, builtin};

/// Run a course folder that students hand in to, on a shared machine
#[derive(Args)]
#[command(after_help = "Example:\n  exerciser course init /srv/cs101 --roster class.csv")]
pub struct Course {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Set up a course folder
    #[command(
        after_help = "Example:\n  exerciser course init /srv/cs101 --roster class.csv --zone America/Toronto"
    )]
    Init {
        #[command(flatten)]
        class: Class,
        /// The time zone of its deadlines [default: this machine's]
        #[arg(long)]
        zone: Option<String>,
    },
    /// Replace the roster
    #[command(after_help = "Example:\n  exerciser course enrol /srv/cs101 --roster class.csv")]
    Enrol(Class),
    /// Give students an assignment's public cases, and its commands
    #[command(
        after_help = "Example:\n  exerciser course publish /srv/cs101 lab6 --due '2031-03-04 17:00' --due 'LAB2=2031-03-06 12:00'"
    )]
    Publish {
        /// The course's folder
        dir: PathBuf,
        /// A folder that holds assignment.toml, or a built-in name: lab6, project6
        assignment: PathBuf,
        /// The deadline, for every section or as SECTION=TIME (repeatable)
        #[arg(long, value_name = "TIME", value_parser = parse_due)]
        due: Vec<Due>,
    },
    /// Give one student a later deadline
    #[command(
        after_help = "Example:\n  exerciser course extend /srv/cs101 lab6 mquill --due '2031-03-08 17:00'"
    )]
    Extend {
        #[command(flatten)]
        of: Named,
        /// The student's login
        id: String,
        /// Their deadline
        #[arg(long, value_name = "TIME")]
        due: String,
    },
    /// Say who has handed in, and enter it in the ledger
    #[command(after_help = "Example:\n  exerciser course status /srv/cs101 lab6")]
    Status(Named),
    /// Hand in on a student's behalf; it is recorded as such, and is never late
    #[command(
        after_help = "Example:\n  exerciser course submit /srv/cs101 lab6 mquill from-email/"
    )]
    Submit {
        #[command(flatten)]
        of: Named,
        /// The student's login
        id: String,
        /// The folder that holds their work
        #[arg(default_value = ".")]
        path: PathBuf,
    },
    /// Copy out the submissions that count, for `exerciser grade`
    #[command(after_help = "Example:\n  exerciser course collect /srv/cs101 lab6 --out collected/")]
    Collect {
        #[command(flatten)]
        of: Named,
        /// A new folder, or an earlier collection to bring up to date
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// Open `marker`, which shows students every case, and their own marks
    #[command(after_help = "Example:\n  exerciser course release /srv/cs101 lab6 --marks marks/")]
    Release {
        #[command(flatten)]
        of: Named,
        /// The folder that `grade` wrote: each student whose total is final gets their feedback
        #[arg(long, value_name = "DIR")]
        marks: Option<PathBuf>,
    },
}

#[derive(Args)]
struct Class {
    /// The course's folder
    dir: PathBuf,
    /// A CSV file with `id` (the login), `name` and optionally `section`
    #[arg(long, value_name = "FILE")]
    roster: PathBuf,
}

#[derive(Args)]
struct Named {
    /// The course's folder
    dir: PathBuf,
    /// A published assignment
    name: String,
}

fn parse_due(text: &str) -> Result<Due> {
    Ok(match text.rsplit_once('=') {
        Some((section, time)) => Due { section: Some(section.to_owned()), time: time.to_owned() },
        None => Due { section: None, time: text.to_owned() },
    })
}

impl Course {
    pub(super) fn run(&self) -> Result<Finish> {
        let done = match &self.action {
            Action::Init { class, zone } => enrolled(&handin::init(
                &class.dir,
                Roster::read(&class.roster)?.students(),
                zone.as_deref(),
            )?),
            Action::Enrol(class) => {
                let mut staff = Staff::open(&class.dir)?;
                staff.enrol(Roster::read(&class.roster)?.students())?;
                enrolled(&staff)
            }
            Action::Publish { dir, assignment, due } => {
                let assignment = builtin::open(assignment)?;
                let files =
                    [&public_files(&assignment)?, &author::copy_of(&assignment, &assignment.name)?];
                published(&open(dir)?.publish(&assignment.name, files, due)?)
            }
            Action::Extend { of, id, due } => {
                let published = open(&of.dir)?.extend(&of.name, id, due)?;
                format!("{id} may hand in {} until {}.", of.name, published.show(published.due(id)))
            }
            Action::Status(of) => {
                return print_report(&report::status(&freeze(&open(&of.dir)?, of)?))
                    .map(|()| Finish::Clean);
            }
            Action::Submit { of, id, path } => {
                let staff = open(&of.dir)?;
                let published = staff.published(&of.name)?;
                staff.course.check_student(id)?;
                let files = files_to_hand_in(&published.assignment, path, true)?;
                let stored = published.hand_in(id, &files, Some(login_of(current_user())))?;
                return print_report(&report::receipt(&freeze(&staff, of)?, &stored, &files))
                    .map(|()| Finish::Clean);
            }
            Action::Collect { of, out } => {
                let staff = open(&of.dir)?;
                let published = freeze(&staff, of)?;
                let found = staff.collect(&published, out)?;
                let all = count(staff.course.students.len(), "student");
                if Timestamp::now() <= published.closes() {
                    print_warning(&format!(
                        "work may come in until {}, so collect again after that",
                        published.show(published.closes())
                    ));
                }
                format!("Collected the work of {found} of {all} into {}.", out.display())
            }
            Action::Release { of, marks } => release(of, marks.as_deref())?,
        };
        print_text(&done).map(|()| Finish::Clean)
    }
}

fn release(of: &Named, marks: Option<&Path>) -> Result<String> {
    const MOST_NAMED: usize = 10;
    let staff = open(&of.dir)?;
    let published = staff.published(&of.name)?;
    let returned = marks.map(|marks| Returned::read(&published, marks)).transpose()?;
    staff.release(&of.name, |whole| author::student_bundle(whole, true))?;
    let opened = format!("Students can now run {}.", published.folder.join("marker").display());
    let Some(returned) = returned else {
        return Ok(format!("{opened}\nTo return the TAs' marks, run this again with --marks DIR."));
    };
    returned.write(&published)?;
    let (shown, waiting): (Vec<_>, Vec<_>) =
        returned.0.iter().partition(|(_, feedback)| feedback.is_some());
    if !waiting.is_empty() {
        let ids: Vec<_> = waiting.iter().take(MOST_NAMED).map(|(id, _)| id.as_str()).collect();
        let more = if waiting.len() > MOST_NAMED { " and more" } else { "" };
        print_warning(&format!(
            "nothing was returned to {}{more}, for want of a final total: see marks.csv",
            ids.join(", ")
        ));
    }
    Ok(format!("{opened}\nIt shows {} their marks.", count(shown.len(), "student")))
}

/// Warns of what may be mistyped in the course file, before anything is done with it.
fn open(folder: &Path) -> Result<Staff> {
    let staff = Staff::open(folder)?;
    warn_of_oddities(&staff);
    Ok(staff)
}

fn warn_of_oddities(Staff { course, .. }: &Staff) {
    for oddity in course.oddities() {
        print_warning(&oddity);
    }
    let unknown: Vec<_> = course.students.keys().filter(|id| user_called(id).is_none()).collect();
    if let Some(first) = unknown.first() {
        print_warning(&format!(
            "this machine has no account for {}, such as `{}`",
            count(unknown.len(), "student"),
            visible(first)
        ));
    }
}

fn freeze(staff: &Staff, of: &Named) -> Result<Published> {
    let (published, oddities) = staff.freeze(&of.name)?;
    for oddity in &oddities {
        print_warning(oddity);
    }
    Ok(published)
}

fn enrolled(staff: &Staff) -> String {
    warn_of_oddities(staff);
    let course = &staff.course;
    let zone = course.zone.iana_name().unwrap_or("UTC");
    format!(
        "{} has {}. Its times are in {zone}.",
        course.folder.display(),
        count(course.students.len(), "student")
    )
}

fn published(published: &Published) -> String {
    if let Some(closed) = published.folder.ancestors().find(|folder| is_closed_to_others(folder)) {
        print_warning(&format!(
            "students cannot pass through {}: run `chmod o+x` on it, or keep the course elsewhere",
            closed.display()
        ));
    }
    if std::fs::read("/proc/sys/fs/protected_hardlinks")
        .is_ok_and(|setting| setting.starts_with(b"0"))
    {
        print_warning(
            "one student could make another's work look late: ask for fs.protected_hardlinks=1 on this machine",
        );
    }
    if !published.is_private() {
        print_warning(
            "this disk has no access lists, so students can see who hands in when, and who has an extension",
        );
    }
    let deadlines = &published.deadlines;
    let general = deadlines.due.iter().map(|due| {
        (if deadlines.sections.is_empty() { "everyone" } else { "other sections" }, due)
    });
    let own = deadlines
        .sections
        .iter()
        .chain(&deadlines.extensions)
        .map(|(who, due)| (who.as_str(), due));
    let dues: String = general
        .chain(own)
        .map(|(who, due)| format!("  due {} for {who}\n", published.show(*due)))
        .collect();
    let folder = published.folder.display();
    format!(
        "Published {}.\n{dues}Students run exercise, submit, viewsubmitted and marker from {folder}/.",
        published.name
    )
}

/// Whether only its owner may pass through `folder`.
fn is_closed_to_others(folder: &Path) -> bool {
    folder.metadata().is_ok_and(|it| it.mode() & 0o011 == 0)
}
