//! What the automatic marking found across the class. No hand mark or comment changes it.

use serde::Serialize;

use super::causes::{Causes, Ranked};
use super::grid::Grid;
use super::queue::{Examples, Question};
use crate::assignment::Marks;
use crate::class::GradedClass;
use crate::diagnose::Reader;
use crate::problem::{Problem, problems};
use crate::results::Row;

#[derive(Serialize)]
pub struct Survey {
    out_of: Marks,
    hand_marks: Vec<HandMark>,
    #[serde(flatten)]
    grid: Grid,
    #[serde(flatten)]
    causes: Ranked,
    queue: Vec<Question>,
}

#[derive(Serialize)]
struct HandMark {
    name: String,
    most: Marks,
    description: Option<String>,
}

/// Makes a [`Survey`] from one student after another.
#[derive(Default)]
pub struct Surveyor {
    students: usize,
    grid: Grid,
    causes: Causes,
    examples: Examples,
}

impl Survey {
    pub fn of(class: &GradedClass) -> Self {
        let mut surveyor = Surveyor::default();
        for total in &class.totals {
            let rows = class.results_of(total).unwrap_or_default().rows;
            surveyor.add(&rows, &problems(&rows, Reader::StudentAfterwards));
        }
        surveyor.finish(class)
    }
}

impl Surveyor {
    pub fn add(&mut self, rows: &[Row], problems: &[Problem<'_>]) {
        self.grid.add(rows);
        self.causes.add(self.students, problems);
        self.examples.add(self.students, rows);
        self.students += 1;
    }

    pub fn finish(self, class: &GradedClass) -> Survey {
        let hand_marks = class.assignment.ta_marks.iter().map(|ta| HandMark {
            name: ta.name.clone(),
            most: ta.marks,
            description: ta.description.clone(),
        });
        Survey {
            out_of: class.assignment.out_of(),
            hand_marks: hand_marks.collect(),
            grid: self.grid,
            causes: self.causes.ranked(),
            queue: self.examples.into_queue(&class.totals),
        }
    }
}
