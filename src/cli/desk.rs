//! `exerciser desk`

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::Duration;

use clap::Args;

use super::finish::Finish;
use super::output::{print_text, print_warning};
use super::signals::stop_on_signals;
use crate::class::{MarksFolder, Store};
use crate::desk::{self, SharedDesk};
use crate::error::Result;

/// How often the folder is looked at for what others have changed.
const PAUSE: Duration = Duration::from_millis(400);

/// Read, decide and mark a graded class in a browser
#[derive(Args)]
#[command(after_help = "Example:\n  exerciser desk marks/")]
pub struct Desk {
    /// The folder that `grade` wrote
    marks: PathBuf,
    /// Only print the address, and start no browser
    #[arg(long)]
    no_open: bool,
}

impl Desk {
    pub(super) fn run(&self) -> Result<Finish> {
        let folder = MarksFolder::new(&self.marks);
        Store::wait_for_run(&folder, || eprintln!("Waiting for a run that is using this folder."));
        let desk = SharedDesk::open(&folder)?;
        let is_stopped = stop_on_signals()?;
        let address = desk::serve(desk.clone())?;
        print_text(&format!("The desk is at {address}"))?;
        print_text(
            "Keep that address to yourself. Each change is saved at once, and Ctrl-C stops it.",
        )?;
        let _redirect = (!self.no_open).then(|| {
            desk::open_browser(&folder, &address).inspect_err(|error| print_warning(&error.message))
        });
        let keep_doing = |chore: fn(&SharedDesk)| {
            while !is_stopped.load(Ordering::Relaxed) {
                chore(&desk);
                thread::sleep(PAUSE);
            }
        };
        thread::scope(|scope| {
            scope.spawn(|| keep_doing(SharedDesk::find_hints));
            keep_doing(SharedDesk::tend);
        });
        desk.close().map(|()| Finish::Clean)
    }
}
