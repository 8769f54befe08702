//! Our documents and scenarios as `gherkinDocument` and `pickle` messages.

use super::wire::{self, Child, Location, Node};
use crate::{
    model::{Argument, DocString, Feature, Scenario, Step, StepKind, Tag},
    spec::ast::{self, Block, Document, Examples, Group, Head, Role, Row},
};

/// Makes the ids of one file. A line holds one node, so lines tell them apart.
#[derive(Clone, Copy)]
pub struct Ids(pub usize);

impl Ids {
    fn node(self, line: usize) -> String {
        format!("{}:{line}", self.0)
    }

    fn tag(self, tag: &Tag) -> String {
        format!("{}{}", self.node(tag.line), tag.name)
    }

    pub fn pickle(self, scenario: &Scenario) -> String {
        format!("p{}", self.node(scenario.line))
    }
}

pub fn document<'a>(ids: Ids, uri: &'a str, document: &'a Document) -> wire::Document<'a> {
    let feature = document.groups.split_first().map(|(root, rules)| {
        let rule = |rule: &'a Group| {
            Child::Rule(Node {
                children: Some(children(ids, rule)),
                ..head(ids, &rule.head)
            })
        };
        let mut children = children(ids, root);
        children.extend(rules.iter().map(rule));
        Node {
            id: None,
            language: Some(&document.language),
            children: Some(children),
            ..head(ids, &root.head)
        }
    });
    wire::Document {
        uri,
        comments: [],
        feature,
    }
}

fn head(ids: Ids, head: &Head) -> Node<'_> {
    let tags = head.tags.iter().map(|tag| wire::Tag {
        name: &tag.name,
        id: Some(ids.tag(tag)),
        location: Some(Location { line: tag.line }),
        ast_node_id: None,
    });
    Node {
        location: Location { line: head.line },
        keyword: &head.keyword,
        name: &head.name,
        description: &head.description,
        id: Some(ids.node(head.line)),
        tags: Some(tags.collect()),
        ..Node::default()
    }
}

fn children(ids: Ids, group: &Group) -> Vec<Child<'_>> {
    let background = group.background.iter().map(|each| {
        Child::Background(Node {
            tags: None,
            ..block(ids, each)
        })
    });
    let scenarios = group.scenarios.iter().map(|scenario| {
        let examples = scenario
            .examples
            .iter()
            .map(|each| examples(ids, each))
            .collect();
        Child::Scenario(Node {
            examples: Some(examples),
            ..block(ids, scenario)
        })
    });
    background.chain(scenarios).collect()
}

fn block(ids: Ids, block: &Block) -> Node<'_> {
    Node {
        steps: Some(block.steps.iter().map(|each| step(ids, each)).collect()),
        ..head(ids, &block.head)
    }
}

fn examples(ids: Ids, examples: &Examples) -> Node<'_> {
    let mut rows = examples.rows.iter().map(|each| row(ids, each));
    Node {
        table_header: rows.next(),
        table_body: Some(rows.collect()),
        ..head(ids, &examples.head)
    }
}

fn row(ids: Ids, row: &Row) -> wire::Row<'_> {
    let location = || Some(Location { line: row.line });
    let cells = row
        .cells
        .iter()
        .map(|value| wire::Cell {
            value,
            location: location(),
        })
        .collect();
    wire::Row {
        cells,
        id: Some(ids.node(row.line)),
        location: location(),
    }
}

fn doc_string(doc: &DocString) -> wire::DocString<'_> {
    let media_type = (!doc.media_type.is_empty()).then_some(doc.media_type.as_str());
    wire::DocString {
        content: &doc.content,
        media_type,
        ..wire::DocString::default()
    }
}

fn step(ids: Ids, step: &ast::Step) -> wire::Step<'_> {
    wire::Step {
        id: ids.node(step.line),
        location: Location { line: step.line },
        keyword: &step.keyword,
        keyword_type: match step.role {
            Role::Given => "Context",
            Role::When => "Action",
            Role::Then => "Outcome",
            Role::Conjunction => "Conjunction",
            Role::Any => "Unknown",
        },
        text: &step.text,
        data_table: step.table.first().map(|first| wire::Table {
            rows: step.table.iter().map(|each| row(ids, each)).collect(),
            location: Some(Location { line: first.line }),
            argument_index: None,
        }),
        doc_string: step
            .doc_string
            .as_deref()
            .map(|(line, doc)| wire::DocString {
                location: Some(Location { line: *line }),
                delimiter: Some("\"\"\""),
                ..doc_string(doc)
            }),
    }
}

pub fn pickle<'a>(
    ids: Ids,
    uri: &'a str,
    feature: &'a Feature,
    scenario: &'a Scenario,
) -> wire::Pickle<'a> {
    let (id, row) = (
        ids.pickle(scenario),
        (scenario.line != scenario.heading_line).then_some(scenario.line),
    );
    let nodes = |line: usize, row: Option<usize>| {
        [line]
            .into_iter()
            .chain(row)
            .map(|line| ids.node(line))
            .collect()
    };
    let step = |(index, step): (usize, &'a Step)| wire::PickleStep {
        id: format!("{id}:{index}"),
        ast_node_ids: nodes(step.line, if step.from_background { None } else { row }),
        r#type: match step.kind {
            StepKind::Given => "Context",
            StepKind::When => "Action",
            StepKind::Then => "Outcome",
            StepKind::Any => "Unknown",
        },
        text: &step.text,
        argument: step.argument.as_deref().map(argument),
    };
    let tag = |tag: &'a Tag| wire::Tag {
        name: &tag.name,
        ast_node_id: Some(ids.tag(tag)),
        ..wire::Tag::default()
    };
    wire::Pickle {
        steps: scenario.steps.iter().enumerate().map(step).collect(),
        id,
        uri,
        location: Location {
            line: scenario.line,
        },
        name: &scenario.name,
        language: &feature.language,
        ast_node_ids: nodes(scenario.heading_line, row),
        tags: scenario.tags.iter().map(tag).collect(),
    }
}

fn argument(argument: &Argument) -> wire::Argument<'_> {
    let has_both = !argument.table.is_empty() && argument.doc_string.is_some();
    let index = |is_first: bool| has_both.then_some(if is_first { 1 } else { 2 });
    let rows = argument.table.iter().map(|row| wire::Row {
        cells: row
            .iter()
            .map(|value| wire::Cell {
                value,
                location: None,
            })
            .collect(),
        ..wire::Row::default()
    });
    let table = wire::Table {
        rows: rows.collect(),
        location: None,
        argument_index: index(!argument.doc_string_first),
    };
    let doc = |doc| wire::DocString {
        argument_index: index(argument.doc_string_first),
        ..doc_string(doc)
    };
    wire::Argument {
        data_table: (!table.rows.is_empty()).then_some(table),
        doc_string: argument.doc_string.as_ref().map(doc),
    }
}
