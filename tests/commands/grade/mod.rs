mod attempts;
mod confirming;
mod decisions;
mod downloads;
mod feedback_zip;
mod flags;
mod hand_edits;
mod judgement;
mod problems;
mod recordings;
mod results;
mod workbooks;

use assert_cmd::assert::Assert;

use crate::support::*;

const DOUBLE: &str = r#"int n; scanf("%d", &n); printf("%d\n", 2 * n);"#;

/// Ann is right, and Bo is wrong in the second of two cases.
fn class(settings: &str) -> Desk {
    let desk = Desk::with_assignment(settings, &["> 2\n| 4\n= exit", "> 3\n| 6\n= exit"]);
    desk.write_main("class/ann/main.c", DOUBLE)
        .write_main("class/bo/main.c", &DOUBLE.replace("2 * n", "2 + n"));
    desk
}

fn grade(desk: &Desk) -> Assert {
    desk.exerciser("grade hw class --out marks").assert()
}

/// One column of marks.csv, with spaces between its cells.
fn column(desk: &Desk, heading: &str) -> String {
    let mut reader = csv::Reader::from_path(desk.path("marks/marks.csv")).unwrap();
    let index = reader.headers().unwrap().iter().position(|other| other == heading).unwrap();
    let cell = |row: csv::StringRecord| {
        if row[index].is_empty() { "-".to_owned() } else { row[index].to_owned() }
    };
    reader.records().map(Result::unwrap).map(cell).collect::<Vec<_>>().join(" ")
}
