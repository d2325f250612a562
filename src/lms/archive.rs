//! Listing zips and tars.

use std::io::{self, Cursor, Read, Seek};
use std::sync::{Arc, Mutex, PoisonError};

use flate2::read::MultiGzDecoder;
use zip::ZipArchive;
use zip::result::ZipResult;

use super::item::{Content, Item, extension, is_tool_file};
use super::limits::{Allowance, LONGEST_PATH, Refusal, read_just_past, too_large};
use crate::text::{from_saved, quote};

const SUPPORTED: [&str; 3] = ["zip", "tar", "tgz"];
const UNSUPPORTED: [&str; 7] = ["rar", "7z", "gz", "xz", "bz2", "zst", "dmg"];

#[derive(PartialEq)]
pub enum Packing {
    Supported,
    Unsupported,
}

/// It goes by the name, since a .docx or a .jar is a zip too, and should stay whole.
pub fn packing(path: &str, bytes: &[u8]) -> Option<Packing> {
    let extension = extension(path);
    let is_named_so = SUPPORTED.contains(&&*extension) || path.to_lowercase().ends_with(".tar.gz");
    let is_rar_or_7z = bytes.starts_with(b"Rar!") || bytes.starts_with(b"7z\xbc\xaf");
    if is_named_so && !is_rar_or_7z || extension.is_empty() && is_zip(bytes) {
        Some(Packing::Supported)
    } else if is_named_so || UNSUPPORTED.contains(&&*extension) {
        Some(Packing::Unsupported)
    } else {
        None
    }
}

fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

/// What a student's archive holds. Its bytes decide the format, since students rename archives.
pub fn list(name: &str, bytes: Vec<u8>, allowance: &mut Allowance) -> Result<Vec<Item>, Refusal> {
    let is_tar = bytes.get(257..262) == Some(b"ustar") || extension(name) == "tar";
    let stream: Box<dyn Read> = match bytes[..] {
        [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(&bytes[..])),
        _ if is_tar && !is_zip(&bytes) => Box::new(&bytes[..]),
        _ => return list_zip(Cursor::new(bytes)).map_err(|_| damaged(name)),
    };
    let mut stream = stream.take(allowance.tar_bytes);
    let items = list_tar(&mut stream, allowance.clone());
    allowance.tar_bytes = stream.limit();
    if stream.limit() == 0 { Err(too_large()) } else { items.map_err(|_| damaged(name))? }
}

fn damaged(archive: &str) -> Refusal {
    format!("The archive {} is damaged. Pack it again.", quote(archive))
}

/// The zip's table of contents is read once, and all of the items share it.
pub fn list_zip(reader: impl Read + Seek + Send + 'static) -> ZipResult<Vec<Item>> {
    let zip = ZipArchive::new(reader)?;
    let contents = zip.metadata();
    let zip = Arc::new(Mutex::new(zip));
    let mut items = Vec::new();
    for index in 0..contents.len() {
        let entry = contents.entry(index)?;
        // Many tools write UTF-8 without saying so.
        let name = match str::from_utf8(entry.name_raw()) {
            Ok(name) => name.to_owned(),
            Err(_) => entry
                .name()
                .map_or_else(|_| from_saved(entry.name_raw()).into_owned(), String::from),
        };
        let content = if name.ends_with(['/', '\\']) {
            Content::Folder
        } else if entry.encrypted() {
            Content::unreadable("its zip has a password".to_owned())
        } else if entry.is_symlink() {
            let target = read_from_zip(&zip, index, LONGEST_PATH).unwrap_or_default();
            Content::Link(from_saved(&target).into_owned())
        } else {
            let zip = Arc::clone(&zip);
            Content::file(move |limit| read_from_zip(&zip, index, limit))
        };
        items.push(Item::new(&name, content));
    }
    Ok(items)
}

fn read_from_zip(
    zip: &Mutex<ZipArchive<impl Read + Seek>>,
    index: usize,
    limit: usize,
) -> io::Result<Vec<u8>> {
    let mut zip = zip.lock().unwrap_or_else(PoisonError::into_inner);
    let file = zip
        .by_index(index)
        .map_err(|_| io::Error::other("its zip is damaged, or packed in an unusual way"))?;
    read_just_past(file, limit).map_err(|_| io::Error::other("its zip is damaged"))
}

/// A tar can be read only in order, so its files are read at once, within `allowance`.
fn list_tar(stream: impl Read, mut allowance: Allowance) -> io::Result<Result<Vec<Item>, Refusal>> {
    let mut archive = tar::Archive::new(stream);
    let mut items = Vec::new();
    for entry in archive.entries()? {
        let mut entry = entry?;
        let path = Item::new(&from_saved(&entry.path_bytes()), Content::Folder).path;
        let target = from_saved(&entry.link_name_bytes().unwrap_or_default()).into_owned();
        let mut size = 0;
        let content = match entry.header().entry_type() {
            _ if is_tool_file(&path) => continue,
            tar::EntryType::Symlink => Content::Link(target),
            // A hard link's target is given from the top of the archive.
            tar::EntryType::Link if target.starts_with('/') => Content::Link(target),
            tar::EntryType::Link => {
                Content::Link("../".repeat(path.matches('/').count()) + &target)
            }
            tar::EntryType::Regular | tar::EntryType::Continuous | tar::EntryType::GNUSparse => {
                let bytes = read_just_past(&mut entry, allowance.bytes)?;
                size = bytes.len();
                Content::file(move |_| Ok(bytes.clone()))
            }
            _ => continue,
        };
        if let Err(refusal) = allowance.spend_files(1).and(allowance.spend_bytes(size)) {
            return Ok(Err(refusal));
        }
        items.push(Item { path, content });
    }
    // A gzip's checksum is tested only at its end.
    io::copy(&mut archive.into_inner(), &mut io::sink())?;
    Ok(Ok(items))
}
