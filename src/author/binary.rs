//! The copy of exerciser that a bundle carries.

use std::fmt;

use clap::ValueEnum;
use object::Endianness;
use object::elf::{EM_AARCH64, EM_X86_64, FileHeader64, PT_INTERP};
use object::read::elf::{FileHeader, ProgramHeader};

/// What a student runs. It goes beside the binary.
pub const CHECK_SCRIPT: &str = include_str!("check.sh");

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Processor {
    #[value(name = "x86-64")]
    X86_64,
    Arm64,
}

impl Processor {
    pub const OURS: Self = if cfg!(target_arch = "aarch64") { Self::Arm64 } else { Self::X86_64 };
}

impl fmt::Display for Processor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::X86_64 => "x86-64",
            Self::Arm64 => "arm64",
        })
    }
}

pub struct LinuxBinary {
    /// Whether it needs no library of the machine that runs it.
    pub is_static: bool,
    /// `None` for any other.
    pub processor: Option<Processor>,
}

impl LinuxBinary {
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let header = FileHeader64::<Endianness>::parse(bytes).ok()?;
        let endian = header.endian().ok()?;
        let parts = header.program_headers(endian, bytes).ok()?;
        Some(Self {
            is_static: parts.iter().all(|part| part.p_type(endian) != PT_INTERP),
            processor: match header.e_machine(endian) {
                EM_X86_64 => Some(Processor::X86_64),
                EM_AARCH64 => Some(Processor::Arm64),
                _ => None,
            },
        })
    }
}
