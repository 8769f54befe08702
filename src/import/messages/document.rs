//! A `gherkinDocument` as our own model, so that imported and live runs are expanded by the same code.

use foldhash::{HashMap, HashSet};
use serde::Deserialize;
use smallvec::smallvec;

use super::{
    compact::{Id, Ids, Word},
    wire::{self, Node},
};
use crate::{
    decode,
    import::reading::{heading_keyword, heading_text},
    model::{Argument, DocString, Step, StepKind, Tag},
    spec::ast::{self, Block, Document, Examples, Group, Head, Role, Row},
};

/// It is converted as it is parsed, which is done on all cores.
#[derive(Default, PartialEq, Deserialize)]
#[serde(from = "wire::Document")]
pub struct Converted {
    pub uri: String,
    pub document: Document,
    /// The `astNodeIds` of each scenario that the document expands to, in order.
    pub origins: Vec<Ids>,
    /// The keyword and line of each step, by id.
    steps: HashMap<Id, (Word, usize)>,
    background_steps: HashSet<Id>,
}

impl From<wire::Document> for Converted {
    fn from(wire::Document { uri, feature }: wire::Document) -> Self {
        let mut this = Self {
            uri: uri.unwrap_or_default(),
            ..Self::default()
        };
        if let Some(feature) = &feature {
            this.document.language = feature.language.clone().unwrap_or_default();
            // A guess that is exact for most files, so that the map need not grow.
            this.steps.reserve(
                feature
                    .children
                    .iter()
                    .flat_map(|child| &child.scenario)
                    .map(|it| it.steps.len())
                    .sum(),
            );
            let rules = feature
                .children
                .iter()
                .filter_map(|child| child.rule.as_deref());
            this.document.groups = [feature]
                .into_iter()
                .chain(rules)
                .map(|node| this.group(node))
                .collect();
        }
        this
    }
}

impl Converted {
    fn group(&mut self, node: &Node) -> Group {
        let background = node
            .children
            .iter()
            .find_map(|child| child.background.as_ref());
        self.background_steps.extend(
            background
                .iter()
                .flat_map(|node| &node.steps)
                .map(|step| step.id.clone()),
        );
        let background = background.map(|node| self.block(node));
        let mut scenarios = Vec::new();
        for scenario in node
            .children
            .iter()
            .filter_map(|child| child.scenario.as_ref())
        {
            let rows = scenario
                .examples
                .iter()
                .filter(|examples| examples.table_header.is_some())
                .flat_map(|examples| &examples.table_body);
            self.origins
                .extend(rows.map(|row| smallvec![scenario.id.clone(), row.id.clone()]));
            self.origins.extend(
                scenario
                    .examples
                    .is_empty()
                    .then(|| smallvec![scenario.id.clone()]),
            );
            scenarios.push(self.block(scenario));
        }
        Group {
            head: head(node),
            background,
            scenarios,
        }
    }

    /// Its steps are shown only for a scenario that has no pickle, and are never played.
    fn block(&mut self, node: &Node) -> Block {
        self.steps.extend(
            node.steps
                .iter()
                .map(|step| (step.id.clone(), (step.keyword.clone(), step.location.line))),
        );
        let row = |row: &wire::Row| Row {
            cells: cells(row),
            line: row.location.line,
        };
        let step = |step: &wire::Step| ast::Step {
            keyword: step.keyword.0.clone(),
            role: Role::Any,
            text: step.text.clone(),
            table: step
                .data_table
                .iter()
                .flat_map(|table| &table.rows)
                .map(row)
                .collect(),
            doc_string: step
                .doc_string
                .as_deref()
                .map(|doc| Box::new((step.location.line, doc_string(doc)))),
            line: step.location.line,
        };
        let examples = |node: &Node| {
            let rows = node
                .table_header
                .iter()
                .flat_map(|header| [header].into_iter().chain(&node.table_body));
            Examples {
                head: head(node),
                rows: rows.map(row).collect(),
            }
        };
        let has_outline_keyword =
            crate::spec::is_outline_keyword(Some(&self.document.language), &node.keyword);
        Block {
            head: head(node),
            has_outline_keyword,
            steps: node.steps.iter().map(step).collect(),
            examples: node.examples.iter().map(examples).collect(),
        }
    }

    /// `None` if the document has no such step.
    pub fn step(&self, step: &wire::PickleStep) -> Option<Step> {
        let id = step.ast_node_ids.first()?;
        let (keyword, line) = self.steps.get(id)?;
        let argument = step.argument.as_ref().map(|argument| Argument {
            table: argument
                .data_table
                .iter()
                .flat_map(|table| &table.rows)
                .map(cells)
                .collect(),
            doc_string: argument.doc_string.as_ref().map(doc_string),
            doc_string_first: false,
        });
        let kind = match step.r#type.as_ref().map(|word| &*word.0) {
            Some("Context") => StepKind::Given,
            Some("Action") => StepKind::When,
            Some("Outcome") => StepKind::Then,
            _ => StepKind::Any,
        };
        Some(Step {
            keyword: keyword.0.clone(),
            kind,
            text: step.text.clone(),
            argument: argument.map(Box::new),
            line: *line,
            from_background: self.background_steps.contains(id),
            instruction: None,
        })
    }
}

fn head(node: &Node) -> Head {
    let text = |text: &wire::Text| heading_text(text.as_deref().unwrap_or_default());
    let tag = |tag: &wire::Tag| Tag {
        name: tag.name.replace(char::is_whitespace, "_"),
        line: tag.location.line,
    };
    Head {
        keyword: heading_keyword(&node.keyword),
        name: text(&node.name),
        description: text(&node.description),
        tags: node.tags.iter().map(tag).collect(),
        line: node.location.line,
    }
}

fn doc_string(doc: &wire::DocString) -> DocString {
    let content = decode::with_line_feeds(doc.content.as_str().into()).into();
    DocString {
        media_type: doc.media_type.clone().unwrap_or_default(),
        content,
    }
}

fn cells(row: &wire::Row) -> Vec<String> {
    row.cells.iter().map(|cell| cell.value.clone()).collect()
}
