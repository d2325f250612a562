//! A letter of another alphabet in place of its Latin twin, which nobody can see.

use unicode_security::skeleton;

use super::Listing;
use crate::judge::Difference;
use crate::results::{Hint, Mistake};

/// The Latin letter that `letter` looks just like, if it is not one itself.
fn latin_twin(letter: char) -> Option<char> {
    let drawn: String = skeleton(&letter.to_string()).collect();
    let mut latin =
        ('a'..='z').chain('A'..='Z').filter(|it| it.is_uppercase() == letter.is_uppercase());
    latin.find(|it| {
        letter.is_alphabetic() && !letter.is_ascii() && skeleton(&it.to_string()).eq(drawn.chars())
    })
}

/// One that is printed where its twin is expected.
pub fn in_output(difference: &Difference, listing: &Listing) -> Option<Hint> {
    let wanted = difference.expected.line()?;
    let printed = difference.actual.line().filter(|line| !line.is_ascii())?;
    let mut words = printed.split_whitespace().take(100);
    let (found, meant) =
        words.find_map(|word| first_in(word).filter(|_| wanted.contains(&in_latin(word))))?;
    let spot = listing.files.iter().find_map(|file| {
        let (at, _) =
            file.parsed.source.strings().into_iter().find(|(_, text)| text.contains(found))?;
        Some(file.spot(at))
    });
    Some(Hint { mistake: Mistake::Lookalike { found, meant }, spot })
}

/// One in a name that the source also has in Latin letters, or that `complaint` speaks of.
pub fn in_code(complaint: &str, listing: &Listing) -> Option<Hint> {
    listing.files.iter().find_map(|file| {
        let tokens = file.parsed.source.tokens();
        tokens.iter().filter(|token| !token.text.is_ascii()).take(100).find_map(|token| {
            let (found, meant) = first_in(token.text)?;
            let mended = in_latin(token.text);
            let is_mixed = token.text.contains(|c: char| c.is_ascii_alphabetic())
                && complaint.contains(token.text);
            (mended.is_ascii() && (is_mixed || tokens.iter().any(|other| other.text == mended)))
                .then(|| Hint {
                    mistake: Mistake::Lookalike { found, meant },
                    spot: Some(file.spot(token.at)),
                })
        })
    })
}

fn in_latin(word: &str) -> String {
    word.chars().map(|letter| latin_twin(letter).unwrap_or(letter)).collect()
}

fn first_in(word: &str) -> Option<(char, char)> {
    word.chars()
        .filter(|letter| !letter.is_ascii())
        .find_map(|letter| Some((letter, latin_twin(letter)?)))
}
