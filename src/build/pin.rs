//! Pinning random numbers, so that marks repeat and a failure replays.
//!
//! In C and C++ the pin is linked in when there is source, since preloading misses static binaries and
//! aborts AddressSanitizer. A dynamically linked binary has it preloaded. Other languages have it
//! imported as they start, or written into the source.

use std::fs::File;
use std::path::Path;

use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSymbol, ReadCache};

use super::compiler;
use super::executable::Executable;
use crate::assignment::Build;
use crate::error::Result;
use crate::language::{Chance, Parsed, chance_in_symbols};
use crate::submission::{SourceFile, Sources};
use crate::sys::{Launcher, find_program};

/// It replaces the functions that [`Chance`] counts as the library's.
pub fn source() -> SourceFile {
    SourceFile::plain("exerciser-pin.c", include_bytes!("pin.c"))
}

/// Whether the pin decides all that a program of these files leaves to chance.
pub fn holds_for<'a>(files: impl Iterator<Item = &'a Parsed>) -> bool {
    files.filter_map(Parsed::chance).sum::<Chance>().can_be_pinned()
}

/// `files` with the pin written into them, if any needs that.
pub fn written_into(files: &[SourceFile]) -> Option<Vec<SourceFile>> {
    let mut pinned = files.to_vec();
    for (number, file) in pinned.iter_mut().enumerate() {
        if let Some(text) =
            file.parsed.as_ref().and_then(|it| it.language.with_pin(&it.source, number))
        {
            file.bytes = text.into();
        }
    }
    pinned.iter().zip(files).any(|(new, old)| new.bytes != old.bytes).then_some(pinned)
}

/// Has its interpreter import the pin, and says whether its language has such a pin.
pub fn import(executable: &mut Executable, launcher: &Launcher) -> Result<bool> {
    let pin = executable.language.and_then(|it| it.pin_module().zip(it.search_path()));
    let Some(((name, text), search_path)) = pin else { return Ok(false) };
    let folder = launcher.new_folder()?;
    folder.put(name, text.as_bytes())?;
    executable.add_to_path(search_path, folder.path().as_os_str());
    executable.keep(folder);
    Ok(true)
}

/// Whether this is a binary that draws from the C library, and from nothing else.
pub fn can_preload(binary: &Path) -> bool {
    let imports = imports(binary).unwrap_or_default();
    let chance = chance_in_symbols(imports.iter().map(String::as_str));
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
