//! Showing the desk in the user's browser.

use std::io::Write;

use tempfile::NamedTempFile;

use crate::class::MarksFolder;
use crate::error::{Cannot, Result};
use crate::files::DRAFT;

/// Anyone on the machine can read a command's arguments, and the address holds the token. So the
/// browser is given a file that only this user can read, which must be kept until it has done so.
pub fn open_browser(folder: &MarksFolder, address: &str) -> Result<NamedTempFile> {
    let file = tempfile::Builder::new().prefix(DRAFT).suffix(".html").tempfile_in(folder.root());
    let opened = file.and_then(|mut file| {
        write!(file, r#"<meta http-equiv="refresh" content="0;url={address}">"#)?;
        open::that_detached(file.path()).map(|()| file)
    });
    opened.cannot("start a browser, so open the address yourself")
}
