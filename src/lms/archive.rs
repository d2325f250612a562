//! Listing zips and tars.

use std::io::{self, Cursor, Read, Seek};
use std::sync::{Arc, Mutex, PoisonError};

use flate2::read::MultiGzDecoder;
use zip::ZipArchive;
use zip::result::ZipResult;

use super::item::{Content, Item, decode_name, extension, is_litter};
use super::limits::{Allowance, LONGEST_PATH, Refusal, read_just_past, too_large};
use crate::text::quote;

const KNOWN: [&str; 3] = ["zip", "tar", "tgz"];
const FOREIGN: [&str; 7] = ["rar", "7z", "gz", "xz", "bz2", "zst", "dmg"];

#[derive(PartialEq)]
pub enum Packing {
    Known,
    /// It cannot be unpacked here.
    Foreign,
}

/// It goes by the name, since a .docx or a .jar is a zip too, and should stay whole.
pub fn packing(path: &str, bytes: &[u8]) -> Option<Packing> {
    let extension = extension(path);
    let is_named_so = KNOWN.contains(&&*extension) || path.to_lowercase().ends_with(".tar.gz");
    let is_foreign_within = bytes.starts_with(b"Rar!") || bytes.starts_with(b"7z\xbc\xaf");
    if is_named_so && !is_foreign_within || extension.is_empty() && is_zip(bytes) {
        Some(Packing::Known)
    } else {
        (is_named_so || FOREIGN.contains(&&*extension)).then_some(Packing::Foreign)
    }
}

fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

/// What a student's archive holds. Its bytes decide the format, since students rename archives.
pub fn list(name: &str, bytes: Vec<u8>, allowance: &mut Allowance) -> Result<Vec<Item>, Refusal> {
    let damaged = || format!("The archive {} is damaged. Pack it again.", quote(name));
    let is_tar = bytes.get(257..262) == Some(b"ustar") || extension(name) == "tar";
    let stream: Box<dyn Read> = match bytes[..] {
        [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(&bytes[..])),
        _ if is_tar && !is_zip(&bytes) => Box::new(&bytes[..]),
        _ => return list_zip(Cursor::new(bytes)).map_err(|_| damaged()),
    };
    let mut stream = stream.take(allowance.tar_bytes);
    let items = list_tar(&mut stream, allowance.clone());
    allowance.tar_bytes = stream.limit();
    if stream.limit() == 0 { Err(too_large()) } else { items.map_err(|_| damaged())? }
}

/// The zip's directory is read once, and all of the items share it.
pub fn list_zip(reader: impl Read + Seek + Send + 'static) -> ZipResult<Vec<Item>> {
    let zip = ZipArchive::new(reader)?;
    let (directory, zip) = (zip.metadata(), Arc::new(Mutex::new(zip)));
    let item = |index| {
        let (entry, zip) = (directory.entry(index)?, Arc::clone(&zip));
        let read = move |limit| {
            let mut zip = zip.lock().unwrap_or_else(PoisonError::into_inner);
            let file = zip
                .by_index(index)
                .map_err(|_| io::Error::other("its zip is damaged, or packed in an unusual way"))?;
            read_just_past(file, limit).map_err(|_| io::Error::other("its zip is damaged"))
        };
        // Many tools write UTF-8 without saying so.
        let name = match str::from_utf8(entry.name_raw()) {
            Ok(name) => name.to_owned(),
            Err(_) => entry.name().map_or_else(|_| decode_name(entry.name_raw()), String::from),
        };
        let content = if name.ends_with(['/', '\\']) {
            Content::Folder
        } else if entry.encrypted() {
            Content::unreadable("its zip has a password".to_owned())
        } else if entry.is_symlink() {
            Content::Link(decode_name(&read(LONGEST_PATH).unwrap_or_default()))
        } else {
            Content::file(read)
        };
        Ok(Item::new(&name, content))
    };
    (0..directory.len()).map(item).collect()
}

/// A tar can be read only in order, so its files are read at once, within `allowance`.
fn list_tar(stream: impl Read, mut allowance: Allowance) -> io::Result<Result<Vec<Item>, Refusal>> {
    let (mut archive, mut items) = (tar::Archive::new(stream), Vec::new());
    for entry in archive.entries()? {
        let mut entry = entry?;
        let path = Item::new(&decode_name(&entry.path_bytes()), Content::Folder).path;
        let target = decode_name(&entry.link_name_bytes().unwrap_or_default());
        let (content, size) = match entry.header().entry_type() {
            _ if is_litter(&path) => continue,
            tar::EntryType::Symlink => (Content::Link(target), 0),
            // A hard link's target is given from the top of the archive.
            tar::EntryType::Link if target.starts_with('/') => (Content::Link(target), 0),
            tar::EntryType::Link => {
                (Content::Link("../".repeat(path.matches('/').count()) + &target), 0)
            }
            tar::EntryType::Regular | tar::EntryType::Continuous | tar::EntryType::GNUSparse => {
                let bytes = read_just_past(&mut entry, allowance.bytes)?;
                let size = bytes.len();
                (Content::file(move |_| Ok(bytes.clone())), size)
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
