//! `exerciser grade`, and `exerciser sheets`

use std::path::PathBuf;

use clap::Args;

use super::finish::Finish;
use super::output::{print_report, print_text};
use super::running::Running;
use crate::assignment::Assignment;
use crate::class::{
    GradedClass, Grader, Intake, Record, SHEETS, Status, Store, StudentTotal, TaSheets,
    start_sheets,
};
use crate::error::{Error, Result};
use crate::lms::{self, Gradebook, Roster};
use crate::report::class::feedback::Feedback;
use crate::report::class::summary::Summary;
use crate::report::class::{marks, overview};
use crate::report::describe::describe;
use crate::report::json;
use crate::text::count;
use crate::{builtin, files, handin};

/// Mark a whole class
#[derive(Args)]
#[command(after_help = "\
Examples:
  exerciser grade lab6 submissions/ --out marks/
  exerciser grade project6 submissions.zip --roster gradebook.csv --out marks/")]
pub struct Grade {
    /// A folder that holds assignment.toml, or a built-in name: lab6, project6
    assignment: PathBuf,
    /// A folder with an entry for each student, or a download from Canvas, Moodle or Gradescope
    submissions: PathBuf,
    /// Where the results go; running again with it does only what has changed
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The class as CSV; Canvas's gradebook or Moodle's worksheet is also filled in
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The column of Canvas's gradebook to fill, if its name is not the assignment's
    #[arg(long, value_name = "TITLE", requires = "roster")]
    column: Option<String>,
    /// Give students one total for the hidden cases, and no details; later runs remember this
    #[arg(long, conflicts_with = "show_hidden")]
    withhold_hidden: bool,
    /// Undo --withhold-hidden
    #[arg(long)]
    show_hidden: bool,
    #[command(flatten)]
    running: Running,
}

impl Grade {
    pub(super) fn run(&self) -> Result<Finish> {
        let assignment = builtin::open(&self.assignment)?;
        let mut roster = self.roster.as_deref().map(Roster::read).transpose()?;
        roster
            .iter_mut()
            .try_for_each(|roster| roster.choose_column(&assignment, self.column.as_deref()))?;
        let intake = match handin::intake(&self.submissions)? {
            Some(collection) => collection,
            None => lms::intake(&self.submissions, roster.as_ref(), &assignment, &self.out)?,
        };
        let mut store = Store::open(&self.out, &assignment.name, || {
            eprintln!("Waiting for another run that is using this folder.")
        })?;
        let students: Vec<_> =
            intake.students_work.iter().map(|attempt| &attempt.student).collect();
        start_sheets(&self.out, &assignment, students.iter().copied())?;
        let sheets = TaSheets::read(&self.out, &assignment, &students)?;
        let withhold = store.withholds_hidden(
            (self.withhold_hidden || self.show_hidden).then_some(self.withhold_hidden),
        )?;
        let outcome = self.mark(&assignment, &intake, &store, &sheets, withhold)?;

        let mut warnings = sheets.strays;
        let gradebook = roster.and_then(|roster| roster.filled(&assignment, &outcome.totals));
        let gradebook =
            gradebook.and_then(|filled| filled.map_err(|why_not| warnings.push(why_not)).ok());
        let written = write_class(&store, &assignment, &outcome, gradebook.as_ref())?;
        warnings.extend(gradebook.into_iter().flat_map(|gradebook| gradebook.warnings));
        let is_stale = |name: &&str| !written.contains(name) && store.path(name).exists();
        warnings.extend(
            ["canvas.csv", "moodle.csv"]
                .into_iter()
                .filter(is_stale)
                .map(|name| format!("{name} is from an earlier run, and is out of date.")),
        );
        let show = |name: &str| store.path(name).display().to_string();
        let (sheets, written) =
            (show(SHEETS), written.into_iter().chain(["feedback/"]).map(show).collect());
        let summary = Summary {
            assignment: &assignment,
            intake: &intake,
            outcome: &outcome,
            earlier: store.earlier_totals(),
            warnings: &warnings,
            sheets,
            written,
        };
        print_report(&summary.report())?;
        store
            .finish(outcome.totals.iter().map(|it| (it.student.id.clone(), it.total)).collect())?;
        match outcome.totals.iter().filter(|it| it.status == Status::Ungraded).count() {
            0 => Ok(Finish::Clean),
            ungraded => Err(Error::harness(format!(
                "{} could not be marked",
                count(ungraded, "submission")
            ))
            .help("mend the cause above, and run the same command again")),
        }
    }

    fn mark(
        &self,
        assignment: &Assignment,
        intake: &Intake,
        store: &Store,
        sheets: &TaSheets,
        withhold: bool,
    ) -> Result<GradedClass> {
        let publish = |standing: &StudentTotal, record: Option<&Record>, tools: &[String]| {
            let (id, feedback) = (
                &standing.student.id,
                Feedback::new(assignment, standing, record, tools, withhold),
            );
            store.write(
                &format!("students/{id}.json"),
                json::student(assignment, standing, record, tools).as_bytes(),
            )?;
            store.write(&format!("feedback/{id}.txt"), feedback.text().as_bytes())?;
            store.write(&format!("feedback/{id}.html"), feedback.html().as_bytes())
        };
        let private =
            [&self.submissions, &self.out].into_iter().chain(&self.roster).cloned().collect();
        self.running.with_marker_keeping_out(assignment, private, |marker| {
            if !self.running.no_sandbox && !marker.workers[0].launcher()?.protections.is_complete() {
                return Err(Error::harness("this machine cannot keep students' programs from your files")
                    .help("see `exerciser doctor`; in an account or a container with nothing to lose, add --no-sandbox"));
            }
            Grader { store, sheets, describe, publish: &publish }.grade(&intake.students_work, marker)
        })
    }
}

/// Writes the files that are about the whole class, and gives their names.
fn write_class(
    store: &Store,
    assignment: &Assignment,
    outcome: &GradedClass,
    gradebook: Option<&Gradebook>,
) -> Result<Vec<&'static str>> {
    let [table, page] = ["marks.csv", "report.html"];
    store.write(table, &marks::csv(assignment, &outcome.totals))?;
    let details = |it: &StudentTotal| {
        (
            it.automatic.as_ref().and_then(|_| store.record(&it.student.id)),
            store.marked_files(&it.student.id),
        )
    };
    files::replace_with(&store.path(page), |page| {
        overview::write(page, assignment, outcome, &details)
    })?;
    gradebook.iter().try_for_each(|gradebook| store.write(gradebook.file, &gradebook.bytes))?;
    Ok([table, page].into_iter().chain(gradebook.map(|gradebook| gradebook.file)).collect())
}

/// Start the sheets in which TAs give their marks, before any grading
#[derive(Args)]
#[command(after_help = "Example:\n  exerciser sheets lab6 --roster class.csv --out marks/")]
pub struct Sheets {
    /// A folder that holds assignment.toml, or a built-in name: lab6, project6
    assignment: PathBuf,
    /// The class as CSV; each of its sections gets a sheet
    #[arg(long, value_name = "FILE")]
    roster: PathBuf,
    /// The folder that `grade` will be given; sheets that are there are kept
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Sheets {
    pub(super) fn run(&self) -> Result<Finish> {
        let (assignment, roster) = (builtin::open(&self.assignment)?, Roster::read(&self.roster)?);
        let sheets = start_sheets(&self.out, &assignment, roster.students().iter())?;
        sheets.iter().try_for_each(|path| print_text(&path.to_string_lossy()))?;
        Ok(Finish::Clean)
    }
}
