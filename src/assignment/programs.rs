//! An assignment's programs and referees: what they are made from, and how they are run.

use super::manifest::{self, Manifest, Name};
use super::manifest_text::ManifestText;
use super::{CourseFile, Folder, Suite, TestCommand};
use crate::error::Result;
use crate::files::file_name;
use crate::language::{self, Language, Parsed, is_makefile};
use crate::text::pattern;

/// No model solution has a larger file of source.
pub(super) const LARGEST_SOURCE: usize = 1 << 20;

/// The `run` of a program that is only built.
pub const NO_RUN: &str = "true";

#[derive(Clone, Default)]
pub struct Program {
    pub name: String,
    /// The files that a student is told to hand in. With none, there is a recipe, and it gets the
    /// whole submission.
    pub sources: Vec<String>,
    /// `None` if the manifest does not show it, as for `sources = ["Makefile"]`.
    pub language: Option<&'static dyn Language>,
    /// With none, the assignment's compiler builds it.
    pub recipe: Option<Recipe>,
    /// The course's files for its build. They replace the student's of the same names.
    pub provided: Vec<CourseFile>,
    /// The course's files for its working folder, in every case.
    pub given: Vec<CourseFile>,
    /// The course's own `main`, which is linked with the student's functions.
    pub driver: Option<CourseFile>,
    pub entry: Entry,
    /// The functions that must leave their arguments as the reference does.
    pub keeps_arguments: Vec<String>,
    /// Those that students must write, where a helper of theirs could hide one of the language's own.
    pub functions: Option<Vec<String>>,
    /// The built-in search that `explore` uses for it.
    pub explore: Option<String>,
    /// Text, in lower case, by which a misnamed file is known to be this program.
    pub clue: Option<String>,
    /// The program that is marked as this one too, if only that was handed in.
    pub stand_in: Option<usize>,
    /// If it is made for a group's tests, the manifest's program that it is made from.
    pub tested: Option<usize>,
}

/// Where a program's runs start.
#[derive(Clone, Default)]
pub enum Entry {
    /// In its own `main`, or in the course's `driver`.
    #[default]
    Main,
    /// In our driver, which carries out each typed line as a call.
    Calls,
    /// In our driver for the suite's framework. Each group with a suite has a program of its own.
    Tests(Box<Suite>),
    /// In a group's own command, which runs the course's tests. It too has a program of its own.
    Command(TestCommand),
}

impl Program {
    pub fn course_files(&self) -> impl Iterator<Item = &CourseFile> {
        let of_suite =
            self.suite().into_iter().flat_map(|it| it.companions.iter().chain([&it.file]));
        self.provided.iter().chain(&self.given).chain(&self.driver).chain(of_suite)
    }

    /// Whether it starts elsewhere than in its own `main`.
    pub fn is_library(&self) -> bool {
        !matches!(self.entry, Entry::Main)
    }

    pub fn takes_calls(&self) -> bool {
        matches!(self.entry, Entry::Calls)
    }

    pub fn suite(&self) -> Option<&Suite> {
        if let Entry::Tests(suite) = &self.entry { Some(suite) } else { None }
    }

    pub fn test_command(&self) -> Option<&TestCommand> {
        if let Entry::Command(command) = &self.entry { Some(command) } else { None }
    }

    /// The one that `run` names, or else its language's usual one.
    pub fn interpreter(&self) -> Option<&str> {
        let language = self.language?;
        let named = self.recipe.as_ref().and_then(|it| it.words_from_interpreter(language).next());
        named.or(language.driver_tools().map(|(_, interpreter)| interpreter))
    }

    /// The same files, started in a driver. Its recipe then only names the tools that it needs.
    pub(super) fn started_in(&self, entry: Entry) -> Self {
        let recipe = self.language.and_then(Language::driver_tools).map(|(compiler, _)| Recipe {
            build: compiler.map(String::from),
            run: self.interpreter().map(String::from).into_iter().collect(),
            ..Recipe::default()
        });
        Self { entry, recipe, ..self.clone() }
    }
}

/// The commands that build and run something, as the manifest gives them.
#[derive(Clone, Default, Hash)]
pub struct Recipe {
    /// A shell command.
    pub build: Option<String>,
    /// A program and its arguments. Never empty.
    pub run: Vec<String>,
    /// Whether `run` starts a shell that the manifest does not name, to carry out its command.
    pub needs_shell: bool,
    /// For both commands.
    pub variables: Vec<(String, String)>,
}

impl Recipe {
    /// The words of `run`, from the one that names this language's interpreter.
    pub fn words_from_interpreter(&self, language: &dyn Language) -> impl Iterator<Item = &str> {
        let words = self.run.iter().flat_map(|word| word.split_whitespace());
        words.skip_while(|word| !language.is_run_by(&file_name(word.as_ref())))
    }
}

/// A referee that the course wrote.
pub struct CourseReferee {
    pub name: String,
    pub files: Vec<CourseFile>,
    pub language: Option<&'static dyn Language>,
    pub recipe: Recipe,
}

pub fn programs(manifest: &Manifest, file: &ManifestText, folder: &Folder) -> Result<Vec<Program>> {
    if manifest.programs.is_empty() {
        return Err(file
            .error(&manifest.name, "this assignment has no program")
            .help("add a [[programs]] table with a `name` and its `sources`"));
    }
    file.check_distinct("program", manifest.programs.iter().map(|program| &program.name))?;
    manifest.programs.iter().map(|stored| program(stored, manifest, file, folder)).collect()
}

fn program(
    stored: &manifest::Program,
    manifest: &Manifest,
    file: &ManifestText,
    folder: &Folder,
) -> Result<Program> {
    let language = language_of(stored, file)?;
    let groups = groups_of(stored, manifest);
    // Such a program needs no `main`. It is still built, for its rules.
    let serves_only_tests = !groups.is_empty()
        && groups.iter().all(|group| group.suite.is_some() || group.command.is_some());
    let has_suite = groups.iter().any(|group| group.suite.is_some());
    let takes_calls = (stored.calls && stored.driver.is_none()) || (serves_only_tests && has_suite);
    if takes_calls {
        check_calls(stored, language, file)?;
    } else if !serves_only_tests {
        check_keys(stored, language, &manifest.build, file)?;
    }
    let driver = stored.driver.as_ref().map(|name| file.course_file(name, folder));
    let stand_in = stored.stand_in.as_ref().map(|name| file.program(Some(name), manifest));
    let is_linked =
        stored.build.is_none() && language.is_some_and(|language| language.linking().is_some());
    let nothing =
        (serves_only_tests && !is_linked).then(|| Name::new(stored.name.span(), NO_RUN.to_owned()));
    let recipe = stored
        .run
        .as_ref()
        .or(nothing.as_ref())
        .map(|run| recipe(stored.build.as_ref(), run, file));
    let program = Program {
        keeps_arguments: stored.keeps_arguments.clone(),
        functions: stored.functions.clone().or_else(|| {
            let language = language.filter(|language| takes_calls && language.is_script())?;
            functions_of_reference(stored, language, manifest.reference.as_ref()?, folder)
        }),
        entry: Entry::Main,
        name: stored.name.get_ref().clone(),
        sources: stored.sources.iter().map(|name| file.inner_path(name)).collect::<Result<_>>()?,
        language,
        recipe: recipe.transpose()?,
        provided: file.course_files(&stored.provided, folder)?,
        given: file.course_files(&stored.given, folder)?,
        driver: driver.transpose()?,
        explore: stored.explore.clone(),
        clue: stored.clue.as_deref().map(str::to_lowercase),
        stand_in: stand_in.transpose()?,
        tested: None,
    };
    Ok(if takes_calls { program.started_in(Entry::Calls) } else { program })
}

/// `None` if the reference is not at hand.
fn functions_of_reference(
    program: &manifest::Program,
    language: &'static dyn Language,
    reference: &Name,
    folder: &Folder,
) -> Option<Vec<String>> {
    let mut names = Vec::new();
    for source in &program.sources {
        let path = format!("{}/{}", reference.get_ref(), source.get_ref());
        let parsed = Parsed::new(language, &folder.read(&path, LARGEST_SOURCE).ok()?);
        let functions = language.syntax()?.functions(&parsed.source).into_iter();
        let free = functions.filter(|function| function.owner.is_none());
        names.extend(free.map(|function| function.name.to_owned()));
    }
    Some(names)
}

fn groups_of<'a>(program: &manifest::Program, manifest: &'a Manifest) -> Vec<&'a manifest::Group> {
    let first = &manifest.programs[0].name;
    let own = manifest
        .groups
        .iter()
        .filter(|group| *group.program.as_ref().unwrap_or(first) == program.name);
    own.collect()
}

fn check_calls(
    program: &manifest::Program,
    language: Option<&dyn Language>,
    file: &ManifestText,
) -> Result<()> {
    let has_driver =
        language.is_some_and(|it| it.driver_tools().is_some() || it.linked_driver().is_some());
    let (place, message, help) = match &program.run {
        Some(run) if program.calls => (
            run,
            "a program whose functions are called has no `run`",
            "remove `build` and `run`, or `calls`",
        ),
        _ if program.sources.is_empty() || !has_driver => (
            &program.name,
            "functions can be called only in sources that are C, C++, Python or Java",
            "name the file that students hand in: sources = [\"shapes.py\"]",
        ),
        _ => return Ok(()),
    };
    Err(file.error(place, message).help(help))
}

/// By the `language` key, or else the sources, or else the commands.
fn language_of(
    program: &manifest::Program,
    file: &ManifestText,
) -> Result<Option<&'static dyn Language>> {
    if let Some(key) = &program.language {
        let keys = language::ALL.map(Language::key).join("`, `");
        let unknown = file.error(key, format!("there is no language called `{}`", key.get_ref()));
        return language::named(key.get_ref())
            .map(Some)
            .ok_or(unknown.help(format!("choose from `{keys}`")));
    }
    let mut sources: Vec<&str> =
        program.sources.iter().map(|name| name.get_ref().as_str()).collect();
    // A header does not tell C from C++.
    sources.sort_by_key(|name| language::is_header(name));
    let by_sources = sources.iter().find_map(|name| language::of_file(name, b"", None));
    Ok(by_sources.or_else(|| language_of_commands(program.build.as_ref(), program.run.as_ref())))
}

/// A script that does the building says nothing of what it builds.
fn language_of_commands(build: Option<&Name>, run: Option<&Name>) -> Option<&'static dyn Language> {
    let by_run = run.and_then(|run| language::of_command(run.get_ref()));
    by_run.or_else(|| language::of_command(build?.get_ref()).filter(|it| !it.is_script()))
}

fn check_keys(
    program: &manifest::Program,
    language: Option<&dyn Language>,
    build: &manifest::Build,
    file: &ManifestText,
) -> Result<()> {
    let is_c_compiler = pattern!(r"(?:cc|\+\+|clang)(?:-[0-9.]+)?$").is_match(&build.compiler);
    let is_not_c = match language {
        Some(language) => language.linking().is_none(),
        None => program.sources.iter().any(|name| is_makefile(name.get_ref())),
    };
    let (place, message, help) = match program {
        manifest::Program { run: None, build: Some(build), .. } => {
            (build, "`build` needs `run`", "say how to start what it makes: run = \"./main\"")
        }
        manifest::Program { run: Some(_), driver: Some(driver), .. } => (
            driver,
            "a driver is linked by the compiler under [build], which `run` replaces",
            "list the file in `provided`, and name it in `build`",
        ),
        manifest::Program { run: None, sources, name, .. } if sources.is_empty() => (
            name,
            "a program needs a source file",
            "name the file that students hand in: sources = [\"main.c\"]",
        ),
        // Every student would be told that it does not compile.
        manifest::Program { run: None, sources, .. } if is_c_compiler && is_not_c => (
            &sources[0],
            "this is not C, and the program has no `run`",
            "say how to start it, as in run = \"python3 main.py\"",
        ),
        _ => return Ok(()),
    };
    Err(file.error(place, message).help(help))
}

pub fn referees(
    manifest: &Manifest,
    file: &ManifestText,
    folder: &Folder,
) -> Result<Vec<CourseReferee>> {
    file.check_distinct("referee", manifest.referees.iter().map(|referee| &referee.name))?;
    manifest.referees.iter().map(|stored| referee(stored, file, folder)).collect()
}

fn referee(
    stored: &manifest::Referee,
    file: &ManifestText,
    folder: &Folder,
) -> Result<CourseReferee> {
    Ok(CourseReferee {
        name: stored.name.get_ref().clone(),
        files: file.course_files(&stored.files, folder)?,
        language: language_of_commands(stored.build.as_ref(), Some(&stored.run)),
        recipe: recipe(stored.build.as_ref(), &stored.run, file)?,
    })
}

/// A shell comes between the harness and the program only if the command needs one.
fn recipe(build: Option<&Name>, run: &Name, file: &ManifestText) -> Result<Recipe> {
    let text = run.get_ref().trim();
    let words = shlex::split(text).filter(|words| !words.is_empty() && !text.contains('\0'));
    let words = words.ok_or_else(|| {
        file.error(run, "cannot read this command")
            .help("write it as for a shell, and close each quote")
    })?;
    // A case's arguments go to the last command, if that can take any.
    let is_closed = text.ends_with([';', '&', ')', '}'])
        || ["done", "fi", "esac"].contains(&&*words[words.len() - 1]);
    let arguments = if is_closed { "" } else { "\"$@\"" };
    let needs_shell = needs_shell(text, &words[0]);
    let run = match needs_shell {
        true => ["sh", "-c", &format!("{text} {arguments}"), "sh"].map(String::from).into(),
        false => words,
    };
    Ok(Recipe {
        build: build.map(|build| build.get_ref().clone()),
        run,
        needs_shell,
        variables: Vec::new(),
    })
}

fn needs_shell(command: &str, first_word: &str) -> bool {
    let quoted = pattern!(r#"\\.|'[^']*'|"(?:[^"\\$`]|\\.)*""#);
    !names_a_program(first_word)
        || quoted.replace_all(command, "").contains(|c| "|&;<>$`*?()[]{}~\"\n".contains(c))
}

/// Whether a command that starts with this word starts a program, and not the shell's own syntax.
pub fn names_a_program(word: &str) -> bool {
    const SHELLS_OWN: &str = ". ! case cd command exec exit export for if set source ulimit while";
    word.chars().all(|c| c.is_alphanumeric() || "+-_./ ".contains(c))
        && !SHELLS_OWN.split(' ').any(|own| own == word)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_unquoted_syntax_needs_a_shell() {
        let needs = |command: &str| super::needs_shell(command, command.split(' ').next().unwrap());
        assert!(
            [r#"echo "it's" > a"#, r#"echo "$HOME""#, "cd src", "A=1 ./game"].map(needs)
                == [true; 4]
        );
        assert!(["./game", "bash -c 'a | b'", r#"echo "a > b" \;"#].map(needs) == [false; 3]);
    }
}
