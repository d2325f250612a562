//! A course to judge programs on.
//!
//! Dialogues are written as they look on a screen, with what is typed between `<` and `>`. What a program
//! works out is between `{` and `}`, and all else stands in its source.

use crate::dialogue::{Ending, Exchange, Input, Outcome, Recording, Stderr, Template, Transcript};
use crate::judge::{
    Charges, Decision, Habits, Judge, Judgement, Lesson, Literal, Overruling, Policy, Role, Seen,
    Share, Subject, When, Wording, learn,
};
use crate::testing::recording;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Pass,
    Slip,
    Minor,
    Question,
    Fault,
}

pub struct Course {
    pub dialogues: Vec<String>,
    cases: Vec<Transcript>,
    lesson: Lesson,
    policy: Policy,
}

/// Each exchange's typed line and output.
fn exchanges(dialogue: &str) -> Vec<(Option<Input>, &str)> {
    let mut parts = dialogue.split('<');
    let opening = (None, parts.next().unwrap());
    let later = parts.map(|part| part.split_once('>').unwrap());
    let later = later.map(|(typed, text)| (Some(Input::Line(typed.into())), text));
    [opening].into_iter().chain(later).collect()
}

fn shown(output: &str) -> String {
    output.replace(['{', '}'], "")
}

fn case(dialogue: &str) -> Transcript {
    let exchanges = exchanges(dialogue).into_iter().map(|(typed, text)| Exchange {
        typed,
        stdout: Template::literal(shown(text).as_bytes()),
        stderr: Template::default(),
    });
    Transcript::new(exchanges.collect(), Ending::Exit(None))
}

fn run(case: &Transcript, dialogue: &str) -> Recording {
    let printed: Vec<_> = exchanges(dialogue).into_iter().map(|(_, text)| shown(text)).collect();
    recording(case, &Vec::from_iter(printed.iter().map(String::as_str)), Outcome::Exited(0))
}

/// A prompt, and whatever every run prints, is printed under no condition.
fn literals(dialogues: &[String]) -> Vec<Literal> {
    let outputs = dialogues.iter().flat_map(|dialogue| exchanges(dialogue));
    let pieces = outputs.flat_map(|(_, text)| text.split(['{', '}']).step_by(2));
    let literal = |text: &str| {
        let is_prompt = dialogues.iter().any(|dialogue| dialogue.contains(&format!("{text}<")));
        let is_always = is_prompt || dialogues.iter().all(|dialogue| dialogue.contains(text));
        Literal {
            text: text.to_owned(),
            when: if is_always { When::Always } else { When::Conditional },
        }
    };
    pieces.flat_map(|piece| piece.split_inclusive('\n')).map(literal).collect()
}

fn verdict(judgement: &Judgement) -> Verdict {
    match (&judgement.fault, judgement.share) {
        (None, Share::ALL) => Verdict::Pass,
        (None, _) => Verdict::Slip,
        _ if !judgement.unsure.is_empty() => Verdict::Question,
        (_, Share::NONE) => Verdict::Fault,
        _ => Verdict::Minor,
    }
}

impl Course {
    pub fn new(dialogues: &[impl AsRef<str>]) -> Self {
        Self::taught(dialogues, &[], &[])
    }

    /// The source also has the `unseen` messages, under conditions that no case meets.
    pub fn taught(dialogues: &[impl AsRef<str>], unseen: &[&str], quotes: &[(&str, Role)]) -> Self {
        let dialogues: Vec<String> =
            dialogues.iter().map(|text| text.as_ref().to_owned()).collect();
        let cases: Vec<_> = dialogues.iter().map(|dialogue| case(dialogue)).collect();
        let mut source = literals(&dialogues);
        source.extend(
            unseen.iter().map(|&text| Literal { text: text.into(), when: When::Conditional }),
        );
        let quotes = quotes.iter().map(|&(line, role)| Overruling { line: line.into(), role });
        let lesson = learn(&Vec::from_iter(&cases), source, &Vec::from_iter(quotes), &[]).lesson;
        let mut policy = Policy::default();
        policy.charges = Some(Charges::default());
        Self { dialogues, cases, lesson, policy }
    }

    pub fn decide(&mut self, subject: Subject, share: Share) {
        self.policy.decide(Decision { subject, share });
    }

    /// The reference's dialogues with each text replaced by another, all at once.
    pub fn reworded(&self, changes: &[(&str, &str)]) -> Vec<String> {
        let stand_in = |index: usize| char::from_u32(0xE000 + index as u32).unwrap().to_string();
        let reword = |dialogue: &String| {
            let marked = (changes.iter().enumerate())
                .fold(dialogue.clone(), |text, (index, (old, _))| {
                    text.replace(old, &stand_in(index))
                });
            (changes.iter().enumerate())
                .fold(marked, |text, (index, (_, new))| text.replace(&stand_in(index), new))
        };
        let student: Vec<_> = self.dialogues.iter().map(reword).collect();
        assert_ne!(student, self.dialogues, "{changes:?}");
        student
    }

    /// Of each case, as staff judge it.
    pub fn judge(&self, student: &[String]) -> Vec<Judgement> {
        self.judge_first(self.cases.len(), student, &self.lesson)
    }

    fn judge_first(&self, cases: usize, student: &[String], lesson: &Lesson) -> Vec<Judgement> {
        let cases = &self.cases[..cases];
        let runs: Vec<_> =
            cases.iter().zip(student).map(|(case, dialogue)| run(case, dialogue)).collect();
        let seen = cases.iter().zip(&runs).map(|(case, run)| Seen { case, run, is_public: true });
        let habits = &Habits::of(&Vec::from_iter(seen), literals(student), lesson);
        let judge =
            Judge { lesson: Some(lesson), habits, ..Judge::new(&self.policy, Stderr::Shown) };
        cases.iter().zip(&runs).map(|(case, run)| judge.judge(case, run)).collect()
    }

    pub fn verdicts(&self, student: &[String]) -> Vec<Verdict> {
        self.judge(student).iter().map(verdict).collect()
    }

    pub fn worst(&self, student: &[String]) -> Verdict {
        self.verdicts(student).into_iter().max().unwrap()
    }

    /// As a student's bundle judges it, if that has only the first case.
    pub fn verdict_of_bundle(&self, student: &[String]) -> Verdict {
        verdict(&self.judge_first(1, student, &self.lesson.for_cases(self.cases[..1].iter()))[0])
    }

    /// Each distinct one.
    pub fn questions(&self, student: &[String]) -> Vec<Wording> {
        let mut all: Vec<_> =
            self.judge(student).into_iter().flat_map(|found| found.unsure).collect();
        all.sort_by_key(Wording::identity);
        all.dedup();
        all
    }

    /// Each row has the worst verdict on a program that prints one text in place of another, in every case.
    #[track_caller]
    pub fn check(&self, table: &[(&str, &str, Verdict)]) {
        let mut wrong = Vec::new();
        for &(right, instead, wanted) in table {
            let verdict = self.worst(&self.reworded(&[(right, instead)]));
            wrong.extend(
                (verdict != wanted).then(|| format!("{instead:?} for {right:?}: {verdict:?}")),
            );
        }
        assert!(wrong.is_empty(), "{wrong:#?}");
    }
}
