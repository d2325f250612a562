//! Telling a built file by its first bytes.

/// A program, an object file or a shared library for Linux.
pub fn is_elf(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x7fELF")
}

/// The same for Linux or macOS. A Java class starts as macOS's universal binaries do.
pub fn is_binary(bytes: &[u8]) -> bool {
    is_elf(bytes) || matches!(bytes, [0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..])
}

/// A binary, or an archive of object files.
pub fn is_build_product(bytes: &[u8]) -> bool {
    is_binary(bytes) || bytes.starts_with(b"!<arch>\n")
}
