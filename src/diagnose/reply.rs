//! The sentence for a call that came to the wrong thing.

use super::Reader;
use crate::dialogue::Reply;
use crate::judge::{Difference, Side};
use crate::text::{shorten, visible};

/// `call` is the line that was typed.
pub fn explain_reply(difference: &Difference, call: &str, reader: Reader) -> String {
    let call = format!("`{}`", short(call));
    let (wanted, actual) = match (reply_on(&difference.expected), reply_on(&difference.actual)) {
        (_, Some(Reply::Refused(why))) => {
            return format!("{call} could not be carried out: {}.", short(why));
        }
        (Some(wanted), Some(actual)) => (wanted, actual),
        (Some(_), None) => return format!("After {call}, {} did not return.", reader.program()),
        (None, _) => {
            return format!(
                "After {call}, {} returned without asking for input.",
                reader.program()
            );
        }
    };
    match (wanted, actual) {
        (Reply::Returned { value, changes }, Reply::Returned { value: other, changes: others })
            if value == other =>
        {
            match (changes, others) {
                ("", _) => {
                    format!("{call} should leave its arguments as they are, and {}.", short(others))
                }
                (_, "") => {
                    format!("{call} changed no argument. It should be that {}.", short(changes))
                }
                _ => format!(
                    "After {call}, {}. It should be that {}.",
                    short(others),
                    short(changes)
                ),
            }
        }
        (Reply::Returned { value, .. }, Reply::Returned { value: other, .. }) => {
            let remark = remark(value, other, &difference.actual);
            format!("{call} returned {}, and should return {}.{remark}", short(other), short(value))
        }
        _ => format!(
            "{call} {}, and should {}.",
            deed(actual, "returned", "raised"),
            deed(wanted, "return", "raise")
        ),
    }
}

fn reply_on(side: &Side) -> Option<Reply<'_>> {
    Reply::of_line(side.line()?)
}

fn deed(reply: Reply<'_>, returns: &str, raises: &str) -> String {
    match reply {
        Reply::Returned { value, .. } => format!("{returns} {}", short(value)),
        Reply::Raised(exception) | Reply::Refused(exception) => {
            format!("{raises} {}", short(exception.split(": ").next().unwrap_or_default()))
        }
    }
}

/// Empty, or a sentence with a space before it.
fn remark(wanted: &str, returned: &str, output: &Side) -> &'static str {
    let printed = &output.text[..output.at.unwrap_or(0)];
    let bare = without_type(wanted);
    if ["None", "nothing"].contains(&returned) && !bare.is_empty() && printed.contains(&bare) {
        " It prints the value, which is not the same as returning it."
    } else if bare.eq_ignore_ascii_case(&without_type(returned))
        && !(wanted.starts_with('"') && returned.starts_with('"'))
    {
        " The value is of the wrong type."
    } else {
        ""
    }
}

/// `4` for `"4"`, `4.0` and `[4]`.
fn without_type(value: &str) -> String {
    let bare = value.replace(['"', '\'', '(', ')', '[', ']'], "");
    bare.strip_suffix(".0").unwrap_or(&bare).to_owned()
}

fn short(text: &str) -> String {
    visible(&shorten(text, 0, 100))
}
