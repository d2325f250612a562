//! What a failed build's messages say of the machine, and of the linker.

use super::NotBuilt;
use crate::error::{Error, Result};
use crate::submission::SourceFile;
use crate::sys::FREE_SOME_SPACE;
use crate::text::{decode, pattern};

/// Makes an error of a build that failed for want of disk, memory or processes. A student's file can
/// have a compiler say anything, so words that are in one of `files` do not count.
pub fn check_machine(messages: &str, files: &[SourceFile]) -> Result<()> {
    let disk = pattern!(
        r"No space left on device|Disk quota exceeded|Input/output error|Read-only file system|terminated with signal 7"
    );
    let other = pattern!(
        r"Killed signal terminated program|Too many open files in system|fork: (?:retry: )?(?:Resource temporarily unavailable|Cannot allocate memory)|Cannot fork|unable to create native thread"
    );
    for (signs, help) in
        [(disk, FREE_SOME_SPACE), (other, "close some programs, or use fewer --jobs")]
    {
        let mut found = signs.find_iter(messages).map(|sign| sign.as_str());
        if let Some(sign) =
            found.find(|sign| files.iter().all(|file| !decode(&file.bytes).contains(sign)))
        {
            return Err(Error::harness(format!("this machine could not finish the build: {sign}"))
                .help(help));
        }
    }
    Ok(())
}

/// The libraries that a build command takes from the machine, such as `-lcs50`. One that is missing
/// is no fault of the student's. With `-L`, the command may make its own.
pub fn installed_libraries(command: &str) -> Vec<String> {
    let links_plainly = pattern!(r"^(?:cc|gcc|clang|[cg]\+\+|clang\+\+) [^;&|\n]*$");
    if !links_plainly.is_match(command) || command.contains(" -L") {
        return Vec::new();
    }
    let words = command.split_whitespace();
    words.filter(|word| pattern!(r"^-l\w+$").is_match(word)).map(str::to_owned).collect()
}

/// The line of a failed build's messages that says why. It is never a quoted line of source.
pub fn first_reason(messages: &str) -> &str {
    let mut lines = messages.lines().filter(|line| !line.starts_with(' '));
    let reason = lines.clone().find(|line| line.contains("error") || line.contains("cannot find"));
    reason.or(lines.next_back()).unwrap_or_default()
}

impl NotBuilt {
    /// Whether it asked for a header, a library, a package or a command that may yet be installed.
    pub fn may_lack_a_package(&self) -> bool {
        let signs = pattern!(
            r"No such file or directory|not found|cannot find -l|package \S+ does not exist|No module named"
        );
        matches!(self, Self::Rejected(messages) if signs.is_match(messages))
    }

    pub fn lacks_a_definition(&self) -> bool {
        self.undefined_uses() > 0
    }

    /// Whether it failed as `other` did, for want of definitions, and of fewer.
    pub fn lacks_less_than(&self, other: &Self) -> bool {
        (1..other.undefined_uses()).contains(&self.undefined_uses())
    }

    fn undefined_uses(&self) -> usize {
        let Self::Rejected(messages) = self else { return 0 };
        pattern!(r"undefined reference|[Uu]ndefined symbol").find_iter(messages).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_disk_is_the_machines_fault_unless_the_student_wrote_the_words() {
        let messages = "a.c:9:1: fatal error: error writing to a.s: No space left on device";
        assert!(check_machine(messages, &[SourceFile::plain("a.c", b"int x;")]).is_err());
        let forged = SourceFile::plain("a.c", b"#error No space left on device");
        assert!(check_machine(messages, &[forged]).is_ok());
    }
}
