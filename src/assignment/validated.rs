//! An assignment whose manifest has been checked, with all that it names read and settled.

use std::path::PathBuf;
use std::time::Duration;

use super::lessons::literals;
use super::manifest_text::ManifestText;
use super::{
    Build, Case, CourseFile, CourseReferee, Credit, Folder, Group, Hidden, Inputs, LatePolicy,
    Lessons, Marks, Packages, Program, Rule, TaMarks, Total, teaching,
};
use crate::dialogue::{Stderr, Transcript};
use crate::error::Result;
use crate::judge::{Functions, Learning, Lesson, Literal, Policy, learn};
use crate::sys::{Limits, Sandbox, account};

pub struct Assignment {
    pub name: String,
    pub title: String,
    pub folder: Folder,
    /// The subfolder that holds a model submission.
    pub reference: Option<String>,
    pub build: Build,
    /// Never empty.
    pub programs: Vec<Program>,
    /// `output` is the allowance beyond what a case expects.
    pub limits: Limits,
    /// The processor time after which a run is taken for a hang, once another like it has been seen to be one.
    pub hang_time: Option<Duration>,
    /// What its programs and its compiler may read beyond the system.
    pub granted: Vec<PathBuf>,
    /// `None` leaves the choice to the program's language.
    pub stderr: Option<Stderr>,
    pub pin_rand: bool,
    pub packages: Packages,
    pub policy: Policy,
    pub lessons: Lessons,
    pub groups: Vec<Group>,
    pub rules: Vec<Rule>,
    pub ta_marks: Vec<TaMarks>,
    pub referees: Vec<CourseReferee>,
    /// What the author says that the marks add up to, a TA's included.
    pub total: Option<Marks>,
    /// What students get besides the cases, such as the instructions and the starter code.
    pub handout: Vec<CourseFile>,
    pub samples: Vec<Sample>,
    pub inputs: Vec<Inputs>,
    pub late: Option<LatePolicy>,
    /// The folder that is handed in whole, in place of the programs' sources.
    pub submit_folder: Option<String>,
    /// What a student's bundle has left out.
    pub withheld: Hidden,
    /// How many parts of an imported suite it still lacks.
    pub unconverted: usize,
    /// The transcripts that are in no group.
    pub orphans: Vec<String>,
}

/// A submission whose marks the author has stated.
pub struct Sample {
    /// A file or a folder within the assignment.
    pub path: String,
    pub marks: Marks,
    pub extra: Option<Marks>,
}

impl Assignment {
    /// The assignment and the user's home are `private` too, even under a path that programs may read.
    pub fn sandbox(&self, private: Vec<PathBuf>) -> Sandbox {
        let mut sandbox = Sandbox::new(self.granted.clone());
        if let Folder::Disk(folder) = &self.folder {
            sandbox.keep_out(folder);
        }
        private.into_iter().chain(account::home()).for_each(|folder| sandbox.keep_out(&folder));
        sandbox
    }

    /// The manifest as plain data.
    pub fn manifest(&self) -> Result<toml::Table> {
        ManifestText::read(&self.folder)?.table()
    }

    /// Every file of the course's that marking needs.
    pub fn course_files(&self) -> impl Iterator<Item = &CourseFile> {
        let of_programs = self.programs.iter().flat_map(Program::course_files);
        let of_referees = self.referees.iter().flat_map(|referee| &referee.files);
        let of_rules = self.rules.iter().flat_map(Rule::course_files);
        of_programs.chain(of_referees).chain(of_rules).chain(&self.packages.own_jars)
    }

    /// What a total is out of: extra credit aside, and a TA's marks included.
    pub fn out_of(&self) -> Marks {
        self.worth(Total::Main) + self.ta_marks.iter().map(|ta| ta.marks).sum()
    }

    /// The marks that its groups and rules can earn.
    pub fn worth(&self, total: Total) -> Marks {
        let cases = self.cases().map(|(group, case)| (group.credit, case.marks));
        let all = cases.chain(self.rules.iter().map(|rule| (rule.credit, rule.worth)));
        all.filter(|(credit, _)| *credit == Credit::Earns(total)).map(|(_, marks)| marks).sum()
    }

    /// `None` where the judge is literal.
    pub fn lesson(&self, program: usize) -> Option<&Lesson> {
        let lesson = &self.lessons.learnt[program];
        self.lessons.is_on.then(|| lesson.get_or_init(|| self.learn(program).lesson))
    }

    /// What the program's cases teach, whichever judge it has.
    pub fn learn(&self, program: usize) -> Learning {
        self.learn_with(program, Vec::new())
    }

    /// The same, were there `more` of them.
    pub fn learn_with(&self, program: usize, more: Vec<&Transcript>) -> Learning {
        let cases = [self.transcripts(program), more].concat();
        let literals = self.literals(program).to_vec();
        learn(&cases, literals, &self.lessons.overrulings, &self.policy.facts)
    }

    /// `None` unless the program takes calls.
    pub fn functions(&self, program: usize) -> Option<&Functions> {
        let own = Some(&self.programs[program]).filter(|own| own.takes_calls())?;
        let learn = || Functions::of(&self.transcripts(program), &own.keeps_arguments);
        Some(self.lessons.functions[program].get_or_init(learn))
    }

    /// Those that teach the judge about a program.
    pub fn transcripts(&self, program: usize) -> Vec<&Transcript> {
        let own = self.cases().filter(|(group, _)| group.program == program);
        own.filter_map(|(group, case)| teaching(group, case)).collect()
    }

    /// The text in the strings of the reference, and of the course's part of the program.
    pub fn literals(&self, program: usize) -> &[Literal] {
        let Self { folder, reference: Some(reference), programs, .. } = self else { return &[] };
        self.lessons.literals[program]
            .get_or_init(|| literals(folder, reference, &programs[program], programs))
    }

    /// Every case, in order, with its group.
    pub fn cases(&self) -> impl Iterator<Item = (&Group, &Case)> {
        self.groups.iter().flat_map(|group| group.cases.iter().map(move |case| (group, case)))
    }
}
