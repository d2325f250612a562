//! A person at a real terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command};

use rustix::fs::{Mode, OFlags, open};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use crate::support::{Desk, EXERCISER};

pub struct Keyboard {
    terminal: File,
    program: Child,
}

impl Keyboard {
    pub fn start(desk: &Desk, arguments: &str) -> Self {
        let terminal = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        grantpt(&terminal).and_then(|()| unlockpt(&terminal)).unwrap();
        let (name, flags) = (
            ptsname(&terminal, Vec::new()).unwrap(),
            OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC,
        );
        let device = || open(&name, flags, Mode::empty()).unwrap();
        let mut command = Command::new(EXERCISER);
        command.args(arguments.split_whitespace()).current_dir(desk.path(""));
        let program = command.stdin(device()).stdout(device()).stderr(device()).spawn().unwrap();
        Self { terminal: terminal.into(), program }
    }

    /// Waits for `prompt`, and then types `keys`.
    pub fn answer(&mut self, prompt: &str, keys: &str) -> &mut Self {
        let (mut seen, mut byte) = (Vec::new(), [0]);
        while !seen.ends_with(prompt.as_bytes()) {
            let read = self.terminal.read_exact(&mut byte);
            assert!(read.is_ok(), "no {prompt:?} in {}", String::from_utf8_lossy(&seen));
            seen.push(byte[0]);
        }
        self.terminal.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// The exit status.
    pub fn finish(mut self) -> Option<i32> {
        let _ = self.terminal.read_to_end(&mut Vec::new());
        self.program.wait().unwrap().code()
    }
}
