//! The one desk that every connection shares, and the work that is done between requests.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::state::Desk;
use crate::class::{FEEDBACK_ZIP, GradedClass, MarksFolder, Store};
use crate::error::{Cannot, Result};
use crate::report::class::publish::PAGE;
use crate::report::class::{feedback_zip, overview};

#[derive(Clone)]
pub struct SharedDesk {
    desk: Arc<Mutex<Desk>>,
    report: Arc<Mutex<Report>>,
}

/// report.html and feedback.zip take seconds for a large class, so they are written only when the class
/// has stayed as it is for a moment, and while requests are being answered.
#[derive(Default)]
struct Report {
    last_seen: Option<Arc<GradedClass>>,
    is_written: bool,
    has_zip: bool,
}

impl SharedDesk {
    pub fn open(folder: &MarksFolder) -> Result<Self> {
        let _other_desks = folder.lock_sheets();
        Ok(Self { desk: Arc::new(Mutex::new(Desk::open(folder)?)), report: Arc::default() })
    }

    /// For reading.
    pub(super) fn lock(&self) -> MutexGuard<'_, Desk> {
        self.desk.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Does `work` while no other desk can touch the folder.
    pub(super) fn change<T>(&self, work: impl FnOnce(&mut Desk) -> Result<T>) -> Result<T> {
        let mut desk = self.lock();
        let _other_desks = desk.class.folder.lock_sheets()?;
        work(&mut desk)
    }

    pub(super) fn refresh(&self) {
        if let Err(error) = self.change(|desk| {
            desk.refresh();
            Ok(())
        }) {
            self.lock().show_trouble(Some(error));
        }
    }

    /// Call it again and again. What fails is tried again, and [`Self::close`] reports it.
    pub fn tend(&self) {
        self.refresh();
        if !self.has_changed() {
            let _ = self.write_report();
        }
    }

    /// Finishes the reports, or says why they are not up to date.
    pub fn close(&self) -> Result<()> {
        self.refresh();
        self.has_changed();
        self.write_report()?;
        self.lock().trouble.clone().map_or(Ok(()), Err)
    }

    /// Since this was last asked.
    fn has_changed(&self) -> bool {
        let class = Arc::clone(&self.lock().class);
        let mut report = self.report.lock().unwrap_or_else(PoisonError::into_inner);
        let has_changed = report.last_seen.as_ref().is_none_or(|seen| !Arc::ptr_eq(seen, &class));
        if has_changed {
            *report = Report { last_seen: Some(class), ..Report::default() };
        }
        has_changed
    }

    fn write_report(&self) -> Result<()> {
        let mut report = self.report.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(class) = report.last_seen.clone() else { return Ok(()) };
        // It may have been removed for a change that came to nothing, or by another desk.
        let has_lost_zip = report.has_zip && !class.folder.path(FEEDBACK_ZIP).exists();
        if report.is_written && !has_lost_zip || !self.lock().is_settled() {
            return Ok(());
        }
        let zip = feedback_zip::pack(&class)?;
        report.has_zip = zip.is_some();
        let mut page = Vec::new();
        overview::write(&mut page, &class).cannot("draw report.html")?;
        report.is_written = self.change(|desk| {
            desk.refresh();
            let store = Store::open_if_free(&class.folder, &class.assignment.name)?;
            let is_current =
                store.is_some() && desk.is_settled() && Arc::ptr_eq(&desk.class, &class);
            if is_current {
                class.folder.write(PAGE, &page)?;
                zip.iter().try_for_each(|zip| class.folder.write(FEEDBACK_ZIP, zip))?;
            }
            Ok(is_current)
        })?;
        Ok(())
    }
}
