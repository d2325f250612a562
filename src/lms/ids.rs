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
        let base = safe_name(wanted);
        let mut id = base.clone();
        let mut copy = 1;
        while id.is_empty() || !self.0.insert(id.to_lowercase()) {
            copy += 1;
            id = format!("{base}~{copy}");
        }
        id
    }
}

fn safe_name(wanted: &str) -> String {
    let mut name = String::new();
    for c in wanted.trim().chars().take(LONGEST) {
        let would_hide_file = name.is_empty() && c == '.';
        let is_unsafe = c.is_control() || r#"/\:*?"<>|"#.contains(c) || would_hide_file;
        name.push(if is_unsafe { '_' } else { c });
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_that_no_file_name_can_hold_becomes_an_underscore() {
        let mut ids = Ids::default();
        assert_eq!(ids.give("a/reyes:2"), "a_reyes_2");
        assert_eq!(ids.give("../areyes"), "_._areyes");
        assert_eq!(ids.give("a.reyes@example.edu"), "a.reyes@example.edu");
    }

    #[test]
    fn an_id_that_differs_only_in_letter_case_gains_a_number() {
        let mut ids = Ids::default();
        assert_eq!(ids.give("areyes"), "areyes");
        assert_eq!(ids.give("AReyes"), "AReyes~2");
        assert_eq!(ids.give("AREYES"), "AREYES~3");
    }

    #[test]
    fn a_long_id_is_cut_to_fit_a_file_name() {
        assert_eq!(Ids::default().give(&"𠮷".repeat(100)), "𠮷".repeat(56));
    }
}
