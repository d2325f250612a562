//! A class in each language, against a loop that only builds and runs. Each starts with an empty cache.

use std::env;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::json;

use crate::baselines::{has_check50, seconds};
use crate::support::exerciser;

const STUDENTS: usize = 50;
const CASES: usize = 10;

struct Language {
    file: &'static str,
    aim: &'static str,
    /// The floor's commands. An interpreter has no build.
    build: &'static str,
    run: &'static str,
    /// Students take these in turn, as their files' first lines.
    openings: &'static [&'static str],
    /// `@` stands for a student's number.
    body: &'static str,
}

const LANGUAGES: [Language; 3] = [
    Language {
        file: "main.cpp",
        aim: "at most 0.3",
        build: "c++ -std=gnu++17 -O0 -Wall main.cpp -o main",
        run: "./main",
        openings: &[
            "#include <iostream>\n#include <vector>\n#include <algorithm>\n",
            "#include <algorithm>\n#include <iostream>\n#include <vector>\n",
            "#include <iostream>\n#include <string>\n#include <vector>\n#include <algorithm>\n",
        ],
        body: r#"int main() {
    std::vector<int> marks@(3);
    for (int &mark : marks@) { std::cout << "Mark: "; std::cin >> mark; }
    std::cout << "Best: " << *std::max_element(marks@.begin(), marks@.end()) << std::endl;
}"#,
    },
    Language {
        file: "Main.java",
        aim: "at most 0.25",
        build: "javac Main.java",
        run: "java Main",
        openings: &["import java.util.*;\n"],
        body: r#"public class Main { public static void main(String[] args) {
    Scanner in = new Scanner(System.in);
    List<Integer> marks@ = new ArrayList<>();
    for (int i = 0; i < 3; i++) { System.out.print("Mark: "); marks@.add(in.nextInt()); }
    System.out.println("Best: " + Collections.max(marks@));
} }"#,
    },
    Language {
        file: "main.py",
        aim: "at most 0.3",
        build: "",
        run: "python3 main.py",
        openings: &[""],
        body: "marks@ = [int(input('Mark: ')) for _ in range(3)]\nprint('Best:', max(marks@))\n",
    },
];

pub fn classes() {
    for language in &LANGUAGES {
        let name = language.file.replace('.', "-");
        language.write(&name);
        let Language { file, aim, .. } = language;
        println!("{STUDENTS} of {file} on {CASES} cases, against the floor (aim: {aim})");
        let floor: f64 = (0..STUDENTS).map(|it| language.floor(&name, it)).sum();
        let grade = format!("grade {name}/hw {name}/class --out {name}/marks");
        crate::report("exerciser", with_cache(&grade, &format!("{name}/grade")), floor);
        let one = floor / STUDENTS as f64;
        for (student, what) in ["one student's first check", "their second"].iter().enumerate() {
            let check = format!("check {name}/hw {name}/class/s{student}");
            crate::report(what, with_cache(&check, &format!("{name}/check")), one);
        }
        if has_check50() {
            let mut check50 = Command::new("check50");
            check50.args(["--dev", "../../checks", "--output", "json"]);
            crate::report("check50", seconds(check50.current_dir(format!("{name}/class/s0"))), one);
        }
    }
}

pub fn with_cache(arguments: &str, cache: &str) -> f64 {
    let cache = std::path::absolute(cache).expect("there is a working folder");
    let python = Path::new(real_python()).parent().map(Path::to_owned);
    let path = env::var_os("PATH").unwrap_or_default();
    let path =
        env::join_paths(python.into_iter().chain(env::split_paths(&path))).expect("it was a PATH");
    seconds(exerciser(arguments).env("XDG_CACHE_HOME", cache).env("PATH", path))
}

impl Language {
    /// Writes the class, the inputs, the assignment and check50's checks in the folder `name`.
    fn write(&self, name: &str) {
        for (student, opening) in self.openings.iter().cycle().take(STUDENTS).enumerate() {
            let source = format!("{opening}{}", self.body.replace('@', &student.to_string()));
            crate::games::write(&format!("{name}/class/s{student}/{}", self.file), source);
        }
        let build = if self.build.is_empty() { "true" } else { self.build };
        let mut module = format!(
            "import check50\n@check50.check()\ndef builds(): check50.run({}).exit(0)\n",
            json!(build)
        );
        for case in 0..CASES {
            crate::games::write(&format!("{name}/inputs/{case}"), format!("4\n{case}\n2\n"));
            module += &format!(
                "@check50.check(builds)\ndef case{case}(): check50.run({})\
                 .stdin('4\\n{case}\\n2', prompt=False).stdout('Best: {}').exit(0)\n",
                json!(self.run),
                case.max(4)
            );
        }
        crate::games::write(&format!("{name}/checks/__init__.py"), module);
        crate::games::write(&format!("{name}/checks/.cs50.yaml"), "check50: true");
        seconds(&mut exerciser(&format!(
            "new {name}/hw --reference {name}/class/s0/{}",
            self.file
        )));
        seconds(&mut exerciser(&format!("record {name}/hw --inputs {name}/inputs")));
    }

    /// Builds a copy of one student's work, and runs it with each input in turn.
    fn floor(&self, name: &str, student: usize) -> f64 {
        let folder = Path::new(name);
        let source = folder.join(format!("class/s{student}")).join(self.file);
        fs::copy(source, folder.join(self.file)).expect("the folder is ours");
        let python = real_python();
        let start = Instant::now();
        if !self.build.is_empty() {
            run_in(folder, self.build, Stdio::null());
        }
        for case in 0..CASES {
            let input = File::open(folder.join(format!("inputs/{case}"))).expect("it was written");
            run_in(folder, &self.run.replace("python3", python), input.into());
        }
        start.elapsed().as_secs_f64()
    }
}

/// A version manager's shim would add its own time, so neither side is given one.
pub fn real_python() -> &'static str {
    static PATH: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| {
        let asked =
            Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
        String::from_utf8_lossy(&asked.expect("python3 is installed").stdout).trim().to_owned()
    });
    &PATH
}

fn run_in(folder: &Path, command: &str, input: Stdio) {
    let words: Vec<_> = command.split(' ').collect();
    let mut command = Command::new(words[0]);
    let status = command.args(&words[1..]).current_dir(folder).stdin(input).stdout(Stdio::null());
    assert!(status.status().expect("it starts").success());
}
