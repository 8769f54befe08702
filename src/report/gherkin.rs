//! Writes a scenario back as Gherkin.

use unicode_width::UnicodeWidthStr;

use crate::model::{Feature, Scenario, Step};

/// With all of its tags and steps, so that it stands on its own.
pub fn scenario(scenario: &Scenario) -> String {
    write(
        scenario,
        &scenario.name,
        scenario.tag_names(),
        scenario.steps.iter(),
    )
}

/// To go below the scenario in its file, and so without the tags and the Background that it would get there.
pub fn sibling(feature: &Feature, scenario: &Scenario, name: &str) -> String {
    let inherited = feature.tags.iter().chain(
        scenario
            .rule
            .iter()
            .flat_map(|&rule| &feature.rules[rule].tags),
    );
    let tags = scenario
        .tag_names()
        .filter(|name| inherited.clone().all(|tag| tag.name != *name));
    write(
        scenario,
        name,
        tags,
        scenario.steps.iter().filter(|step| !step.from_background),
    )
}

fn write<'a>(
    scenario: &Scenario,
    name: &str,
    tags: impl Iterator<Item = &'a str>,
    steps: impl Iterator<Item = &'a Step>,
) -> String {
    let mut out = String::with_capacity(512);
    for tag in tags {
        out.extend([tag, " "]);
    }
    if out.pop().is_some() {
        out.push('\n');
    }
    out.extend([&scenario.keyword, ": ", name]);
    for each in steps {
        out.push('\n');
        step(&mut out, each, "  ");
    }
    out
}

pub fn step(out: &mut String, step: &Step, indent: &str) {
    out.extend([indent, &step.keyword, &step.text]);
    let escaped = |cell: &String| {
        cell.replace('\\', "\\\\")
            .replace('|', "\\|")
            .replace('\n', "\\n")
    };
    let rows: Vec<Vec<String>> = step
        .table()
        .iter()
        .map(|row| row.iter().map(escaped).collect())
        .collect();
    let width_of = |column: usize| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell| cell.width())
            .max()
            .unwrap_or(0)
            .min(60)
    };
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len))
        .map(width_of)
        .collect();
    for row in &rows {
        out.extend(["\n", indent, "  |"]);
        for (cell, width) in row.iter().zip(&widths) {
            out.extend([
                " ",
                cell,
                &" ".repeat(width.saturating_sub(cell.width())),
                " |",
            ]);
        }
    }
    if let Some(doc) = step.doc_string() {
        out.extend(["\n", indent, "  \"\"\"", &doc.media_type]);
        for line in doc.content.replace("\"\"\"", "\\\"\\\"\\\"").lines() {
            out.extend(["\n", indent, "  ", line]);
        }
        out.extend(["\n", indent, "  \"\"\""]);
    }
}
