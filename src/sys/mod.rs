//! Running other people's programs: launchers, terminals, input detection, limits and the sandbox.
//!
//! ```text
//! harness thread ──socket──▶ launcher ──spawn─▶ program
//!       ▲                                          │
//!       └──────────── pseudo-terminal ◀────────────┘
//! ```
//!
//! A [`Launcher`] is a long-lived process that starts one program at a time and clears up after
//! it. The thread that owns the launcher talks to the program through a [`Session`]. If the harness dies,
//! the launcher sees its socket close, and clears up. A program gets an empty folder, a fixed
//! environment and no address randomisation.
//!
//! # Keeping a short run cheap
//!
//! - The launcher's child shares the launcher's memory until `exec`, as after `vfork`. So `spawn.rs` takes
//!   only data, and its steps are bare system calls.
//! - A terminal and a folder that were left empty serve the next run. In the sandbox a program can change
//!   little else about them.
//! - A runtime that is slow to start stays for the next run, as `resident.rs` says.
//! - Until a program has been slow to ask, its output is collected only at each read.
//!
//! # Programs that never wait
//!
//! A game may check for a key, sleep, and check again. It is never seen to wait for input, and so runs out
//! of time. Any program that does is therefore offered a line for a moment more. If it takes that, it is run
//! again, with each line left on offer until it reads or prints. No other program is touched by this.
//! On macOS, a program that wakes just as a line is offered can be given a timing slip.
//!
//! # The sandbox
//!
//! A launcher installs one seccomp filter, since installing one for each run would take as long as the run.
//! The harness stays outside it, and answers the calls that it holds: reads, the first calls of each new
//! process, those that it stands in for, and signals on an older kernel. Each run gets a Landlock domain of
//! its own.
//!
//! - There are no namespaces, which stock Ubuntu 24.04 and default Docker refuse.
//! - Only Landlock's first ABI is relied on. Seccomp covers truncation, and signals before ABI 6.
//! - `fork` is never held. A signal can fail a held call with `EINTR`, and a shell's pipeline would then
//!   fail at random. The child is held instead.
//! - Nor is `open`, for the same reason, but in a replay that only looks for refusals. That has a launcher
//!   of its own.
//! - The filter is assembled by hand, because `seccompiler` has no action for notifications.
//! - Memory and disk are sampled, and checked again when a program ends. Resource limits are not totals,
//!   `RLIMIT_DATA` stops sanitizers from starting, and a refused `malloc` would be reported as a crash.

#![allow(unsafe_code)]

pub mod account;
mod ends;
mod folder;
mod job;
mod launcher;
mod pool;
mod resident;
mod sample;
mod sandbox;
mod serve;
mod session;
mod shared;
mod spawn;
pub mod spawn_lock;
mod starter;
mod stay;
mod streams;
mod terminal;
mod toolchain;
mod turn;
mod watch;
mod wire;

#[cfg(target_os = "linux")]
#[path = "linux/mod.rs"]
mod os;
#[cfg(target_os = "macos")]
#[path = "macos.rs"]
mod os;

pub use folder::{FREE_SOME_SPACE, Scratch, set_mode};
pub use job::{Job, Limits, MEGABYTE};
pub use launcher::Launcher;
pub use os::Openings;
pub use pool::{Pool, Worker, share_out};
pub use resident::{Residence, Resident, Setback};
pub use sandbox::{Inspection, Protections, ReadAccess, Sandbox, is_open_to_nobody};
pub use serve::{LAUNCHER_ARGUMENT, serve};
pub use session::{Event, Keys, Session};
pub use stay::Guest;
pub use streams::Output;
pub use terminal::{LONGEST_LINE, can_type};
pub use toolchain::{Tool, find_program};
pub use turn::Turn;
