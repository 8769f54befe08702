//! Our documents and scenarios as `gherkinDocument` and `pickle` messages.

use serde_json::{Value, json};

use crate::{
    book::{DocString, Feature, Scenario, Step, StepKind, Tag},
    spec::ast::{self, Block, Document, Group, Head, Role, Row},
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

pub fn document(ids: Ids, uri: &str, document: &Document) -> Value {
    let mut message = json!({"uri": uri, "comments": []});
    if let Some((root, rules)) = document.groups.split_first() {
        let rules = rules
            .iter()
            .map(|rule| json!({"rule": with(head(ids, &rule.head), "children", children(ids, rule).collect())}));
        let mut feature = with(head(ids, &root.head), "children", children(ids, root).chain(rules).collect());
        feature["language"] = json!(document.language);
        message["feature"] = without(feature, "id");
    }
    message
}

fn with(mut object: Value, key: &str, value: Value) -> Value {
    object[key] = value;
    object
}

fn without(mut object: Value, key: &str) -> Value {
    object.as_object_mut().map(|fields| fields.remove(key));
    object
}

fn location(line: usize) -> Value {
    json!({"line": line})
}

fn head(ids: Ids, head: &Head) -> Value {
    let tags: Value = head
        .tags
        .iter()
        .map(|tag| json!({"id": ids.tag(tag), "name": tag.name, "location": location(tag.line)}))
        .collect();
    let node = json!({"id": ids.node(head.line), "location": location(head.line), "keyword": head.keyword, "name": head.name, "description": head.description});
    with(node, "tags", tags)
}

fn children(ids: Ids, group: &Group) -> impl Iterator<Item = Value> {
    let block = move |block: &Block| {
        with(head(ids, &block.head), "steps", block.steps.iter().map(|each| step(ids, each)).collect())
    };
    let examples = move |examples: &ast::Examples| {
        let node = with(
            head(ids, &examples.head),
            "tableBody",
            examples.rows.iter().skip(1).map(|each| row(ids, each)).collect(),
        );
        examples.rows.first().into_iter().fold(node, |node, header| with(node, "tableHeader", row(ids, header)))
    };
    let background = group
        .background
        .iter()
        .map(move |background| with(json!({}), "background", without(block(background), "tags")));
    background.chain(group.scenarios.iter().map(move |scenario| {
        with(json!({}), "scenario", with(block(scenario), "examples", scenario.examples.iter().map(examples).collect()))
    }))
}

fn row(ids: Ids, row: &Row) -> Value {
    let cells: Value = row.cells.iter().map(|cell| json!({"location": location(row.line), "value": cell})).collect();
    with(json!({"id": ids.node(row.line), "location": location(row.line)}), "cells", cells)
}

fn doc_string(doc: &DocString) -> Value {
    if doc.media_type.is_empty() {
        json!({"content": doc.content})
    } else {
        json!({"content": doc.content, "mediaType": doc.media_type})
    }
}

fn step(ids: Ids, step: &ast::Step) -> Value {
    let keyword_type = match step.role {
        Role::Given => "Context",
        Role::When => "Action",
        Role::Then => "Outcome",
        Role::Conjunction => "Conjunction",
        Role::Any => "Unknown",
    };
    let mut node = json!({"id": ids.node(step.line), "location": location(step.line), "keyword": step.keyword, "keywordType": keyword_type, "text": step.text});
    if let Some(first) = step.table.first() {
        node["dataTable"] = with(
            json!({"location": location(first.line)}),
            "rows",
            step.table.iter().map(|each| row(ids, each)).collect(),
        );
    }
    if let Some((line, doc)) = step.doc_string.as_deref() {
        node["docString"] = with(with(doc_string(doc), "location", location(*line)), "delimiter", json!("\"\"\""));
    }
    node
}

pub fn pickle(ids: Ids, uri: &str, feature: &Feature, scenario: &Scenario) -> Value {
    let (id, row) = (ids.pickle(scenario), (scenario.line != scenario.heading_line).then_some(scenario.line));
    let nodes =
        |line: usize, row: Option<usize>| [line].into_iter().chain(row).map(|line| ids.node(line)).collect::<Value>();
    let step = |(index, step): (usize, &Step)| {
        let kind = match step.kind {
            StepKind::Given => "Context",
            StepKind::When => "Action",
            StepKind::Then => "Outcome",
            StepKind::Any => "Unknown",
        };
        let node = json!({"id": format!("{id}:{index}"), "astNodeIds": nodes(step.line, row.filter(|_| !step.from_background)), "type": kind, "text": step.text});
        argument(step).into_iter().fold(node, |node, argument| with(node, "argument", argument))
    };
    let tags: Value = scenario.tags.iter().map(|tag| json!({"name": tag.name, "astNodeId": ids.tag(tag)})).collect();
    let pickle = json!({
        "id": id, "uri": uri, "location": location(scenario.line), "name": scenario.name, "language": feature.language,
        "astNodeIds": nodes(scenario.heading_line, row), "tags": tags,
    });
    with(pickle, "steps", scenario.steps.iter().enumerate().map(step).collect())
}

fn argument(step: &Step) -> Option<Value> {
    let argument = step.argument.as_ref()?;
    let rows = argument
        .table
        .iter()
        .map(|row| json!({"cells": row.iter().map(|cell| json!({"value": cell})).collect::<Value>()}));
    let mut parts =
        Vec::from_iter((!argument.table.is_empty()).then(|| ("dataTable", with(json!({}), "rows", rows.collect()))));
    parts.extend(argument.doc_string.as_ref().map(|doc| ("docString", doc_string(doc))));
    if argument.doc_string_first {
        parts.reverse();
    }
    let has_both = parts.len() == 2;
    Some(
        parts
            .into_iter()
            .zip(1..)
            .map(|((key, part), index)| (key, if has_both { with(part, "argumentIndex", json!(index)) } else { part }))
            .collect(),
    )
}
