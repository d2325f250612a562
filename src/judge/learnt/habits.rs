//! What a submission's runs show when they are taken together.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::crossing::{Frames, Quotes};
use super::lesson::Lesson;
use super::messages::{Literal, Messages};
use super::observation::Change;
use super::observe::Observer;
use super::one_to_one::Wordings;
use super::printed::Printed;
use super::routine::Routine;
use super::run_on::{drop_prompts, open_prompt, parted_from_drawing};
use super::scene::{Scene, Script};
use super::wanted::{self, Wanted};
use crate::dialogue::{Input, Outcome, Recording, Transcript};
use crate::judge::board::{Line, cells, is_picture, lines};
use crate::judge::placeholders::fill;
use crate::text::decode;

/// So many lines of an output show a habit well enough.
const MOST_LINES: usize = 200;

#[derive(Default)]
pub struct Habits {
    /// Those of the student's own source.
    pub(super) messages: Messages,
    prompts: BTreeSet<String>,
    pub(super) routine: Routine,
    pub(super) wordings: Wordings,
    pub(super) frames: Frames,
}

/// One run of a case.
pub struct Seen<'a> {
    pub case: &'a Transcript,
    pub run: &'a Recording,
    pub is_public: bool,
}

impl Habits {
    /// For a run that is judged by itself.
    pub fn none() -> &'static Self {
        static NONE: LazyLock<Habits> = LazyLock::new(Habits::default);
        &NONE
    }

    /// `literals` are those of the student's source. Only runs that went to their end count, since one
    /// that lost its way shows no habit.
    pub fn of(runs: &[Seen<'_>], literals: Vec<Literal>, lesson: &Lesson) -> Self {
        let mut habits = Self { messages: Messages::new(literals), ..Self::default() };
        let whole: Vec<_> = runs.iter().filter(|seen| seen.is_whole()).collect();
        let scripts: Vec<_> = whole.iter().map(|seen| Script::of(seen.case, lesson)).collect();
        let mut texts = Vec::new();
        for (seen, script) in whole.iter().zip(&scripts) {
            for (index, (expected, actual)) in
                seen.case.exchanges.iter().zip(&seen.run.exchanges).enumerate()
            {
                let actual = decode(&actual.stdout);
                let scene = script.on_screen(index);
                habits.prompts.extend(scene.next_prompt().and_then(|_| open_prompt(&actual)));
                if !scene.stops() && actual.lines().nth(MOST_LINES).is_none() {
                    texts.push((
                        fill(&expected.stdout, &actual, false),
                        actual,
                        scene,
                        seen.is_public,
                    ));
                }
            }
        }
        let mut outputs = Vec::new();
        for (expected, actual, scene, is_public) in &texts {
            let (wanted, printed) = habits.read(lines(expected), lines(actual), lesson, scene);
            habits.routine.add(&wanted, &printed, scene);
            outputs.push((wanted, printed, scene, *is_public));
        }
        // Where two of a student's lines have the expected value, the first look shows which is meant.
        for _ in 0..2 {
            let (mut wordings, mut frames) = (Wordings::default(), Frames::default());
            for (wanted, printed, scene, is_public) in &mut outputs {
                habits.recall_usual_words(wanted);
                let regularity = &habits.routine.of(wanted, printed, scene);
                for seen in (Observer { wanted, printed, regularity }).observe() {
                    wordings.add(&seen, scene.place(), *is_public);
                    if (Change::Label..=Change::DropsValue).contains(&seen.change) {
                        frames.add(Quotes::find(&seen, lesson, scene.place()));
                    }
                }
            }
            (habits.wordings, habits.frames) = (wordings, frames);
        }
        habits
    }

    fn recall_usual_words(&self, wanted: &mut [Wanted<'_>]) {
        wanted.iter_mut().for_each(|line| line.usual = self.wordings.usual(&line.name));
    }

    /// The student's decorations are left out, but for lines that could be rows of a drawing that is due.
    pub(super) fn read<'a>(
        &self,
        mut expected: Vec<Line<'a>>,
        mut actual: Vec<Line<'a>>,
        lesson: &Lesson,
        scene: &Scene<'_>,
    ) -> (Vec<Wanted<'a>>, Printed<'a>) {
        let run_on = drop_prompts(&mut expected, &lesson.prompts, &lesson.messages, usize::MAX);
        drop_prompts(&mut actual, &self.prompts, &self.messages, run_on);
        let mut wanted = wanted::read(expected, lesson, scene);
        self.recall_usual_words(&mut wanted);
        let rows = wanted.iter().filter(|line| line.letters.is_empty());
        let drawn: String = rows
            .map(|row| {
                if is_picture(&row.line.text) {
                    row.line.text.replace(' ', "")
                } else {
                    cells(&row.line.text)
                }
            })
            .collect();
        let drawing =
            wanted.iter().filter(|line| line.layout.is_drawn()).map(|row| &*row.line.text);
        let mut actual = parted_from_drawing(actual, &Vec::from_iter(drawing));
        actual.retain(|line| {
            let is_row = line.text.contains(|c| drawn.contains(c))
                && !lesson.decorations.contains(&*line.text);
            !is_picture(&line.text) || is_row
        });
        (wanted, Printed::new(actual, &self.messages, scene))
    }
}

impl Seen<'_> {
    fn is_whole(&self) -> bool {
        let Self { case, run, .. } = self;
        let has_ended = matches!(run.outcome, Outcome::Exited(_) | Outcome::StillAsking);
        let lines = case.inputs().filter(|input| **input != Input::End).count();
        has_ended && run.exception.is_none() && run.inputs().count() >= lines
    }
}
