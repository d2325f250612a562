//! A sanitizer's report, as one sentence about one line.

use super::sanitizer_report::{Report, own_frames};
use super::{Listing, overrun};
use crate::dialogue::Recording;
use crate::results::Bug;
use crate::text::{count, decode, encode, pattern, shorten, visible};

/// Such as "a.c:3, in main: it divides by zero".
pub fn explain_bug(bug: &Bug) -> String {
    let place = bug.place.as_ref().map(|(spot, function)| match &**function {
        "" => spot.to_string(),
        function => format!("{spot}, in {function}"),
    });
    visible(&format!("{}: {}", place.as_deref().unwrap_or("Outside your code"), bug.problem))
}

/// Takes the report out of `run`, whose program was built with sanitizers.
pub fn take_bug(run: &mut Recording, listing: &Listing) -> Option<Bug> {
    let opening = pattern!(
        r"(?:AddressSanitizer:DEADLYSIGNAL\n)*\n?(?:=+\n)?==[0-9]+==ERROR: |[^\s:]+:[0-9]+:[0-9]+: runtime error: "
    );
    let last = run.exchanges.last_mut()?;
    [&mut last.stderr, &mut last.stdout].into_iter().find_map(|output| {
        let text = decode(output).into_owned();
        let (before, report) = text.split_at(opening.find(&text)?.start());
        *output = encode(before);
        Some(read(report, listing))
    })
}

fn read(text: &str, listing: &Listing) -> Bug {
    let first_stack = text.split("\n\n").find(|part| part.contains("    #")).unwrap_or_default();
    let frames = own_frames(first_stack, listing);
    let is_stack_full = text.contains("stack-overflow");
    let is_endless = is_stack_full && frames.len() > 20;
    // The innermost call of an endless recursion is wherever the stack happened to run out.
    let frame = frames.into_iter().nth(if is_endless { 10 } else { 0 });
    let report = Report { text, listing, line: frame.as_ref().map_or("", |frame| &frame.line) };
    let problem = if is_endless {
        "it keeps calling itself until the stack is full: check its stopping case, or use a loop if it must go so deep".to_owned()
    } else {
        report.problem(first_stack)
    };
    Bug {
        place: frame.map(|frame| (frame.spot, frame.function)),
        problem,
        is_leak: text.contains("LeakSanitizer"),
        is_stack_full,
    }
}

impl Report<'_> {
    fn problem(&self, stack: &str) -> String {
        let has = |words: &str| self.text.contains(words);
        let freed = self
            .frame_after("freed by thread")
            .map(|frame| format!(" at {}", frame.spot))
            .unwrap_or_default();
        if let Some(leak) =
            pattern!(r"LeakSanitizer: ([0-9]+) bytes in ([0-9]+)").captures(self.text)
        {
            let [bytes, blocks] = [(&leak[1], "byte"), (&leak[2], "block")]
                .map(|(n, noun)| count(n.parse().unwrap_or(0), noun));
            return format!(
                "memory that is allocated here is never freed; {bytes} in {blocks} are lost in all"
            );
        }
        let is_signal = has("SEGV") || has("BUS on");
        let mut files = self.listing.files.iter().filter(|_| is_signal);
        let linking = files.find_map(|file| file.parsed.language.linking());
        if let Some(misuse) =
            linking.and_then(|of| of.misuse_in(self.line, stack, has("zero page")))
        {
            return misuse.to_owned();
        }
        let plain = match () {
            () if is_signal && self.writes_to_a_constant(stack) => {
                "it changes a string in quotes, which is read-only: copy it into a char array"
            }
            () if has("null pointer") || is_signal && has("zero page") => {
                "it follows a pointer that is NULL, or was never set"
            }
            () if has("division by zero") || has("FPE on") => "it divides by zero",
            () if has("stack-overflow") => "the stack is full: a local array is too large for it",
            () if has("heap-use-after-free") => {
                return format!("it uses memory that was freed{freed}");
            }
            () if has("double-free") => {
                return format!("it frees memory that was already freed{freed}");
            }
            () if has("not malloc()-ed") => "it frees a pointer that did not come from malloc",
            () if has("stack-use-after") => "it uses a local variable after its block has ended",
            () if has("without returning a value") => "the function ends without returning a value",
            () if has("param-overlap") => "it copies between two places that overlap",
            () if has("alloc-dealloc-mismatch") => {
                "it frees memory in the wrong way: new[] needs delete[], new needs delete, and malloc needs free"
            }
            () if stack.contains("__glibcxx_assert") => {
                "it reaches outside a vector or a string: check the index, and that it is not empty"
            }
            () if stack.contains("__assert") => "this assertion is false",
            () if stack.contains("__cxa_throw") || stack.contains("terminate") => {
                "an exception is thrown here, and nothing catches it"
            }
            () if has("ABRT on") => "it aborts the program",
            () if is_signal && self.line.contains('[') => return overrun::far_outside(self.line),
            () if is_signal => {
                "it uses memory that is not its own: check that each pointer here has been set"
            }
            () => return overrun::describe(self).unwrap_or_else(|| self.headline()),
        };
        plain.to_owned()
    }

    /// Constants lie just after the program's own code.
    fn writes_to_a_constant(&self, stack: &str) -> bool {
        let target = pattern!(r"unknown address 0x([0-9a-f]+)").captures(self.text);
        let Some(target) = target.and_then(address) else { return false };
        let mut code = pattern!(r"#[0-9]+ 0x([0-9a-f]+) in (?:exerciser_student_)?main")
            .captures_iter(stack)
            .filter_map(address);
        self.text.contains("by a WRITE") && code.any(|main| (main..main + 30_000).contains(&target))
    }

    fn headline(&self) -> String {
        let found =
            pattern!(r"(?:Sanitizer|runtime error): (.*?)(?: on (?:unknown )?address.*)?\n")
                .captures(self.text);
        format!(
            "the sanitizer reports {}",
            shorten(found.as_ref().map_or("an error", |found| &found[1]), 0, 100)
        )
    }
}

fn address(found: regex::Captures<'_>) -> Option<u64> {
    u64::from_str_radix(&found[1], 16).ok()
}
