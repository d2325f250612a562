//! Something that a program tried, and that the sandbox did not allow.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Refusal {
    /// With the path that the program gave.
    Read(String),
    Write(String),
    Socket,
    /// Another system call, by its name.
    Call(String),
    /// A message says that something was refused, and the harness did not see what.
    Unseen,
}

impl Refusal {
    /// Whether interpreters and shells try this as they start, and do without it.
    pub fn is_routine(&self) -> bool {
        const SYSTEM: [&str; 6] = ["/etc/", "/proc/", "/sys/", "/dev/tty", "/run/", "/var/"];
        match self {
            // This is what `getlogin` reads.
            Self::Read(path) if path == "/proc/self/loginuid" => false,
            Self::Read(path) => SYSTEM.iter().any(|it| path.starts_with(it)) || path.ends_with('/'),
            Self::Write(path) => {
                path.starts_with("/proc/")
                    || ["/dev/tty", "__pycache__", "hsperfdata", "fontconfig"]
                        .iter()
                        .any(|it| path.contains(it))
            }
            Self::Socket | Self::Call(_) => true,
            Self::Unseen => false,
        }
    }
}
