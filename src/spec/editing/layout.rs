//! Finds which lines of a file a scenario or an introduction has, and where a new one goes.

use std::ops::Range;

use super::{
    BlockId,
    levels::{self, Level, LevelledLine},
    lines::SavedText,
    style::Style,
};
use crate::spec::ast::{Document, Head};

/// Positions are those in `lines`, and not the parser's numbers.
pub struct Layout<'a> {
    text: &'a SavedText,
    document: &'a Document,
    pub lines: Vec<LevelledLine<'a>>,
}

impl<'a> Layout<'a> {
    pub fn of(text: &'a SavedText, document: &'a Document) -> Self {
        Self {
            text,
            document,
            lines: levels::levelled(text, document),
        }
    }

    /// The lines of a scenario or an Outline, from its tags on.
    pub fn of_block(&self, id: BlockId) -> Range<usize> {
        let head = &self.document.groups[id.group].scenarios[id.block].head;
        let next = BlockId {
            block: id.block + 1,
            ..id
        };
        self.passage(head, self.head_at(next))
    }

    /// The lines of a Feature or a Rule that stand above its first scenario.
    pub fn of_introduction(&self, group: usize) -> Range<usize> {
        let first_scenario = self.head_at(BlockId { group, block: 0 });
        self.passage(&self.document.groups[group].head, first_scenario)
    }

    /// The heading of the scenario at this place, or else that of the next Rule.
    fn head_at(&self, id: BlockId) -> Option<&'a Head> {
        let groups = &self.document.groups;
        match groups[id.group].scenarios.get(id.block) {
            Some(block) => Some(&block.head),
            None => Some(&groups.get(id.group + 1)?.head),
        }
    }

    /// A comment after its last line is its own only if it is indented further than both headings.
    fn passage(&self, head: &Head, next: Option<&Head>) -> Range<usize> {
        let limit = self.start_or_end_of_file(next);
        let mut end = limit;
        while end > 0 && !self.lines[end - 1].has_meaning() {
            end -= 1;
        }

        let next_margin = next.map_or("", |next| self.margin_of(next));
        let widest_margin = self.margin_of(head).len().max(next_margin.len());
        for line in &self.lines[end..limit] {
            if !line.is_comment || line.margin.len() <= widest_margin {
                break;
            }
            end += 1;
        }
        self.start_of(head).min(end)..end
    }

    /// The line before which a scenario is put, so that it comes to stand at this place. A comment
    /// stays with the lines that it touches.
    pub fn insertion_point(&self, id: BlockId) -> usize {
        let above = match id.block.checked_sub(1) {
            Some(block) => self.of_block(BlockId { block, ..id }),
            None => self.of_introduction(id.group),
        };
        let next = self.head_at(id);
        let limit = self.start_or_end_of_file(next);

        let mut comments_end = above.end;
        while comments_end < limit && self.lines[comments_end].is_comment {
            comments_end += 1;
        }
        let comments_touch_next = next.is_some() && comments_end == limit;
        if comments_touch_next {
            above.end
        } else {
            comments_end
        }
    }

    /// The margin of a scenario in this Feature or Rule.
    pub fn margin_in(&self, group: usize, style: &Style) -> String {
        let group = &self.document.groups[group];
        match group.scenarios.first().or(group.background.as_ref()) {
            Some(sibling) => self.margin_of(&sibling.head).to_owned(),
            None => self.margin_of(&group.head).to_owned() + style.indent(Level::Block),
        }
    }

    pub fn margin_of_a_rule(&self, style: &Style) -> String {
        match self.document.groups[1..].last() {
            Some(rule) => self.margin_of(&rule.head).to_owned(),
            None => self.margin_in(0, style),
        }
    }

    pub fn margin_of(&self, head: &Head) -> &'a str {
        self.lines[self.text.index_of(head.line)].margin
    }

    /// The end of the file counts as blank.
    pub fn is_blank(&self, position: usize) -> bool {
        let line = self.lines.get(position);
        line.is_none_or(|line| line.level == Level::Blank)
    }

    fn start_or_end_of_file(&self, head: Option<&Head>) -> usize {
        head.map_or(self.lines.len(), |head| self.start_of(head))
    }

    /// The line of a heading, or of the first tag above it.
    fn start_of(&self, head: &Head) -> usize {
        let number = head.tags.first().map_or(head.line, |tag| tag.line);
        self.text.index_of(number)
    }
}
