//! What one test's parameters say, with autotest's defaults.

use std::path::Path;

use super::value::{Value, Values};
use crate::import::suite::Converted;
use crate::judge::Autotest;
use crate::sys::find_program;
use crate::text::{for_shell, pattern};

const CONVERTED: &str = "files optional_files program arguments command description compilers \
    compiler_args compile_commands pre_compile_command checkers setup_command stdin expected_stdout \
    expected_stderr expected_files environment_set allow_unexpected_stderr compare_only_characters \
    ignore_trailing_whitespace ignore_case ignore_whitespace ignore_blank_lines ignore_characters";

const ALIASES: [(&str, &str); 7] = [
    ("cpu", "max_cpu_seconds"),
    ("max_cpu", "max_cpu_seconds"),
    ("timeout", "max_real_seconds"),
    ("max_wall_clock", "max_real_seconds"),
    ("ignore_white_space", "ignore_whitespace"),
    ("ignore_trailing_white_space", "ignore_trailing_whitespace"),
    ("prediff_filter", "postprocess_output_command"),
];

pub struct Parameters(Values);

impl Parameters {
    /// Refuses a test that has a parameter which could change its verdict, and is not converted.
    pub fn new(mut values: Values) -> Converted<Self> {
        for (alias, name) in ALIASES {
            if let Some(value) = values.remove(alias) {
                values.insert(name.to_owned(), value);
            }
        }
        let harmless =
            pattern!(r"^(?:_|max_|show_|sandbox|upload_|colorize_|debug|dcc_|no_replace)");
        for (name, value) in values.iter().filter(|(name, _)| !harmless.is_match(name)) {
            if !CONVERTED.split_whitespace().any(|known| known == name) {
                return Err(format!("its `{name}` cannot be converted"));
            }
            if value.has_expression() {
                return Err(format!("its `{name}` has an f-string that is more than names"));
            }
        }
        Ok(Self(values))
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(name).map(|value| &**value)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.text()
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.text(name)?.parse().ok().filter(|number: &f64| number.is_finite())
    }

    fn flag(&self, name: &str) -> Option<bool> {
        self.text(name).map(|text| !text.is_empty() && !text.starts_with(['0', 'f', 'F']))
    }

    fn words(&self, name: &str) -> Converted<Vec<String>> {
        let Some(value) = self.get(name) else { return Ok(Vec::new()) };
        value.words().ok_or_else(|| format!("its `{name}` is not a list of words"))
    }

    pub fn command(&self, name: &str) -> Option<String> {
        self.get(name)?.command().filter(|command| !command.trim().is_empty())
    }

    /// The name of the student's binary or script.
    pub fn program(&self) -> Converted<String> {
        let files = self.words("files")?;
        let from_files = files.first().map(|file| match compiler_for(file) {
            Some(_) => file.rsplit_once('.').map_or(&**file, |(stem, _)| stem),
            None => file,
        });
        let command = self.command("command").unwrap_or_default();
        let from_command = command.split_whitespace().find_map(|word| word.strip_prefix("./"));
        let program = self.text("program").or(from_files).or(from_command);
        Ok(program.ok_or("it has no `files`, `program` or `command`")?.to_owned())
    }

    /// Those that the student hands in.
    pub fn files(&self) -> Converted<Vec<String>> {
        let mut files = self.words("files")?;
        if files.is_empty() {
            let program = self.program()?;
            files.push(if program.contains('.') { program } else { program + ".c" });
        }
        Ok(files)
    }

    pub fn run_command(&self) -> Converted<String> {
        let program = self.program()?;
        let mut words = match self.files()?[0].ends_with(".java") {
            true => vec!["java".to_owned(), program],
            false => vec![format!("./{}", program.trim_start_matches("./"))],
        };
        words.extend(self.words("arguments")?);
        let mut command = self.command("command").unwrap_or_else(|| for_shell(&words));
        if starts_own_program_by_name(&command) {
            command = format!("PATH=\"$PATH:.\"; {command}");
        }
        if let Some(Value::Table(variables)) = self.get("environment_set") {
            for (name, value) in variables {
                let setting = format!("{name}={}", value.text().unwrap_or_default());
                command = format!("export {}; {command}", for_shell(&[setting]));
            }
        }
        Ok(command)
    }

    /// autotest runs a test once for each compiler. Here the first that is installed serves.
    pub fn builds(&self) -> Converted<Vec<String>> {
        let mut builds = Vec::from_iter(self.command("pre_compile_command"));
        let files = self.files()?;
        let sources: Vec<_> = files.iter().filter(|file| compiler_for(file).is_some()).collect();
        if let Some(commands) = self.get("compile_commands").map(Value::commands) {
            let usual = sources.first().and_then(|file| compiler_for(file)).unwrap_or("cc");
            let instead = commands.first().map(|it| it.replacen("dcc ", &format!("{usual} "), 1));
            let command = first_installed(&commands).or(instead);
            builds.extend(command.map(|command| with_files(command, &sources)));
        } else if let Some(usual) = sources.first().and_then(|file| compiler_for(file)) {
            let compilers = self.get("compilers").map(Value::commands).unwrap_or_default();
            let mut arguments = self.words("compiler_args")?;
            if usual != "javac" && !arguments.iter().any(|word| word == "-o") {
                arguments.extend(["-o".to_owned(), self.program()?]);
            }
            let compiler = first_installed(&compilers).unwrap_or(usual.to_owned());
            let command = with_files(format!("{compiler} {}", for_shell(&arguments)), &sources);
            builds.push(if usual == "cc" { command + " -lm" } else { command });
        }
        Ok(builds)
    }

    pub fn comparison(&self) -> Converted<Autotest> {
        let mut ignored = self.text("ignore_characters").unwrap_or_default().to_owned();
        if self.flag("ignore_whitespace") == Some(true) {
            ignored += " \t\r\x0b\x0c";
        }
        if let Some(kept) = self.text("compare_only_characters").filter(|kept| !kept.is_empty()) {
            ignored.extend(('\t'..='~').chain('\u{a0}'..='\u{ff}').filter(|&c| !kept.contains(c)));
        }
        Ok(Autotest {
            ignore_case: self.flag("ignore_case") == Some(true),
            ignore_blank_lines: self.flag("ignore_blank_lines") == Some(true),
            ignore_trailing_whitespace: self.flag("ignore_trailing_whitespace") != Some(false),
            allow_unexpected_stderr: self.flag("allow_unexpected_stderr") == Some(true),
            ignore_characters: Autotest::set_of(&ignored.replace('\n', ""))
                .ok_or("it ignores a character that is not in Latin-1")?,
        })
    }
}

/// autotest has the working folder on its `PATH`, so `deep 3` does for `./deep 3`.
fn starts_own_program_by_name(command: &str) -> bool {
    let steps = command.split(['|', '&', ';', '(', '`', '\n']);
    let mut names =
        steps.filter_map(|step| step.split_whitespace().find(|word| !word.contains('=')));
    names.any(|name| !name.contains('/') && find_program(name.as_ref()).is_none())
}

fn compiler_for(file: &str) -> Option<&'static str> {
    match Path::new(file).extension()?.to_str()? {
        "c" => Some("cc"),
        "cc" | "cpp" => Some("c++"),
        "java" => Some("javac"),
        "rs" => Some("rustc"),
        _ => None,
    }
}

fn first_installed(commands: &[String]) -> Option<String> {
    let installed = commands.iter().find(|command| {
        command.split_whitespace().next().is_some_and(|tool| find_program(tool.as_ref()).is_some())
    });
    installed.cloned()
}

/// `command`, followed by those of the files that it does not name.
fn with_files(command: String, files: &[&String]) -> String {
    let named: Vec<_> = command.split_whitespace().collect();
    let others: Vec<_> = files.iter().filter(|file| !named.contains(&file.as_str())).collect();
    format!("{} {}", command.trim(), for_shell(&others)).trim().to_owned()
}
