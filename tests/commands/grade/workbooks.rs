//! Rosters and TAs' sheets as .xlsx and .ods.

use predicates::str::contains;

use super::{class, column, grade};
use crate::archives::{ods, ods_cell, ods_number, ods_text, xlsx, zip};
use crate::support::Desk;

const STYLE: &str = "ta_marks = [{ name = 'style', marks = 4 }]";

#[track_caller]
fn assert_roster_is_refused(desk: &Desk, bytes: &[u8], why: &str) {
    let mut command =
        desk.write("roster", bytes).exerciser("sheets hw --roster roster --out marks");
    command.assert().code(2).stderr(contains(why));
}

#[test]
fn an_id_keeps_the_zeros_that_it_shows() {
    let in_xlsx =
        xlsx(&[("Notes", "Ask Di"), ("Class", "Autumn\nid|login\n417:id|ann\n20311234567|bo")]);
    let in_ods = ods(&[
        (r#"table:number-rows-repeated="3""#, &["<table:table-cell/>".to_owned()]),
        ("", &[ods_text("id"), ods_text("login")]),
        ("", &[ods_number(417.0, "00417"), ods_text("ann")]),
        ("", &[ods_number(20_311_234_567.0, "2.03E+10"), ods_text("bo")]),
    ]);
    for roster in [in_xlsx, in_ods] {
        let desk = class("");
        desk.write("roster", roster);
        desk.exerciser("grade hw class --roster roster --out marks").assert().success();
        assert_eq!(column(&desk, "id"), "00417 20311234567");
        assert_eq!(column(&desk, "total"), "10 5");
    }
}

#[test]
fn a_time_in_a_cell_gives_lateness() {
    let desk = class("late = { due = '2031-03-04T12:00:00Z', penalty_per_day = 0.1 }");
    let worksheet = "Identifier|Full name|Grade|Maximum Grade|Last modified (submission)\n\
        P 1|ann||10|47911.75:time\nP 2|bo||10|47911.25:time";
    desk.write("sheet.xlsx", xlsx(&[("Grades", worksheet)]));
    desk.exerciser("grade hw class --roster sheet.xlsx --out marks").assert().success();
    assert!(
        desk.read("marks/moodle.csv").contains("\nP 1,ann,9,10,2031-03-04 18:00:00\nP 2,bo,5,")
    );
}

#[test]
fn every_tab_of_a_sheet_is_read_or_named() {
    let desk = class(STYLE);
    let tabs = [
        ("A", "id|style\nann|3.3000000000000003"),
        ("Rubric", "key|item|worth|students\n1|goto|-0.5|ann"),
        ("Scratch", "bo|4"),
    ];
    let in_ods = ods(&[
        ("", &[ods_text("id"), ods_text("style")]),
        ("", &[ods_text("bo"), ods_number(2.5, "2,5")]),
    ]);
    desk.write("marks/ta/a.xlsx", xlsx(&tabs)).write("marks/ta/b.ods", in_ods);
    grade(&desk).success().stdout(contains("a.xlsx[Scratch] has no row with a column called id"));
    assert_eq!(column(&desk, "total"), "12.8 7.5");
}

#[test]
fn what_only_is_stored_as_a_number_is_no_mark() {
    let desk = class(STYLE);
    for (cell, shown) in [("0.75:percent", "75%"), ("47911:time", "2031-03-04"), ("=1+2", "=1+2")] {
        desk.write("marks/ta/a.xlsx", xlsx(&[("A", &format!("id|style\nann|{cell}"))]));
        grade(&desk).code(2).stderr(contains(format!("a.xlsx:2: style is \"{shown}")));
    }
}

#[test]
fn a_formula_that_shows_nothing_is_no_mark_and_one_that_was_never_worked_out_is_refused() {
    let desk = class("");
    let header = [ods_text("id"), ods_text("override")];
    let blank = ods_cell(r#"table:formula="of:=T(1)""#, "");
    desk.write("marks/ta/a.ods", ods(&[("", &header), ("", &[ods_text("bo"), blank])]));
    grade(&desk).success();
    assert_eq!(column(&desk, "total"), "10 5");
    let bare = r#"<table:table-cell table:formula="of:=1+2"/>"#.to_owned();
    desk.write("marks/ta/a.ods", ods(&[("", &header), ("", &[ods_text("bo"), bare])]));
    grade(&desk).code(2).stderr(contains("a.ods:2: override is \"=1+2\""));
}

#[test]
fn a_roster_that_is_unclear_damaged_or_too_large_is_refused() {
    let desk = class("");
    let two = xlsx(&[("A", "id\nann"), ("B", "id\nbo")]);
    assert_roster_is_refused(&desk, &two, "could be in roster[A] or in roster[B]");
    assert_roster_is_refused(&desk, &two[..two.len() / 2], "cannot be read as a spreadsheet");
    assert_roster_is_refused(&desk, &zip(&[("a.c", b"")]), "neither an .xlsx nor an .ods");
    assert_roster_is_refused(&desk, b"\xd0\xcf\x11\xe0", "old format, or has a password");
    assert_roster_is_refused(&desk, &zip(&[("content.xml", &vec![b' '; 50_000_001])]), "50 MB");

    let wide = format!("id{}x\n{}", "|".repeat(2000), "a\n".repeat(1000));
    assert_roster_is_refused(&desk, &xlsx(&[("A", &wide)]), "2,000,000 cells");
    let many = r#"table:number-rows-repeated="1000000""#;
    let repeated = ods_cell(r#"office:value="1" table:number-columns-repeated="90""#, "1");
    assert_roster_is_refused(&desk, &ods(&[(many, &[repeated])]), "2,000,000 cells");
    assert_roster_is_refused(&desk, &ods(&[(many, &[ods_text(&"a".repeat(9000))])]), "50 MB");
}
