//! Tells what each line of a text is, and so how far it should be indented.

use super::lines::{Line, SavedText};
use crate::{
    decode,
    spec::{
        ast::{Block, Document, Head, Role, Step},
        line,
    },
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Level {
    /// The heading of a Feature or a Rule.
    Group,
    GroupProse,
    /// The heading of a Background, a Scenario or an Outline.
    Block,
    BlockProse,
    Step,
    /// A step with And or But, which some teams indent further.
    Conjunction,
    Examples,
    /// A row of a step's table, or the fence that opens its doc string.
    Argument,
    ExamplesProse,
    ExamplesRow,
    /// A later line of a doc string. Its indentation beyond the fence's is data.
    DocString,
    Blank,
}

impl Level {
    /// A line is indented from the last one above it that is one less deep.
    pub fn depth(self) -> usize {
        match self {
            Self::Group | Self::Blank => 0,
            Self::GroupProse | Self::Block => 1,
            Self::BlockProse | Self::Step | Self::Conjunction | Self::Examples => 2,
            Self::Argument | Self::ExamplesProse | Self::ExamplesRow => 3,
            Self::DocString => 4,
        }
    }

    /// The level of the description under a heading of this level.
    fn of_prose(self) -> Self {
        match self {
            Self::Group => Self::GroupProse,
            Self::Examples => Self::ExamplesProse,
            _ => Self::BlockProse,
        }
    }
}

/// A line, taken apart.
#[derive(Clone, Copy)]
pub struct LevelledLine<'a> {
    pub line: &'a Line,
    pub level: Level,
    /// The indentation that means nothing.
    pub margin: &'a str,
    /// The rest of the line.
    pub content: &'a str,
    pub is_comment: bool,
    pub is_closing_fence: bool,
}

impl<'a> LevelledLine<'a> {
    /// At most `widest_margin` characters are taken for the margin.
    fn new(line: &'a Line, level: Level, widest_margin: usize) -> Self {
        let width = line::indentation(&line.text).min(widest_margin);
        let characters = line.text.chars().take(width);
        let (margin, content) = line.text.split_at(characters.map(char::len_utf8).sum());
        Self {
            line,
            level,
            margin,
            content: match level {
                Level::DocString => content,
                _ => content.trim_end(),
            },
            is_comment: level != Level::DocString && line::trimmed(content).starts_with('#'),
            is_closing_fence: false,
        }
    }

    /// Whether it means something to a run.
    pub fn has_meaning(&self) -> bool {
        self.level != Level::Blank && !self.is_comment
    }
}

/// `document` is what the parser made of `text`.
pub fn levelled<'a>(text: &'a SavedText, document: &Document) -> Vec<LevelledLine<'a>> {
    let mut leveller = Leveller {
        text,
        lines: Vec::new(),
    };
    for line in &text.lines {
        let unknown = LevelledLine::new(line, Level::Blank, usize::MAX);
        leveller.lines.push(unknown);
    }

    for group in &document.groups {
        leveller.mark_head(&group.head, Level::Group);
        for block in group.background.iter().chain(&group.scenarios) {
            leveller.mark_block(block);
        }
    }
    leveller.mark_prose();
    leveller.mark_comments();
    leveller.lines
}

/// Every line counts as blank until it is marked.
struct Leveller<'a> {
    text: &'a SavedText,
    lines: Vec<LevelledLine<'a>>,
}

impl Leveller<'_> {
    fn mark(&mut self, number: usize, level: Level) {
        // Typed text is read inside a Feature that has no line.
        if number > 0 {
            self.lines[self.text.index_of(number)].level = level;
        }
    }

    fn mark_head(&mut self, head: &Head, level: Level) {
        for tag in &head.tags {
            self.mark(tag.line, level);
        }
        self.mark(head.line, level);
    }

    fn mark_block(&mut self, block: &Block) {
        self.mark_head(&block.head, Level::Block);
        for step in &block.steps {
            self.mark_step(step);
        }
        for examples in &block.examples {
            self.mark_head(&examples.head, Level::Examples);
            for row in &examples.rows {
                self.mark(row.line, Level::ExamplesRow);
            }
        }
    }

    fn mark_step(&mut self, step: &Step) {
        match step.role {
            Role::Conjunction => self.mark(step.line, Level::Conjunction),
            _ => self.mark(step.line, Level::Step),
        }
        for row in &step.table {
            self.mark(row.line, Level::Argument);
        }
        if let Some((opening, _)) = step.doc_string.as_deref() {
            self.mark(*opening, Level::Argument);
            self.mark_doc_string(self.text.index_of(*opening));
        }
    }

    fn mark_doc_string(&mut self, opening: usize) {
        let fence = self.lines[opening];
        let width = fence.margin.chars().count();
        for inner in &mut self.lines[opening + 1..] {
            if delimiter_of(inner.content) == delimiter_of(fence.content) {
                inner.level = Level::DocString;
                inner.is_closing_fence = true;
                return;
            }
            *inner = LevelledLine::new(inner.line, Level::DocString, width);
        }
    }

    /// Whatever has no level yet, and is neither blank nor a comment, describes the heading above it.
    fn mark_prose(&mut self) {
        let mut level = Level::GroupProse;
        let mut description = Vec::new();
        for index in 0..self.lines.len() {
            let line = self.lines[index];
            if line.level != Level::Blank {
                self.mark_description(&description, level);
                description.clear();
                level = line.level.of_prose();
            } else if !line.is_comment && !is_blank(line.content) {
                description.push(index);
            }
        }
        self.mark_description(&description, level);
    }

    /// Only the indentation that all its lines share is their margin. The rest is Markdown.
    fn mark_description(&mut self, indices: &[usize], level: Level) {
        let widths = indices
            .iter()
            .map(|&index| self.lines[index].margin.chars().count());
        let shared = widths.min().unwrap_or_default();
        for &index in indices {
            self.lines[index] = LevelledLine::new(self.lines[index].line, level, shared);
        }
    }

    /// A comment is indented as the line below it, or else as the last one above it.
    fn mark_comments(&mut self) {
        let mut below = Level::Blank;
        for line in self.lines.iter_mut().rev() {
            if line.is_comment {
                line.level = below;
            }
            below = line.level;
        }

        let mut above = Level::Group;
        for line in &mut self.lines {
            match line.level {
                Level::Blank if line.is_comment => line.level = above,
                Level::Blank | Level::DocString => {}
                level => above = level,
            }
        }
    }
}

fn delimiter_of(content: &str) -> Option<&'static str> {
    let tidied = decode::tidied(content);
    let fence = line::doc_string_fence(line::trimmed(&tidied))?;
    Some(fence.delimiter)
}

fn is_blank(content: &str) -> bool {
    line::trimmed(&decode::tidied(content)).is_empty()
}
