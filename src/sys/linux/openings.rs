//! Seeing which of a folder's files a program opens.

use std::collections::BTreeMap;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use rustix::fs::inotify::{self, CreateFlags, WatchFlags};
use walkdir::WalkDir;

pub struct Openings {
    events: Option<OwnedFd>,
    /// The path within the top folder of each that is watched.
    folders: BTreeMap<i32, PathBuf>,
}

impl Openings {
    pub fn watch(top: &Path) -> Self {
        let events = inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC).ok();
        let folders =
            WalkDir::new(top).into_iter().flatten().filter(|entry| entry.file_type().is_dir());
        let watched = folders.filter_map(|folder| {
            let watch =
                inotify::add_watch(events.as_ref()?, folder.path(), WatchFlags::OPEN).ok()?;
            Some((watch, folder.path().strip_prefix(top).ok()?.to_owned()))
        });
        Self { folders: watched.collect(), events }
    }

    pub fn names(self) -> Vec<String> {
        let Some(events) = self.events else { return Vec::new() };
        let mut buffer = [MaybeUninit::uninit(); 4096];
        let mut reader = inotify::Reader::new(events, &mut buffer);
        let mut names = Vec::new();
        while let Ok(event) = reader.next() {
            let name = event.file_name().and_then(|name| name.to_str().ok());
            let path =
                self.folders.get(&event.wd()).zip(name).map(|(folder, name)| folder.join(name));
            names.extend(path.map(|path| path.display().to_string()));
        }
        names
    }
}
