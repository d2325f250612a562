//! What the course adds to a student's files for a build: its own files, its jars and the pin.

use super::executable::Built;
use super::shortcuts::Hosted;
use super::{packages, pin, recipe};
use crate::assignment::{Assignment, CourseFile, Program, Recipe};
use crate::error::Result;
use crate::language::ParseCache;
use crate::submission::{SourceFile, Sources};
use crate::sys::{Launcher, ReadAccess};

#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub assignment: &'a Assignment,
    pub program: &'a Program,
    pub cache: &'a ParseCache,
    pub pins_rand: bool,
    /// The submission's number.
    pub submission: u64,
}

impl Setting<'_> {
    pub fn with_provided_files(self, sources: &Sources) -> Sources {
        let Program { provided, language, .. } = self.program;
        let mut all = sources.clone();
        for CourseFile { name, bytes, .. } in provided {
            all.files.push(SourceFile::new(name, bytes, *language, self.cache));
        }
        all
    }

    /// Follows `recipe`, with the jars and the pin.
    pub fn follow(
        self,
        mut recipe: Recipe,
        mut all: Sources,
        mut access: ReadAccess,
        launcher: &Launcher,
    ) -> Result<Built> {
        packages::add_jars(self.program, self.assignment, &mut recipe, &mut all, &mut access);
        let mut built = self.follow_with_pin(&recipe, &all, access, launcher)?;
        // A library's jars would keep their state from one turn to the next.
        if let (Ok(executable), Some(language), []) =
            (&mut built, self.program.language, &recipe.variables[..])
        {
            executable.hosted =
                Hosted::of(&executable.command, language, &all, self.submission, launcher);
        }
        Ok(built)
    }

    /// If the source does not build with the pin written into it, it is built as it stands, so that the
    /// compiler speaks of the student's own words.
    fn follow_with_pin(
        self,
        recipe: &Recipe,
        all: &Sources,
        access: ReadAccess,
        launcher: &Launcher,
    ) -> Result<Built> {
        let Self { assignment, program, pins_rand, .. } = self;
        let used = all.in_use(program.is_library());
        let is_pinned =
            pins_rand && pin::holds_for(used.iter().filter_map(|it| it.parsed.as_deref()));
        let rewritten = pins_rand.then(|| pin::written_into(&all.files)).flatten();
        if let Some(files) = &rewritten
            && let Ok(mut executable) = recipe::follow(
                recipe,
                files,
                program.language,
                assignment,
                access.clone(),
                launcher,
            )?
        {
            executable.summary.is_pinned = is_pinned;
            return Ok(Ok(executable));
        }
        let mut built =
            recipe::follow(recipe, &all.files, program.language, assignment, access, launcher)?;
        if let Ok(executable) = &mut built
            && pins_rand
            && rewritten.is_none()
        {
            // A binary has had the pin preloaded, if it could take it.
            let draws_nothing =
                !all.is_linked() && all.parsed().next().is_some_and(|it| it.chance().is_some());
            if pin::import(executable, launcher)? || draws_nothing {
                executable.summary.is_pinned = is_pinned;
            }
        }
        Ok(built)
    }
}
