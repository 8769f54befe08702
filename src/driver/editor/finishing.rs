//! Adds to a typed scenario what it lacks to be saved: a title, or the tag `@pending`.

use super::PENDING;
use crate::{
    spec::ast::{Block, Role},
    text::{capitalised, shortened},
};

const LONGEST_MADE_UP_TITLE: usize = 120;

/// `block` is the scenario of `text`.
pub fn finished(text: &str, block: &Block, needs_pending_tag: bool) -> String {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    if block.head.name.is_empty() {
        let heading = index_of_line(&lines, block.head.line);
        lines[heading] = format!("{} {}", lines[heading].trim_end(), made_up_title(block));
    }
    if needs_pending_tag {
        add_pending_tag(&mut lines, block);
    }
    lines.join("\n")
}

/// The title that it is saved with.
pub fn title_of(block: &Block) -> String {
    if block.head.name.is_empty() {
        made_up_title(block)
    } else {
        block.head.name.clone()
    }
}

fn index_of_line(lines: &[String], line: usize) -> usize {
    line.min(lines.len()) - 1
}

fn add_pending_tag(lines: &mut Vec<String>, block: &Block) {
    if let Some(first_tag) = block.head.tags.first() {
        let index = index_of_line(lines, first_tag.line);
        lines[index] = lines[index].replacen('@', "@pending @", 1);
        return;
    }

    let index = index_of_line(lines, block.head.line);
    let heading = &lines[index];
    let indent = &heading[..heading.len() - heading.trim_start().len()];
    lines.insert(index, format!("{indent}{PENDING}"));
}

/// A title of the last thing that is done, and the first that then holds.
fn made_up_title(block: &Block) -> String {
    let steps = &block.steps;
    let telling_steps = match steps.iter().rposition(|step| step.role == Role::Then) {
        Some(last_then) => &steps[last_then.saturating_sub(1)..=last_then],
        None => &steps[steps.len().saturating_sub(1)..],
    };

    let sentences: Vec<&str> = telling_steps
        .iter()
        .map(|step| step.text.trim_end_matches(':'))
        .collect();
    capitalised(&shortened(&sentences.join(", and "), LONGEST_MADE_UP_TITLE))
}
