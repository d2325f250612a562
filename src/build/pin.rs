//! Pinning `rand()`, so that marks repeat and a failure replays.
//!
//! The pin is linked in when there is source, since preloading misses static binaries and aborts
//! AddressSanitizer. A dynamically linked binary has it preloaded.

use std::ffi::OsString;
use std::fs::File;
use std::path::Path;

use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSymbol, ReadCache};
use regex::bytes::Regex;

use super::{Executable, SourceFile, Sources, compiler};
use crate::assignment::Build;
use crate::error::Result;
use crate::sys::{Launcher, find_program};
use crate::text::pattern;

/// The functions that pin.c replaces.
const PINNED: &str = "s?rand|rand_r|s?random|[dlms]rand48|arc4random|arc4random_uniform";
/// Randomness that is out of its reach.
const ENTROPY: &str =
    "getrandom|getentropy|arc4random_buf|urandom|random_device|mt19937|default_random_engine";
/// What a generator of the student's own would be seeded from.
const CLOCKS: &str = "time|clock|clock_gettime|gettimeofday|getpid";

pub fn source() -> SourceFile {
    SourceFile::ours("exerciser-pin.c", include_bytes!("pin.c"))
}

/// Whether the pin is the only source of chance that these files name.
pub fn holds_for(sources: &Sources) -> bool {
    let names = |pattern: &Regex| sources.files.iter().any(|file| pattern.is_match(&file.bytes));
    let pinned = names(pattern!(bytes: &format!(r"(?-u)\b(?:{PINNED})\s*\(")));
    let entropy = names(pattern!(bytes: &format!(r"(?-u)\b(?:{ENTROPY})")));
    let clock = names(pattern!(bytes: &format!(r"(?-u)\b(?:{CLOCKS})\s*\(")));
    !entropy && (pinned || !clock)
}

/// Whether this is a binary that draws from the C library, and from nothing else.
pub fn can_preload(binary: &Path) -> bool {
    let imports = imports(binary).unwrap_or_default();
    let imports_any = |pattern: &str| {
        !imports.is_empty()
            && Regex::new(pattern)
                .is_ok_and(|names| imports.iter().any(|name| names.is_match(name)))
    };
    imports_any(&format!("^(?:{PINNED})$")) && !imports_any(&format!("{ENTROPY}|__asan_init"))
}

/// Pins such a binary, if there is a compiler to build the pin with.
pub fn preload(executable: &mut Executable, build: &Build, launcher: &Launcher) -> Result<()> {
    if find_program(build.compiler.as_ref()).is_none() {
        return Ok(());
    }
    let flags = ["-shared", "-fPIC"].map(String::from).into();
    let build = Build { compiler: build.compiler.clone(), flags, ..Build::default() };
    if let Ok(mut library) =
        compiler::compile(&build, &Sources { files: vec![source()] }, launcher)?
    {
        executable.is_pinned = true;
        // The loader splits `LD_PRELOAD` at spaces, so the folder is given apart.
        let folder = library
            .folders
            .iter()
            .map(|folder| ("LD_LIBRARY_PATH".to_owned(), folder.path().into()));
        executable
            .variables
            .extend(folder.chain([("LD_PRELOAD".to_owned(), compiler::OUTPUT.into())]));
        executable.access.extend(library.access);
        executable.folders.append(&mut library.folders);
    }
    Ok(())
}

/// The names that an ELF binary takes from shared libraries.
fn imports(program: &Path) -> Option<Vec<Vec<u8>>> {
    let file = ReadCache::new(File::open(program).ok()?);
    let binary = ElfFile64::<Endianness, _>::parse(&file).ok()?;
    let undefined = binary.dynamic_symbols().filter(ObjectSymbol::is_undefined);
    Some(undefined.filter_map(|symbol| Some(symbol.name_bytes().ok()?.to_vec())).collect())
}

impl Executable {
    /// Its environment, with the seed that the pin starts from.
    pub fn variables(&self, seed: u32) -> Vec<(String, OsString)> {
        // A fixed width keeps the stack at the same address for every seed.
        let seed = ("EXERCISER_SEED".to_owned(), format!("{seed:010}").into());
        self.variables.iter().cloned().chain([seed]).collect()
    }
}
