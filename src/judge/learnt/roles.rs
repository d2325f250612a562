//! Which of the reference's forms have a rival, and so say something by their words.
//!
//! `Too high` has one, since other runs answer the same prompt otherwise. So has any message that the source
//! prints under a condition. `Goodbye`, which the source prints whatever happened, has none.

use std::collections::{BTreeMap, BTreeSet};

use super::lesson::Role;
use super::messages::When;

/// One output of a case. A form is an index into the list of them.
pub struct Output {
    pub forms: Vec<usize>,
    /// The last form of the output before, if that had any.
    pub after: Option<usize>,
    pub is_first: bool,
    /// Whether it is also before all input, and so cannot depend on any.
    pub is_opening: bool,
    pub is_before_read: bool,
    /// What was typed just before it, if it ends a case that goes to the end.
    pub last_typed: Option<String>,
}

/// What is known of a form by itself.
#[derive(Clone, Copy)]
pub struct Traits {
    pub when: When,
    pub has_words: bool,
    pub has_values: bool,
    /// Whether it shows something that is worked out. With no source, a value must vary for that.
    pub has_result: bool,
    /// Whether it leaves the cursor on its line.
    pub is_open_ended: bool,
    pub ends_in_colon: bool,
}

pub struct Roles<'a> {
    outputs: &'a [Output],
    traits: &'a [Traits],
    /// For each form, what comes directly before it and after it in an output. `None` is the output's edge.
    neighbours: Vec<[BTreeSet<Option<usize>>; 2]>,
    /// For each form, the indexes of the outputs that have it.
    within: Vec<BTreeSet<usize>>,
    /// For each form that ends an output, how the next ones end.
    next_ends: BTreeMap<Option<usize>, BTreeSet<Option<usize>>>,
    pub is_prompt: Vec<bool>,
    /// Whether the source has an outcome that no case shows.
    may_hide_rivals: bool,
    /// For each output: the prompt that it answers, and the one that it ends in.
    steps: Vec<[Option<usize>; 2]>,
}

impl<'a> Roles<'a> {
    pub fn new(outputs: &'a [Output], traits: &'a [Traits], may_hide_rivals: bool) -> Self {
        let mut roles = Self {
            outputs,
            traits,
            neighbours: vec![Default::default(); traits.len()],
            within: vec![BTreeSet::new(); traits.len()],
            next_ends: BTreeMap::new(),
            is_prompt: Vec::new(),
            may_hide_rivals,
            steps: Vec::new(),
        };
        for (index, output) in outputs.iter().enumerate() {
            let mut forms = output.forms.clone();
            forms.dedup();
            for (at, &form) in forms.iter().enumerate() {
                roles.neighbours[form][0].insert(at.checked_sub(1).map(|before| forms[before]));
                roles.neighbours[form][1].insert(forms.get(at + 1).copied());
                roles.within[form].insert(index);
            }
            roles.next_ends.entry(output.after).or_default().insert(forms.last().copied());
        }
        roles.is_prompt = (0..traits.len()).map(|form| roles.asks(form)).collect();
        let mut answered = None;
        for output in outputs {
            answered = answered.filter(|_| output.after.is_some());
            let asked =
                output.forms.last().copied().filter(|&form| roles.is_prompt[form]).or(answered);
            roles.steps.push([answered, asked.filter(|_| output.is_before_read)]);
            answered = asked;
        }
        roles
    }

    /// Whether it always comes just before a read, and says nothing of what was read last.
    fn asks(&self, form: usize) -> bool {
        let Traits { when, is_open_ended, has_words, has_result, .. } = self.traits[form];
        let is_last = self.ends_its_output(form)
            && self.outputs_with(form).all(|output| output.is_before_read);
        let has_no_rival =
            self.outputs_with(form).all(|output| self.next_ends[&output.after].len() == 1);
        let looks_like_one = match when {
            When::Always => has_words || !has_result,
            When::Unknown => is_open_ended || has_no_rival,
            When::Conditional => false,
        };
        let opens = self.outputs_with(form).any(|output| output.is_opening);
        is_last && (opens || (looks_like_one && !self.takes_turns(form)))
    }

    /// As `Too high, again: ` does with `Too low, again: `. Either may come after the same prompt, one leads
    /// to the other, and both lead on alike.
    fn takes_turns(&self, form: usize) -> bool {
        let after = |form: usize| self.next_ends.get(&Some(form)).cloned().unwrap_or_default();
        let is_first = |form: usize| self.outputs_with(form).any(|output| output.is_first);
        let mut others = (0..self.traits.len()).filter(|&other| other != form && !is_first(other));
        !is_first(form)
            && others.any(|other| {
                let both = BTreeSet::from([Some(form), Some(other)]);
                let are_rivals = self.next_ends.values().any(|ends| ends.is_superset(&both));
                let next = [form, other].map(after);
                let are_linked = next[0].contains(&Some(other)) || next[1].contains(&Some(form));
                are_rivals && are_linked && !next[0].is_disjoint(&next[1])
            })
    }

    pub fn of(&self, form: usize) -> Role {
        let Traits { when, has_words, has_values, has_result, ends_in_colon, .. } =
            self.traits[form];
        let block = self.block(form);
        let is_opening = self.outputs_with(form).all(|output| output.is_opening);
        let is_framing = is_opening || block.iter().any(|&other| self.is_prompt[other]);
        // A value that was typed may be the answer, unless it is in a prompt or a menu.
        let may_repeat_an_answer =
            has_values && !self.is_prompt[form] && !is_opening && when != When::Unknown;
        if is_framing && !has_result && !may_repeat_an_answer {
            return Role::Wording;
        }
        if has_values {
            let is_label = !has_words || is_framing || !self.has_rival_label(form);
            return if is_label { Role::Label } else { Role::Answer };
        }
        let has_rival = when == When::Conditional || self.lacking(form).next().is_some();
        let introduces = ends_in_colon && !self.ends_its_output(form);
        let is_wording = match self.heads_rows(form) {
            true => !self.says_which_rows(form),
            false => {
                self.is_goodbye(&block) || (!has_rival && (when == When::Always || introduces))
            }
        };
        if is_wording { Role::Wording } else { Role::Answer }
    }

    /// As `Profit: 5` has in `Loss: 5`. A complaint that comes in its place has no value to be mistaken for.
    fn has_rival_label(&self, form: usize) -> bool {
        let is_unseen_rival_possible =
            self.traits[form].when == When::Conditional && self.may_hide_rivals;
        let mut in_its_place = self.lacking(form).flat_map(|output| &output.forms);
        is_unseen_rival_possible
            || in_its_place.any(|&other| self.traits[other].has_values && !self.is_prompt[other])
            || self.alternates(form)
    }

    /// As `4 is even` does with `5 is odd`, where every output has both.
    fn alternates(&self, form: usize) -> bool {
        let is_chosen_label = |other: usize| {
            self.traits[other].when == When::Conditional && self.traits[other].has_values
        };
        let block = self.block(form);
        let mut others = self.outputs_with(form).flat_map(|output| &output.forms);
        is_chosen_label(form)
            && others.any(|other| !block.contains(other) && is_chosen_label(*other))
    }

    fn outputs_with(&self, form: usize) -> impl Iterator<Item = &'a Output> + Clone {
        self.within[form].iter().map(|&index| &self.outputs[index])
    }

    fn ends_its_output(&self, form: usize) -> bool {
        self.neighbours[form][1] == [None].into()
    }

    /// The form that always comes directly after this one, if that never comes without it.
    fn tied_below(&self, form: usize) -> Option<usize> {
        let below = (*self.neighbours[form][1].first()?)?;
        let is_tied =
            self.neighbours[form][1].len() == 1 && self.neighbours[below][0] == [Some(form)].into();
        is_tied.then_some(below)
    }

    /// The forms that always come together with it, in order.
    fn block(&self, form: usize) -> Vec<usize> {
        let tied_above = |&form: &usize| {
            (*self.neighbours[form][0].first()?)
                .filter(|&above| self.tied_below(above) == Some(form))
        };
        let most = self.traits.len();
        let first = std::iter::successors(Some(form), tied_above).take(most).last();
        std::iter::successors(first, |&form| self.tied_below(form)).take(most).collect()
    }

    /// The outputs that go between the same two prompts as one of its own, and do not have it.
    fn lacking(&self, form: usize) -> impl Iterator<Item = &'a Output> {
        let steps: BTreeSet<_> = self.within[form].iter().map(|&index| self.steps[index]).collect();
        let lacks = move |index: &usize| {
            steps.contains(&self.steps[*index]) && !self.within[form].contains(index)
        };
        (0..self.outputs.len()).filter(lacks).map(|index| &self.outputs[index])
    }

    /// Rows of bare values show by themselves which way the run went. A heading may have two lines, and
    /// one that ends in a colon may have no rows.
    pub fn heads_rows(&self, form: usize) -> bool {
        let is_row =
            |below: &Option<usize>| below.is_some_and(|below| !self.traits[below].has_words);
        let is_over_rows = |form: usize| match self.traits[form].ends_in_colon {
            true => self.neighbours[form][1].iter().any(is_row),
            false => self.neighbours[form][1].iter().all(is_row),
        };
        let second_line = self.tied_below(form).filter(|&below| !self.traits[below].has_values);
        is_over_rows(form) || second_line.is_some_and(is_over_rows)
    }

    /// Whether rows may come without it, as a board does without `A draw`.
    fn says_which_rows(&self, form: usize) -> bool {
        let Traits { when, ends_in_colon, .. } = self.traits[form];
        let mut in_its_place = self.lacking(form).flat_map(|output| &output.forms);
        in_its_place.any(|&other| !self.traits[other].has_words)
            || (when == When::Conditional && self.may_hide_rivals && !ends_in_colon)
    }

    /// Whether it is all that follows one and the same last line, such as `quit`, in every case.
    fn is_goodbye(&self, block: &[usize]) -> bool {
        let last: Vec<_> =
            self.outputs.iter().filter(|output| output.last_typed.is_some()).collect();
        last.len() > 1
            && last.len() == self.within[block[0]].len()
            && last
                .iter()
                .all(|output| output.forms == block && output.last_typed == last[0].last_typed)
    }
}
