//! Finding that a program cannot start, where its language has no compiler or linker to say so.

use std::ffi::OsString;
use std::path::Path;

use super::command::find_tool;
use super::executable::{Executable, NotBuilt};
use super::tool::run_tool;
use crate::assignment::Recipe;
use crate::dialogue::Outcome;
use crate::error::Result;
use crate::language::{Language, Source};
use crate::submission::{SourceFile, Sources};
use crate::sys::{Launcher, Tool};
use crate::text::pattern;

/// The exit status with which a language's check of syntax rejects a file.
const REJECTED: Outcome = Outcome::Exited(3);

/// Why the program that `recipe` runs could do nothing in any case. `sources` hold the course's
/// files too.
pub fn obstacle(
    recipe: &Recipe,
    sources: &Sources,
    executable: &Executable,
    launcher: &Launcher,
) -> Result<Option<NotBuilt>> {
    let Some(language) = executable.language else { return Ok(None) };
    let mut words = recipe.words_from_interpreter(language);
    let Some(interpreter) = words.next().filter(|_| !may_go_on(recipe)) else { return Ok(None) };
    if !language.is_script() {
        return refusal_to_start(language, sources, executable, launcher);
    }
    let name =
        words.find(|word| !word.starts_with('-')).unwrap_or_default().trim_start_matches("./");
    let Some(script) = sources.files.iter().rfind(|file| file.name == name) else {
        return Ok(None);
    };
    let files = with_certain_imports(sources, vec![script]);
    if let Some(error) = syntax_error(interpreter, &files, true, executable, launcher)? {
        return Ok(Some(error));
    }
    // A build may have added to the file.
    let is_idle = recipe.build.is_none()
        && files.iter().all(|file| {
            file.parsed.as_ref().is_some_and(|it| it.language.does_nothing(&it.source))
        });
    let message =
        format!("{name}: error: {NO_MAIN}: the file only defines things, and calls none of them\n");
    Ok(is_idle.then_some(NotBuilt::CannotStart(message)))
}

/// Whether anything more would run after the program had failed to: another command, or the
/// interpreter's own prompt.
fn may_go_on(recipe: &Recipe) -> bool {
    recipe
        .run
        .iter()
        .any(|word| pattern!(r"[;\n]|\|\||(?:^|\s)-[a-zA-Z]*i[a-zA-Z]?(?:$|\s)").is_match(word))
}

/// How every such message starts.
const NO_MAIN: &str = "the program has nowhere to start";

/// A module that only some runs import spoils only those.
pub fn with_certain_imports<'a>(
    sources: &'a Sources,
    files: Vec<&'a SourceFile>,
) -> Vec<&'a SourceFile> {
    sources.with_imports(files, |parsed| parsed.language.certain_imports(&parsed.source))
}

/// The first in `files`, of which the first `is_script` or else a module like the rest.
pub fn syntax_error(
    interpreter: &str,
    files: &[&SourceFile],
    is_script: bool,
    executable: &Executable,
    launcher: &Launcher,
) -> Result<Option<NotBuilt>> {
    let Some(check) =
        executable.language.and_then(Language::syntax_check).filter(|_| !files.is_empty())
    else {
        return Ok(None);
    };
    let tool = Tool::at(&find_tool(interpreter)?);
    let role = if is_script { "script" } else { "module" };
    let arguments = check.iter().copied().chain([role]).chain(files.iter().map(|file| &*file.name));
    let command: Vec<_> =
        [tool.path.into()].into_iter().chain(arguments.map(OsString::from)).collect();
    let folder = launcher.new_folder()?;
    folder.put_all(&executable.build_outputs)?;
    let (outcome, said) = run_tool(&command, &tool.access, folder.path(), launcher)?;
    Ok((outcome == REJECTED).then_some(NotBuilt::Rejected(said)))
}

/// Which kinds of `main` will do depends on the runtime's version, so in doubt it is asked.
fn refusal_to_start(
    language: &dyn Language,
    sources: &Sources,
    executable: &Executable,
    launcher: &Launcher,
) -> Result<Option<NotBuilt>> {
    let used = sources.in_use(false);
    let own = sources.files.iter().filter(|file| file.path.is_none()).chain(used.iter().copied());
    let parsed: Vec<&Source> = own.filter_map(|file| Some(&file.parsed.as_ref()?.source)).collect();
    let Some(remedy) = language.doubt_of_start(&parsed) else { return Ok(None) };
    let folder = launcher.new_folder()?;
    folder.put_all(&executable.build_outputs)?;
    let (_, said) = run_tool(&executable.command, &executable.access, folder.path(), launcher)?;
    let file = Path::new(&used[0].name).display();
    let message = format!("{file}: error: {NO_MAIN}: {remedy}\n");
    Ok(language.refuses_to_start(&said).then_some(NotBuilt::CannotStart(message)))
}
