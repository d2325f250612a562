//! Pinning `rand()`, so that marks repeat and a failure replays.
//!
//! The pin is linked in when there is source, since preloading misses static binaries and aborts
//! AddressSanitizer. A dynamically linked binary has it preloaded.

use std::fs::File;
use std::path::Path;

use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSymbol, ReadCache};

use super::compiler;
use super::executable::Executable;
use crate::assignment::Build;
use crate::error::Result;
use crate::language::Chance;
use crate::submission::{SourceFile, Sources};
use crate::sys::{Launcher, find_program};

/// It replaces the functions that [`Chance`] counts as the library's.
pub fn source() -> SourceFile {
    SourceFile::plain("exerciser-pin.c", include_bytes!("pin.c"))
}

/// Whether this is a binary that draws from the C library, and from nothing else.
pub fn can_preload(binary: &Path) -> bool {
    let imports = imports(binary).unwrap_or_default();
    let chance = Chance::in_symbols(imports.iter().map(String::as_str));
    chance.from_library && !chance.from_entropy && !imports.iter().any(|name| name == "__asan_init")
}

/// Pins such a binary, if there is a compiler to build the pin with.
pub fn preload(executable: &mut Executable, build: &Build, launcher: &Launcher) -> Result<()> {
    if find_program(build.compiler.as_ref()).is_none() {
        return Ok(());
    }
    let flags = ["-shared", "-fPIC"].map(String::from).into();
    let build = Build { compiler: build.compiler.clone(), flags, ..Build::default() };
    if let Ok(mut library) = compiler::compile(&build, &Sources::of(vec![source()]), launcher)? {
        executable.summary.is_pinned = true;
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
fn imports(program: &Path) -> Option<Vec<String>> {
    let file = ReadCache::new(File::open(program).ok()?);
    let binary = ElfFile64::<Endianness, _>::parse(&file).ok()?;
    let undefined = binary.dynamic_symbols().filter(ObjectSymbol::is_undefined);
    Some(undefined.filter_map(|symbol| Some(symbol.name().ok()?.to_owned())).collect())
}
