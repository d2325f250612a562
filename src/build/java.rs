//! Java ties a file's name and its folder to the class in it, so neither is ours to choose.

use super::{SourceFile, Sources};
use crate::assignment::Recipe;
use crate::files::file_name;
use crate::text::pattern;

/// The class's name with its package, if this is a Java file that could hold one.
fn class(file: &SourceFile) -> Option<String> {
    let name = file_name(file.name.as_ref());
    let class = pattern!(r"^(\w+)\.java$").captures(&name)?;
    let text = String::from_utf8_lossy(&file.bytes);
    let package = pattern!(r"(?m)^\u{feff}?\s*package\s+(\w+(?:\.\w+)*)\s*;").captures(&text);
    Some(package.map(|package| format!("{}.", &package[1])).unwrap_or_default() + &class[1])
}

/// Where `javac` looks for this file.
pub fn place(file: &SourceFile) -> Option<String> {
    class(file).map(|class| class.replace('.', "/") + ".java")
}

/// The recipe with the student's own names for their classes.
pub fn adapted(recipe: &Recipe, sources: &Sources) -> Recipe {
    let mut recipe = recipe.clone();
    for (file, class) in sources.files.iter().filter_map(|file| Some((file, class(file)?))) {
        let wanted = file
            .misnamed
            .as_ref()
            .map_or_else(|| file_name(file.name.as_ref()), |(_, wanted)| wanted.clone());
        let adapt = |word: &str| match word {
            _ if word == wanted || word.ends_with(&format!("/{wanted}")) => file.name.clone(),
            _ if Some(word) == wanted.strip_suffix(".java") => class.clone(),
            _ => word.to_owned(),
        };
        recipe.run = recipe.run.iter().map(|word| adapt(word)).collect();
        recipe.build =
            recipe.build.map(|build| build.split(' ').map(adapt).collect::<Vec<_>>().join(" "));
        if file.misnamed.is_some() {
            // Another file may now have the name that the recipe had for this one.
            break;
        }
    }
    recipe
}
