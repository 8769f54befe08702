//! Keeps the file of `--record` up to date, so that it is whole however the game is left.

use std::path::{Path, PathBuf};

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
        let is_free = path.symlink_metadata().is_err();
        let existing = if is_free {
            Existing::Keep
        } else if agrees_to_replace(&path, terminal)? {
            Existing::Replace
        } else {
            let path = path.display();
            let message =
                format!("{path}: the file exists, and was left alone. Give --record another name.");
            return Err(message.into());
        };
        Ok(Self {
            path,
            existing,
            written: String::new(),
        })
    }

    pub fn write(&mut self, feature: String) -> Result<(), String> {
        if feature == self.written {
            return Ok(());
        }
        if let Err(cause) = write_atomically(&self.path, &feature, self.existing) {
            let path = self.path.display();
            return Err(format!(
                "{path}: the recording cannot be written: {cause}. \
                Check the folder and the free space."
            ));
        }
        // From here on, the file is ours.
        self.existing = Existing::Replace;
        self.written = feature;
        Ok(())
    }

    pub fn farewell(&self) -> Output {
        let path = self.path.display();
        Output::Line(format!(
            "The game is recorded in {path}. To see it as a book: rulebook build --features {path}"
        ))
    }
}

fn agrees_to_replace(path: &Path, terminal: &Terminal) -> Result<bool, Failure> {
    // Piped entries are meant for the game, so they are never taken as an answer.
    if !terminal.is_interactive() {
        return Ok(false);
    }

    let question = format!("{} exists. Replace it? [Y/N]", path.display());
    while let Input::Entry(entry) = terminal.ask(&question, None)? {
        match is_yes(&entry) {
            Ok(answer) => return Ok(answer),
            Err(problem) => terminal.show(&Output::Problem(problem))?,
        }
    }
    Ok(false)
}
