//! What may be asked of a language whose files are compiled apart, and linked into machine code.
//!
//! The compiler under `[build]`, the linked pin and the sanitizers suit such a language. Nothing checks its
//! use of memory, so a bad index or an unset variable can go unnoticed.

use super::source::Source;
use super::{Linkage, Misread, Symptom};

pub trait Linking: Sync {
    /// What the file defines and declares.
    fn linkage(&self, source: &Source) -> Linkage;

    /// The name in each `#include <...>`.
    fn system_headers(&self, source: &Source) -> Vec<String>;

    /// The text as it must be once its `main` has another name, if that differs.
    fn with_main_renamable(&self, source: &Source) -> Option<String>;

    fn seeds_from_clock(&self, source: &Source) -> bool;

    /// Whether it has a variable that may be used before it is set.
    fn may_leave_unset(&self, source: &Source) -> bool;

    /// The read that would explain `symptom`, and its offset.
    fn misread(&self, source: &Source, symptom: Symptom) -> Option<(Misread, usize)>;

    /// A clause for a crash on a `line` that plainly misuses the standard library. `stack` is the
    /// sanitizer's, and `is_null` says whether the address was at or near zero.
    fn misuse_in(&self, line: &str, stack: &str, is_null: bool) -> Option<&'static str>;

    /// The header that only Windows has, if this `complaint` is about a `line` that includes one.
    fn windows_header<'a>(&self, line: &str, complaint: &'a str) -> Option<&'a str>;
}
