//! Turns a scenario into a `pickle` message.

use super::{
    document,
    ids::{self, Ids},
    wire::{self, Location},
};
use crate::model::{Argument, Feature, Scenario, StepKind};

pub fn pickle<'a>(
    ids: Ids,
    uri: &'a str,
    feature: &'a Feature,
    scenario: &'a Scenario,
) -> wire::Pickle<'a> {
    let id = ids.pickle(scenario);
    let is_from_outline = scenario.line != scenario.heading_line;
    let row_id = is_from_outline.then(|| ids.node(scenario.line));

    let mut steps = Vec::new();
    for (index, step) in scenario.steps.iter().enumerate() {
        let mut ast_node_ids = vec![ids.node(step.line)];
        if !step.from_background {
            ast_node_ids.extend(row_id.clone());
        }
        steps.push(wire::PickleStep {
            id: ids::pickle_step(&id, index),
            ast_node_ids,
            r#type: step_type(step.kind),
            text: &step.text,
            argument: step.argument.as_deref().map(argument),
        });
    }

    let tags = scenario.tags.iter().map(|tag| wire::Tag {
        name: &tag.name,
        ast_node_id: Some(ids.tag(tag)),
        ..wire::Tag::default()
    });
    let mut ast_node_ids = vec![ids.node(scenario.heading_line)];
    ast_node_ids.extend(row_id);
    wire::Pickle {
        id,
        uri,
        location: Location {
            line: scenario.line,
        },
        name: &scenario.name,
        language: &feature.language,
        ast_node_ids,
        tags: tags.collect(),
        steps,
    }
}

fn step_type(kind: StepKind) -> &'static str {
    match kind {
        StepKind::Given => "Context",
        StepKind::When => "Action",
        StepKind::Then => "Outcome",
        StepKind::Any => "Unknown",
    }
}

fn argument(argument: &Argument) -> wire::Argument<'_> {
    let mut data_table = data_table(&argument.table);
    let mut doc_string = argument.doc_string.as_ref().map(document::doc_string);

    // The arguments are numbered only if there are two.
    if let (Some(table), Some(doc_string)) = (&mut data_table, &mut doc_string) {
        if argument.doc_string_first {
            doc_string.argument_index = Some(1);
            table.argument_index = Some(2);
        } else {
            table.argument_index = Some(1);
            doc_string.argument_index = Some(2);
        }
    }
    wire::Argument {
        data_table,
        doc_string,
    }
}

fn data_table(rows: &[Vec<String>]) -> Option<wire::Table<'_>> {
    if rows.is_empty() {
        return None;
    }
    Some(wire::Table {
        rows: rows.iter().map(|cells| row(cells)).collect(),
        location: None,
        argument_index: None,
    })
}

fn row(cells: &[String]) -> wire::Row<'_> {
    let cells = cells.iter().map(|value| wire::Cell {
        value,
        location: None,
    });
    wire::Row {
        cells: cells.collect(),
        ..wire::Row::default()
    }
}
