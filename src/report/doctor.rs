//! What this machine offers, and what to do about what it lacks.

use super::page::{BAD, BOLD, GOOD, MIXED, Page, paint};
use crate::build::Need;
use crate::sys::{Inspection, Protections};
use crate::text::visible;

const USE_LINUX: &str = "use Linux 5.13 or later on x86-64 or Arm64";
const ALLOW_LISTENER: &str = "use Linux 5.5 or later, and not under another seccomp listener, \
    as in some containers and WSL2";

/// `compiler` is its version, if it works.
pub fn report(compiler: Option<&str>, needs: &[Need], has: &Protections) -> String {
    let mut page = Page::default();
    match compiler {
        Some(version) => present(&mut page, "compiler", version),
        None => {
            missing(&mut page, "compiler", "`cc` cannot build a program", "see the error below")
        }
    }
    for Need { name, found, remedy } in needs {
        match found {
            Ok(version) => present(&mut page, &visible(name), version),
            Err(lack) => missing(&mut page, &visible(name), lack, &visible(remedy)),
        }
    }
    list_protections(&mut page, has);
    let detection = if has.hears_reads {
        "the kernel reports each read"
    } else {
        "the portable path, which is slower"
    };
    present(&mut page, "input", detection);
    let user = if has.nobody {
        "nobody; but root with no capabilities if it needs files that only root can reach"
    } else {
        "your own, with no privileges"
    };
    present(&mut page, "user", user);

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

fn list_protections(page: &mut Page, has: &Protections) {
    if let Some(abi) = has.landlock {
        let text = format!("Landlock, ABI {abi}: only the toolchain and a program's own files");
        present(page, "files", &text);
    } else {
        let lack = "no Landlock: a program can read and write what its user can";
        let remedy = format!("{USE_LINUX}, with landlock in the kernel's lsm= setting");
        missing(page, "files", lack, &remedy);
    }
    if has.filter {
        let text = "seccomp: no network, no tracing, no typing into other terminals";
        present(page, "system calls", text);
    } else {
        let lack = "no seccomp: a program can use the network and trace other processes";
        missing(page, "system calls", lack, USE_LINUX);
    }
    if has.signals {
        present(page, "signals", "a program can signal only itself");
    } else {
        missing(page, "signals", "a program can signal its user's other processes", ALLOW_LISTENER);
    }
    if has.listener {
        present(page, "processes", "each is counted as it starts");
    } else {
        let lack = "they are counted only every few milliseconds, so a fork bomb can overshoot";
        missing(page, "processes", lack, ALLOW_LISTENER);
    }
    if has.listener {
        present(page, "listener", "the harness stands in for chmod, tmpfile, touch and truncate");
    } else if has.filter {
        let lack = "no seccomp listener: chmod does nothing; tmpfile, touch and truncate fail; \
            and a refusal is seen only if the program mentions it";
        missing(page, "listener", lack, ALLOW_LISTENER);
    }
    match has.inspection {
        Inspection::Allowed => {
            present(page, "inspection", "the harness sees what a program waits for")
        }
        Inspection::AsNobody => {
            let text = "root has no CAP_SYS_PTRACE, so the harness looks at a program as nobody";
            present(page, "inspection", text);
        }
        Inspection::Refused => {
            let lack =
                "the harness cannot see what a program waits for, and offers input to find out";
            missing(page, "inspection", lack, "on Linux, set kernel.yama.ptrace_scope to 0 or 1");
        }
    }
    let lack = "so a program with a memory bug may get different marks each time. \
        Cases are repeated, to flag that";
    if has.repeats_memory() {
        present(page, "addresses", "not randomised");
    } else if has.fixed_addresses {
        let lack = format!("not randomised, but the stack starts with random bytes, {lack}");
        missing(page, "addresses", &lack, "mend the listener or the inspection, above");
    } else {
        let remedy = "on Linux, allow the personality call in the container's seccomp profile";
        missing(page, "addresses", &format!("randomised, {lack}"), remedy);
    }
}

fn present(page: &mut Page, name: &str, text: &str) {
    page.line(format_args!("{}  {name:12}  {}", paint(GOOD, "     ok"), visible(text)));
}

fn missing(page: &mut Page, name: &str, lack: &str, remedy: &str) {
    page.line(format_args!("{}  {name:12}  {}", paint(BAD.bold(), "missing"), visible(lack)));
    page.line(format_args!("{:23}{} {remedy}", "", paint(BOLD, "help:")));
}
