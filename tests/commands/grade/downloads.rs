//! Downloads and rosters in, gradebooks out.

use predicates::str::contains;
use serde_json::Value;

use crate::archives::zip;
use crate::support::{Desk, stdout};

pub const RIGHT: &[u8] = b"#include <stdio.h>\nint main(void) { puts(\"hi\"); }\n";
pub const WRONG: &[u8] = b"int main(void) { return 0; }\n";
pub const LATE: &str = "[late]\ndue = \"2031-03-04T12:00:00Z\"\npenalty_per_day = 0.1";

pub fn desk(settings: &str) -> Desk {
    Desk::with_assignment(settings, &["| hi\n= exit"])
}

/// What `grade` prints.
pub fn grade(desk: &Desk, arguments: &str) -> String {
    stdout(&desk.exerciser(&format!("grade hw {arguments} --out out")).assert().success())
}

/// Each student as `id=earned`, or `id=-` if they have no marks, in the order of their ids.
fn marks(desk: &Desk) -> String {
    let student = |file: std::fs::DirEntry| {
        let json: Value = serde_json::from_slice(&std::fs::read(file.path()).unwrap()).unwrap();
        let earned = json["earned"].as_f64().filter(|_| json["status"] == "graded");
        let earned = earned.map_or("-".to_owned(), |earned| earned.to_string());
        format!("{}={earned}", file.path().file_stem().unwrap().display())
    };
    let mut all: Vec<_> =
        desk.path("out/students").read_dir().unwrap().flatten().map(student).collect();
    all.sort();
    all.join(" ")
}

pub fn sources(desk: &Desk, id: &str) -> String {
    let folder = desk.path(&format!("out/sources/{id}"));
    let files = walkdir::WalkDir::new(&folder).sort_by_file_name().into_iter().flatten();
    let files = files.filter(|entry| entry.file_type().is_file());
    let name = |entry: walkdir::DirEntry| {
        entry.path().strip_prefix(&folder).unwrap().display().to_string()
    };
    files.map(name).collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub fn assert_says(report: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(report.contains(part), "no {part:?} in\n{report}"));
}

#[test]
fn a_plain_folder_takes_folders_archives_files_and_binaries() {
    let desk = desk("");
    let inner = zip(&[("hw\\main.c", RIGHT), ("__MACOSX/hw/._main.c", b"x")]);
    desk.write("in/ana/work/main.c", RIGHT)
        .write("in/ana/work/.git/HEAD", "x")
        .write("in/ana/work/old.rar", "Rar!")
        .write("in/ana/work/env/pyvenv.cfg", "")
        .write("in/ana/work/env/bin/activate", "")
        .write("in/ben.zip", zip(&[("outer/inner.zip", &inner)]))
        .write("in/cy.c", WRONG)
        .write("in/di_main.c", RIGHT)
        .write("in/di_extra.h", "")
        .write("in/README.md", "")
        .write("main.c", RIGHT)
        .shell("tar czf in/ed.tar.gz ./main.c; cc main.c -o in/flo; mkdir in/gus");
    assert_says(&grade(&desk, "in"), &["README.md", "No submission (1)"]);
    assert_eq!(marks(&desk), "ana=10 ben=10 cy=0 di=10 ed=10 flo=10 gus=-");
    assert_eq!(
        ["ana", "ben", "cy", "di"].map(|id| sources(&desk, id)),
        ["main.c old.rar", "main.c", "main.c", "extra.h main.c"]
    );
}

#[test]
fn a_bad_archive_is_refused_for_its_owner_alone() {
    let desk = desk("");
    let good = zip(&[("main.c", RIGHT)]);
    let deep = (0..3).fold(good.clone(), |inner, _| zip(&[("inner.zip", &inner)]));
    let names: Vec<_> = (0..2001).map(|n| n.to_string()).collect();
    let many: Vec<_> = names.iter().map(|name| (name.as_str(), &b""[..])).collect();
    desk.write("in/good.zip", &good)
        .write("in/cut.zip", &good[..good.len() / 2])
        .write("in/climb.zip", zip(&[("../main.c", RIGHT)]))
        .write("in/clash.zip", zip(&[("a", b""), ("a/main.c", RIGHT)]))
        .write("in/big.zip", zip(&[("main.c", &vec![0; 50_000_001])]))
        .write("in/deep.zip", deep)
        .write("in/many.zip", zip(&many))
        .write("in/rar.rar", "Rar!")
        .write("secret.c", RIGHT)
        .shell("mkdir in/link in/pipe; ln -s ../../secret.c in/link/main.c; mkfifo in/pipe/main.c")
        .shell("tar cf in/tarlink.tar -C in/link main.c");
    let report = grade(&desk, "in");
    assert_says(&report, &["Marked 1 of 11", "Unreadable (10)", "is damaged", "50 MB", "3 deep"]);
    assert_says(&report, &["2,000 files", "a file and a folder", ".tar.gz", "not a regular file"]);
    assert_eq!(report.matches("leads outside").count(), 3);
}

#[test]
fn a_roster_is_matched_without_guessing() {
    let desk = desk("");
    let roster = "Class list\r\nStudent Number;First Name;Last Name;Login\r\n00417;Ana;Reyes;ar\r\n\
        2;Zoé;Abara;za\r\n3;Jun;Park;jp1\r\n4;Jun;Park;jp2\r\n5;Ed;Oak;eo\r\n6;Flo;Ash;fa\r\n";
    let utf16 = format!("\u{feff}{roster}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    desk.write("in/class.csv", Vec::into_boxed_slice(utf16));
    for name in ["417.c", "Abara, Zoe\u{301}/main.c", "Jun Park/main.c", "eo.c", "5/main.c", "x.c"]
    {
        desk.write(&format!("in/all/{name}"), RIGHT);
    }
    let report = grade(&desk, "in --roster in/class.csv");
    assert_says(&report, &["Ambiguous (3)", "No submission (1)", "Not on the roster"]);
    assert!(!report.contains("class.csv"));
    assert_eq!(marks(&desk), "00417=10 2=10 3=- 4=- 5=- 6=- x=10");

    desk.write("twice.csv", "id\na\nb\na\n");
    let refused = desk.exerciser("grade hw in --roster twice.csv --out out").assert().code(2);
    refused.stderr(contains("twice.csv:4: the id \"a\" is also on line 2"));
}

#[test]
fn results_among_the_submissions_are_nobodys_work() {
    let desk = desk("");
    desk.write("in/ana/main.c", RIGHT);
    for _ in 0..2 {
        let run = desk.exerciser("grade hw in --out in/marks/first").assert().success();
        run.stdout(contains("Marked 1 of 1 student"));
    }
}

#[test]
fn canvas_gets_its_gradebook_back() {
    let desk = desk("");
    let including = [b"#include \"util.h\"\n", RIGHT].concat();
    let download = zip(&[
        ("parkjun_11_901_main-1.c", &including),
        ("parkjun_11_902_util-2.h", b""),
        ("parkjun_11_903_part-1.txt", b""),
        ("parkjun_LATE_12_904_main.c", WRONG),
        ("reyesana_13_text.html", b"see my email"),
    ]);
    let gradebook = "\u{feff}Student;ID;SIS Login ID;Section;Quiz (6);H W (7);Current Score\n\
        ;;;;;Manual Posting;\n    Points Possible;;;;5,00;12,00;(read only)\n\
        Park, Jun;11;jp1;A;1,50;;30\nPark, Jun;12;jp2;A;;2,00;\n\
        Reyes, Ana;13;ar;B;;3,00;\nStudent, Test;14;;A;;;\n";
    desk.write("in.zip", download).write("book.csv", gradebook);
    let report = grade(&desk, "in.zip --roster book.csv");
    assert_says(&report, &["3 students from a Canvas", "Only text", "Late by", "out of 12"]);
    assert_eq!(sources(&desk, "11"), "main.c part-1.txt util.h");
    assert_says(
        &report,
        &["canvas.csv has the marks under \"H W (7)\", and changes 1 earlier mark"],
    );
    assert_eq!(
        desk.read("out/canvas.csv"),
        "\u{feff}Student;ID;SIS Login ID;Section;H W (7)\n    Points Possible;;;;12,00\n\
         Park, Jun;11;jp1;A;10\nPark, Jun;12;jp2;A;0\n"
    );
}

#[test]
fn the_column_of_canvas_is_chosen_or_added() {
    let desk = desk("");
    desk.write("in/reyesana_13_901_main.c", RIGHT)
        .write("two.csv", "Student,ID,Section,Quiz (6),Essay (7)\nAna,13,A,,\n")
        .write("none.csv", "Student,ID,Section\rAna,13,A\r");
    assert_says(&grade(&desk, "in --roster two.csv"), &["Marked 1", "--column"]);
    assert!(!desk.path("out/canvas.csv").exists());
    let misspelt = desk.exerciser("grade hw in --roster two.csv --column Esay --out out").assert();
    misspelt.code(2).stderr(contains("Essay (7)"));
    grade(&desk, "in --roster two.csv --column essay");
    assert_eq!(desk.read("out/canvas.csv"), "Student,ID,Section,Essay (7)\nAna,13,A,10\n");
    grade(&desk, "in --roster none.csv");
    assert_eq!(desk.read("out/canvas.csv"), "Student,ID,Section,hw\nAna,13,A,10\n");
}

#[test]
fn moodle_gets_its_worksheet_back_in_any_language() {
    let english = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,\
        Last modified (submission),Last modified (grade)";
    let german = "Kennung,Vollständiger Name,Status,Bewertung,Bestwertung,Änderbar,\
        Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)";
    for (header, late) in
        [(english, "Wednesday, March 5, 2031, 1:15 PM"), (german, "Mittwoch, 5. März 2031, 13:15")]
    {
        let desk = desk(LATE);
        let sheet = |first: &str, second: &str| {
            format!(
                "{header}\nP 71,Zoé Abara,,{first},9.00,Yes,\"4 March 2031, 9:15 AM\",-\n\
                 P 72,Jun Park,,{second},9.00,Yes,\"{late}\",-\nP 73,Ed Oak,,,9.00,Yes,-,-\n"
            )
        };
        let download = zip(&[
            ("Zoé Abara_71_assignsubmission_file_/main.c", RIGHT),
            ("Zoé Abara_71_assignsubmission_onlinetext_/onlinetext.html", b"done"),
            ("Jun Park_72_assignsubmission_file_main.c", RIGHT),
        ]);
        desk.write("in.zip", download).write("sheet.csv", sheet("", ""));
        let report = grade(&desk, "in.zip --roster sheet.csv");
        assert_says(&report, &["a Moodle download", "10 for Zoé Abara (71)"]);
        assert_eq!(desk.read("out/moodle.csv"), sheet("9", "8"));
    }
}

#[test]
fn gradescope_gives_groups_and_times() {
    let desk = desk(LATE);
    let metadata = "---\nsubmission_1:\n  :submitters:\n  - :name: Ana Reyes\n    :sid: '00417'\n  \
        - :name: Jun Park\n    :sid:\n    :email: jp@example.edu\n  \
        :created_at: 2031-03-04 05:15:02.120045000 -08:00\n  :results:\n    output: 'a\n\n'\n  \
        :history:\n  - :created_at: 2031-03-01 20:01:40.000000000 Z\n";
    let download = zip(&[
        ("export/submission_metadata.yml", metadata.as_bytes()),
        ("export/submission_1/main.c", RIGHT),
        ("export/submission_2/main.c", WRONG),
    ]);
    desk.write("in.zip", download);
    assert_says(&grade(&desk, "in.zip"), &["a Gradescope export", "from 0 to 9 out of 10"]);
    assert_eq!(sources(&desk, "00417"), "main.c");
    assert_eq!(sources(&desk, "jp@example.edu"), "main.c");
}

#[test]
fn gradescope_may_write_a_name_in_base64() {
    let desk = desk("");
    let metadata = "submission_1:\n  :submitters:\n  - :name: !binary |-\n      Wm/DqSBB\n      YmFyYQ==\n    \
        :sid: '1'\n  - :sid: '2'\n    :name: !!binary \"Sm9zw6k=\"\n  :score: 1.0\n";
    desk.write("in/submission_metadata.yml", metadata).write("in/submission_1/main.c", RIGHT);
    grade(&desk, "in");
    assert_says(&desk.read("out/marks.csv"), &["\n1,Zoé Abara,", "\n2,José,"]);
}
