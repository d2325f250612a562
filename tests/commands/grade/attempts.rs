//! Brightspace and Blackboard, whose downloads hold every attempt.

use predicates::str::contains;

use super::downloads::{LATE, RIGHT, WRONG, assert_says, desk, grade, sources};
use crate::archives::zip;

const BRIGHTSPACE: &str = "OrgDefinedId,Last Name,First Name,Quiz Points Grade <Numeric MaxPoints:5>,\
    HW Points Grade <Numeric MaxPoints:10 Weight:5>,End-of-Line Indicator\r\n\
    #00417,Reyes,Ana,1.5,,#\r\n#2,Park,Jun,,,#\r\n#3,Park,Jun,,,#\r\n#31,Oak,Ed,,3,#\r\n";

const BLACKBOARD: &str = "Last Name,First Name,Username,Student ID,Availability,\
    Total [Total Pts: up to 10 Score] |1,hw [Total Pts: 10 Score] |55\r\n\
    =Reyes,Ana,20311234,00417,Yes,,Needs Grading\r\nPark,Jun,j_park,20311234x,Yes,,\r\nOak,Ed,park,,Yes,,\r\n";

fn receipt(who: &str, files: &[(&str, &str)]) -> Vec<u8> {
    let mut text = format!(
        "Name: {who}\r\nAssignment: Lab_1\r\n\r\nComments:\r\nFiles:\r\nnone\r\n\r\nFiles:\r\n"
    );
    for (original, stored) in files {
        text += &format!("\tOriginal filename: {original}\r\n\tFilename: {stored}\r\n\r\n");
    }
    text.into_bytes()
}

#[test]
fn brightspace_marks_the_newest_attempt_and_does_not_guess_between_namesakes() {
    let desk = desk(LATE);
    let download = zip(&[
        ("Lab/31-6 - Ana Reyes - Mar 4, 2031 915 AM - main.c", WRONG),
        ("Lab/31-6 - Ana Reyes - Mar 4, 2031 915 AM - util.h", b""),
        ("Lab/31-6 - Ana Reyes - Mar 4, 2031 105 PM/main.c", RIGHT),
        ("Lab/2-6 - Jun Park - Mar 4, 2031 900 AM - main.c", RIGHT),
        ("Lab/33-6 - Jun Park - Mar 4, 2031 900 AM - main.c", WRONG),
        ("Lab/34-6 - Ed Oak - 4 mars 2031 0900 - main.c", RIGHT),
        ("Lab/index.html", b""),
        ("__MACOSX/Lab/._index.html", b""),
    ]);
    desk.write("in.zip", download).write("book.csv", BRIGHTSPACE);
    let report = grade(&desk, "in.zip --roster book.csv");
    assert_says(&report, &["a Brightspace download", "Ambiguous (2)", "changes 1 earlier mark"]);
    assert_says(&report, &["more than once", "Only an earlier attempt has \"util.h\""]);
    assert_says(
        &desk.read("out/marks.csv"),
        &["13:05 was marked, and not that of 2031-03-04 09:15"],
    );
    assert_eq!(
        desk.read("out/brightspace.csv"),
        "OrgDefinedId,HW Points Grade <Numeric MaxPoints:10 Weight:5>,End-of-Line Indicator\n\
         #00417,9,#\n#31,10,#\n"
    );
}

#[test]
fn a_students_number_in_the_name_tells_namesakes_apart() {
    let desk = desk("");
    desk.write("in/32-6 - Jun Park - 3 - Mar 4, 2031 900 AM - main.c", RIGHT)
        .write("in/33-6 - Jun Park - 2 - Mar 4, 2031 900 AM - main.c", WRONG)
        .write("in/34-6 - Ed Oak - 99 - Mar 4, 2031 900 AM - main.c", RIGHT)
        .write("book.csv", BRIGHTSPACE.replace(',', ";").replace("1.5", "1,5"));
    assert_says(&grade(&desk, "in --roster book.csv"), &["Ambiguous (1)"]);
    assert!(desk.read("out/brightspace.csv").ends_with("Indicator\n#2,0,#\n#3,10,#\n"));

    desk.write("book.csv", "Username,End-of-Line Indicator\n#jpark,#\n");
    let refused = desk.exerciser("grade hw in --roster book.csv --out out").assert().code(2);
    refused.stderr(contains("with Last Name and First Name"));
}

#[test]
fn a_time_that_could_be_either_of_two_days_is_not_guessed() {
    let desk = desk(LATE);
    desk.write("in/1-6 - Ana Reyes - 04-03-2031 900 - main.c", RIGHT)
        .write("in/1-6 - Ana Reyes - 03-04-2031 900 - main.c", WRONG)
        .write("in/2-6 - Ed Oak - 03-04-2031 900 - main.c", RIGHT);
    let report = grade(&desk, "in");
    assert_says(&report, &["Marked 1 of 2", "There are 2 attempts", "no late penalty was applied"]);
}

#[test]
fn blackboard_gets_its_gradebook_back_however_it_was_saved() {
    let stored = "Lab_1_j_park_attempt_2031-03-04-09-00-00_main(1).c";
    let download = zip(&[
        ("Lab_1_20311234_attempt_2031-03-04-09-15-02_main.c", WRONG),
        ("Lab_1_20311234_attempt_2031-03-05-12-00-01_main.c", RIGHT),
        (
            "Lab_1_j_park_attempt_2031-03-04-09-00-00.txt",
            &receipt("Jun Park (j_park)", &[("main.c", stored)]),
        ),
        (stored, RIGHT),
    ]);
    let with_tabs = format!("\u{feff}{}", BLACKBOARD.replace(',', "\t"));
    let utf16 = with_tabs.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let desk = desk(LATE);
    desk.write("in.zip", download);
    for gradebook in [BLACKBOARD.as_bytes().to_vec(), utf16] {
        desk.write("book.xls", gradebook);
        assert_says(
            &grade(&desk, "in.zip --roster book.xls"),
            &["a Blackboard download", "more than once"],
        );
        assert_eq!(
            desk.read("out/blackboard.csv").trim_start_matches('\u{feff}'),
            r#""Last Name","First Name","Username","Student ID","hw [Total Pts: 10 Score] |55"
"'=Reyes","Ana","20311234","00417","8"
"Park","Jun","j_park","20311234x","10"
"#
        );
    }
    assert_eq!(sources(&desk, "20311234x"), "main.c");
    assert!(!desk.path("out/feedback.zip").exists());

    desk.write("book.xls", BLACKBOARD.replace("10 Score] |55", "10 Percentage] |55"));
    assert_says(&grade(&desk, "in.zip --roster book.xls"), &["primary display", "out of date"]);
}

#[test]
fn blackboard_is_not_taken_for_canvas_and_a_file_that_it_lost_costs_no_mark() {
    let desk = desk("");
    let folder = "in/gradebook_101_2031_Lab_2031-03-06-08-00-00";
    let lost = "Lab_1_3_attempt_2031-03-04-09-00-00_main.c";
    desk.write(&format!("{folder}/Lab_1_20311234_attempt_2031-03-04-09-15-02_main.c"), RIGHT)
        .write(&format!("{folder}/Lab_1_20311235_attempt_2031-03-04-09-15-02_main.c"), WRONG);
    assert_says(&grade(&desk, "in"), &["Marked 2 of 2 students from a Blackboard"]);
    assert_says(&desk.read("out/marks.csv"), &["\n20311234,", "\n20311235,"]);

    let name = format!("{folder}/Lab_1_3_attempt_2031-03-04-09-00-00.txt");
    desk.write(&name, receipt("Ed Oak (3)", &[("main.c", lost)]));
    assert_says(&grade(&desk, "in"), &["Unreadable (1)", "the download does not hold it"]);
}

#[test]
fn with_no_receipt_a_name_that_ends_in_two_usernames_is_nobodys() {
    let desk = desk("");
    desk.write("in/Lab_1_j_park_attempt_2031-03-04-09-00-00_main.c", RIGHT)
        .write("book.csv", BLACKBOARD);
    let refused = desk.exerciser("grade hw in --roster book.csv --out out").assert().code(2);
    refused.stderr(contains("has the id \"Lab_1_j_park\""));
}
