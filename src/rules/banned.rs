//! Calls, headers and global variables that a course does not allow.

use super::calls::{Calls, Certainty, ends_in};
use super::code::Code;
use crate::language::{Callee, Receiver, Syntax, Variable};
use crate::results::Breach;

/// `banned` is such as `strlen`, `math.sqrt` or `std::sort`. Writing one's own function of that name
/// is often the very exercise, and is allowed.
pub fn call(code: &Code, banned: &str) -> Vec<Breach> {
    let calls = Calls::of(code);
    let dotted = banned.trim_end_matches("()").replace("::", ".");
    let problem = format!("calling `{banned}` is not allowed");
    let mut breaches: Vec<Breach> = Vec::new();
    for (file, syntax) in code.readable() {
        for callee in syntax.callees(file.source()) {
            let is_banned = is_named(&callee, &dotted, syntax);
            let may_be_own = is_banned > Certainty::No && !calls.targets(&callee).is_empty();
            if is_banned == Certainty::No
                || may_be_own && !matches!(callee.receiver, Receiver::Unknown)
            {
                continue;
            }
            let breach = file.breach(file.source().line_number(callee.at), &problem);
            breaches
                .push(Breach { doubtful: is_banned == Certainty::Maybe || may_be_own, ..breach });
        }
    }
    breaches.dedup();
    breaches
}

fn is_named(callee: &Callee, dotted: &str, syntax: &dyn Syntax) -> Certainty {
    let (qualifier, name) = dotted.rsplit_once('.').unwrap_or(("", dotted));
    let receivers = match &callee.receiver {
        _ if callee.name != name => return Certainty::No,
        _ if qualifier.is_empty() => return Certainty::Yes,
        Receiver::Implied(opened) => opened,
        Receiver::Named(receiver) => std::slice::from_ref(receiver),
        Receiver::Unknown if syntax.is_built_in_type(qualifier) => return Certainty::Yes,
        Receiver::Unknown => return Certainty::Maybe,
    };
    let agrees = receivers.iter().any(|it| ends_in(it, qualifier) || ends_in(qualifier, it));
    if agrees { Certainty::Yes } else { Certainty::No }
}

pub fn header(code: &Code, name: &str) -> Vec<Breach> {
    let mut breaches = Vec::new();
    for (file, syntax) in code.readable() {
        let verb = syntax.bringing_in();
        let headers = syntax.headers(file.source()).into_iter();
        let banned = headers.filter(|(_, header)| header == name.trim_end_matches(".*"));
        let lines = banned.map(|(line, _)| line).collect();
        breaches.extend(file.breaches(lines, &format!("{verb} `{name}` is not allowed")));
    }
    breaches
}

pub fn globals(code: &Code) -> Vec<Breach> {
    let mut breaches = Vec::new();
    for (file, syntax) in code.readable() {
        for Variable { name, line, is_constant } in syntax.globals(file.source()) {
            let kind = if is_constant { "constant" } else { "variable" };
            let breach = file.breach(line, format!("`{name}` is a global {kind}"));
            // Courses differ on whether a constant is a global variable.
            breaches.push(Breach { doubtful: is_constant, ..breach });
        }
    }
    breaches
}
