//! Writes a scenario back as Gherkin that stands on its own, to copy as the start of a new one.

use unicode_width::UnicodeWidthStr;

use crate::model::{Scenario, Step};

pub fn scenario(scenario: &Scenario) -> String {
    let mut out = String::with_capacity(512);
    for tag in scenario.tag_names() {
        out.extend([tag, " "]);
    }
    if out.pop().is_some() {
        out.push('\n');
    }
    out.extend([&scenario.keyword, ": ", &scenario.name]);
    for each in &scenario.steps {
        out.push('\n');
        step(&mut out, each, "  ");
    }
    out
}

pub fn step(out: &mut String, step: &Step, indent: &str) {
    out.extend([indent, &step.keyword, &step.text]);
    let escaped = |cell: &String| cell.replace('\\', "\\\\").replace('|', "\\|").replace('\n', "\\n");
    let rows: Vec<Vec<String>> = step.table().iter().map(|row| row.iter().map(escaped).collect()).collect();
    let width_of = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max().unwrap_or(0).min(60)
    };
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width_of).collect();
    for row in &rows {
        out.extend(["\n", indent, "  |"]);
        for (cell, width) in row.iter().zip(&widths) {
            out.extend([" ", cell, &" ".repeat(width.saturating_sub(cell.width())), " |"]);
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
