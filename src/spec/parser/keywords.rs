//! Lines that start with a keyword: tags, headings and steps.

use super::{Parser, Place};
use crate::{
    model::Tag,
    spec::{
        ast::{Block, Examples, Group, Head, Role, Step},
        dialect::Section,
        line, near_miss,
    },
};

impl Parser<'_> {
    pub(super) fn read_keyword_line(&mut self, text: &str) -> bool {
        if text.starts_with('@') {
            return self.tag_line(text);
        }
        if let Some((section, keyword, name)) = self.dialect.heading(text) {
            return self.heading(section, keyword, name);
        }
        match self.dialect.step(text) {
            Some((role, keyword, text))
                if matches!(self.place, Place::BlockProse | Place::Steps) =>
            {
                self.refuse_tags();
                self.step(role, keyword, text);
                self.restore_data();
                true
            }
            _ => false,
        }
    }

    /// Gives the last step the data that was written, in place of the tidied.
    fn restore_data(&mut self) {
        let written = self.written[self.number - 1];
        if !written.contains(|sign| matches!(crate::text::straight_quote(sign), '"' | '\'' | '`')) {
            return;
        }
        // Indentation after the line end shows that it was meant as one.
        let ends_in_data = |whole: &str, end: usize| {
            line::data_ranges(whole).iter().any(|data| {
                data.contains(&(end - 1)) && !whole[end..].starts_with(char::is_whitespace)
            })
        };
        let written = line::tidied_around_data(&self.written_line(ends_in_data));
        if let Some((_, _, text)) = self.dialect.step(&written) {
            self.last_step().text = text.into();
        }
    }

    fn tag_line(&mut self, text: &str) -> bool {
        let is_structure =
            |line: &str| line.starts_with('@') || self.dialect.heading(line).is_some();
        // A story or pending tag that slipped into prose would go unnoticed.
        let has_effect = |tag: &str| {
            ["@story", "@pending"]
                .iter()
                .any(|start| tag.to_lowercase().starts_with(start))
        };
        let could_be_prose = self.is_in_prose()
            && self.tags.is_empty()
            && !text
                .split(' ')
                .take_while(|word| word.starts_with('@'))
                .any(has_effect);
        let Some(names) = line::tags(text) else {
            if could_be_prose
                && !self
                    .lines
                    .get(self.number)
                    .is_some_and(|next| is_structure(line::trimmed(next)))
            {
                return false;
            }
            self.error(
                "a tag cannot hold a space",
                "Start each tag with @, and join a tag's words with hyphens.",
            );
            return true;
        };
        let next = line::evenly_spaced(line::trimmed(self.next_line()));
        let prose_follows = !next.is_empty()
            && !is_structure(&next)
            && self.dialect.step(&next).is_none()
            && near_miss::heading(self.dialect, &next).is_none();
        if could_be_prose && prose_follows {
            return false;
        }
        self.tags.extend(names.into_iter().map(|name| Tag {
            name,
            line: self.number,
        }));
        true
    }

    /// Opens a section. `false` if the line is prose after all.
    pub(super) fn heading(&mut self, section: Section, keyword: &'static str, name: &str) -> bool {
        let is_group_prose = self.place == Place::GroupProse && self.tags.is_empty();
        if self.place == Place::Start && section != Section::Feature {
            let help = format!(
                "Begin the file with \"{}: \" and a title.",
                self.dialect.keyword(Section::Feature)
            );
            self.error(format!("\"{keyword}:\" comes before any feature"), help);
            self.open_group(Head::default());
        }
        if section == Section::Examples
            && self.place == Place::BlockProse
            && self.tags.is_empty()
            && self.step_after_prose().is_some()
        {
            return false;
        }
        let is_out_of_place =
            matches!(section, Section::Feature | Section::Background) && !is_group_prose;
        if is_out_of_place && self.keeps_prose() {
            return self.near_miss(
                &format!("\"{keyword}:\" cannot stand here"),
                "Move it, or reword it.",
            );
        }
        let section = self.intended_section(section);
        if section == Section::Background {
            self.refuse_tags();
        }
        let tags = std::mem::take(&mut self.tags);
        let head = Head {
            keyword: keyword.into(),
            name: name.into(),
            description: String::new(),
            tags,
            line: self.number,
        };
        match section {
            Section::Feature if self.place == Place::Start => self.open_group(head),
            Section::Feature | Section::Examples if is_group_prose => return false,
            Section::Feature => {
                self.error(
                    "a file holds one feature",
                    "Move this one to a file of its own.",
                );
                self.open_group(head);
            }
            Section::Rule => self.open_group(head),
            Section::Background => {
                if self.place != Place::GroupProse {
                    self.error(
                        "a Background cannot stand here",
                        "A Feature or Rule has one, before its first scenario.",
                    );
                    self.open_group(Head::default());
                }
                (self.group().background, self.place) = (
                    Some(Block {
                        head,
                        ..Block::default()
                    }),
                    Place::BlockProse,
                );
            }
            Section::Scenario | Section::Outline => {
                self.open_scenario(head, section == Section::Outline)
            }
            Section::Examples
                if self.group().scenarios.is_empty() && self.place == Place::BlockProse =>
            {
                return false;
            }
            Section::Examples => {
                if self.group().scenarios.is_empty() {
                    self.error(
                        "these Examples belong to no scenario",
                        "Put them under a scenario's steps.",
                    );
                    self.open_scenario(Head::default(), true);
                }
                self.block().examples.push(Examples {
                    head,
                    rows: Vec::new(),
                });
                self.place = Place::ExamplesProse;
            }
        }
        true
    }

    /// "Example:" starts a scenario, but between an Outline and its table it is a slip for "Examples:".
    fn intended_section(&mut self, section: Section) -> Section {
        let wants_examples = |block: &Block| block.has_outline_keyword && block.examples.is_empty();
        if section != Section::Scenario
            || !self.group().scenarios.last().is_some_and(wants_examples)
            || !line::trimmed(self.next_line()).starts_with('|')
        {
            return section;
        }
        let help = format!("Write \"{}:\".", self.dialect.keyword(Section::Examples));
        let cause = "this line starts a new scenario, so the Outline above has no examples";
        if self.is_official {
            self.warn(self.number, cause, &help);
            return section;
        }
        self.error(cause, help);
        Section::Examples
    }

    pub(super) fn open_group(&mut self, head: Head) {
        self.groups.push(Group {
            head,
            ..Group::default()
        });
        self.place = Place::GroupProse;
    }

    pub(super) fn open_scenario(&mut self, head: Head, has_outline_keyword: bool) {
        self.group().scenarios.push(Block {
            head,
            has_outline_keyword,
            ..Block::default()
        });
        self.place = Place::BlockProse;
    }

    pub(super) fn step(&mut self, role: Role, keyword: &'static str, text: &str) {
        let step = Step {
            keyword: keyword.into(),
            role,
            text: text.into(),
            table: Vec::new(),
            doc_string: None,
            line: self.number,
        };
        self.block().steps.push(step);
        self.place = Place::Steps;
    }

    fn refuse_tags(&mut self) {
        if let Some(tag) = std::mem::take(&mut self.tags).pop() {
            self.error(
                format!("{} cannot tag this line", tag.name),
                "Tags go above a Feature, Rule, Scenario or Examples.",
            );
        }
    }
}
