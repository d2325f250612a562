//! A runtime's report of an error that nothing caught.

use std::ops::Range;

pub struct Trace<'a> {
    /// Its offset in the output. It runs to the end.
    pub start: usize,
    /// The line that names the error.
    pub headline: Option<&'a str>,
    /// The innermost first. A language whose frames we do not read has none.
    pub frames: Vec<Frame<'a>>,
}

/// One call that was under way.
pub struct Frame<'a> {
    pub file: &'a str,
    pub line: usize,
    /// `None` outside any function that has a name.
    pub function: Option<&'a str>,
    /// Whether it is the language's, a test framework's or ours.
    pub is_library: bool,
    /// Where its lines are in the output.
    pub text: Range<usize>,
}

impl Trace<'_> {
    /// `output`, less the libraries' frames and all but the innermost few of the program's own.
    pub fn tidy(&self, output: &str) -> String {
        const MOST_FRAMES: usize = 5;
        let (own, mut dropped): (Vec<_>, Vec<_>) =
            self.frames.iter().partition(|it| !it.is_library);
        if own.is_empty() {
            return output.to_owned();
        }
        dropped.extend(own.into_iter().skip(MOST_FRAMES));
        dropped.sort_by_key(|frame| frame.text.start);
        let mut kept = String::new();
        let mut done = 0;
        for frame in dropped {
            kept += &output[done..frame.text.start];
            done = frame.text.end;
        }
        kept + &output[done..]
    }
}

/// The lines of a trace that are not frames or excerpts.
pub(super) fn unindented_lines(trace: &str) -> impl DoubleEndedIterator<Item = &str> {
    trace.lines().filter(|line| !line.starts_with([' ', '\t']) && !line.is_empty())
}
