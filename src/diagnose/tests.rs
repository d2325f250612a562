use super::*;
use crate::dialogue::Outcome;
use crate::language::{Misread, ParseCache};
use crate::results::{Blocked, Finding, Mistake};
use crate::submission::{SourceFile, Sources};
use crate::testing::{judged, played, played_case, recording, scored, transcript};

fn listing(name: &str, source: &str) -> Listing {
    let file = SourceFile::new(name, source.as_bytes(), None, &ParseCache::default());
    Listing::new(Some(&Sources::of(vec![file])))
}

#[test]
fn a_hint_needs_its_cause_in_real_code() {
    let silent = played(&transcript("> 2\n| 4\n= exit"), &["", ""], Outcome::StillAsking);
    let finding = Finding::Played(silent.into());
    for (body, line) in [
        (r#"scanf("%d\n", &n);"#, Some(2)),
        (r#"scanf("%d", &n); // not scanf("%d\n", &n);"#, None),
        (r#"puts("scanf(\"%d \", &n)");"#, None),
        ("#if 0\nscanf(\"%d \", &n);\n#endif", None),
    ] {
        let hints =
            diagnose(&finding, &listing("a.c", &format!("int main() {{\n{body}\n}}"))).hints;
        let found: Vec<_> =
            hints.into_iter().map(|it| (it.mistake, it.spot.unwrap().line)).collect();
        assert_eq!(
            found,
            Vec::from_iter(line.map(|line| (Mistake::Misread(Misread::SpaceAfterFormat), line))),
            "{body}"
        );
    }
}

#[test]
fn wrong_text_is_traced_to_its_string_in_any_language() {
    let wrong = played_case("a", "You win with 3\n", "You lose with 3\n");
    for (name, source) in [
        ("a.c", "// You lose with \nvoid f() { printf(\"You lose with %d\\n\", n); }"),
        ("a.py", "# 'You lose with '\nprint(f'You lose with {n}')"),
        ("A.java", "/* \"You lose with \" */\nclass A { String s = \"You lose with \" + n; }"),
        ("a.js", "// 'You lose with '\nconsole.log(`You lose with ${n}`)"),
        ("a.sh", "# \"You lose with \"\necho \"You lose with $n\""),
    ] {
        let origins = diagnose(&wrong.finding, &listing(name, source)).fault_origins;
        assert_eq!(origins.iter().map(|spot| spot.line).collect::<Vec<_>>(), [2], "{name}");
    }
}

#[test]
fn a_sentence_suits_its_reader_and_leaves_the_programs_own_words_alone() {
    let wrong = scored([played_case("a", "your program won\n", "Your program lost\n")]).remove(0);
    assert_eq!(
        sentence(&wrong, Reader::Author),
        r#"At the start, the reference printed "Your program lost" where "your program won" was expected."#
    );
    let why = Blocked::AllOrNothing {
        group: "all".into(),
        failed: "secret".into(),
        is_failed_public: false,
    };
    let blocked = scored([judged("a", Finding::Blocked(why))]).remove(0);
    assert!(sentence(&blocked, Reader::Student).ends_with("and secret failed."));
    assert!(
        sentence(&blocked, Reader::StudentWithoutHidden).ends_with("and a hidden case failed.")
    );
}

#[test]
fn a_sanitizers_report_becomes_one_line_and_ignores_that_lines_comment() {
    let mut run = recording(&transcript("= exit"), &[""], Outcome::Exited(86));
    run.exchanges[0].stderr = "mine\n==7==ERROR: AddressSanitizer: SEGV on unknown address 0x0\n\
        address points to the zero page.\n    #0 0x55 in main /tmp/x/a.c:2\n\n"
        .into();
    let listing = listing("a.c", "int main() {\n*p = 1; // as with scanf(\"%d\", n)\n}");
    let bug = take_bug(&mut run, &listing).unwrap();
    assert_eq!(
        bug::explain_bug(&bug),
        "a.c:2, in main: it follows a pointer that is NULL, or was never set"
    );
    assert_eq!(run.exchanges[0].stderr, b"mine");
}
