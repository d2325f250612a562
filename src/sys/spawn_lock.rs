//! Keeps the harness from starting a process while it writes a program.
//!
//! A new process holds all of the harness's open files for a moment, and a file that anyone has
//! open for writing cannot be run: "Text file busy".

use std::sync::RwLock;

static LOCK: RwLock<()> = RwLock::new(());

/// Any number of threads may write at once.
pub fn while_writing<T>(write: impl FnOnce() -> T) -> T {
    let _shared = LOCK.read();
    write()
}

pub fn while_starting<T>(start: impl FnOnce() -> T) -> T {
    let _alone = LOCK.write();
    start()
}
