//! How much one student may hand in. docs/downloads.md states these figures.

use std::io::Read;

use crate::text::thousands;

/// A sentence that says why a student's work is not marked. They may read it, so it names nobody
/// else.
pub type Refusal = String;

pub const MOST_BYTES: usize = 50_000_000;
pub const MOST_FILES: usize = 2000;
pub const DEEPEST_ARCHIVE: usize = 3;
pub const LONGEST_NAME: usize = 255;
pub const LONGEST_PATH: usize = 700;
/// A tar cannot be skipped through, so even what is left out of it takes time.
const MOST_TAR_BYTES: u64 = 200_000_000;

/// What is left of one student's limits.
#[derive(Clone)]
pub struct Allowance {
    pub bytes: usize,
    files: usize,
    pub tar_bytes: u64,
}

impl Allowance {
    pub fn new() -> Self {
        Self { bytes: MOST_BYTES, files: MOST_FILES, tar_bytes: MOST_TAR_BYTES }
    }

    pub fn spend_files(&mut self, files: usize) -> Result<(), Refusal> {
        self.files = self.files.checked_sub(files).ok_or_else(|| {
            let most = thousands(MOST_FILES);
            format!("It is over the limit of {most} files. Hand in only the sources.")
        })?;
        Ok(())
    }

    pub fn spend_bytes(&mut self, bytes: usize) -> Result<(), Refusal> {
        self.bytes = self.bytes.checked_sub(bytes).ok_or_else(too_large)?;
        Ok(())
    }
}

pub fn too_large() -> Refusal {
    let most = MOST_BYTES / 1_000_000;
    format!("It is over the limit of {most} MB when unpacked. Hand in only the sources.")
}

/// Stops one byte past `limit`, which shows that there is too much whatever size was claimed.
pub fn read_just_past(reader: impl Read, limit: usize) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_student_may_have_2000_files() {
        let mut allowance = Allowance::new();
        assert_eq!(allowance.spend_files(2000), Ok(()));
        assert_eq!(
            allowance.spend_files(1).unwrap_err(),
            "It is over the limit of 2,000 files. Hand in only the sources."
        );
    }

    #[test]
    fn a_student_may_have_50_megabytes() {
        let mut allowance = Allowance::new();
        assert_eq!(allowance.spend_bytes(50_000_000), Ok(()));
        assert_eq!(
            allowance.spend_bytes(1).unwrap_err(),
            "It is over the limit of 50 MB when unpacked. Hand in only the sources."
        );
    }

    #[test]
    fn reading_stops_one_byte_past_the_limit() {
        assert_eq!(read_just_past(&b"abcdef"[..], 3).unwrap(), b"abcd");
        assert_eq!(read_just_past(&b"abc"[..], 3).unwrap(), b"abc");
    }
}
