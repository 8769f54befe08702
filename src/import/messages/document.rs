//! Converts a `gherkinDocument` to our own model, so that imported and live runs are expanded by the same code.

use std::{borrow::Cow, sync::Arc};

use foldhash::HashMap;
use smallvec::smallvec;

use super::{
    compact::{Id, Ids},
    wire::{self, Node},
};
use crate::{
    decode,
    import::reading::{heading_keyword, heading_text},
    model::{Argument, DocString, Step, StepKind, Tag},
    spec::{
        self,
        ast::{self, Block, Document, Examples, Group, Head, Role, Row},
    },
};

/// A feature file as the runner parsed it.
#[derive(Default)]
pub struct Source {
    pub uri: String,
    pub document: Document,
    /// The `astNodeIds` of each scenario that the document expands to, in order.
    pub scenario_origins: Vec<Ids>,
    written_steps: HashMap<Id, WrittenStep>,
}

/// What the document says of a step, and its pickles do not.
struct WrittenStep {
    keyword: Cow<'static, str>,
    line: usize,
    is_in_background: bool,
}

impl From<wire::Document> for Source {
    fn from(document: wire::Document) -> Self {
        let mut source = Self {
            uri: document.uri.unwrap_or_default(),
            ..Self::default()
        };
        let Some(feature) = &document.feature else {
            return source;
        };

        source.document.language = feature.language.clone().unwrap_or_default();
        source.add_group(feature);
        for child in &feature.children {
            if let Some(rule) = &child.rule {
                source.add_group(rule);
            }
        }
        source
    }
}

impl Source {
    /// `node` is the Feature or a Rule.
    fn add_group(&mut self, node: &Node) {
        let mut group = Group {
            head: head(node),
            scenarios: Vec::with_capacity(node.children.len()),
            ..Group::default()
        };
        for child in &node.children {
            if let Some(background) = &child.background
                && group.background.is_none()
            {
                self.note_steps(background, child);
                group.background = Some(block(background, &self.document.language));
            }
            if let Some(scenario) = &child.scenario {
                self.note_steps(scenario, child);
                self.note_origins(scenario);
                group
                    .scenarios
                    .push(block(scenario, &self.document.language));
            }
        }
        self.document.groups.push(group);
    }

    /// `child` is what holds `node`.
    fn note_steps(&mut self, node: &Node, child: &wire::Child) {
        for step in &node.steps {
            let written = WrittenStep {
                keyword: step.keyword.0.clone(),
                line: step.location.line,
                is_in_background: child.background.is_some(),
            };
            self.written_steps.insert(step.id.clone(), written);
        }
    }

    fn note_origins(&mut self, scenario: &Node) {
        if scenario.examples.is_empty() {
            self.scenario_origins.push(smallvec![scenario.id.clone()]);
        }
        for examples in &scenario.examples {
            if examples.table_header.is_none() {
                continue;
            }
            for row in &examples.table_body {
                let origin = smallvec![scenario.id.clone(), row.id.clone()];
                self.scenario_origins.push(origin);
            }
        }
    }

    /// Joins a pickle's step to the step of the document that it comes from, if the document has that.
    pub fn step(&self, step: wire::PickleStep) -> Option<Step> {
        let written = self.written_steps.get(step.ast_node_ids.first()?)?;
        let kind = match step.r#type.unwrap_or_default().as_str() {
            "Context" => StepKind::Given,
            "Action" => StepKind::When,
            "Outcome" => StepKind::Then,
            _ => StepKind::Any,
        };
        Some(Step {
            keyword: written.keyword.clone(),
            kind,
            text: step.text,
            argument: step.argument.as_deref().map(argument),
            line: written.line,
            from_background: written.is_in_background,
            instruction: None,
        })
    }
}

fn head(node: &Node) -> Head {
    Head {
        keyword: heading_keyword(&node.keyword),
        name: heading_text(node.name.as_deref().unwrap_or_default()),
        description: heading_text(node.description.as_deref().unwrap_or_default()),
        tags: node.tags.iter().map(tag).collect(),
        line: node.location.line,
    }
}

fn tag(tag: &wire::Tag) -> Tag {
    Tag {
        name: tag.name.replace(char::is_whitespace, "_"),
        line: tag.location.line,
    }
}

/// The block's steps are shown only for a scenario that has no pickle, and are never played.
fn block(node: &Node, language: &str) -> Block {
    Block {
        head: head(node),
        has_outline_keyword: spec::is_outline_keyword(Some(language), &node.keyword),
        steps: node.steps.iter().map(document_step).collect(),
        examples: node.examples.iter().map(examples).collect(),
    }
}

fn document_step(step: &wire::Step) -> ast::Step {
    let line = step.location.line;
    let rows = step.data_table.iter().flat_map(|table| &table.rows);
    let content = step.doc_string.as_deref().map(doc_string);
    ast::Step {
        keyword: step.keyword.0.clone(),
        role: Role::Any,
        text: step.text.clone(),
        table: rows.map(row).collect(),
        doc_string: content.map(|content| Box::new((line, content))),
        line,
    }
}

fn examples(node: &Node) -> Examples {
    let mut rows = Vec::new();
    if let Some(header) = &node.table_header {
        rows.push(row(header));
        rows.extend(node.table_body.iter().map(row));
    }
    Examples {
        head: head(node),
        rows,
    }
}

fn argument(argument: &wire::Argument) -> Arc<Argument> {
    let rows = argument.data_table.iter().flat_map(|table| &table.rows);
    Arc::new(Argument {
        table: rows.map(cells).collect(),
        doc_string: argument.doc_string.as_ref().map(doc_string),
        doc_string_first: false,
    })
}

fn doc_string(doc_string: &wire::DocString) -> DocString {
    DocString {
        media_type: doc_string.media_type.clone().unwrap_or_default(),
        content: decode::with_line_feeds(doc_string.content.as_str().into()).into(),
    }
}

fn row(row: &wire::Row) -> Row {
    Row {
        cells: cells(row),
        line: row.location.line,
    }
}

fn cells(row: &wire::Row) -> Vec<String> {
    row.cells.iter().map(|cell| cell.value.clone()).collect()
}
