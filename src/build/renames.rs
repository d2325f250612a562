//! Giving a manifest's commands the student's own names, where a language takes a program's name
//! from its source. `java Twice` becomes `java app.Main`.

use std::collections::BTreeMap;
use std::path::Path;

use regex::Captures;

use crate::assignment::{Program, Recipe};
use crate::files::file_name;
use crate::language::{ProgramName, Source};
use crate::submission::SourceFile;
use crate::text::pattern;

/// `files` are all that are built, the course's last.
pub fn for_students_files(program: &Program, files: &[SourceFile]) -> Recipe {
    let all: Vec<_> = files.iter().filter_map(|file| Some(&file.parsed.as_ref()?.source)).collect();
    let students = files.iter().filter(|file| file.path.is_some());
    let named: Vec<_> = students.filter_map(|file| Named::new(file, &all)).collect();
    let mut renames = Renames::default();
    for own in &named {
        let is_entry = own.file.wanted.as_ref() == program.sources.first()
            && own.file.wanted.is_some()
            && program.provided.is_empty();
        let meant = if is_entry { entry_point(own, &named) } else { own };
        renames.add(own.file.wanted.as_deref().unwrap_or(&own.file.name), meant);
    }
    let recipe = program.recipe.clone().unwrap_or_default();
    let run = recipe.run.iter().map(|word| match renames.of_word(word) {
        Some(renamed) => renamed.clone(),
        None if word.contains(' ') => renames.in_script(word),
        None => word.clone(),
    });
    Recipe {
        run: run.collect(),
        build: recipe.build.map(|build| renames.in_script(&build)),
        ..recipe
    }
}

/// A file that a command may know by another name than its own.
struct Named<'a> {
    file: &'a SourceFile,
    program: ProgramName,
}

impl<'a> Named<'a> {
    fn new(file: &'a SourceFile, all: &[&Source]) -> Option<Self> {
        let parsed = file.parsed.as_ref()?;
        Some(Self { file, program: parsed.language.program_name(&parsed.source, &file.name, all)? })
    }
}

/// A student may give the wanted name to a class of theirs, and keep `main` in another file.
fn entry_point<'a>(wanted: &'a Named<'a>, all: &'a [Named<'a>]) -> &'a Named<'a> {
    if wanted.program.can_start {
        return wanted;
    }
    let mut others: Vec<_> =
        all.iter().filter(|it| it.file.wanted.is_none() && it.program.can_start).collect();
    if others.len() > 1 {
        others.retain(|it| Path::new(&it.file.name).file_stem().is_some_and(|stem| stem == "Main"));
    }
    if let [only] = others[..] { only } else { wanted }
}

/// Each by the word that the manifest has. The first file to claim a word keeps it.
#[derive(Default)]
struct Renames {
    files: BTreeMap<String, String>,
    programs: BTreeMap<String, String>,
}

impl Renames {
    /// What the manifest calls `known_as` is really `file`.
    fn add(&mut self, known_as: &str, Named { file, program }: &Named<'_>) {
        let known_as = Path::new(known_as);
        let stem = known_as.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        self.files.entry(file_name(known_as)).or_insert_with(|| file.name.clone());
        self.programs.entry(stem).or_insert_with(|| program.name.clone());
    }

    fn of_word(&self, word: &str) -> Option<&String> {
        self.programs.get(word).or_else(|| self.files.get(word.rsplit('/').next()?))
    }

    fn in_script(&self, script: &str) -> String {
        let renamed = pattern!(r#"[^\s;&|<>()'"]+"#).replace_all(script, |word: &Captures<'_>| {
            let quoted = self.of_word(&word[0]).and_then(|renamed| shlex::try_quote(renamed).ok());
            quoted.map_or_else(|| word[0].to_owned(), String::from)
        });
        renamed.into_owned()
    }
}
