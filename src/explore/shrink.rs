//! Making a dialogue shorter and plainer, for as long as it still shows what it must.

use crate::error::Result;

/// `candidates` gives what to try in place of a dialogue, the boldest first. `attempt` gives the dialogue
/// that one comes to, if it will do, and what the try cost. Each that will do is then shrunk in its turn.
pub fn shrink<Dialogue, Candidate>(
    mut best: Dialogue,
    budget: usize,
    candidates: impl Fn(&Dialogue) -> Vec<Candidate>,
    mut attempt: impl FnMut(&Dialogue, Candidate) -> Result<(Option<Dialogue>, usize)>,
) -> Result<Dialogue> {
    let mut spent = 0;
    let mut untried = candidates(&best).into_iter();
    while spent < budget
        && let Some(candidate) = untried.next()
    {
        let (better, cost) = attempt(&best, candidate)?;
        spent += cost;
        if let Some(better) = better {
            best = better;
            untried = candidates(&best).into_iter();
        }
    }
    Ok(best)
}
