//! What a subcommand gives back, for the exit status.

/// How a command that ran to its end came out.
pub enum Finish {
    Clean,
    Loss,
}

impl Finish {
    pub fn clean_if(is_clean: bool) -> Self {
        if is_clean { Self::Clean } else { Self::Loss }
    }
}
