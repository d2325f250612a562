//! What it takes to write code into a program, where the languages differ.

pub struct Dialect {
    pub(super) and: &'static str,
    pub(super) or: &'static str,
    /// A condition that never holds.
    pub(super) never: &'static str,
    pub(super) empty_statement: &'static str,
    /// The function that drops a number's sign.
    pub(super) absolute: &'static str,
    /// Whether blocks are made by braces, and not by indenting.
    pub has_braces: bool,
    /// What goes before the name of each probe, as `probes.rs` calls it.
    pub(super) probe_prefix: &'static str,
    /// The code that defines the probes: what goes before a file, and what goes after it.
    pub(super) probe_code: [&'static str; 2],
    /// What goes before the names of `edit` and `round`, as `guard.rs` describes them.
    pub(super) guard_prefix: &'static str,
    /// Their declarations, and their definitions.
    pub(super) guard_code: [&'static str; 2],
    /// How many runs the search for a mend may make. It is a count, so that load changes nothing.
    pub most_trials: usize,
    /// How many copies with one edit each it may build.
    pub most_builds: usize,
    /// Whether only a probe can see that a whole number has overflowed.
    pub(super) wraps_silently: bool,
    /// How many mutants can be built and run in a minute or two.
    pub most_mutants: usize,
    /// The same, for the runs of one search. It is a count and not a time, so that load changes nothing.
    pub most_runs: usize,
}

const PROBES_IN_C: &str = include_str!("c/probe_log.h");

pub const C: Dialect = Dialect {
    and: "&&",
    or: "||",
    never: "0",
    empty_statement: ";",
    absolute: "__builtin_fabs",
    has_braces: true,
    guard_prefix: "exerciser_",
    guard_code: [
        "static int exerciser_edit(void), exerciser_round(void); ",
        include_str!("c/guard.h"),
    ],
    most_trials: 1600,
    most_builds: 24,
    probe_prefix: "exerciser_",
    probe_code: [include_str!("c/probes.h"), PROBES_IN_C],
    wraps_silently: false,
    most_mutants: 400,
    most_runs: 9000,
};

pub const CPP: Dialect = Dialect {
    never: "false",
    probe_code: [include_str!("cpp/probes.hpp"), PROBES_IN_C],
    most_trials: 900,
    most_builds: 4,
    most_mutants: 130,
    ..C
};

pub const JAVA: Dialect = Dialect {
    probe_prefix: "ExerciserProbes.",
    probe_code: ["", include_str!("java/ExerciserProbes.java")],
    absolute: "Math.abs",
    guard_prefix: "ExerciserGuard.",
    guard_code: ["", include_str!("java/ExerciserGuard.java")],
    most_trials: 600,
    most_builds: 8,
    wraps_silently: true,
    most_mutants: 80,
    most_runs: 700,
    ..CPP
};

pub const PYTHON: Dialect = Dialect {
    and: "and",
    or: "or",
    never: "False",
    empty_statement: "pass",
    absolute: "abs",
    has_braces: false,
    guard_code: [include_str!("python/guard.py"), ""],
    most_trials: 600,
    probe_code: [include_str!("python/probes.py"), ""],
    most_mutants: 250,
    most_runs: 2200,
    ..C
};
