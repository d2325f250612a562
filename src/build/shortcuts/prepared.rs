//! A file that a tool makes from our own text, taken from the cache if it is there.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use crate::build::tool::run_tool;
use crate::cache::Cache;
use crate::dialogue::Outcome;
use crate::fingerprint::Fingerprint;
use crate::sys::{Launcher, MEGABYTE, Scratch, Tool, set_mode};

/// Where the tool may list the files that it read, as `gcc -MD` does.
pub const INPUTS: &str = "inputs.d";
/// With less free than this, the space is left to the students' programs.
const LEAST_SPACE: u64 = 1024 * MEGABYTE;

pub struct Preparation<'a> {
    pub tool: &'a Tool,
    pub arguments: Vec<String>,
    /// The name and the content of the one file that it is given.
    pub source: (&'a str, &'a [u8]),
    /// The names of the files that it makes.
    pub products: &'a [&'a str],
}

impl Preparation<'_> {
    /// A folder that holds the source and the products. Only the sandbox keeps a student's code from
    /// writing there, so without that there is none.
    pub fn folder(&self, launcher: &Launcher) -> Option<PathBuf> {
        launcher.protections.is_complete().then_some(())?;
        let key = Fingerprint::of(&(&self.tool.path, &self.arguments, self.source));
        launcher.shared_folders().get_or_make(key, || self.fetch_or_make(key, launcher))
    }

    fn fetch_or_make(&self, key: Fingerprint, launcher: &Launcher) -> Option<Scratch> {
        let cache = Cache::open().filter(|_| launcher.free_space() > LEAST_SPACE)?;
        let folder = launcher.new_folder().ok()?;
        folder.put(self.source.0, self.source.1).ok()?;
        let products = self
            .products
            .iter()
            .map(|name| (Fingerprint::of(&(key, name)), folder.path().join(name)));
        let products: Vec<_> = products.collect();
        if !products.iter().all(|(key, product)| cache.fetch(*key, product).is_some()) {
            products.iter().for_each(|(_, product)| drop(fs::remove_file(product)));
            let inputs = self.make(&folder, launcher)?;
            for (key, product) in &products {
                cache.store(*key, product, inputs.clone());
            }
        }
        products.iter().try_for_each(|(_, product)| set_mode(product, 0o444)).ok()?;
        Some(folder)
    }

    /// Gives the files that it read. A warning would have been among a build's messages, so a tool
    /// that says anything has failed.
    fn make(&self, folder: &Scratch, launcher: &Launcher) -> Option<Vec<PathBuf>> {
        let Tool { path, access, .. } = self.tool;
        let arguments = self.arguments.iter().map(OsString::from);
        let command: Vec<_> = [path.into()].into_iter().chain(arguments).collect();
        let (outcome, said) = run_tool(&command, access, folder.path(), launcher).ok()?;
        (outcome == Outcome::Exited(0) && said.is_empty()).then_some(())?;
        let listed = fs::read_to_string(folder.path().join(INPUTS)).unwrap_or_default();
        let headers = listed.split_whitespace().filter(|word| word.starts_with('/'));
        Some(headers.map(PathBuf::from).chain([path.clone()]).collect())
    }
}
