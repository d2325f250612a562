//! People's names, in forms that can be compared.

use crate::class::Table;

/// Letters that lose their accents. macOS writes an accent as a character of its own, and people
/// leave them out.
const ACCENTED: [&str; 11] = [
    "aàáâãäåāăą",
    "cçćč",
    "eèéêëēėęě",
    "iìíîïī",
    "nñńň",
    "oòóôõöøő",
    "rř",
    "sśşš",
    "uùúûüūůű",
    "yýÿ",
    "zźżž",
];

/// A name without its letter case, accents, spaces and punctuation.
pub fn letters(name: &str) -> String {
    Table::key(name).chars().map(without_accent).collect()
}

fn without_accent(letter: char) -> char {
    let forms = ACCENTED.iter().find(|forms| forms.contains(letter));
    forms.and_then(|forms| forms.chars().next()).unwrap_or(letter)
}

pub fn words(name: &str) -> Vec<String> {
    const MOST_WORDS: usize = 10;
    name.splitn(MOST_WORDS, [' ', ',']).map(letters).collect()
}

/// A name starting from each of its words, since the family name may come first or last.
pub fn word_orders(name: &str) -> impl Iterator<Item = String> {
    let words = words(name);
    (0..words.len()).map(move |first| words[first..].concat() + &words[..first].concat())
}

pub fn only_ascii(name: &str) -> String {
    name.chars().filter(char::is_ascii).collect()
}
