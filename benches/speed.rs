//! Times the harness against baselines that it runs itself, so that each figure is a ratio within
//! one run.
//!
//!     cargo bench --bench speed -- [case] [submission] [explore] [class] [scale]

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

const SOLUTION: &str = include_str!("../fixtures/submissions/lab6/correct/Lab6.c");
/// All of Lab 6's, and the games that cover its every move.
const LAB6_CASES: usize = 52;
const EXPLORED_GAMES: usize = 4920;

const SHELL_LOOP: &str = r#"for student in "$0"/*; do
    gcc "$student/Lab6.c" -o looped || continue
    for input in games/*.in; do timeout 2 ./looped < "$input" | diff - "${input%in}out" > /dev/null; done
done"#;

fn main() {
    let parts: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let wants = |part: &str| parts.is_empty() || parts.iter().any(|wanted| wanted == part);
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    env::set_current_dir(&folder).expect("it can be entered");
    let inputs = set_up();
    let floor = |runs: usize| {
        let start = Instant::now();
        inputs.iter().cycle().take(runs).for_each(|input| spawn_with(input));
        start.elapsed().as_secs_f64()
    };

    if wants("case") {
        let further = || {
            (exerciser("check hw200 one").seconds - exerciser("check hw20 one").seconds, floor(180))
        };
        report("each further case, against the floor", median(further), "at most 1.25");
    }
    if wants("submission") {
        let gcc = || run(Command::new("gcc").args(["one/Lab6.c", "-o", "built"])).seconds;
        let whole = || (exerciser("check lab6 --all one").seconds, gcc() + floor(LAB6_CASES));
        report("one submission, against gcc and the floor", median(whole), "at most 1.25");
    }
    if wants("explore") {
        let times = (exerciser("explore lab6 one").seconds, floor(EXPLORED_GAMES));
        report("explore lab6, against the floor", times, "at most 1.25");
    }
    if wants("class") || wants("scale") {
        let first = grade(500).seconds;
        if wants("class") {
            report(
                "the same class again, against its first run",
                (grade(500).seconds, first),
                "at most 0.05",
            );
            let looped = run(Command::new("bash").args(["-c", SHELL_LOOP, "class500"])).seconds;
            report("the shell loop, against 500 submissions", (looped, first), "at least 3");
        }
        if wants("scale") {
            let large = grade(5000);
            report("5,000 submissions, against 500", (large.seconds, first), "at most 11");
            println!("the harness's peak memory was {} MB (under 200)", large.megabytes);
        }
    }
}

fn report(what: &str, (measured, baseline): (f64, f64), target: &str) {
    println!(
        "{what:45}{measured:9.3} s /{baseline:9.3} s = {:6.3} ({target})",
        measured / baseline
    );
}

fn median(measure: impl Fn() -> (f64, f64)) -> (f64, f64) {
    let mut pairs: Vec<_> = (0..15).map(|_| measure()).collect();
    pairs.sort_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
    pairs[pairs.len() / 2]
}

/// Makes assignments of 20 and 200 whole games from Lab 6's own, and gives each game's input. Cases
/// that stop early are left out, since at the end of a pipe the program would ask for ever.
fn set_up() -> Vec<String> {
    write("one/Lab6.c", SOLUTION);
    run(Command::new("gcc").args(["one/Lab6.c", "-o", "built"]));
    let lab6 = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/assignments/lab6");
    let read = |path: PathBuf| fs::read_to_string(path).expect("a fixture can be read");
    let listed = ["wins", "draws"]
        .map(|group| lab6.join("cases").join(group).read_dir().expect("it is there"));
    let mut games: Vec<String> =
        listed.into_iter().flatten().flatten().map(|entry| read(entry.path())).collect();
    games.sort();
    games.truncate(20);

    let manifest = read(lab6.join("assignment.toml"));
    let settings = &manifest[manifest.find("[build]").expect("it has one")
        ..manifest.find("[[groups]]").expect("it has some")];
    for size in [20, 200] {
        let tables = "programs = [{ name = 'game', sources = ['Lab6.c'] }]\ngroups = [{ name = 'all', marks = 6, cases = ['*'] }]";
        write(
            &format!("hw{size}/assignment.toml"),
            &format!("format = 1\nname = 'hw'\n{tables}\n{settings}"),
        );
        for (number, game) in games.iter().cycle().take(size).enumerate() {
            write(&format!("hw{size}/cases/{number}.snap"), game);
        }
    }
    let lines = |game: &str, marker: char| -> String {
        let texts = game.lines().filter_map(|line| line.strip_prefix(marker));
        texts.flat_map(|text| [text.strip_prefix(' ').unwrap_or(text), "\n"]).collect()
    };
    for (number, game) in games.iter().enumerate() {
        write(&format!("games/{number}.in"), &lines(game, '>'));
        write(&format!("games/{number}.out"), &lines(game, '|'));
    }
    games.iter().map(|game| lines(game, '>')).collect()
}

fn write(path: &str, text: &str) {
    let made = fs::create_dir_all(Path::new(path).parent().expect("it is in a folder"));
    made.and_then(|()| fs::write(path, text)).expect("the file can be written");
}

/// The floor: it only starts the program, with its input in a pipe.
fn spawn_with(input: &str) {
    let mut program = Command::new("./built")
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .expect("it starts");
    program.stdin.take().expect("it is piped").write_all(input.as_bytes()).expect("it fits");
    assert!(program.wait().expect("it ends").success());
}

/// No two submissions are the same.
fn grade(students: usize) -> Cost {
    for student in 0..students {
        write(
            &format!("class{students}/s{student}/Lab6.c"),
            &format!("{SOLUTION}\nint student = {student};\n"),
        );
    }
    exerciser(&format!("grade hw20 class{students} --out marks{students}"))
}

struct Cost {
    seconds: f64,
    /// The most that the process itself held, on Linux.
    megabytes: u64,
}

fn exerciser(arguments: &str) -> Cost {
    run(Command::new(env!("CARGO_BIN_EXE_exerciser")).args(arguments.split(' ')))
}

fn run(command: &mut Command) -> Cost {
    let start = Instant::now();
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("it starts");
    let status = format!("/proc/{}/status", child.id());
    let peak = move || {
        let text = fs::read_to_string(&status).ok()?;
        text.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse::<u64>().ok()
    };
    let watch = thread::spawn(move || {
        let samples =
            std::iter::from_fn(peak).inspect(|_| thread::sleep(Duration::from_millis(50)));
        samples.max().unwrap_or(0)
    });
    assert!(child.wait().expect("it ends").success(), "{command:?} failed");
    let seconds = start.elapsed().as_secs_f64();
    Cost { seconds, megabytes: watch.join().expect("it does not panic") / 1024 }
}
