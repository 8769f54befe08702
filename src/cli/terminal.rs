//! Prints so that users' text cannot steer a terminal or a CI runner.

use std::io::{self, Write};

use console::Style;

use super::github;
use crate::{problem::Problem, text};

/// A longer list ends with a count, so that the verdict stays in sight.
const MOST_PROBLEMS: usize = 500;

#[derive(Clone, Copy)]
pub enum Severity {
    Error,
    Warning,
}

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

/// A line about the run rather than its result.
pub fn aside(text: &str) {
    _ = writeln!(io::stderr().lock(), "{}", harmless(text));
}

pub fn problems(severity: Severity, problems: &[Problem]) {
    let (word, style, most) = match severity {
        Severity::Error => ("error", Style::new().red(), MOST_PROBLEMS),
        Severity::Warning => ("warning", Style::new().yellow(), MOST_PROBLEMS / 10),
    };
    for problem in problems.iter().take(most) {
        _ = writeln!(
            io::stderr().lock(),
            "{}: {}",
            style.clone().bold().for_stderr().apply_to(word),
            harmless(&problem.to_string())
        );
    }
    if problems.len() > most {
        aside(&format!(
            "… and {}",
            text::counted(problems.len() - most, &format!("more {word}"))
        ));
    }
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
