//! Writes `summary.md`, which is the review as a pull-request comment.

use std::fmt::Write;

use super::{
    causes::{ByCause, Cause},
    new_failures,
};
use crate::{
    approval::{Change, Chapter, Finding, Group, Review},
    page::escape::{self, escaped},
    problem::Problem,
    store::ours::SUMMARY_MARK,
    text::{counted, shortened},
};

/// GitHub takes 65,536 characters. Counting bytes is safe, and the rest is room for a workflow's
/// own lines.
const BUDGET: usize = 64_000;
const BUDGET_FOR_NOTES: usize = BUDGET / 8;
const BUDGET_FOR_FAILURES: usize = BUDGET / 4;
/// This is kept free for each chapter's heading, and for its line about what is left out.
const BUDGET_FOR_A_HEADING: usize = 200;

/// How many causes and other failures are listed, and how many scenarios are named for a cause.
const MOST_FAILURES: usize = 15;
const MOST_CASES: usize = 3;
const LONGEST_FAILURE: usize = 600;
const LONGEST_NOTE: usize = 400;
/// A longer list of scenarios is folded.
const MOST_UNFOLDED: usize = 5;

/// How much of each group is told, besides its first change.
#[derive(Clone, Copy)]
struct Detail {
    /// How many changes are named of which the group's sentences say all.
    repeats: usize,
    /// How many changes are named that have something of their own to say.
    variants: usize,
    findings_per_change: usize,
}

impl Detail {
    const fn new(repeats: usize, variants: usize, findings_per_change: usize) -> Self {
        Self {
            repeats,
            variants,
            findings_per_change,
        }
    }
}

/// The levels of detail that are tried. As room runs out, repeats go first, and whole groups last.
const DETAILS: [Detail; 12] = [
    Detail::new(2000, 2000, 100),
    Detail::new(100, 2000, 100),
    Detail::new(3, 2000, 100),
    Detail::new(3, 400, 100),
    Detail::new(3, 200, 100),
    Detail::new(3, 100, 100),
    Detail::new(3, 20, 100),
    Detail::new(0, 3, 100),
    Detail::new(0, 0, 100),
    Detail::new(0, 0, 20),
    Detail::new(0, 0, 5),
    Detail::new(0, 0, 2),
];

pub struct Summary<'a> {
    pub headline: &'a str,
    /// Plain sentences about the run.
    pub notes: &'a [String],
    pub failures: &'a [Problem],
    pub review: Option<&'a Review>,
}

impl Summary<'_> {
    pub fn markdown(&self) -> String {
        let mut head = format!("{SUMMARY_MARK}{}\n", escaped(self.headline));
        for note in self.notes {
            _ = writeln!(head, "\n{}", escaped(&shortened(note, LONGEST_NOTE)));
        }
        let Some(review) = self.review else {
            // Without a review there was no run, so these are no scenarios' failures.
            return head + &failure_list(self.failures, |_| "");
        };
        let failures = failure_list(self.failures, message_of);

        let room = BUDGET - head.len().min(BUDGET_FOR_NOTES) - failures.len();
        let gathered = new_failures::gathered(review);
        let changes = fitted_changes(gathered.as_ref().unwrap_or(review), room);
        // Behaviour leads, even before the failures that it caused.
        if review.changes_behaviour() {
            head + &changes + &failures
        } else {
            head + &failures + &changes
        }
    }
}

/// Failures for which `message_of` gives the same words are told together.
fn failure_list(failures: &[Problem], message_of: fn(&Problem) -> &str) -> String {
    if failures.is_empty() {
        return String::new();
    }
    let all: Vec<&Problem> = failures.iter().collect();
    let ByCause { causes, others } = ByCause::of(&all, message_of);
    let cause_items = causes
        .iter()
        .map(|cause| (cause_item(cause), cause.cases.len()));
    let other_items = others.iter().map(|failure| (failure_item(failure), 1));

    let mut list = String::new();
    let mut left_out = failures.len();
    for (item, failure_count) in cause_items.chain(other_items).take(MOST_FAILURES) {
        if list.len() + item.len() < BUDGET_FOR_FAILURES {
            list += &item;
            left_out -= failure_count;
        }
    }
    if left_out > 0 {
        let more = counted(left_out, "more failure");
        _ = writeln!(
            list,
            "- *{more} left out here; the run's log and junit.xml have more.*"
        );
    }
    format!("\n### Failures ({})\n\n{list}", failures.len())
}

/// A failed scenario's help is its step, and then its message.
fn message_of(failure: &Problem) -> &str {
    let (_, message) = failure.help.split_once('\n').unwrap_or_default();
    message
}

fn cause_item(cause: &Cause<&Problem>) -> String {
    let mut item = format!(
        "- ❌ **{} scenarios fail with this message:**<br>{}\n",
        cause.cases.len(),
        escaped(&shortened(&cause.message, LONGEST_FAILURE))
    );
    for case in cause.cases.iter().take(MOST_CASES) {
        let mut text = place_and_cause(case.failure);
        if !case.values.is_empty() {
            text += &format!(": {}", case.values);
        }
        _ = writeln!(
            item,
            "  - {}",
            item_text(&shortened(&text, LONGEST_FAILURE))
        );
    }
    if cause.cases.len() > MOST_CASES {
        _ = writeln!(item, "  - *and {} more*", cause.cases.len() - MOST_CASES);
    }
    item
}

fn failure_item(failure: &Problem) -> String {
    let text = format!("{}\n{}", place_and_cause(failure), failure.help);
    format!("- ❌ {}\n", escaped(&shortened(&text, LONGEST_FAILURE)))
}

fn place_and_cause(failure: &Problem) -> String {
    if failure.file.is_empty() {
        failure.cause.clone()
    } else {
        format!("{}: {}", failure.place(), failure.cause)
    }
}

/// The changes at one level of detail.
#[derive(Default)]
struct Attempt {
    markdown: String,
    lacks_a_group: bool,
}

/// Tells the changes in the fullest detail at which every group fits in `room` bytes.
fn fitted_changes(review: &Review, room: usize) -> String {
    let chapters = review.chapters();
    let mut attempt = Attempt::default();
    for detail in DETAILS {
        attempt = Attempt::default();
        for (index, chapter) in chapters.iter().enumerate() {
            let headings_to_come = chapters.len() - index + 1;
            let limit = room - BUDGET_FOR_A_HEADING * headings_to_come;
            attempt.add_chapter(chapter, detail, limit);
        }
        if !attempt.lacks_a_group {
            break;
        }
    }
    attempt.markdown
}

impl Attempt {
    /// Adds groups for as long as the whole stays within `limit` bytes.
    fn add_chapter(&mut self, chapter: &Chapter, detail: Detail, limit: usize) {
        _ = writeln!(self.markdown, "\n### {}", chapter.heading());
        let mut left_out = chapter.change_count();
        for group in chapter.groups {
            let room = limit.saturating_sub(self.markdown.len());
            let Some(block) = group_block(group, detail, room) else {
                break;
            };
            self.markdown += &block;
            left_out -= group.changes.len();
        }
        if left_out > 0 {
            self.lacks_a_group = true;
            let more = counted(left_out, "more change");
            _ = writeln!(
                self.markdown,
                "\n*{more} left out, to fit a comment. See review.html.*"
            );
        }
    }
}

/// Returns `None` if the group does not fit in `room` bytes.
fn group_block(group: &Group, detail: Detail, room: usize) -> Option<String> {
    let first = group.first();
    let mut block = String::from("\n");
    if !first.needs_no_sentence() {
        block += &sentences(first, detail, "**");
        for range in group.ranges() {
            _ = write!(block, "<br>{}", escaped(&range));
        }
        block += "\n\n";
    }
    _ = writeln!(block, "- {}", item_text(&first.subject()));

    let others = other_items(group, detail, room)?;
    if others.len() < MOST_UNFOLDED || first.needs_no_sentence() {
        block += &others.concat();
    } else {
        _ = write!(
            block,
            "\n<details><summary>{} more like this</summary>\n\n{}\n</details>\n",
            others.len(),
            others.concat()
        );
    }

    let left_out = group.others().len() - others.len();
    if left_out > 0 {
        let more = counted(left_out, "more change");
        _ = writeln!(block, "\n*{more} like this left out. See review.html.*");
    }
    (block.len() <= room).then_some(block)
}

/// The list items after a group's first. Returns `None` as soon as they pass `room` bytes.
fn other_items(group: &Group, detail: Detail, room: usize) -> Option<Vec<String>> {
    let mut items = Vec::new();
    let mut length = 0;
    let mut remaining = detail;
    for change in group.others() {
        let is_repeat = change.repeats(group.first());
        // The title of a scenario that came or went is the news, so it counts as a variant.
        let allowance = if is_repeat && !change.needs_no_sentence() {
            &mut remaining.repeats
        } else {
            &mut remaining.variants
        };
        if *allowance == 0 {
            continue;
        }
        *allowance -= 1;

        let mut item = format!("- {}", item_text(&change.subject()));
        if !is_repeat {
            _ = write!(item, "<br>{}", sentences(change, detail, ""));
        }
        item.push('\n');
        length += item.len();
        if length > room {
            return None;
        }
        items.push(item);
    }
    Some(items)
}

/// Puts each sentence on a line of its own, with `emphasis` on both sides.
fn sentences(change: &Change, detail: Detail, emphasis: &str) -> String {
    let excerpt = change.excerpt(detail.findings_per_change);
    let mut lines = Vec::new();
    for finding in &excerpt.findings {
        if finding.is_explanation {
            lines.push(sentence(finding));
        } else {
            lines.push(format!("{emphasis}{}{emphasis}", sentence(finding)));
        }
    }
    if let Some(footnote) = &excerpt.footnote {
        lines.push(escaped(footnote));
    }
    lines.join("<br>")
}

fn sentence(finding: &Finding) -> String {
    if finding.path.is_empty() {
        return escaped(&finding.to_string());
    }
    let mut start = escaped(&finding.opening());
    if !start.is_empty() {
        start.push(' ');
    }
    escape::code_span(&mut start, &finding.path);
    format!("{start} {}", escaped(&finding.words))
}

/// Escapes the start of a list item, where text could also open a quote, a heading or another list.
fn item_text(words: &str) -> String {
    let mut text = escaped(words);
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    if text[digits..].starts_with(['>', '-', '+', '.', ')', '#']) {
        text.insert(digits, '\\');
    }
    text
}
