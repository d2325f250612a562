//! Running other people's programs: launchers, terminals, input detection, limits and the sandbox.
//!
//! ```text
//! harness thread ──socket──▶ launcher ──spawn─▶ program
//!       ▲                                          │
//!       └──────────── pseudo-terminal ◀────────────┘
//! ```
//!
//! A [`Launcher`] is a long-lived process that starts one program at a time and clears up after
//! it. The thread that owns the launcher talks to the program through a [`Session`].

#![allow(unsafe_code)]

pub mod account;
mod ends;
mod folder;
mod job;
mod launcher;
mod pool;
mod sample;
mod sandbox;
mod serve;
mod session;
mod shared;
mod spawn;
pub mod spawn_lock;
mod starter;
mod streams;
mod terminal;
mod toolchain;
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
pub use pool::{Pool, Worker, share_out};
pub use sandbox::{Inspection, Protections, ReadAccess, Sandbox, is_open_to_nobody};
pub use serve::{LAUNCHER_ARGUMENT, serve};
pub use session::{Event, Keys, Session};
pub use streams::Output;
pub use terminal::{LONGEST_LINE, can_type};
pub use toolchain::{Tool, find_program};
