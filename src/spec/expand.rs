//! Expands a document into the scenarios that run.

use std::{cell::OnceCell, mem, sync::Arc};

use super::{
    ast::{self, Block, Document, ExamplesTable, Group, Head, Role, Row},
    dialect::{Dialect, Section},
    line,
    placeholder::{Columns, placeholders},
};
use crate::{
    model::{Argument, DocString, Feature, Rule, Scenario, Step, StepKind, Tag},
    text::{self, Unique},
};

/// How many characters of a row's values go into its title.
const LONGEST_ROW_SUMMARY: usize = 100;

/// Gives `None` for a file that holds only comments. Prose is still as its author wrote it.
pub fn expand(path: &str, file: &str, document: &Document) -> Option<Feature> {
    let mut expander = Expander::new(path, file, document)?;
    for group in &document.groups {
        expander.enter(group);
        for block in &group.scenarios {
            expander.add(block);
        }
    }
    Some(expander.feature)
}

/// Like [`expand`], but frees each scenario as it goes, so that a file is not in memory twice. Of
/// the document's scenarios, only the Outlines without rows remain.
pub fn expand_and_free(path: &str, file: &str, document: &mut Document) -> Option<Feature> {
    let blocks_by_group: Vec<Vec<Block>> = document.groups.iter_mut().map(take_scenarios).collect();

    let mut expander = Expander::new(path, file, document)?;
    for (group, blocks) in document.groups.iter().zip(blocks_by_group) {
        expander.enter(group);
        for block in blocks {
            expander.add(&block);
        }
    }
    Some(expander.feature)
}

/// Takes a group's scenarios, and leaves it a copy of each Outline without rows.
fn take_scenarios(group: &mut Group) -> Vec<Block> {
    let blocks = mem::take(&mut group.scenarios);
    for block in &blocks {
        if block.is_outline_without_rows() {
            group.scenarios.push(block.clone());
        }
    }
    blocks
}

/// Builds one feature from its groups and blocks, in the order of the file.
struct Expander<'a> {
    feature: Feature,
    /// The Feature, and the Rule if one has been entered. Scenarios inherit from these.
    ancestors: Vec<&'a Group>,
    /// The steps of the ancestors' Backgrounds, and how many of them are the Feature's.
    background: Vec<Step>,
    feature_step_count: usize,
    /// The tags of the ancestors, for the scenarios that have no others.
    inherited_tags: OnceCell<Arc<[Tag]>>,
    /// The keyword that the rows of an Outline get.
    scenario_keyword: &'static str,
    titles: Unique,
    anchors: Unique,
}

/// What stands in for the placeholders of a block.
#[derive(Clone, Copy)]
enum Values<'a> {
    /// The block is no Outline, so its text stays as it is.
    None,
    Row(&'a Columns<'a>, &'a Row),
}

impl Values<'_> {
    fn fill(self, template: &str) -> String {
        match self {
            Self::None => template.to_owned(),
            Self::Row(columns, row) => columns.fill(template, row),
        }
    }
}

impl<'a> Expander<'a> {
    fn new(path: &str, file: &str, document: &Document) -> Option<Self> {
        let root = document.groups.first()?;
        let feature = Feature {
            path: path.into(),
            file: file.into(),
            line: root.head.line,
            keyword: root.head.keyword.to_string(),
            language: document.language.clone(),
            title: title_of(&root.head.name, &root.head),
            prose: group_prose(root),
            tags: root.head.tags.clone(),
            ..Feature::default()
        };

        // The feature's own heading takes the first anchor of the page.
        let mut anchors = Unique::default();
        anchors.anchor(&feature.title);
        Some(Self {
            feature,
            ancestors: Vec::new(),
            background: Vec::new(),
            feature_step_count: 0,
            inherited_tags: OnceCell::new(),
            scenario_keyword: Dialect::find_or_english(&document.language)
                .keyword(Section::Scenario),
            titles: Unique::default(),
            anchors,
        })
    }

    /// The first group to be entered is the Feature, and each later one is a Rule.
    fn enter(&mut self, group: &'a Group) {
        self.background.truncate(self.feature_step_count);
        self.add_background(group);
        if self.ancestors.is_empty() {
            self.feature_step_count = self.background.len();
        } else {
            self.add_rule(group);
        }
        self.ancestors.truncate(1);
        self.ancestors.push(group);
        self.inherited_tags = OnceCell::new();
    }

    fn add_background(&mut self, group: &Group) {
        for written in group.background.iter().flat_map(|block| &block.steps) {
            let mut step = expand_step(written, Values::None, self.background.last());
            step.from_background = true;
            self.background.push(step);
        }
    }

    fn add_rule(&mut self, group: &Group) {
        let head = &group.head;
        let title = title_of(&head.name, head);
        self.feature.rules.push(Rule {
            keyword: head.keyword.to_string(),
            anchor: self.anchors.anchor(&title),
            title,
            prose: group_prose(group),
            tags: head.tags.clone(),
            line: head.line,
        });
    }

    fn add(&mut self, block: &Block) {
        for mut scenario in self.scenarios_of(block) {
            scenario.title = self.titles.claim(scenario.title, numbered_title);
            scenario.anchor = self.anchors.anchor(&scenario.title);
            self.feature.scenarios.push(scenario);
        }
    }

    /// The block itself, or one scenario for each row of its Examples.
    fn scenarios_of(&self, block: &Block) -> Vec<Scenario> {
        let mut scenarios = Vec::new();
        if block.examples.is_empty() {
            scenarios.push(self.scenario(block, Values::None, self.tags(block, &[])));
        }
        for table in block.tables() {
            scenarios.extend(self.scenarios_of_table(block, &table));
        }
        if let Some(first) = scenarios.first_mut() {
            first.prose = paragraphs(unindented(&block.head.description), &first.prose);
        }
        scenarios
    }

    fn scenarios_of_table(&self, block: &Block, table: &ExamplesTable) -> Vec<Scenario> {
        let columns = Columns::new(table.header);
        let tags = self.tags(block, &table.head.tags);
        let is_named_by_row =
            placeholders(&block.head.name).any(|placeholder| columns.has(placeholder.name));

        let mut scenarios = Vec::new();
        for row in table.rows {
            let mut scenario = self.scenario(block, Values::Row(&columns, row), Arc::clone(&tags));
            scenario.line = row.line;
            if !is_named_by_row {
                scenario.title += &row_summary(table.header, row);
            }
            if let Some(previous) = scenarios.last() {
                share_arguments(&mut scenario, previous);
            }
            scenarios.push(scenario);
        }
        scenarios[0].prose = named_prose(table.head);
        scenarios
    }

    /// The scenario has no anchor or prose yet, and its title may not be unique.
    fn scenario(&self, block: &Block, values: Values, tags: Arc<[Tag]>) -> Scenario {
        let keyword = if block.has_outline_keyword {
            self.scenario_keyword.into()
        } else {
            block.head.keyword.clone()
        };
        let name = values.fill(&block.head.name);
        Scenario {
            keyword,
            title: title_of(&name, &block.head),
            name,
            anchor: String::new(),
            prose: String::new(),
            tags,
            rule: self.feature.rules.len().checked_sub(1),
            line: block.head.line,
            heading_line: block.head.line,
            steps: self.steps(block, values),
        }
    }

    fn tags(&self, block: &Block, of_examples: &[Tag]) -> Arc<[Tag]> {
        let own_tags = [&block.head.tags, of_examples].concat();
        if own_tags.is_empty() {
            return Arc::clone(
                self.inherited_tags
                    .get_or_init(|| self.inherited_and(own_tags)),
            );
        }
        self.inherited_and(own_tags)
    }

    fn inherited_and(&self, own_tags: Vec<Tag>) -> Arc<[Tag]> {
        let mut tags = Vec::new();
        for group in &self.ancestors {
            tags.extend_from_slice(&group.head.tags);
        }
        tags.extend(own_tags);
        tags.into()
    }

    /// The steps of the Backgrounds, and then the block's own.
    fn steps(&self, block: &Block, values: Values) -> Vec<Step> {
        // As in Gherkin, a scenario with no steps gets no Background either.
        if block.steps.is_empty() {
            return Vec::new();
        }

        // Every scenario's steps stay in memory for the whole run, so no room is left to spare.
        let mut steps = Vec::with_capacity(self.background.len() + block.steps.len());
        steps.extend_from_slice(&self.background);
        for written in &block.steps {
            steps.push(expand_step(written, values, steps.last()));
        }
        steps
    }
}

/// A table or a doc string that no placeholder changes is kept once for all the rows.
fn share_arguments(row: &mut Scenario, previous_row: &Scenario) {
    for (step, previous) in row.steps.iter_mut().zip(&previous_row.steps) {
        if step.argument == previous.argument {
            step.argument.clone_from(&previous.argument);
        }
    }
}

fn expand_step(written: &ast::Step, values: Values, previous: Option<&Step>) -> Step {
    let kind = match (written.role, previous) {
        (Role::Given, _) => StepKind::Given,
        (Role::When, _) => StepKind::When,
        (Role::Then, _) => StepKind::Then,
        (Role::Conjunction, Some(previous)) => previous.kind,
        (Role::Conjunction, None) | (Role::Any, _) => StepKind::Any,
    };
    Step {
        keyword: written.keyword.clone(),
        kind,
        text: values.fill(&written.text),
        argument: expand_argument(written, values),
        line: written.line,
        from_background: false,
        instruction: None,
    }
}

fn expand_argument(written: &ast::Step, values: Values) -> Option<Arc<Argument>> {
    if written.table.is_empty() && written.doc_string.is_none() {
        return None;
    }
    let table = written.table.iter().map(|row| expand_row(row, values));
    let doc_string = written
        .doc_string
        .as_deref()
        .map(|(_, doc_string)| DocString {
            media_type: values.fill(&doc_string.media_type),
            content: values.fill(&doc_string.content),
        });
    Some(Arc::new(Argument {
        table: table.collect(),
        doc_string,
        doc_string_first: written.has_doc_string_first(),
    }))
}

fn expand_row(row: &Row, values: Values) -> Vec<String> {
    row.cells.iter().map(|cell| values.fill(cell)).collect()
}

/// A heading with no name is called by its keyword.
fn title_of(name: &str, head: &Head) -> String {
    let name = text::one_line(name);
    let title = if name.is_empty() {
        &head.keyword
    } else {
        &name
    };
    text::visible(title).into_owned()
}

/// The first repeat of "Sale" is "Sale (2)".
fn numbered_title(title: &str, repeat: usize) -> String {
    format!("{title} ({})", repeat + 1)
}

/// Tells an Outline's rows apart by their values, so that adding a row renames no other.
fn row_summary(header: &Row, row: &Row) -> String {
    let mut pieces = Vec::new();
    for (name, value) in header.cells.iter().zip(&row.cells) {
        if !pieces.is_empty() {
            pieces.push(", ");
        }
        pieces.extend([name, ": ", value]);
    }

    // A long header, copied whole for each row, would make this quadratic, so it is cut early.
    let characters = pieces.into_iter().flat_map(str::chars);
    let summary: String = characters.take(10 * LONGEST_ROW_SUMMARY).collect();
    let summary = text::one_line(&summary);
    let summary = text::shortened(&summary, LONGEST_ROW_SUMMARY);
    format!(" ({})", text::visible(&summary))
}

fn group_prose(group: &Group) -> String {
    let description = unindented(&group.head.description);
    match &group.background {
        Some(background) => paragraphs(description, &named_prose(&background.head)),
        None => description,
    }
}

/// A Background or Examples has no heading in the books, so its name joins its description.
fn named_prose(head: &Head) -> String {
    let description = unindented(&head.description);
    if head.name.is_empty() {
        return description;
    }
    paragraphs(format!("{}: {}", head.keyword, head.name), &description)
}

/// Joins two paragraphs, either of which may be empty.
fn paragraphs(first: String, second: &str) -> String {
    if first.is_empty() || second.is_empty() {
        first + second
    } else {
        first + "\n\n" + second
    }
}

/// Removes the indentation that all lines share, and keeps the rest for Markdown.
fn unindented(description: &str) -> String {
    let description = description.replace('\t', "    ");
    let lines: Vec<&str> = description.lines().map(str::trim_end).collect();
    let shared_indentation = lines
        .iter()
        .filter(|line| !line.is_empty())
        .map(|line| line::indentation(line))
        .min()
        .unwrap_or(0);

    let mut unindented = String::new();
    for line in lines {
        unindented.extend(line.chars().skip(shared_indentation));
        unindented.push('\n');
    }
    unindented.trim_matches('\n').into()
}
