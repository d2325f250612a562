//! A course's project as it stands, for Maven, Gradle, CMake or pytest: which files are its tests, which are
//! the course's besides, and which are for students to write.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use toml::Value;

use super::makefile;
use crate::error::Result;
use crate::files::{Files, file_name, read_limited};
use crate::language::{
    self, Language, Parsed, Source, is_header, is_makefile, is_unit, uses_of_words,
};
use crate::submission::Submission;
use crate::text::{decode, for_shell, pattern};

/// The assignment's folders for a project's own files.
const COURSE: &str = "course";
const TESTS: &str = "tests";
const JARS: &str = "lib";
const LARGEST_FILE: usize = 50_000_000;

pub struct Project {
    files: Vec<File>,
}

struct File {
    /// Within the project.
    path: String,
    bytes: Vec<u8>,
    parsed: Option<Parsed>,
}

/// What an assignment needs in order to run a project's tests.
pub struct Tested {
    /// The course's files, by their paths in the assignment.
    pub files: Files,
    /// The solution's, by their paths in the project.
    pub solution: Files,
    pub has_jars: bool,
    pub groups: Vec<TestedGroup>,
}

pub struct TestedGroup {
    pub name: String,
    /// Its suite's path in the project, if it has one.
    pub path: String,
    /// The manifest's lines for its program, and for the group itself.
    pub program: String,
    pub keys: String,
}

impl Project {
    /// What its tools have built or fetched is left out.
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let made = pattern!(
            r"(?:^|/)(?:target|build|out|venv|env|node_modules|gradle|cmake-build-\w+|googletest\S*?|[\w.]+\.egg-info)/"
        );
        let mut files = Vec::new();
        for path in Submission::files(paths)?.paths() {
            let top = paths.iter().find(|top| top.is_dir() && path.starts_with(top));
            let within = top
                .and_then(|top| path.strip_prefix(top).ok())
                .map_or_else(|| file_name(path), |inner| inner.display().to_string());
            if let (false, Ok(bytes)) = (made.is_match(&within), read_limited(path, LARGEST_FILE)) {
                let language =
                    language::of_file(&within, b"", None).filter(|_| bytes.len() < 1_000_000);
                let parsed = language.map(|language| Parsed::new(language, &bytes));
                files.push(File { path: within, bytes, parsed });
            }
        }
        Ok(Self { files })
    }

    /// Whether it is one folder with one file of tests at most, which a framework of Python's or Java's runs.
    pub fn is_simple(&self) -> bool {
        let suites = self.files.iter().filter(|file| file.is_suite()).count();
        suites == 1
            && self.files.iter().all(|file| {
                !file.path.contains('/') && (file.parsed.is_some() || !self.is_course_file(file))
            })
    }

    /// `None` if it has no tests that we know how to run.
    pub fn tested(&self) -> Option<Tested> {
        self.by_suites()
            .or_else(|| self.by_test_program())
            .or_else(|| self.by_makefile())
            .filter(|tested| !tested.solution.is_empty())
    }

    /// Each suite has a program of the files that it names, so a file that is missing costs only its own tests.
    fn by_suites(&self) -> Option<Tested> {
        let suites: Vec<_> = self.files.iter().filter(|file| file.is_suite()).collect();
        let language = suites.first()?.language()?;
        let solution =
            self.solution(|file| file.language().is_some_and(|own| own.key() == language.key()));
        let (jars, others): (Vec<_>, Vec<_>) = self
            .course_files()
            .filter(|file| !file.is_suite())
            .partition(|file| file.path.ends_with(".jar"));
        let lean_on_each_other = suites
            .iter()
            .any(|suite| suites.iter().any(|other| other.path != suite.path && suite.names(other)));
        let names: BTreeSet<_> = suites.iter().map(|suite| suite.name()).collect();
        let stand_alone = others.is_empty() && !lean_on_each_other && names.len() == suites.len();
        let place = |file: &File| match stand_alone {
            true => format!("{TESTS}/{}", file.name()),
            false => format!("{COURSE}/{}", file.path_in_build()),
        };
        let mut files: Files =
            suites.iter().chain(&others).map(|file| (place(file), file.bytes.clone())).collect();
        let moved =
            others.iter().filter(|file| file.parsed.is_none() && file.path_in_build() != file.path);
        let by_path = moved.filter(|file| self.mentions(&file.path));
        files.extend(by_path.map(|file| (format!("{COURSE}/{}", file.path), file.bytes.clone())));
        files.extend(jars.iter().map(|jar| (format!("{JARS}/{}", jar.name()), jar.bytes.clone())));

        let groups = suites.iter().map(|suite| {
            let mut own: Vec<_> = solution.iter().filter(|file| suite.names(file)).collect();
            if own.is_empty() {
                own = solution.iter().filter(|file| !file.bytes.trim_ascii().is_empty()).collect();
            }
            let sources = own
                .iter()
                .map(|file| if language.places_files() { file.name() } else { file.path.clone() });
            let mut program = setting("sources", sources.collect::<Vec<_>>());
            if !stand_alone {
                program += &setting("provided", vec![COURSE]);
            }
            let stem = if names.len() == suites.len() {
                suite.stem()
            } else {
                suite.path.replace(['/', '.'], "-")
            };
            let name = if suites.len() == 1 { TESTS.to_owned() } else { stem };
            TestedGroup {
                name,
                path: suite.path.clone(),
                program,
                keys: setting("suite", place(suite)),
            }
        });
        Some(Tested {
            groups: groups.collect(),
            files,
            solution: copies(&solution),
            has_jars: !jars.is_empty(),
        })
    }

    /// The project's own build would fetch the framework, so the files are compiled directly.
    fn by_test_program(&self) -> Option<Tested> {
        let is_test = |file: &&File| {
            is_unit(&file.path)
                && file
                    .parsed
                    .as_ref()
                    .is_some_and(|parsed| parsed.language.test_program(&[&parsed.source]).is_some())
        };
        let tests: Vec<_> = self.files.iter().filter(is_test).collect();
        let sources: Vec<&Source> = tests.iter().filter_map(|file| file.source()).collect();
        let program = tests.first()?.language()?.test_program(&sources)?;
        let is_ours = |file: &&File| is_test(file) || self.is_course_file(file);
        let course: Vec<_> = self
            .files
            .iter()
            .filter(is_ours)
            .filter(|file| file.name() != "CMakeLists.txt")
            .collect();
        let solution =
            self.solution(|file| (is_unit(&file.path) || is_header(&file.path)) && !is_ours(&file));

        let is_included = |file: &File| self.mentions(&format!("{}\"", file.name()));
        let has_main = |file: &File| file.parsed.as_ref().is_some_and(Parsed::has_main);
        let linked = course.iter().chain(&solution).filter(|file| {
            is_unit(&file.path) && !is_included(file) && (is_test(file) || !has_main(file))
        });
        let units = linked
            .map(|file| file.path.as_str())
            .chain(program.main.as_ref().map(|(name, _)| *name));
        let headers = course
            .iter()
            .chain(&solution)
            .filter(|file| is_header(&file.path) || is_included(file));
        let folders: BTreeSet<_> =
            headers.flat_map(|file| Path::new(&file.path).ancestors().skip(1)).collect();
        let includes =
            folders.iter().map(|folder| format!("-I{}", Path::new(".").join(folder).display()));
        let words: Vec<_> = includes.chain(units.map(String::from)).collect();
        let build = format!(
            "{} {} {} -o run-tests",
            program.compiler,
            for_shell(&words),
            program.libraries
        );
        let command = format!("./run-tests {}", program.to_report);
        let keys = setting("command", &*command)
            + &setting("alone", format!("{command} {}", program.to_choose))
            + &setting("report", "report.xml");
        let mut tested = by_command(&build, keys, &course, &solution);
        tested
            .files
            .extend(program.main.map(|(name, text)| (format!("{COURSE}/{name}"), text.into())));
        Some(tested)
    }

    /// Such tests write no report, so they are one case.
    fn by_makefile(&self) -> Option<Tested> {
        let makefile =
            self.files.iter().find(|file| is_makefile(&file.path) && !file.path.contains('/'))?;
        let (target, command) = makefile::rule_that_tests(&decode(&makefile.bytes))?;
        let is_code = |file: &File| is_unit(&file.path) || is_header(&file.path);
        let is_ours =
            |file: &&File| self.is_course_file(file) || (is_code(file) && file.is_named_as_test());
        let course: Vec<_> = self.files.iter().filter(is_ours).chain([makefile]).collect();
        course.iter().any(|file| is_code(file)).then_some(())?;
        let build = format!("make -n {} | grep -v '^ *[.]/' | sh -e", for_shell(&[target]));
        Some(by_command(
            &build,
            setting("command", command),
            &course,
            &self.solution(|file| is_code(file) && !is_ours(&file)),
        ))
    }

    fn solution(&self, is_source: impl Fn(&File) -> bool) -> Vec<&File> {
        let is_own = |file: &&File| {
            let name = file.name();
            is_source(file)
                && !self.is_course_file(file)
                && name != "setup.py"
                && !file.language().is_some_and(|language| language.is_project_file(&name))
        };
        self.files.iter().filter(is_own).collect()
    }

    fn course_files(&self) -> impl Iterator<Item = &File> {
        self.files.iter().filter(|file| self.is_course_file(file))
    }

    /// Tests and all that lies with them, frameworks, their settings, and the data that any code names.
    fn is_course_file(&self, file: &File) -> bool {
        let name = file.name();
        let is_setting = language::ALL
            .iter()
            .filter_map(|language| language.testing())
            .any(|testing| testing.companions().contains(&&*name));
        let is_framework =
            pattern!(r"^(?:catch\w*\.hpp|doctest\.h|unity\w*\.[ch])$|\.jar$").is_match(&name);
        let is_data = language::of_file(&name, b"", None).is_none()
            && name.contains('.')
            && self.mentions(&name);
        file.is_suite()
            || file.is_among_tests()
            || file.path.contains("/resources/")
            || is_framework
            || is_data
            || (is_setting && (file.parsed.is_some() || decode(&file.bytes).contains("pytest")))
    }

    fn mentions(&self, text: &str) -> bool {
        self.files.iter().filter_map(File::source).any(|source| source.text.contains(text))
    }
}

/// Where the solution has folders, a student hands in the same.
fn by_command(build: &str, keys: String, course: &[&File], solution: &[&File]) -> Tested {
    let is_flat = solution.iter().all(|file| !file.path.contains('/'));
    let needed = solution.iter().filter(|file| !file.parsed.as_ref().is_some_and(Parsed::has_main));
    let sources = is_flat
        .then(|| setting("sources", needed.map(|file| file.path.clone()).collect::<Vec<_>>()));
    let program =
        sources.unwrap_or_default() + &setting("provided", vec![COURSE]) + &setting("build", build);
    Tested {
        files: course
            .iter()
            .map(|file| (format!("{COURSE}/{}", file.path), file.bytes.clone()))
            .collect(),
        solution: copies(solution),
        has_jars: false,
        groups: vec![TestedGroup { name: TESTS.to_owned(), path: String::new(), program, keys }],
    }
}

fn copies(files: &[&File]) -> Files {
    files.iter().map(|file| (file.path.clone(), file.bytes.clone())).collect()
}

fn setting(key: &str, value: impl Into<Value>) -> String {
    format!("{key} = {}\n", value.into())
}

impl Tested {
    /// The line for `[packages]`, if it needs one.
    pub fn jars(&self) -> String {
        if self.has_jars { setting("jars", vec![JARS]) } else { String::new() }
    }

    /// Groups with the same files share a program. Each of those is called `prefix` and then a number, but the first.
    pub fn program_of(&self, group: &TestedGroup, prefix: &str) -> String {
        let distinct = self.distinct_programs();
        match distinct.iter().position(|other| other.program == group.program) {
            Some(index @ 1..) => format!("{prefix}-{}", index + 1),
            _ => prefix.to_owned(),
        }
    }

    pub fn program_tables(&self, prefix: &str) -> String {
        let tables = self.distinct_programs().into_iter().map(|group| {
            format!(
                "\n[[programs]]\n{}{}",
                setting("name", self.program_of(group, prefix)),
                group.program
            )
        });
        tables.collect()
    }

    fn distinct_programs(&self) -> Vec<&TestedGroup> {
        let mut seen = BTreeSet::new();
        self.groups.iter().filter(|group| seen.insert(&group.program)).collect()
    }
}

impl File {
    fn name(&self) -> String {
        file_name(self.path.as_ref())
    }

    fn stem(&self) -> String {
        Path::new(&self.path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn language(&self) -> Option<&'static dyn Language> {
        Some(self.parsed.as_ref()?.language)
    }

    fn source(&self) -> Option<&Source> {
        Some(&self.parsed.as_ref()?.source)
    }

    fn is_among_tests(&self) -> bool {
        pattern!(r"(?i)(?:^|/)(?:unit_?)?tests?/").is_match(&self.path)
    }

    fn is_named_as_test(&self) -> bool {
        pattern!(r"(?:^|[_-])(?i:test)|Test").is_match(&self.name())
    }

    fn is_suite(&self) -> bool {
        let testing = self.language().and_then(Language::testing).zip(self.source());
        (self.is_named_as_test() || self.is_among_tests())
            && testing.is_some_and(|(testing, source)| testing.is_suite(&self.name(), source))
    }

    /// Whether its code has the other's name.
    fn names(&self, other: &Self) -> bool {
        self.source().is_some_and(|source| uses_of_words(source).contains_key(&*other.stem()))
    }

    /// Where a class or a resource must lie to be found.
    fn path_in_build(&self) -> String {
        let required = self
            .parsed
            .as_ref()
            .and_then(|parsed| parsed.language.required_path(&parsed.source, &self.name()));
        let is_placed = self.language().is_some_and(Language::places_files);
        let resource = self
            .path
            .split_once("/resources/")
            .filter(|_| self.path.starts_with("src/"))
            .map(|(_, inner)| inner.to_owned());
        required
            .or(is_placed.then(|| self.name()))
            .or(resource)
            .unwrap_or_else(|| self.path.clone())
    }
}
