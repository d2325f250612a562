//! Java's report of an uncaught exception, and what the common ones mean.

use crate::language::trace::{Frame, Trace};
use crate::text::pattern;

pub fn find(output: &str) -> Option<Trace<'_>> {
    let start = output.find("Exception in thread \"")?;
    let first_line = output[start..].lines().next();
    let headline = first_line.and_then(|line| Some(line.split_once("\" ")?.1));
    Some(Trace { start, headline, frames: frames(output, start) })
}

fn frames(output: &str, start: usize) -> Vec<Frame<'_>> {
    let frame = pattern!(r"(?m)^(?:\t|    )at (\S+)\.([^.(]+)\(([^:)]*)(?::([0-9]+))?\)\n");
    let frames = frame.captures_iter(&output[start..]).filter_map(|found| {
        let whole = found.get_match();
        Some(Frame {
            file: found.get(3)?.as_str(),
            line: found.get(4).and_then(|line| line.as_str().parse().ok()).unwrap_or(0),
            function: found.get(2).map(|name| name.as_str()).filter(|name| !name.contains(['<', '$'])),
            is_library: pattern!(r"^(?:javax?|jdk|sun|junit|exerciser|org\.(?:junit|hamcrest|opentest4j))\.|ExerciserPin").is_match(&found[1]),
            text: start + whole.start()..start + whole.end(),
        })
    });
    frames.collect()
}

/// A pattern for the line that names an exception, and a clause for a beginner. The first that
/// matches counts, and `$1` is what its brackets matched.
pub const MEANINGS: &[(&str, &str)] = &[
    ("ArithmeticException: / by zero", "it divides a whole number by zero"),
    (
        r"StringIndexOutOfBounds",
        "an index is outside the string: the last index is its length() minus 1",
    ),
    (
        r"ArrayIndexOutOfBoundsException: Index (\S+) out of bounds for length (\d+)",
        "index $1 is outside the array, whose length is $2",
    ),
    (
        r"IndexOutOfBoundsException: Index:? (-?\d+)(?: out of bounds for length|, Size:) (\d+)",
        "index $1 is outside the list, whose size is $2",
    ),
    (
        "NullPointerException",
        "something here is null: check that it was given a value, or made with new",
    ),
    (
        "InputMismatchException",
        "the next input is not of the kind that this reads, such as a word or a decimal for nextInt()",
    ),
    (
        r#"NumberFormatException: (?:For input string: ""$|empty String)"#,
        "it turns an empty line into a number",
    ),
    ("NumberFormatException: For input string: (.*)", "it turns $1 into a number, which it is not"),
    ("NoSuchElementException", "it reads when there is nothing left to read"),
    ("IllegalStateException: Scanner closed", "it reads from a Scanner that has been closed"),
    (
        "StackOverflowError",
        "it keeps calling itself until the stack is full: check its stopping case",
    ),
    (
        "ConcurrentModificationException",
        "it changes a collection inside a for-each loop over that collection",
    ),
    (
        r"IllegalFormatConversionException: (\w) != java\.lang\.(\w+)",
        "the format %$1 does not suit a value of type $2",
    ),
    (
        "(?:MissingFormatArgument|UnknownFormatConversion)Exception",
        "each % in the format needs a letter and a value, and a percent sign is written %%",
    ),
    ("NegativeArraySizeException", "it makes an array with a negative length"),
    ("ClassCastException", "it casts an object to a class that the object is not of"),
    (
        "FileNotFoundException|NoSuchFileException",
        "the file that it opens is not in the program's folder",
    ),
];
