//! Reads the lines that start with a keyword: tags, headings and steps.
//!
//! A method named `try_…` gives `false` if the line is not its kind of line after all.

use std::mem;

use super::{Parser, State, normalised};
use crate::{
    model::Tag,
    spec::{
        ast::{Block, Examples, Group, Head, Step},
        dialect::{HeadingLine, Section, StepLine},
        line, near_miss,
    },
};

impl Parser<'_> {
    pub(super) fn try_keyword_line(&mut self, text: &str) -> bool {
        if text.starts_with('@') {
            return self.try_tags(text);
        }
        if let Some(heading) = self.dialect.heading(text) {
            return self.try_heading(heading);
        }
        if matches!(self.state, State::BlockProse | State::Steps)
            && let Some(step) = self.dialect.step(text)
        {
            self.refuse_tags();
            self.add_step(step);
            self.restore_step_data();
            return true;
        }
        false
    }

    /// Gives the current step its data as it was written, in place of the tidied data.
    fn restore_step_data(&mut self) {
        if !self.written_lines[self.line_number - 1].contains(line::is_quote) {
            return;
        }
        let written = self.take_written_line(ends_in_quoted_data);
        let written = line::tidied_around_data(&written);
        if let Some(step) = self.dialect.step(&written) {
            self.current_step().text = step.text.into();
        }
    }

    fn try_tags(&mut self, text: &str) -> bool {
        // A story or pending tag that slipped into prose would go unnoticed.
        let may_be_prose = self.may_be_prose() && !starts_with_tag_that_has_effect(text);

        let Some(names) = line::tags(text) else {
            if may_be_prose && !self.is_just_above_tag_or_heading() {
                return false;
            }
            self.error(
                "a tag cannot hold a space",
                "Start each tag with @, and join a tag's words with hyphens.",
            );
            return true;
        };
        if may_be_prose && self.is_followed_by_prose() {
            return false;
        }

        for name in names {
            self.waiting_tags.push(Tag {
                name,
                line: self.line_number,
            });
        }
        true
    }

    fn is_just_above_tag_or_heading(&self) -> bool {
        match self.lines.get(self.line_number) {
            Some(below) => self.is_tag_or_heading(line::trimmed(below)),
            None => false,
        }
    }

    fn is_followed_by_prose(&self) -> bool {
        let next = normalised(self.next_line());
        !next.is_empty()
            && !self.is_tag_or_heading(&next)
            && self.dialect.step(&next).is_none()
            && near_miss::heading(self.dialect, &next).is_none()
    }

    /// Opens the section that a heading begins.
    pub(super) fn try_heading(&mut self, heading: HeadingLine) -> bool {
        let HeadingLine {
            section,
            keyword,
            name,
        } = heading;
        let is_in_group_prose = self.state == State::GroupProse && self.may_be_prose();
        if self.state == State::BeforeFeature && section != Section::Feature {
            self.open_missing_feature(keyword);
        }

        match section {
            Section::Feature | Section::Examples if is_in_group_prose => return false,
            Section::Examples if self.is_in_prose_above_steps() => return false,
            Section::Feature | Section::Background if !is_in_group_prose && self.keeps_prose() => {
                let cause = format!("\"{keyword}:\" cannot stand here");
                self.warn_of_prose(&cause, "Move it, or reword it.");
                return false;
            }
            Section::Background => self.refuse_tags(),
            _ => {}
        }

        let section = self.intended_section(section);
        let head = Head {
            keyword: keyword.into(),
            name: name.into(),
            description: String::new(),
            tags: mem::take(&mut self.waiting_tags),
            line: self.line_number,
        };
        match section {
            Section::Feature => self.open_feature(head),
            Section::Rule => self.open_group(head),
            Section::Background => self.open_background(head),
            Section::Scenario => self.open_scenario(head),
            Section::Outline => self.open_outline(head),
            Section::Examples if self.is_in_background_prose() => return false,
            Section::Examples => self.open_examples(head),
        }
        true
    }

    fn is_in_prose_above_steps(&self) -> bool {
        self.state == State::BlockProse && self.may_be_prose() && self.step_after_prose().is_some()
    }

    fn is_in_background_prose(&self) -> bool {
        self.state == State::BlockProse && self.last_scenario().is_none()
    }

    /// "Example:" starts a scenario, but between an Outline and its table it is a slip for
    /// "Examples:".
    fn intended_section(&mut self, section: Section) -> Section {
        if section != Section::Scenario || !self.is_between_outline_and_table() {
            return section;
        }
        let cause = "this line starts a new scenario, so the Outline above has no examples";
        let help = format!("Write \"{}:\".", self.dialect.keyword(Section::Examples));
        if self.reading.is_official() {
            self.warn(cause, help);
            Section::Scenario
        } else {
            self.error(cause, help);
            Section::Examples
        }
    }

    fn is_between_outline_and_table(&self) -> bool {
        let Some(above) = self.last_scenario() else {
            return false;
        };
        let lacks_examples = above.has_outline_keyword && above.examples.is_empty();
        lacks_examples && line::trimmed(self.next_line()).starts_with('|')
    }

    /// Reports a heading that comes too early, and reads on as if a Feature stood above it.
    fn open_missing_feature(&mut self, early_keyword: &str) {
        let feature = self.dialect.keyword(Section::Feature);
        self.error(
            format!("\"{early_keyword}:\" comes before any feature"),
            format!("Begin the file with \"{feature}: \" and a title."),
        );
        self.open_group(Head::default());
    }

    fn open_feature(&mut self, head: Head) {
        if self.state != State::BeforeFeature {
            self.error(
                "a file holds one feature",
                "Move this one to a file of its own.",
            );
        }
        self.open_group(head);
    }

    pub(super) fn open_group(&mut self, head: Head) {
        self.groups.push(Group {
            head,
            ..Group::default()
        });
        self.state = State::GroupProse;
    }

    fn open_background(&mut self, head: Head) {
        if self.state != State::GroupProse {
            self.error(
                "a Background cannot stand here",
                "A Feature or Rule has one, before its first scenario.",
            );
            self.open_group(Head::default());
        }
        self.current_group().background = Some(Block {
            head,
            ..Block::default()
        });
        self.state = State::BlockProse;
    }

    pub(super) fn open_scenario(&mut self, head: Head) {
        self.current_group().scenarios.push(Block {
            head,
            ..Block::default()
        });
        self.state = State::BlockProse;
    }

    fn open_outline(&mut self, head: Head) {
        self.open_scenario(head);
        self.current_block().has_outline_keyword = true;
    }

    fn open_examples(&mut self, head: Head) {
        if self.last_scenario().is_none() {
            self.error(
                "these Examples belong to no scenario",
                "Put them under a scenario's steps.",
            );
            self.open_outline(Head::default());
        }
        self.current_block().examples.push(Examples {
            head,
            rows: Vec::new(),
        });
        self.state = State::ExamplesProse;
    }

    pub(super) fn add_step(&mut self, step: StepLine) {
        let step = Step {
            keyword: step.keyword.into(),
            role: step.role,
            text: step.text.into(),
            table: Vec::new(),
            doc_string: None,
            line: self.line_number,
        };
        self.current_block().steps.push(step);
        self.state = State::Steps;
    }

    /// Reports any tags above a line that cannot have them.
    fn refuse_tags(&mut self) {
        if let Some(tag) = self.waiting_tags.last() {
            let cause = format!("{} cannot tag this line", tag.name);
            self.error(
                cause,
                "Tags go above a Feature, Rule, Scenario or Examples.",
            );
            self.waiting_tags.clear();
        }
    }
}

/// Whether the line end just before `offset` is part of a step's quoted data.
fn ends_in_quoted_data(lines: &str, offset: usize) -> bool {
    // Indentation after the line end shows that it was meant as one.
    if lines[offset..].starts_with(char::is_whitespace) {
        return false;
    }
    line::data_ranges(lines)
        .iter()
        .any(|data| data.contains(&(offset - 1)))
}

/// Whether a story or pending tag is among the tags that the text starts with.
fn starts_with_tag_that_has_effect(text: &str) -> bool {
    text.split(' ')
        .take_while(|word| word.starts_with('@'))
        .map(str::to_lowercase)
        .any(|tag| tag.starts_with("@story") || tag.starts_with("@pending"))
}
