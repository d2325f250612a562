//! `exerciser bundle`

use std::env;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};

use super::finish::Finish;
use super::output::{print_text, print_warning};
use super::running::Running;
use crate::assignment::{Assignment, Total};
use crate::author::{CHECK_SCRIPT, LinuxBinary, Processor};
use crate::error::{Cannot, Error, Result};
use crate::files::{Files, file_name, holds_anything, read_limited, write_all_new};
use crate::language::is_header;
use crate::sys::set_mode;
use crate::text::count;
use crate::{author, builtin};

/// Pack an assignment for others
#[derive(Args)]
#[command(after_help = "Example:\n  exerciser bundle student hw3 --out handout/hw3")]
pub struct Bundle {
    #[command(subcommand)]
    audience: Audience,
}

#[derive(Subcommand)]
enum Audience {
    /// Write the assignment with its public cases only: no hidden case, no reference
    #[command(after_help = "Example:\n  exerciser bundle student hw3 --out handout/hw3")]
    Student {
        /// A folder that holds assignment.toml, or a built-in name: lab6, project6
        assignment: PathBuf,
        /// A new or empty folder
        #[arg(long, value_name = "PATH")]
        out: PathBuf,
        /// Add a static exerciser, this one unless another is named, and a ./check script
        #[arg(long, value_name = "PATH")]
        binary: Option<Option<PathBuf>>,
        /// What the students' machines have [default: what this one has]
        #[arg(long, value_enum, requires = "binary")]
        processor: Option<Processor>,
    },
    /// Write an autograder to upload to Gradescope
    #[command(
        after_help = "Example:\n  exerciser bundle gradescope hw3 --out autograder.zip --binary exerciser-static"
    )]
    Gradescope {
        /// A folder that holds assignment.toml, or a built-in name: lab6, project6
        assignment: PathBuf,
        /// A new zip file
        #[arg(long, value_name = "PATH")]
        out: PathBuf,
        /// A static exerciser for x86-64 Linux [default: this one, if it is static]
        #[arg(long, value_name = "PATH")]
        binary: Option<PathBuf>,
    },
}

impl Bundle {
    pub(super) fn run(&self) -> Result<Finish> {
        let done = match &self.audience {
            Audience::Student { assignment, out, binary, processor } => {
                let processor = processor.unwrap_or(Processor::OURS);
                let binary = binary.as_ref().map(|named| {
                    read_binary(named.as_deref(), processor, "the students' machines")
                });
                for_students(&builtin::open(assignment)?, out, binary.transpose()?)
            }
            Audience::Gradescope { assignment, out, binary } => {
                for_gradescope(&builtin::open(assignment)?, out, binary.as_deref())
            }
        };
        print_text(&done?).map(|()| Finish::Clean)
    }
}

/// What students may have before the deadline.
pub(super) fn public_files(assignment: &Assignment) -> Result<Files> {
    let files = author::student_bundle(assignment, false)?;
    let suspects = author::possible_solutions(assignment, &files);
    let hides_tests =
        assignment.cases().any(|(_, case)| case.script.test().is_some() && !case.public);
    if !suspects.is_empty() || hides_tests || !assignment.handout.is_empty() {
        Running::default().with_marker_keeping_out(assignment, Vec::new(), |marker| {
            if hides_tests {
                author::check_bundled_tests(assignment, &files, marker.workers[0].launcher()?)?;
            }
            author::refuse_finished_starter(marker)?;
            author::refuse_solutions(&suspects, marker)
        })?;
    }
    let unnamed = author::unnamed_entries(assignment)?;
    if !unnamed.is_empty() {
        print_warning(&format!(
            "students do not get {}; list what they should have in the manifest, under `handout`",
            unnamed.join(", ")
        ));
    }
    Ok(files)
}

fn for_students(assignment: &Assignment, out: &Path, binary: Option<Vec<u8>>) -> Result<String> {
    // Whatever lay there would be handed out too.
    if holds_anything(out) {
        return Err(Error::input(format!(
            "{} is not empty, and nothing was written",
            out.display()
        ))
        .help("name a new folder"));
    }
    let mut files = public_files(assignment)?;
    let programs = binary.map_or_else(Files::new, |binary| {
        vec![("exerciser".to_owned(), binary), ("check".to_owned(), CHECK_SCRIPT.into())]
    });
    let names: Vec<_> = programs.iter().map(|(name, _)| name.clone()).collect();
    if let Some((taken, _)) =
        files.iter().find(|(path, _)| names.iter().any(|it| Path::new(path).starts_with(it)))
    {
        return Err(Error::input(format!(
            "the assignment's `{taken}` has a name that --binary needs"
        ))
        .help("rename it"));
    }
    files.extend(programs);
    write_all_new(out, &files)?;
    for name in &names {
        set_mode(&out.join(name), 0o755).cannot("make the bundle runnable")?;
    }
    let public = assignment.cases().filter(|(_, case)| case.public).count();
    let hidden = count(assignment.cases().count() - public, "hidden case");
    let public = count(public, "public case");
    let mut lines = vec![format!(
        "Wrote {} with {public}, leaving out {hidden} and the reference.",
        out.display()
    )];
    if !assignment.policy.facts.is_empty() {
        lines.push(
            "Its manifest keeps every fact. Check that their patterns give no hidden answer away."
                .to_owned(),
        );
    }
    let whole = copied_whole(assignment, &files);
    if assignment.cases().any(|(_, case)| !case.public) && !whole.is_empty() {
        lines.push(format!(
            "Students can read all of {}. Check that this gives no hidden case away.",
            whole.join(", ")
        ));
    }
    Ok(lines.join("\n"))
}

/// The course's own code, but for its suites, that is in `bundle` just as it is in the assignment.
fn copied_whole<'a>(assignment: &Assignment, bundle: &'a Files) -> Vec<&'a str> {
    let programs = assignment.programs.iter();
    let code: Vec<_> = programs
        .flat_map(|it| it.provided.iter().chain(&it.driver))
        .filter(|it| !is_header(&it.name))
        .collect();
    let whole = bundle
        .iter()
        .filter(|(path, bytes)| code.iter().any(|it| it.path == *path && it.bytes == *bytes));
    whole.map(|(path, _)| path.as_str()).collect()
}

/// The `named` binary, or else this one, if it suits the `machines` that are to run it.
fn read_binary(named: Option<&Path>, processor: Processor, machines: &str) -> Result<Vec<u8>> {
    const HOW: &str = "build a static one as docs/installing.md says, and name it with --binary";
    let path = named
        .map_or_else(env::current_exe, |path| Ok(path.to_owned()))
        .cannot("find exerciser's own binary")?;
    let bytes = read_limited(&path, 1_000_000_000)
        .map_err(|why| Error::unreadable(&path, why).help(HOW))?;
    let path = path.display();
    let binary = LinuxBinary::parse(&bytes).filter(|it| it.is_static || named.is_some());
    let binary = binary
        .ok_or_else(|| Error::input(format!("{path} is not a static Linux binary")).help(HOW))?;
    if binary.processor != Some(processor) {
        let problem =
            format!("{path} is built for another processor than the {processor} of {machines}");
        return Err(Error::input(problem).help(HOW));
    }
    if !binary.is_static {
        print_warning(&format!("{path} is not static, and may not start on {machines}"));
    }
    Ok(bytes)
}

fn for_gradescope(assignment: &Assignment, out: &Path, named: Option<&Path>) -> Result<String> {
    let binary = read_binary(named, Processor::X86_64, "Gradescope's machines")?;
    write_all_new(
        out.parent().unwrap_or(out),
        &[(file_name(out), author::gradescope_bundle(assignment, &binary)?)],
    )?;
    Ok(format!(
        "Wrote {}. In Gradescope, set the autograder's points to {}.",
        out.display(),
        assignment.worth(Total::Main)
    ))
}
