//! A program's source files, read into memory so that the student's folder is never touched.

use std::path::{Path, PathBuf};

use super::find::{Chosen, has_main};
use super::ownership::belongs_to;
use crate::assignment::{CourseFile, MANIFEST};
use crate::error::{Error, Result};
use crate::files::{file_name, read_limited, stays_inside};
use crate::text::pattern;

pub const LARGEST: usize = 1_000_000;
const MOST_FILES: usize = 100;

#[derive(Clone, Default)]
pub struct Sources {
    pub files: Vec<SourceFile>,
}

#[derive(Clone)]
pub struct SourceFile {
    /// Its path in the build folder, which the compiler's messages show.
    pub name: String,
    pub bytes: Vec<u8>,
    /// Where it was read from, if it is the student's.
    pub path: Option<PathBuf>,
    /// Whether it goes to the compiler. The others are brought in by `#include`.
    pub compiled: bool,
    /// Its own name and the one that it should have had, if they differ.
    pub misnamed: Option<(String, String)>,
}

impl SourceFile {
    /// A file that is not one of those that the assignment asks for.
    pub(super) fn ours(name: &str, bytes: &[u8]) -> Self {
        Self {
            name: name.to_owned(),
            bytes: bytes.to_vec(),
            path: None,
            compiled: is_c(name),
            misnamed: None,
        }
    }
}

impl Sources {
    /// The first file's extension, if it is C or C++.
    pub(super) fn c_extension(&self) -> Option<&str> {
        let name = &self.files.iter().find(|file| file.compiled)?.name;
        name.rsplit('.').next().filter(|_| is_c(name))
    }

    pub(super) fn has_c(&self) -> bool {
        self.files.iter().any(|file| is_c(&file.name))
    }

    /// Adds the course's files, which replace any of the same names.
    pub(super) fn provide(&mut self, provided: &[CourseFile]) {
        self.files.retain(|file| provided.iter().all(|other| other.name != file.name));
        self.files.extend(provided.iter().map(|file| SourceFile::ours(&file.name, &file.bytes)));
    }

    /// A student who includes `util.h` means `util.c` to be built too, unless that is included itself.
    fn add_helpers(&mut self, first: &Chosen<'_>) -> Result<()> {
        let (Some(extension), Some(folder)) =
            (self.c_extension().map(str::to_owned), first.path.parent())
        else {
            return Ok(());
        };
        let (folder, base) =
            (Path::new(".").join(folder), Path::new(&self.files[0].name).with_file_name(""));
        let mut next = 0;
        while let Some(header) = self.files.get(next).filter(|_| next < MOST_FILES) {
            next += 1;
            let name = Path::new(&header.name).with_extension(&extension);
            let path = folder.join(name.strip_prefix(&base).unwrap_or(&name));
            let name = name.to_string_lossy().into_owned();
            let is_new =
                self.files.iter().all(|file| file.name != name) && !name.starts_with(['-', '@']);
            if is_header(&header.name)
                && is_new
                && is_own(&path, &folder, first.alone)
                && !has_main(&path)
            {
                self.files.push(SourceFile {
                    path: Some(path.clone()),
                    ..SourceFile::ours(&name, &read(&path)?)
                });
                self.add_included(
                    self.files.len() - 1,
                    path.parent().unwrap_or(&folder),
                    first.alone,
                )?;
            }
        }
        Ok(())
    }

    pub(super) fn read(chosen: &[Chosen<'_>]) -> Result<Self> {
        let mut sources = Self { files: Vec::new() };
        for &Chosen { path, wanted, .. } in chosen {
            let own = file_name(path);
            let wanted = wanted.unwrap_or(&own);
            let misnamed =
                (own != file_name(Path::new(wanted))).then(|| (own.clone(), wanted.to_owned()));
            // The compiler goes by the extension, and would take a leading - or @ as an option.
            let usable = Path::new(&own).extension() == Path::new(wanted).extension();
            let name = if misnamed.is_some() && usable { &own } else { wanted };
            let name =
                if name.starts_with(['-', '@']) { format!("./{name}") } else { name.to_owned() };
            let compiled = !is_header(&name);
            sources.files.push(SourceFile {
                name,
                bytes: read(path)?,
                path: Some(path.to_owned()),
                compiled,
                misnamed,
            });
        }
        for (index, Chosen { path, alone, .. }) in chosen.iter().enumerate() {
            let folder = path.parent().filter(|folder| *folder != Path::new(""));
            sources.add_included(index, folder.unwrap_or(Path::new(".")), *alone)?;
        }
        chosen.first().map_or(Ok(()), |first| sources.add_helpers(first))?;
        Ok(sources)
    }

    /// Adds the student's files that the file at `index`, which lies in `folder`, includes.
    fn add_included(&mut self, index: usize, folder: &Path, alone: bool) -> Result<()> {
        let include = pattern!(bytes: r#"(?-u)#\s*include\s*"(?:\./)?([^"\n]+)""#);
        let file = self.files[index].clone();
        for found in include.captures_iter(&file.bytes) {
            let included = String::from_utf8_lossy(&found[1]);
            let path = folder.join(&*included);
            let name =
                Path::new(&file.name).with_file_name(&*included).to_string_lossy().into_owned();
            let is_new = self.files.len() < MOST_FILES && self.files.iter().all(|f| f.name != name);
            if is_new && stays_inside(&included) && path.is_file() && is_own(&path, folder, alone) {
                self.files.push(SourceFile {
                    name,
                    bytes: read(&path)?,
                    path: Some(path.clone()),
                    compiled: false,
                    misnamed: None,
                });
                self.add_included(self.files.len() - 1, path.parent().unwrap_or(folder), alone)?;
            }
        }
        Ok(())
    }
}

/// Copying a file to the build folder lets the compiler read it. Beside a source that was named
/// `alone` there may lie anyone's files, so only headers and C files with no `main` are taken from
/// there. From an assignment's own folder, only the headers at its top are.
fn is_own(path: &Path, folder: &Path, alone: bool) -> bool {
    let real = path.canonicalize().map(|real| file_name(&real)).unwrap_or_default();
    let is_header = is_header(&real);
    belongs_to(path, folder)
        && if folder.join(MANIFEST).exists() {
            is_header && path.parent() == Some(folder) && !path.is_symlink()
        } else {
            !alone || is_header || is_c(&real) && !has_main(path)
        }
}

/// Whether this names a C or C++ file that can be compiled.
pub fn is_c(name: &str) -> bool {
    [".c", ".cc", ".cpp", ".cxx"].iter().any(|extension| name.ends_with(extension))
}

pub fn is_header(name: &str) -> bool {
    [".h", ".hh", ".hpp"].iter().any(|extension| name.ends_with(extension))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_limited(path, LARGEST).map_err(|why| {
        Error::unreadable(path, why)
            .help("check that this is the source file, and that you may read it")
    })
}
