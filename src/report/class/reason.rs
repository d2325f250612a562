//! The words for why a student's total is absent, is not final, or needs a look.

use jiff::civil::DateTime;

use crate::class::{CONFIRMED, Change, Flag, StudentTotal, Unconfirmed, Unmarked};
use crate::diagnose::{
    explain_doubt, explain_stakes, explain_unassessed, state_missing, state_note,
};
use crate::text::quote;

/// For staff.
pub fn reason(total: &StudentTotal) -> Option<String> {
    let mut sentences = Vec::from_iter(total.unmarked.as_ref().map(explain_unmarked));
    sentences.extend(total.unconfirmed.as_ref().map(|unconfirmed| {
        let Unconfirmed { change, now } = unconfirmed;
        let remedy =
            format!("Change what no longer holds, or put {now} under `{CONFIRMED}` in a sheet.");
        format!("{} {remedy}", explain_change(*change))
    }));
    sentences.extend(total.unassessed.map(explain_unassessed));
    sentences.extend(explain_stakes(&total.stakes));
    sentences.extend(total.flags.iter().map(explain_flag));
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

pub fn explain_change(change: Change) -> String {
    match change {
        Change::OtherFiles => "A TA's marks were given for other files than these.".to_owned(),
        Change::OverrideTooLow(sum) => {
            format!("The override has fallen below the {sum} now earned.")
        }
    }
}

pub fn explain_flag(flag: &Flag) -> String {
    match flag {
        Flag::Draft => "Moodle has this as a draft, which was never submitted.".to_owned(),
        Flag::MayHaveOwnDeadline(_) => "The worksheet has another date for this student. \
            If that is their own deadline, give `days late` in a sheet."
            .to_owned(),
        Flag::MayBeGroupWork(name) => format!(
            "The work is named for {}, which may be a group. \
             To reach its other members, add a `group` column to the roster.",
            quote(name)
        ),
        Flag::MayBeInGroup => {
            "This student may be in a group that the roster does not show.".to_owned()
        }
        Flag::NotUnpacked(archive) => {
            format!(
                "{} cannot be unpacked, so only the files beside it were marked.",
                quote(archive)
            )
        }
        Flag::EarlierAttempts { marked, earlier } => {
            let earlier: Vec<_> = earlier.iter().map(to_the_minute).collect();
            format!(
                "The attempt of {} was marked, and not {} of {}.",
                to_the_minute(marked),
                if earlier.len() == 1 { "that" } else { "those" },
                earlier.join(", ")
            )
        }
        Flag::OnlyInEarlierAttempt(files) => {
            let files: Vec<_> = files.iter().map(|file| quote(file)).collect();
            format!("Only an earlier attempt has {}.", files.join(", "))
        }
        Flag::NotCollected => {
            "The course folder has newer work or another deadline for this student, \
            so the total is not final. Run `exerciser course collect` again."
                .to_owned()
        }
        Flag::Note(note) => state_note(note),
        Flag::Doubt(doubt) => explain_doubt(doubt),
    }
}

fn to_the_minute(time: &DateTime) -> String {
    time.strftime("%Y-%m-%d %H:%M").to_string()
}

pub fn explain_unmarked(why: &Unmarked) -> String {
    match why {
        Unmarked::NothingHandedIn => "Nothing was handed in.".to_owned(),
        Unmarked::UnclearOwner(why) | Unmarked::Refused(why) => why.clone(),
        Unmarked::OutdatedPatch => {
            "The submission has changed since it was patched. Remove the patch, or change it."
                .to_owned()
        }
        Unmarked::Missing(missing) => state_missing(missing),
        Unmarked::Failed(error) => error.message.clone(),
    }
}
