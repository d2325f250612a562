//! Linking the call driver with a student's C or C++ files.

use std::collections::BTreeSet;
use std::path::Path;

use crate::error::{Error, Result};
use crate::language::{Caller, Language, LinkedDriver, Parsed, Source, is_unit};
use crate::submission::{SourceFile, Sources};
use crate::text::pattern;

use super::executable::{Built, NotBuilt};

/// Each try does without the callers that the one before refused.
const MOST_TRIES: usize = 4;

/// The callers that go at the end of one compiled file.
struct Addition {
    /// An index into the sources.
    unit: usize,
    callers: Vec<Caller>,
}

/// Builds `sources` with the driver, by means of `compile`. A function that the driver cannot be made
/// to call spoils only its own calls.
pub fn link(
    sources: &Sources,
    language: &dyn Language,
    driver: &LinkedDriver,
    compile: impl Fn(&Sources) -> Result<Built>,
) -> Result<Built> {
    let sources = with_a_unit(sources, language);
    let mut additions = additions(&sources, language);
    for tries in 1..=MOST_TRIES {
        let errors = match compile(&with_driver(&sources, language, driver, &additions))? {
            Err(NotBuilt::Rejected(errors)) => errors,
            built => return Ok(built),
        };
        if tries == 1
            && let Err(why) = compile(&with_driver(&sources, language, driver, &[]))?
        {
            return Ok(Err(why));
        }
        do_without_refused(&mut additions, &errors);
    }
    Err(Error::harness(
        "the program compiles, and the driver that calls its functions cannot be added to it",
    )
    .help("look for a macro or a name in it that the C or C++ library uses too"))
}

/// A submission of headers alone gets a file that includes them.
fn with_a_unit(sources: &Sources, language: &dyn Language) -> Sources {
    let mut sources = sources.clone();
    if sources.files.iter().all(|file| !file.compiled || file.path.is_none()) {
        let headers = sources.files.iter().filter(|file| file.wanted.is_some());
        let includes: Vec<_> =
            headers.map(|file| format!("#include \"{}\"\n", file.name)).collect();
        let name = format!("exerciser-headers.{}", language.extensions()[0]);
        let unit = SourceFile::new(&name, includes.concat().as_bytes(), None, &Default::default());
        sources.files.insert(0, unit);
    }
    sources
}

/// A header's functions are called from the first file that includes it.
fn additions(sources: &Sources, language: &dyn Language) -> Vec<Addition> {
    let mut seen = BTreeSet::new();
    let mut additions = Vec::new();
    for (unit, file) in
        sources.files.iter().enumerate().filter(|(_, it)| it.compiled && is_unit(&it.name))
    {
        let mut files = sources.with_imports(vec![file], |parsed| parsed.imports());
        let all: Vec<&Source> =
            files.iter().filter_map(|it| Some(&it.parsed.as_ref()?.source)).collect();
        files.retain(|it| it.path.is_some() && seen.insert(&it.name));
        let own = files.iter().filter_map(|it| it.parsed.as_ref());
        let callers: Vec<_> = own.flat_map(|it| language.callers(&it.source, &all)).collect();
        additions.extend((!callers.is_empty()).then_some(Addition { unit, callers }));
    }
    additions
}

fn with_driver(
    sources: &Sources,
    language: &dyn Language,
    driver: &LinkedDriver,
    additions: &[Addition],
) -> Sources {
    let mut all = sources.clone();
    let own_macros: BTreeSet<_> =
        sources.parsed().flat_map(Parsed::macros).map(|constant| constant.name).collect();
    for (number, Addition { unit, callers }) in additions.iter().enumerate() {
        let name = format!("exerciser-callers-{number}.h");
        let file = &mut all.files[*unit];
        let up = "../".repeat(Path::new(&file.name).components().count() - 1);
        let up = if file.name.starts_with('.') { "" } else { &up };
        file.bytes.extend(format!("\n\n#include \"{up}{name}\"\n").bytes());
        all.files.push(SourceFile::plain(&name, text_of(callers, driver, &own_macros).as_bytes()));
    }
    all.files
        .extend(driver.headers.iter().map(|(name, text)| SourceFile::plain(name, text.as_bytes())));
    let main = format!("#undef main\n#include \"{}\"\n", driver.headers[0].0);
    all.files.push(SourceFile::plain(
        &format!("exerciser-main.{}", language.extensions()[0]),
        main.as_bytes(),
    ));
    all
}

/// The student's macros are set aside while the driver's header is read. Each caller's lines are
/// then numbered by its place, from 1, and all others from far above that.
fn text_of(callers: &[Caller], driver: &LinkedDriver, own_macros: &BTreeSet<&str>) -> String {
    const ELSEWHERE: &str = "#line 1000000";
    let mut lines = vec!["#pragma GCC system_header".to_owned(), ELSEWHERE.to_owned()];
    lines.extend(
        own_macros.iter().map(|name| format!("#pragma push_macro(\"{name}\")\n#undef {name}")),
    );
    lines.push(format!("#include \"{}\"", driver.for_callers));
    lines.extend(own_macros.iter().map(|name| format!("#pragma pop_macro(\"{name}\")")));
    lines.push("#line 1".to_owned());
    lines.extend(callers.iter().map(|caller| caller.definitions.clone()));
    lines.push(format!(
        "{ELSEWHERE}\n__attribute__((constructor)) static void exerciser_add_all(void) {{\n#line 1"
    ));
    lines.extend(callers.iter().map(|caller| caller.registration.clone()));
    lines.join("\n") + "\n}\n"
}

fn do_without_refused(additions: &mut [Addition], errors: &str) {
    let place = pattern!(r"(?m)^\S*exerciser-callers-([0-9]+)\.h:([0-9]+):");
    for found in place.captures_iter(errors) {
        let [number, line] =
            [1, 2].map(|group| found[group].parse::<usize>().unwrap_or(usize::MAX));
        let caller =
            additions.get_mut(number).and_then(|it| it.callers.get_mut(line.wrapping_sub(1)));
        if let Some(caller) = caller {
            *caller = Caller::refusing(caller.name.clone(), caller.signature.clone());
        }
    }
}
