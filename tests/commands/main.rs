//! Tests that drive the real binaries, with real compilers, terminals and processes.

mod check;
mod readme;
mod support;
mod tictactoe;
mod verify;
