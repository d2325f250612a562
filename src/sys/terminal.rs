//! A pseudo-terminal that passes bytes through unchanged.
//!
//! On a pipe, C holds its prompts back and loses them in a crash. On a terminal it does not.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use rustix::fs::{Mode, OFlags, fcntl_setfl, open};
use rustix::io::{Errno, ioctl_fionread};
use rustix::pty::{grantpt, ptsname, unlockpt};
use rustix::termios::{
    InputModes, LocalModes, OptionalActions, OutputModes, QueueSelector, SpecialCodeIndex, Termios,
    Winsize, tcflush, tcgetattr, tcsetattr, tcsetwinsize,
};

use super::os::wait_for;

/// The longest line that every system's terminal can hold: macOS has room for 1,024 bytes.
pub const LONGEST_LINE: usize = 1000;

/// Ctrl-D. It hands the program what has been typed so far, which may be nothing.
pub const END_OF_INPUT: u8 = 4;

/// Whether a terminal would deliver `line` unchanged.
pub fn can_type(line: &[u8]) -> bool {
    line.len() <= LONGEST_LINE && !line.contains(&END_OF_INPUT) && !line.contains(&b'\n')
}

pub struct Terminal {
    /// The side where the harness types and reads.
    keyboard: OwnedFd,
    /// The program's side. The harness keeps it open too, to look at what is still unread.
    device: OwnedFd,
    /// As every program finds them.
    modes: Termios,
}

impl Terminal {
    pub fn open() -> io::Result<Self> {
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let keyboard = open("/dev/ptmx", flags, Mode::empty())?;
        fcntl_setfl(&keyboard, OFlags::NONBLOCK)?;
        grantpt(&keyboard)?;
        unlockpt(&keyboard)?;
        let device = open_device(&keyboard, OFlags::RDWR)?;
        let modes = passing_bytes_through(tcgetattr(&device)?);
        tcsetattr(&device, OptionalActions::Now, &modes)?;
        tcsetwinsize(&device, Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 })?;
        Ok(Self { keyboard, device, modes })
    }

    /// As good as new, after a sandboxed program has gone, or `None` if anything is left in it.
    /// Such a program can change only the modes, and the flags and locks of its own openings.
    pub fn renewed(self) -> Option<Self> {
        let device = open_device(&self.keyboard, OFlags::RDWR).ok()?;
        let renewed = Self { device, ..self };
        renewed.reset().ok()?.then_some(renewed)
    }

    /// Puts the modes back, and says whether nothing was left in it.
    pub fn reset(&self) -> io::Result<bool> {
        tcsetattr(&self.device, OptionalActions::Now, &self.modes)?;
        let sides = [Some(self.keyboard()), Some(self.device())];
        let is_empty = wait_for(sides, Some(Duration::ZERO))? == [false; 2];
        // Half a line would not have shown.
        tcflush(&self.device, QueueSelector::IFlush)?;
        Ok(is_empty)
    }

    pub fn keyboard(&self) -> BorrowedFd<'_> {
        self.keyboard.as_fd()
    }

    pub fn device(&self) -> BorrowedFd<'_> {
        self.device.as_fd()
    }

    /// An opening for the program's output alone. If that shared its flags with the input, a
    /// program that reads without blocking would lose what it prints while the terminal is full.
    pub fn open_screen(&self) -> io::Result<OwnedFd> {
        open_device(&self.keyboard, OFlags::RDWR)
    }

    pub fn press(&self, keys: &[u8]) -> io::Result<()> {
        if rustix::io::write(&self.keyboard, keys)? == keys.len() {
            Ok(())
        } else {
            Err(io::ErrorKind::WriteZero.into())
        }
    }

    /// On Linux, typed bytes arrive through a kernel worker. `poll` waits for it, and `FIONREAD`
    /// does not.
    pub fn has_unread_input(&self) -> io::Result<bool> {
        Ok(wait_for([Some(self.device())], Some(Duration::ZERO))? == [true])
    }

    /// Withdraws the `keys` that were just pressed, unless the program has read any of them, and
    /// says whether it did. Either the program gets a byte or this does, whereas a flush could come
    /// just after the program's read.
    pub fn withdraw(&self, keys: &[u8]) -> io::Result<bool> {
        let text = match keys.strip_suffix(&[END_OF_INPUT]) {
            Some(line) if !self.program_edits_lines() => line,
            _ => keys,
        };
        if ioctl_fionread(&self.device)? < text.len() as u64 {
            return Ok(false);
        }
        // The program shares the flags of `device`, so this needs an opening of its own.
        let device = open_device(&self.keyboard, OFlags::RDONLY | OFlags::NONBLOCK)?;
        match rustix::io::read(&device, &mut [0; LONGEST_LINE + 1]) {
            Ok(left) if left >= text.len() => Ok(true),
            // It read some just now, and is owed the rest.
            Ok(left) => self.press(&keys[text.len() - left..]).map(|()| false),
            Err(Errno::AGAIN) => Ok(false),
            Err(error) => Err(error.into()),
        }
    }

    /// A program that hides a password turns echo on afterwards, as it is on a person's terminal.
    pub fn stop_echo(&self) -> io::Result<()> {
        let mut modes = tcgetattr(&self.device)?;
        if modes.local_modes.intersects(LocalModes::ECHO | LocalModes::ECHONL) {
            modes.local_modes -= LocalModes::ECHO | LocalModes::ECHONL;
            tcsetattr(&self.device, OptionalActions::Now, &modes)?;
        }
        Ok(())
    }

    /// Line editors, such as Node's, take keys one by one and do their own echoing.
    pub fn program_edits_lines(&self) -> bool {
        tcgetattr(&self.device).is_ok_and(|modes| !modes.local_modes.contains(LocalModes::ICANON))
    }
}

fn open_device(keyboard: &OwnedFd, flags: OFlags) -> io::Result<OwnedFd> {
    let flags = flags | OFlags::NOCTTY | OFlags::CLOEXEC;
    Ok(open(ptsname(keyboard, Vec::new())?, flags, Mode::empty())?)
}

/// Keeps line-by-line reading, and turns off echo, signals, editing keys and translation.
fn passing_bytes_through(mut modes: Termios) -> Termios {
    modes.input_modes = InputModes::empty();
    modes.output_modes = OutputModes::empty();
    modes.local_modes = LocalModes::ICANON;
    modes.special_codes[SpecialCodeIndex::VERASE] = libc::_POSIX_VDISABLE;
    modes.special_codes[SpecialCodeIndex::VKILL] = libc::_POSIX_VDISABLE;
    modes.special_codes[SpecialCodeIndex::VEOF] = END_OF_INPUT;
    modes
}
