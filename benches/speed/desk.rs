//! How long a TA waits at the desk.

#[allow(dead_code)]
#[path = "../../tests/commands/browser/chromium.rs"]
mod chromium;
#[allow(dead_code)]
#[path = "../../tests/commands/desk/running.rs"]
mod running;

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use self::chromium::Chromium;
use self::running::RunningDesk;
use crate::baselines::seconds;
use crate::games;
use crate::support::exerciser;

const STUDENTS: usize = 1000;
const TIMED: usize = 100;

/// It notes the time from a key to the frame that shows its effect.
const STOPWATCH: &str = r#"
    addEventListener("keydown", (event) => (window.pressedAt = event.timeStamp), true);
    window.untilDrawn = async () => {
        await openStudent.drawn;
        await lastRequest;
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        return performance.now() - pressedAt;
    };"#;

pub fn marking() {
    if Command::new("chromium").arg("--version").output().is_err() {
        return println!("The desk is not timed, since chromium is not installed");
    }
    games::write_mixed_class(STUDENTS);
    seconds(&mut exerciser("grade lab6 lab6-class --out desk-marks"));
    let mut page = Chromium::start();
    let start = Instant::now();
    let desk = RunningDesk::start(Path::new("desk-marks"));
    page.visit(&desk.address).wait_for("#showing", "students");
    println!("The desk in Chromium, with {STUDENTS} students (aim: under 100 ms to open or save)");
    println!("  {:32}{:9.3} s", "starting", start.elapsed().as_secs_f64());
    page.value(STOPWATCH);
    page.type_in("u").value("untilDrawn()");
    let mut opening = Vec::new();
    let mut saving = Vec::new();
    for _ in 0..TIMED {
        saving.extend(page.type_in("f").value("untilDrawn()").as_f64());
        opening.extend(page.type_in("n").value("untilDrawn()").as_f64());
    }
    page.wait_for("#place", &format!("{} unmarked", STUDENTS - TIMED));
    report("opening the next student", opening);
    report("saving a mark", saving);

    decide("a decision on a cause", &desk, "0.5");
}

/// Every student has the same other word for an outcome, so one answer moves every total.
pub fn answering() {
    let source = |word: &str, student: usize| {
        format!(
            "#include <stdio.h>\nenum {{ STUDENT = {student} }};\nint main(void) {{ int n; printf(\"Number: \"); \
             scanf(\"%d\", &n); printf(\"Half: %d\\n%s\\n\", n / 2, n % 2 ? \"{word}\" : \"Even\"); }}\n"
        )
    };
    games::write("parity.c", source("Odd", 0));
    (0..10)
        .for_each(|case| games::write(&format!("parity-inputs/{case}"), format!("{}\n", 7 * case)));
    for student in 0..STUDENTS {
        games::write(&format!("parity-class/s{student}/parity.c"), source("Uneven", student));
    }
    seconds(&mut exerciser("new parity --reference parity.c"));
    seconds(&mut exerciser("record parity --inputs parity-inputs"));
    seconds(&mut exerciser("grade parity parity-class --out parity-marks"));
    println!("The desk, with {STUDENTS} students who all wait for one answer (aim: under 2 s)");
    decide("an answer", &RunningDesk::start(Path::new("parity-marks")), "1");
}

/// The first thing in the queue.
fn decide(what: &str, desk: &RunningDesk, share: &str) {
    let field = desk.news()["survey"]["queue"][0]["field"].take();
    let start = Instant::now();
    assert_eq!(desk.save(&[(field, "", share)])["outcome"], "done");
    println!("  {what:32}{:9.3} s", start.elapsed().as_secs_f64());
}

fn report(what: &str, mut milliseconds: Vec<f64>) {
    milliseconds.sort_by(f64::total_cmp);
    let [median, slow] = [50, 95].map(|percent| milliseconds[TIMED * percent / 100]);
    println!("  {what:32}{median:9.0} ms, and 95% within {slow:.0}");
}
