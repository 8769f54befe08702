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
    let place = failure.place();
    let title = &failure.cause;
    let mark = format!("✘ {place}: \"{title}\" failed here. The reason is below.");
    terminal::verdict(false, &mark);
}

/// Prints at most `most` of the failures, and then how the run went.
pub fn run_with(run: &Run, failures: &[Problem], most: usize) {
    // The failed scenarios come first, and the other failures have no logs.
    let mut logs = run.failure_logs();
    for failure in failures.iter().take(most) {
        failure_with_logs(failure, logs.next().unwrap_or_default());
    }
    if failures.len() > most {
        let rest = counted(failures.len() - most, "more failure");
        terminal::say(&format!("… and {rest}. junit.xml has them all.\n"));
    }
    notes(run);
}

fn failure_with_logs(failure: &Problem, logs: &[String]) {
    let text = failure.to_string();
    let (first_line, rest) = text.split_once('\n').unwrap_or((&text, ""));
    terminal::verdict(false, &format!("✘ {first_line}"));
    terminal::say(rest);
    for line in logs.iter().flat_map(|log| log.lines()) {
        terminal::styled(&Style::new().dim(), &format!("    {line}"));
    }
    terminal::say("");
}

fn notes(run: &Run) {
    let mut notes = run.notes().into_iter();
    let mut tally = notes.next().unwrap_or_default();
    if !run.faults().is_empty() {
        let faults = counted(run.faults().len(), "other problem");
        tally += &format!(" The run fails on {faults}.");
    }
    terminal::verdict(run.passed(), &tally);
    for note in notes {
        terminal::say(&note);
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
