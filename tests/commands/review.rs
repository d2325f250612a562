use predicates::str::contains;

use crate::keyboard::Keyboard;
use crate::support::*;

/// Four cases, each with a pending snapshot.
fn assignment() -> Desk {
    let desk = Desk::with_assignment("", &["| Hello there, Jo\n= exit"; 4]);
    desk.shell("cd hw/cases; for case in *.snap; do sed s/there/again/ $case > $case.new; done");
    desk
}

/// For each case: `a` if it was accepted, `r` if rejected, and `-` if it is still pending.
fn decisions(desk: &Desk) -> String {
    let decision = |case| match format!("hw/cases/{case}.snap") {
        file if desk.path(&format!("{file}.new")).exists() => '-',
        file if desk.read(&file).contains("again") => 'a',
        _ => 'r',
    };
    (1..=4).map(decision).collect()
}

#[test]
fn each_key_does_what_it_does_in_cargo_insta() {
    for (keys, outcome, status) in
        [("arsq", "ar--", 1), ("rA", "raaa", 0), ("aR", "arrr", 0), ("aS", "a---", 1)]
    {
        let desk = assignment();
        let mut person = Keyboard::start(&desk, "review hw");
        for key in keys.chars() {
            person.answer("q quit", &format!("x{key}"));
        }
        assert_eq!((person.finish(), &*decisions(&desk)), (Some(status), outcome));
    }
}

#[test]
fn without_a_terminal_it_shows_the_words_that_changed_and_takes_flags() {
    let desk = assignment();
    let diff = "  - | Hello [-there,-] Jo\n  + | Hello {+again,+} Jo\n";
    desk.exerciser("review hw")
        .assert()
        .code(1)
        .stdout(contains(diff))
        .stdout(contains("--accept"));
    assert_eq!(decisions(&desk), "----");
    for (flag, outcome) in [("--accept", "aaaa"), ("--reject", "rrrr")] {
        let desk = assignment();
        desk.exerciser("review hw").arg(flag).assert().success();
        assert_eq!(decisions(&desk), outcome);
        desk.exerciser("review hw").assert().success().stdout("No snapshot is pending.\n");
    }
}

#[test]
fn a_snapshot_that_cannot_be_read_never_replaces_a_good_one() {
    let desk = assignment();
    desk.write("hw/cases/2.snap.new", "---\n{}\n---\n| cut short");
    desk.exerciser("review hw --accept")
        .assert()
        .code(2)
        .stderr(contains("2.snap.new:4: the ending is missing"));
    assert_eq!(decisions(&desk), "a---");
}
