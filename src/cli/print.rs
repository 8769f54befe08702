//! Tells the terminal how a run and its comparison went.

use std::path::Path;

use console::Style;

use super::terminal;
use crate::{
    approval::{Change, PageChange, Review, unified},
    driver::Run,
    problem::Problem,
    store::{MARKDOWN, Output},
    text::counted,
};

pub const MOST_FAILURES: usize = 100;
/// How many lines of changes leave room for the verdict on one screen.
pub const SCREEN: usize = 24;

/// How much is told of a group of changes.
#[derive(Clone, Copy)]
struct Detail {
    /// Of each change.
    findings: usize,
    members: usize,
}

/// The fullest first.
const DETAILS: [Detail; 5] = [
    Detail {
        findings: 50,
        members: 10,
    },
    Detail {
        findings: 12,
        members: 3,
    },
    Detail {
        findings: 12,
        members: 1,
    },
    Detail {
        findings: 6,
        members: 1,
    },
    Detail {
        findings: 3,
        members: 1,
    },
];
const LEAST_DETAIL: Detail = Detail {
    findings: 2,
    members: 1,
};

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

/// Tells the changes in about `lines` lines. Every kind is counted, and so is whatever has no room.
pub fn review(review: &Review, lines: usize) {
    // Every group is worth more than a long account of one.
    let fits = |detail: &Detail| {
        review
            .groups
            .iter()
            .take(lines)
            .map(|group| group_lines(group, *detail).len())
            .sum::<usize>()
            <= lines
    };
    let detail = DETAILS.into_iter().find(fits).unwrap_or(LEAST_DETAIL);
    let mut room = lines;
    for (kind, count, groups) in review.kinds() {
        terminal::bold(&format!("\n{} ({count})", kind.heading()));
        let mut told = 0;
        for group in groups {
            let text = group_lines(group, detail);
            let Some(left) = room.checked_sub(text.len()) else {
                break;
            };
            for line in &text {
                terminal::say(line);
            }
            (room, told) = (left, told + group.len());
        }
        if told > 0 && told < count {
            terminal::say(&format!(
                "  … and {} more, which review.html tells.",
                count - told
            ));
        }
    }
}

fn group_lines(group: &[Change], Detail { findings, members }: Detail) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, change) in group.iter().take(members).enumerate() {
        if !change.needs_no_sentence() && (index == 0 || !change.repeats(&group[index - 1])) {
            let (told, rest) = change.told(findings);
            lines.extend(
                told.iter()
                    .map(ToString::to_string)
                    .chain(rest)
                    .map(|sentence| format!("  {sentence}")),
            );
        }
        lines.push(format!(
            "    {}{}",
            if change.needs_no_sentence() {
                ""
            } else {
                "in "
            },
            change.subject()
        ));
    }
    if let (Some(last), more @ 1..) = (lines.last_mut(), group.len().saturating_sub(members)) {
        *last += &format!(
            ", and {more} more{}",
            if group[0].needs_no_sentence() {
                ""
            } else {
                " like it"
            }
        );
    }
    lines
}

/// Prints at most `most` lines, and returns how many it did.
pub fn diff(change: &PageChange, approved: &Path, out: &Output, most: usize) -> usize {
    let (old, new) = (
        approved.join(&change.page),
        out.path(MARKDOWN).join(&change.page),
    );
    let (lines, is_cut) = unified::diff(
        change,
        &old.display().to_string(),
        &new.display().to_string(),
        most,
    );
    for line in &lines {
        terminal::diff_line(line);
    }
    if is_cut {
        terminal::say("… the diff may go on; compare the two files for the rest.");
    }
    lines.len()
}
