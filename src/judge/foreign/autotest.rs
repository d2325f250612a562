//! UNSW autotest's way: what is to be ignored is taken out of both texts, and the rest must be equal.

use crate::judge::offsets::Offsets;

/// The fields have the names of autotest's parameters.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Autotest {
    pub ignore_case: bool,
    pub ignore_blank_lines: bool,
    pub ignore_trailing_whitespace: bool,
    pub allow_unexpected_stderr: bool,
    /// A bit for each character of Latin-1, beyond which autotest's own sets do not go.
    pub ignore_characters: [u128; 2],
}

/// A character that counts, and its offset in the text.
type Kept = (usize, char);

impl Autotest {
    /// `None` if some character is not in Latin-1.
    pub fn set_of(characters: &str) -> Option<[u128; 2]> {
        let mut set = [0; 2];
        for character in characters.chars() {
            let code = u8::try_from(character).ok()?;
            set[usize::from(code / 128)] |= 1 << (code % 128);
        }
        Some(set)
    }

    pub fn ignored_characters(self) -> String {
        ('\0'..='\u{ff}').filter(|&c| self.ignores(c)).collect()
    }

    /// The first characters that count and differ: with spaces ignored, `1 2` against `13` gives the
    /// offsets of `2` and `3`.
    pub(super) fn first_change(self, expected: &str, actual: &str) -> Option<Offsets> {
        // Nothing is ignored where one side is empty.
        if expected.is_empty() != actual.is_empty() {
            let [expected, actual] = [expected, actual].map(|text| (!text.is_empty()).then_some(0));
            return Some(Offsets { expected, actual });
        }
        Offsets::of_first_change(self.kept(expected), self.kept(actual), |&wanted, &printed| {
            self.agree(wanted, printed)
        })
    }

    fn agree(self, wanted: char, printed: char) -> bool {
        wanted == printed || self.ignore_case && wanted.to_lowercase().eq(printed.to_lowercase())
    }

    /// A newline always counts.
    fn ignores(self, c: char) -> bool {
        let has =
            |code: u8| self.ignore_characters[usize::from(code / 128)] >> (code % 128) & 1 == 1;
        c != '\n' && u8::try_from(c).is_ok_and(has)
    }

    fn kept(self, text: &str) -> impl Iterator<Item = Kept> {
        let lines = text.split_inclusive('\n').scan(0, |start, line| {
            *start += line.len();
            Some((*start - line.len(), line))
        });
        lines.flat_map(move |(start, line)| self.kept_of_line(start, line))
    }

    /// Only a line that ends in a newline can be blank, or have trailing spaces.
    fn kept_of_line(self, start: usize, line: &str) -> Vec<Kept> {
        let mut kept: Vec<Kept> = line.char_indices().map(|(at, c)| (start + at, c)).collect();
        kept.retain(|&(_, c)| !self.ignores(c));
        let Some(newline) = kept.pop_if(|(_, c)| *c == '\n') else { return kept };
        if self.ignore_blank_lines && kept.iter().all(|(_, c)| c.is_whitespace()) {
            return Vec::new();
        }
        kept.pop_if(|(_, c)| *c == '\r');
        while self.ignore_trailing_whitespace && kept.pop_if(|(_, c)| " \t".contains(*c)).is_some()
        {
        }
        kept.push(newline);
        kept
    }
}
