//! A program's source files, read into memory so that the student's folder is never touched.

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::files::{file_name, read_limited, tidied};
use crate::language::{self, Language, Linking, ParseCache, Parsed, Source, is_unit};

pub(super) const LARGEST: usize = 1_000_000;

#[derive(Clone, Default, Hash)]
pub struct Sources {
    pub files: Vec<SourceFile>,
    /// Whether they are another program's, since this one's were not handed in.
    pub is_stand_in: bool,
    /// The folder within the build that the files' names start from. It is empty unless one of
    /// those leads upwards.
    pub base: PathBuf,
}

#[derive(Clone)]
pub struct SourceFile {
    /// Its path from the build's [base](Sources::base), which the compiler's messages show.
    pub name: String,
    pub bytes: Vec<u8>,
    /// Where it was read from, if it is the student's.
    pub path: Option<PathBuf>,
    /// The manifest's name for it, if it is one of the program's `sources`.
    pub wanted: Option<String>,
    /// Whether it goes to the compiler. The others are brought in by `#include`.
    pub compiled: bool,
    /// Whether it was taken only because it seems to be needed. A build that fails with it is tried
    /// without it.
    pub is_guess: bool,
    /// `None` if it is in no language that we know, as a Makefile is.
    pub parsed: Option<Arc<Parsed>>,
}

impl SourceFile {
    /// A file that nothing needs to look into.
    pub fn plain(name: &str, bytes: &[u8]) -> Self {
        Self {
            name: name.to_owned(),
            bytes: bytes.to_vec(),
            path: None,
            wanted: None,
            compiled: is_unit(name),
            is_guess: false,
            parsed: None,
        }
    }

    /// A file of a program in `language`.
    pub fn new(
        name: &str,
        bytes: &[u8],
        language: Option<&'static dyn Language>,
        cache: &ParseCache,
    ) -> Self {
        let own_language = language::of_file(name, bytes, language);
        Self { parsed: own_language.map(|it| cache.parse(it, bytes)), ..Self::plain(name, bytes) }
    }

    pub fn has_main(&self) -> bool {
        self.parsed.as_ref().is_some_and(|parsed| parsed.has_main())
    }

    /// What the student called it, without its folder.
    pub fn own_name(&self) -> String {
        file_name(self.path.as_deref().unwrap_or(self.name.as_ref()))
    }

    /// The name that it should have had, if it has another.
    pub fn misses_name(&self) -> Option<&str> {
        self.wanted.as_deref().filter(|wanted| file_name(wanted.as_ref()) != self.own_name())
    }

    /// How a report names it.
    pub fn shown_name(&self) -> String {
        let is_renamed = self.name.starts_with("../")
            || self
                .path
                .as_ref()
                .is_some_and(|path| !path.ends_with(self.name.trim_start_matches("./")));
        if is_renamed || self.misses_name().is_some() { self.own_name() } else { self.name.clone() }
    }
}

/// All that a build depends on. Where the file was read from is not.
impl Hash for SourceFile {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.name, &self.bytes, &self.wanted, self.own_name(), self.compiled, self.is_guess)
            .hash(state);
    }
}

impl Sources {
    pub fn of(files: Vec<SourceFile>) -> Self {
        Self { files, ..Self::default() }
    }

    /// Where `file` goes in the build folder. No compiler will take this for an option.
    pub fn path_in_build(&self, file: &SourceFile) -> String {
        let path = tidied(&self.base.join(&file.name)).to_string_lossy().into_owned();
        if looks_like_an_option(&path) { format!("./{path}") } else { path }
    }

    pub fn parsed(&self) -> impl Iterator<Item = &Parsed> {
        self.files.iter().filter_map(|file| file.parsed.as_deref())
    }

    /// Those that are in a linked language.
    pub fn linked(&self) -> impl Iterator<Item = (&'static dyn Linking, &Source)> {
        self.parsed().filter_map(|parsed| Some((parsed.language.linking()?, &parsed.source)))
    }

    /// Those that the program is made of. A recipe is given the student's other files too, such as
    /// a scratch file. Unless it `is_library`, the file that starts it is one, whatever its name.
    pub fn in_use(&self, is_library: bool) -> Vec<&SourceFile> {
        let mut used: Vec<_> = self.files.iter().filter(|file| file.wanted.is_some()).collect();
        if self.is_linked() || used.iter().all(|file| file.parsed.is_none()) {
            return self.files.iter().collect();
        }
        if !is_library && !used.iter().any(|file| file.has_main()) {
            used.extend(self.files.iter().filter(|file| file.has_main()));
        }
        self.with_imports(used, Parsed::imports)
    }

    /// `files`, and those that they bring in, directly or through each other.
    pub fn with_imports<'a>(
        &'a self,
        mut files: Vec<&'a SourceFile>,
        imports: impl Fn(&Parsed) -> Vec<String>,
    ) -> Vec<&'a SourceFile> {
        for next in 0.. {
            let Some(file) = files.get(next) else { break };
            let paths = file.parsed.as_deref().map(&imports).unwrap_or_default();
            let more = self.files.iter().filter(|other| {
                paths.iter().any(|path| Path::new(&other.name).ends_with(path))
                    && files.iter().all(|known| known.name != other.name)
            });
            files.append(&mut more.collect());
        }
        files
    }

    pub(super) fn has_path(&self, path: &Path) -> bool {
        self.files.iter().any(|file| file.path.as_deref().map(tidied) == Some(tidied(path)))
    }

    /// The extension of the first file that is compiled, if it is in a linked language.
    pub fn unit_extension(&self) -> Option<&str> {
        let name = &self.files.iter().find(|file| file.compiled)?.name;
        name.rsplit('.').next().filter(|_| is_unit(name))
    }

    pub fn is_linked(&self) -> bool {
        self.files.iter().any(|file| is_unit(&file.name))
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.files.iter().any(|file| file.name == name)
    }
}

pub(super) fn looks_like_an_option(name: &str) -> bool {
    name.starts_with(['-', '@'])
}

pub(super) fn read_source(path: &Path) -> Result<Vec<u8>> {
    read_limited(path, LARGEST).map_err(|why| {
        Error::unreadable(path, why)
            .help("check that this is the source file, and that you may read it")
    })
}

/// The file at `path`, in `language` if one is given and else in its own. `None` if it is no text
/// in a language that we know.
pub fn parse_file(
    path: &Path,
    language: Option<&'static dyn Language>,
    cache: &ParseCache,
) -> Option<Arc<Parsed>> {
    let bytes = read_limited(path, LARGEST).ok()?;
    let language = language.or_else(|| language::of_file(&file_name(path), &bytes, None))?;
    Some(cache.parse(language, &bytes)).filter(|parsed| parsed.is_text())
}
