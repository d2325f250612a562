//! Helpers for the unit tests.

use proptest::test_runner::{Config, RngSeed};

use crate::assignment::{Assignment, Credit, Folder, MANIFEST, Marks, Total};
use crate::dialogue::{self, Exchange, Outcome, Recording, Stderr, Template, Transcript};
use crate::judge::{Judge, Policy};
use crate::results::{Breach, Finding, Judged, Played, Row};

/// Property tests try the same inputs in every run.
pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() }
}

/// The transcript with this body.
pub fn transcript(body: &str) -> Transcript {
    dialogue::parse("test", format!("---\n{{}}\n---\n{body}").as_bytes()).unwrap()
}

/// A run in which the program printed these exchanges, with the case's input typed between them.
pub fn recording(expected: &Transcript, printed: &[&str], outcome: Outcome) -> Recording {
    let exchanges = expected.exchanges.iter().zip(printed).map(|(step, text)| Exchange {
        typed: step.typed.clone(),
        stdout: text.as_bytes().to_vec(),
        stderr: Vec::new(),
    });
    let exchanges = exchanges.collect();
    Recording {
        start: Default::default(),
        seed: 1,
        exchanges,
        files: Vec::new(),
        outcome,
        exception: None,
        refusals: Vec::new(),
        test: None,
        rests_on_unset: false,
    }
}

/// That run, judged with no facts.
pub fn played(expected: &Transcript, printed: &[&str], outcome: Outcome) -> Played {
    let run = recording(expected, printed, outcome);
    let judgement = Judge::new(&Policy::default(), Stderr::Shown).judge(expected, &run);
    Played {
        description: String::new(),
        run: run.into(),
        judgement,
        remark: None,
        ceiling: None,
        reported: None,
    }
}

pub fn marks(marks: f64) -> Marks {
    marks.try_into().unwrap()
}

/// A case that is worth one mark, in the group that its name starts with.
pub fn judged(name: &str, finding: Finding) -> Judged {
    let group = name.split('/').next().unwrap();
    Judged {
        name: name.into(),
        worth: marks(1.0),
        ..Judged::new(group, "", 0, Credit::Earns(Total::Main), finding)
    }
}

/// Such a case, which types nothing.
pub fn played_case(name: &str, expected: &str, printed: &str) -> Judged {
    let mut case = transcript("= exit");
    case.exchanges[0].stdout = Template::literal(expected.as_bytes());
    judged(name, Finding::Played(played(&case, &[printed], Outcome::Exited(0)).into()))
}

pub fn broken_rule(credit: Credit, worth: f64) -> Judged {
    let breach = Breach {
        file: "a.c".into(),
        line: 1,
        problem: String::new(),
        excerpt: None,
        doubtful: false,
    };
    let finding = Finding::Rule { name: "no-goto".into(), breaches: vec![breach] };
    Judged { credit, worth: marks(worth), ..judged("rule", finding) }
}

/// With each case paying for its own slips.
pub fn scored(findings: impl IntoIterator<Item = Judged>) -> Vec<Row> {
    crate::mark::score(findings.into_iter().collect(), &Policy::default(), &[])
}

/// An assignment whose manifest ends in these tables, with a case of each of these names.
pub fn assignment(tables: &str, cases: &[&str]) -> Assignment {
    let manifest: &str = format!("format = 1\nname = 'hw'\n{tables}").leak();
    let files = vec![(MANIFEST, manifest.as_bytes())].leak();
    let cases: Vec<_> = cases.iter().map(|&case| case.to_owned()).collect();
    Assignment::draft(Folder::Embedded { name: "hw", files }, &cases).unwrap()
}
