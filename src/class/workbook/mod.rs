//! An .xlsx or .ods file, as the text of each cell.

mod limits;
mod ods;
mod shown;
mod tab;
mod xlsx;

use std::io::{self, Cursor, Read};

use limits::{Allowance, Refusal, damaged};
pub use tab::Tab;
use zip::ZipArchive;

use crate::error::Result;

/// Its bytes decide, since the marks folder keeps its copy of a roster under no extension.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

/// The tabs that hold anything. `file` is how messages name it.
pub fn read(file: &str, bytes: &[u8]) -> Result<Vec<Tab>> {
    let mut tabs = read_tabs(bytes).map_err(|refusal| refusal.explain(file))?;
    tabs.retain(|tab| !tab.rows.is_empty());
    Ok(tabs)
}

fn read_tabs(bytes: &[u8]) -> std::result::Result<Vec<Tab>, Refusal> {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    // The sizes that a zip states may be false, so each part is unpacked to measure it.
    let mut allowance = Allowance::new();
    for index in 0..zip.len() {
        let mut part = zip.by_index(index).map_err(damaged)?.take(allowance.bytes as u64 + 1);
        allowance.spend_bytes(io::copy(&mut part, &mut io::sink()).map_err(damaged)? as usize)?;
    }
    if zip.index_for_name("xl/workbook.xml").is_some() {
        xlsx::read(bytes)
    } else if let Ok(content) = zip.by_name("content.xml") {
        ods::read(bytes, content)
    } else {
        Err(Refusal::OtherZip)
    }
}
