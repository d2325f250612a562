//! How a solution with a Makefile is built and run.

use crate::language::command_lines;
use crate::text::pattern;

/// What follows `sources` in its manifest.
pub fn manifest_lines(makefile: &[u8]) -> String {
    let program = made_by(&String::from_utf8_lossy(makefile)).unwrap_or_else(|| "a.out".to_owned());
    command_lines(Some("make"), &format!("./{program}"))
}

/// The first rule that runs a program of tests which it has built: its target, and that command.
pub fn rule_that_tests(makefile: &str) -> Option<(String, String)> {
    let rule = pattern!(r"(?m)^([^\s.#%:=][^\s:=]*)[ \t]*:(?:[^=\n].*)?((?:\n\t.*)*)");
    rule.captures_iter(makefile).find_map(|rule| {
        let target = expanded(&rule[1], makefile);
        let run = pattern!(r"(?m)^\t[@-]*(\./.*?)\r?$").captures(rule.get(2)?.as_str())?;
        let command = expanded(&run[1].replace("$@", &target), makefile);
        let is_for_tests =
            [&target, &command].iter().any(|text| text.to_lowercase().contains("test"));
        (is_for_tests && !command.contains('$')).then_some((target, command))
    })
}

/// With the first word of each variable's value in its place.
fn expanded(text: &str, makefile: &str) -> String {
    let setting = pattern!(r"(?m)^(\w+)\s*[:?]?=\s*(\S+)");
    let value = |wanted: &regex::Captures<'_>| {
        let found = setting.captures_iter(makefile).find(|found| found[1] == wanted[1]);
        found.map(|found| found[2].to_owned()).unwrap_or_default()
    };
    pattern!(r"\$[({](\w+)[)}]").replace_all(text, value).into_owned()
}

/// The program that a Makefile's first rule makes.
fn made_by(makefile: &str) -> Option<String> {
    let rule =
        pattern!(r"(?m)^([^\s.#%:=][^\s:=]*)[ \t]*:(?:[ \t]*([^\s=]\S*).*|[ \t\r]*$)(?:\n\t.*)*");
    let output = pattern!(r"\s-o\s*(\S+)");
    let first = rule.captures(makefile)?;
    let named = output.captures(&first[0]).map(|found| found[1].to_owned());
    let name = named.filter(|name| name != "$@" && !name.ends_with(".o")).or_else(|| {
        let is_phony = ["all", "default", "build"].contains(&&first[1]);
        Some(first.get(if is_phony { 2 } else { 1 })?.as_str().to_owned())
    })?;
    Some(expanded(&name, makefile))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_makefile_gives_away_its_program() {
        for makefile in [
            "game: main.o\n\tcc main.o -o $@\n",
            "CC=gcc\nNAME := game\n.PHONY: all\nall: $(NAME)\n\n$(NAME): main.c\n\t$(CC) $< -o $@\n",
            "all:\n\tgcc -Wall main.c -o game\n",
            "all: main.c\r\n\tgcc main.c -o game\r\n",
        ] {
            assert_eq!(made_by(makefile).as_deref(), Some("game"), "{makefile}");
        }
    }
}
