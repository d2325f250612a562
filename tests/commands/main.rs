//! Tests that drive the real binaries, with real compilers, terminals and processes.

mod archives;
mod browser;
mod bundle;
mod check;
#[cfg(target_os = "linux")]
mod course;
mod debug;
mod desk;
#[cfg(target_os = "linux")]
mod doctor;
mod explore;
mod grade;
mod import;
mod keyboard;
mod manual;
mod new;
mod readme;
mod record;
mod released;
mod review;
mod strengthen;
mod support;
mod tictactoe;
mod tutorial;
mod verify;
