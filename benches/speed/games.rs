//! The work that is timed: whole games of Lab 6, in the form that each tool takes.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

/// As Lab 6's manifest has it, so that every tool waits for the same compiler.
pub const GCC: &str = "gcc -std=gnu17 -O0 -Wall -fno-stack-protector -U_FORTIFY_SOURCE";

/// The one submission of the smallest class, and its program.
pub const ONE: &str = "class1/s0";
pub const BUILT: &str = "class1/s0/built";
const SOLUTION: &str = include_str!("../../fixtures/submissions/lab6/correct/Lab6.c");
const LAB6: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/assignments/lab6");

pub struct Game {
    transcript: String,
    pub input: String,
    output: String,
}

/// Cases that stop early are left out, since at the end of a pipe the program would ask for ever.
pub fn twenty() -> Vec<Game> {
    let mut paths = [transcripts("cases/wins"), transcripts("cases/draws")].concat();
    paths.truncate(20);
    let game = |path: &PathBuf| {
        let transcript = fs::read_to_string(path).expect("a fixture can be read");
        let [input, output] = ['>', '|'].map(|marker| {
            let texts = transcript.lines().filter_map(|line| line.strip_prefix(marker));
            texts.flat_map(|text| [text.strip_prefix(' ').unwrap_or(text), "\n"]).collect()
        });
        Game { transcript, input, output }
    };
    paths.iter().map(game).collect()
}

/// Those in one of Lab 6's folders, and below it.
pub fn transcripts(folder: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(Path::new(LAB6).join(folder)).sort_by_file_name();
    let paths = entries.into_iter().flatten().map(walkdir::DirEntry::into_path);
    paths.filter(|path| path.is_file()).collect()
}

/// Writes `size` cases for exerciser in `hwSIZE`, for a shell loop in `pairsSIZE`, and for check50
/// in `checksSIZE`.
pub fn write_suites(games: &[Game], size: usize) {
    let lab6 = fs::read_to_string(Path::new(LAB6).join("assignment.toml")).expect("it is there");
    let [start, end] = ["[build]", "[[groups]]"].map(|table| lab6.find(table).expect("it has one"));
    let manifest = format!(
        "format = 1\nname = 'hw'\nprograms = [{{ name = 'game', sources = ['Lab6.c'] }}]\n\
         groups = [{{ name = 'all', marks = 6, cases = ['*'] }}]\n{}",
        &lab6[start..end]
    );
    write(&format!("hw{size}/assignment.toml"), &manifest);

    // Each check has a folder of its own, so the games are played on a binary that is handed in.
    let mut checks = json!({ "compiles": [{ "run": format!("{GCC} Lab6.c -lm"), "exit": 0 }] });
    for (number, game) in games.iter().cycle().take(size).enumerate() {
        write(&format!("hw{size}/cases/{number}.snap"), &game.transcript);
        write(&format!("pairs{size}/{number}.in"), &game.input);
        write(&format!("pairs{size}/{number}.out"), &game.output);
        let [stdin, stdout] = [&game.input, &game.output].map(|text| Vec::from_iter(text.lines()));
        checks[format!("game{number}")] =
            json!([{ "run": "./built", "stdin": stdin, "stdout": stdout, "exit": 0 }]);
    }
    let checks = json!({ "check50": { "checks": checks } });
    write(&format!("checks{size}/.cs50.yaml"), checks.to_string());
}

/// Writes a class in `classSTUDENTS`, in which no two submissions are the same.
pub fn write_class(students: usize) {
    for student in 0..students {
        let source = format!("{SOLUTION}\nint student = {student};\n");
        write(&format!("class{students}/s{student}/Lab6.c"), &source);
    }
}

/// Writes a class in `lab6-class` from Lab 6's right, nearly right and wrong fixtures in turn. No
/// two submissions are the same.
pub fn write_mixed_class(students: usize) {
    let folder = Path::new(LAB6).join("../../submissions/lab6");
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let fixtures: Vec<_> = entries.filter(|entry| entry.file_name() == "Lab6.c").collect();
    for (student, fixture) in fixtures.iter().cycle().take(students).enumerate() {
        let source = fs::read(fixture.path()).expect("a fixture can be read");
        let own_line = format!("\nenum {{ STUDENT = {student} }};\n");
        write(&format!("lab6-class/s{student}/Lab6.c"), [source, own_line.into()].concat());
    }
}

pub fn write(path: &str, text: impl AsRef<[u8]>) {
    let made = fs::create_dir_all(Path::new(path).parent().expect("it is in a folder"));
    made.and_then(|()| fs::write(path, text)).expect("the file can be written");
}
