//! A sanitizer's report, and the frames in it that are the student's own.

use super::Listing;
use crate::results::Spot;
use crate::text::pattern;

const MOST_FRAMES: usize = 50;

pub struct Report<'a> {
    pub text: &'a str,
    pub listing: &'a Listing,
    /// The code on the line that is to blame.
    pub line: &'a str,
}

pub struct Frame {
    pub spot: Spot,
    /// The code on its line.
    pub line: String,
    pub function: String,
}

impl Report<'_> {
    /// The student's own line in the stack trace that follows `heading`.
    pub fn frame_after(&self, heading: &str) -> Option<Frame> {
        let stack = self.text.split_once(heading)?.1.split("\n\n").next()?;
        own_frames(stack, self.listing).into_iter().next()
    }
}

/// The calls in a stack trace that lie in the student's files, the innermost first.
pub fn own_frames(stack: &str, listing: &Listing) -> Vec<Frame> {
    let frames =
        pattern!(r"(?m)^ +#[0-9]+ 0x[0-9a-f]+ in ([^\s(]+).*? (\S.*?):([0-9]+)(?::[0-9]+)?$")
            .captures_iter(stack);
    let own = frames.filter_map(|frame| {
        // A C++ function's parameters, with their spaces, come between its name and its file.
        let file =
            listing.file(&frame[2]).or_else(|| listing.file(frame[2].rsplit(' ').next()?))?;
        let number = frame[3].parse().ok()?;
        Some(Frame {
            line: file.code_on_line(number)?,
            spot: file.spot_of_line(number),
            function: frame[1].replace("exerciser_student_main", "main"),
        })
    });
    own.take(MOST_FRAMES).collect()
}
