//! Tests that drive the real binaries, with real compilers, terminals and processes.

mod check;
#[cfg(target_os = "linux")]
mod doctor;
mod import;
mod readme;
mod support;
mod tictactoe;
mod verify;
