//! Tells the terminal how a run and its comparison went.

use std::path::Path;

use super::terminal;
use crate::{
    approval::{PageChange, Review, unified},
    driver::Run,
    problem::Problem,
    store::{MARKDOWN, Output},
    text::counted,
};

const MOST_FAILURES: usize = 100;
const MOST_GROUPS: usize = 30;
const MOST_IN_A_GROUP: usize = 10;

pub fn run(run: &Run, failures: &[Problem]) {
    for failure in failures.iter().take(MOST_FAILURES) {
        let text = failure.to_string();
        let (first, rest) = text.split_once('\n').unwrap_or((&text, ""));
        terminal::verdict(false, &format!("✘ {first}"));
        terminal::say(&format!("{rest}\n"));
    }
    if failures.len() > MOST_FAILURES {
        terminal::say(&format!(
            "… and {}. junit.xml has them all.\n",
            counted(failures.len() - MOST_FAILURES, "more failure")
        ));
    }
    let notes = run.notes();
    let others = if run.faults.is_empty() {
        String::new()
    } else {
        format!(" The run fails on {}.", counted(run.faults.len(), "other problem"))
    };
    terminal::verdict(run.passed(), &format!("{}{others}", notes[0]));
    for note in &notes[1..] {
        terminal::say(note);
    }
}

pub fn review(review: &Review) {
    for (kind, count, groups) in review.kinds() {
        terminal::bold(&format!("\n{} ({count})", kind.heading()));
        for group in groups.iter().take(MOST_GROUPS) {
            let first = &group[0].difference;
            terminal::say(&format!("  {}", first.sentence));
            for (label, detail) in &first.details {
                terminal::say(&format!("    {label}: {detail}"));
            }
            for change in group.iter().take(MOST_IN_A_GROUP) {
                terminal::say(&format!("    in {}", change.subject()));
                for remark in change.remarks(&group[0]) {
                    terminal::say(&format!("       {remark}"));
                }
            }
            if group.len() > MOST_IN_A_GROUP {
                terminal::say(&format!("    and {} more like it", group.len() - MOST_IN_A_GROUP));
            }
        }
        if groups.len() > MOST_GROUPS {
            terminal::say(&format!("  and {} more", groups[MOST_GROUPS..].iter().map(Vec::len).sum::<usize>()));
        }
    }
}

/// "2 pages are", if any of these changed only in their format.
pub fn in_format_1(upgrades: &[PageChange]) -> Option<String> {
    match upgrades.iter().filter(|page| page.old.is_some()).count() {
        0 => None,
        1 => Some("1 approved page is".into()),
        count => Some(format!("{count} approved pages are")),
    }
}

/// Prints at most `most` lines, and returns how many it did.
pub fn diff(change: &PageChange, approved: &Path, out: &Output, most: usize) -> usize {
    let (old, new) = (approved.join(&change.page), out.path(MARKDOWN).join(&change.page));
    let (lines, is_cut) = unified::diff(change, &old.display().to_string(), &new.display().to_string(), most);
    for line in &lines {
        terminal::diff_line(line);
    }
    if is_cut {
        terminal::say("… the diff may go on; compare the two files for the rest.");
    }
    lines.len()
}
