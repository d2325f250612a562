use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use serde_json::Value;
use tempfile::TempDir;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const EXERCISER: &str = env!("CARGO_BIN_EXE_exerciser");
pub const TICTACTOE: &str = env!("CARGO_BIN_EXE_tictactoe");

/// The values of `EXERCISER_DETECTION` for the two ways of detecting input.
pub const DETECTIONS: [&str; 2] = ["", "portable"];

/// `exerciser` with these arguments, run from the repository's root.
pub fn exerciser(arguments: &str) -> Command {
    let mut command = Command::new(EXERCISER);
    command.current_dir(ROOT).args(arguments.split_whitespace());
    command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    // No sentence is wrapped, and no check is remembered.
    command.env("COLUMNS", "1000").env("XDG_STATE_HOME", "/dev/null");
    command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

pub fn fixture(path: &str) -> PathBuf {
    Path::new(ROOT).join("fixtures").join(path)
}

/// The names in a folder of fixtures that start with `prefix`, in order.
pub fn fixtures(folder: &str, prefix: &str) -> Vec<String> {
    let entries = fs::read_dir(fixture(folder)).unwrap();
    let mut names: Vec<_> =
        entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| name.starts_with(prefix));
    names.sort();
    assert!(!names.is_empty());
    names
}

pub fn stdout(assert: &Assert) -> String {
    String::from_utf8(assert.get_output().stdout.clone()).unwrap()
}

pub fn stderr(assert: &Assert) -> String {
    String::from_utf8(assert.get_output().stderr.clone()).unwrap()
}

/// Whether `program` is installed. If not, the test says that it is skipped; in CI it fails.
pub fn have(program: &str) -> bool {
    let found = Command::new("sh").args(["-c", "command -v \"$0\"", program]).ok().is_ok();
    found || skip(&format!("{program} is not installed"))
}

pub fn have_pytest() -> bool {
    Command::new("python3").args(["-s", "-c", "import pytest"]).ok().is_ok()
        || skip("pytest is not installed")
}

pub fn have_pandas() -> bool {
    Command::new("python3").args(["-s", "-c", "import pandas"]).ok().is_ok()
        || skip("pandas is not installed")
}

/// Both versions, as Debian installs them.
pub fn have_junit() -> bool {
    let jars = ["junit4.jar", "junit-platform-launcher.jar"];
    have("javac")
        && (jars.iter().all(|jar| Path::new("/usr/share/java").join(jar).exists())
            || skip("JUnit is not installed"))
}

pub fn have_header(name: &str) -> bool {
    Path::new("/usr/include").join(name).exists() || skip(&format!("{name} is not installed"))
}

/// Whether this machine has what one of `fixtures/assignments` needs.
pub fn can_mark(assignment: &str) -> bool {
    let said = stderr(&exerciser("doctor").arg(fixture("assignments").join(assignment)).assert());
    !said.contains("this assignment needs")
        || skip(&format!("the tools for {assignment} are not installed"))
}

/// Always `false`. It writes past the test harness, which would hide a `println!`.
pub fn skip(why: &str) -> bool {
    assert!(std::env::var_os("EXERCISER_SKIP_NOTHING").is_none(), "cannot skip: {why}");
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    let _ = writeln!(std::io::stderr(), "skipped in {test}: {why}");
    false
}

pub fn has_sandbox() -> bool {
    stdout(&exerciser("doctor").assert()).contains("The sandbox is complete")
        || skip("this kernel has no sandbox")
}

/// A JSON report, and the exit status that came with it.
pub struct Report {
    pub json: Value,
    pub status: i32,
}

impl Report {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let json = serde_json::from_slice(&output.stdout);
        let json = json.unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)));
        Self { json, status: output.status.code().unwrap() }
    }

    pub fn number(&self, key: &str) -> f64 {
        self.json[key].as_f64().unwrap()
    }

    pub fn rows(&self) -> &[Value] {
        self.json["cases"].as_array().unwrap()
    }

    /// The names of the rows with this verdict.
    pub fn named(&self, verdict: &str) -> Vec<&str> {
        let rows = self.rows().iter().filter(|row| row["verdict"] == verdict);
        rows.map(|row| row["name"].as_str().unwrap()).collect()
    }

    /// Each row's cause, or else its verdict, with spaces between.
    pub fn outcomes(&self) -> String {
        let outcome =
            |row: &Value| row.get("cause").unwrap_or(&row["verdict"]).as_str().unwrap().to_owned();
        self.rows().iter().map(outcome).collect::<Vec<_>>().join(" ")
    }

    pub fn notes(&self) -> String {
        let notes = self.json["notes"].as_array().unwrap().iter();
        notes.map(|note| note.as_str().unwrap()).collect::<Vec<_>>().join("\n")
    }

    pub fn message(&self, row: usize) -> &str {
        self.rows()[row]["message"].as_str().unwrap()
    }
}

/// A temporary folder to run commands in.
pub struct Desk(TempDir);

/// The manifest of [`Desk::with_assignment`], after its top-level keys.
pub const TABLES: &str = r#"
[[programs]]
name = "main"
sources = ["main.c"]

[[groups]]
name = "all"
marks = 10
cases = ["*"]
"#;

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With an assignment in `hw` whose cases have these bodies and are named `1`, `2`, ...
    pub fn with_assignment(settings: &str, cases: &[&str]) -> Self {
        let desk = Self::new();
        desk.write(
            "hw/assignment.toml",
            format!("format = 1\nname = \"hw\"\n{settings}\n{TABLES}"),
        );
        for (index, body) in cases.iter().enumerate() {
            desk.write(
                &format!("hw/cases/{}.snap", index + 1),
                format!("---\ndescription: \"\"\n---\n{body}\n"),
            );
        }
        desk
    }

    /// The same, for a program that is made from `file` and has these further keys.
    pub fn with_program(settings: &str, file: &str, keys: &str, cases: &[&str]) -> Self {
        let desk = Self::with_assignment(settings, cases);
        let program = format!("['{file}']\n{keys}");
        desk.write(
            "hw/assignment.toml",
            desk.read("hw/assignment.toml").replace(r#"["main.c"]"#, &program),
        );
        desk
    }

    pub fn with_python(settings: &str, cases: &[&str]) -> Self {
        Self::with_program(settings, "main.py", "run = 'python3 main.py'", cases)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    /// Writes a C program whose `main` has this body.
    pub fn write_main(&self, name: &str, body: &str) -> &Self {
        let headers = [
            "fcntl", "poll", "signal", "stdio", "stdlib", "string", "unistd", "sys/stat",
            "sys/wait",
        ];
        let includes = headers.map(|header| format!("#include <{header}.h>\n")).concat();
        self.write(name, format!("{includes}int main(void) {{\n{body}\n}}\n"))
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn copy(&self, from_fixtures: &str, name: &str) -> &Self {
        self.write(name, fs::read(fixture(from_fixtures)).unwrap())
    }

    pub fn shell(&self, script: &str) -> &Self {
        Command::new("sh").current_dir(&self.0).args(["-ec", script]).assert().success();
        self
    }

    pub fn exerciser(&self, arguments: &str) -> Command {
        let mut command = exerciser(arguments);
        command.current_dir(&self.0);
        command
    }

    /// `exerciser check` with these arguments.
    pub fn check(&self, arguments: &str) -> Report {
        Report::of(&mut self.exerciser(&format!("check --quick --format json {arguments}")))
    }

    pub fn outcomes(&self, arguments: &str) -> String {
        self.check_both_ways(arguments).outcomes()
    }

    /// `exerciser check`, which must give the same on both ways of detecting input.
    pub fn check_both_ways(&self, arguments: &str) -> Report {
        let [fast, portable] = DETECTIONS.map(|detection| {
            let mut command = self.exerciser(&format!("check --quick --format json {arguments}"));
            Report::of(command.env("EXERCISER_DETECTION", detection))
        });
        assert_eq!(fast.json, portable.json);
        fast
    }
}
