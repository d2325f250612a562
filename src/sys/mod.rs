//! Running other people's programs: launchers, terminals, input detection and limits.
//!
//! ```text
//! harness thread ──socket──▶ launcher ──fork──▶ program
//!       ▲                                          │
//!       └──────────── pseudo-terminal ◀────────────┘
//! ```
//!
//! A [`Launcher`] is a long-lived process that starts one program at a time and clears up after
//! it. The thread that owns the launcher talks to the program through a [`Session`].

#![allow(unsafe_code)]

mod job;
mod launcher;
mod pool;
mod serve;
mod session;
mod terminal;
mod watch;
mod wire;

#[cfg(target_os = "linux")]
#[path = "linux/mod.rs"]
mod os;
#[cfg(target_os = "macos")]
#[path = "macos.rs"]
mod os;

pub use job::{Job, Limits, Outcome, Stderr, find_program};
pub use launcher::Launcher;
pub use pool::Pool;
pub use serve::{LAUNCHER_ARGUMENT, serve};
pub use session::{Event, Keys, Output, Session};
pub use terminal::{LONGEST_LINE, can_type};
