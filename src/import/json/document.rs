//! Writes scenarios from what the results say of them, where no feature file does.

use foldhash::HashMap;

use super::{attempt::Listed, feature::Entry};
use crate::spec::ast::{self, Block, Document, Group, Head, Role, Row};

/// A document of the entries' scenarios, and the position of each entry's among them.
pub fn of_entries(
    head: Head,
    language: String,
    entries: &[Entry],
    is_rerun: impl Fn(usize) -> bool,
) -> (Document, Vec<usize>) {
    let (blocks, positions) = blocks(&entries.iter().collect::<Vec<_>>(), 0, is_rerun);
    (
        Document {
            language,
            groups: vec![Group {
                head,
                background: None,
                scenarios: blocks,
            }],
        },
        positions,
    )
}

/// Karate and behave can take an Outline's rows from code. Each row that ran then becomes a scenario in its place.
pub fn add_dynamic_rows(
    document: &mut Document,
    entries: &[Entry],
    is_rerun: impl Fn(usize) -> bool,
) {
    if !document.blocks().any(Block::is_outline_without_rows) {
        return;
    }
    let mut by_last_step = HashMap::<usize, Vec<&Entry>>::default();
    for entry in entries {
        by_last_step
            .entry(entry.fullest().steps.last().map_or(0, |step| step.line))
            .or_default()
            .push(entry);
    }
    for group in &mut document.groups {
        for outline in std::mem::take(&mut group.scenarios) {
            let own_steps = outline
                .steps
                .iter()
                .filter(|_| outline.is_outline_without_rows());
            let rows: Vec<&Entry> = own_steps
                .filter_map(|step| by_last_step.remove(&step.line))
                .flatten()
                .collect();
            if rows.is_empty() {
                group.scenarios.push(outline);
                continue;
            }
            for (index, mut row) in blocks(&rows, outline.head.line, &is_rerun)
                .0
                .into_iter()
                .enumerate()
            {
                let examples = outline.examples.iter().map(|examples| &examples.head);
                row.head.tags = [&outline.head]
                    .into_iter()
                    .chain(examples)
                    .flat_map(|head| head.tags.clone())
                    .collect();
                row.head.description = if index == 0 {
                    outline.head.description.clone()
                } else {
                    String::new()
                };
                group.scenarios.push(row);
            }
        }
    }
}

/// One block for each scenario, in the order of their lines, with the steps from `first_line` on. Also gives the
/// position of each entry's block.
fn blocks(
    entries: &[&Entry],
    first_line: usize,
    is_rerun: impl Fn(usize) -> bool,
) -> (Vec<Block>, Vec<usize>) {
    let (mut distinct, mut known) = (Vec::<&Entry>::new(), HashMap::<_, usize>::default());
    let mut numbers = Vec::new();
    for entry in entries {
        let identity = entry.identity();
        let earlier = known
            .get(&identity)
            .filter(|_| is_rerun(entry.run) || !entry.may_have_twin());
        let number = earlier.copied().unwrap_or(distinct.len());
        match distinct.get_mut(number) {
            Some(earlier) if earlier.fullest().steps.len() < entry.fullest().steps.len() => {
                *earlier = entry
            }
            Some(_) => {}
            None => distinct.push(entry),
        }
        known.entry(identity).or_insert(number);
        numbers.push(number);
    }
    let mut order: Vec<usize> = (0..distinct.len()).collect();
    order.sort_by_key(|&number| distinct[number].head.line);
    let mut positions = vec![0; order.len()];
    for (position, &number) in order.iter().enumerate() {
        positions[number] = position;
    }
    let block = |number: usize| {
        let entry = distinct[number];
        let steps = entry
            .fullest()
            .steps
            .iter()
            .filter(|step| step.line >= first_line)
            .map(step)
            .collect();
        let keyword = if entry.is_outline_row() {
            "Scenario".into()
        } else {
            entry.head.keyword.clone()
        };
        Block {
            head: Head {
                keyword,
                ..entry.head.clone()
            },
            steps,
            ..Block::default()
        }
    };
    (
        order.into_iter().map(block).collect(),
        numbers
            .into_iter()
            .map(|number| positions[number])
            .collect(),
    )
}

fn step(listed: &Listed) -> ast::Step {
    let (line, argument) = (
        listed.line,
        listed.argument.as_deref().cloned().unwrap_or_default(),
    );
    ast::Step {
        keyword: listed.keyword.clone().into(),
        role: Role::Any,
        text: listed.text.clone(),
        table: argument
            .table
            .into_iter()
            .map(|cells| Row { cells, line })
            .collect(),
        doc_string: argument.doc_string.map(|doc| Box::new((line, doc))),
        line,
    }
}
