//! `exerciser grade`

use std::env;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use clap::Args;

use super::finish::Finish;
use super::output::{command_line, print_report};
use super::running::Running;
use crate::assignment::{Assignment, Folder, MANIFEST};
use crate::author::{all_pending, save_answers};
use crate::class::last_run::{self, AssignmentPlace, GradeCall, LastRun};
use crate::class::{
    ClassRun, FEEDBACK_ZIP, GradedClass, Intake, MarksFolder, SHEETS, SheetFiles, Status, Store,
    TaSheets, Table, journal, patch, start_sheets, typed_shares,
};
use crate::error::{Error, Result};
use crate::lms::{self, GRADEBOOKS, Roster};
use crate::mark::Marker;
use crate::report::class::publish::{self, PAGE, StudentWriter, TABLE};
use crate::report::class::summary::Summary;
use crate::report::class::{feedback_zip, overview, undecided};
use crate::sys::share_out;
use crate::text::count;
use crate::{builtin, files, handin};

const SHEETS_CHANGED: &str = "The sheets changed during this run. An open desk will bring the marks \
    up to date; otherwise run this again.";

/// Mark a whole class
#[derive(Args)]
#[command(after_help = "\
Examples:
  exerciser grade lab6 submissions/ --out marks/
  exerciser grade project6 submissions.zip --roster gradebook.csv --out marks/")]
pub struct Grade {
    /// A folder that holds assignment.toml, or a built-in name: lab6, project6
    assignment: PathBuf,
    /// A folder with an entry for each student, or a download from Canvas, Moodle, Brightspace,
    /// Blackboard or Gradescope
    submissions: PathBuf,
    /// Where the results go; running again with it does only what has changed
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The class as CSV, .xlsx or .ods; an LMS's gradebook is also filled in
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The column of the gradebook to fill, if its name is not the assignment's
    #[arg(long, value_name = "TITLE", requires = "roster")]
    column: Option<String>,
    /// Explain the hidden cases in students' feedback; later runs remember this
    #[arg(long)]
    show_hidden: bool,
    /// Undo --show-hidden, and give students one total for the hidden cases
    #[arg(long, conflicts_with = "show_hidden")]
    withhold_hidden: bool,
    /// Also search for the line of each student's mistake, which takes some seconds for each
    #[arg(long)]
    hints: bool,
    /// First add the answers about wording that the sheets hold to assignment.toml
    #[arg(long)]
    save_answers: bool,
    #[command(flatten)]
    running: Running,
}

impl Grade {
    pub(super) fn run(&self) -> Result<Finish> {
        self.refuse_to_overwrite_inputs()?;
        let mut assignment = builtin::open(&self.assignment)?;
        let mut roster = self.roster.as_deref().map(Roster::read).transpose()?;
        if let Some(roster) = &mut roster {
            roster.choose_column(&assignment, self.column.as_deref())?;
        }
        let intake = match handin::intake(&self.submissions)? {
            Some(collection) => collection,
            None => lms::intake(&self.submissions, roster.as_ref(), &assignment, &self.out)?,
        };
        let folder = MarksFolder::new(&self.out);
        let mut store = Store::open(&folder, &assignment.name, || {
            eprintln!("Waiting for another run that is using this folder.")
        })?;
        folder.remove_feedback_zip()?;
        let (sheet_files, sheets) = read_sheets(&folder, &assignment, &intake)?;
        if self.save_answers {
            let answers = count(save_answers(&assignment, sheets.shared.iter())?, "new answer");
            eprintln!("Saved {answers} in {}.", assignment.folder.show(MANIFEST));
            assignment = builtin::open(&self.assignment)?;
        }
        if self.withhold_hidden || self.show_hidden {
            store.withhold_hidden(self.withhold_hidden)?;
        }
        let (run, cases_run) =
            self.running.with_marker_keeping_out(&assignment, self.private(), |marker| {
                self.running.require_sandbox(marker)?;
                self.mark_class(marker, &store, &intake, &sheets)
            })?;
        let class = GradedClass::new(&folder, assignment.into(), Arc::new(run), Arc::new(sheets));
        let tables = publish::write_tables(&store, &class, roster.as_ref())?;
        folder.write_with(PAGE, |page| overview::write(page, &class))?;

        let mut warnings = [&intake.warnings[..], &class.sheets.warnings].concat();
        warnings.extend(warning_of_pending(&class.assignment));
        if pack_feedback_if_current(&class, &sheet_files)? {
            warnings.extend(self.warn_of_reverted(&class));
        } else {
            warnings.push(SHEETS_CHANGED.to_owned());
        }
        warnings.extend(tables.warnings);
        let totals = &class.totals;
        store.forget_others(totals.iter().map(|total| &*total.student.id).collect())?;
        warnings.extend(folder.warning_of_kept());
        let gradebook = tables.gradebook.as_ref();
        let zip = Some(FEEDBACK_ZIP)
            .filter(|zip| folder.path(zip).exists() && !folder.has_handmade_feedback_zip());
        let uploads = gradebook.map(|it| it.file).into_iter().chain(zip);
        let written = [TABLE, PAGE].into_iter().chain(uploads).chain(["feedback/"]);
        let summary = Summary {
            assignment: &class.assignment,
            intake: &intake,
            totals,
            undecided: &undecided::gather(totals),
            cases_run,
            earlier: store.earlier_totals(),
            warnings: &warnings,
            withholds_hidden: store.withholds_hidden(),
            gradebook: gradebook.map(|gradebook| gradebook.description.as_str()),
            desk: self.desk_command(),
            sheets: folder.path(SHEETS).display().to_string(),
            written: written.map(|name| folder.path(name).display().to_string()).collect(),
        };
        print_report(&summary.report())?;
        store.finish(totals.iter().map(|it| (it.student.id.clone(), it.total)).collect())?;
        class.run.save(&folder)?;
        match totals.iter().filter(|it| it.status == Status::Ungraded).count() {
            0 => Ok(Finish::Clean),
            ungraded => Err(Error::harness(format!(
                "{} could not be marked",
                count(ungraded, "submission")
            ))
            .help("mend the cause above, and run the same command again")),
        }
    }

    /// Gives the run, and how many cases were run. A student's own files are written as soon as they are
    /// marked.
    fn mark_class(
        &self,
        marker: &mut Marker<'_>,
        store: &Store,
        intake: &Intake,
        sheets: &TaSheets,
    ) -> Result<(LastRun, usize)> {
        let Marker { examiner, workers, progress, .. } = marker;
        sheets.shared.iter().for_each(|it| examiner.policy.decide(it.clone()));
        let assignment = examiner.assignment;
        let mut run = ClassRun::new(&store.folder, examiner, workers[0].launcher()?)?;
        run.finds_hints = self.hints;
        let call = self.record_call(assignment, store)?;
        let judged_by = Some(last_run::judged_by(&store.folder, sheets));
        let writer = StudentWriter { store, assignment, sheets, tools: &run.setting.tools };
        let class = &intake.students_work;
        let done = AtomicUsize::new(0);
        let assessments = share_out(workers, class, |worker, work| {
            let assessment = writer.write_or_fail(run.mark(work, worker));
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, class.len());
            Ok(assessment)
        })?;
        Ok((
            LastRun { call, setting: run.setting.clone(), judged_by, assessments },
            run.cases_run(),
        ))
    }

    /// Notes that a run has begun, and keeps what a desk needs to carry on from it.
    fn record_call(&self, assignment: &Assignment, store: &Store) -> Result<GradeCall> {
        let folder = &store.folder;
        let words: Vec<_> = env::args_os().skip(1).collect();
        let command = command_line(words.iter().map(AsRef::as_ref));
        LastRun::begin(folder, &command)?;
        if let Some(roster) = &self.roster {
            let bytes = Table::bytes_of(roster)?;
            files::replace(&last_run::roster_copy(folder), &bytes)?;
        }
        let assignment = match &assignment.folder {
            Folder::Embedded { name, .. } => AssignmentPlace::BuiltIn((*name).to_owned()),
            Folder::Disk(path) => AssignmentPlace::Folder {
                from_marks: files::relative_to(&self.out, path).display().to_string(),
                absolute: in_full(path),
            },
        };
        Ok(GradeCall {
            command,
            assignment,
            has_roster: self.roster.is_some(),
            column: self.column.clone(),
            no_sandbox: self.running.no_sandbox,
            withholds_hidden: store.withholds_hidden(),
            private: self.private().iter().map(|path| in_full(path)).collect(),
        })
    }

    fn refuse_to_overwrite_inputs(&self) -> Result<()> {
        let outputs =
            [TABLE, PAGE, FEEDBACK_ZIP, undecided::FILE, "students", "feedback", "sources"];
        let outputs: Vec<_> =
            outputs.into_iter().chain(GRADEBOOKS).map(|name| self.out.join(name)).collect();
        let mut inputs = [&self.assignment, &self.submissions].into_iter().chain(&self.roster);
        match inputs.find(|input| outputs.iter().any(|output| files::really_lies_in(input, output)))
        {
            None => Ok(()),
            Some(input) => Err(Error::input(format!(
                "{} is where the results go, and would be overwritten",
                input.display()
            ))
            .help(format!("move it out of {}, or give --out another folder", self.out.display()))),
        }
    }

    /// What students' programs must not read.
    fn private(&self) -> Vec<PathBuf> {
        [&self.submissions, &self.out].into_iter().chain(&self.roster).cloned().collect()
    }

    fn warn_of_reverted(&self, class: &GradedClass) -> Option<String> {
        let overwritten = journal::overwritten(&class.folder, &class.sheets);
        let reverted = overwritten.iter().filter(|it| it.is_reverted).count();
        (reverted > 0).then(|| {
            format!(
                "The sheets have lost {} made at the desk, as if an older copy was saved over them. \
                 To restore or drop each, run {}.",
                count(reverted, "change"),
                self.desk_command()
            )
        })
    }

    fn desk_command(&self) -> String {
        format!("`{}`", command_line(["desk".as_ref(), self.out.as_os_str()]))
    }
}

fn warning_of_pending(assignment: &Assignment) -> Option<String> {
    let Folder::Disk(folder) = &assignment.folder else { return None };
    let pending = all_pending(folder).ok().filter(|pending| !pending.is_empty())?;
    Some(format!(
        "The marks leave out {}. To accept or reject each, run `{}`, and then this again.",
        count(pending.len(), "pending case"),
        command_line(["review".as_ref(), folder.as_os_str()])
    ))
}

/// Starts the sheets first, if there are none.
fn read_sheets(
    folder: &MarksFolder,
    assignment: &Assignment,
    intake: &Intake,
) -> Result<(SheetFiles, TaSheets)> {
    let _desks = folder.lock_sheets()?;
    let students: Vec<_> = intake.students_work.iter().map(|work| &work.student).collect();
    start_sheets(folder, assignment, students.iter().copied())?;
    typed_shares::move_to_sheets(folder)?;
    let files = SheetFiles::read(folder)?;
    let sheets = TaSheets::read(folder, &files, assignment, &students)?;
    sheets.check()?;
    patch::check_all(folder, &sheets, &students)?;
    Ok((files, sheets))
}

/// Whether the sheets are still those that the class was marked with. If not, no zip is written.
fn pack_feedback_if_current(class: &GradedClass, marked_with: &SheetFiles) -> Result<bool> {
    let zip = feedback_zip::pack(class)?;
    let _desks = class.folder.lock_sheets()?;
    let is_current = SheetFiles::read(&class.folder).is_ok_and(|now| now == *marked_with);
    if let Some(zip) = zip.filter(|_| is_current) {
        class.folder.write(FEEDBACK_ZIP, &zip)?;
    }
    Ok(is_current)
}

fn in_full(path: &Path) -> String {
    path::absolute(path).unwrap_or_else(|_| path.to_owned()).display().to_string()
}
