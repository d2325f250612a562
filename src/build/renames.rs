//! Giving a manifest's commands the student's own names, where a language takes a program's name
//! from its source. `java Twice` becomes `java app.Main`.

use std::collections::BTreeMap;
use std::path::Path;

use regex::Captures;

use crate::assignment::{Program, Recipe};
use crate::files::file_name;
use crate::submission::{SourceFile, Sources};
use crate::text::pattern;

pub fn for_students_files(program: &Program, sources: &Sources) -> Recipe {
    let mut renames = Renames::default();
    for (index, file) in sources.files.iter().enumerate() {
        let is_entry = index == 0 && file.wanted.is_some() && program.provided.is_empty();
        let meant = if is_entry { entry_point(file, sources) } else { file };
        renames.add(file.wanted.as_deref().unwrap_or(&file.name), meant);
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

/// A student may give the wanted name to a class of theirs, and keep `main` in another file.
fn entry_point<'a>(wanted: &'a SourceFile, sources: &'a Sources) -> &'a SourceFile {
    if wanted.has_main() || program_name(wanted).is_none() {
        return wanted;
    }
    let others =
        sources.files.iter().filter(|file| file.wanted.is_none() && program_name(file).is_some());
    let mut with_main: Vec<_> = others.filter(|file| file.has_main()).collect();
    if with_main.len() > 1 {
        with_main
            .retain(|file| Path::new(&file.name).file_stem().is_some_and(|stem| stem == "Main"));
    }
    if let [only] = with_main[..] { only } else { wanted }
}

fn program_name(file: &SourceFile) -> Option<String> {
    let parsed = file.parsed.as_ref()?;
    parsed.language.program_name(&parsed.source, &file.name)
}

/// Each by the word that the manifest has. The first file to claim a word keeps it.
#[derive(Default)]
struct Renames {
    files: BTreeMap<String, String>,
    programs: BTreeMap<String, String>,
}

impl Renames {
    /// What the manifest calls `known_as` is really `file`.
    fn add(&mut self, known_as: &str, file: &SourceFile) {
        let Some(program) = program_name(file) else { return };
        let known_as = Path::new(known_as);
        let stem = known_as.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        self.files.entry(file_name(known_as)).or_insert_with(|| file.name.clone());
        self.programs.entry(stem).or_insert(program);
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
