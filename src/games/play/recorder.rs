//! Keeps the file of `--record` up to date, so that it is whole however the game is left.

use std::path::PathBuf;

use super::{
    Failure,
    dialogue::{Output, is_yes},
    files::{Existing, write_atomically},
    terminal::{Input, Terminal},
};

pub struct Recorder {
    path: PathBuf,
    existing: Existing,
    written: String,
}

impl Recorder {
    /// Asks before it would replace a file.
    pub fn new(path: PathBuf, terminal: &Terminal) -> Result<Self, Failure> {
        let shown = path.display();
        let exists = path.symlink_metadata().is_ok();
        // Piped entries are meant for the game, so they are never taken as an answer.
        if exists
            && !(terminal.is_interactive()
                && agrees(terminal, &format!("{shown} exists. Replace it? [Y/N]"))?)
        {
            return Err(format!(
                "{shown}: the file exists, and was left alone. Give --record another name."
            )
            .into());
        }
        Ok(Self {
            path,
            existing: if exists {
                Existing::Replace
            } else {
                Existing::Keep
            },
            written: String::new(),
        })
    }

    pub fn write(&mut self, feature: String) -> Result<(), String> {
        if feature != self.written {
            write_atomically(&self.path, &feature, self.existing).map_err(|cause| {
                let path = self.path.display();
                format!("{path}: the recording cannot be written: {cause}. Check the folder and the free space.")
            })?;
            (self.existing, self.written) = (Existing::Replace, feature);
        }
        Ok(())
    }

    pub fn farewell(&self) -> Output {
        let path = self.path.display();
        Output::Line(format!(
            "The game is recorded in {path}. To see it as a book: rulebook build --features {path}"
        ))
    }
}

fn agrees(terminal: &Terminal, question: &str) -> Result<bool, Failure> {
    while let Input::Entry(entry) = terminal.ask(question, None)? {
        match is_yes(&entry) {
            Ok(answer) => return Ok(answer),
            Err(problem) => terminal.show(&Output::Problem(problem))?,
        }
    }
    Ok(false)
}
