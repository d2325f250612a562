use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::testing::{seeded, transcript};

/// Bytes of any kind, leaning towards those that the format gives a meaning to.
fn bytes() -> impl Strategy<Value = Vec<u8>> {
    let awkward = ["\n", "\r\n", " ", "\t", "\\", "{", "{{", "}}", "---", "\u{a0}", "\u{2028}"];
    let part = prop_oneof![
        vec(any::<u8>(), 1..4),
        any::<char>().prop_map(|c| c.to_string().into_bytes()),
        prop::sample::select(awkward.to_vec()).prop_map(|text| text.as_bytes().to_vec()),
    ];
    vec(part, 0..8).prop_map(|parts| parts.concat())
}

fn template() -> impl Strategy<Value = Template> {
    let placeholder = prop::sample::select(vec!["any", r"/\d{2}/", "3.14 +- 0.01", "-2 +- 5%"]);
    let piece = prop_oneof![
        3 => bytes().prop_map(Piece::Bytes),
        1 => placeholder.prop_map(|source| Piece::Placeholder(Placeholder::parse(source).unwrap())),
        1 => Just(Piece::AnyLines),
    ];
    vec(piece, 0..5).prop_map(|pieces| {
        let mut template = Template::default();
        for piece in pieces {
            if piece != Piece::AnyLines || !template.ends_mid_line() {
                template.push(&piece);
            }
        }
        template
    })
}

prop_compose! {
    fn any_transcript()(
        description in any::<String>(),
        steps in vec((bytes(), any::<bool>(), template(), template()), 1..4),
        ends_input in any::<bool>(),
        file in prop::option::of(template()),
        status in any::<Option<Option<u8>>>(),
        comment in prop::option::of("( [a-z]+)?"),
        arguments in vec("[^\n\0]{0,6}", 0..3),
        given in prop::option::of(bytes()),
        piped in prop::option::weighted(0.2, bytes()),
    ) -> Transcript {
        let mut exchanges: Vec<_> = steps.into_iter().map(|(mut typed, whole, stdout, stderr)| {
            typed.retain(|&byte| byte != b'\n');
            let whole = whole || typed.is_empty();
            let typed = Some(if whole { Input::Line(typed) } else { Input::Unfinished(typed) });
            Exchange { typed, stdout, stderr }
        }).collect();
        exchanges[0].typed = None;
        exchanges.extend(ends_input.then(|| Exchange::after(Input::End)));
        exchanges.truncate(if piped.is_some() { 1 } else { usize::MAX });
        let given = given.map(|content| ("in put.txt".to_owned(), content)).into_iter().collect();
        Transcript {
            description,
            start: Start { arguments, given, piped: piped.map(Arc::new) }.into(),
            comments: comment.map(|comment| (exchanges.len(), comment)).into_iter().collect(),
            exchanges,
            files: file.map(|content| ("out/a b.txt".to_owned(), content)).into_iter().collect(),
            steps: Vec::new(),
            ending: status.map_or(Ending::Stop, Ending::Exit),
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_transcript_survives_a_round_trip(original in any_transcript()) {
        prop_assert_eq!(parse("t", original.to_string().as_bytes()).unwrap(), original);
    }

    #[test]
    fn a_windows_editor_changes_nothing(original in any_transcript()) {
        let text = original.to_string();
        let lines: Vec<_> = text.lines().map(str::trim_end).collect();
        let saved = format!("\u{feff}{}", lines.join(" \r\n"));
        prop_assert_eq!(parse("t", saved.as_bytes()).unwrap(), original);
    }

    #[test]
    fn insta_reads_what_we_write(original in any_transcript()) {
        let file = tempfile::Builder::new().suffix(".snap").tempfile().unwrap();
        std::fs::write(&file, original.to_string()).unwrap();
        let snapshot = insta::Snapshot::from_file(file.path()).unwrap();
        let body = snapshot.contents().as_text().unwrap().to_string();
        prop_assert_eq!(snapshot.metadata().description().unwrap_or(""), &original.description);
        prop_assert_eq!(transcript(&body).exchanges, original.exchanges);
    }

    #[test]
    fn a_damaged_file_is_read_or_refused_with_its_line(
        original in any_transcript(), at in any::<prop::sample::Index>(), damage in bytes(),
    ) {
        let mut file = original.to_string().into_bytes();
        let at = at.index(file.len());
        file.splice(at..=at, damage);
        if let Err(error) = parse("t.snap", &file) {
            prop_assert!(error.message.starts_with("t.snap:"), "{error}");
        }
    }
}

#[test]
fn the_whole_grammar_is_written_as_it_was_read() {
    let text = r#"---
description: "Every kind of line"
---
| Menu \{{ 1 }} C:\\ \e[0m\t\xff\u{a0}
|
: Choice:\s
!| warning
# The total depends on the rate.
> 1
| {{any}} owes {{3.14 +- 0.01}} on {{/\d{4}/}}
...
!...
>
>: no newline
!: prompt
^D
@ out.txt
| saved
= exit 3
"#;
    assert_eq!(parse("t", text.as_bytes()).unwrap().to_string(), text);
}

#[test]
fn headers_in_instas_own_style_are_read() {
    let file = "---\ninfo:\n  description: no\ndescription: it's plain\n---\n= stop\n";
    assert_eq!(parse("t", file.as_bytes()).unwrap().description, "it's plain");
    assert_eq!(parse("t", b"---\n{}\n---\n= stop\n").unwrap().description, "");
}

#[test]
fn errors_give_the_file_the_line_and_a_remedy() {
    let bodies = [
        "| ok\nHello\n= exit",
        "|tight\n= exit",
        "| C:\\dir\n= exit",
        "| {{anything}}\n= exit",
        "| {{any\n= exit",
        "> {{any}}\n= exit",
        ": prompt\n...\n= exit",
        "^D\n> more\n= exit",
        "@ ../answers\n= exit",
        "@ a\n> more\n= exit",
        "= exit 256",
        "= stop\n| more",
        "| never ends",
    ];
    let mut files =
        bodies.map(|body| format!("---\ndescription: x\n---\n{body}").into_bytes()).to_vec();
    files.extend([b"| no header\n= exit".to_vec(), b"---\n{}\n---\n| caf\xe9\n".to_vec()]);
    let errors = files.iter().map(|file| {
        let error = parse("case.snap", file).unwrap_err();
        format!("{error}\n  help: {}\n", error.help.as_deref().unwrap())
    });
    insta::assert_snapshot!(errors.collect::<String>());
}
