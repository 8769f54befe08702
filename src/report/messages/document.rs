//! Turns a document into a `gherkinDocument` message.

use super::{
    ids::Ids,
    wire::{self, Child, Location, Node},
};
use crate::{
    model::{DocString, Tag},
    spec::ast::{Block, Document, Examples, Group, Head, Role, Row, Step},
};

pub fn document<'a>(ids: Ids, uri: &'a str, document: &'a Document) -> wire::Document<'a> {
    wire::Document {
        uri,
        comments: [],
        feature: feature(ids, document),
    }
}

fn feature(ids: Ids, document: &Document) -> Option<Node<'_>> {
    let (root, rules) = document.groups.split_first()?;
    let mut children = children(ids, root);
    for group in rules {
        children.push(Child::Rule(rule(ids, group)));
    }
    Some(Node {
        id: None,
        language: Some(&document.language),
        children: Some(children),
        ..head(ids, &root.head)
    })
}

fn rule(ids: Ids, group: &Group) -> Node<'_> {
    Node {
        children: Some(children(ids, group)),
        ..head(ids, &group.head)
    }
}

fn children(ids: Ids, group: &Group) -> Vec<Child<'_>> {
    let mut children = Vec::new();
    if let Some(block) = &group.background {
        children.push(Child::Background(background(ids, block)));
    }
    for block in &group.scenarios {
        children.push(Child::Scenario(scenario(ids, block)));
    }
    children
}

fn background(ids: Ids, block: &Block) -> Node<'_> {
    Node {
        tags: None,
        steps: Some(steps(ids, block)),
        ..head(ids, &block.head)
    }
}

fn scenario(ids: Ids, block: &Block) -> Node<'_> {
    let all_examples = block.examples.iter().map(|each| examples(ids, each));
    Node {
        steps: Some(steps(ids, block)),
        examples: Some(all_examples.collect()),
        ..head(ids, &block.head)
    }
}

fn examples(ids: Ids, examples: &Examples) -> Node<'_> {
    let mut rows = examples.rows.iter().map(|each| row(ids, each));
    let table_header = rows.next();
    Node {
        table_header,
        table_body: Some(rows.collect()),
        ..head(ids, &examples.head)
    }
}

/// The fields that every kind of node takes from its heading.
fn head(ids: Ids, head: &Head) -> Node<'_> {
    Node {
        location: Location { line: head.line },
        keyword: &head.keyword,
        name: &head.name,
        description: &head.description,
        id: Some(ids.node(head.line)),
        tags: Some(head.tags.iter().map(|each| tag(ids, each)).collect()),
        ..Node::default()
    }
}

fn tag(ids: Ids, tag: &Tag) -> wire::Tag<'_> {
    wire::Tag {
        name: &tag.name,
        id: Some(ids.tag(tag)),
        location: Some(Location { line: tag.line }),
        ast_node_id: None,
    }
}

fn steps(ids: Ids, block: &Block) -> Vec<wire::Step<'_>> {
    block.steps.iter().map(|each| step(ids, each)).collect()
}

fn step(ids: Ids, step: &Step) -> wire::Step<'_> {
    let keyword_type = match step.role {
        Role::Given => "Context",
        Role::When => "Action",
        Role::Then => "Outcome",
        Role::Conjunction => "Conjunction",
        Role::Any => "Unknown",
    };
    wire::Step {
        id: ids.node(step.line),
        location: Location { line: step.line },
        keyword: &step.keyword,
        keyword_type,
        text: &step.text,
        data_table: data_table(ids, &step.table),
        doc_string: located_doc_string(step),
    }
}

fn data_table(ids: Ids, rows: &[Row]) -> Option<wire::Table<'_>> {
    let first = rows.first()?;
    Some(wire::Table {
        rows: rows.iter().map(|each| row(ids, each)).collect(),
        location: Some(Location { line: first.line }),
        argument_index: None,
    })
}

fn row(ids: Ids, row: &Row) -> wire::Row<'_> {
    let line = row.line;
    let cells = row.cells.iter().map(|value| wire::Cell {
        value,
        location: Some(Location { line }),
    });
    wire::Row {
        cells: cells.collect(),
        id: Some(ids.node(line)),
        location: Some(Location { line }),
    }
}

fn located_doc_string(step: &Step) -> Option<wire::DocString<'_>> {
    let (line, written) = step.doc_string.as_deref()?;
    Some(wire::DocString {
        location: Some(Location { line: *line }),
        delimiter: Some("\"\"\""),
        ..doc_string(written)
    })
}

/// The fields that a doc string has both in a document and in a pickle.
pub fn doc_string(doc_string: &DocString) -> wire::DocString<'_> {
    let mut message = wire::DocString {
        content: &doc_string.content,
        ..wire::DocString::default()
    };
    if !doc_string.media_type.is_empty() {
        message.media_type = Some(&doc_string.media_type);
    }
    message
}
