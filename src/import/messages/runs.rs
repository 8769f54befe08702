//! Splits a file of messages into its runs.

use std::{io::BufRead, mem, path::Path};

use super::{Stream, lines, stream::AtLine, wire::Envelope};
use crate::{problem::Result, store::Spool};

/// Reads a file, which may hold one run after another.
pub fn read(path: &Path, reader: impl BufRead + Send, spool: &Spool) -> Result<Vec<Stream>> {
    let mut splitter = Splitter {
        path,
        spool,
        finished: Vec::new(),
        current: Stream::new(path),
        undecided: Vec::new(),
    };
    let last_line = lines::read(path, reader, |line, envelope| splitter.add(line, envelope))?;

    splitter.add_undecided()?;
    splitter.finish_run(last_line)?;
    Ok(splitter.finished)
}

struct Splitter<'a> {
    path: &'a Path,
    spool: &'a Spool,
    finished: Vec<Stream>,
    current: Stream,
    /// What follows the end of a run is part of it after all, unless another run turns out to have begun.
    undecided: Vec<AtLine<Envelope>>,
}

impl Splitter<'_> {
    fn add(&mut self, line: usize, message: Envelope) -> Result {
        if self.current.run_finished.is_none() {
            return self.current.add(line, message, self.spool);
        }

        let is_of_next_run = self.current.has_had_its_only(&message);
        self.undecided.push(AtLine { line, message });
        if is_of_next_run {
            self.finish_run(line)?;
            self.add_undecided()?;
        }
        Ok(())
    }

    fn add_undecided(&mut self) -> Result {
        for AtLine { line, message } in self.undecided.drain(..) {
            self.current.add(line, message, self.spool)?;
        }
        Ok(())
    }

    fn finish_run(&mut self, last_line: usize) -> Result {
        let stream = mem::replace(&mut self.current, Stream::new(self.path));
        self.finished.push(stream.finish(last_line)?);
        Ok(())
    }
}
