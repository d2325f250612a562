//! What this machine offers, and what to do about what it lacks.

use super::page::{BAD, BOLD, GOOD, MIXED, Page, paint};
use crate::sys::Protections;
use crate::text::visible;

/// `compiler` is its version, if it works.
pub fn report(compiler: Option<&str>, has: &Protections) -> String {
    let mut page = Page::default();
    let mut item = |name: &str, found: Option<String>, lack: &str, remedy: &str| {
        let (status, text) = match &found {
            Some(text) => (paint(GOOD, "     ok"), text.as_str()),
            None => (paint(BAD.bold(), "missing"), lack),
        };
        page.line(format_args!("{status}  {name:12}  {}", visible(text)));
        if found.is_none() {
            page.line(format_args!("{:23}{} {remedy}", "", paint(BOLD, "help:")));
        }
    };
    let when = |holds: bool, text: &str| holds.then(|| text.to_owned());
    let linux = "use Linux 5.13 or later on x86-64 or Arm64";
    let unnested = "use Linux 5.5 or later, and not under another seccomp listener, \
        as in some containers and WSL2";

    item(
        "compiler",
        compiler.map(str::to_owned),
        "`cc` cannot build a program",
        "see the error below",
    );
    item(
        "files",
        has.landlock.map(|abi| {
            format!("Landlock, ABI {abi}: only the toolchain and a program's own files")
        }),
        "no Landlock: a program can read and write what its user can",
        &format!("{linux}, with landlock in the kernel's lsm= setting"),
    );
    item(
        "system calls",
        when(has.filter, "seccomp: no network, no tracing, no typing into other terminals"),
        "no seccomp: a program can use the network and trace other processes",
        linux,
    );
    item(
        "signals",
        when(has.signals, "a program can signal only itself"),
        "a program can signal its user's other processes",
        unnested,
    );
    item(
        "processes",
        when(has.listener, "each is counted as it starts"),
        "they are counted only every few milliseconds, so a fork bomb can overshoot",
        unnested,
    );
    item(
        "addresses",
        when(has.fixed_addresses, "not randomised, so memory bugs repeat"),
        "randomised, so a program with a memory bug may get different marks each time",
        "on Linux, allow the personality call in the container's seccomp profile",
    );
    let detection = if has.hears_reads {
        "the kernel reports each read"
    } else {
        "the portable path, which is slower"
    };
    item("input", when(true, detection), "", "");
    let user = if has.nobody {
        "nobody; but root with no capabilities if it needs files that only root can reach"
    } else {
        "your own, with no privileges"
    };
    item("user", when(true, user), "", "");

    page.gap();
    page.line(if has.is_complete() {
        paint(GOOD.bold(), "The sandbox is complete.")
    } else {
        paint(
            MIXED.bold(),
            "The sandbox is not complete. Check only your own code on this machine.",
        )
    });
    page.finish()
}
