//! Prints so that users' text cannot steer a terminal or a CI runner.

use std::{
    collections::HashMap,
    io::{self, Write},
};

use console::{Style, StyledObject};

use super::github;
use crate::{problem::Problem, text};

#[derive(Clone, Copy)]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    fn word(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }

    fn label(self) -> StyledObject<&'static str> {
        let colour = match self {
            Self::Error => Style::new().red(),
            Self::Warning => Style::new().yellow(),
        };
        colour.bold().for_stderr().apply_to(self.word())
    }

    /// A longer list ends with a count, so that the verdict stays in sight.
    fn most_printed(self) -> usize {
        match self {
            Self::Error => 500,
            Self::Warning => 50,
        }
    }
}

/// The text without control characters, and without anything that a CI runner would obey.
pub fn harmless(text: &str) -> String {
    github::without_commands(&text::visible(text))
}

/// A closed pipe is no reason to lose the exit code, so failed writes are ignored.
pub fn styled(style: &Style, text: &str) {
    _ = writeln!(io::stdout().lock(), "{}", style.apply_to(harmless(text)));
}

pub fn say(text: &str) {
    styled(&Style::new(), text);
}

pub fn bold(text: &str) {
    styled(&Style::new().bold(), text);
}

pub fn verdict(is_good: bool, text: &str) {
    let colour = if is_good {
        Style::new().green()
    } else {
        Style::new().red()
    };
    styled(&colour.bold(), text);
}

/// Prints a line about the run, and not about its result, to standard error.
pub fn aside(text: &str) {
    _ = writeln!(io::stderr().lock(), "{}", harmless(text));
}

pub fn problems(severity: Severity, problems: &[Problem]) {
    let label = severity.label();
    let most = severity.most_printed();
    for problem in problems.iter().take(most) {
        let text = harmless(&problem.to_string());
        _ = writeln!(io::stderr().lock(), "{label}: {text}");
    }
    if problems.len() > most {
        let noun = format!("more {}", severity.word());
        let rest = text::counted(problems.len() - most, &noun);
        aside(&format!("… and {rest}"));
    }
}

/// Where many warnings differ only in their place, the first is printed with a count of the others.
pub fn warnings(warnings: &[Problem]) {
    const MOST_ALIKE: usize = 3;

    let mut counts: HashMap<(&str, &str), usize> = HashMap::new();
    for warning in warnings {
        *counts.entry((&warning.cause, &warning.help)).or_default() += 1;
    }

    let mut shown = Vec::new();
    for warning in warnings {
        let key = (warning.cause.as_str(), warning.help.as_str());
        let Some(&count) = counts.get(&key) else {
            continue;
        };
        let mut warning = warning.clone();
        if count > MOST_ALIKE {
            let others = text::counted(count - 1, "other place");
            warning.cause += &format!(" (and in {others})");
            counts.remove(&key);
        }
        shown.push(warning);
    }
    problems(Severity::Warning, &shown);
}

pub fn diff_line(line: &str) {
    let style = match line.as_bytes().first() {
        Some(b'+') => Style::new().green(),
        Some(b'-') => Style::new().red(),
        Some(b'@') => Style::new().cyan(),
        _ => Style::new(),
    };
    styled(&style, line);
}
