//! The command lines of both binaries. Only this module prints.

mod bundle;
mod check;
mod course;
mod debug;
mod desk;
mod doctor;
mod explore;
mod finish;
mod grade;
mod import;
mod manual;
mod nearby;
mod new;
mod output;
mod record;
mod review;
mod running;
mod sheets;
mod signals;
mod strengthen;
mod student;
mod tictactoe;
mod verify;
mod waiting;
mod watch;

use std::env;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

pub use tictactoe::tictactoe;

use self::finish::Finish;
use crate::error::Blame;
use crate::sys;

/// Marks a program by typing to it and comparing the dialogue with transcripts.
#[derive(Parser)]
#[command(name = "exerciser", version, after_help = EXIT_STATUSES)]
struct Exerciser {
    #[command(subcommand)]
    command: Command,
}

const EXIT_STATUSES: &str = "\
Example:
  exerciser check lab6 Lab6.c

Exit status:
  0  no marks were lost
  1  marks were lost, or a difference was found
  2  the call, the assignment or an input file is wrong
  3  the harness or its machine failed";

#[derive(Subcommand)]
enum Command {
    #[command(visible_alias = "exercise")]
    Check(check::Check),
    Debug(debug::Debug),
    Explore(explore::Explore),
    Grade(grade::Grade),
    Desk(desk::Desk),
    Sheets(sheets::Sheets),
    New(new::New),
    Record(record::Record),
    Verify(verify::Verify),
    Strengthen(strengthen::Strengthen),
    Review(review::Review),
    Bundle(bundle::Bundle),
    Import(import::Import),
    Course(course::Course),
    Submit(student::Submit),
    #[command(name = "viewsubmitted")]
    ViewSubmitted(student::ViewSubmitted),
    Marker(student::MarkerCommand),
    Doctor(doctor::Doctor),
    Completions(manual::Completions),
    Manual(manual::Manual),
}

/// Runs the `exerciser` command with this process's arguments.
///
/// The harness starts copies of the running binary as its launchers, so call this first in `main`.
pub fn exerciser() -> ExitCode {
    let mut arguments = env::args_os().skip(1);
    if arguments.next().is_some_and(|first| first == sys::LAUNCHER_ARGUMENT)
        && let Some(scratch) = arguments.next()
    {
        return sys::serve(scratch.as_ref());
    }
    let finish = match Exerciser::parse().command {
        Command::Check(check) => check.run(),
        Command::Debug(debug) => debug.run(),
        Command::Explore(explore) => explore.run(),
        Command::Grade(grade) => grade.run(),
        Command::Desk(desk) => desk.run(),
        Command::Sheets(sheets) => sheets.run(),
        Command::New(new) => new.run(),
        Command::Record(record) => record.run(),
        Command::Verify(verify) => verify.run(),
        Command::Strengthen(strengthen) => strengthen.run(),
        Command::Review(review) => review.run(),
        Command::Bundle(bundle) => bundle.run(),
        Command::Import(import) => import.run(),
        Command::Course(course) => course.run(),
        Command::Submit(submit) => submit.run(),
        Command::ViewSubmitted(view) => view.run(),
        Command::Marker(marker) => marker.run(),
        Command::Completions(completions) => completions.run(Exerciser::command()),
        Command::Manual(manual) => manual.run(Exerciser::command()),
        Command::Doctor(doctor) => doctor.run(),
    };
    ExitCode::from(match finish.inspect_err(output::print_error) {
        Ok(Finish::Clean) => 0,
        Ok(Finish::Loss) => 1,
        Err(error) if error.blame == Blame::Input => 2,
        Err(_) => 3,
    })
}
