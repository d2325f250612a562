//! What a sleeping thread is waiting for, judged by the system call that it is in.

use std::fs;
use std::os::unix::fs::FileTypeExt;
use std::path::Path;
use std::time::Duration;

use libc::*;

use super::inspect::{memory, with_leave};
use crate::sys::sample::Activity;

#[cfg(target_arch = "x86_64")]
const OLDER_POLLS: [c_long; 2] = [SYS_poll, SYS_epoll_wait];
#[cfg(not(target_arch = "x86_64"))]
const OLDER_POLLS: [c_long; 2] = [c_long::MAX; 2];

const NEVER_FOR_INPUT: [c_long; 9] = [
    SYS_nanosleep,
    SYS_clock_nanosleep,
    SYS_futex,
    SYS_wait4,
    SYS_waitid,
    SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait,
    SYS_write,
    SYS_writev,
];

const UNTIMED: Duration = Duration::ZERO;

/// `thread` is its folder in `/proc`. This gives `None` if it has woken meanwhile.
pub fn activity(thread: &Path) -> Option<Activity> {
    // Without permission to look, any sleep may be a read.
    let Ok(call) = with_leave(|| fs::read_to_string(thread.join("syscall"))) else {
        return Some(Activity::MaybeReading { timer: Duration::ZERO });
    };
    let mut words = call.split_whitespace();
    let number: c_long = words.next()?.parse().ok()?;
    let arguments: Vec<u64> =
        words.filter_map(|word| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok()).collect();
    let [first, second, third, fourth, fifth] = *arguments.first_chunk()?;
    let [poll, epoll_wait] = OLDER_POLLS;
    let (files, timer) = match number {
        _ if number == SYS_read || number == SYS_readv => (Some(vec![first as i32]), UNTIMED),
        _ if number == poll => (polled(thread, first, second), milliseconds(third)),
        _ if number == SYS_ppoll => (polled(thread, first, second), short_timer(thread, third)),
        _ if number == epoll_wait || number == SYS_epoll_pwait => {
            (epolled(thread, first), milliseconds(fourth))
        }
        // A `select` watches files below its first argument, and with none it is a sleep.
        _ if number == SYS_pselect6 => {
            (Some((0..(first as i32).min(256)).collect()), short_timer(thread, fifth))
        }
        _ if NEVER_FOR_INPUT.contains(&number) => (Some(Vec::new()), UNTIMED),
        // Most other waits are brief, and a line offered just as one ends would be typed too soon.
        _ => (None, Duration::from_millis(200)),
    };
    let may_read = files.is_none_or(|files| files.iter().any(|&fd| is_device(thread, fd)));
    Some(if may_read { Activity::MaybeReading { timer } } else { Activity::Asleep })
}

fn is_device(thread: &Path, fd: i32) -> bool {
    with_leave(|| fs::metadata(thread.join(format!("fd/{fd}"))))
        .is_ok_and(|file| file.file_type().is_char_device())
}

/// A timeout that is passed as an `int`, where a negative one means none.
fn milliseconds(argument: u64) -> Duration {
    u64::try_from(argument as i32).map_or(UNTIMED, Duration::from_millis)
}

/// The `timespec` at `address`, if it is far too short for a person to answer in. Such a wait
/// only looks for what has been typed ahead, perhaps to discard it.
fn short_timer(thread: &Path, address: u64) -> Duration {
    match timer_under_a_second(thread, address) {
        Some(timer) if timer <= Duration::from_millis(20) => timer,
        _ => UNTIMED,
    }
}

fn timer_under_a_second(thread: &Path, address: u64) -> Option<Duration> {
    let bytes = memory(thread, address, size_of::<timespec>())?;
    let seconds = u64::from_ne_bytes(*bytes.first_chunk()?);
    let nanoseconds = u64::from_ne_bytes(*bytes.last_chunk()?);
    (seconds == 0).then_some(Duration::from_nanos(nanoseconds))
}

/// The descriptors in the array of `count` `pollfd`s at `address`.
fn polled(thread: &Path, address: u64, count: u64) -> Option<Vec<i32>> {
    memory(thread, address, size_of::<pollfd>() * count.min(256) as usize)?
        .chunks(size_of::<pollfd>())
        .map(|entry| Some(i32::from_ne_bytes(*entry.first_chunk()?)))
        .collect()
}

fn epolled(thread: &Path, epoll: u64) -> Option<Vec<i32>> {
    let watched = with_leave(|| fs::read_to_string(thread.join(format!("fdinfo/{epoll}")))).ok()?;
    Some(watched.lines().filter_map(watched_descriptor).collect())
}

/// From a line such as `tfd: 0 events: 19`.
fn watched_descriptor(line: &str) -> Option<i32> {
    line.strip_prefix("tfd:")?.split_whitespace().next()?.parse().ok()
}
