//! `summary.md`: the review as a pull-request comment.

use std::fmt::Write;

use crate::{
    approval::{Change, Kind, Review},
    page::escape::escaped,
    problem::Problem,
    store::ours::SUMMARY_MARK,
    text::{counted, shortened},
};

/// GitHub takes 65,536 characters. Counting bytes is safe, and the rest is room for a workflow's own lines.
const BUDGET: usize = 64_000;
const MOST_FAILURES: usize = 15;

pub struct Summary<'a> {
    pub headline: &'a str,
    /// Plain sentences about the run.
    pub notes: &'a [String],
    pub failures: &'a [Problem],
    pub review: Option<&'a Review<'a>>,
}

impl Summary<'_> {
    pub fn markdown(&self) -> String {
        let mut head = format!("{SUMMARY_MARK}{}\n", text(self.headline));
        for note in self.notes {
            _ = writeln!(head, "\n{}", text(&shortened(note, 400)));
        }
        let kinds: Vec<_> = self.review.iter().flat_map(|review| review.kinds()).collect();
        let failures = self.failure_list();
        let room = BUDGET - head.len().min(BUDGET / 8) - failures.len();
        // Shorter lists for every group are more use than full lists for a few.
        let attempts = [usize::MAX, 100, 20, 5, 1].into_iter().map(|most| changes(&kinds, most, room));
        let mut body = String::new();
        for (attempt, has_every_group) in attempts {
            body = attempt;
            if has_every_group {
                break;
            }
        }
        // Behaviour leads, even before the failures that it caused.
        let has_behaviour = kinds.first().is_some_and(|(kind, ..)| *kind == Kind::Behaviour);
        if has_behaviour { head + &body + &failures } else { head + &failures + &body }
    }

    fn failure_list(&self) -> String {
        let mut out = String::new();
        let mut shown = 0;
        for problem in self.failures.iter().take(MOST_FAILURES) {
            let place = if problem.file.is_empty() { String::new() } else { format!("{}: ", problem.place()) };
            let item =
                format!("- ❌ {}\n", text(&shortened(&format!("{place}{}\n{}", problem.cause, problem.help), 600)));
            if out.len() + item.len() < BUDGET / 4 {
                (out, shown) = (out + &item, shown + 1);
            }
        }
        if self.failures.len() > shown {
            _ = writeln!(
                out,
                "- *{} left out here; the run's log and junit.xml have more.*",
                counted(self.failures.len() - shown, "more failure")
            );
        }
        if out.is_empty() { out } else { format!("\n### Failures ({})\n\n{out}", self.failures.len()) }
    }
}

/// Lists up to `most` scenarios of each group. Also says whether every group had room.
fn changes(kinds: &[(Kind, usize, &[Vec<Change>])], most: usize, room: usize) -> (String, bool) {
    const ROOM_FOR_A_KIND: usize = 200;
    let (mut out, mut has_every_group) = (String::new(), true);
    for (position, (kind, count, groups)) in kinds.iter().enumerate() {
        _ = writeln!(out, "\n### {} ({count})", kind.heading());
        let limit = room - ROOM_FOR_A_KIND * (kinds.len() - position + 1);
        let mut told = 0;
        for changes in *groups {
            let Some(block) = group(changes, most, limit.saturating_sub(out.len())) else { break };
            (out, told) = (out + &block, told + changes.len());
        }
        if told < *count {
            has_every_group = false;
            _ = writeln!(
                out,
                "\n*{} left out, to fit a comment. See review.html.*",
                counted(count - told, "more change")
            );
        }
    }
    (out, has_every_group)
}

/// `None` if it does not fit in `room`.
fn group(changes: &[Change], most: usize, room: usize) -> Option<String> {
    let first = &changes[0].difference;
    let mut out = String::from("\n");
    if !changes[0].needs_no_sentence() {
        _ = writeln!(out, "**{}**\n", text(&first.sentence));
    }
    for (index, change) in changes.iter().take(most).enumerate() {
        _ = write!(out, "- {}", item_text(&change.subject()));
        for remark in change.remarks(&changes[0]) {
            _ = write!(out, "<br>{}", text(remark));
        }
        out.push('\n');
        for (label, detail) in first.details.iter().filter(|_| index == 0) {
            _ = writeln!(out, "  - {label}: {}", text(detail));
        }
        if out.len() > room {
            return None;
        }
    }
    if changes.len() > most {
        _ = writeln!(out, "- *{} more like this left out. See review.html.*", changes.len() - most);
    }
    (out.len() <= room).then_some(out)
}

/// Escaped, and unable to mention a person or an issue on GitHub.
fn text(words: &str) -> String {
    escaped(words).replace('#', "#&#8203;").replace('@', "@&#8203;")
}

/// At the start of a list item, text could also open a quote or another list.
fn item_text(words: &str) -> String {
    let rest = words.trim_start_matches(|c: char| c.is_ascii_digit());
    let could_open_a_block = rest.starts_with(['>', '-', '+', '.', ')']);
    format!("{}{}", if could_open_a_block { "&#8203;" } else { "" }, text(words))
}
