//! A converted suite's `assignment.toml`, written for a person to read and change.

use toml::Value;

use super::names::Names;
use super::programs;
use super::suite::{Group, LeftOut, Program, Suite};
use crate::error::{Error, Result};
use crate::judge::{Autotest, Comparison, Words};
use crate::text::visible;

/// The assignment's folder for [`Suite::provided`].
pub const PROVIDED: &str = "provided";

/// A larger manifest would not load.
const LARGEST: usize = 1_000_000;

const UNCONVERTED: &str = "
# These were not imported. No total is final until you delete each from this list, once you have
# written a case in its place or can do without it.
unconverted = [";

/// A suite names no dialect. Newer compilers have one in which much older C does not compile.
const C_DIALECT: &str = "-std=gnu17";

const C_PROGRAM: &str = r#"link_flags = ["-lm"]
retry_flags = ["-fpermissive"]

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
    lines.extend(["\nformat = 1".to_owned(), setting("name", Names::default().claim(name))]);
    lines.push(
        "# reference = \"reference\"   # a subfolder with your solution, for `verify`".to_owned(),
    );
    lines.extend(suite.stderr.map(|stderr| setting("stderr", stderr)));
    if !suite.left_out.is_empty() {
        lines.push(UNCONVERTED.to_owned());
        for LeftOut { what, why } in &suite.left_out {
            lines.push(format!("    {},", Value::from(visible(&format!("{what}: {why}")))));
        }
        lines.push("]".to_owned());
    }
    if !suite.limits.is_empty() {
        lines.push("\n[limits]".to_owned());
        lines.extend(suite.limits.iter().map(|(key, limit)| format!("{key} = {limit}")));
    }
    if !suite.pip.is_empty() || !suite.jars.is_empty() {
        lines.push("\n[packages]".to_owned());
        lines.extend(
            (!suite.pip.is_empty()).then(|| setting("pip", Vec::from_iter(suite.pip.clone()))),
        );
        lines.extend(suite.jars.lines().map(String::from));
    }
    let programs = programs::distinct(&suite.groups);
    if programs.is_empty() && !suite.groups.is_empty() {
        lines.push("\n[build]".to_owned());
        lines.push(setting("flags", [&suite.compiler_flags[..], &[C_DIALECT]].concat()));
        lines.push(C_PROGRAM.to_owned());
    }
    for (index, program) in programs.iter().enumerate() {
        lines.extend(program_table(program, index, suite));
    }
    lines.extend(suite.tested_programs.lines().map(String::from));
    for group in &suite.groups {
        let program = programs.iter().position(|&it| Some(it) == group.program.as_ref());
        lines.extend(group_tables(group, program.unwrap_or(0)));
    }
    lines.extend(suite.tested_groups.iter().flat_map(|(table, _)| table.lines().map(String::from)));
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
    if let Some(build) = program.build.as_deref() {
        lines.push(setting("build", build));
    }
    lines.push(setting("run", &*program.run));
    if !suite.provided.is_empty() {
        lines.push(setting("provided", vec![PROVIDED]));
    }
    lines
}

fn group_tables(group: &Group, program: usize) -> Vec<String> {
    let mut lines = vec![
        "\n[[groups]]".to_owned(),
        setting("name", &*group.name),
        format!("marks = {}", group.marks.to_f64()),
    ];
    if program > 0 {
        lines.push(setting("program", program_name(program)));
    }
    lines.extend(comparison(group.comparison));
    if group.all_or_nothing {
        lines.push(setting("all_or_nothing", true));
    }
    if group.hidden {
        lines.push("public = []".to_owned());
    }
    if let Some(name) = group.requires.as_deref() {
        lines.push(setting("requires", vec![name]));
    }
    for case in &group.cases {
        if let Some(hint) = &case.hint {
            lines.push(format!("\n[cases.{}]", Value::from(group.full_name(case))));
            lines.push(setting("hint", hint.trim()));
        }
    }
    lines
}

fn comparison(comparison: Comparison) -> Vec<String> {
    let name = match comparison {
        Comparison::Exact => "exact",
        Comparison::Trimmed => "trimmed",
        Comparison::Contains => "contains",
        Comparison::Pattern => "pattern",
        Comparison::Words(_) => "words",
        Comparison::Autotest(_) => "autotest",
        Comparison::Check50 => "check50",
    };
    let mut lines = vec![setting("compare", name)];
    match comparison {
        Comparison::Words(words) => lines.extend(word_settings(words)),
        Comparison::Autotest(autotest) => lines.extend(autotest_settings(autotest)),
        _ => {}
    }
    lines
}

/// Those that differ from their defaults.
fn autotest_settings(autotest: Autotest) -> Vec<String> {
    let flags = [
        ("autotest.ignore_case", autotest.ignore_case, false),
        ("autotest.ignore_blank_lines", autotest.ignore_blank_lines, false),
        ("autotest.ignore_trailing_whitespace", autotest.ignore_trailing_whitespace, true),
        ("autotest.allow_unexpected_stderr", autotest.allow_unexpected_stderr, false),
    ];
    let changed = flags.into_iter().filter(|(_, value, default)| value != default);
    let mut lines: Vec<_> = changed.map(|(key, value, _)| setting(key, value)).collect();
    if autotest.ignore_characters != [0; 2] {
        lines.push(setting("autotest.ignore_characters", autotest.ignored_characters()));
    }
    lines
}

fn word_settings(words: Words) -> Vec<String> {
    let mut lines = Vec::new();
    if words.match_case {
        lines.push(setting("words.match_case", true));
    }
    if words.match_spaces {
        lines.push(setting("words.match_spaces", true));
    }
    if let Some(margin) = words.absolute {
        lines.push(setting("words.absolute_tolerance", margin));
    }
    if let Some(margin) = words.relative {
        lines.push(setting("words.relative_tolerance", margin));
    }
    lines
}

fn setting(key: &str, value: impl Into<Value>) -> String {
    format!("{key} = {}", value.into())
}
