//! Telling a file that can be run by its first bytes.

use std::path::Path;

use crate::files::read_start;

/// Whether `path` is a built binary or a script that names its interpreter.
pub fn is_program(path: &Path) -> bool {
    let start = first_line(path);
    start.starts_with(b"#!") || is_binary(&start)
}

/// What follows `#!` at the start of a script.
pub fn shebang(path: &Path) -> String {
    String::from_utf8_lossy(first_line(path).strip_prefix(b"#!").unwrap_or_default()).into_owned()
}

fn first_line(path: &Path) -> Vec<u8> {
    let start = read_start(path, 128).unwrap_or_default();
    start.into_iter().take_while(|&byte| byte != b'\n').collect()
}

/// A program, an object file or a shared library for Linux.
pub fn is_elf(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x7fELF")
}

/// The same for Linux or macOS. A Java class starts as macOS's universal binaries do.
fn is_binary(bytes: &[u8]) -> bool {
    is_elf(bytes) || matches!(bytes, [0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..])
}

/// A binary, or an archive of object files.
pub fn is_build_product(bytes: &[u8]) -> bool {
    is_binary(bytes) || bytes.starts_with(b"!<arch>\n")
}
