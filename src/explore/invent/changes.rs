//! One change to a draft: to a typed line, to the order of its lines, or to what it starts with.

use std::sync::Arc;

use super::bounds::parts_in;
use super::calls;
use super::draft::Draft;
use super::inventor::Inventor;
use super::kinds::Slot;
use super::lines::{line_of, lines_of, text_of};
use super::novelty::command_in;
use super::values::{Dice, negated, numbers_in};
use crate::dialogue::{Input, Start};
use crate::explore::vocabulary::Prompt;
use crate::text::encode;

impl Inventor<'_> {
    /// `draft` with one change. `other` may lend it some lines.
    pub fn vary(&self, draft: &Draft, other: &Draft, dice: &mut Dice<'_>) -> Draft {
        let mut draft = Draft { seed: dice.below(usize::MAX) as u64, ..draft.clone() };
        let typed: Vec<_> = draft.script.iter().filter_map(|(_, input)| text_of(input)).collect();
        let Start { arguments, given, piped } = &*draft.start;
        let has_text = piped.is_some() || !given.is_empty();
        dice.nearby = [typed.join(" "), arguments.join(" ")].join(" ");
        let weights =
            [!arguments.is_empty(), has_text, has_text, !typed.is_empty(), !typed.is_empty()];
        let parts: Vec<_> = (0..weights.len()).filter(|&part| weights[part]).collect();
        match dice.pick(&parts) {
            Some(0) => vary_arguments(Arc::make_mut(&mut draft.start), dice),
            Some(1 | 2) => vary_text(Arc::make_mut(&mut draft.start), dice),
            Some(_) => self.vary_script(&mut draft, other, dice),
            None => {}
        }
        draft
    }

    fn vary_script(&self, draft: &mut Draft, other: &Draft, dice: &mut Dice<'_>) {
        let is_one_call = self.takes_calls && draft.script.len() <= 2;
        let round = dice.pick(&draft.rounds()).filter(|_| !is_one_call && dice.aim.is_none());
        let mut places = 0..draft.script.len();
        match (dice.below(12), round) {
            (0, Some(round)) => return drop(draft.script.drain(round)),
            (8, Some(round)) if dice.one_in(2) => {
                // A rule for every fourth round shows only in a long run of them.
                let copies = vec![draft.script[round.clone()].to_vec(); 3 + dice.below(6)];
                return drop(draft.script.splice(round.end..round.end, copies.concat()));
            }
            (roll @ 1..=3, Some(round)) => {
                let copy = draft.script[round.clone()].to_vec();
                places = round.end..round.end + copy.len();
                draft.script.splice(round.end..round.end, copy);
                if roll == 1 {
                    return;
                }
            }
            (9, Some(round)) if dice.one_in(4) => return negate_all(draft, round.start),
            (9, Some(_)) => return redraw(draft, dice),
            (4 | 5 | 7, Some(_)) => return borrow_round(draft, other, dice),
            (6, _) if dice.aim.is_none() && !is_one_call => {
                // The first answer may be refused, and the second then takes its place.
                let at = dice.below(draft.script.len());
                draft.script.insert(at, draft.script[at].clone());
                places = at..at + 1;
            }
            _ => {}
        }
        let mut places: Vec<_> = places.filter(|&at| draft.script[at].1 != Input::End).collect();
        let aimed = places.iter().copied().filter(|&at| holds_aim(&draft.script[at].1, dice));
        if let aimed @ [_, ..] = &aimed.collect::<Vec<_>>()[..]
            && !dice.one_in(4)
        {
            places = aimed.to_vec();
        }
        if let Some(at) = dice.pick(&places) {
            self.vary_line(&mut draft.script, at, dice);
        }
    }

    fn vary_line(&self, script: &mut [(Prompt, Input)], at: usize, dice: &mut Dice<'_>) {
        let (prompt, input) = &script[at];
        let old = text_of(input).unwrap_or_default();
        dice.asked = self.familiar.asked_at(&Slot::Typed(prompt.clone())).cloned();
        let codes = self.familiar.codes_at(&Slot::Typed(prompt.clone()));
        let earlier_names = self.names_in(&script[..at]);
        let new = match self.vocabulary.choose(prompt, dice.below(1 << 30) as u32) {
            _ if self.takes_calls => calls::vary(&old, dice),
            // A search finds something only if it is for what was added.
            _ if self.is_name(&old) && !earlier_names.is_empty() && dice.one_in(3) => {
                dice.pick(&earlier_names).unwrap_or_default()
            }
            _ if !codes.is_empty() => dice.code(&old, &codes),
            Some(stated)
                if dice.one_in(if self.vocabulary.has_stated(prompt) { 2 } else { 12 }) =>
            {
                text_of(&stated).unwrap_or_default()
            }
            _ => dice.line(&old),
        };
        dice.asked = None;
        let texts: Vec<_> =
            script.iter().map(|(_, input)| text_of(input).unwrap_or_default()).collect();
        for (at, line) in with_line(&texts, at, new) {
            script[at].1 = line_of(&line);
        }
    }

    fn names_in(&self, script: &[(Prompt, Input)]) -> Vec<String> {
        let lines = script.iter().filter_map(|(_, input)| text_of(input));
        lines.filter(|line| self.is_name(line)).collect()
    }

    fn is_name(&self, line: &str) -> bool {
        line.starts_with(char::is_alphabetic) && command_in(line, &self.literals).is_empty()
    }

    /// It with the last word of a command left out, for each command that has several.
    pub fn with_fewer_words(&self, draft: &Draft) -> Vec<Draft> {
        let mut all = Vec::new();
        for (at, (prompt, input)) in draft.script.iter().enumerate().filter(|_| !self.takes_calls) {
            let line = text_of(input).unwrap_or_default();
            let is_new = !self.vocabulary.allows(prompt, input)
                && !command_in(&line, &self.literals).is_empty();
            for (space, _) in line.match_indices(' ').filter(|_| is_new) {
                let mut shorter = draft.clone();
                shorter.script[at].1 = line_of(&line[..space]);
                all.push(shorter);
            }
        }
        all
    }
}

/// Draws each number anew from those that are typed at its prompt. One change at a time would seldom
/// turn a season of wins into one of losses. A prompt's last line may end its loop, and stays.
fn redraw(draft: &mut Draft, dice: &mut Dice<'_>) {
    let old = draft.script.clone();
    for (at, (prompt, input)) in draft.script.iter_mut().enumerate() {
        let Some(mut line) = text_of(input) else { continue };
        if at + 1 == old.len() && !line.contains(' ') || !parts_in(&line).is_empty() {
            continue;
        }
        let mut numbers = Vec::new();
        let beside = old.iter().take(old.len() - 1).filter(|(other, _)| other == prompt);
        for text in beside.filter_map(|(_, input)| text_of(input)) {
            numbers.extend(numbers_in(&text).into_iter().map(|place| text[place].to_owned()));
        }
        for place in numbers_in(&line).into_iter().rev() {
            if let Some(number) = dice.pick(&numbers) {
                line.replace_range(place, &number);
            }
        }
        *input = line_of(&line);
    }
}

/// Each number at the prompt of the line `at`. A search for the largest that starts from 0 goes wrong
/// only if all are negative.
fn negate_all(draft: &mut Draft, at: usize) {
    let prompt = draft.script[at].0.clone();
    for (_, input) in draft.script.iter_mut().filter(|(own, _)| *own == prompt) {
        if let Some(line) = text_of(input) {
            *input = line_of(&negated(&line));
        }
    }
}

fn borrow_round(draft: &mut Draft, other: &Draft, dice: &mut Dice<'_>) {
    let Some(round) = dice.pick(&other.rounds()) else { return };
    let lent = &other.script[round];
    let places: Vec<_> =
        (0..draft.script.len()).filter(|&at| draft.script[at].0 == lent[0].0).collect();
    if let Some(at) = dice.pick(&places) {
        draft.script.splice(at..at, lent.iter().cloned());
    }
}

fn holds_aim(input: &Input, dice: &Dice<'_>) -> bool {
    let line = text_of(input).unwrap_or_default();
    dice.aim
        .is_some_and(|aim| numbers_in(&line).into_iter().any(|at| line[at].parse() == Ok(aim.from)))
}

fn vary_arguments(start: &mut Start, dice: &mut Dice<'_>) {
    let at = dice.below(start.arguments.len());
    match dice.below(12) {
        0 => drop(start.arguments.remove(at)),
        1 => start.arguments.push(start.arguments[at].clone()),
        // The name of a file that is read or written must stay.
        _ if start.arguments[at].contains('.') && start.arguments[at].parse::<f64>().is_err() => {}
        _ if start.arguments[at].contains(' ') => {
            start.arguments[at] = dice.line(&start.arguments[at])
        }
        _ => start.arguments[at] = dice.line(&start.arguments[at]).replace(' ', ""),
    }
}

/// Piped input, or a given file. A first line that counts the others goes on counting them.
fn vary_text(start: &mut Start, dice: &mut Dice<'_>) {
    let files = start.given.len();
    let mut texts: Vec<_> = start.given.iter_mut().map(|(_, bytes)| bytes).collect();
    texts.extend(start.piped.as_mut().map(Arc::make_mut));
    let chosen = dice.below(texts.len());
    let is_file = chosen < files;
    let Some(mut lines) = lines_of(texts[chosen]).filter(|lines| !lines.is_empty()) else { return };
    dice.nearby = lines.join(" ");
    let is_counted = lines.len() > 2 && lines[0].parse() == Ok(lines.len() - 1);
    let heading = usize::from(is_counted || lines.len() > 1 && is_heading(&lines[0], &lines[1]));
    let at = heading + dice.below(lines.len() - heading);
    match dice.below(12) {
        0 => lines.truncate(heading),
        1..=3 if lines.len() > 1 || lines[0].contains(char::is_alphabetic) => {
            let rest = lines.split_off(heading);
            lines.extend(dice.items(rest));
        }
        _ => {
            let new = if is_file { dice.record(&lines[at]) } else { dice.line(&lines[at]) };
            with_line(&lines.clone(), at, new).into_iter().for_each(|(at, line)| lines[at] = line);
        }
    }
    if is_counted {
        lines[0] = (lines.len() - 1).to_string();
    }
    *texts[chosen] = lines.iter().flat_map(|line| encode(&format!("{line}\n"))).collect();
}

/// As over the columns of a table.
fn is_heading(first: &str, second: &str) -> bool {
    first.contains(',') && numbers_in(first).is_empty() && !numbers_in(second).is_empty()
}

/// The changes that put `new` at `at`. A line that says how many values the next one has stays true.
fn with_line(lines: &[String], at: usize, new: String) -> Vec<(usize, String)> {
    let count = |line: &str| line.split_whitespace().count();
    let counts_next = |at: usize| {
        lines
            .get(at + 1)
            .is_some_and(|next| count(next) > 1 && lines[at].parse() == Ok(count(next)))
    };
    match at {
        _ if counts_next(at) => Vec::new(),
        1.. if counts_next(at - 1) => vec![(at - 1, count(&new).to_string()), (at, new)],
        _ => vec![(at, new)],
    }
}
