//! Reading one student's items into files that are safe to write, with their archives unpacked.

use super::archive::{self, Packing};
use super::expected::Expected;
use super::item::{Content, Item, Tree, extension, without_tool_files};
use super::limits::{Allowance, DEEPEST_ARCHIVE, LONGEST_NAME, LONGEST_PATH, Refusal};
use super::renaming::undo_renaming;
use crate::class::Unpacked;
use crate::text::quote;

const DOCUMENTS: [&str; 8] = ["pdf", "doc", "docx", "md", "txt", "html", "png", "jpg"];

/// `is_renamed` says that Canvas may have added to the items' names.
pub fn unpack(items: &[Item], is_renamed: bool, expected: &Expected) -> Result<Unpacked, Refusal> {
    let mut tree = Unpacker { expected, allowance: Allowance::new() }.tree(items.to_vec(), 0)?;
    if is_renamed {
        undo_renaming(&mut tree, items, expected)?;
    }
    check_paths(&tree)?;
    check_for_work(&tree, expected)?;
    while let Some(length) = wrapper(&tree, expected).map(str::len) {
        tree = tree.into_iter().map(|(path, bytes)| (path[length..].to_owned(), bytes)).collect();
    }
    let archives = tree.iter().filter(|(path, bytes)| is_packed(path, bytes, expected));
    let archives = archives.map(|(path, _)| path.clone()).collect();
    Ok(Unpacked { files: tree.into_iter().collect(), archives })
}

struct Unpacker<'a> {
    expected: &'a Expected,
    allowance: Allowance,
}

impl Unpacker<'_> {
    /// `depth` is how many archives the items lie within.
    fn tree(&mut self, items: Vec<Item>, depth: usize) -> Result<Tree, Refusal> {
        if let Some(item) = items.iter().find(|item| leads_outside(&item.path)) {
            let path = quote(&item.path);
            return Err(format!("The path {path} leads outside the submission."));
        }
        let (archives, mut tree): (Tree, Tree) =
            self.read(without_tool_files(items))?.into_iter().partition(|(path, bytes)| {
                archive::packing(path, bytes) == Some(Packing::Supported)
                    && !self.expected.has(path)
            });
        let is_alone = archives.len() == 1;
        let has_loose_source = tree.keys().any(|path| self.expected.has_extension_of(path));
        for (path, bytes) in archives {
            let inner = match self.open(&path, bytes.clone(), depth) {
                Ok(inner) => inner,
                // A backup that cannot be opened must not hide the work beside it.
                Err(_) if has_loose_source => {
                    tree.insert(path, bytes);
                    continue;
                }
                Err(refusal) => return Err(refusal),
            };
            // Several archives get a folder each, so that none is taken for the work unasked.
            let beside = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
            let fits = is_alone && inner.keys().all(|it| is_free(&tree, &format!("{beside}{it}")));
            let folder = if fits { beside.to_owned() } else { format!("{path}/") };
            tree.extend(inner.into_iter().map(|(name, bytes)| (format!("{folder}{name}"), bytes)));
        }
        Ok(tree)
    }

    fn open(&mut self, path: &str, bytes: Vec<u8>, depth: usize) -> Result<Tree, Refusal> {
        if depth == DEEPEST_ARCHIVE {
            return Err(format!(
                "It has archives within archives, over the limit of {DEEPEST_ARCHIVE} deep."
            ));
        }
        // An outermost archive counts for what it holds. Inner ones count twice, which bounds the
        // time that any nest of them can take.
        if depth == 0 {
            self.allowance.bytes += bytes.len();
        }
        let items = archive::list(path, bytes, &mut self.allowance)?;
        self.tree(items, depth + 1)
    }

    /// A link to one of the files becomes a copy of it.
    fn read(&mut self, items: Vec<Item>) -> Result<Tree, Refusal> {
        self.allowance.spend_files(items.iter().filter(|item| !item.is_folder()).count())?;
        let mut tree = Tree::new();
        let mut links = Vec::new();
        for Item { path, content } in items {
            match content {
                Content::Folder => (),
                Content::Link(target) => {
                    let Some(target) = resolve(&path, &target) else {
                        return Err(format!(
                            "The link {} leads outside the submission.",
                            quote(&path)
                        ));
                    };
                    links.push((target, path));
                }
                Content::File(read) => {
                    let bytes = read(self.allowance.bytes)
                        .map_err(|why| format!("{} cannot be read: {why}.", quote(&path)))?;
                    self.allowance.spend_bytes(bytes.len())?;
                    if tree.get(&path).is_some_and(|other| *other != bytes) {
                        return Err(format!("It has two different files called {}.", quote(&path)));
                    }
                    tree.insert(path, bytes);
                }
            }
        }
        for (target, path) in links {
            if let Some(bytes) = tree.get(&target).cloned() {
                self.allowance.spend_bytes(bytes.len())?;
                tree.entry(path).or_insert(bytes);
            }
        }
        Ok(tree)
    }
}

fn leads_outside(path: &str) -> bool {
    let has_drive = path.get(1..3) == Some(":/");
    path.starts_with('/') || has_drive || path.split('/').any(|part| part == "..")
}

/// The path that a link leads to, or `None` if that is outside. It is worked out from the names,
/// and the disk is never asked.
fn resolve(link: &str, target: &str) -> Option<String> {
    if target.starts_with('/') {
        return None;
    }
    let mut parts: Vec<_> = link.split('/').collect();
    parts.pop();
    for part in target.split('/') {
        match part {
            "" | "." => (),
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[..slash])
}

/// Whether a file could be written there.
fn is_free(tree: &Tree, path: &str) -> bool {
    let as_folder = format!("{path}/");
    let next = tree.range(as_folder.clone()..).next();
    !next.is_some_and(|(other, _)| other.starts_with(&as_folder))
        && !folders_above(path).chain([path]).any(|name| tree.contains_key(name))
}

fn check_paths(tree: &Tree) -> Result<(), Refusal> {
    for path in tree.keys() {
        if path.len() > LONGEST_PATH || path.split('/').any(|part| part.len() > LONGEST_NAME) {
            return Err(format!(
                "The path {} is over the limit of {LONGEST_PATH} bytes, or {LONGEST_NAME} for a name.",
                quote(path)
            ));
        }
        if path.contains('\0') {
            return Err(format!("No file can have the name {}.", quote(path)));
        }
        if let Some(file) = folders_above(path).find(|folder| tree.contains_key(*folder)) {
            return Err(format!("It has both a file and a folder called {}.", quote(file)));
        }
    }
    Ok(())
}

/// An archive that cannot be unpacked matters only if there is nothing else to mark.
fn check_for_work(tree: &Tree, expected: &Expected) -> Result<(), Refusal> {
    match tree.iter().find(|(path, bytes)| is_unsupported(path, bytes)) {
        Some((path, _))
            if !tree.iter().any(|(path, bytes)| could_be_work(path, bytes, expected)) =>
        {
            Err(format!(
                "{} is a kind of archive that cannot be unpacked. Pack it as a .zip or a .tar.gz.",
                quote(path)
            ))
        }
        _ if tree.is_empty() => Err("It holds no files.".to_owned()),
        _ => Ok(()),
    }
}

fn is_packed(path: &str, bytes: &[u8], expected: &Expected) -> bool {
    archive::packing(path, bytes).is_some() && !expected.has(path)
}

fn is_unsupported(path: &str, bytes: &[u8]) -> bool {
    archive::packing(path, bytes) == Some(Packing::Unsupported)
}

fn could_be_work(path: &str, bytes: &[u8], expected: &Expected) -> bool {
    expected.has_extension_of(path)
        || !is_unsupported(path, bytes) && !DOCUMENTS.contains(&&*extension(path))
}

/// The folder, with its slash, that holds every file, unless the assignment asks for that folder.
fn wrapper<'a>(tree: &'a Tree, expected: &Expected) -> Option<&'a str> {
    let first = tree.keys().next()?;
    let folder = &first[..=first.find('/')?];
    let holds_all = tree.keys().all(|path| path.starts_with(folder) && !expected.has(path));
    if holds_all { Some(folder) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lms::testing::{empty_files, expected, file};

    fn paths(items: &[Item]) -> Result<Vec<String>, Refusal> {
        Ok(unpack(items, false, &expected())?.files.into_iter().map(|(path, _)| path).collect())
    }

    fn tar(path: &str, bytes: &[u8]) -> Vec<u8> {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        let mut archive = tar::Builder::new(Vec::new());
        archive.append_data(&mut header, path, bytes).unwrap();
        archive.into_inner().unwrap()
    }

    #[test]
    fn wrapping_folders_and_tools_files_are_left_out() {
        let items = empty_files(&[
            "__MACOSX/lab/Lab6.c",
            "lab/._Lab6.c",
            "lab/.DS_Store",
            "lab/.git/HEAD",
            "lab/Lab6.c",
            "lab/env/bin/python",
            "lab/env/pyvenv.cfg",
            "lab/node_modules/a.js",
        ]);
        assert_eq!(paths(&items).unwrap(), ["Lab6.c"]);
    }

    #[test]
    fn archives_side_by_side_get_a_folder_each() {
        let items = [file("new.tar", tar("Lab6.c", b"2")), file("old.tar", tar("Lab6.c", b"1"))];
        assert_eq!(paths(&items).unwrap(), ["new.tar/Lab6.c", "old.tar/Lab6.c"]);
    }

    #[test]
    fn archives_may_be_three_deep() {
        let three = tar("2.tar", &tar("1.tar", &tar("Lab6.c", b"")));
        let four = tar("3.tar", &three);
        assert_eq!(paths(&[file("3.tar", three)]).unwrap(), ["Lab6.c"]);
        assert_eq!(
            paths(&[file("4.tar", four)]).unwrap_err(),
            "It has archives within archives, over the limit of 3 deep."
        );
    }

    #[test]
    fn a_path_may_have_700_bytes_and_a_name_255() {
        let folders = "folder789/".repeat(69);
        assert!(paths(&[file(&format!("{folders}0123456789"), "")]).is_ok());
        assert!(paths(&[file(&format!("{folders}0123456789a"), "")]).is_err());
        assert!(paths(&[file(&"a".repeat(255), "")]).is_ok());
        assert!(paths(&[file(&"a".repeat(256), "")]).is_err());
    }

    #[test]
    fn no_path_or_link_may_lead_outside() {
        assert_eq!(
            paths(&[file("../Lab6.c", "")]).unwrap_err(),
            "The path \"../Lab6.c\" leads outside the submission."
        );
        let link = Item::new("Lab6.c", Content::Link("../bchen/Lab6.c".into()));
        assert_eq!(
            paths(&[link]).unwrap_err(),
            "The link \"Lab6.c\" leads outside the submission."
        );
    }

    #[test]
    fn a_damaged_archive_is_refused_only_if_there_is_no_source_beside_it() {
        let damaged = file("backup.zip", "PK\x03\x04");
        let unpacked = unpack(&[damaged.clone(), file("Lab6.c", "")], false, &expected()).unwrap();
        assert_eq!((unpacked.files.len(), unpacked.archives), (2, vec!["backup.zip".to_owned()]));
        assert!(paths(&[damaged, file("notes.txt", "")]).unwrap_err().contains("is damaged"));
    }

    #[test]
    fn a_rar_is_refused_only_if_there_is_nothing_else_to_mark() {
        assert_eq!(paths(&empty_files(&["Lab6.c", "lab.rar"])).unwrap(), ["Lab6.c", "lab.rar"]);
        assert_eq!(
            paths(&empty_files(&["lab.rar", "report.pdf"])).unwrap_err(),
            "\"lab.rar\" is a kind of archive that cannot be unpacked. Pack it as a .zip or a .tar.gz."
        );
    }
}
