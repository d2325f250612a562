//! Reading the chosen files, with the C and C++ files that they bring in.

use std::path::{Component, Path, PathBuf};

use super::find::{Chosen, Missing};
use super::named::Submission;
use super::ownership::belongs_to;
use super::sources::{SourceFile, Sources, looks_like_an_option, parse_file, read_source};
use super::units::next_needed;
use crate::assignment::{MANIFEST, Program};
use crate::error::Result;
use crate::files::{file_name, relative_to, stays_inside, tidied};
use crate::language::{Language, ParseCache, is_header, is_makefile, is_unit};

const MOST_FILES: usize = 100;

pub struct Reader<'a> {
    sources: Sources,
    language: Option<&'static dyn Language>,
    submission: &'a Submission,
    cache: &'a ParseCache,
}

impl<'a> Reader<'a> {
    /// Reads `chosen`, and what they include. `language` is the program's.
    pub fn new(
        chosen: &[Chosen<'_>],
        language: Option<&'static dyn Language>,
        submission: &'a Submission,
    ) -> Result<Self> {
        let mut reader =
            Self { sources: Sources::default(), language, submission, cache: &submission.cache };
        for file in chosen {
            reader.add_chosen(file)?;
        }
        for (index, Chosen { path, alone, .. }) in chosen.iter().enumerate() {
            reader.add_included(index, folder_of(path), *alone)?;
        }
        if let Some(first) = chosen.first() {
            reader.add_units_of_headers(first)?;
        }
        Ok(reader)
    }

    /// Adds the files that define what the others only declare, whatever they are called.
    pub fn add_needed_units(
        &mut self,
        program: &Program,
    ) -> Result<std::result::Result<(), Missing>> {
        while self.sources.files.len() < MOST_FILES {
            let path = match next_needed(&self.sources, program, self.submission) {
                Ok(Some(path)) => path,
                Ok(None) => break,
                Err(missing) => return Ok(Err(missing)),
            };
            let first = &self.sources.files[0];
            let way = relative_to(folder_of(first.path.as_deref().unwrap_or(path)), path);
            let name = tidied(&Path::new(&first.name).with_file_name(way));
            let file = SourceFile { is_guess: true, ..self.read(&name.to_string_lossy(), path)? };
            self.add_with_includes(file, folder_of(path), false)?;
        }
        Ok(Ok(()))
    }

    /// A name that leads upwards needs folders above the others, which are named as the student's are.
    pub fn finish(mut self) -> Sources {
        let ups = self.sources.files.iter().map(|file| {
            Path::new(&file.name).components().filter(|part| *part == Component::ParentDir).count()
        });
        if let (Some(depth @ 1..), Some(first)) = (ups.max(), self.sources.files.first()) {
            let own = tidied(first.path.as_deref().unwrap_or(Path::new("")));
            let above = own.ancestors().skip(Path::new(&first.name).components().count());
            let names = above.map_while(Path::file_name).chain(std::iter::repeat("src".as_ref()));
            let names: Vec<_> = names.take(depth).collect();
            self.sources.base = names.iter().rev().collect();
        }
        self.sources
    }

    fn read(&self, name: &str, path: &Path) -> Result<SourceFile> {
        let file = SourceFile::new(name, &read_source(path)?, self.language, self.cache);
        Ok(SourceFile { path: Some(path.to_owned()), ..file })
    }

    fn add_chosen(&mut self, chosen: &Chosen<'_>) -> Result<()> {
        let name = name_in_build(chosen);
        let mut file = self.read(&name, chosen.path)?;
        if file.parsed.is_none() && self.sources.files.is_empty() && !is_makefile(&name) {
            // The manifest's `language` speaks for a first source whose name does not.
            file.parsed = self.language.map(|language| self.cache.parse(language, &file.bytes));
        }
        file.wanted = chosen.wanted.map(str::to_owned);
        file.compiled = !is_header(&name);
        self.sources.files.push(file);
        Ok(())
    }

    /// Adds the student's files that the file at `index`, which lies in `folder`, includes.
    fn add_included(&mut self, index: usize, folder: &Path, alone: bool) -> Result<()> {
        let SourceFile { name: includer, parsed, .. } = self.sources.files[index].clone();
        let Some(parsed) = parsed.filter(|it| it.language.linking().is_some()) else {
            return Ok(());
        };
        for included in parsed.imports() {
            let name = tidied(&Path::new(&includer).with_file_name(&included));
            let name = name.to_string_lossy();
            if self.sources.files.len() >= MOST_FILES
                || self.sources.has(&name)
                || included.starts_with('/')
            {
                continue;
            }
            let beside = folder.join(&included);
            let is_beside =
                stays_inside(&included) && beside.is_file() && self.is_own(&beside, folder, alone);
            let found =
                if is_beside { Some(beside) } else { self.find_elsewhere(&included, folder) };
            let Some(path) = found else { continue };
            let mut file = self.read(&name, &path)?;
            file.compiled = false;
            file.is_guess = !is_beside || self.sources.files[index].is_guess;
            // Whatever it is called, the compiler reads it as part of the includer.
            file.parsed = Some(self.cache.parse(parsed.language, &file.bytes));
            self.add_with_includes(file, folder_of(&path), alone)?;
        }
        Ok(())
    }

    /// The submission's one file that a student's own compiler may have taken for `included`: through
    /// `..`, as Windows reads a path, or in a folder that an IDE searches.
    fn find_elsewhere(&self, included: &str, folder: &Path) -> Option<PathBuf> {
        let included = in_lower_case(included.replace('\\', "/").as_ref());
        let exact = tidied(&in_lower_case(folder).join(&included));
        let all = self.submission.own_paths();
        let mut found: Vec<_> = all.iter().filter(|path| in_lower_case(path) == exact).collect();
        if found.is_empty() && is_header(&file_name(&included)) {
            found.extend(all.iter().filter(|path| in_lower_case(path).ends_with(&included)));
        }
        if let [only] = found[..] { Some(only.to_path_buf()) } else { None }
    }

    fn add_with_includes(&mut self, file: SourceFile, folder: &Path, alone: bool) -> Result<()> {
        self.sources.files.push(file);
        self.add_included(self.sources.files.len() - 1, folder, alone)
    }

    /// A student who includes `util.h` means `util.c` to be built too, unless that is included itself.
    fn add_units_of_headers(&mut self, first: &Chosen<'_>) -> Result<()> {
        let Some(extension) = self.sources.unit_extension().map(str::to_owned) else {
            return Ok(());
        };
        let folder = Path::new(".").join(first.path.parent().unwrap_or(Path::new("")));
        let base = Path::new(&self.sources.files[0].name).with_file_name("");
        for next in 0..MOST_FILES {
            let Some(header) = self.sources.files.get(next) else { break };
            let name = Path::new(&header.name).with_extension(&extension);
            let path = folder.join(name.strip_prefix(&base).unwrap_or(&name));
            let name = name.to_string_lossy();
            if is_header(&header.name)
                && !self.sources.has(&name)
                && !self.sources.has_path(&path)
                && !looks_like_an_option(&name)
                && self.is_own(&path, &folder, first.alone)
                && !self.has_main(&path)
            {
                let file = SourceFile { is_guess: true, ..self.read(&name, &path)? };
                self.add_with_includes(file, path.parent().unwrap_or(&folder), first.alone)?;
            }
        }
        Ok(())
    }

    /// Copying a file to the build folder lets the compiler read it. Beside a source that was named
    /// `alone` there may lie anyone's files, so only headers and C files with no `main` are taken
    /// from there. From an assignment's own folder, only the headers at its top are.
    fn is_own(&self, path: &Path, folder: &Path, alone: bool) -> bool {
        let real = path.canonicalize().map(|real| file_name(&real)).unwrap_or_default();
        if !belongs_to(path, folder) {
            return false;
        }
        if folder.join(MANIFEST).exists() {
            return is_header(&real) && path.parent() == Some(folder) && !path.is_symlink();
        }
        !alone || is_header(&real) || is_unit(&real) && !self.has_main(path)
    }

    fn has_main(&self, path: &Path) -> bool {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        parse_file(&real, None, self.cache).is_some_and(|parsed| parsed.has_main())
    }
}

/// A misnamed file keeps its own name if it has the right extension, which the compiler goes by.
fn name_in_build(chosen: &Chosen<'_>) -> String {
    let own = file_name(chosen.path);
    let wanted = chosen.wanted.unwrap_or(&own);
    let keeps_own = own != file_name(wanted.as_ref())
        && Path::new(&own).extension() == Path::new(wanted).extension();
    let name = if keeps_own { &own } else { wanted };
    if looks_like_an_option(name) { format!("./{name}") } else { name.to_owned() }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

fn in_lower_case(path: &Path) -> PathBuf {
    tidied(path).to_string_lossy().to_lowercase().into()
}
