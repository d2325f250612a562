//! How one expected line differs from the printed text that it is paired with.

use std::ops::Range;

use super::align::Pairing;
use super::drawing::Layout;
use super::harmless::{Around, around, has_same_words};
use super::item::{Item, Kind, VALUE, operators, words};
use super::lesson::Role;
use super::number::{Likeness, by_value};
use super::observation::{Change, OTHER_VALUE, Observation};
use super::printed::Printed;
use super::values::{self, Placing, Transformed, are_shuffled, transformed};
use super::wanted::{Need, Wanted};
use crate::judge::{Wording, skeleton};
use crate::text::UNPRINTABLE;

pub struct Paired<'a> {
    /// All of the output's expected lines, and the index of this one.
    all: &'a [Wanted<'a>],
    index: usize,
    wanted: &'a Wanted<'a>,
    printed: &'a Printed<'a>,
    span: Range<usize>,
    placing: Placing,
    /// The items of `span` that are not the expected values.
    others: Vec<usize>,
    /// Whether those have just the expected words.
    has_words: bool,
}

impl<'a> Paired<'a> {
    pub fn new(pairing: &Pairing, all: &'a [Wanted<'a>], printed: &'a Printed<'a>) -> Self {
        let Pairing { wanted: index, span } = pairing.clone();
        let wanted = &all[index];
        let placing = values::place(wanted, &printed.items[span.clone()]);
        let others: Vec<_> =
            span.clone().filter(|item| !placing.holds(item - span.start)).collect();
        let has_words =
            has_same_words(wanted, &words(others.iter().map(|&item| &printed.items[item])));
        Self { all, index, wanted, printed, span, placing, others, has_words }
    }

    /// The first is about its words. Any others are about how its values are given.
    pub fn observe(&self) -> Vec<Observation> {
        let lines = self.printed.lines_of(&self.span);
        let shown = |item: usize| match item {
            _ if self.placing.holds(item - self.span.start) => Some(VALUE),
            _ if self.is_other_value(item) => Some(OTHER_VALUE),
            _ => (self.wanted.has_values() && self.is_own_number(item)).then_some(OTHER_VALUE),
        };
        let expected = self.wanted.general();
        let seen = Observation {
            wording: Wording {
                expected: expected.clone(),
                printed: self.printed.general(&self.span, shown),
            },
            words: self.words(),
            other_values: if self.has_words { self.other_values() } else { 0 },
            ..Observation::new(self.change(), self.all, self.index..self.index + 1, lines.clone())
        };
        if seen.change == Change::Wrong {
            return vec![
                self.as_shuffled().map_or(seen.clone(), |how| seen.arranged(&expected, &how)),
            ];
        }
        let mut all = vec![seen.clone()];
        if let Some(Likeness::Like(way)) =
            self.placing.anchors.iter().map(|anchor| anchor.likeness).max()
        {
            all.push(
                seen.arranged(if way.is_of_one_line() { &expected } else { VALUE }, way.in_words()),
            );
        }
        if self.wanted.layout == Layout::Table && self.span != self.printed.items_of(lines.start) {
            all.push(seen.arranged(&expected, "(the same values, on other lines)"));
        }
        all
    }

    fn change(&self) -> Change {
        let Self { wanted, placing, .. } = self;
        let has_other_value = self.other_values() > 0;
        let [fixed_numbers, numbers] = self.numbers_in_the_words();
        match around(wanted, self.items(), &placing.anchors, self.has_words) {
            _ if self.is_wrong() => Change::Wrong,
            // A menu that has other numbers for its items may mislead.
            _ if wanted.is_wording() && self.has_other_numbers() => Change::Words,
            _ if wanted.layout.is_drawn() || wanted.is_wording() => Change::None,
            _ if placing.lacks.is_some() => Change::DropsValue,
            _ if has_other_value && self.keeps_frame() => Change::MoreValues,
            _ if has_other_value => Change::Words,
            _ if transformed(wanted, self.last_line()) == Transformed::Within => Change::Words,
            _ if numbers != fixed_numbers && !wanted.has_values() => Change::Words,
            Around::Same if numbers == fixed_numbers => Change::None,
            Around::Same | Around::Words => Change::Words,
            Around::Label => Change::Label,
        }
    }

    fn is_wrong(&self) -> bool {
        let Self { wanted, placing, .. } = self;
        let text = self.last_line();
        match (wanted.form.role, placing.lacks) {
            _ if wanted.layout.is_drawn() => !wanted.layout.agrees(&wanted.line.text, text),
            (Role::Exact, _) => wanted.line.text != text,
            (Role::Wording, lacks) => lacks.is_some() && self.other_values() > 0,
            _ if transformed(wanted, text) == Transformed::Changed => true,
            (_, Some(Need::Repeated)) => self.keeps_frame() && !self.may_leave_out_a_value(),
            (_, Some(_)) => true,
            (_, None) => self.has_other_numbers() || self.has_rubbish(),
        }
    }

    /// Whether bytes that are no text run on from a word that was worked out, as they do from a string that
    /// was never ended.
    fn has_rubbish(&self) -> bool {
        self.placing.anchors.iter().any(|anchor| match &self.items()[anchor.printed..] {
            [value, next, ..] => {
                value.kind == Kind::Word
                    && value.touches(next)
                    && next.text.starts_with(|c| c >= UNPRINTABLE)
            }
            _ => false,
        })
    }

    /// Whether it has the expected words, with other numbers for those that are part of them.
    fn has_other_numbers(&self) -> bool {
        let [fixed, printed] = self.numbers_in_the_words();
        self.keeps_frame() && fixed.len() == printed.len() && fixed != printed
    }

    /// Beside its result, `! = 120` may do for `5! = 120`, and `sweep` for `1. sweep`. `Hello,` will not do
    /// for `Hello, Ann`, and nor will a list that lacks an item.
    fn may_leave_out_a_value(&self) -> bool {
        let Self { wanted, placing, .. } = self;
        let found = placing.anchors.iter().map(|anchor| anchor.wanted);
        let has_only_lost_its_count = wanted.items[0].kind == Kind::Number
            && found.eq(wanted.values().skip(1))
            && wanted.items.iter().any(|item| item.kind == Kind::Word);
        let is_list = wanted.name.is_empty() && !has_only_lost_its_count;
        self.other_values() == 0 && wanted.has_result() && !is_list
    }

    /// What was printed, if it has just the expected values in another order, and nothing says which is which.
    fn as_shuffled(&self) -> Option<String> {
        let wanted = self.wanted;
        let is_exact = wanted.layout.is_drawn()
            || wanted.form.is_transformed
            || wanted.form.role == Role::Exact;
        self.placing.lacks.filter(|_| !is_exact && are_shuffled(wanted, self.items()))?;
        let is_value = |item: usize| {
            wanted.values().any(|index| wanted.items[index].text == self.printed.items[item].text)
        };
        let shown = |item: usize| (is_value(item) || self.printed.is_value[item]).then_some(VALUE);
        let printed = self.printed.general(&self.span, shown);
        let has_labels = words(&wanted.items[wanted.between_values()])
            .iter()
            .any(|word| wanted.words.contains(word));
        let keeps_words = skeleton(&printed) == skeleton(&wanted.general());
        match keeps_words {
            _ if self.keeps_heading() => None,
            true if has_labels => None,
            true => Some("(the same values, in another order)".to_owned()),
            false => Some(format!("{printed} (the same values, in another order)")),
        }
    }

    /// Whether it is a row under a heading that names its columns, and that the student has too.
    fn keeps_heading(&self) -> bool {
        let Self { wanted, printed, .. } = self;
        let above = self.all[..self.index].iter().rfind(|above| !above.letters.is_empty());
        let Some(heading) = above.filter(|_| wanted.letters.is_empty()) else { return false };
        let mut lines = (0..printed.lines.len()).map(|line| &printed.items[printed.items_of(line)]);
        let columns = heading.line.text.trim().split("  ").filter(|name| !name.is_empty()).count();
        let names_columns = [columns, heading.words.len()].contains(&wanted.values().count());
        names_columns
            && !heading.line.text.ends_with(':')
            && !heading.has_values()
            && lines.any(|line| words(line) == heading.words)
    }

    fn last_line(&self) -> &str {
        &self.printed.lines[self.printed.line_of(self.span.end - 1)].text
    }

    fn items(&self) -> &[Item] {
        &self.printed.items[self.span.clone()]
    }

    /// The student's for the form. In a line with no words, operators do their work.
    fn words(&self) -> Vec<String> {
        let Self { wanted, others, printed, .. } = self;
        match self.has_words {
            true if wanted.letters.is_empty() && !wanted.name.is_empty() => {
                vec![operators(others.iter().map(|&item| &printed.items[item]))]
            }
            true => wanted.words.clone(),
            false => self.own_words(),
        }
    }

    fn own_words(&self) -> Vec<String> {
        self.printed.own_words(self.others.iter().copied())
    }

    /// Whether it has the expected words, but for any that are values.
    fn keeps_frame(&self) -> bool {
        self.has_words || has_same_words(self.wanted, &self.own_words())
    }

    /// Those that are part of the expected message, as in `Move (1-9)`, and those that are left of the printed.
    fn numbers_in_the_words(&self) -> [Vec<String>; 2] {
        let printed = self.others.iter().map(|&item| &self.printed.items[item]);
        [self.wanted.fixed().collect::<Vec<_>>(), printed.collect()].map(|items| {
            let numbers = items.into_iter().filter(|item| item.kind == Kind::Number);
            numbers.map(|number| by_value(&number.text)).collect()
        })
    }

    fn is_own_number(&self, item: usize) -> bool {
        let item = &self.printed.items[item];
        item.kind == Kind::Number && self.wanted.fixed().all(|fixed| fixed.text != item.text)
    }

    fn other_values(&self) -> usize {
        self.others.iter().filter(|&&item| self.is_other_value(item)).count()
    }

    /// Whether it is a value of the student's that is no part of the expected line's fixed text.
    fn is_other_value(&self, item: usize) -> bool {
        let text = &self.printed.items[item].text;
        self.printed.is_value[item]
            && !self.wanted.fixed().any(|fixed| fixed.text.eq_ignore_ascii_case(text))
    }
}
