//! Python's report of an uncaught exception, and what the common ones mean.

use crate::language::trace::{Frame, Trace, unindented_lines};
use crate::text::pattern;

pub fn find(output: &str) -> Option<Trace<'_>> {
    let opening = pattern!(
        r#"Traceback \(most recent call last\):\n  File|(?m:^)  File "[^\n]*", line [0-9]+\n(?: [^\n]*\n)*(?:Syntax|Indentation|Tab)Error"#
    );
    let start = opening.find(output)?.start();
    let mut frames = frames(output, start);
    frames.reverse();
    // A message may run over several lines, of which the first names the exception.
    let after_frames = frames.first().map_or(start, |innermost| innermost.text.end);
    Some(Trace { start, headline: unindented_lines(&output[after_frames..]).next(), frames })
}

fn frames(output: &str, start: usize) -> Vec<Frame<'_>> {
    let frame =
        pattern!(r#"(?m)^  File "([^\n]*)", line ([0-9]+)(?:, in (.*))?\n(?:(?:    |  \[).*\n)*"#);
    let frames = frame.captures_iter(&output[start..]).filter_map(|found| {
        let file = found.get(1)?.as_str();
        let whole = found.get_match();
        Some(Frame {
            file,
            line: found[2].parse().ok()?,
            function: found.get(3).map(|name| name.as_str()).filter(|name| !name.starts_with('<')),
            is_library: pattern!(r"^<|/lib(?:64)?/python|-packages/|\.exerciser/|sitecustomize")
                .is_match(file),
            text: start + whole.start()..start + whole.end(),
        })
    });
    frames.collect()
}

/// A pattern for the line that names an exception, and a clause for a beginner. The first that
/// matches counts, and `$1` is what its brackets matched.
pub const MEANINGS: &[(&str, &str)] = &[
    ("^ZeroDivisionError", "it divides by zero"),
    ("^IndexError: pop from empty", "it takes an item from a list that is empty"),
    (
        r"^IndexError: (\w+) (?:assignment )?index",
        "the index is outside the $1: the last index is its length minus 1",
    ),
    ("^KeyError: (.+)", "the dictionary has no key $1: check with `in` first, or use get()"),
    (
        "^NameError: name '(math|random|sys|os|re|csv|json|statistics)'",
        "`$1` is used, and not imported: put `import $1` at the top",
    ),
    (
        r"^NameError: name '(\w+)'",
        "`$1` has no value here: check its spelling, and that it is set before it is used",
    ),
    (r"^UnboundLocalError: .*?'(\w+)'", "`$1` is used before this function has given it a value"),
    (
        r"^ValueError: invalid literal for int\(\) with base 10: (.*)",
        "int() was given $1, which is not one whole number",
    ),
    (
        "^ValueError: could not convert string to float: (.*)",
        "float() was given $1, which is not one number",
    ),
    (
        "^ValueError: (?:not enough|too many) values to unpack",
        "the number of values is not the number of names that they go into",
    ),
    (
        "^ValueError: math domain error",
        "a math function was given a number that it cannot take, such as sqrt of a negative",
    ),
    (
        "^(?:Type|Attribute)Error: .*NoneType",
        "a value here is None, which is what a function gives if it has no return",
    ),
    (
        r"^TypeError: (?:can only concatenate str|can't multiply sequence|not all arguments converted|(?:unsupported operand|.* not supported between).*'str'|'str' object cannot be interpreted as an integer)",
        "it mixes text and a number: input() gives text, so convert with int(), float() or str()",
    ),
    (
        "^TypeError: (?:'float' object cannot be interpreted|.*indices must be integers.*float)",
        "a whole number is needed here: / always gives a float, and // does not",
    ),
    (
        r"^TypeError: '(\w+)' object is not callable",
        "it calls a value of type $1 like a function: look for a variable with a function's name, or a missing operator",
    ),
    (
        r"^TypeError: '(?:builtin_function_or_method|function|method)' object",
        "a function is used like a value: call it, with ()",
    ),
    (
        "^TypeError: 'str' object does not support item",
        "a string cannot be changed: build a new one",
    ),
    (
        r"^TypeError: (?:\w+\.)*(\w+)\(\) (?:missing|takes)",
        "`$1` is called with the wrong number of arguments",
    ),
    (
        r"^AttributeError: .*has no attribute '(\w+)'",
        "this value has nothing called `$1`: check the spelling, and the value's type",
    ),
    (
        r"^ImportError: cannot import name '(\w+)' from '([\w.]+)'",
        "`$2` has nothing called `$1`: check its spelling and its capitals",
    ),
    (
        "^StopIteration",
        "it takes one item too many, as when it calls input() more often than a test expects",
    ),
    ("^RecursionError", "it keeps calling itself until the stack is full: check its stopping case"),
    ("^EOFError", "it asks for input when there is no more"),
    ("^FileNotFoundError: .*: (.*)", "there is no file $1 in the program's folder"),
    ("^AssertionError", "this assertion is false"),
    ("^SystemExit", "it calls exit(), which ends the whole program"),
];
