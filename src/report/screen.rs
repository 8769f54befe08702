//! The review as plain lines, cut to fit a terminal's screen.

use crate::approval::{Chapter, Group, Review};

/// How much is told of a group of changes.
#[derive(Clone, Copy)]
struct Detail {
    findings_per_change: usize,
    changes: usize,
}

impl Detail {
    const fn new(findings_per_change: usize, changes: usize) -> Self {
        Self {
            findings_per_change,
            changes,
        }
    }
}

/// The levels of detail that are tried, the fullest first.
const DETAILS: [Detail; 5] = [
    Detail::new(50, 10),
    Detail::new(12, 3),
    Detail::new(12, 1),
    Detail::new(6, 1),
    Detail::new(3, 1),
];
const LEAST_DETAIL: Detail = Detail::new(2, 1);

/// What is printed for one kind of change.
pub struct Block {
    pub heading: String,
    pub lines: Vec<String>,
}

/// Tells the changes in about `room` lines. Every kind is counted, and so is whatever has no room.
pub fn blocks(review: &Review, mut room: usize) -> Vec<Block> {
    // To name every group is worth more than a long account of one.
    let detail = DETAILS
        .into_iter()
        .find(|detail| fits(review, *detail, room))
        .unwrap_or(LEAST_DETAIL);

    let mut blocks = Vec::new();
    for chapter in review.chapters() {
        blocks.push(block(chapter, detail, &mut room));
    }
    blocks
}

fn fits(review: &Review, detail: Detail, room: usize) -> bool {
    let mut line_count = 0;
    for group in &review.groups {
        line_count += group_lines(group, detail).len();
        if line_count > room {
            return false;
        }
    }
    true
}

/// Takes the lines that it uses off `room`.
fn block(chapter: Chapter, detail: Detail, room: &mut usize) -> Block {
    let mut lines = Vec::new();
    let mut untold = chapter.change_count();
    for group in chapter.groups {
        let own_lines = group_lines(group, detail);
        if own_lines.len() > *room {
            break;
        }
        *room -= own_lines.len();
        untold -= group.changes.len();
        lines.extend(own_lines);
    }
    if !lines.is_empty() && untold > 0 {
        lines.push(format!("  … and {untold} more, which review.html tells."));
    }
    Block {
        heading: chapter.heading(),
        lines,
    }
}

fn group_lines(group: &Group, detail: Detail) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, change) in group.changes.iter().take(detail.changes).enumerate() {
        if change.needs_no_sentence() {
            lines.push(format!("    {}", change.subject()));
            continue;
        }
        if index == 0 || !change.repeats(&group.changes[index - 1]) {
            for sentence in change.excerpt(detail.findings_per_change).lines() {
                lines.push(format!("  {sentence}"));
            }
        }
        lines.push(format!("    in {}", change.subject()));
    }

    let unnamed = group.changes.len().saturating_sub(detail.changes);
    if unnamed > 0
        && let Some(last) = lines.last_mut()
    {
        *last += &format!(", and {unnamed} more");
        if !group.first().needs_no_sentence() {
            *last += " like it";
        }
    }
    for range in group.ranges() {
        lines.push(format!("    {range}"));
    }
    lines
}
