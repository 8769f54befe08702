//! Writes a scenario back as Gherkin.

use unicode_width::UnicodeWidthStr;

use foldhash::HashSet;

use crate::model::{DocString, Feature, Scenario, Step};

/// Cells are padded to at most this width, so that one long cell does not stretch every row.
const WIDEST_COLUMN: usize = 60;

/// Writes a scenario with all of its tags and steps, so that it stands on its own.
pub fn scenario(scenario: &Scenario) -> String {
    let tags: Vec<&str> = scenario.tag_names().collect();
    let mut out = heading(&tags, &scenario.keyword, &scenario.name);
    write_steps(&mut out, scenario.steps.iter());
    out
}

/// Writes a copy of a scenario to go below it in its file, and so without the tags and the
/// Background that it would get there.
pub fn sibling(feature: &Feature, scenario: &Scenario, name: &str) -> String {
    let inherited = inherited_tags(feature, scenario);
    let mut tags: Vec<&str> = scenario.tag_names().collect();
    tags.retain(|tag| !inherited.contains(tag));
    let mut out = heading(&tags, &scenario.keyword, name);
    write_steps(
        &mut out,
        scenario.steps.iter().filter(|step| !step.from_background),
    );
    out
}

fn inherited_tags<'a>(feature: &'a Feature, scenario: &Scenario) -> HashSet<&'a str> {
    let of_rule = match scenario.rule {
        Some(rule) => feature.rules[rule].tags.as_slice(),
        None => &[],
    };
    let tags = feature.tags.iter().chain(of_rule);
    tags.map(|tag| tag.name.as_str()).collect()
}

fn heading(tags: &[&str], keyword: &str, name: &str) -> String {
    if tags.is_empty() {
        format!("{keyword}: {name}")
    } else {
        format!("{}\n{keyword}: {name}", tags.join(" "))
    }
}

fn write_steps<'a>(out: &mut String, steps: impl Iterator<Item = &'a Step>) {
    for each in steps {
        out.push('\n');
        step(out, each, "  ");
    }
}

/// Writes a step with its arguments, and no line end after it.
pub fn step(out: &mut String, step: &Step, indent: &str) {
    out.extend([indent, &step.keyword, &step.text]);

    let mut argument_lines = table_lines(step.table());
    if let Some(doc_string) = step.doc_string() {
        argument_lines.extend(doc_string_lines(doc_string));
    }
    for line in argument_lines {
        *out += &format!("\n{indent}  {line}");
    }
}

fn table_lines(table: &[Vec<String>]) -> Vec<String> {
    let Some(header) = table.first() else {
        return Vec::new();
    };
    let mut rows: Vec<Vec<String>> = Vec::new();
    for row in table {
        rows.push(row.iter().map(|cell| escaped(cell)).collect());
    }
    let widths: Vec<usize> = (0..header.len())
        .map(|column| column_width(&rows, column))
        .collect();

    let mut lines = Vec::new();
    for row in &rows {
        let mut line = String::from("|");
        for (cell, width) in row.iter().zip(&widths) {
            let padding = " ".repeat(width.saturating_sub(cell.width()));
            line += &format!(" {cell}{padding} |");
        }
        lines.push(line);
    }
    lines
}

fn escaped(cell: &str) -> String {
    cell.replace('\\', r"\\")
        .replace('|', r"\|")
        .replace('\n', r"\n")
}

fn column_width(rows: &[Vec<String>], column: usize) -> usize {
    let cells = rows.iter().filter_map(|row| row.get(column));
    let widest = cells.map(|cell| cell.width()).max().unwrap_or(0);
    widest.min(WIDEST_COLUMN)
}

fn doc_string_lines(doc_string: &DocString) -> Vec<String> {
    const FENCE: &str = r#"""""#;
    const ESCAPED_FENCE: &str = r#"\"\"\""#;

    let content = doc_string.content.replace(FENCE, ESCAPED_FENCE);
    let mut lines = vec![format!("{FENCE}{}", doc_string.media_type)];
    lines.extend(content.lines().map(str::to_owned));
    lines.push(FENCE.into());
    lines
}
