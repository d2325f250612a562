//! `exerciser grade`

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use clap::Args;

use super::finish::Finish;
use super::output::print_report;
use super::running::Running;
use crate::assignment::Assignment;
use crate::class::{
    ClassRun, Intake, MarkedStudent, SHEETS, Status, Store, StudentTotal, TaSheets, start_sheets,
};
use crate::error::{Error, Result};
use crate::lms::{self, Gradebook, Roster};
use crate::mark::Marker;
use crate::report::class::feedback::Feedback;
use crate::report::class::summary::Summary;
use crate::report::class::{marks, overview, undecided};
use crate::report::json;
use crate::sys::share_out;
use crate::text::count;
use crate::{builtin, files, handin};

const TABLE: &str = "marks.csv";
const PAGE: &str = "report.html";
const LOST_STATE: &str = "The folder's .exerciser/state.json was damaged or missing, so feedback \
    withholds the hidden cases, as with --withhold-hidden. --show-hidden undoes that.";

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
        if let Some(roster) = &mut roster {
            roster.choose_column(&assignment, self.column.as_deref())?;
        }
        let intake = match handin::intake(&self.submissions)? {
            Some(collection) => collection,
            None => lms::intake(&self.submissions, roster.as_ref(), &assignment, &self.out)?,
        };
        let mut store = Store::open(&self.out, &assignment.name, || {
            eprintln!("Waiting for another run that is using this folder.")
        })?;
        let students: Vec<_> = intake.students_work.iter().map(|work| &work.student).collect();
        start_sheets(&self.out, &assignment, students.iter().copied())?;
        let sheets = TaSheets::read(&self.out, &assignment, &students)?;
        let withhold = store.withholds_hidden(
            (self.withhold_hidden || self.show_hidden).then_some(self.withhold_hidden),
        )?;
        let grading = Grading {
            assignment: &assignment,
            intake: &intake,
            store: &store,
            sheets: &sheets,
            withhold,
        };
        let private =
            [&self.submissions, &self.out].into_iter().chain(&self.roster).cloned().collect();
        let (totals, cases_run) =
            self.running.with_marker_keeping_out(&assignment, private, |marker| {
                self.check_sandbox(marker)?;
                sheets.shared.iter().for_each(|it| marker.examiner.policy.decide(it.clone()));
                grading.mark_and_write(marker)
            })?;

        let mut warnings = [&intake.warnings[..], &sheets.warnings].concat();
        if store.has_lost_state && withhold && !self.withhold_hidden {
            warnings.push(LOST_STATE.to_owned());
        }
        let gradebook = grading.write_gradebook(roster.as_ref(), &totals, &mut warnings)?;
        let undecided = undecided::gather(&totals);
        store.write(undecided::FILE, &undecided::csv(&undecided))?;
        let file = gradebook.as_ref().map(|gradebook| gradebook.file);
        let written = [TABLE, PAGE].into_iter().chain(file).chain(["feedback/"]);
        let summary = Summary {
            assignment: &assignment,
            intake: &intake,
            totals: &totals,
            undecided: &undecided,
            cases_run,
            earlier: store.earlier_totals(),
            warnings: &warnings,
            gradebook: gradebook.as_ref().map(|gradebook| gradebook.description.as_str()),
            sheets: store.path(SHEETS).display().to_string(),
            written: written.map(|name| store.path(name).display().to_string()).collect(),
        };
        print_report(&summary.report())?;
        store.finish(totals.iter().map(|it| (it.student.id.clone(), it.total)).collect())?;
        match totals.iter().filter(|it| it.status == Status::Ungraded).count() {
            0 => Ok(Finish::Clean),
            ungraded => Err(Error::harness(format!(
                "{} could not be marked",
                count(ungraded, "submission")
            ))
            .help("mend the cause above, and run the same command again")),
        }
    }

    fn check_sandbox(&self, marker: &Marker<'_>) -> Result<()> {
        if self.running.no_sandbox || marker.workers[0].launcher()?.protections.is_complete() {
            return Ok(());
        }
        Err(Error::harness("this machine cannot keep students' programs from your files")
            .help("see `exerciser doctor`; in an account or a container with nothing to lose, add --no-sandbox"))
    }
}

/// A class that is ready to be marked, and the folder that its reports go in.
struct Grading<'a> {
    assignment: &'a Assignment,
    intake: &'a Intake,
    store: &'a Store,
    sheets: &'a TaSheets,
    withhold: bool,
}

impl Grading<'_> {
    /// Gives each student's total, and how many cases were run. A student's own files are written as
    /// soon as they are marked.
    fn mark_and_write(&self, marker: &mut Marker<'_>) -> Result<(Vec<StudentTotal>, usize)> {
        let Marker { examiner, workers, progress, .. } = marker;
        let class = &self.intake.students_work;
        let run = ClassRun::new(self.store, self.sheets, class, examiner, workers[0].launcher()?)?;
        let done = AtomicUsize::new(0);
        let totals = share_out(workers, class, |worker, work| {
            let mut marked = run.mark(work, worker);
            if let Err(error) = self.write_student(&marked, run.tools()) {
                marked = run.failed(work, error);
                // This may fail in the same way, and marks.csv will say so.
                let _ = self.write_student(&marked, run.tools());
            }
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, class.len());
            Ok(marked.total)
        })?;
        self.store.write(TABLE, &marks::csv(self.assignment, &totals))?;
        files::replace_with(&self.store.path(PAGE), |page| {
            overview::write(page, self.assignment, &totals, &run)
        })?;
        Ok((totals, run.cases_run()))
    }

    fn write_student(&self, marked: &MarkedStudent, tools: &[String]) -> Result<()> {
        let id = &marked.total.student.id;
        let feedback = Feedback::new(self.assignment, marked, tools, self.withhold);
        self.store.write(
            &format!("students/{id}.json"),
            json::student(self.assignment, marked, tools).as_bytes(),
        )?;
        self.store.write(&format!("feedback/{id}.txt"), feedback.text().as_bytes())?;
        self.store.write(&format!("feedback/{id}.html"), feedback.html().as_bytes())
    }

    /// Gives what was written, if the roster is a gradebook that can be filled in.
    fn write_gradebook(
        &self,
        roster: Option<&Roster>,
        totals: &[StudentTotal],
        warnings: &mut Vec<String>,
    ) -> Result<Option<Gradebook>> {
        let mut written = None;
        match roster.and_then(|roster| roster.filled(self.assignment, totals)) {
            None => {}
            Some(Err(why_not)) => warnings.push(why_not),
            Some(Ok(gradebook)) => {
                self.store.write(gradebook.file, &gradebook.bytes)?;
                warnings.extend_from_slice(&gradebook.warnings);
                written = Some(gradebook);
            }
        }
        for name in ["canvas.csv", "moodle.csv"] {
            if written.as_ref().is_none_or(|it| it.file != name) && self.store.path(name).exists() {
                warnings.push(format!("{name} is from an earlier run, and is out of date."));
            }
        }
        Ok(written)
    }
}
