//! `summary.md`: the review as a pull-request comment.

use std::fmt::Write;

use crate::{
    approval::{Change, Finding, Kind, Review},
    page::escape::{self, escaped},
    problem::Problem,
    store::ours::SUMMARY_MARK,
    text::{counted, shortened},
};

/// GitHub takes 65,536 characters. Counting bytes is safe, and the rest is room for a workflow's own lines.
const BUDGET: usize = 64_000;
const MOST_FAILURES: usize = 15;
/// A longer list of scenarios is folded.
const MOST_UNFOLDED: usize = 5;

/// How much of each group is told.
#[derive(Clone, Copy)]
struct Most {
    /// Scenarios of which the group's sentences say all.
    repeats: usize,
    /// Scenarios with sentences of their own.
    others: usize,
    findings: usize,
}

/// As room runs out, repeats go first, and whole groups last.
#[rustfmt::skip]
const ATTEMPTS: [(usize, usize, usize); 12] = [
    (2000, 2000, 100), (100, 2000, 100), (3, 2000, 100), (3, 400, 100), (3, 200, 100), (3, 100, 100),
    (3, 20, 100), (0, 3, 100), (0, 0, 100), (0, 0, 20), (0, 0, 5), (0, 0, 2),
];

pub struct Summary<'a> {
    pub headline: &'a str,
    /// Plain sentences about the run.
    pub notes: &'a [String],
    pub failures: &'a [Problem],
    pub review: Option<&'a Review<'a>>,
}

impl Summary<'_> {
    pub fn markdown(&self) -> String {
        let mut head = format!("{SUMMARY_MARK}{}\n", escaped(self.headline));
        for note in self.notes {
            _ = writeln!(head, "\n{}", escaped(&shortened(note, 400)));
        }
        let kinds: Vec<_> = self
            .review
            .iter()
            .flat_map(|review| review.kinds())
            .collect();
        let failures = self.failure_list();
        let room = BUDGET - head.len().min(BUDGET / 8) - failures.len();
        let attempts = ATTEMPTS.into_iter().map(|(repeats, others, findings)| {
            changes(
                &kinds,
                Most {
                    repeats,
                    others,
                    findings,
                },
                room,
            )
        });
        let mut body = String::new();
        for (attempt, has_every_group) in attempts {
            body = attempt;
            if has_every_group {
                break;
            }
        }
        // Behaviour leads, even before the failures that it caused.
        let has_behaviour = kinds
            .first()
            .is_some_and(|(kind, ..)| *kind == Kind::Behaviour);
        if has_behaviour {
            head + &body + &failures
        } else {
            head + &failures + &body
        }
    }

    fn failure_list(&self) -> String {
        let mut out = String::new();
        let mut shown = 0;
        for problem in self.failures.iter().take(MOST_FAILURES) {
            let place = if problem.file.is_empty() {
                String::new()
            } else {
                format!("{}: ", problem.place())
            };
            let item = format!(
                "- ❌ {}\n",
                escaped(&shortened(
                    &format!("{place}{}\n{}", problem.cause, problem.help),
                    600
                ))
            );
            if out.len() + item.len() < BUDGET / 4 {
                out += &item;
                shown += 1;
            }
        }
        if self.failures.len() > shown {
            _ = writeln!(
                out,
                "- *{} left out here; the run's log and junit.xml have more.*",
                counted(self.failures.len() - shown, "more failure")
            );
        }
        if out.is_empty() {
            out
        } else {
            format!("\n### Failures ({})\n\n{out}", self.failures.len())
        }
    }
}

/// Also says whether every group had room.
fn changes(kinds: &[(Kind, usize, &[Vec<Change>])], most: Most, room: usize) -> (String, bool) {
    const ROOM_FOR_A_KIND: usize = 200;
    let (mut out, mut has_every_group) = (String::new(), true);
    for (position, (kind, count, groups)) in kinds.iter().enumerate() {
        _ = writeln!(out, "\n### {} ({count})", kind.heading());
        let limit = room - ROOM_FOR_A_KIND * (kinds.len() - position + 1);
        let mut told = 0;
        for changes in *groups {
            let Some(block) = group(changes, most, limit.saturating_sub(out.len())) else {
                break;
            };
            out += &block;
            told += changes.len();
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
fn group(changes: &[Change], most: Most, room: usize) -> Option<String> {
    let first = &changes[0];
    let mut out = String::from("\n");
    if !first.needs_no_sentence() {
        _ = writeln!(out, "{}\n", sentences(first, most.findings, "**"));
    }
    let (mut items, mut length) = (
        vec![format!("- {}\n", item_text(&first.subject()))],
        out.len(),
    );
    let mut left = most;
    for change in &changes[1..] {
        let is_repeat = change.repeats(first);
        // The title of a scenario that came or went is the news.
        let allowance = if is_repeat && !change.needs_no_sentence() {
            &mut left.repeats
        } else {
            &mut left.others
        };
        if *allowance > 0 {
            *allowance -= 1;
            let own = if is_repeat {
                String::new()
            } else {
                format!("<br>{}", sentences(change, most.findings, ""))
            };
            items.push(format!("- {}{own}\n", item_text(&change.subject())));
            length += items[items.len() - 1].len();
        }
        if length > room {
            return None;
        }
    }
    let left_out = changes.len() - items.len();
    let folded = if items.len() > MOST_UNFOLDED && !first.needs_no_sentence() {
        items.split_off(1)
    } else {
        Vec::new()
    };
    out += &items.concat();
    if !folded.is_empty() {
        _ = write!(
            out,
            "\n<details><summary>{} more like this</summary>\n\n{}\n</details>\n",
            folded.len(),
            folded.concat()
        );
    }
    if left_out > 0 {
        _ = writeln!(
            out,
            "\n*{} like this left out. See review.html.*",
            counted(left_out, "more change")
        );
    }
    (out.len() <= room).then_some(out)
}

/// One to a line, each between `emphasis`.
fn sentences(change: &Change, most: usize, emphasis: &str) -> String {
    let (told, rest) = change.told(most);
    let lines = told
        .into_iter()
        .map(|finding| format!("{emphasis}{}{emphasis}", sentence(&finding)));
    lines.chain(rest).collect::<Vec<_>>().join("<br>")
}

fn sentence(finding: &Finding) -> String {
    if finding.path.is_empty() {
        return escaped(&finding.to_string());
    }
    let mut out = escaped(&finding.opening());
    if !out.is_empty() {
        out.push(' ');
    }
    escape::code_span(&mut out, &finding.path);
    format!("{out} {}", escaped(&finding.words))
}

/// At the start of a list item, text could also open a quote, a heading or another list.
fn item_text(words: &str) -> String {
    let mut text = escaped(words);
    let digits = text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    if text[digits..].starts_with(['>', '-', '+', '.', ')', '#']) {
        text.insert(digits, '\\');
    }
    text
}
