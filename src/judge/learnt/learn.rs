//! From cases and the reference's literals to a [`Lesson`], and to an account of it for their author.

use std::collections::{BTreeMap, BTreeSet};

use super::account::Learnt;
use super::item::{items, words};
use super::lesson::{Digest, Form, Lesson, Role};
use super::messages::{Literal, Messages, When};
use super::occurrences::{Occurrence, Occurrences};
use super::recurring::recurring;
use super::roles::{Output, Roles};
use super::run_on::{drop_prompts, open_prompt};
use super::scene::{Scene, Script};
use super::wanted::{self, Wanted};
use crate::dialogue::{Ending, Transcript};
use crate::judge::board::{self, Line, is_picture};
use crate::judge::facts::Fact;
use crate::judge::placeholders::example;

/// So many lines of an output show its forms well enough.
const MOST_LINES: usize = 1000;

/// A line that the manifest quotes, and what it is to be.
#[derive(Debug, Clone)]
pub struct Overruling {
    pub line: String,
    pub role: Role,
}

pub struct Learning {
    pub lesson: Lesson,
    /// In the order of their first sight.
    pub forms: Vec<Learnt>,
    /// The overrulings' lines that no case has.
    pub unmatched: Vec<String>,
    /// Whether the cases have fewer than two different outputs, and so teach little.
    pub is_thin: bool,
}

/// One exchange's stdout or stderr, or one file.
struct Text {
    case: usize,
    exchange: usize,
    is_on_screen: bool,
    text: String,
}

/// `literals` are empty if there is no source.
pub fn learn(
    cases: &[&Transcript],
    literals: Vec<Literal>,
    overrulings: &[Overruling],
    facts: &[Fact],
) -> Learning {
    let texts = texts_of(cases);
    let mut lines: Vec<_> = texts.iter().map(|text| board::lines(&text.text)).collect();
    let mut lesson = Lesson::default();
    let scripts: Vec<_> = cases.iter().map(|case| Script::of(case, &lesson)).collect();
    let scenes = scenes_of(&texts, &scripts);
    let has_source = !literals.is_empty();
    lesson.messages = if has_source {
        in_source(literals, &scenes)
    } else {
        without_source(&texts, &scenes, &lines)
    };
    let before_reads = texts.iter().zip(&scenes).filter(|(_, scene)| scene.next_prompt().is_some());
    lesson.prompts = before_reads.filter_map(|(text, _)| open_prompt(&text.text)).collect();
    lesson.prompts.retain(|prompt| {
        !lesson.messages.cover(prompt, &items(prompt)).contains(&Some(When::Conditional))
    });
    for lines in &mut lines {
        drop_prompts(lines, &lesson.prompts, &lesson.messages, usize::MAX);
    }
    lesson.marks = marks(&texts, &lines, cases.len());
    lesson.decorations = decorations(&lines, &lesson.marks);
    let openings = texts.iter().filter(|text| text.exchange == 0 && text.is_on_screen);
    lesson.opens_alike = openings.map(|text| &text.text).collect::<BTreeSet<_>>().len() == 1;

    lesson.namesakes = namesakes(&lines, &texts, &scenes, &lesson);
    let read: Vec<_> = lines
        .iter()
        .zip(&scenes)
        .map(|(lines, scene)| wanted::read(lines.clone(), &lesson, scene))
        .collect();
    let (forms, outputs) = by_form(&read, &texts, &scenes, cases);
    let traits: Vec<_> = forms.iter().map(|form| form.traits(has_source)).collect();
    let unseen = unseen_outcomes(&lesson.messages, &texts);
    let roles = Roles::new(&outputs, &traits, !unseen.is_empty());
    let mut learnt = Vec::new();
    for (index, form) in forms.iter().enumerate() {
        let overruled = overrulings.iter().rfind(|overruling| form.is_quoted_by(&overruling.line));
        let role = overruled.map_or_else(|| roles.of(index), |overruling| overruling.role);
        let is_surely_fixed = has_source || form.cases() > 1;
        let entry = Form {
            role,
            has_values: traits[index].has_values,
            is_prompt: roles.is_prompt[index],
            is_heading: roles.heads_rows(index),
            symbols: form.symbols(),
            is_transformed: role != Role::Wording && form.is_transformed(),
            allows_typos: is_surely_fixed && !forms.iter().any(|other| form.is_near(other)),
            places: BTreeSet::new(),
        };
        learnt.push(Learnt::new(form, &entry, overruled.is_some(), cases.len(), facts));
        lesson.forms.insert(Digest::of(&form.first().name), entry);
    }
    make_something_count(&mut lesson, &mut learnt, &forms);
    add_places(&mut lesson, cases, &texts, &forms);
    unseen.iter().for_each(|rival| _ = lesson.forms.entry(Digest::of(rival)).or_default());
    lesson.is_covered_by_facts = !facts.is_empty()
        && learnt.iter().all(|form| {
            form.role == Role::Wording || (form.is_matched_by_a_fact && !form.is_overruled)
        });

    let unmatched = overrulings
        .iter()
        .filter(|overruling| !forms.iter().any(|form| form.is_quoted_by(&overruling.line)));
    let outputs = texts.chunk_by(|first, second| first.case == second.case);
    let outputs: BTreeSet<String> =
        outputs.map(|texts| texts.iter().map(|text| &*text.text).collect()).collect();
    Learning {
        lesson,
        forms: learnt,
        unmatched: unmatched.map(|overruling| overruling.line.clone()).collect(),
        is_thin: outputs.len() < 2,
    }
}

fn texts_of(cases: &[&Transcript]) -> Vec<Text> {
    let mut texts = Vec::new();
    for (case, transcript) in cases.iter().enumerate() {
        let exchanges = transcript.exchanges.iter().enumerate();
        let on_screen = exchanges.clone().map(|(at, exchange)| (at, true, &exchange.stdout));
        let stderr = exchanges.map(|(at, exchange)| (at, false, &exchange.stderr));
        let files =
            transcript.files.iter().map(|(_, file)| (transcript.exchanges.len(), false, file));
        for (exchange, is_on_screen, template) in on_screen.chain(stderr).chain(files) {
            let text: String = example(template).split_inclusive('\n').take(MOST_LINES).collect();
            texts.extend((is_on_screen || !text.is_empty()).then_some(Text {
                case,
                exchange,
                is_on_screen,
                text,
            }));
        }
    }
    texts
}

fn scenes_of<'a>(texts: &[Text], scripts: &'a [Script]) -> Vec<Scene<'a>> {
    let scene = |text: &Text| match text.is_on_screen {
        true => scripts[text.case].on_screen(text.exchange),
        false => scripts[text.case].off_screen(text.exchange),
    };
    texts.iter().map(scene).collect()
}

/// A word that the source only compares with the input is a value when it is printed back.
fn in_source(mut literals: Vec<Literal>, scenes: &[Scene<'_>]) -> Messages {
    let is_typed = |text: &str| {
        scenes.iter().any(|scene| scene.is_last() && scene.has_typed_in_any_case(text))
    };
    literals.retain(|literal| literal.when != When::Unknown || !is_typed(literal.text.trim()));
    Messages::new(literals)
}

fn without_source(texts: &[Text], scenes: &[Scene<'_>], lines: &[Vec<Line<'_>>]) -> Messages {
    let mut all = Vec::new();
    for ((text, scene), lines) in texts.iter().zip(scenes).zip(lines) {
        all.extend(lines.iter().map(|line| (text.case, *scene, &*line.text)));
    }
    recurring(&all)
}

/// A mark that one case alone shows may be a hidden value.
fn marks(texts: &[Text], lines: &[Vec<Line<'_>>], cases: usize) -> BTreeSet<char> {
    let mut seen: BTreeMap<char, BTreeSet<usize>> = BTreeMap::new();
    for (text, lines) in texts.iter().zip(lines) {
        board::marks(lines)
            .into_iter()
            .for_each(|mark| _ = seen.entry(mark).or_default().insert(text.case));
    }
    seen.into_iter().filter(|(_, with)| with.len() >= cases.min(2)).map(|(mark, _)| mark).collect()
}

/// The lines of each picture that is the only one to stand between its neighbours. A drawing changes with
/// the input, so other pictures stand in its place.
fn decorations(outputs: &[Vec<Line<'_>>], marks: &BTreeSet<char>) -> BTreeSet<String> {
    let has_boards = marks.iter().any(|mark| mark.is_alphabetic());
    let mut between: BTreeMap<[String; 2], Vec<Vec<&str>>> = BTreeMap::new();
    for lines in outputs {
        let runs: Vec<_> = lines
            .chunk_by(|first, second| is_picture(&first.text) == is_picture(&second.text))
            .collect();
        let letters = |line: Option<&Line<'_>>| {
            line.map(|line| words(&items(&line.text)).concat() + ".").unwrap_or_default()
        };
        for (at, run) in runs.iter().enumerate().filter(|(_, run)| is_picture(&run[0].text)) {
            let above = letters(at.checked_sub(1).and_then(|before| runs[before].last()));
            let below = letters(runs.get(at + 1).and_then(|after| after.first()));
            between
                .entry([above, below])
                .or_default()
                .push(run.iter().map(|line| &*line.text).collect());
        }
    }
    let has_words = outputs.iter().flatten().any(|line| !is_picture(&line.text));
    let fixed = between.into_values().filter(|pictures| {
        let is_rule = pictures[0].len() == 1 || pictures.len() > 1;
        has_words && is_rule && pictures.iter().all(|picture| *picture == pictures[0])
    });
    let lines = fixed
        .flatten()
        .flatten()
        .filter(|line| !(has_boards && line.contains(|c| marks.contains(&c))));
    lines.map(str::to_owned).collect()
}

/// The words that come with values in one place, and with none in a prompt or in the first output.
fn namesakes(
    outputs: &[Vec<Line<'_>>],
    texts: &[Text],
    scenes: &[Scene<'_>],
    lesson: &Lesson,
) -> BTreeSet<Digest> {
    let (mut labels, mut framing) = (BTreeSet::new(), BTreeSet::new());
    for ((lines, text), scene) in outputs.iter().zip(texts).zip(scenes) {
        let read = wanted::read(lines.clone(), lesson, scene);
        for (index, line) in read.iter().enumerate().filter(|(_, line)| !line.letters.is_empty()) {
            if line.has_values() {
                labels.insert(Digest::of(&line.letters));
            } else if scene.next_prompt().is_some()
                && (text.exchange == 0 || index + 1 == read.len())
            {
                framing.insert(Digest::of(&line.letters));
            }
        }
    }
    &labels & &framing
}

fn by_form<'a>(
    read: &'a [Vec<Wanted<'a>>],
    texts: &[Text],
    scenes: &[Scene<'a>],
    cases: &[&Transcript],
) -> (Vec<Occurrences<'a>>, Vec<Output>) {
    let mut indexes = BTreeMap::new();
    let mut forms: Vec<Occurrences<'a>> = Vec::new();
    let mut outputs: Vec<Output> = Vec::new();
    for (index, ((lines, text), scene)) in read.iter().zip(texts).zip(scenes).enumerate() {
        let mut own = Vec::new();
        for line in lines {
            let form = *indexes.entry(&line.name).or_insert(forms.len());
            forms.resize_with(forms.len().max(form + 1), Occurrences::default);
            forms[form].0.push(Occurrence { line, text: index, case: text.case, scene: *scene });
            own.push(form);
        }
        let before = outputs.last().filter(|_| text.is_on_screen && text.exchange > 0);
        let is_end =
            text.is_on_screen && scene.is_last() && cases[text.case].ending != Ending::Stop;
        outputs.push(Output {
            forms: own,
            after: before.and_then(|before| before.forms.last().copied().or(before.after)),
            is_first: text.is_on_screen && text.exchange == 0,
            is_opening: scene.is_opening(),
            is_before_read: scene.next_prompt().is_some(),
            last_typed: scene.typed_lines().next().filter(|_| is_end).map(str::to_owned),
        });
    }
    (forms, outputs)
}

/// Where nothing varies, as with `Hello, world!`, the constant lines are the answer.
fn make_something_count(lesson: &mut Lesson, learnt: &mut [Learnt], forms: &[Occurrences<'_>]) {
    if learnt.iter().any(|form| form.role != Role::Wording) {
        return;
    }
    for (learnt, form) in learnt.iter_mut().zip(forms).filter(|(learnt, _)| !learnt.is_overruled) {
        let entry = lesson.forms.entry(Digest::of(&form.first().name)).or_default();
        if !entry.is_prompt {
            (entry.role, learnt.role) = (Role::Answer, Role::Answer);
        }
    }
}

/// Now that the prompts are known.
fn add_places(
    lesson: &mut Lesson,
    cases: &[&Transcript],
    texts: &[Text],
    forms: &[Occurrences<'_>],
) {
    let scripts: Vec<_> = cases.iter().map(|case| Script::of(case, lesson)).collect();
    let scenes = scenes_of(texts, &scripts);
    for form in forms {
        let entry = lesson.forms.entry(Digest::of(&form.first().name)).or_default();
        entry.places.extend(form.0.iter().map(|seen| scenes[seen.text].place()));
    }
}

/// The letters of each message that the source prints under a condition, and that no case shows.
fn unseen_outcomes(messages: &Messages, texts: &[Text]) -> Vec<String> {
    let shown = messages.within(&Vec::from_iter(texts.iter().map(|text| text.text.clone())));
    let shown: BTreeSet<_> = shown.iter().collect();
    let unseen =
        messages.iter().filter(|literal| literal.is_an_outcome() && !shown.contains(literal));
    unseen.map(|literal| words(&items(&literal.text)).concat()).collect()
}
