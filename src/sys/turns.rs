//! Keeps the harness from starting a process while it writes a program.
//!
//! A new process holds all of the harness's open files for a moment, and a file that anyone has
//! open for writing cannot be run: "Text file busy".

use std::sync::RwLock;

static TURNS: RwLock<()> = RwLock::new(());

pub fn to_write<T>(write: impl FnOnce() -> T) -> T {
    let _shared = TURNS.read();
    write()
}

pub fn to_start<T>(start: impl FnOnce() -> T) -> T {
    let _alone = TURNS.write();
    start()
}
