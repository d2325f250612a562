//! Whole programs' stored dialogues, judged in process, so that a change to the judge is tried at once.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Habits, Judge, Judgement, Literal, Policy, Seen, learn};
use crate::dialogue::{Ending, Outcome, Recording, Stderr, Transcript};
use crate::language::{Parsed, messages, of_file};
use crate::testing::{recording, transcript};
use crate::text::decode;

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    paths
}

fn dialogues(file: &Path) -> Vec<Transcript> {
    let text = format!("\n{}", fs::read_to_string(file).unwrap());
    text.split("\n# ").skip(1).map(|named| transcript(named.split_once('\n').unwrap().1)).collect()
}

fn literals(assignment: &Path) -> Vec<Literal> {
    let source = entries(assignment)
        .into_iter()
        .find(|path| path.file_stem().unwrap() == "reference")
        .unwrap();
    let language = of_file(source.to_str().unwrap(), &[], None).unwrap();
    messages(&Parsed::new(language, &fs::read(source).unwrap()))
}

fn as_run(dialogue: &Transcript) -> Recording {
    let outputs = dialogue.exchanges.iter().map(|it| decode(it.stdout.as_literal().unwrap()));
    let outputs: Vec<_> = outputs.collect();
    let outcome = match dialogue.ending {
        Ending::Exit(status) => Outcome::Exited(status.unwrap_or(0)),
        Ending::Stop => Outcome::StillAsking,
    };
    recording(dialogue, &outputs.iter().map(|output| &**output).collect::<Vec<_>>(), outcome)
}

/// Each program of this kind, by its assignment and its name, with what the judge finds in each case.
fn judged(kind: &str) -> Vec<(String, Vec<Judgement>)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/rewordings");
    let policy = Policy::default();
    let mut all = Vec::new();
    for assignment in entries(&root).into_iter().filter(|path| path.is_dir()) {
        let cases = dialogues(&assignment.join("cases.txt"));
        let lesson = learn(&Vec::from_iter(&cases), literals(&assignment), &[], &[]).lesson;
        for program in entries(&assignment.join(kind)) {
            let runs: Vec<_> = dialogues(&program).iter().map(as_run).collect();
            let seen =
                cases.iter().zip(&runs).map(|(case, run)| Seen { case, run, is_public: true });
            let habits = &Habits::of(&Vec::from_iter(seen), Vec::new(), &lesson);
            let judge =
                Judge { lesson: Some(&lesson), habits, ..Judge::new(&policy, Stderr::Shown) };
            let found = cases.iter().zip(&runs).map(|(case, run)| judge.judge(case, run));
            let name = program.strip_prefix(&root).unwrap().with_extension("");
            all.push((name.display().to_string(), found.collect()));
        }
    }
    assert_eq!(all.len(), 48);
    all
}

#[test]
fn each_wrong_program_fails_a_case() {
    for (name, found) in judged("wrong") {
        assert!(found.iter().any(|judgement| judgement.fault.is_some()), "{name}");
    }
}

#[test]
fn a_right_program_fails_no_case_for_sure() {
    for (name, found) in judged("right") {
        for judgement in found.iter().filter(|judgement| judgement.unsure.is_empty()) {
            assert!(judgement.fault.is_none(), "{name}: {:?}", judgement.fault);
        }
    }
}
