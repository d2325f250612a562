//! Reading the chosen files, with the C and C++ files that they bring in.

use std::path::Path;

use super::find::Chosen;
use super::ownership::belongs_to;
use super::sources::{SourceFile, Sources, parse_file, read_source};
use crate::assignment::MANIFEST;
use crate::error::Result;
use crate::files::{file_name, stays_inside};
use crate::language::{Language, ParseCache, is_c_unit, is_header, is_makefile};

const MOST_FILES: usize = 100;

/// `language` is the program's.
pub fn read_with_includes(
    chosen: &[Chosen<'_>],
    language: Option<&'static dyn Language>,
    cache: &ParseCache,
) -> Result<Sources> {
    let mut reader = Reader { sources: Sources::default(), language, cache };
    for file in chosen {
        reader.add_chosen(file)?;
    }
    for (index, Chosen { path, alone, .. }) in chosen.iter().enumerate() {
        let folder = path.parent().filter(|folder| *folder != Path::new(""));
        reader.add_included(index, folder.unwrap_or(Path::new(".")), *alone)?;
    }
    if let Some(first) = chosen.first() {
        reader.add_units_of_headers(first)?;
    }
    Ok(reader.sources)
}

struct Reader<'a> {
    sources: Sources,
    language: Option<&'static dyn Language>,
    cache: &'a ParseCache,
}

impl Reader<'_> {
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
        let Some(parsed) = parsed.filter(|it| it.language.is_c_family()) else { return Ok(()) };
        for included in parsed.imports() {
            let path = folder.join(&included);
            let name =
                Path::new(&includer).with_file_name(&included).to_string_lossy().into_owned();
            let is_new = self.sources.files.len() < MOST_FILES && !self.sources.has(&name);
            if is_new
                && stays_inside(&included)
                && path.is_file()
                && self.is_own(&path, folder, alone)
            {
                let mut file = SourceFile { compiled: false, ..self.read(&name, &path)? };
                // Whatever it is called, the compiler reads it as part of the includer.
                file.parsed = Some(self.cache.parse(parsed.language, &file.bytes));
                self.add_with_includes(file, path.parent().unwrap_or(folder), alone)?;
            }
        }
        Ok(())
    }

    fn add_with_includes(&mut self, file: SourceFile, folder: &Path, alone: bool) -> Result<()> {
        self.sources.files.push(file);
        self.add_included(self.sources.files.len() - 1, folder, alone)
    }

    /// A student who includes `util.h` means `util.c` to be built too, unless that is included itself.
    fn add_units_of_headers(&mut self, first: &Chosen<'_>) -> Result<()> {
        let Some(extension) = self.sources.c_extension().map(str::to_owned) else { return Ok(()) };
        let folder = Path::new(".").join(first.path.parent().unwrap_or(Path::new("")));
        let base = Path::new(&self.sources.files[0].name).with_file_name("");
        for next in 0..MOST_FILES {
            let Some(header) = self.sources.files.get(next) else { break };
            let name = Path::new(&header.name).with_extension(&extension);
            let path = folder.join(name.strip_prefix(&base).unwrap_or(&name));
            let name = name.to_string_lossy();
            if is_header(&header.name)
                && !self.sources.has(&name)
                && !looks_like_an_option(&name)
                && self.is_own(&path, &folder, first.alone)
                && !self.has_main(&path)
            {
                let file = self.read(&name, &path)?;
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
        !alone || is_header(&real) || is_c_unit(&real) && !self.has_main(path)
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

fn looks_like_an_option(name: &str) -> bool {
    name.starts_with(['-', '@'])
}
