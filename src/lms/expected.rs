//! The file names that an assignment asks for, and undoing Canvas's changes to them.

use super::item::{Item, extension, file_name};
use super::unpack::Tree;
use crate::assignment::Assignment;
use crate::error::Result;
use crate::text::pattern;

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

    /// Canvas calls a second upload of `main.c` `main-1.c`. Since `part-1.c` can be a real name, a
    /// suffix goes only if the shorter name is asked for, and the longer one is not.
    pub fn undo_renaming(
        &self,
        tree: &mut Tree,
        uploads: &[Item],
    ) -> std::result::Result<(), String> {
        let renamed: Vec<_> = uploads
            .iter()
            .filter_map(|item| Some((&item.path, without_suffix(&item.path)?)))
            .collect();
        for (given, original) in &renamed {
            let has_rival = tree.contains_key(original)
                || renamed.iter().any(|(other, its)| other != given && its == original);
            if has_rival && self.called(original).is_some() && self.called(given).is_none() {
                return Err(format!(
                    "It holds more than one upload of {original}, such as {given}. Keep one."
                ));
            }
            if !has_rival
                && self.is_meant(given, original, tree)
                && let Some(bytes) = tree.remove(*given)
            {
                tree.insert(original.clone(), bytes);
            }
        }
        Ok(())
    }

    fn is_meant(&self, given: &str, original: &str, tree: &Tree) -> bool {
        let is_mentioned = |name: &str| {
            let mut others = tree.iter().filter(|(path, _)| *path != given);
            self.manifest.contains(name)
                || others.any(|(_, bytes)| {
                    str::from_utf8(bytes).map_or_else(
                        |_| !bytes.contains(&0) && String::from_utf8_lossy(bytes).contains(name),
                        |text| text.contains(name),
                    )
                })
        };
        // An `import` or a makefile names a file without its extension.
        let stem = original.split('.').next().unwrap_or(original);
        self.called(given).is_none()
            && (self.called(original).is_some()
                || original.eq_ignore_ascii_case("makefile")
                || is_mentioned(stem) && !is_mentioned(given))
    }
}

fn without_suffix(name: &str) -> Option<String> {
    let suffixed =
        pattern!(r"^([^/]+?)-(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9]+)((?:\.\w+)*)$");
    let (_, [stem, extensions]) = suffixed.captures(name)?.extract();
    Some(format!("{stem}{extensions}"))
}
