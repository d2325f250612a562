//! Printed lines that stand for no expected answer: which are only wording?

use std::collections::BTreeSet;

use super::corpus::Moment;
use super::lesson::{Lesson, Message, Role};
use super::lexicon::Class;
use super::number::Likeness;
use super::reading::{Reading, Value};
use super::roles::{is_decorated, is_prompt, is_rule};
use super::routine::{Routine, gist};
use super::typed::TypedSoFar;
use super::values::were_typed;
use super::wanted::{Layout, Wanted};
use crate::judge::board::{Line, cells, is_picture, is_row};

/// A line is held against no more of its passage's lines than this.
const MOST_NEIGHBOURS: usize = 40;

/// One passage's expected lines, and all else that tells wording from an answer there.
pub struct Extras<'a> {
    lesson: &'a Lesson,
    moment: Moment,
    typed: TypedSoFar<'a>,
    routine: &'a Routine<'a>,
    answers: Vec<&'a Wanted<'a>>,
    /// The gist of each expected line, by whether it is an answer.
    answer_gists: BTreeSet<String>,
    wording_gists: BTreeSet<String>,
}

/// Where an extra line stands.
#[derive(Clone, Copy)]
pub struct Slot {
    pub is_last: bool,
    /// No answer has come yet.
    pub is_leading: bool,
    /// The reference has wording here that no other printed line stands for.
    pub replaces_wording: bool,
}

impl<'a> Extras<'a> {
    pub fn new(
        lesson: &'a Lesson,
        wanted: &'a [Wanted<'a>],
        moment: Moment,
        typed: TypedSoFar<'a>,
        routine: &'a Routine<'a>,
    ) -> Self {
        let (mut answers, wording): (Vec<_>, Vec<_>) = wanted.iter().partition(|it| it.is_answer());
        let [answer_gists, wording_gists] =
            [&answers, &wording].map(|lines| lines.iter().map(|it| gist(it.text())).collect());
        answers.truncate(MOST_NEIGHBOURS);
        Self { lesson, moment, typed, routine, answers, answer_gists, wording_gists }
    }

    /// Whether it is wording whatever else is printed, so that it stands for no answer.
    pub fn is_plain_wording(&self, line: &Line<'_>) -> bool {
        let gist = gist(&line.text);
        if is_row(&line.text) {
            let is_ruled = is_rule(&line.text) || cells(&line.text).is_empty();
            let is_decoration =
                (is_ruled || self.routine.own.contains(&gist)) && self.is_apart(&line.text);
            return is_picture(&line.text) && (self.wording_gists.contains(&gist) || is_decoration);
        }
        if self.answer_gists.contains(&gist) {
            return false;
        }
        let reading = Reading::plain(&line.text);
        self.wording_gists.contains(&gist)
            || self.routine.own.contains(&gist) && !self.is_an_answer(&reading)
            || self.only_repeats_input(line, &reading)
    }

    /// `Same` if it can be set aside.
    pub fn judge(&self, line: &Line<'_>, slot: Slot) -> Likeness {
        if self.is_plain_wording(line) {
            return Likeness::Same;
        }
        let reading = Reading::plain(&line.text);
        let is_before_read = self.moment.is_before_read && slot.is_last;
        if is_row(&line.text) {
            let is_art = is_picture(&line.text) && self.is_apart(&line.text);
            let is_banner = self.moment.is_opening() && (is_art || self.answers.is_empty());
            let is_pointer = is_before_read && !line.has_newline && reading.values.is_empty();
            return if is_banner || is_pointer { Likeness::Same } else { Likeness::Wrong };
        }
        if self.moment.is_opening() {
            let is_result =
                reading.values.is_empty() && line.has_newline && self.is_an_answer(&reading);
            let repeats_answer =
                is_result && reading.has_verdict() || self.answer_gists.contains(&gist(&line.text));
            return if repeats_answer { Likeness::Wrong } else { Likeness::Same };
        }
        let asks = is_before_read && is_prompt(&line.text, &reading, line.has_newline);
        if asks || self.may_complain() && reading.may_complain() {
            let is_answer = self.is_an_answer(&reading) && !line.text.ends_with([':', '?']);
            let is_wrong = is_answer || !asks && self.contradicts(&reading);
            return if is_wrong { Likeness::Wrong } else { Likeness::Same };
        }
        if is_decorated(&line.text)
            && !slot.is_last
            && !reading.has_verdict()
            && !self.is_an_answer(&reading)
        {
            return Likeness::Same;
        }
        if self.is_near_an_answer(&reading) || self.contradicts(&reading) {
            Likeness::Wrong
        } else if !reading.has_junk && self.is_harmless(line, &reading, slot) {
            Likeness::Same
        } else {
            Likeness::Unsure
        }
    }

    /// Whether it has none of the symbols of the drawings here.
    fn is_apart(&self, picture: &str) -> bool {
        let drawn =
            self.answers.iter().filter(|it| matches!(it.layout, Layout::Drawing | Layout::Board));
        let mut symbols = drawn.flat_map(|row| row.text().chars());
        !symbols.any(|c| c != ' ' && picture.contains(c))
    }

    /// The reference complains here too, or says nothing new before it asks for more.
    fn may_complain(&self) -> bool {
        let says_nothing_new =
            self.answers.iter().all(|it| self.routine.said_before(it.text(), self.moment));
        self.moment.is_before_read && says_nothing_new
            || self.answers.iter().any(|it| it.reading.is_complaint())
    }

    /// Whether it has just the words of one of the reference's answers. It may have more values than
    /// that needs, since the 8 in `must be 8 characters` is not needed.
    fn is_an_answer(&self, line: &Reading) -> bool {
        let mut answers = self.lesson.messages.iter().filter(|it| it.is_answer);
        let values = line.values.len().min(Message::MOST_VALUES);
        answers.any(|it| {
            let has_its_values = it.values == values || it.values < values && it.words.len() > 1;
            nearness(line, it) == 100 && has_its_values
        })
    }

    /// A line with no value is near one that has some only if it has all of its several words.
    fn is_near_an_answer(&self, line: &Reading) -> bool {
        let possible = self.lesson.messages.iter().filter(|it| {
            it.values == 0
                || !line.values.is_empty()
                || nearness(line, it) == 100 && it.words.len() > 1
        });
        let nearest = possible.max_by_key(|it| (nearness(line, it), it.is_answer));
        nearest.is_some_and(|it| it.is_answer && nearness(line, it) >= 50)
    }

    fn contradicts(&self, line: &Reading) -> bool {
        let expected = self.answers.iter().filter(|it| !it.reading.is_complaint());
        let mut verdicts = expected.flat_map(|it| &it.reading.words).filter(|it| it.is_verdict());
        verdicts.any(|word| line.words.iter().any(|other| word.rules_out(other)))
    }

    /// For a line that is near no answer.
    fn is_harmless(&self, line: &Line<'_>, reading: &Reading, slot: Slot) -> bool {
        let is_neutral = !reading.has_verdict() && !reading.is_complaint();
        let has_own_numbers = self.has_own_numbers(reading);
        if self.is_near_wording(reading) {
            return is_neutral || !has_own_numbers;
        }
        let is_heading = !slot.is_last
            && (line.text.ends_with(':')
                || slot.is_leading && is_column_heading(&line.text, reading));
        let is_banner =
            self.moment.exchange == 0 && slot.is_leading && reading.has_any(Class::Pleasantry);
        let is_between_reads = self.moment.is_before_read && self.answers.is_empty();
        let sums_up_input = reading.numbers().count() > 1 && slot.is_leading;
        let is_chat = is_banner
            || is_between_reads
            || sums_up_input
            || line.text.ends_with("...")
            || self.is_pleasantry(reading)
            || self.repeats_expected_words(reading)
            || slot.replaces_wording && reading.values.is_empty();
        is_neutral && (self.is_habit(line) || is_heading || is_chat && !has_own_numbers)
    }

    fn has_own_numbers(&self, line: &Reading) -> bool {
        !were_typed(&line.numbers().collect::<Vec<&Value>>(), self.typed.recent_numbers())
    }

    /// Where every case has one outcome, a line beside it in every case could be its opposite. Where an
    /// answer is one word, so could any lone word be.
    fn is_habit(&self, line: &Line<'_>) -> bool {
        let has_one_outcome =
            self.answers.iter().any(|it| it.form.role == Role::Constant && it.is_unexplained());
        let mut answers = self.lesson.messages.iter().filter(|it| it.is_answer && it.values == 0);
        let is_like_one = !line.text.trim().contains(' ') && answers.any(|it| it.words.len() == 1);
        self.routine.habits.has(&line.text)
            && !has_one_outcome
            && !is_like_one
            && !self.lesson.is_thin
    }

    fn is_near_wording(&self, line: &Reading) -> bool {
        let mut wording = self.lesson.messages.iter().filter(|it| !it.is_answer);
        wording.any(|it| nearness(line, it) >= 60)
    }

    /// It may have the user's name in it.
    fn is_pleasantry(&self, line: &Reading) -> bool {
        let mut rest = line.clone();
        rest.words.retain(|word| word.is_minor || !self.typed.has_word(&word.spelling));
        rest.is_pleasantry()
    }

    /// Such as `You entered 5`, where the reference says no such thing.
    fn only_repeats_input(&self, line: &Line<'_>, reading: &Reading) -> bool {
        let latest = self.typed.lines.last().map_or("", |it| it.trim());
        let lead =
            line.text.trim_end_matches(['.', '"', '\'']).strip_suffix(latest).map(Reading::plain);
        reading.has_any(Class::Echo)
            && !self.answers.iter().any(|it| it.reading.has_any(Class::Echo))
            && lead.is_some_and(|lead| lead.values.is_empty() && lead.major_words().count() <= 3)
    }

    /// Such as the second half of an answer that is printed on two lines.
    fn repeats_expected_words(&self, line: &Reading) -> bool {
        line.values.is_empty()
            && line.major_words().all(|word| self.answers.iter().any(|it| it.reading.has(word.id)))
    }
}

/// How many per cent of the words on both sides are shared.
fn nearness(line: &Reading, message: &Message) -> usize {
    let words: BTreeSet<_> = line.major_words().map(|word| word.id).collect();
    let shared = message.words.iter().filter(|id| words.contains(id)).count();
    200 * shared / (words.len() + message.words.len()).max(1)
}

fn is_column_heading(line: &str, reading: &Reading) -> bool {
    reading.values.is_empty() && ["  ", "\t", " | "].iter().any(|gap| line.trim().contains(gap))
}
