//! A converted suite's `assignment.toml`, written for a person to read and change.

use toml::Value;

use super::names::Names;
use super::programs;
use super::suite::{Group, LeftOut, Program, Suite};
use crate::error::{Error, Result};
use crate::judge::{Comparison, Words};
use crate::text::visible;

/// The assignment's folder for [`Suite::provided`].
pub const PROVIDED: &str = "provided";

/// A larger manifest would not load.
const LARGEST: usize = 1_000_000;

const C_PROGRAM: &str = r#"
[build]
link_flags = ["-lm"]

[[programs]]
name = "main"
sources = ["main.c"]
# For another language, put one of these in place of the line above.
#   Python:  sources = ["main.py"]
#            run = "python3 main.py"
#   C++:     sources = ["main.cpp"]
#            build = "c++ -O2 main.cpp -o main"
#            run = "./main"
#   Java:    sources = ["Main.java"]
#            build = "javac Main.java"
#            run = "java Main""#;

pub fn text(suite: &Suite, name: &str) -> Result<String> {
    let mut lines = vec![format!("# Imported from {}.", suite.format)];
    if !suite.left_out.is_empty() {
        lines.push("#\n# Not converted:".to_owned());
        let comment = |LeftOut { what, why }: &LeftOut| visible(&format!("#   {what}: {why}"));
        lines.extend(suite.left_out.iter().map(comment));
    }
    lines.extend(["\nformat = 1".to_owned(), setting("name", Names::default().claim(name))]);
    lines.extend(suite.merges_stderr.then(|| setting("stderr", "merged")));
    if !suite.limits.is_empty() {
        lines.push("\n[limits]".to_owned());
        lines.extend(suite.limits.iter().map(|(key, limit)| format!("{key} = {limit}")));
    }
    let programs = programs::distinct(&suite.groups);
    lines.extend(programs.is_empty().then(|| C_PROGRAM.to_owned()));
    for (index, program) in programs.iter().enumerate() {
        lines.extend(program_table(program, index, suite));
    }
    for group in &suite.groups {
        let program = programs.iter().position(|&it| Some(it) == group.program.as_ref());
        lines.extend(group_tables(group, program.unwrap_or(0)));
    }
    let text = lines.join("\n") + "\n";
    if text.len() > LARGEST {
        return Err(Error::input(format!("this suite's manifest would be over {LARGEST} bytes"))
            .help("import it in parts"));
    }
    Ok(text)
}

fn program_name(index: usize) -> String {
    if index == 0 { "main".to_owned() } else { format!("program-{}", index + 1) }
}

fn program_table(program: &Program, index: usize, suite: &Suite) -> Vec<String> {
    let mut lines = vec!["\n[[programs]]".to_owned(), setting("name", program_name(index))];
    lines.extend(program.build.as_deref().map(|build| setting("build", build)));
    lines.push(setting("run", &*program.run));
    lines.extend((!suite.provided.is_empty()).then(|| setting("provided", vec![PROVIDED])));
    lines
}

fn group_tables(group: &Group, program: usize) -> Vec<String> {
    let mut lines = vec![
        "\n[[groups]]".to_owned(),
        setting("name", &*group.name),
        format!("marks = {}", group.marks.to_f64()),
    ];
    lines.extend((program > 0).then(|| setting("program", program_name(program))));
    lines.extend(comparison(group.comparison));
    lines.extend(group.all_or_nothing.then(|| setting("all_or_nothing", true)));
    lines.extend(group.hidden.then(|| "public = []".to_owned()));
    lines.extend(group.requires.as_deref().map(|name| setting("requires", vec![name])));
    for case in &group.cases {
        if let Some(hint) = &case.hint {
            lines.push(format!("\n[cases.{}]", Value::from(group.full_name(case))));
            lines.push(setting("hint", hint.trim()));
        }
    }
    lines
}

fn comparison(comparison: Comparison) -> Vec<String> {
    let (name, words) = match comparison {
        Comparison::Exact => ("exact", Words::default()),
        Comparison::Trimmed => ("trimmed", Words::default()),
        Comparison::Contains => ("contains", Words::default()),
        Comparison::Pattern => ("pattern", Words::default()),
        Comparison::Words(words) => ("words", words),
    };
    let lines = [
        Some(setting("compare", name)),
        words.match_case.then(|| setting("words.match_case", true)),
        words.match_spaces.then(|| setting("words.match_spaces", true)),
        words.absolute.map(|margin| setting("words.absolute_tolerance", margin)),
        words.relative.map(|margin| setting("words.relative_tolerance", margin)),
    ];
    lines.into_iter().flatten().collect()
}

fn setting(key: &str, value: impl Into<Value>) -> String {
    format!("{key} = {}", value.into())
}
