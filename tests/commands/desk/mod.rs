//! `exerciser desk`, asked as its page asks. `browser/desk.rs` uses the page itself.

mod feedback_zip;
mod guards;
mod hints;
mod others;
mod running;
mod sheets;
mod workbooks;

use assert_cmd::assert::Assert;
use serde_json::{Value, json};

pub use self::running::RunningDesk;
use crate::support::Desk;

const TABLES: &str = "judge = 'literal'\nta_marks = [{ name = 'style', marks = 4 }]\nlate = { penalty_per_day = 0.1 }";
const GRADEBOOK: &str = "Student,ID,SIS Login ID,Section,hw (1)\nPoints Possible,,,,14\n\
    Ann Lee,ann,,A,\nBo Ray,bo,,A,\nCy Moss,cy,,B,\n";

/// Graded into `out`. Ann earns 10 of 10, Bo and Cy earn 5, and style is worth 4 more.
pub fn class() -> Desk {
    let folder = Desk::with_assignment(TABLES, &["> 1\n| one\n= exit", "> 2\n| two\n= exit"]);
    for (id, name, two) in
        [("ann", "Ann Lee", "two"), ("bo", "Bo Ray", "many"), ("cy", "Cy Moss", "many")]
    {
        let main = format!(r#"int main(void) {{ puts(getchar() == '1' ? "one" : "{two}"); }}"#);
        folder.write(
            &format!("class/{id}/main.c"),
            format!("#include <stdio.h> // By {name}\n{main}\n"),
        );
    }
    folder.write("roster.csv", GRADEBOOK);
    grade(&folder).success();
    folder
}

pub fn grade(folder: &Desk) -> Assert {
    folder.exerciser("grade hw class --roster roster.csv --out out --no-sandbox").assert()
}

/// As marks.csv has them.
pub fn totals(folder: &Desk) -> String {
    let mut table = csv::Reader::from_path(folder.path("out/marks.csv")).unwrap();
    let column = table.headers().unwrap().iter().position(|heading| heading == "total").unwrap();
    let totals: Vec<_> = table.records().map(|row| row.unwrap()[column].to_owned()).collect();
    totals.join(" ")
}

pub fn number(student: &str, column: &str) -> Value {
    json!({ "kind": "number", "student": student, "column": column })
}

fn comment(student: &str) -> Value {
    json!({ "kind": "comment", "student": student })
}

fn open() -> (Desk, RunningDesk) {
    let folder = class();
    let desk = RunningDesk::start(&folder.path("out"));
    (folder, desk)
}
