//! The pages that `grade` writes and the desk serves, in a real browser.

mod chromium;
mod desk;
mod feedback;
mod mishaps;
mod report;

use self::chromium::Chromium;
use crate::support::{Desk, have};

const MARKUP: &str = "</script><img src=x onerror=alert(1)>";
/// A folder's name cannot hold a slash.
const MARKUP_NAME: &str = "<!--<script><img src=x onerror=alert(1)>";

fn browse() -> Option<Chromium> {
    have("chromium").then(Chromium::start)
}

/// Nearly everyone fails the second case, since they print "many" where it expects "two".
fn class() -> Desk {
    let rule = "judge = 'literal'\n[[rules]]\nname = \"globals\"\nadvice = true\nchecks = [\"no-globals\"]";
    let desk = Desk::with_assignment(rule, &["> 1\n| one\n= exit", "> 2\n| two\n= exit"]);
    for (student, one, two) in [
        ("ada", "one", "two"),
        ("bo", "one", "many"),
        ("cy", "one", "many"),
        ("di", "One", "many"),
        ("ed", MARKUP, "many"),
    ] {
        let answer = format!(r#"puts(getchar() == '1' ? "{one}" : "{two}");"#);
        let source = format!("#include <stdio.h>\nint global;\nint main(void) {{ {answer} }}\n");
        desk.write(&format!("class/{student}/main.c"), source);
    }
    desk.write_main("class/flo/main.c", "not C");
    desk.write("class/gus/notes.txt", "No source.");
    desk
}

fn grade(desk: &Desk) {
    desk.exerciser("grade hw class --out out --no-sandbox").assert().success();
}
