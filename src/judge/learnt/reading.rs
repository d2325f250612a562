//! One line, read as its values and its words.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::lexicon::{self, Class, Sense};
use crate::judge::board::is_row;
use crate::judge::skeleton::is_filler;
use crate::judge::tokens::{CURRENCIES, Kind, Token, tokens};
use crate::text::stray_byte;

/// Stands for a word or a line in what was learnt, so that a student's bundle does not spell out
/// what only a hidden case prints.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Digest(u64);

impl Digest {
    pub fn of(text: &str) -> Self {
        let bytes = blake3::hash(text.as_bytes());
        // Six bytes stay exact in any program that reads JSON.
        Self(bytes.as_bytes()[..6].iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte)))
    }
}

#[derive(Clone)]
pub struct Word {
    /// Words with one meaning have one digest. `not valid` has that of `invalid`.
    pub id: Digest,
    /// Folded.
    pub spelling: String,
    pub sense: Option<Sense>,
    /// Whether a negation stands before it, and has not turned it into its opposite.
    pub is_denied: bool,
    /// Such as `the` or `please`, which carry no result.
    pub is_minor: bool,
    pub range: Range<usize>,
}

#[derive(Clone)]
pub struct Value {
    pub kind: ValueKind,
    pub text: String,
    pub range: Range<usize>,
    /// The known units on either side of it.
    pub units: Vec<&'static str>,
    /// What stands beside it and changes it, such as `million`, `pm` or `!=`.
    pub modifiers: Vec<&'static str>,
    /// Whether a colon or an equals sign stands before it.
    pub is_labelled: bool,
    /// Whether it is a later part of a time or a date, where a leading zero counts.
    pub is_field: bool,
    /// Whether it is in a list with the value before, as in `3, 4` and `3 or 4`.
    pub follows_value: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ValueKind {
    Number,
    /// A capital letter by itself, such as a grade or a player.
    Letter,
    Code,
}

#[derive(Clone, Default)]
pub struct Reading {
    pub words: Vec<Word>,
    pub values: Vec<Value>,
    /// Where the text is that was typed or worked out. It is neither words nor values.
    pub texts: Vec<Range<usize>>,
    /// The line with a blank for each value and text. Lines with one outline are of one form.
    pub outline: String,
    pub has_junk: bool,
    /// Whether it has a negation that no word has taken in.
    pub is_negative: bool,
}

impl Reading {
    /// `Hello, Ann! You owe $4.`, with the place of `Ann`, has the outline `hello ~ you owe #`.
    pub fn new(line: &str, texts: Vec<Range<usize>>) -> Self {
        let mut all: Vec<Token<'_>> = tokens(line).collect();
        // `Prime: no` is `not prime`.
        let denial = all.pop_if(|last| {
            let is_reply = line[..last.at].trim_end().ends_with([':', '?', '=']);
            is_reply && ["no", "false"].contains(&&*lexicon::fold(last.text)) && texts.is_empty()
        });
        let mut reader = Reader {
            line,
            tokens: &all,
            is_row: is_row(line),
            reading: Self::default(),
            negation: denial.map(|_| 0),
            has_opponent: false,
        };
        let mut spans = texts.iter().peekable();
        for (index, token) in all.iter().enumerate() {
            while spans.next_if(|span| span.end <= token.at).is_some() {}
            if spans.peek().is_some_and(|span| span.start <= token.at) {
                reader.blank("~ ");
            } else {
                reader.take(index);
            }
        }
        let is_negative = reader.reading.is_negative || reader.negation.is_some();
        let outline = reader.reading.outline + denial.map_or("", |_| "no ");
        Self { texts, is_negative, outline, ..reader.reading }
    }

    pub fn plain(line: &str) -> Self {
        Self::new(line, Vec::new())
    }

    /// The words that carry its meaning. In a line that has only minor words, they do.
    pub fn major_words(&self) -> impl Iterator<Item = &Word> + Clone {
        let has_major = self.words.iter().any(|word| !word.is_minor);
        self.words.iter().filter(move |word| !word.is_minor || !has_major)
    }

    pub fn has(&self, id: Digest) -> bool {
        self.words.iter().any(|word| word.id == id)
    }

    /// The word, if it is there just once.
    pub fn only(&self, id: Digest) -> Option<&Word> {
        let mut same = self.words.iter().filter(|word| word.id == id);
        same.next().filter(|_| same.next().is_none())
    }

    pub fn has_any(&self, class: Class) -> bool {
        self.words.iter().any(|word| word.is(class))
    }

    pub fn has_verdict(&self) -> bool {
        self.is_negative || self.words.iter().any(Word::is_verdict)
    }

    /// `Too high, try again` has a verdict, and is none.
    pub fn is_complaint(&self) -> bool {
        let says_retry =
            ["try again", "retry", "out of range"].iter().any(|it| self.outline.contains(it));
        self.has_any(Class::Complaint) || says_retry && !self.has_verdict()
    }

    /// Whether it could do for a complaint, where one is due.
    pub fn may_complain(&self) -> bool {
        let classes = [Class::Complaint, Class::Grumble, Class::Negation, Class::Request];
        classes.into_iter().any(|class| self.has_any(class))
    }

    /// Such as `Thanks for playing!` or `Come again`.
    pub fn is_pleasantry(&self) -> bool {
        let is_idle = |word: &Word| word.is_minor || word.spelling == "again";
        let is_phrase = self.words.len() == 2 && self.has_farewell();
        is_phrase
            || self.words.iter().all(is_idle)
                && self.words.iter().any(|it| it.is(Class::Pleasantry) && it.spelling != "please")
                && !self.is_negative
    }

    pub fn has_farewell(&self) -> bool {
        lexicon::FAREWELLS.iter().any(|words| self.outline.contains(words)) && !self.has_verdict()
    }

    pub fn is_english(&self) -> bool {
        self.words.iter().any(|word| word.is(Class::SurelyEnglish) || word.sense.is_some())
    }

    pub fn ends_in_value(&self) -> bool {
        self.values.last().map(|it| it.range.start) > self.words.last().map(|it| it.range.start)
    }

    pub fn has_value_between(&self, first: &Word, second: &Word) -> bool {
        self.values.iter().any(|it| (first.range.end..second.range.start).contains(&it.range.start))
    }

    /// The word right after each value, and all those after the last, unless they are minor.
    pub fn words_after_values(&self) -> impl Iterator<Item = &Word> {
        let ends: BTreeSet<usize> = self.values.iter().map(|value| value.range.end).collect();
        self.words.iter().filter(move |word| {
            let start = word.range.start;
            let is_next = ends.range(start.saturating_sub(1)..=start).next().is_some();
            !word.is_minor && (is_next || ends.last().is_some_and(|&last| start >= last))
        })
    }

    pub fn numbers(&self) -> impl Iterator<Item = &Value> {
        self.values.iter().filter(|value| value.kind == ValueKind::Number)
    }
}

impl Word {
    pub fn is_verdict(&self) -> bool {
        self.sense.is_some_and(|sense| sense.is_verdict)
    }

    /// `lose` rules out `win`, and so does `not win`.
    pub fn rules_out(&self, other: &Self) -> bool {
        match (self.sense, other.sense) {
            (Some(own), Some(its)) if own.name == its.name => self.is_denied != other.is_denied,
            (Some(own), Some(its)) => {
                own.family == its.family && !self.is_denied && !other.is_denied
            }
            _ => self.spelling == other.spelling && self.is_denied != other.is_denied,
        }
    }

    pub fn is(&self, class: Class) -> bool {
        match self.sense {
            Some(sense) if matches!(class, Class::Complaint | Class::Grumble) => {
                !self.is_denied && lexicon::is(class, sense.name)
            }
            _ => lexicon::is(class, &self.spelling),
        }
    }
}

struct Reader<'a> {
    line: &'a str,
    tokens: &'a [Token<'a>],
    is_row: bool,
    reading: Reading,
    /// The end of a negation that is still waiting for its word.
    negation: Option<usize>,
    /// Whether the word before was `computer` or the like.
    has_opponent: bool,
}

impl Reader<'_> {
    fn blank(&mut self, sign: &str) {
        if sign != "~ " || !self.reading.outline.ends_with(sign) {
            self.reading.outline += sign;
        }
    }

    fn take(&mut self, index: usize) {
        let token = self.tokens[index];
        match token.kind {
            Kind::Number => self.value(index, ValueKind::Number),
            Kind::Code => self.value(index, ValueKind::Code),
            Kind::Word if self.is_letter(index) => self.value(index, ValueKind::Letter),
            Kind::Word => self.word(token),
            Kind::Symbol if self.is_operator(index) => self.word(token),
            Kind::Symbol => {
                let is_garbage = |c: char| c.is_control() || stray_byte(c).is_some();
                self.reading.has_junk |= token.text.contains(is_garbage);
            }
        }
    }

    fn before(&self, index: usize) -> Option<&Token<'_>> {
        self.tokens[..index].last()
    }

    /// The `A` of `A draw`, the `I` of `I win`, the `C` of `20 C` and the `X` of `X: 3` are words.
    fn is_letter(&self, index: usize) -> bool {
        let token = self.tokens[index];
        if !token.lone_char().is_some_and(char::is_uppercase) {
            return false;
        }
        let after = self.line[token.range().end..].strip_prefix(' ').unwrap_or_default();
        let next = after.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        let starts_phrase = next.starts_with(char::is_lowercase)
            && (token.text == "I" || index == 0 && !next.ends_with('s') && next != "won");
        let is_unit =
            self.before(index).is_some_and(|it| it.kind == Kind::Number || it.text == "°")
                && lexicon::unit(&lexicon::fold(token.text)).is_some();
        let is_label =
            index == 0 && self.line[token.range().end..].trim_start().starts_with([':', '=', '?']);
        self.is_row || !(starts_phrase || is_unit || is_label)
    }

    /// A sign between two values, and with spaces if it is `-` or `/`, which also join a date.
    fn is_operator(&self, index: usize) -> bool {
        let token = self.tokens[index];
        let is_value = |it: &Token<'_>| it.kind != Kind::Symbol;
        let is_spaced = self.line[..token.at].ends_with(' ');
        self.before(index).is_some_and(|it| it.kind == Kind::Number)
            && self.tokens.get(index + 1).is_some_and(|it| is_value(it) && it.kind != Kind::Word)
            && ("+*×÷<>".contains(token.text) || "-/".contains(token.text) && is_spaced)
    }

    fn value(&mut self, index: usize, kind: ValueKind) {
        let token = self.tokens[index];
        let lead = &self.line[..token.at];
        let bare_lead = lead.trim_end_matches(|c: char| c == ' ' || CURRENCIES.contains(c));
        let between =
            self.reading.values.last().map(|last| lead[last.range.end..].trim_matches(is_filler));
        self.reading.values.push(Value {
            kind,
            text: token.text.to_owned(),
            range: token.range(),
            units: self.units(index),
            modifiers: self.modifiers(index),
            is_labelled: bare_lead.ends_with([':', '=']),
            is_field: lead
                .strip_suffix([':', '-', '/'])
                .is_some_and(|lead| lead.ends_with(|c: char| c.is_ascii_digit())),
            follows_value: between.is_some_and(|text| ["", "/", "or", "and"].contains(&text)),
        });
        self.blank(if kind == ValueKind::Letter { "? " } else { "# " });
    }

    fn modifiers(&self, index: usize) -> Vec<&'static str> {
        const BEFORE: [&str; 8] = ["!=", "≠", ">=", "<=", "≥", "≤", "<", "minus"];
        const AFTER: [&str; 7] = ["thousand", "million", "billion", "am", "pm", "minus", "plus"];
        let token = self.tokens[index];
        let lead = self.line[..token.at].trim_end();
        let is_value = |at: usize| self.tokens.get(at).is_some_and(|it| it.kind == Kind::Number);
        // In `5 minus 3` the word joins two values, and changes neither.
        let before = BEFORE.into_iter().find(|it| lead.ends_with(it));
        let before = before.filter(|&it| it != "minus" || index < 2 || !is_value(index - 2));
        let next = self.tokens.get(index + 1);
        let word = next.map(|it| lexicon::fold(it.text)).unwrap_or_default();
        let after =
            AFTER.into_iter().find(|&it| it == word && (it.ends_with('m') || !is_value(index + 2)));
        let is_thousands = next.is_some_and(|it| it.text == "k" && it.at == token.range().end);
        let is_rate = lexicon::unit(&word).is_some()
            && self.tokens.get(index + 2).is_some_and(|it| ["/", "per"].contains(&it.text))
            && !is_value(index + 3);
        [before, after, is_thousands.then_some("thousand"), is_rate.then_some("per")]
            .into_iter()
            .flatten()
            .collect()
    }

    fn units(&self, index: usize) -> Vec<&'static str> {
        let before = self.before(index).filter(|it| CURRENCIES.contains(it.text));
        let mut later = self.tokens[index + 1..].iter().take(3);
        let after = later.find(|it| !["°", "degrees"].contains(&it.text));
        let after = after.filter(|it| !CURRENCIES.contains(it.text) || before.is_none());
        let beside = before.into_iter().chain(after);
        beside.filter_map(|it| lexicon::unit(&lexicon::fold(it.text))).collect()
    }

    fn word(&mut self, token: Token<'_>) {
        let spelling = lexicon::fold(token.text);
        let follows_number =
            ["# ", "# degrees "].iter().any(|it| self.reading.outline.ends_with(it));
        let unit = lexicon::unit(&spelling).filter(|_| follows_number);
        self.reading.outline += &format!("{spelling} ");
        self.reading.has_junk |= lexicon::is(Class::Junk, &spelling);
        self.end_clause_before(token);
        // `not in the list` and `no such song` say that something is not found.
        let is_absence = self.negation.is_some() && ["in", "such"].contains(&&*spelling);
        let is_reply = spelling == "no" && self.line[token.range().end..].starts_with([',', '!']);
        let spelling = match (is_absence, is_reply) {
            (true, _) => "found".to_owned(),
            (_, true) => "false".to_owned(),
            _ => spelling,
        };
        let is_negation = self.is_negation(token, &spelling);
        let is_small =
            [Class::Small, Class::Pleasantry].iter().any(|&it| lexicon::is(it, &spelling));
        let is_minor = unit.is_none() && (is_negation || is_small);
        let mut sense = lexicon::sense(&spelling).filter(|_| !is_minor && unit.is_none());
        let mut is_denied = !is_minor && self.negation.take().is_some();
        if let Some(known) = &mut sense {
            self.turn(known, &mut is_denied);
        }
        self.reading.is_negative |= is_denied;
        if is_negation {
            self.negation = Some(token.range().end);
        } else if !is_minor || lexicon::is(Class::Opponent, &spelling) || spelling == "you" {
            self.has_opponent = lexicon::is(Class::Opponent, &spelling);
        }
        let root = unit.or(sense.map(|it| it.name)).unwrap_or(lexicon::stem(&spelling));
        let id = Digest::of(&format!("{}{root}", if is_denied { "not " } else { "" }));
        let range = token.range();
        self.reading.words.push(Word { id, spelling, sense, is_denied, is_minor, range });
    }

    /// The `No.` of a table's heading is none.
    fn is_negation(&self, token: Token<'_>, spelling: &str) -> bool {
        let after = self.line[token.range().end..].strip_prefix('.');
        let is_abbreviation = spelling == "no" && after.is_some_and(|rest| !rest.is_empty());
        lexicon::is(Class::Negation, spelling) && !is_abbreviation
    }

    /// A negation reaches no further than its clause.
    fn end_clause_before(&mut self, token: Token<'_>) {
        let line = self.line;
        let ended =
            self.negation.take_if(|end| line[*end..token.at].contains([',', '.', '!', ';']));
        self.reading.is_negative |= ended.is_some();
    }

    /// `not valid` is `invalid`, and `the computer wins` is `you lose`.
    fn turn(&mut self, sense: &mut Sense, is_denied: &mut bool) {
        if *is_denied && let Some(opposite) = sense.opposite.filter(|_| sense.is_verdict) {
            *sense = Sense { name: opposite, opposite: Some(sense.name), ..*sense };
            *is_denied = false;
        }
        if self.has_opponent && ["win", "lose"].contains(&sense.name) {
            sense.name = if sense.name == "win" { "lose" } else { "win" };
            if let Some(opponent) =
                self.reading.words.iter_mut().rfind(|word| word.is(Class::Opponent))
            {
                opponent.is_minor = true;
            }
        }
    }
}
