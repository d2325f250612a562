//! The player of a case that is being recorded: a person, or input that was written beforehand.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use crate::dialogue::{Exchange, Input, Start};
use crate::error::{Error, Result};
use crate::run::Player;
use crate::sys::{LONGEST_LINE, can_type};
use crate::text::without_bom;

/// Someone who is using the reference.
pub trait Person {
    fn show(&self, output: &[u8]);

    /// The next line, or `None` for Ctrl-D.
    fn type_line(&self) -> Result<Option<Vec<u8>>>;
}

pub enum Keyboard<'a> {
    Live(&'a dyn Person),
    /// Lines to type, one at each request.
    Script(Vec<u8>),
    /// For a pipe.
    Piped(Arc<Vec<u8>>),
}

/// More lines than this are bulk input, and not a dialogue.
const MOST_TYPED: usize = 5000;

pub struct Typist<'a> {
    start: Arc<Start>,
    person: Option<&'a dyn Person>,
    /// What has been typed, and for a script what will be.
    pub inputs: RefCell<Vec<Input>>,
    /// Whether to end the input once the lines have run out.
    pub ends_input: bool,
    /// How much of stdout and of stderr the person has seen.
    shown: [Cell<usize>; 2],
}

impl<'a> Typist<'a> {
    /// A script that no terminal could type is piped.
    pub fn new(keyboard: &Keyboard<'a>, mut start: Start, ends_input: bool) -> Self {
        let mut person = None;
        let mut inputs = Vec::new();
        match keyboard {
            Keyboard::Live(someone) => person = Some(*someone),
            Keyboard::Piped(input) => start.piped = Some(Arc::clone(input)),
            Keyboard::Script(text) => match lines(text) {
                Some(lines) => inputs = lines,
                None => start.piped = Some(text.clone().into()),
            },
        }
        Self {
            start: start.into(),
            person,
            inputs: inputs.into(),
            ends_input,
            shown: Default::default(),
        }
    }

    /// Shows a person what they have not yet seen.
    pub fn catch_up(&self, dialogue: &[Exchange<Vec<u8>>]) {
        const MOST_AT_ONCE: usize = 20_000;
        let Some(person) = self.person else { return };
        let stdout: Vec<u8> =
            dialogue.iter().flat_map(|exchange| &exchange.stdout).copied().collect();
        let stderr: Vec<u8> =
            dialogue.iter().flat_map(|exchange| &exchange.stderr).copied().collect();
        for (all, shown) in [stderr, stdout].iter().zip(&self.shown) {
            let new = all.get(shown.replace(all.len())..).unwrap_or_default();
            person.show(&new[..new.len().min(MOST_AT_ONCE)]);
        }
    }

    /// From now on it repeats what was typed, and stops where that ends.
    pub fn repeat_without_end(&mut self) {
        (self.person, self.ends_input) = (None, false);
        self.inputs.get_mut().pop_if(|last| *last == Input::End);
    }
}

/// A person ends each line with Enter, whatever system saved the file.
fn lines(text: &[u8]) -> Option<Vec<Input>> {
    let text = without_bom(text);
    let lines = text.split_inclusive(|&byte| byte == b'\n').take(MOST_TYPED + 1).map(|line| {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        can_type(line).then(|| Input::Line(line.to_vec()))
    });
    lines.collect::<Option<Vec<_>>>().filter(|lines| lines.len() <= MOST_TYPED)
}

impl Player for Typist<'_> {
    fn start(&self) -> Arc<Start> {
        Arc::clone(&self.start)
    }

    fn reply(&self, so_far: &[Exchange<Vec<u8>>]) -> Result<Option<Input>> {
        self.catch_up(so_far);
        let mut inputs = self.inputs.borrow_mut();
        let index = so_far.len() - 1;
        if let Some(person) = self.person.filter(|_| index == inputs.len()) {
            let line = person.type_line()?;
            if !line.as_deref().is_none_or(can_type) {
                return Err(Error::input(format!("a typed line may hold {LONGEST_LINE} bytes"))
                    .help("give the input with --pipe"));
            }
            inputs.push(line.map_or(Input::End, Input::Line));
        }
        Ok(Some(inputs.get(index).cloned().unwrap_or(Input::End))
            .filter(|input| self.ends_input || *input != Input::End))
    }

    fn output_size(&self) -> usize {
        if self.start.piped.is_some() { 50_000_000 } else { 2_000_000 }
    }

    fn files(&self) -> Option<Vec<(&str, usize)>> {
        None
    }
}
