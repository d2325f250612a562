//! All that goes into one program's build. Making a plan runs nothing, and two plans with one
//! fingerprint make the same program.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use regex::bytes::Regex;

use super::executable::{Built, DriverKind, Executable, NotBuilt, TestRig};
use super::setting::Setting;
use super::tool::STUDENTS_MAIN;
use super::trouble::installed_libraries;
use super::{callers, command, compiler, headers, library, pin, renames, start};
use crate::assignment::{Assignment, Build, Entry, Program, TestCommand, UnitTest};
use crate::error::{Cannot, Result};
use crate::files::read_limited;
use crate::fingerprint::Fingerprint;
use crate::language::{Parsed, is_header};
use crate::submission::{Form, SourceFile, Sources, Submission, select};
use crate::sys::{Launcher, ReadAccess, Tool};
use crate::text::{encode, pattern, without_bom};

#[derive(Clone)]
pub struct Plan<'a> {
    pub assignment: &'a Assignment,
    /// An index into the assignment's programs.
    pub index: usize,
    material: Material<'a>,
    pins_rand: bool,
    is_rough: bool,
    pub submission: &'a Submission,
}

#[derive(Clone)]
enum Material<'a> {
    Sources(Sources),
    Command { words: &'a [OsString], folder: Option<&'a Path> },
    Nothing(NotBuilt),
}

impl<'a> Plan<'a> {
    pub fn new(
        assignment: &'a Assignment,
        index: usize,
        submission: &'a Submission,
    ) -> Result<Self> {
        let programs = &assignment.programs;
        let material = match &submission.form {
            Form::Files(_) => match select(programs, &programs[index], submission)? {
                Ok(sources) => Material::Sources(sources),
                Err(missing) => Material::Nothing(NotBuilt::Missing(missing)),
            },
            Form::Command { .. } if index > 0 || programs[index].is_library() => {
                Material::Nothing(NotBuilt::NotGiven)
            }
            Form::Command { words, folder } => {
                Material::Command { words, folder: folder.as_deref() }
            }
        };
        let pins_rand = assignment.pin_rand;
        Ok(Self { assignment, index, material, pins_rand, is_rough: false, submission })
    }

    /// The same, with other text in the student's files of these names.
    pub fn edited(&self, texts: &[(&str, String)]) -> Option<Self> {
        let mut sources = self.sources()?.clone();
        for file in &mut sources.files {
            let Some((_, text)) = texts.iter().find(|(name, _)| *name == file.name) else {
                continue;
            };
            file.bytes = encode(text);
            file.parsed =
                file.parsed.as_ref().map(|it| Parsed::new(it.language, &file.bytes).into());
        }
        Some(Self { material: Material::Sources(sources), ..*self })
    }

    /// For a copy that no mark rests on. Our own compiler then neither warns nor optimises.
    pub fn rough(self) -> Self {
        Self { is_rough: true, ..self }
    }

    pub fn program(&self) -> &'a Program {
        &self.assignment.programs[self.index]
    }

    /// The student's own files, if the program was handed in as source.
    pub fn sources(&self) -> Option<&Sources> {
        if let Material::Sources(sources) = &self.material { Some(sources) } else { None }
    }

    /// The student's own files that it uses, in the languages that edits are known for. A course's own
    /// command may take many seconds for each copy, so a program that one tests has none.
    pub fn editable_files(&self) -> Vec<(&SourceFile, &Parsed)> {
        let program = self.program();
        let sources = self.sources().filter(|_| program.test_command().is_none());
        let files = sources.map(|sources| sources.in_use(program.is_library())).unwrap_or_default();
        let parsed = files.into_iter().filter_map(|file| Some((file, file.parsed.as_deref()?)));
        parsed.filter(|(_, parsed)| parsed.language.dialect().is_some()).collect()
    }

    /// The versions of the tools are not in it.
    pub fn fingerprint(&self) -> Fingerprint {
        let material = match &self.material {
            Material::Sources(sources) => Fingerprint::of(sources),
            Material::Command { words, .. } => {
                Fingerprint::of(&(fs::read(&words[0]).ok(), &words[1..]))
            }
            Material::Nothing(why) => Fingerprint::of(why),
        };
        let Program { name, language, recipe, provided, given, driver, .. } = self.program();
        let Assignment { build, pin_rand, granted, limits, packages, .. } = self.assignment;
        let program = (name, language.map(|it| it.key()), recipe, provided, given, driver);
        let suite = self.program().suite().map(|suite| {
            let suites = self.assignment.programs.iter().filter_map(Program::suite);
            let public: Vec<_> = suites.flat_map(|any| &any.public).map(UnitTest::id).collect();
            (
                &suite.file,
                &suite.companions,
                suite.framework,
                &suite.build,
                &suite.hidden_files,
                public,
            )
        });
        let entry = (
            self.program().takes_calls(),
            &self.program().functions,
            suite,
            self.program().test_command(),
        );
        Fingerprint::of(&(
            material,
            program,
            entry,
            build,
            pin_rand,
            granted,
            packages,
            (limits.memory, limits.stack),
        ))
    }

    /// Builds the program in a scratch folder.
    pub fn build(&self, launcher: &Launcher) -> Result<Built> {
        let built = match &self.material {
            Material::Nothing(why) => Err(why.clone()),
            Material::Sources(sources) => self.build_sources(sources, launcher)?,
            Material::Command { words, folder } => {
                Ok(command::handed_in(words, *folder, self.assignment, launcher)?)
            }
        };
        Ok(self.finish(built))
    }

    /// A program that seeds `rand()` from the clock gives the same for a whole second. This is that
    /// program with the pin, so that other seeds can be tried at once. It is `None` for any other.
    pub fn build_reseeded(&self, launcher: &Launcher) -> Result<Option<Executable>> {
        let is_wanted = !self.pins_rand && self.program().recipe.is_none();
        let sources = self.sources().filter(|sources| {
            is_wanted && sources.linked().any(|(linking, source)| linking.seeds_from_clock(source))
        });
        let Some(sources) = sources else { return Ok(None) };
        let pinned =
            Self { material: Material::Sources(sources.clone()), pins_rand: true, ..*self };
        Ok(pinned.build(launcher)?.ok())
    }

    fn build_sources(&self, sources: &Sources, launcher: &Launcher) -> Result<Built> {
        if self.program().recipe.is_none() {
            let mut build = self.assignment.build.clone();
            if self.is_rough {
                build.flags.extend(["-w", "-O0"].map(String::from));
                build.flags.append(&mut build.retry_flags);
            }
            return self.link(sources, build, launcher);
        }
        let built = match &self.program().entry {
            Entry::Main => self.follow_recipe(sources, ReadAccess::default(), launcher)?,
            Entry::Calls => library::for_calls(self.setting(), sources, launcher)?,
            Entry::Tests(suite) => library::for_tests(self.setting(), suite, sources, launcher)?,
            Entry::Command(command) => self.build_for_command(command, sources, launcher)?,
        };
        if let Err(NotBuilt::Rejected(_)) = built
            && let Some(extension) = sources.unit_extension()
        {
            let mut build = self.assignment.build.clone();
            // With a reference, building that shows whether a library is missing.
            if self.assignment.reference.is_none() {
                let command = self.program().recipe.as_ref().and_then(|it| it.build.as_deref());
                build.link_flags.extend(installed_libraries(command.unwrap_or_default()));
            }
            compiler::check_compiler(&build, extension, launcher)?;
        }
        Ok(built)
    }

    /// A program that our own compiler builds is in the command's folder, under its name.
    fn build_for_command(
        &self,
        command: &TestCommand,
        sources: &Sources,
        launcher: &Launcher,
    ) -> Result<Built> {
        let mut executable = match self.follow_recipe(sources, ReadAccess::default(), launcher)? {
            Ok(executable) => executable,
            Err(why) => return Ok(Err(why)),
        };
        let tested =
            Self::new(self.assignment, self.program().tested.unwrap_or_default(), self.submission)?;
        let has_main =
            tested.sources().is_some_and(|own| own.files.iter().any(SourceFile::has_main));
        if tested.program().recipe.is_none() && has_main {
            let linked = match tested.build(launcher)? {
                Ok(linked) => linked,
                Err(why) => return Ok(Err(why)),
            };
            let binary = fs::read(&linked.command[0]).cannot("read what the build made")?;
            executable.build_outputs.push((tested.program().name.clone(), binary));
        }
        executable.summary.driver = Some(DriverKind::Tests);
        executable.tests = Some(TestRig::Command(command.clone()));
        Ok(Ok(executable))
    }

    /// `access` goes before what the commands themselves need.
    pub(super) fn follow_recipe(
        &self,
        sources: &Sources,
        access: ReadAccess,
        launcher: &Launcher,
    ) -> Result<Built> {
        let program = self.program();
        let all = self.setting().with_provided_files(sources);
        let recipe = renames::for_students_files(program, &all.files);
        let built = headers::supplying(&all, |all| {
            self.setting().follow(recipe.clone(), all.clone(), access.clone(), launcher)
        })?;
        let executable = match built {
            Ok(executable) => executable,
            Err(why) => return Ok(Err(why)),
        };
        Ok(start::obstacle(&recipe, &all, &executable, launcher)?.map_or(Ok(executable), Err))
    }

    /// If that fails, the files that only seemed to be needed are left out.
    pub(super) fn link(
        &self,
        sources: &Sources,
        build: Build,
        launcher: &Launcher,
    ) -> Result<Built> {
        let link = |sources: &Sources| self.link_all(sources, build.clone(), launcher);
        let built = headers::supplying(sources, link)?;
        if built.is_ok() || sources.files.iter().all(|file| !file.is_guess) {
            return Ok(built);
        }
        let mut sure = sources.clone();
        sure.files.retain(|file| !file.is_guess);
        Ok(headers::supplying(&sure, link)?.or(built))
    }

    /// Compiles the student's sources together with any driver and the pin.
    fn link_all(&self, sources: &Sources, mut build: Build, launcher: &Launcher) -> Result<Built> {
        let program = self.program();
        let mut all = self.setting().with_provided_files(sources);
        if all.unit_extension().is_some()
            && program.provided.iter().any(|file| is_header(&file.name))
        {
            // This finds `<course.h>`, and hides none of the system's headers.
            let base = Path::new(".").join(&all.base).to_string_lossy().into_owned();
            build.flags.extend(["-idirafter".to_owned(), base]);
        }
        if program.driver.is_some() || program.takes_calls() {
            // The flag sets the student's `main` aside, and the driver takes the name back.
            build.flags.push(format!("-Dmain={STUDENTS_MAIN}"));
            for file in &mut all.files {
                if let Some(parsed) = &file.parsed
                    && let Some(linking) = parsed.language.linking()
                    && let Some(text) = linking.with_main_renamable(&parsed.source)
                {
                    file.bytes = encode(&text);
                }
            }
        }
        if let Some(driver) = &program.driver {
            let bytes = [b"#undef main\n#line 1\n", without_bom(&driver.bytes)].concat();
            let name = format!("exerciser-{}", driver.name);
            all.files.push(SourceFile::new(
                &name,
                &bytes,
                program.language,
                &self.submission.cache,
            ));
        }
        let mut is_pinned = false;
        if self.pins_rand && all.unit_extension().is_some() {
            is_pinned = pin::holds_for(all.parsed());
            all.files.push(pin::source());
        }
        let called = program.language.filter(|_| program.takes_calls());
        let mut built =
            match called.and_then(|language| Some((language, language.linked_driver()?))) {
                Some((language, driver)) => callers::link(&all, language, &driver, |all| {
                    compiler::compile(&build, all, launcher)
                })?,
                None => compiler::compile(&build, &all, launcher)?,
            };
        if let Ok(executable) = &mut built {
            executable.name = Some(format!("./{}", program.name));
            executable.language = program.language;
            executable.summary.is_pinned = is_pinned;
            executable.summary.driver = called.map(|_| DriverKind::Calls);
        }
        Ok(built)
    }

    pub(super) fn setting(&self) -> Setting<'a> {
        Setting {
            assignment: self.assignment,
            program: self.program(),
            cache: &self.submission.cache,
            pins_rand: self.pins_rand,
            submission: self.submission.number,
        }
    }

    /// Adds what each run needs, however the program was built.
    pub(super) fn finish(&self, mut built: Built) -> Built {
        if let Ok(executable) = &mut built {
            let hidden = self.program().suite().map_or(&[][..], |suite| &suite.hidden_files);
            let given = self.program().given.iter().filter(|file| !hidden.contains(&file.name));
            executable.given = given.map(|file| (file.name.clone(), file.bytes.clone())).collect();
            executable.access.own_terminal = self.names(pattern!(bytes: r"/dev/tty\b|\bctermid\b"));
            // A variable moves a C program's stack, so only one that asks for these has them.
            if self.names(pattern!(bytes: r#"["'$](?:USER|USERNAME|LOGNAME)\b"#)) {
                let names = ["USER", "USERNAME", "LOGNAME"];
                executable.variables.extend(names.map(|name| (name.to_owned(), "student".into())));
            }
        }
        built
    }

    /// Whether the program's code holds such a name.
    fn names(&self, name: &Regex) -> bool {
        match &self.material {
            Material::Sources(sources) => {
                self.setting().with_provided_files(sources).parsed().any(|it| {
                    name.is_match(it.source.text.as_bytes())
                        && name.is_match(it.source.without_comments().as_bytes())
                })
            }
            Material::Command { words, .. } => {
                // An interpreter or a shell may hold the name, whatever the program does.
                let mut own =
                    words.iter().map(Path::new).filter(|path| !Tool::at(path).is_installed);
                own.any(|path| read_limited(path, 100_000_000).is_ok_and(|it| name.is_match(&it)))
            }
            Material::Nothing(_) => false,
        }
    }
}
