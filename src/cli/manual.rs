//! `exerciser completions` and `exerciser manual`, both made from the help texts.

use std::fs;
use std::path::PathBuf;

use clap::{Args, Command};
use clap_complete::Shell;

use super::finish::Finish;
use super::output::print_exactly;
use crate::error::{Cannot, Result};

/// Print a shell's completions
#[derive(Args)]
#[command(
    after_help = "Example:\n  exerciser completions bash > ~/.local/share/bash-completion/completions/exerciser"
)]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub(super) fn run(&self, mut exerciser: Command) -> Result<Finish> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut exerciser, "exerciser", &mut script);
        print_exactly(&String::from_utf8_lossy(&script)).map(|()| Finish::Clean)
    }
}

/// Write a man page for each command
#[derive(Args)]
#[command(after_help = "Example:\n  exerciser manual --out ~/.cargo/share/man/man1")]
pub struct Manual {
    /// The folder for the pages
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Manual {
    pub(super) fn run(&self, exerciser: Command) -> Result<Finish> {
        let write = fs::create_dir_all(&self.out)
            .and_then(|()| clap_mangen::generate_to(exerciser, &self.out));
        write.cannot(format_args!("write in {}", self.out.display())).map(|()| Finish::Clean)
    }
}
