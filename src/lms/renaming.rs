//! Undoing Canvas's changes to the names of a student's files.

use std::iter::successors;

use super::expected::Expected;
use super::item::{Item, Tree};
use super::limits::Refusal;
use crate::text::pattern;

/// Canvas calls a second upload of `main.c` `main-1.c`. Since `part-1.c` can be a real name, a
/// suffix goes only if the shorter name is asked for, and the longer one is not.
pub fn undo_renaming(
    tree: &mut Tree,
    uploads: &[Item],
    expected: &Expected,
) -> Result<(), Refusal> {
    let originals =
        uploads.iter().map(|item| (&item.path, original_of(&item.path, tree, expected)));
    let renamed: Vec<_> = originals.filter_map(|(given, name)| Some((given, name?))).collect();
    for (given, original) in &renamed {
        let is_repeated = tree.contains_key(original)
            || renamed.iter().any(|(other, its)| other != given && its == original);
        if is_repeated && expected.called(original).is_some() && expected.called(given).is_none() {
            return Err(format!(
                "It holds more than one upload of {original}, such as {given}. Keep one."
            ));
        }
        if !is_repeated
            && is_original_meant(given, original, tree, expected)
            && let Some(bytes) = tree.remove(*given)
        {
            tree.insert(original.clone(), bytes);
        }
    }
    Ok(())
}

/// A file that is downloaded and uploaded again gains another suffix, as `main-1-1.c` has. No more go
/// than must.
fn original_of(given: &str, tree: &Tree, expected: &Expected) -> Option<String> {
    let mut shorter = successors(without_suffix(given), |name| without_suffix(name));
    let meant = shorter.find(|name| is_original_meant(given, name, tree, expected));
    meant.or_else(|| without_suffix(given))
}

fn is_original_meant(given: &str, original: &str, tree: &Tree, expected: &Expected) -> bool {
    if expected.called(given).is_some() {
        return false;
    }
    // An `import` or a makefile names a file without its extension.
    let stem = original.split('.').next().unwrap_or(original);
    expected.called(original).is_some()
        || original.eq_ignore_ascii_case("makefile")
        || is_mentioned(stem, given, tree, expected) && !is_mentioned(given, given, tree, expected)
}

/// Whether the manifest holds `name`, or any of the student's files but `except` does.
fn is_mentioned(name: &str, except: &str, tree: &Tree, expected: &Expected) -> bool {
    expected.manifest_mentions(name)
        || tree.iter().any(|(path, bytes)| path != except && is_text_with(bytes, name))
}

/// A compiled file holds the names of its sources, which says nothing of what they should be.
fn is_text_with(bytes: &[u8], name: &str) -> bool {
    match str::from_utf8(bytes) {
        Ok(text) => text.contains(name),
        Err(_) => !bytes.contains(&0) && String::from_utf8_lossy(bytes).contains(name),
    }
}

fn without_suffix(name: &str) -> Option<String> {
    let suffixed =
        pattern!(r"^([^/]+?)-(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9]+)((?:\.\w+)*)$");
    let (_, [stem, extensions]) = suffixed.captures(name)?.extract();
    Some(format!("{stem}{extensions}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lms::testing::{expected, file};

    /// Each upload is a name and its text.
    fn names(uploads: &[(&str, &str)]) -> Result<Vec<String>, Refusal> {
        let items: Vec<_> = uploads.iter().map(|&(name, text)| file(name, text)).collect();
        let mut tree: Tree =
            uploads.iter().map(|&(name, text)| (name.into(), text.into())).collect();
        undo_renaming(&mut tree, &items, &expected())?;
        Ok(tree.into_keys().collect())
    }

    #[test]
    fn a_suffix_goes_if_the_assignment_asks_for_the_shorter_name() {
        for name in ["Lab6-1.c", "Lab6-0a1b2c3d-0a1b-0a1b-0a1b-0a1b2c3d4e5f.c"] {
            assert_eq!(names(&[(name, "")]).unwrap(), ["Lab6.c"], "{name}");
        }
    }

    #[test]
    fn another_files_suffix_goes_only_if_a_file_asks_for_the_shorter_name() {
        for (source, header) in [
            ("#include \"mylib.h\"", "mylib.h"),
            ("#include \"mylib-1.h\"", "mylib-1.h"),
            ("", "mylib-1.h"),
        ] {
            assert_eq!(
                names(&[("Lab6.c", source), ("mylib-1.h", "")]).unwrap(),
                ["Lab6.c", header]
            );
        }
    }

    #[test]
    fn as_many_suffixes_go_as_must() {
        for header in ["util.h", "util-2.h"] {
            let source = format!("#include \"{header}\"");
            let uploads = [("Lab6-1-1.c", &*source), ("util-2-1.h", "")];
            assert_eq!(names(&uploads).unwrap(), ["Lab6.c", header]);
        }
    }

    #[test]
    fn two_uploads_of_one_source_are_refused() {
        assert_eq!(
            names(&[("Lab6.c", ""), ("Lab6-1.c", "")]).unwrap_err(),
            "It holds more than one upload of Lab6.c, such as Lab6-1.c. Keep one."
        );
    }
}
