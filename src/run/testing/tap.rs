//! Reports in the Test Anything Protocol.

use super::shared_run::Reported;
use crate::dialogue::TestResult;
use crate::text::pattern;

/// A test with tests indented above it is only their class.
pub fn parse(report: &str) -> Vec<Reported> {
    let heading = pattern!(
        r"(?im)^( *)(not )?ok\b *([0-9]*) *(?:- *)?(.*?)(?: *# *(skip|todo)\S* *(.*?))?\r?$"
    );
    let found: Vec<_> = heading.captures_iter(report).collect();
    let mut all: Vec<(usize, Reported)> = Vec::new();
    for (index, line) in found.iter().enumerate() {
        let depth = line[1].len();
        let name = [&line[4], &line[3], &(index + 1).to_string()]
            .into_iter()
            .find(|name| !name.is_empty())
            .map(str::to_owned);
        let name = name.unwrap_or_default();
        let inner = all.iter_mut().rev().take_while(|(other, _)| *other > depth);
        let mut inner = inner.peekable();
        if inner.peek().is_some() {
            for (other, Reported { test, .. }) in inner {
                test.class = if test.class.is_empty() {
                    name.clone()
                } else {
                    format!("{name}.{}", test.class)
                };
                *other = depth;
            }
            continue;
        }
        let end = found.get(index + 1).map_or(report.len(), |next| next.get_match().start());
        let (result, message) = match (line.get(6), line.get(2)) {
            (Some(reason), _) => (TestResult::Skipped, reason.as_str().to_owned()),
            (None, Some(_)) => (TestResult::Failed, message(&report[line.get_match().end()..end])),
            (None, None) => (TestResult::Passed, String::new()),
        };
        all.push((depth, Reported::new("", &name, result, &message)));
    }
    all.into_iter().map(|(_, reported)| reported).collect()
}

/// The `message` or the `error` of the YAML that follows a test, or else the comments there.
fn message(after: &str) -> String {
    let lines: Vec<_> = after.lines().filter(|line| !line.trim().is_empty()).collect();
    let depth = |line: &str| line.len() - line.trim_start().len();
    let key = pattern!(r"^ *(?:message|error): *(?:[|>]-?)?");
    let Some(first) = lines.iter().position(|line| key.is_match(line)) else {
        let comments = lines.iter().map_while(|line| line.trim_start().strip_prefix('#'));
        return comments.map(str::trim).collect::<Vec<_>>().join("\n");
    };
    let more = lines[first + 1..].iter().take_while(|line| depth(line) > depth(lines[first]));
    let own = key.replace(lines[first], "");
    [own.trim_matches(['\'', '"'])]
        .into_iter()
        .chain(more.map(|line| line.trim()))
        .collect::<Vec<_>>()
        .join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_are_read_with_their_classes_and_messages() {
        let report = "TAP version 13\nok 1 - adds\nnot ok 2 takes away\n# 3 is not 4\nok 3 # SKIP later\n\
            \x20   not ok 1 - inner\n      ---\n      error: |-\n        1 !== 2\n      code: x\n      ...\nnot ok 4 - outer\nokay\n1..4";
        let read = parse(report)
            .into_iter()
            .map(|one| format!("{} {:?} {}", one.test.id(), one.run.result, one.run.message));
        assert_eq!(
            read.collect::<Vec<_>>(),
            [
                "adds Passed ",
                "takes away Failed 3 is not 4",
                "3 Skipped later",
                "outer.inner Failed 1 !== 2"
            ]
        );
    }
}
