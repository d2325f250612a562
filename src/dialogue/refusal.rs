//! Something that a program tried, and that the sandbox did not allow.

use serde::{Deserialize, Serialize};

/// What `getlogin` reads.
const LOGIN: &str = "/proc/self/loginuid";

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
            Self::Read(path) if path == LOGIN => false,
            Self::Read(path) => SYSTEM.iter().any(|it| path.starts_with(it)) || path.ends_with('/'),
            Self::Write(path) => {
                path.starts_with("/proc/")
                    || ["/dev/tty", "/dev/pts/", "__pycache__", "hsperfdata", "fontconfig"]
                        .iter()
                        .any(|it| path.contains(it))
            }
            Self::Socket | Self::Call(_) => true,
            Self::Unseen => false,
        }
    }

    /// A runtime looks for settings in places that differ with each installation. So a file that was to
    /// be read is the program's concern only if its `words` name that file, or its folder.
    pub fn is_asked_for_in(&self, words: &str) -> bool {
        match self {
            Self::Read(path) if path == LOGIN => true,
            Self::Read(path) => {
                let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
                words.contains(name) || (!folder.is_empty() && words.contains(folder))
            }
            _ => true,
        }
    }
}
