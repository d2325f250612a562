//! What `/proc` says about a process.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::Pid;

use super::inspect::with_leave;
use super::waiting;
use crate::files;
use crate::sys::sample::{Activity, Sample};

pub fn children(parent: Pid) -> Vec<Pid> {
    static LISTED: LazyLock<bool> =
        LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    if *LISTED {
        let lists = threads(parent).filter_map(|t| fs::read_to_string(t.join("children")).ok());
        lists.flat_map(|list| list.split(' ').filter_map(parse_pid).collect::<Vec<_>>()).collect()
    } else {
        entries("/proc".into())
            .filter_map(|folder| {
                Some((parse_pid(folder.file_name()?.to_str()?)?, Stat::read(&folder)?))
            })
            .filter(|(_, stat)| stat.parent == parent.as_raw_pid())
            .map(|(child, _)| child)
            .collect()
    }
}

fn parse_pid(text: &str) -> Option<Pid> {
    Pid::from_raw(text.parse().ok()?)
}

/// Gives `None` if the process has just gone.
pub fn sample(process: Pid) -> Option<Sample> {
    let stat = Stat::of(process.as_raw_pid())?;
    let activity = threads(process).map(|t| activity(&t).unwrap_or(Activity::Busy)).max()?;
    let cpu = Duration::from_millis(stat.ticks * 1000 / clock_ticks_per_second());
    Some(Sample { activity, cpu, memory: stat.pages * page_size() as u64, threads: stat.threads })
}

/// The process's memory, with each shared page divided among those that share it.
pub fn fair_memory(process: Pid) -> Option<u64> {
    let file = format!("/proc/{}/smaps_rollup", process.as_raw_pid());
    let totals = with_leave(|| fs::read_to_string(&file)).ok()?;
    let kilobytes =
        totals.lines().find_map(|line| line.strip_prefix("Pss:")?.strip_suffix("kB"))?;
    Some(kilobytes.trim().parse::<u64>().ok()? * 1024)
}

pub fn threads_on_machine() -> Option<u64> {
    fs::read_to_string("/proc/loadavg").ok()?.split([' ', '/']).nth(4)?.parse().ok()
}

pub fn open_files(process: Pid) -> usize {
    let open = with_leave(|| fs::read_dir(format!("/proc/{}/fd", process.as_raw_pid())));
    open.map_or(usize::MAX, Iterator::count)
}

/// The bytes in files that the process has deleted and still holds open.
pub fn deleted_bytes(process: Pid) -> u64 {
    let open = entries(format!("/proc/{}/fd", process.as_raw_pid()))
        .filter_map(|fd| with_leave(|| fs::metadata(&fd)).ok());
    open.filter(|file| file.is_file() && file.nlink() == 0).map(|file| file.len()).sum()
}

/// Whether `ancestor` is above this process or thread, or `None` if there is no such thing.
pub fn descends_from(process: i32, ancestor: Pid) -> Option<bool> {
    let mut above = std::iter::successors(Some(parent_of(process)?), |&child| parent_of(child));
    Some(above.any(|process| process == ancestor.as_raw_pid()))
}

pub fn parent_of(process: i32) -> Option<i32> {
    Some(Stat::of(process)?.parent)
}

pub fn group_of(process: Pid) -> Option<i32> {
    Some(Stat::of(process.as_raw_pid())?.group)
}

fn threads(process: Pid) -> impl Iterator<Item = PathBuf> {
    entries(format!("/proc/{}/task", process.as_raw_pid()))
}

fn entries(folder: String) -> impl Iterator<Item = PathBuf> {
    files::entries(folder.as_ref()).map(|entry| entry.path())
}

fn activity(thread: &Path) -> Option<Activity> {
    match Stat::read(thread)?.state {
        'S' => waiting::activity(thread),
        'T' | 't' | 'Z' => Some(Activity::Asleep),
        _ => Some(Activity::Busy),
    }
}

struct Stat {
    state: char,
    parent: i32,
    group: i32,
    ticks: u64,
    threads: usize,
    pages: u64,
}

impl Stat {
    fn of(process: i32) -> Option<Self> {
        Self::read(Path::new(&format!("/proc/{process}")))
    }

    fn read(folder: &Path) -> Option<Self> {
        let bytes = fs::read(folder.join("stat")).ok()?;
        // The fields follow the program's name, which may hold any bytes at all.
        let rest = str::from_utf8(bytes.rsplit(|&byte| byte == b')').next()?).ok()?;
        let fields: Vec<&str> = rest.split_whitespace().collect();
        Some(Self {
            state: fields.first()?.chars().next()?,
            parent: fields.get(1)?.parse().ok()?,
            group: fields.get(2)?.parse().ok()?,
            threads: fields.get(17)?.parse().ok()?,
            pages: fields.get(21)?.parse().ok()?,
            ticks: fields.get(11..15)?.iter().filter_map(|n| n.parse::<u64>().ok()).sum(),
        })
    }
}
