//! Puts into words how a suite's command ended.

use std::{path::Path, process::Command};

use super::follow::Ending;
use crate::problem::{Error, Problem};

/// The codes with which shells say that they could not start a program.
const CANNOT_START_CODES: [i32; 3] = [126, 127, 9009];

/// The command as a user would type it.
pub fn short_form_of(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_name();
    let words = program.into_iter().chain(command.get_args());
    let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
    words.join(" ")
}

pub fn cannot_start(command_line: &str, reason: &str) -> Problem {
    let cause = format!("`{command_line}` cannot be started");
    let next_step = "Install what it needs, or correct `command` or `runner` in the settings.";
    Problem::new(cause, format!("{reason}\n{next_step}").trim_start())
}

/// How the suite's command ended.
pub struct Exit {
    pub command_line: String,
    pub ending: Ending,
}

impl Exit {
    pub fn is_success(&self) -> bool {
        self.ending.status.success()
    }

    /// Adds to the reasons why there are no results to judge.
    pub fn explaining(&self, mut error: Error) -> Error {
        let code = self.ending.status.code();
        if code.is_some_and(|code| CANNOT_START_CODES.contains(&code)) {
            return cannot_start(&self.command_line, &self.ending.last_output).into();
        }
        if !self.is_success() {
            error
                .0
                .insert(0, Problem::new(self.failure(), self.last_output()));
        }
        error
    }

    pub fn as_fault(&self) -> Problem {
        let cause = format!("{}, though its results show no failure", self.failure());
        Problem::new(cause, self.last_output())
    }

    fn failure(&self) -> String {
        let command_line = &self.command_line;
        match self.ending.status.code() {
            Some(code) => format!("`{command_line}` failed with exit code {code}"),
            None => format!("`{command_line}` was ended by {}", self.ending.status),
        }
    }

    fn last_output(&self) -> String {
        match self.ending.last_output.as_str() {
            "" => "It printed nothing.".into(),
            lines => format!("Its output ended with:\n{lines}"),
        }
    }
}
