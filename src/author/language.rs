//! How a program in each language is built and run, as lines of a manifest.

use toml::Value;

use crate::build::is_c;
use crate::text::pattern;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    C,
    Cpp,
    Python,
    Java,
    Rust,
    Node,
    Shell,
}

pub const KNOWN: &str = ".c, .cpp, .py, .java, .rs, .js or .sh";

/// docs/manifest.md gives the reason for each flag.
const C_BUILD: &str = r#"
[build]
compiler = "cc"
flags = ["-std=gnu17", "-O0", "-Wall", "-fno-stack-protector", "-U_FORTIFY_SOURCE"]
link_flags = ["-lm"]
retry_flags = ["-fpermissive", "-Wno-error=implicit-function-declaration", "-Wno-error=implicit-int", "-Wno-error=int-conversion", "-Wno-error=return-type"]
"#;

const CPP_BUILD: &str = r#"
[build]
compiler = "c++"
flags = ["-std=gnu++17", "-O0", "-Wall", "-fno-stack-protector", "-U_FORTIFY_SOURCE"]
retry_flags = ["-std=gnu++20"]
"#;

impl Language {
    /// By the file's extension, or else by its `#!` line.
    pub fn of(name: &str, content: &[u8]) -> Option<Self> {
        let first_line = String::from_utf8_lossy(content.split(|&byte| byte == b'\n').next()?);
        let names = |interpreter| first_line.starts_with("#!") && first_line.contains(interpreter);
        Some(match name.rsplit_once('.').map_or("", |(_, extension)| extension) {
            "c" => Self::C,
            _ if is_c(name) => Self::Cpp,
            "py" => Self::Python,
            "java" => Self::Java,
            "rs" => Self::Rust,
            "js" | "mjs" | "cjs" => Self::Node,
            "sh" | "bash" => Self::Shell,
            _ if names("python") => Self::Python,
            _ if names("node") => Self::Node,
            _ if names("sh") => Self::Shell,
            _ => return None,
        })
    }

    /// What follows `sources` in the manifest, for a program that starts in the file `main`.
    pub fn settings(self, main: &str) -> String {
        let file = shlex::try_quote(main).unwrap_or_default();
        match self {
            Self::C => C_BUILD.to_owned(),
            Self::Cpp => CPP_BUILD.to_owned(),
            Self::Python => commands(None, &format!("python3 {file}")),
            Self::Node => commands(None, &format!("node {file}")),
            // Most scripts that ask for `sh` were written where that is bash.
            Self::Shell => commands(None, &format!("bash {file}")),
            Self::Rust => commands(
                Some(&format!("rustc --edition 2021 --crate-name main -O {file} -o main")),
                "./main",
            ),
            Self::Java => {
                let build = format!("javac -encoding UTF-8 -sourcepath . -d . {file}");
                commands(Some(&build), &format!("java {}", main.trim_end_matches(".java")))
            }
        }
    }
}

pub fn makefile_settings(makefile: &[u8]) -> String {
    let program = made_by(&String::from_utf8_lossy(makefile)).unwrap_or_else(|| "a.out".to_owned());
    commands(Some("make"), &format!("./{program}"))
}

fn commands(build: Option<&str>, run: &str) -> String {
    let build = build.map(|build| format!("build = {}\n", Value::from(build)));
    format!("{}run = {}\n", build.unwrap_or_default(), Value::from(run))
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
