//! Telling that two names are those of one file's versions.

use crate::text::pattern;

/// In lower case, and without what browsers, file managers and students add to a copy's name.
pub fn without_version(name: &str) -> String {
    let added = pattern!(
        r"^copy of |(?:[ _-]*\([0-9]+\)|[ _-]+(?:[0-9]+|copy|old|new|backup)|[ _-]*(?:v[0-9]+|final|fixed|updated|latest))+$"
    );
    let name = name.to_lowercase();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    format!("{}.{extension}", added.replace_all(stem, ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_is_known_by_what_was_added_to_its_name() {
        for name in [
            "Sums.c",
            "sums (1).c",
            "sums-2.c",
            "sums - Copy (2).c",
            "Copy of sums.c",
            "sumsFinal_v2.c",
        ] {
            assert_eq!(without_version(name), "sums.c", "{name}");
        }
        for name in ["sums.h", "sums2.c", "sums_test.c", "oldsums.c"] {
            assert_ne!(without_version(name), "sums.c", "{name}");
        }
    }
}
