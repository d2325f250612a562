//! The manifest's programs: as few as will do, since a binary or a command stands only for the first.

use std::cmp::Reverse;

use super::run::{has_earlier_runs, repeating};
use super::suite::{Group, NOTHING, Program, Suite};

/// Settles each group's program, once every group is known.
pub fn settle(suite: &mut Suite) {
    let is_build_only = |program: &Program| program.run == NOTHING;
    let runners: Vec<Program> =
        distinct(&suite.groups).into_iter().filter(|p| !is_build_only(p)).cloned().collect();
    let repeats =
        |group: &&Group| group.cases.iter().any(|case| has_earlier_runs(&case.transcript.start));
    let repeaters: Vec<Program> =
        suite.groups.iter().filter(repeats).filter_map(|group| group.program.clone()).collect();
    for program in suite.groups.iter_mut().filter_map(|group| group.program.as_mut()) {
        if is_build_only(program)
            && let Some(runner) = runners.iter().find(|runner| runner.build == program.build)
        {
            program.clone_from(runner);
        }
        if repeaters.contains(program) {
            *program = repeating(program);
        }
    }
    if !repeaters.is_empty() {
        suite.notes.push(
            "A case repeats the runs that came before it, unseen, for the files that they leave. \
             A binary or a command given to `check` is run without them."
                .to_owned(),
        );
    }
    if let programs @ [_, _, ..] = &distinct(&suite.groups)[..] {
        suite.notes.push(format!(
            "The tests run {} different commands. A binary or a command given to `check` stands \
             for the first program in the manifest, and a folder for all of them.",
            programs.len()
        ));
    }
}

/// Each program once, with the one that most groups use first.
pub fn distinct(groups: &[Group]) -> Vec<&Program> {
    let mut uses: Vec<(&Program, usize)> = Vec::new();
    for program in groups.iter().filter_map(|group| group.program.as_ref()) {
        match uses.iter_mut().find(|(other, _)| *other == program) {
            Some((_, count)) => *count += 1,
            None => uses.push((program, 1)),
        }
    }
    // Between equals, a student's own file comes before a tool that looks at its work.
    let is_students = |program: &Program| program.run.contains("./");
    uses.sort_by_key(|&(it, count)| (it.run == NOTHING, Reverse(count), !is_students(it)));
    uses.into_iter().map(|(program, _)| program).collect()
}
