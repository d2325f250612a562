//! Whether a printed line with the right values also says the right thing.

use super::lesson::{Lesson, Message, Role};
use super::lexicon::{Class, stem};
use super::number::Likeness;
use super::reading::{Digest, Reading, Word};
use super::typed::Strictness;
use super::typos;
use super::wanted::Wanted;

/// Two lines, each without its texts.
struct Words<'a> {
    lesson: &'a Lesson,
    wanted: &'a Wanted<'a>,
    expected: &'a Reading,
    printed: Reading,
}

/// Against `You win!`, `You won, well done` is the same, `You did not win` is wrong, and `Nice` is unsure.
pub fn compare(lesson: &Lesson, wanted: &Wanted<'_>, printed: &Reading) -> Likeness {
    let printed = typos::mend(printed, wanted, lesson);
    let words = Words { lesson, wanted, expected: &wanted.reading, printed };
    if words.printed.has_junk && !words.expected.has_junk {
        Likeness::Unsure
    } else if wanted.is_plain_complaint() && words.printed.may_complain() {
        words.compare_complaints()
    } else if words.deny_the_only_alternative() {
        Likeness::Same
    } else if words.contradict() || words.mean_another_answer() || words.are_swapped() {
        Likeness::Wrong
    } else if wanted.reading.is_complaint() && !words.printed.may_complain() {
        // What is left of a complaint without its negation says the opposite.
        if words.added().next().is_none() { Likeness::Wrong } else { Likeness::Unsure }
    } else if !words.differ_in_negation() && words.tell_it_from_its_rivals() && words.say_the_same()
    {
        Likeness::Same
    } else {
        Likeness::Unsure
    }
}

/// How the two lines stand to each other, and to the reference's other lines.
impl Words<'_> {
    fn rivals(&self) -> impl Iterator<Item = &Message> + Clone {
        self.wanted.form.rivals.iter().map(|&index| &self.lesson.messages[index])
    }

    /// Those that the printed line could be meant as.
    fn live_rivals(&self) -> impl Iterator<Item = &Message> {
        self.rivals().filter(|rival| !rival.is_complaint || self.printed.may_complain())
    }

    fn answers(&self) -> impl Iterator<Item = &Message> {
        self.lesson.messages.iter().filter(|message| message.is_answer)
    }

    /// The expected words that the printed line lacks.
    fn dropped(&self) -> impl Iterator<Item = &Word> {
        self.expected.major_words().filter(|word| !self.printed.has(word.id))
    }

    /// The words that only the printed line has.
    fn added(&self) -> impl Iterator<Item = &Word> {
        self.printed.words.iter().filter(|word| !word.is_minor && !self.expected.has(word.id))
    }

    /// The printed words that are expected here and are not in `other`.
    fn for_expected<'s>(&'s self, other: &'s Message) -> impl Iterator<Item = &'s Word> {
        let kept = self.expected.major_words().filter(|word| self.printed.has(word.id));
        kept.filter(|word| !other.words.contains(&word.id))
    }

    /// Those that are in `other` and are not expected here.
    fn for_other<'s>(&'s self, other: &'s Message) -> impl Iterator<Item = &'s Word> {
        let added = self.printed.major_words().filter(|word| !self.expected.has(word.id));
        added.filter(|word| other.words.contains(&word.id))
    }

    /// Whether the expected line has a word that `other` lacks.
    fn differs_from(&self, other: &Message) -> bool {
        self.expected.major_words().any(|word| !other.words.contains(&word.id))
    }

    /// Whether the printed line has all the words that tell `other` from the expected one.
    fn has_all_of(&self, other: &Message) -> bool {
        let mut own = other.words.iter().filter(|&&id| !self.expected.has(id)).peekable();
        own.peek().is_some() && own.all(|&id| self.printed.has(id))
    }

    /// Whether the expected line has a verdict, and the printed one keeps each.
    fn keeps_its_verdict(&self) -> bool {
        let mut verdicts = self.expected.words.iter().filter(|word| word.is_verdict()).peekable();
        verdicts.peek().is_some() && verdicts.all(|word| self.printed.has(word.id))
    }

    /// A word is no key if it only frames the answers here, as `triangle` does in `The triangle is
    /// scalene`, and `Result` in `Result: odd`.
    fn is_key(&self, word: &Word) -> bool {
        let sharing = self.rivals().filter(|rival| rival.words.contains(&word.id)).count();
        let is_label = self.wanted.text()[word.range.end..].contains(": ");
        let is_frame = sharing > 0 && (is_label || 2 * sharing >= self.rivals().count());
        !is_frame || !self.rivals().all(|rival| self.differs_from(rival))
    }

    fn is_english(&self) -> bool {
        self.expected.is_english() || self.printed.is_english()
    }
}

/// What makes a line wrong.
impl Words<'_> {
    /// Any complaint will do, if it cannot be taken for another of the reference's.
    fn compare_complaints(&self) -> Likeness {
        let lead = |other| self.lead_over(other);
        let mut rivals = self.rivals().filter(|it| it.is_complaint && self.differs_from(it));
        let held = self.answers().filter(|other| self.has_all_of(other) && other.values == 0);
        let is_turned =
            self.dropped().count() == 1 && self.added().count() <= 2 && self.replaces_a_verdict();
        if is_turned || rivals.clone().chain(held).any(|other| lead(other) < 0) {
            Likeness::Wrong
        } else if rivals.any(|rival| lead(rival) == 0) && !self.both_say_empty() {
            Likeness::Unsure
        } else {
            Likeness::Same
        }
    }

    fn replaces_a_verdict(&self) -> bool {
        self.dropped().any(|word| word.is_verdict() && self.added().any(|it| word.rules_out(it)))
    }

    /// Above 0 if the printed line has more of the words that are the expected one's own than of those
    /// that are `other`'s, in proportion.
    fn lead_over(&self, other: &Message) -> isize {
        let own =
            self.expected.major_words().filter(|word| !other.words.contains(&word.id)).count();
        let its = other.words.iter().filter(|&&id| !self.expected.has(id)).count();
        let for_expected = self.for_expected(other).count() * its.max(1);
        for_expected as isize - (self.for_other(other).count() * own.max(1)) as isize
    }

    /// `No songs yet` for `The list is empty`.
    fn both_say_empty(&self) -> bool {
        let mut negations = self.printed.words.iter().filter(|word| word.is(Class::Negation));
        self.expected.words.iter().any(|word| word.spelling == "empty")
            && negations.any(|word| ["no", "nothing"].contains(&&*word.spelling))
    }

    /// A word became its opposite, or a result a complaint.
    fn contradict(&self) -> bool {
        let Self { expected, printed, .. } = self;
        let shares_a_word = expected.major_words().any(|word| printed.has(word.id));
        self.differ_in_negation() && (shares_a_word || self.wanted.has_result())
            || printed.is_complaint() && !expected.may_complain() && !expected.has_verdict()
            || self.has_opposite()
    }

    /// `A tie: nobody wins` denies only another verdict, and no label can turn a text that is worked out.
    fn differ_in_negation(&self) -> bool {
        let denies_another =
            self.printed.words.iter().any(|word| word.is_denied && word.is_verdict());
        self.expected.is_negative != self.printed.is_negative
            && !(denies_another && self.keeps_its_verdict())
            && !self.wanted.has_made_text()
    }

    /// A verdict may not even stand beside its opposite.
    fn has_opposite(&self) -> bool {
        !self.wanted.has_made_text()
            && self.added().any(|added| {
                let mut ruled_out = self.expected.words.iter().filter(|word| word.rules_out(added));
                ruled_out.any(|word| added.is_verdict() || !self.printed.has(word.id))
            })
    }

    /// Whether it is nearer to another of the reference's answers, or holds the whole of one.
    fn mean_another_answer(&self) -> bool {
        let mut rivals = self.live_rivals();
        rivals.any(|rival| self.is_nearer_to(rival) || self.has_all_of(rival))
            || self.answers().any(|other| self.could_be(other) || self.holds_besides(other))
    }

    fn is_nearer_to(&self, other: &Message) -> bool {
        self.for_other(other).count() > self.for_expected(other).count()
            && !self.for_expected(other).any(Word::is_verdict)
    }

    fn could_be(&self, other: &Message) -> bool {
        let values = self.printed.values.len() + self.printed.texts.len().min(1);
        other.values == values.min(Message::MOST_VALUES)
            && 2 * self.for_other(other).count() >= other.words.len()
            && self.is_nearer_to(other)
    }

    fn holds_besides(&self, other: &Message) -> bool {
        other.values == 0
            && other.words.iter().all(|&id| self.for_other(other).any(|it| it.id == id))
    }

    /// `max 1, min 9` for `min 1, max 9`, or `paper beats rock` for `rock beats paper`.
    fn are_swapped(&self) -> bool {
        const MOST_WORDS: usize = 60;
        let in_both = self
            .expected
            .major_words()
            .take(MOST_WORDS)
            .filter_map(|word| self.expected.only(word.id).zip(self.printed.only(word.id)));
        let in_both: Vec<(&Word, &Word)> = in_both.collect();
        in_both.iter().enumerate().any(|(index, &(first, first_printed))| {
            let later = in_both[index + 1..].iter();
            let mut overtaking = later.filter(|(_, it)| it.range.start < first_printed.range.start);
            overtaking.any(|&(second, second_printed)| {
                let label_values = self.expected.values.len() > 1
                    && self.expected.has_value_between(first, second)
                    && self.printed.has_value_between(second_printed, first_printed);
                label_values
                    || first.rules_out(second)
                    || self.is_only_shuffled() && self.is_key(first) && self.is_key(second)
            })
        })
    }

    fn is_only_shuffled(&self) -> bool {
        self.expected.values.is_empty()
            && self.expected.words.len() == self.printed.words.len()
            && self.expected.words.iter().all(|word| self.printed.has(word.id))
    }
}

/// What it takes to be sure that a line is right.
impl Words<'_> {
    /// `6` will not do for `The sum is 6` if `The product is 6` could be meant.
    fn tell_it_from_its_rivals(&self) -> bool {
        let mut rivals = self.live_rivals().filter(|rival| self.differs_from(rival));
        rivals.all(|rival| {
            self.for_expected(rival).any(Word::is_verdict)
                || self.for_expected(rival).count() > self.for_other(rival).count()
        })
    }

    /// In any language, `Result: not passed` does for the one other line that starts `Result:`.
    fn deny_the_only_alternative(&self) -> bool {
        let mut alike = self.rivals().filter(|it| it.words.iter().any(|&id| self.expected.has(id)));
        let Some(other) = alike.next().filter(|_| alike.next().is_none()) else { return false };
        let mut denied = self.printed.words.iter().filter(|word| word.is_denied);
        let (Some(word), None) = (denied.next(), denied.next()) else { return false };
        let mut own = other.words.iter().filter(|&&id| !self.expected.has(id));
        own.next() == Some(&Digest::of(stem(&word.spelling)))
            && own.next().is_none()
            && !self.expected.is_negative
    }

    fn say_the_same(&self) -> bool {
        if self.has_words_stuck_to_text() || !self.wanted.has_made_text() && self.add_a_turn() {
            return false;
        }
        if self.dropped().all(|word| word.is_minor) && !self.expected.texts.is_empty() {
            return true;
        }
        let last_text =
            self.expected.texts.last().map(|text| self.wanted.text()[..text.start].trim_end());
        let has_bar = self.wanted.texts.iter().any(|text| text.strictness == Strictness::Cells);
        let labels_text = has_bar
            || last_text.is_some_and(|lead| lead.ends_with([':', '=']) || lead.ends_with(" is"));
        let labels_echo = self.wanted.form.rivals.is_empty() && self.expected.ends_in_value();
        if self.wanted.has_result() || labels_text || labels_echo {
            self.label_it_alike()
        } else {
            self.keep_the_message()
        }
    }

    /// `almost`, a verdict about something else, or one comparison for another: `shorter` for `longer`.
    fn add_a_turn(&self) -> bool {
        const AGREEABLE: [&str; 5] = ["correct", "win", "valid", "high", "higher"];
        let compares =
            |word: &Word| word.spelling.ends_with("er") || word.spelling.ends_with("est");
        let is_other_verdict = |word: &Word| {
            word.sense.is_some_and(|it| it.is_verdict && !AGREEABLE.contains(&it.family))
        };
        let is_replaced = self.added().next().is_some();
        self.added()
            .any(|word| word.is(Class::Turn) || is_other_verdict(word) && !self.wanted.has_result())
            || is_replaced && self.dropped().any(|word| word.is(Class::Turn))
            || self.dropped().any(compares) && self.added().any(compares)
    }

    /// A new word after a text that should end the line could be meant as a part of it.
    fn has_words_stuck_to_text(&self) -> bool {
        let texts = self.expected.texts.last().zip(self.printed.texts.last());
        texts.is_some_and(|(wanted, printed)| {
            let next = self.printed.words.iter().find(|word| word.range.start >= printed.end);
            self.expected.words.iter().all(|word| word.range.start < wanted.start)
                && next.is_some_and(|word| !word.is_minor && !self.expected.has(word.id))
        })
    }

    /// The label of a value may be any, once the cases have shown that the value is what varies.
    fn label_it_alike(&self) -> bool {
        if self.dropped().all(|word| word.is_minor) {
            return true;
        }

        if self.added().next().is_none() {
            return !self.lesson.is_thin || self.dropped().all(|word| word.sense.is_none());
        }
        let has_shown_little = self.lesson.is_thin || self.wanted.form.role == Role::Constant;
        !has_shown_little && !self.has_other_unit() && !self.may_hide_a_verdict()
    }

    /// A word after a value may be its unit, or a verdict on it.
    fn has_other_unit(&self) -> bool {
        self.expected.words_after_values().any(|word| !self.printed.has(word.id))
            && self.printed.words_after_values().any(|word| !self.expected.has(word.id))
    }

    /// In `You won in 3 rolls`, a word that no case has shown an alternative to may still have one.
    fn may_hide_a_verdict(&self) -> bool {
        let is_sentence = self.expected.values.iter().all(|value| !value.is_labelled);
        let is_unreadable = !self.is_english() && self.expected.texts.is_empty();
        is_sentence
            && self.wanted.form.rivals.is_empty()
            && (is_unreadable || self.dropped().any(Word::is_verdict))
    }

    /// With no value to go by, the words are the answer.
    fn keep_the_message(&self) -> bool {
        let has_rivals = !self.wanted.form.rivals.is_empty();
        let lost_keys = self.dropped().filter(|word| self.is_key(word)).count();
        if self.added().next().is_none() {
            let keys = self.expected.major_words().filter(|word| self.is_key(word)).count();
            let most_lost = if self.wanted.form.recurs { keys / 2 } else { keys / 3 };
            return lost_keys == 0 || has_rivals && lost_keys <= most_lost;
        }
        // In a language that the judge does not know, an added word could be a negation.
        (has_rivals || self.is_english()) && (lost_keys == 0 || self.keeps_its_verdict())
    }
}
