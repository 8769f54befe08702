//! Fits what is typed in the editor into its feature file, and changes no other byte.

mod layout;
mod levels;
mod lines;
mod meaning;
mod rewriting;
mod style;
#[cfg(test)]
mod tests;
mod typed;

use std::iter;

pub use self::{rewriting::Rewritten, typed::Typed};
use super::{
    Reading,
    ast::{Block, Document, Group, Head, Role},
    check_size,
    dialect::{Dialect, Section},
    expand::expand,
    read_source,
    select::Selection,
};
use crate::{
    model::{Feature, Scenario},
    problem::{Findings, Problem, Result},
    text,
};

/// A feature file as it was when it was opened.
pub struct OpenFile {
    bytes: Vec<u8>,
    /// All that the file holds.
    document: Document,
    /// What the standing selection keeps of it, and so what its page shows.
    pub feature: Feature,
}

/// How the project's runs read their specs.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub reading: Reading<'a>,
    pub selection: &'a Selection,
}

/// What a typed text is to become. A Rule is known by its position in [`OpenFile::feature`].
#[derive(Clone, Copy)]
pub enum Target {
    /// It follows the scenario whose heading is on the line `after`, or else goes last.
    NewScenario {
        rule: Option<usize>,
        after: Option<usize>,
    },
    /// It takes the place of the scenario whose heading is on this line. If `rule` is not that
    /// scenario's own, it moves there.
    Scenario {
        line: usize,
        rule: Option<usize>,
    },
    /// The heading, prose and Background of a Rule, or else of the Feature.
    Introduction {
        rule: Option<usize>,
    },
    NewRule,
    /// A file of its own, which is indented as this one is.
    NewFeature,
}

/// Where a scenario or an Outline stands in a document.
#[derive(Clone, Copy)]
struct BlockId {
    group: usize,
    block: usize,
}

/// The keywords that the editor writes itself, in the language of the file.
pub struct HeadingKeywords {
    pub feature: &'static str,
    pub rule: &'static str,
    pub background: &'static str,
    pub scenario: &'static str,
}

impl OpenFile {
    pub fn read(path: &str, file: &str, bytes: Vec<u8>, reader: Reader) -> Result<Self> {
        let mut findings = Findings::default();
        let source = read_source(path, file.into(), &bytes, reader.reading, &mut findings);
        findings.into_warnings()?;
        let document = source.map(|source| source.document).unwrap_or_default();
        check_size(iter::once((file, &document)))?;
        if document.groups.is_empty() {
            let help = "Add one, and open its page again.";
            let problem = Problem::new("this file has no Feature", help);
            return Err(problem.at(file, 0).into());
        }

        let mut selected = document.clone();
        reader.selection.prune(file, &mut selected);
        let feature = expand(path, file, &selected).unwrap_or_else(|| Feature {
            path: path.into(),
            file: file.into(),
            ..Feature::default()
        });
        Ok(Self {
            bytes,
            document,
            feature,
        })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// A text that differs whenever the file's bytes do.
    pub fn version(&self) -> String {
        text::content_hash(&self.bytes)
    }

    /// Whether the standing selection leaves out the whole feature, which then has no page.
    pub fn is_left_out(&self) -> bool {
        self.feature.line == 0
    }

    fn dialect(&self) -> &'static Dialect {
        Dialect::find_or_english(&self.document.language)
    }

    pub fn heading_keywords(&self) -> HeadingKeywords {
        let dialect = self.dialect();
        HeadingKeywords {
            feature: dialect.keyword(Section::Feature),
            rule: dialect.keyword(Section::Rule),
            background: dialect.keyword(Section::Background),
            scenario: dialect.keyword(Section::Scenario),
        }
    }

    /// The step keywords of its language, with the usual one of each role first.
    pub fn step_keywords(&self) -> impl Iterator<Item = (Role, &'static str)> {
        self.dialect().step_keywords()
    }

    /// Every scenario and Outline, whether or not the selection keeps it.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.document.blocks()
    }

    /// The heading of each Rule, whether or not the selection keeps it.
    pub fn rule_heads(&self) -> impl Iterator<Item = &Head> {
        self.document.groups[1..].iter().map(|rule| &rule.head)
    }

    /// How many rows the Outline of this scenario has. It is 0 if it has no Outline.
    pub fn rows_beside(&self, scenario: &Scenario) -> usize {
        let block = self.block(self.block_on(scenario.heading_line));
        block.tables().map(|table| table.rows.len()).sum()
    }

    /// The position among the document's groups of a Rule of the page, or else of the Feature.
    fn group_of(&self, rule: Option<usize>) -> usize {
        let Some(rule) = rule else {
            return 0;
        };
        let line = self.feature.rules[rule].line;
        let groups = &self.document.groups;
        groups.partition_point(|group| group.head.line < line)
    }

    /// `line` is that of some scenario's heading, or of one of its rows.
    fn block_on(&self, line: usize) -> BlockId {
        let groups = &self.document.groups;
        let group = groups.partition_point(|group| group.head.line <= line) - 1;
        let blocks = &groups[group].scenarios;
        let block = blocks.partition_point(|block| block.head.line <= line) - 1;
        BlockId { group, block }
    }

    fn block(&self, id: BlockId) -> &Block {
        &self.document.groups[id.group].scenarios[id.block]
    }

    /// A feature that has only `block`, under the headings and Backgrounds that the typed text
    /// would have. This costs the same however many scenarios the file has.
    pub fn with_only(&self, block: Block, target: Target, typed: &Typed) -> Feature {
        let mut groups = Vec::new();
        let rule = match target {
            Target::NewScenario { rule, .. }
            | Target::Scenario { rule, .. }
            | Target::Introduction { rule } => rule,
            Target::NewRule => Some(self.feature.rules.len()),
            Target::NewFeature => None,
        };
        if let Some(position) = rule {
            groups.push(without_scenarios(&self.document.groups[0]));
            // What has been learnt of a Rule is found by its position, so that must stay the same.
            groups.resize_with(position + 1, Group::default);
        }

        let mut own_group = match &typed.introduction {
            Some(introduction) => introduction.clone(),
            None => without_scenarios(&self.document.groups[self.group_of(rule)]),
        };
        if typed.scenario.is_none() {
            // The block is then the Background itself.
            own_group.background = None;
        }
        own_group.scenarios.push(block);
        groups.push(own_group);

        let document = Document {
            language: self.document.language.clone(),
            groups,
        };
        expand(&self.feature.path, &self.feature.file, &document).unwrap_or_default()
    }
}

fn without_scenarios(group: &Group) -> Group {
    Group {
        head: group.head.clone(),
        background: group.background.clone(),
        scenarios: Vec::new(),
    }
}
