//! The manifest's programs: as few as will do, since a binary or a command stands only for the first.

use std::cmp::Reverse;

use super::run::{has_earlier_runs, repeating};
use super::suite::{Group, Program, Suite};

/// Makes groups share programs where they can, once every group is known.
pub fn merge(suite: &mut Suite) {
    let runners: Vec<Program> =
        distinct(&suite.groups).into_iter().filter(|p| !p.is_build_only()).cloned().collect();
    let repeaters: Vec<Program> = suite
        .groups
        .iter()
        .filter(|group| repeats_runs(group))
        .filter_map(|group| group.program.clone())
        .collect();
    for program in suite.groups.iter_mut().filter_map(|group| group.program.as_mut()) {
        if program.is_build_only()
            && let Some(runner) = runners.iter().find(|runner| runner.build == program.build)
        {
            program.clone_from(runner);
        }
        if repeaters.contains(program) {
            *program = repeating(program);
        }
    }
}

fn repeats_runs(group: &Group) -> bool {
    group.cases.iter().any(|case| has_earlier_runs(&case.transcript.start))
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
    uses.sort_by_key(|&(it, count)| (it.is_build_only(), Reverse(count), !runs_students_file(it)));
    uses.into_iter().map(|(program, _)| program).collect()
}

fn runs_students_file(program: &Program) -> bool {
    program.run.contains("./")
}
