//! Students' ids, as names that files can have.

use std::collections::BTreeSet;

/// In characters, each of which may take four of a file name's 255 bytes.
const LONGEST: usize = 56;

/// The ids that have been given out, in lower case.
#[derive(Default)]
pub struct Ids(BTreeSet<String>);

impl Ids {
    /// `wanted` as near as it can be, while safe as a file's name and unlike every earlier id.
    pub fn give(&mut self, wanted: &str) -> String {
        let safe = |(index, c): (usize, char)| {
            let is_unsafe = c.is_control() || r#"/\:*?"<>|"#.contains(c) || index == 0 && c == '.';
            if is_unsafe { '_' } else { c }
        };
        let base: String = wanted.trim().chars().take(LONGEST).enumerate().map(safe).collect();
        let (mut id, mut copy) = (base.clone(), 1);
        while id.is_empty() || !self.0.insert(id.to_lowercase()) {
            copy += 1;
            id = format!("{base}~{copy}");
        }
        id
    }
}
