//! A compiler's warning on a line that the failing case runs is evidence too.

use super::coverage::Coverage;
use crate::mark::builds::BuiltProgram;
use crate::results::{Hint, Mistake};
use crate::text::pattern;

/// Only those that say that the line cannot do what it seems to.
pub fn on_lines_run(program: &BuiltProgram<'_>, coverage: &Coverage) -> Vec<Hint> {
    let Ok(summary) = &program.outcome else { return Vec::new() };
    let warning = pattern!(
        r"(?m)^([^:\n]+):([0-9]+):([0-9]+): warning: (.*) \[-W(?:format=?|format-insufficient-args|uninitialized|int-conversion|return-local-addr|div-by-zero|bool-compare|array-bounds|sequence-point|multichar|overflow)\]$"
    );
    let files = program.editable_files();
    let hints = warning.captures_iter(&summary.warnings).filter_map(|found| {
        let (_, [path, line, column, words]) = found.extract();
        // A format with the wrong size of integer, or with `&` before an array, nearly always works.
        (!pattern!(r"long|size_t|unsigned|\(\*\)\[").is_match(words)).then_some(())?;
        let (file, parsed) = files.iter().find(|(file, _)| path.ends_with(&file.name))?;
        let line = parsed.source.line_range(line.parse().ok()?)?;
        let at = line.end.min(line.start + column.parse::<usize>().ok()?.saturating_sub(1));
        let spot = program.listing.spot_in(&file.name, at);
        coverage
            .is_run(&file.name, at)
            .then(|| Hint { mistake: Mistake::Warned(words.to_owned()), spot })
    });
    hints.collect()
}
