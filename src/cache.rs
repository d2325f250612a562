//! Files that spare work, kept between runs in the user's cache folder. None of them holds
//! anything of a student's, and one that is missing, stale or damaged is only made again.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::files::{self, entries, read_limited, users_folder};
use crate::fingerprint::Fingerprint;

/// In bytes. Past this, the files that were used longest ago are deleted.
const ROOM: u64 = 500_000_000;
const LARGEST_LABEL: usize = 1_000_000;

pub struct Cache {
    folder: PathBuf,
}

/// It lies beside a cached file, and says when that can be trusted.
#[derive(Serialize, Deserialize)]
struct Label {
    digest: [u8; 32],
    /// What the file was made from, such as a compiler and its headers.
    inputs: Vec<(PathBuf, Option<Version>)>,
}

/// A file's size, and when it was changed.
type Version = (u64, SystemTime);

impl Cache {
    /// `None` if there is no folder that can be written.
    pub fn open() -> Option<Self> {
        let folder = users_folder("XDG_CACHE_HOME", ".cache")?;
        fs::create_dir_all(&folder).ok()?;
        rustix::fs::access(&folder, rustix::fs::Access::WRITE_OK).ok()?;
        Some(Self { folder })
    }

    /// Copies the file for `key` to `copy`. `None` if there is none that can be trusted.
    pub fn fetch(&self, key: Fingerprint, copy: &Path) -> Option<()> {
        let file = self.folder.join(key.to_hex());
        let label = read_limited(&label_of(&file), LARGEST_LABEL).ok()?;
        let label: Label = serde_json::from_slice(&label).ok()?;
        label.inputs.iter().all(|(input, version)| version_of(input) == *version).then_some(())?;
        let mut original = File::open(&file).ok()?;
        io::copy(&mut original, &mut File::create(copy).ok()?).ok()?;
        for used in [&file, &label_of(&file)] {
            let _ = File::open(used).and_then(|used| used.set_modified(SystemTime::now()));
        }
        (digest_of(copy)? == label.digest).then_some(())
    }

    pub fn store(&self, key: Fingerprint, made: &Path, inputs: Vec<PathBuf>) -> Option<()> {
        let file = self.folder.join(key.to_hex());
        let inputs = inputs.into_iter().map(|input| (input.clone(), version_of(&input))).collect();
        let label = serde_json::to_vec(&Label { digest: digest_of(made)?, inputs }).ok()?;
        self.shrink_to(ROOM.checked_sub(version_of(made)?.0 + label.len() as u64)?);
        files::replace_with(&file, |draft| io::copy(&mut File::open(made)?, draft).map(drop))
            .ok()?;
        files::replace(&label_of(&file), &label).ok()
    }

    pub fn read(&self, key: Fingerprint) -> Option<Vec<u8>> {
        let copy = tempfile::NamedTempFile::new().ok()?;
        self.fetch(key, copy.path()).and_then(|()| fs::read(copy.path()).ok())
    }

    pub fn write(&self, key: Fingerprint, bytes: &[u8], inputs: Vec<PathBuf>) -> Option<()> {
        let made = tempfile::NamedTempFile::new().ok()?;
        fs::write(made.path(), bytes).ok()?;
        self.store(key, made.path(), inputs)
    }

    fn shrink_to(&self, most: u64) {
        let paths = entries(&self.folder).map(|entry| entry.path());
        let mut files: Vec<_> = paths.filter_map(|path| Some((version_of(&path)?, path))).collect();
        files.sort_by_key(|((_, used), _)| *used);
        let mut total = 0;
        for ((size, _), path) in files.iter().rev() {
            total += size;
            if total > most {
                let _ = fs::remove_file(path);
            }
        }
    }
}

fn label_of(file: &Path) -> PathBuf {
    file.with_extension("json")
}

fn version_of(file: &Path) -> Option<Version> {
    let metadata = file.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

fn digest_of(file: &Path) -> Option<[u8; 32]> {
    Some(blake3::Hasher::new().update_reader(File::open(file).ok()?).ok()?.finalize().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_trusted_only_while_it_and_its_inputs_are_unchanged() {
        let folder = tempfile::tempdir().unwrap();
        let [made, input, copy] = ["made", "input", "copy"].map(|name| folder.path().join(name));
        let cache = Cache { folder: folder.path().join("cache") };
        let key = Fingerprint::of(&1);
        fs::write(&made, "object").unwrap();
        for spoilt in [input.clone(), cache.folder.join(key.to_hex())] {
            cache.store(key, &made, vec![input.clone()]).unwrap();
            assert_eq!(cache.fetch(key, &copy), Some(()));
            assert_eq!(fs::read(&copy).unwrap(), b"object");
            fs::write(spoilt, "objecT").unwrap();
            assert_eq!(cache.fetch(key, &copy), None);
        }
    }

    #[test]
    fn the_files_that_were_used_longest_ago_make_room() {
        let folder = tempfile::tempdir().unwrap();
        for (name, age) in [("old", 9), ("new", 1), ("middle", 5)] {
            let file = File::create(folder.path().join(name)).unwrap();
            file.set_len(10).unwrap();
            file.set_modified(SystemTime::now() - std::time::Duration::from_secs(age)).unwrap();
        }
        Cache { folder: folder.path().into() }.shrink_to(25);
        let left = ["old", "middle", "new"].map(|name| folder.path().join(name).exists());
        assert_eq!(left, [false, true, true]);
    }
}
