//! What a signal means.

/// Completes "your program crashed ...".
pub fn in_plain_words(signal: i32) -> String {
    let meaning = name_and_meaning(signal).map(|(_, meaning)| format!(": {meaning}"));
    name_of_crash(signal) + &meaning.unwrap_or_default()
}

/// The same, without the likely cause.
pub(super) fn name_of_crash(signal: i32) -> String {
    name_and_meaning(signal)
        .map_or_else(|| format!("on signal {signal}"), |(name, _)| format!("with {name}"))
}

fn name_and_meaning(signal: i32) -> Option<(&'static str, &'static str)> {
    Some(match signal {
        libc::SIGSEGV => (
            "a segmentation fault (SIGSEGV)",
            "it used memory that is not its own, often through a bad index or a missing & in scanf",
        ),
        libc::SIGBUS => ("a bus error (SIGBUS)", "it used memory that is not its own"),
        libc::SIGFPE => ("an arithmetic error (SIGFPE)", "it probably divided by zero"),
        libc::SIGABRT => {
            ("an abort (SIGABRT)", "an assertion failed, or the C library found its memory damaged")
        }
        libc::SIGILL | libc::SIGTRAP => {
            ("an illegal instruction", "it may have overwritten its stack or missed a return")
        }
        libc::SIGPIPE => ("a broken pipe (SIGPIPE)", "it wrote to a pipe that nothing reads"),
        libc::SIGKILL => {
            ("a kill signal (SIGKILL)", "something ended it, perhaps the program itself")
        }
        _ => return None,
    })
}
