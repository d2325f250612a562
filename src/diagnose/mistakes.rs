//! The words for each common mistake.

use crate::results::Mistake;

/// For the student who made it.
pub fn advice_on(mistake: &Mistake) -> String {
    let advice = match mistake {
        Mistake::Misread(misread) => misread.words().1,
        Mistake::UnflushedPrompt(flush) => &format!(
            "With this, a prompt is held back until after the input. Call {flush} before each read."
        ),
        Mistake::WaitAtTheEnd => {
            "This waits for a key before the program ends, and nobody will press one. Remove it."
        }
        Mistake::WrongOrder => "You print the right lines, in the wrong order.",
        Mistake::CurlyQuoteInOutput => {
            "This text has a curly quote, as if pasted from a handout. Type the quote again."
        }
        Mistake::ZeroForO => "You print the digit zero where the capital letter O belongs.",
        Mistake::SavedAsUtf16 => {
            "This file was saved as UTF-16, which cannot be built or run. Save it as UTF-8."
        }
        Mistake::NotUtf8 => {
            "This line has a character in another encoding. In your editor, choose Save As and UTF-8."
        }
        Mistake::NoMain => {
            "A program starts in main. Check that yours is spelt so. In Java it must be `public static void main(String[] args)`, and in Python the last lines must call it, as `main()`."
        }
        Mistake::UnguardedInput => {
            "This calls input() as soon as the file is imported. Put it, and what follows it, under `if __name__ == \"__main__\":`."
        }
        Mistake::Classic(classic) => classic.entry().advice,
        Mistake::Possibly(classic) => &format!(
            "A change to any one of the lines named here would do. For this one: {}",
            classic.entry().advice
        ),
        Mistake::Warned(warning) => {
            &format!("This case runs this line, and the compiler warns of it: {warning}.")
        }
        Mistake::RestsOnUnset => {
            "Your program is right only if its variables start at zero, and they need not. Give each one a first value."
        }
        Mistake::EndlessLoop => {
            "This loop was still going round when the program was stopped. Check what should end it."
        }
        Mistake::Lookalike { found, meant } => &format!(
            "This has the {} letter {found} (U+{:04X}), which only looks like the Latin {meant}. Type it again.",
            alphabet_of(*found),
            u32::from(*found)
        ),
        Mistake::EmptyFile => "This file is empty. Check that you saved it.",
        Mistake::WindowsHeader(header) => &format!(
            "{header} exists only on Windows. Remove it, and calls such as getch() that come from it."
        ),
        Mistake::CurlyQuoteInCode => {
            "These quotes are curly, as if pasted from a handout. Type each of them again."
        }
    };
    advice.to_owned()
}

/// For a TA, above all the students who made it.
pub fn heading_of(mistake: &Mistake) -> String {
    let heading = match mistake {
        Mistake::Misread(misread) => misread.words().0,
        Mistake::UnflushedPrompt(_) => "Does not flush a prompt",
        Mistake::WaitAtTheEnd => "Waits for a key at the end",
        Mistake::WrongOrder => "Prints the right lines in the wrong order",
        Mistake::CurlyQuoteInOutput => "Prints a curly quote",
        Mistake::CurlyQuoteInCode => "Has curly quotes in its code",
        Mistake::ZeroForO => "Prints 0 for O",
        Mistake::SavedAsUtf16 => "Is saved as UTF-16",
        Mistake::NotUtf8 => "Is not saved as UTF-8",
        Mistake::NoMain => "Has no main",
        Mistake::UnguardedInput => "Reads input when it is imported",
        Mistake::Classic(classic) => classic.entry().heading,
        Mistake::Possibly(_) => "Has a mistake in one of a few lines",
        Mistake::Warned(_) => "Has a line that the compiler warns of",
        Mistake::RestsOnUnset => "Is right only if its unset variables happen to be zero",
        Mistake::EndlessLoop => "Has a loop that does not end",
        Mistake::Lookalike { .. } => "Has a letter of another alphabet for a Latin one",
        Mistake::EmptyFile => "Is empty",
        Mistake::WindowsHeader(header) => &format!("Includes {header}, which only Windows has"),
    };
    heading.to_owned()
}

fn alphabet_of(letter: char) -> &'static str {
    match letter {
        '\u{370}'..='\u{3ff}' => "Greek",
        '\u{400}'..='\u{52f}' => "Cyrillic",
        _ => "foreign",
    }
}
