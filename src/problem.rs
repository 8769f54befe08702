//! Says what is wrong, where it is, and what to do next.

use std::{fmt, io, path::Path};

use crate::text;

/// How many characters of a line are quoted.
const LONGEST_QUOTE: usize = 160;

/// One error or warning, as the user reads it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    /// The file that is at fault. It is empty if none is.
    pub file: String,
    /// The line that is at fault. It is 0 if no one line is.
    pub line: usize,
    pub cause: String,
    pub quote: Option<QuotedLine>,
    /// What the user should do next.
    pub help: String,
}

/// A line of the file, shown under a problem's cause.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct QuotedLine {
    pub number: usize,
    pub text: String,
}

impl Problem {
    pub fn new(cause: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            help: help.into(),
            ..Self::default()
        }
    }

    pub fn at(self, file: impl fmt::Display, line: usize) -> Self {
        Self {
            file: file.to_string(),
            line,
            ..self
        }
    }

    pub fn quoting(self, line: usize, source: &str) -> Self {
        let quote = QuotedLine {
            number: line,
            text: text::shortened(source.trim(), LONGEST_QUOTE).into_owned(),
        };
        Self {
            quote: Some(quote),
            ..self
        }
    }

    /// The problem that `action`, a verb such as "read", failed on `path`.
    pub fn io(path: &Path, action: &str, error: &io::Error) -> Self {
        let help = match error.kind() {
            io::ErrorKind::NotFound => "Check the path.",
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
                "Check its permissions."
            }
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                "Free some space and run again."
            }
            _ => "Check that the path is what it should be, and run again.",
        };
        Self::new(format!("cannot {action}: {error}"), help).at(path.display(), 0)
    }

    /// `path:line`, or as much of it as is known.
    pub fn place(&self) -> String {
        if self.line == 0 {
            self.file.clone()
        } else {
            format!("{}:{}", self.file, self.line)
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.file.is_empty() {
            write!(out, "{}: ", self.place())?;
        }
        out.write_str(&self.cause.replace('\n', "\n    "))?;
        if let Some(quote) = &self.quote {
            write!(out, "\n    {} | {}", quote.number, quote.text)?;
        }
        for line in self.help.lines() {
            write!(out, "\n    {line}")?;
        }
        Ok(())
    }
}

/// The run could not be made. This is exit code 2.
#[derive(Debug)]
pub struct Error(pub Vec<Problem>);

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let problems: Vec<String> = self.0.iter().map(Problem::to_string).collect();
        out.write_str(&problems.join("\n"))
    }
}

impl std::error::Error for Error {}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Makes an I/O error name its path.
pub trait AtPath<T> {
    fn at_path(self, path: &Path, action: &str) -> Result<T>;
}

impl<T> AtPath<T> for io::Result<T> {
    fn at_path(self, path: &Path, action: &str) -> Result<T> {
        self.map_err(|error| Problem::io(path, action, &error).into())
    }
}

/// Everything found while reading, so that it can be reported at once.
#[derive(Debug, Default)]
pub struct Findings {
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

impl Findings {
    pub fn absorb(&mut self, other: Self) {
        self.errors.extend(other.errors);
        self.warnings.extend(other.warnings);
    }

    /// Gives the warnings, or fails with the errors if there are any. Both come in a stable order.
    pub fn into_warnings(mut self) -> Result<Vec<Problem>> {
        for problems in [&mut self.errors, &mut self.warnings] {
            problems.sort();
            problems.dedup();
        }
        if self.errors.is_empty() {
            Ok(self.warnings)
        } else {
            Err(Error(self.errors))
        }
    }
}
