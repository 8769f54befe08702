//! Expands a document into the scenarios that run.

use std::{borrow::Borrow, sync::Arc};

use super::{
    ast::{self, Block, Document, Head, Role, Row},
    dialect::{Dialect, Section},
    line,
    placeholder::{Columns, placeholders},
};
use crate::{
    model::{Argument, DocString, Feature, Rule, Scenario, Step, StepKind, Tag},
    text::{self, Unique},
};

/// `None` for a file that holds only comments. Prose is still as its author wrote it.
pub fn expand(path: &str, file: &str, document: &Document) -> Option<Feature> {
    expand_blocks(
        path,
        file,
        document,
        document.groups.iter().map(|group| &group.scenarios),
    )
}

/// Frees each scenario as it is expanded, so that a file is not in memory twice. Only Outlines without rows remain.
pub fn expand_and_free(path: &str, file: &str, document: &mut Document) -> Option<Feature> {
    let mut blocks = Vec::new();
    for group in &mut document.groups {
        let rowless = group
            .scenarios
            .iter()
            .filter(|block| block.is_outline_without_rows())
            .cloned()
            .collect();
        blocks.push(std::mem::replace(&mut group.scenarios, rowless));
    }
    expand_blocks(path, file, document, blocks)
}

/// `blocks` has the scenarios of each of the document's groups.
fn expand_blocks(
    path: &str,
    file: &str,
    document: &Document,
    blocks: impl IntoIterator<Item: IntoIterator<Item: Borrow<Block>>>,
) -> Option<Feature> {
    let root = document.groups.first()?;
    let mut feature = Feature {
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
    let scenario_keyword = Dialect::find(&document.language)
        .unwrap_or(Dialect::english())
        .keyword(Section::Scenario);
    let (mut titles, mut anchors) = (Unique::default(), Unique::default());
    anchors.anchor(&feature.title);
    for (index, (group, blocks)) in document.groups.iter().zip(blocks).enumerate() {
        let rule = index.checked_sub(1);
        let ancestors = if rule.is_some() {
            vec![root, group]
        } else {
            vec![root]
        };
        if rule.is_some() {
            let Head {
                keyword,
                tags,
                line,
                name,
                ..
            } = &group.head;
            let title = title_of(name, &group.head);
            let anchor = anchors.anchor(&title);
            feature.rules.push(Rule {
                keyword: keyword.to_string(),
                title,
                anchor,
                prose: group_prose(group),
                tags: tags.clone(),
                line: *line,
            });
        }
        for block in blocks {
            for mut scenario in scenarios_of(block.borrow(), &ancestors, scenario_keyword) {
                scenario.rule = rule;
                scenario.title = titles.claim(scenario.title, |title, nth| {
                    format!("{title} ({})", nth + 1)
                });
                scenario.anchor = anchors.anchor(&scenario.title);
                feature.scenarios.push(scenario);
            }
        }
    }
    Some(feature)
}

fn scenarios_of(
    block: &Block,
    ancestors: &[&ast::Group],
    scenario_keyword: &'static str,
) -> Vec<Scenario> {
    let tags = |own: &[Tag]| -> Arc<[Tag]> {
        ancestors
            .iter()
            .flat_map(|group| &group.head.tags)
            .chain(&block.head.tags)
            .chain(own)
            .cloned()
            .collect()
    };
    let scenario = |fill: &dyn Fn(&str) -> String, tags, line| {
        let name = fill(&block.head.name);
        Scenario {
            keyword: if block.has_outline_keyword {
                scenario_keyword.into()
            } else {
                block.head.keyword.clone()
            },
            title: title_of(&name, &block.head),
            name,
            anchor: String::new(),
            prose: String::new(),
            tags,
            rule: None,
            line,
            heading_line: block.head.line,
            steps: steps_of(block, ancestors, fill),
        }
    };
    let mut scenarios = Vec::new();
    if block.examples.is_empty() {
        scenarios.push(scenario(&str::to_owned, tags(&[]), block.head.line));
    }
    for (examples, header, rows) in block.tables() {
        let (columns, tags, first) = (
            Columns::new(header),
            tags(&examples.head.tags),
            scenarios.len(),
        );
        let is_named_by_row =
            placeholders(&block.head.name).any(|(_, name)| columns.position(name).is_some());
        for row in rows {
            let mut scenario = scenario(
                &|template| columns.fill(template, row),
                Arc::clone(&tags),
                row.line,
            );
            if !is_named_by_row {
                scenario.title += &row_summary(header, row);
            }
            scenarios.push(scenario);
        }
        scenarios[first].prose = named_prose(&examples.head);
    }
    if let Some(first) = scenarios.first_mut() {
        first.prose = paragraphs(unindented(&block.head.description), &first.prose);
    }
    scenarios
}

fn steps_of(block: &Block, ancestors: &[&ast::Group], fill: &dyn Fn(&str) -> String) -> Vec<Step> {
    if block.steps.is_empty() {
        return Vec::new();
    }
    let background = ancestors
        .iter()
        .flat_map(|group| &group.background)
        .flat_map(|background| &background.steps);
    let mut kind = StepKind::Any;
    let mut convert = |step: &ast::Step, from_background| {
        let fill = if from_background {
            &str::to_owned
        } else {
            fill
        };
        kind = match step.role {
            Role::Given => StepKind::Given,
            Role::When => StepKind::When,
            Role::Then => StepKind::Then,
            Role::Any => StepKind::Any,
            Role::Conjunction => kind,
        };
        let argument = (!step.table.is_empty() || step.doc_string.is_some()).then(|| Argument {
            table: step
                .table
                .iter()
                .map(|row| row.cells.iter().map(|cell| fill(cell)).collect())
                .collect(),
            doc_string: step.doc_string.as_deref().map(|(_, doc)| DocString {
                media_type: fill(&doc.media_type),
                content: fill(&doc.content),
            }),
            doc_string_first: step
                .doc_string
                .as_ref()
                .zip(step.table.first())
                .is_some_and(|(doc, row)| doc.0 < row.line),
        });
        Step {
            keyword: step.keyword.clone(),
            kind,
            text: fill(&step.text),
            argument: argument.map(Box::new),
            line: step.line,
            from_background,
            instruction: None,
        }
    };
    background
        .map(|step| (step, true))
        .chain(block.steps.iter().map(|step| (step, false)))
        .map(|(step, shared)| convert(step, shared))
        .collect()
}

fn title_of(name: &str, head: &Head) -> String {
    let title = text::one_line(name);
    text::visible(if title.is_empty() {
        &head.keyword
    } else {
        &title
    })
    .into_owned()
}

/// Tells an Outline's rows apart by their values, so that adding a row renames no other.
fn row_summary(header: &Row, row: &Row) -> String {
    const MOST: usize = 100;
    // Cut early: a long header, copied whole for each row, would make this quadratic.
    let pieces = header
        .cells
        .iter()
        .zip(&row.cells)
        .flat_map(|(name, value)| [", ", name, ": ", value]);
    let values: String = pieces
        .skip(1)
        .flat_map(str::chars)
        .take(10 * MOST)
        .collect();
    format!(
        " ({})",
        text::visible(&text::shortened(&text::one_line(&values), MOST))
    )
}

fn group_prose(group: &ast::Group) -> String {
    let background = group
        .background
        .as_ref()
        .map(|background| named_prose(&background.head));
    paragraphs(
        unindented(&group.head.description),
        &background.unwrap_or_default(),
    )
}

/// A Background or Examples has no heading in the books, so its name joins its description.
fn named_prose(head: &Head) -> String {
    let name = if head.name.is_empty() {
        String::new()
    } else {
        format!("{}: {}", head.keyword, head.name)
    };
    paragraphs(name, &unindented(&head.description))
}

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
    let lines = description.lines().map(str::trim_end);
    let shared = lines
        .clone()
        .filter(|line| !line.is_empty())
        .map(line::indentation)
        .min()
        .unwrap_or(0);
    let lines: Vec<String> = lines
        .map(|line| line.chars().skip(shared).collect())
        .collect();
    lines.join("\n").trim_matches('\n').into()
}
