//! What a program's stdin, stdout and stderr are joined to: a terminal, or plain pipes.

use std::cell::Cell;
use std::io::{self, PipeWriter, Write};
use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use rustix::fs::{OFlags, fcntl_setfl};

use super::Job;
use super::streams::Streams;
use super::terminal::Terminal;
use crate::dialogue::Stderr;

/// The harness's ends.
pub struct Ends {
    /// `None` if the program has pipes.
    pub terminal: Option<Terminal>,
    pub streams: Streams,
    /// How much piped input has been handed over.
    pub fed: Arc<AtomicUsize>,
}

/// Also gives the program's ends: its stdin, stdout and stderr.
pub fn open(
    job: &Job<'_>,
    spare_terminal: &Cell<Option<Terminal>>,
) -> io::Result<(Ends, [OwnedFd; 3])> {
    let fed = Arc::default();
    let (terminal, stdin, (from_stdout, stdout)) = match &job.piped {
        Some(input) => {
            let (reader, writer) = io::pipe()?;
            start_feeding(writer, Arc::clone(input), Arc::clone(&fed))?;
            (None, reader.into(), output_pipe()?)
        }
        None => {
            let terminal = spare_terminal.take().map_or_else(Terminal::open, Ok)?;
            let stdin = terminal.device().try_clone_to_owned()?;
            let stdout = (terminal.keyboard().try_clone_to_owned()?, terminal.open_screen()?);
            (Some(terminal), stdin, stdout)
        }
    };
    let (from_stderr, stderr) = match job.stderr {
        Stderr::Merged => (None, stdout.try_clone()?),
        _ => output_pipe().map(|(reader, writer)| (Some(reader), writer))?,
    };
    let streams = Streams::new(from_stdout, from_stderr, job.stderr, job.limits.output);
    Ok((Ends { terminal, streams, fed }, [stdin, stdout, stderr]))
}

/// A pipe whose reader does not block.
fn output_pipe() -> io::Result<(OwnedFd, OwnedFd)> {
    let (reader, writer) = io::pipe()?;
    fcntl_setfl(&reader, OFlags::NONBLOCK)?;
    Ok((reader.into(), writer.into()))
}

fn start_feeding(pipe: PipeWriter, input: Arc<Vec<u8>>, fed: Arc<AtomicUsize>) -> io::Result<()> {
    thread::Builder::new().spawn(move || feed(pipe, &input, &fed)).map(drop)
}

/// Ends with the input, or when the program has gone and the pipe breaks.
fn feed(mut pipe: PipeWriter, input: &[u8], fed: &AtomicUsize) {
    for chunk in input.chunks(16 * 1024) {
        if pipe.write_all(chunk).is_err() {
            return;
        }
        fed.fetch_add(chunk.len(), Ordering::Relaxed);
    }
}
