//! How a solution with a Makefile is built and run.

use crate::language::command_lines;
use crate::text::pattern;

/// What follows `sources` in its manifest.
pub fn manifest_lines(makefile: &[u8]) -> String {
    let program = made_by(&String::from_utf8_lossy(makefile)).unwrap_or_else(|| "a.out".to_owned());
    command_lines(Some("make"), &format!("./{program}"))
}

/// The program that a Makefile's first rule makes.
fn made_by(makefile: &str) -> Option<String> {
    let rule =
        pattern!(r"(?m)^([^\s.#%:=][^\s:=]*)[ \t]*:(?:[ \t]*([^\s=]\S*).*|[ \t\r]*$)(?:\n\t.*)*");
    let output = pattern!(r"\s-o\s*(\S+)");
    let variable = pattern!(r"\$[({](\w+)[)}]");
    let setting = pattern!(r"(?m)^(\w+)\s*[:?]?=\s*(\S+)");
    let first = rule.captures(makefile)?;
    let named = output.captures(&first[0]).map(|found| found[1].to_owned());
    let name = named.filter(|name| name != "$@" && !name.ends_with(".o")).or_else(|| {
        let is_phony = ["all", "default", "build"].contains(&&first[1]);
        Some(first.get(if is_phony { 2 } else { 1 })?.as_str().to_owned())
    })?;
    let value = |wanted: &regex::Captures<'_>| {
        let found = setting.captures_iter(makefile).find(|found| found[1] == wanted[1]);
        found.map(|found| found[2].to_owned()).unwrap_or_default()
    };
    Some(variable.replace_all(&name, value).into_owned())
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
