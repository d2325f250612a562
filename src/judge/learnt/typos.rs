//! Words that are misspelt, shortened or given another ending.

use super::lesson::Lesson;
use super::lexicon::stem;
use super::reading::{Reading, Word};
use super::wanted::Wanted;

/// Each such word becomes the expected one that it is meant as, unless the reference prints it too.
///
/// Against `Remainder: 1`, both `Remaindr: 1` and `rem = 1` get the word `remainder`.
pub fn mend(printed: &Reading, wanted: &Wanted<'_>, lesson: &Lesson) -> Reading {
    let mut mended = printed.clone();
    for word in mended.words.iter_mut().filter(|word| word.sense.is_none() && !word.is_minor) {
        let mut lacking = wanted.reading.words.iter().filter(|it| !printed.has(it.id));
        if let Some(meant) = lacking.find(|it| is_meant_as(word, it, wanted))
            && !lesson.messages.iter().any(|message| message.words.contains(&word.id))
        {
            *word = Word { range: word.range.clone(), ..meant.clone() };
        }
    }
    if printed.is_negative && wanted.reading.is_negative {
        // `No scores were entered` and `You did not enter any scores` deny different words.
        for word in &mut mended.words {
            let mut expected = wanted.reading.words.iter();
            if let Some(same) =
                expected.find(|it| stem(&it.spelling) == stem(&word.spelling) && !it.is_verdict())
            {
                *word = Word { range: word.range.clone(), ..same.clone() };
            }
        }
    }
    mended
}

/// A prefix can make an opposite, so the words must start alike. A lone word that only one case has
/// may be worked out, and must be exact.
fn is_meant_as(printed: &Word, word: &Word, wanted: &Wanted<'_>) -> bool {
    let pairs = printed.spelling.chars().zip(word.spelling.chars());
    let alike = pairs.take_while(|(a, b)| a == b).count();
    let is_label =
        wanted.has_result() && wanted.reading.words_after_values().all(|it| it.id != word.id);
    // Where words are not spaced, one more character may be a negation.
    let is_own = word.spelling.is_ascii()
        && (wanted.form.recurs || is_label || wanted.reading.words.len() > 1);
    let is_misspelt = alike >= 2
        && word.spelling.chars().count() >= if is_label { 4 } else { 6 }
        && strsim::osa_distance(&printed.spelling, &word.spelling) == 1;
    let is_shortened = is_label && alike >= 3 && word.spelling.starts_with(&printed.spelling);
    let has_other_ending = alike >= 6
        && wanted.form.recurs
        && printed.spelling.ends_with("less") == word.spelling.ends_with("less");
    is_own
        && printed.is_denied == word.is_denied
        && (is_misspelt || is_shortened || has_other_ending)
}
