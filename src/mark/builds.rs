//! A submission's programs, built, and what a report says about that.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use super::{Finding, Reference, Row};
use crate::assignment::{Assignment, Check, Credit, Marks, Program, Rule, SimpleCheck, Total};
use crate::build::{self, Built, Executable, NotBuilt, Submission, Unsanitized};
use crate::diagnose::{Listing, explain_not_built};
use crate::error::{Error, Result};
use crate::sys::{Launcher, Worker, share_out};
use crate::text::quote;

/// It is built when it is first needed.
type Sanitized = OnceLock<Result<std::result::Result<Executable, Unsanitized>>>;

pub struct Builds<'a> {
    assignment: &'a Assignment,
    /// By the program's index.
    built: BTreeMap<usize, Built>,
    /// For each of the assignment's programs.
    listings: Vec<Arc<Listing>>,
    /// Likewise, without and with spoilt variables.
    sanitized: Vec<[Sanitized; 2]>,
}

impl<'a> Builds<'a> {
    pub fn make(
        assignment: &'a Assignment,
        programs: impl Iterator<Item = usize>,
        submission: &Submission,
        workers: &mut [Worker],
    ) -> Result<Self> {
        let programs = Vec::from_iter(programs.collect::<BTreeSet<_>>());
        let built = share_out(workers, &programs, |worker, &program| {
            let launcher = worker.launcher()?;
            build::build(assignment, program, submission, launcher)
        })?;
        let built: BTreeMap<_, _> = programs.into_iter().zip(built).collect();
        let all = 0..assignment.programs.len();
        let listing = |program| {
            Listing::new(built.get(&program).and_then(|built| built.sources.as_ref())).into()
        };
        let (listings, sanitized) =
            (all.clone().map(listing).collect(), all.map(|_| Default::default()).collect());
        Ok(Self { assignment, built, listings, sanitized })
    }

    /// A manifest's own build command that fails is the student's fault only if it works for the
    /// reference. That keeps a missing library or a broken Makefile from becoming a zero.
    pub fn check_recipes(&self, launcher: &Launcher) -> Result<()> {
        for (&program, built) in &self.built {
            if self.assignment.programs[program].recipe.is_some()
                && matches!(built.result, Err(NotBuilt::Rejected(_)))
                && let Some(reference) = Reference::find(self.assignment, launcher)?
                && let Err(NotBuilt::Rejected(errors)) =
                    build::build(self.assignment, program, &reference.submission, launcher)?.result
            {
                let message = format!(
                    "the manifest's `build` fails on the reference too:\n{}",
                    errors.trim_end()
                );
                return Err(Error::harness(message)
                    .help("install what it needs, or mend it or the reference"));
            }
        }
        Ok(())
    }

    pub fn get(&self, program: usize) -> &Built {
        &self.built[&program]
    }

    pub fn listing(&self, program: usize) -> &Arc<Listing> {
        &self.listings[program]
    }

    pub fn sanitized(
        &self,
        program: usize,
        spoils: bool,
        launcher: &Launcher,
    ) -> Result<std::result::Result<&Executable, Unsanitized>> {
        let built = self.sanitized[program][usize::from(spoils)].get_or_init(|| {
            build::sanitize(self.assignment, program, self.get(program), spoils, launcher)
        });
        Ok(built.as_ref().map_err(Error::clone)?.as_ref().map_err(|why| *why))
    }

    /// A public row about `program`, which is worth nothing.
    pub fn row(&self, program: usize, group: &str, name: &str, finding: Finding) -> Row {
        Row {
            name: format!("{group}/{name}"),
            group: group.to_owned(),
            program,
            source: Arc::clone(self.listing(program)),
            credit: self.credit(program),
            worth: Marks::ZERO,
            public: true,
            hint: None,
            finding,
        }
    }

    /// The program to run, or else the finding for each row that needed it.
    pub fn executable(&self, program: usize) -> std::result::Result<&Executable, Finding> {
        self.get(program).result.as_ref().map_err(|why| match why {
            NotBuilt::NotGiven => Finding::Skipped(explain_not_built(why)),
            NotBuilt::Rejected(_) => {
                Finding::Blocked("Not run: the program does not compile.".into())
            }
            NotBuilt::Missing { file, .. } if self.is_left_out(program) => {
                Finding::Skipped(format!("There is no {file}, which is for extra credit."))
            }
            NotBuilt::Missing { file, .. } => {
                Finding::Blocked(format!("Not run: {file} was not found."))
            }
        })
    }

    /// The most that a program counts for.
    fn credit(&self, program: usize) -> Credit {
        let groups = self.assignment.groups.iter().map(|group| (group.program, group.credit));
        let rules = self.assignment.rules.iter().map(|rule| (rule.program, rule.credit));
        let totals: Vec<_> =
            groups.chain(rules).filter(|(p, _)| *p == program).map(|(_, c)| c.total()).collect();
        let most =
            [Total::Main, Total::Extra].into_iter().find(|&total| totals.contains(&Some(total)));
        most.map_or(Credit::Advice, Credit::Earns)
    }

    /// Whether this is extra credit that was not attempted.
    fn is_left_out(&self, program: usize) -> bool {
        self.credit(program) == Credit::Earns(Total::Extra)
            && self.get(program).result.as_ref().is_err_and(NotBuilt::has_no_candidate)
    }

    /// Whether an earlier program is made from the same files and `test` holds for it. A driver's
    /// program would otherwise repeat all that is said of the student's own.
    fn repeats(&self, program: usize, test: impl Fn(&Built) -> bool) -> bool {
        let files = |program: usize| {
            let read = self.get(program).sources.as_ref().map(|sources| &sources.files[0].bytes);
            let Program { sources, recipe, .. } = &self.assignment.programs[program];
            (read.ok_or(sources), recipe.as_ref().map(|recipe| &recipe.build))
        };
        self.built
            .range(..program)
            .any(|(&earlier, built)| files(earlier) == files(program) && test(built))
    }

    /// A row for each program that could not be built, unless one of `rules` already says so.
    pub fn failures(&self, rules: &[&Rule]) -> Vec<Row> {
        let row = |(&program, built): (&usize, &Built)| {
            let why =
                built.result.as_ref().err().filter(|why| !matches!(why, NotBuilt::NotGiven))?;
            let says_so = |rule: &&Rule| {
                rule.program == program
                    && rule.checks.contains(&Check::Simple(SimpleCheck::Compiles))
            };
            let is_said =
                rules.iter().any(says_so) || self.repeats(program, |other| other.result.is_err());
            let name = &self.assignment.programs[program].name;
            (!is_said && !self.is_left_out(program))
                .then(|| self.row(program, "build", name, Finding::NotBuilt(why.clone())))
        };
        self.built.iter().filter_map(row).collect()
    }

    pub fn warnings(&self) -> Vec<String> {
        let first_hand =
            self.built.iter().filter(|&(&program, _)| !self.repeats(program, |_| true));
        let warnings =
            first_hand.filter_map(|(_, built)| Some(built.result.as_ref().ok()?.warnings.clone()));
        warnings.filter(|warnings| !warnings.trim().is_empty()).collect()
    }

    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for built in self.built.values() {
            let files = built.sources.iter().flat_map(|sources| &sources.files);
            notes.extend(files.filter_map(|file| file.misnamed.as_ref()).map(|(own, wanted)| {
                let advice =
                    if built.is_stand_in { "Hand in both" } else { "Rename it before you hand in" };
                format!(
                    "There is no {wanted}, so {} was marked in its place. {advice}.",
                    quote(own)
                )
            }));
        }
        let is_unpinned =
            |built: &Built| built.result.as_ref().is_ok_and(|program| !program.is_pinned);
        if self.assignment.pin_rand && self.built.values().any(is_unpinned) {
            notes.push(
                "This program's random numbers could not be pinned, so its games will not repeat: \
                 a failure may not come again."
                    .to_owned(),
            );
        }
        notes.dedup();
        notes
    }
}
