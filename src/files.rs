//! Reading and writing files that someone else chose.

use std::fs::{self, DirEntry, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{Cannot, Error, Result};

/// Files, by their paths within a folder.
pub type Files = Vec<(String, Vec<u8>)>;

/// How the name of a file starts while it is being written.
pub const DRAFT: &str = ".exerciser-draft-";

/// Reads a regular file of at most `limit` bytes. A FIFO or a device is refused, not waited for.
pub fn read_limited(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let file = open_regular(path)?;
    if file.metadata()?.len() > limit as u64 {
        let why = format!("it is over the limit of {limit} bytes");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, why));
    }
    read_up_to(file, limit)
}

/// Reads the first `limit` bytes of a regular file.
pub fn read_start(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    read_up_to(open_regular(path)?, limit)
}

/// Every regular file below `folder`, by its path within it, in order.
pub fn read_all(folder: &Path) -> Result<Files> {
    let found = WalkDir::new(folder)
        .min_depth(1)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    let mut files = Files::new();
    for entry in found {
        let path = entry.path();
        let name = path.strip_prefix(folder).unwrap_or(path).to_string_lossy().into_owned();
        let bytes =
            read_limited(path, 100_000_000).cannot(format_args!("read {}", path.display()))?;
        files.push((name, bytes));
    }
    files.sort();
    Ok(files)
}

/// Marks folders keep these, so the way that it is worked out must never change.
pub fn checksum(files: &Files) -> String {
    let mut hasher = blake3::Hasher::new();
    let parts = files.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]);
    for part in [&[][..]].into_iter().chain(parts) {
        hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
    }
    hasher.finalize().to_hex()[..32].to_owned()
}

fn open_regular(path: &Path) -> io::Result<File> {
    let file = File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path)?;
    if file.metadata()?.is_file() {
        Ok(file)
    } else {
        Err(io::Error::other("it is not a regular file"))
    }
}

fn read_up_to(file: File, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(limit as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Writes a file, and makes the folders above it.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let folders = path.parent().map_or(Ok(()), fs::create_dir_all);
    folders.and_then(|()| fs::write(path, bytes)).cannot(format_args!("write {}", path.display()))
}

/// Writes a file whole or not at all, so that no reader and no crash ever sees a part of it.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_with(path, |file| file.write_all(bytes))
}

/// [`replace`], for a file that cannot be made again. It is on disk when this returns.
pub fn replace_durably(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_with(path, |draft| {
        draft
            .write_all(bytes)
            .and_then(|()| draft.flush())
            .and_then(|()| draft.get_ref().sync_all())
    })?;
    File::open(folder_of(path))
        .and_then(|folder| folder.sync_all())
        .cannot(format_args!("write {}", path.display()))
}

/// [`replace`], for a file that is too large to hold in memory.
pub fn replace_with(
    path: &Path,
    fill: impl FnOnce(&mut io::BufWriter<&File>) -> io::Result<()>,
) -> Result<()> {
    write_draft_and_rename(path, fill).cannot(format_args!("write {}", path.display()))
}

fn write_draft_and_rename(
    path: &Path,
    fill: impl FnOnce(&mut io::BufWriter<&File>) -> io::Result<()>,
) -> io::Result<()> {
    let folder = folder_of(path);
    fs::create_dir_all(&folder)?;
    let mode =
        fs::metadata(path).map_or(fs::Permissions::from_mode(0o666), |old| old.permissions());
    let draft = tempfile::Builder::new().prefix(DRAFT).permissions(mode).tempfile_in(&folder)?;
    let mut buffered = io::BufWriter::new(draft.as_file());
    fill(&mut buffered).and_then(|()| buffered.flush())?;
    drop(buffered);
    draft.persist(path).map(drop).map_err(io::Error::from)
}

/// Ours within the folder that this variable names, or else within `usual` in the user's home.
pub fn users_folder(variable: &str, usual: &str) -> Option<PathBuf> {
    let chosen = std::env::var_os(variable).map(PathBuf::from).filter(|it| it.is_absolute());
    Some(chosen.or_else(|| Some(std::env::home_dir()?.join(usual)))?.join("exerciser"))
}

/// The parent of a bare name is the empty path, which cannot be opened.
fn folder_of(path: &Path) -> PathBuf {
    Path::new(".").join(path.parent().unwrap_or(Path::new("")))
}

/// Writes each file by its path within `folder`. It never overwrites: if one of them exists, none
/// is written.
pub fn write_all_new(folder: &Path, files: &[(String, Vec<u8>)]) -> Result<()> {
    let paths = files.iter().map(|(name, _)| folder.join(name));
    let not_a_folder = Some(folder.to_owned()).filter(|folder| folder.exists() && !folder.is_dir());
    if let Some(taken) =
        not_a_folder.into_iter().chain(paths).find(|path| path.symlink_metadata().is_ok())
    {
        return Err(Error::input(format!(
            "{} already exists, and nothing was written",
            taken.display()
        ))
        .help("name a new folder, or move that away"));
    }
    files.iter().try_for_each(|(name, bytes)| write(&folder.join(name), bytes))
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// What `folder` holds, which is nothing if it cannot be read.
pub fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

/// Whether `folder` exists and has an entry.
pub fn holds_anything(folder: &Path) -> bool {
    folder.read_dir().is_ok_and(|mut entries| entries.next().is_some())
}

/// Whether `name` is a relative path that cannot climb out of its folder.
pub fn stays_inside(name: &str) -> bool {
    let mut parts = Path::new(name).components().peekable();
    parts.peek().is_some() && parts.all(|part| matches!(part, Component::Normal(_)))
}

/// `path` without its `.`, and with each `..` taking away the name before it. No link is followed.
pub fn tidied(path: &Path) -> PathBuf {
    let mut parts = Vec::new();
    for part in path.components() {
        match (part, parts.last()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.iter().collect()
}

/// The way to `path` from `folder`.
pub fn relative_to(folder: &Path, path: &Path) -> PathBuf {
    let [folder, path] =
        [folder, path].map(|it| tidied(&std::path::absolute(it).unwrap_or_default()));
    let shared = folder.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(path.components().skip(shared)).collect()
}

/// Whether `path` exists and, with every link followed, lies in `folder`.
pub fn really_lies_in(path: &Path, folder: &Path) -> bool {
    let Ok(path) = path.canonicalize() else { return false };
    let Ok(folder) = folder.canonicalize() else { return false };
    path.starts_with(folder)
}
