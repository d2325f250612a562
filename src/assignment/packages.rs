//! What an assignment's programs need beyond their language.

use std::path::PathBuf;

use super::manifest::{self, Name};
use super::manifest_text::ManifestText;
use super::{CourseFile, Folder};
use crate::error::Result;
use crate::text::pattern;

#[derive(Default, Hash)]
pub struct Packages {
    /// As pip takes them, such as `numpy>=1.24`.
    pub pip: Vec<String>,
    /// The jars in the assignment's folder.
    pub own_jars: Vec<CourseFile>,
    /// Those that each machine must have.
    pub installed_jars: Vec<PathBuf>,
}

impl Packages {
    pub(super) fn new(
        stored: &manifest::Packages,
        file: &ManifestText,
        folder: &Folder,
    ) -> Result<Self> {
        let pip = stored.pip.iter().map(|name| requirement(name, file));
        let mut packages = Self { pip: pip.collect::<Result<_>>()?, ..Self::default() };
        for jar in &stored.jars {
            if jar.get_ref().contains(':') {
                let help = "give the path of a jar or of a folder of jars, such as lib/gson.jar";
                return Err(file
                    .error(jar, "a class path cannot hold a name with a colon")
                    .help(help));
            }
            if jar.get_ref().starts_with('/') {
                packages.installed_jars.push(jar.get_ref().into());
            } else {
                packages.own_jars.extend(file.course_files(std::slice::from_ref(jar), folder)?);
            }
        }
        Ok(packages)
    }
}

/// It goes into a file of requirements, where an option or an address would be obeyed.
fn requirement(written: &Name, file: &ManifestText) -> Result<String> {
    let plain = pattern!(r"^[A-Za-z0-9][\w.-]*(?:\[[\w, -]+\])? *(?:[<>=!~]=?[\w.*+!<>=~, ]+)?$");
    let text = written.get_ref().trim();
    if plain.is_match(text) {
        return Ok(text.to_owned());
    }
    Err(file
        .error(written, format!("`{text}` is not a package's name"))
        .help("write one such as numpy or pytest>=7"))
}
