//! The manifest's text: parsing it, and errors that point into it.

use std::collections::BTreeSet;

use serde::Deserialize;
use toml::Spanned;

use super::manifest::{FORMAT, Manifest, Name};
use super::{CourseFile, Folder, MANIFEST};
use crate::error::{Error, Result, suggest};
use crate::files::stays_inside;
use crate::text::{as_on_unix, line_around, line_number, quote};

const LARGEST: usize = 1_000_000;
const LARGEST_COURSE_FILE: usize = 100_000_000;

pub struct ManifestText {
    file: String,
    text: String,
}

impl ManifestText {
    pub fn read(folder: &Folder) -> Result<Self> {
        let file = folder.show(MANIFEST);
        let bytes = folder.read(MANIFEST, LARGEST)?;
        let text = str::from_utf8(&bytes).map_err(|error| {
            let line = line_number(&bytes, error.valid_up_to());
            Error::input("this file is not UTF-8").help("save it as UTF-8").at(&file, line)
        })?;
        Ok(Self { text: as_on_unix(text.as_bytes()), file })
    }

    pub fn parse(&self) -> Result<Manifest> {
        /// A later format may hold anything, so its version is read before the rest.
        #[derive(Deserialize)]
        struct Version {
            format: Option<Spanned<i64>>,
        }
        let version: Version = toml::from_str(&self.text).map_err(|error| self.explain(&error))?;
        match version.format {
            None => Err(self
                .error_at(0, "the format version is missing")
                .help(format!("make this the first line: format = {FORMAT}"))),
            Some(format) if *format.get_ref() != FORMAT => Err(self
                .error(&format, format!("this exerciser does not know format {}", format.get_ref()))
                .help(format!("it reads format {FORMAT}; a later format needs a newer exerciser"))),
            Some(_) => toml::from_str(&self.text).map_err(|error| self.explain(&error)),
        }
    }

    pub fn table(&self) -> Result<toml::Table> {
        self.text.parse().map_err(|error| self.explain(&error))
    }

    pub fn error<T>(&self, place: &Spanned<T>, message: impl Into<String>) -> Error {
        self.error_at(place.span().start, message)
    }

    pub fn error_at(&self, offset: usize, message: impl Into<String>) -> Error {
        Error::input(message).at(&self.file, line_number(self.text.as_bytes(), offset))
    }

    pub fn locate<T>(&self, place: &Spanned<T>) -> (String, usize) {
        (self.file.clone(), line_number(self.text.as_bytes(), place.span().start))
    }

    /// The path that `name` gives, which must lie within a folder.
    pub fn inner_path(&self, name: &Name) -> Result<String> {
        let path = name.get_ref().trim_start_matches("./").trim_end_matches('/');
        if stays_inside(path) {
            return Ok(path.to_owned());
        }
        Err(self
            .error(name, format!("`{}` is not a path inside the folder", name.get_ref()))
            .help("write a relative path without .."))
    }

    pub fn course_file(&self, name: &Name, folder: &Folder) -> Result<CourseFile> {
        let path = self.inner_path(name)?;
        let own_name = path.rsplit('/').next().unwrap_or_default().to_owned();
        self.read_course_file(name, path, own_name, folder)
    }

    /// A file is copied under its own name, and a folder as what it holds.
    pub fn course_files(&self, names: &[Name], folder: &Folder) -> Result<Vec<CourseFile>> {
        let mut files = Vec::new();
        for name in names {
            let path = self.inner_path(name)?;
            let mut within = folder.list(&path)?;
            let is_folder = matches!(folder, Folder::Disk(top) if top.join(&path).is_dir());
            if within.is_empty() && !is_folder {
                files.push(self.course_file(name, folder)?);
            }
            within.sort();
            for inner in within {
                files.push(self.read_course_file(
                    name,
                    format!("{path}/{inner}"),
                    inner,
                    folder,
                )?);
            }
        }
        Ok(files)
    }

    fn read_course_file(
        &self,
        place: &Name,
        path: String,
        name: String,
        folder: &Folder,
    ) -> Result<CourseFile> {
        let bytes = folder.read(&path, LARGEST_COURSE_FILE).map_err(|error| {
            self.error(place, error.message).help("name a file in the assignment's folder")
        })?;
        Ok(CourseFile { path, name, bytes: bytes.into_owned() })
    }

    /// The index of the program called `name`, or else of the first.
    pub fn program(&self, name: Option<&Name>, manifest: &Manifest) -> Result<usize> {
        let names = manifest.programs.iter().map(|program| program.name.get_ref().as_str());
        name.map_or(Ok(0), |name| self.find(name, "program", names))
    }

    /// The position of `name` among the names of `what`.
    pub fn find<'a>(
        &self,
        name: &Name,
        what: &str,
        valid: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<usize> {
        let wanted = name.get_ref();
        valid.clone().position(|other| other == wanted).ok_or_else(|| {
            self.error(name, format!("there is no {what} called `{wanted}`"))
                .help(suggest(wanted, valid))
        })
    }

    /// Refuses an empty name, and one that is used twice.
    pub fn check_distinct<'a>(
        &self,
        what: &str,
        names: impl Iterator<Item = &'a Name>,
    ) -> Result<()> {
        let mut seen = BTreeSet::new();
        for name in names {
            let text = name.get_ref();
            if text.trim().is_empty() {
                return Err(self
                    .error(name, format!("this {what} has no name"))
                    .help("give it one"));
            }
            if !seen.insert(text) {
                let error = self.error(name, format!("there is already a {what} called `{text}`"));
                return Err(error.help("give each its own name"));
            }
        }
        Ok(())
    }

    fn explain(&self, error: &toml::de::Error) -> Error {
        let at = error.span().map_or(0, |span| span.start);
        // serde says: unknown field `a`, expected one of `b`, `c`
        let message = error.message();
        let mut names = message.split('`').skip(1).step_by(2);
        let what = match message.split(' ').take(2).collect::<Vec<_>>()[..] {
            ["unknown", "field"] => "key",
            ["unknown", "variant"] => "name",
            ["missing", "field"] => {
                let key = names.next().unwrap_or_default();
                let error = self.error_at(at, format!("the key `{key}` is missing"));
                return error.help(format!("add `{key} = ...` below this line"));
            }
            _ => {
                let line = &self.text[line_around(&self.text, at.min(self.text.len()))];
                let message = message.replace("f64", "a number").replace("i64", "a whole number");
                return self.error_at(at, message).help(format!("mend {}", quote(line)));
            }
        };
        let name = names.next().unwrap_or_default();
        self.error_at(at, format!("unknown {what} `{name}`")).help(suggest(name, names))
    }
}
