//! The class as the folder now has it, and keeping the reports up to date with it.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{rejudge, run_inputs};
use crate::class::journal::{self, Overwritten};
use crate::class::last_run::LastRun;
use crate::class::{GradedClass, MarksFolder, SheetFiles, Store, TaSheets, patch, typed_shares};
use crate::error::{Error, Result};
use crate::fingerprint::Fingerprint;
use crate::lms::Roster;
use crate::report::class::overview::Survey;
use crate::report::class::publish::{self, StudentWriter};

/// How long to wait before trying again what failed, if nothing changes meanwhile.
const RETRY: Duration = Duration::from_secs(10);

/// Whoever calls a method that changes it must hold the lock on the sheets.
pub struct Desk {
    pub class: Arc<GradedClass>,
    pub survey: Survey,
    roster: Option<Roster>,
    /// What `class.sheets` were read from.
    pub files: SheetFiles,
    run_stamp: Option<Fingerprint>,
    journal_stamp: Option<Fingerprint>,
    pub overwritten: Vec<Overwritten>,
    /// The students whose own files are out of date. `None` if the tables are up to date too.
    unwritten: Option<BTreeSet<String>>,
    /// Why the reports are not up to date, if they are not.
    pub trouble: Option<Error>,
    retry_at: Option<Instant>,
    /// The student who was opened last, until their hints are searched for.
    pub wants_hints: Option<String>,
    /// From writing the gradebook.
    pub warnings: Vec<String>,
    /// It rises with every change to anything above.
    pub version: u64,
    /// The version at which the survey last changed.
    pub survey_version: u64,
}

impl Desk {
    pub fn open(folder: &MarksFolder) -> Result<Self> {
        let run_stamp = LastRun::stamp(folder);
        let run = LastRun::read(folder)?;
        let assignment = run_inputs::assignment(folder, &run)?;
        let roster = run_inputs::roster(folder, &run, &assignment)?;
        let files = SheetFiles::read(folder)?;
        let sheets = TaSheets::read(folder, &files, &assignment, &run.students())?;
        let class = GradedClass::new(folder, assignment, Arc::new(run), Arc::new(sheets));
        Ok(Self {
            survey: Survey::of(&class),
            // The sheets may have been edited since the reports were written.
            unwritten: Some(class.totals.iter().map(|it| it.student.id.clone()).collect()),
            class: Arc::new(class),
            roster,
            files,
            run_stamp,
            journal_stamp: None,
            overwritten: Vec::new(),
            trouble: None,
            retry_at: None,
            wants_hints: None,
            warnings: Vec::new(),
            version: 1,
            survey_version: 1,
        })
    }

    /// Takes in what has changed in the folder, and rewrites the reports that it bears on.
    pub fn refresh(&mut self) {
        let run = self.take_in_run();
        let typed = typed_shares::move_to_sheets(&self.class.folder);
        let sheets = self.take_in_sheets().and_then(|()| self.class.sheets.check());
        let trouble = sheets.and(typed).and(run).and_then(|()| self.follow()).err();
        self.show_trouble(trouble);
    }

    pub fn show_trouble(&mut self, trouble: Option<Error>) {
        if trouble != self.trouble {
            self.trouble = trouble;
            self.version += 1;
        }
    }

    /// Whether every report but report.html and feedback.zip is written, and no other run has begun.
    pub fn is_settled(&self) -> bool {
        self.trouble.is_none() && self.run_stamp == LastRun::stamp(&self.class.folder)
    }

    /// While there is no new run to read, marks can still be given on the old one.
    fn take_in_run(&mut self) -> Result<()> {
        if self.run_stamp == LastRun::stamp(&self.class.folder) {
            return Ok(());
        }
        // The run may be one that has not finished yet.
        let _store = self.take_store()?;
        let version = self.version + 1;
        *self = Self { version, survey_version: version, ..Self::open(&self.class.folder)? };
        Ok(())
    }

    pub fn take_in_sheets(&mut self) -> Result<()> {
        let folder = self.class.folder.clone();
        let files = SheetFiles::read(&folder)?;
        if files != self.files {
            folder.remove_feedback_zip()?;
            let sheets = self.read_sheets(&files)?;
            self.adopt(files, sheets);
        }
        let journal_stamp = Some(journal::stamp(&folder));
        if journal_stamp != self.journal_stamp {
            self.journal_stamp = journal_stamp;
            self.overwritten = journal::overwritten(&folder, &self.class.sheets);
            self.version += 1;
        }
        Ok(())
    }

    pub fn read_sheets(&self, files: &SheetFiles) -> Result<TaSheets> {
        let GradedClass { folder, assignment, run, .. } = &*self.class;
        TaSheets::read(folder, files, assignment, &run.students())
    }

    pub fn adopt(&mut self, files: SheetFiles, sheets: TaSheets) {
        let GradedClass { folder, assignment, run, sheets: old, totals } = &*self.class;
        let ids = totals.iter().map(|total| &total.student.id);
        let changed = ids.filter(|id| !old.of(id).agrees_with(sheets.of(id)));
        self.unwritten.get_or_insert_default().extend(changed.cloned());
        self.class =
            Arc::new(GradedClass::new(folder, assignment.clone(), run.clone(), sheets.into()));
        self.files = files;
        self.journal_stamp = None;
        self.retry_at = None;
        self.version += 1;
    }

    /// Their own files and the class's are then written again.
    pub fn take_in_hints(&mut self, id: &str) {
        let GradedClass { folder, assignment, run, sheets, .. } = &*self.class;
        self.class =
            Arc::new(GradedClass::new(folder, assignment.clone(), run.clone(), sheets.clone()));
        self.unwritten.get_or_insert_default().insert(id.to_owned());
        self.version += 1;
    }

    fn take_store(&self) -> Result<Store> {
        let store = Store::open_if_free(&self.class.folder, &self.class.assignment.name)?;
        store.ok_or_else(|| {
            Error::input("`grade` is running on this folder")
                .help("go on marking, and the reports will follow when it ends")
        })
    }

    fn follow(&mut self) -> Result<()> {
        if self.unwritten.is_none() && !rejudge::is_needed(&self.class) {
            return Ok(());
        }
        if let Some(trouble) = &self.trouble
            && self.retry_at.is_some_and(|time| Instant::now() < time)
        {
            return Err(trouble.clone());
        }
        let store = self.take_store()?;
        let written = self.write_reports(&store);
        self.retry_at = written.is_err().then(|| Instant::now() + RETRY);
        written
    }

    fn write_reports(&mut self, store: &Store) -> Result<()> {
        let class = Arc::clone(&self.class);
        if self.run_stamp != LastRun::stamp(&class.folder) {
            return Err(Error::input("the class has just been graded again"));
        }
        class.folder.remove_feedback_zip()?;
        patch::check_all(&class.folder, &class.sheets, &class.run.students())?;
        let mut rejudged = Ok(());
        if rejudge::is_needed(&class) {
            rejudged = self.rejudge(store);
        }
        // Hand marks reach the reports even where a decision cannot.
        self.write_students(store)?;
        self.warnings = publish::write_tables(store, &self.class, self.roster.as_ref())?.warnings;
        self.warnings.extend(class.folder.warning_of_kept());
        self.unwritten = None;
        self.version += 1;
        rejudged
    }

    fn rejudge(&mut self, store: &Store) -> Result<()> {
        let run = Arc::new(rejudge::rejudge(store, &self.class)?);
        let GradedClass { folder, assignment, sheets, .. } = &*self.class;
        self.run_stamp = LastRun::stamp(folder);
        self.class = Arc::new(GradedClass::new(folder, assignment.clone(), run, sheets.clone()));
        self.survey = Survey::of(&self.class);
        self.version += 1;
        self.survey_version = self.version;
        self.unwritten.get_or_insert_default();
        Ok(())
    }

    fn write_students(&self, store: &Store) -> Result<()> {
        let GradedClass { assignment, run, sheets, totals, .. } = &*self.class;
        let writer = StudentWriter { store, assignment, sheets, tools: &run.setting.tools };
        for (assessment, total) in run.assessments.iter().zip(totals) {
            if self.unwritten.as_ref().is_some_and(|ids| ids.contains(&total.student.id)) {
                let results = self.class.results_of(total);
                if results.is_none() && total.automatic.is_some() {
                    return Err(Error::input("some of the stored results are gone")
                        .help(format!("run {}", run.call.command)));
                }
                writer.write(assessment, results.as_ref())?;
            }
        }
        Ok(())
    }
}
