//! The file names that an assignment asks for.

use super::item::{extension, file_name};
use crate::assignment::Assignment;
use crate::error::Result;

pub struct Expected {
    /// The assignment's name.
    pub name: String,
    /// Every program's, in order.
    pub sources: Vec<String>,
    /// Its recipes may name files that `sources` does not.
    manifest: String,
}

impl Expected {
    pub fn new(assignment: &Assignment) -> Result<Self> {
        Ok(Self {
            name: assignment.name.clone(),
            sources: assignment.programs.iter().flat_map(|it| it.sources.clone()).collect(),
            manifest: assignment.manifest()?.to_string(),
        })
    }

    pub fn has(&self, path: &str) -> bool {
        self.sources.iter().any(|source| source == path)
    }

    /// The source with this file name, in any letter case.
    pub fn called(&self, name: &str) -> Option<&String> {
        self.sources.iter().find(|source| file_name(source).eq_ignore_ascii_case(name))
    }

    pub fn has_extension_of(&self, path: &str) -> bool {
        self.sources.iter().any(|source| extension(source) == extension(path))
    }

    pub fn manifest_mentions(&self, name: &str) -> bool {
        self.manifest.contains(name)
    }
}
