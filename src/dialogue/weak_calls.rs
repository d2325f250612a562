//! What would make a recorded case of calls test less than it seems to.

use super::exchange::Input;
use super::recording::Recording;
use super::reply::{Reply, tokens as reply_tokens};
use crate::text::{decode, quote};

/// Whether a right program could well fail a case that was made of this run.
pub fn is_unfair_call(run: &Recording) -> bool {
    refused_call(run).or_else(|| nearly_zero(run)).is_some()
}

/// A case that expected a refusal would pass a student who lacks the function.
pub fn refused_call(run: &Recording) -> Option<String> {
    first_reply(run, |line, reply| {
        let Reply::Refused(why) = reply else { return None };
        Some(format!("The reference could not carry out {}: {why}.", quote(line)))
    })
}

pub fn bare_object(run: &Recording) -> Option<String> {
    first_reply(run, |line, reply| {
        let Reply::Returned { value, .. } = reply else { return None };
        let tokens: Vec<_> = reply_tokens(value).map(|token| token.as_str()).collect();
        let class = tokens.windows(3).find(|it| it[0] == "<" && it[2] == ">")?[1];
        Some(format!(
            "Any {class} passes as the value of {}. To test what it holds, keep it in a variable and call its methods.",
            quote(line)
        ))
    })
}

/// What is left of a zero after rounding depends on the order of the arithmetic.
pub fn nearly_zero(run: &Recording) -> Option<String> {
    first_reply(run, |line, reply| {
        let Reply::Returned { value, .. } = reply else { return None };
        let mut numbers = reply_tokens(value).filter_map(|it| it.as_str().parse::<f64>().ok());
        let tiny = numbers.find(|number| *number != 0.0 && number.abs() < 1e-12)?;
        Some(format!(
            "{} comes to {tiny:e}. If that is zero but for rounding, right programs will differ: write 0.0 in the case.",
            quote(line)
        ))
    })
}

/// The first thing that `remark` has to say of a typed line and its reply.
fn first_reply(
    run: &Recording,
    remark: impl Fn(&str, Reply<'_>) -> Option<String>,
) -> Option<String> {
    run.exchanges.iter().find_map(|exchange| {
        let Some(Input::Line(line)) = &exchange.typed else { return None };
        remark(&decode(line), Reply::ending(&decode(&exchange.stdout))?.1)
    })
}
