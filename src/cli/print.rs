//! Tells the terminal how a run and its comparison went.

use std::path::Path;

use console::Style;

use super::terminal;
use crate::{
    approval::{PageChange, Review, unified},
    driver::Run,
    model::OldAndNew,
    problem::Problem,
    report::screen,
    store::{MARKDOWN, Output},
    text::counted,
};

pub const MOST_FAILURES: usize = 100;
/// How many lines of changes leave room for the verdict on one screen.
pub const SCREEN: usize = 24;

pub fn run(run: &Run, failures: &[Problem]) {
    run_with(run, failures, MOST_FAILURES);
}

/// Marks the place of a failure among what the steps print.
pub fn failure_now(failure: &Problem) {
    terminal::verdict(
        false,
        &format!(
            "✘ {}: \"{}\" failed here. The reason is below.",
            failure.place(),
            failure.cause
        ),
    );
}

/// Prints at most `most` of the failures.
pub fn run_with(run: &Run, failures: &[Problem], most: usize) {
    let mut logs = run.failure_logs();
    for failure in failures.iter().take(most) {
        let text = failure.to_string();
        let (first, rest) = text.split_once('\n').unwrap_or((&text, ""));
        terminal::verdict(false, &format!("✘ {first}"));
        terminal::say(rest);
        for line in logs
            .next()
            .into_iter()
            .flatten()
            .flat_map(|log| log.lines())
        {
            terminal::styled(&Style::new().dim(), &format!("    {line}"));
        }
        terminal::say("");
    }
    if failures.len() > most {
        terminal::say(&format!(
            "… and {}. junit.xml has them all.\n",
            counted(failures.len() - most, "more failure")
        ));
    }
    let notes = run.notes();
    let others = if run.faults().is_empty() {
        String::new()
    } else {
        format!(
            " The run fails on {}.",
            counted(run.faults().len(), "other problem")
        )
    };
    terminal::verdict(run.passed(), &format!("{}{others}", notes[0]));
    for note in &notes[1..] {
        terminal::say(note);
    }
}

/// Tells the changes in about `lines` lines.
pub fn review(review: &Review, lines: usize) {
    for block in screen::blocks(review, lines) {
        terminal::bold(&format!("\n{}", block.heading));
        for line in &block.lines {
            terminal::say(line);
        }
    }
}

/// Prints at most `most` lines, and returns how many it did.
pub fn diff(change: &PageChange, approved: &Path, out: &Output, most: usize) -> usize {
    let file_names = OldAndNew {
        old: approved.join(&change.page),
        new: out.path(MARKDOWN).join(&change.page),
    };
    let diff = unified::diff(
        change,
        file_names.map(|path| path.display().to_string()),
        most,
    );
    for line in &diff.lines {
        terminal::diff_line(line);
    }
    if diff.is_cut {
        terminal::say("… the diff may go on; compare the two files for the rest.");
    }
    diff.lines.len()
}
