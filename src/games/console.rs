//! Where a game prints and reads.

use std::cell::Cell;
use std::io::{self, BufRead, Read, Write};
use std::rc::Rc;

use crate::dialogue::Input;
use crate::text::decode;

pub trait Console {
    fn print(&mut self, text: &str) -> io::Result<()>;

    /// The next line that is not blank, trimmed. The end of input is `UnexpectedEof`.
    fn read_line(&mut self) -> io::Result<String>;

    /// Asks until the answer is Y or N.
    fn wants_another_game(&mut self) -> io::Result<bool> {
        loop {
            self.print("Would you like to play again (Y/N): ")?;
            match self.read_line()?.as_str() {
                "Y" | "y" => return Ok(true),
                "N" | "n" => return Ok(false),
                _ => {}
            }
        }
    }
}

pub struct Keyboard<In, Out> {
    input: In,
    output: Out,
}

impl<In, Out> Keyboard<In, Out> {
    pub fn new(input: In, output: Out) -> Self {
        Self { input, output }
    }
}

const LONGEST_LINE: usize = 16_000_000;

impl<In: BufRead, Out: Write> Console for Keyboard<In, Out> {
    fn print(&mut self, text: &str) -> io::Result<()> {
        self.output.write_all(text.as_bytes())?;
        self.output.flush()
    }

    fn read_line(&mut self) -> io::Result<String> {
        loop {
            let mut line = Vec::new();
            match self.input.by_ref().take(LONGEST_LINE as u64).read_until(b'\n', &mut line)? {
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                LONGEST_LINE => {
                    let why = format!("a line of input is over the limit of {LONGEST_LINE} bytes");
                    return Err(io::Error::new(io::ErrorKind::InvalidInput, why));
                }
                _ if line.trim_ascii().is_empty() => {}
                _ => return Ok(String::from_utf8_lossy(line.trim_ascii()).into_owned()),
            }
        }
    }
}

/// Gives a game the lines that were typed to another program, and keeps its output by exchange.
pub struct Retold<Inputs> {
    inputs: Inputs,
    /// The index of the exchange that it has reached.
    pub now: Rc<Cell<usize>>,
    pub output: Vec<String>,
}

impl<Inputs> Retold<Inputs> {
    pub fn new(inputs: Inputs) -> Self {
        Self { inputs, now: Rc::default(), output: vec![String::new()] }
    }
}

impl<'a, Inputs: Iterator<Item = &'a Input>> Console for Retold<Inputs> {
    fn print(&mut self, text: &str) -> io::Result<()> {
        self.output[self.now.get()] += text;
        Ok(())
    }

    fn read_line(&mut self) -> io::Result<String> {
        let Some(Input::Line(line)) = self.inputs.next() else {
            return Err(io::ErrorKind::UnexpectedEof.into());
        };
        self.now.set(self.now.get() + 1);
        self.output.push(String::new());
        Ok(decode(line).into())
    }
}
