//! Finds what Gherkin allows, but no author means.

use std::{cell::OnceCell, collections::BTreeMap};

use foldhash::HashMap;

use super::{
    ast::{Block, Document, Head, Role, Row},
    placeholder::{Columns, placeholders},
};
use crate::{
    model::Tag,
    problem::{Findings, Problem},
    text,
};

pub fn lint(file: &str, source: &str, document: &Document, findings: &mut Findings) {
    let mut linter = Linter {
        file,
        source,
        lines: OnceCell::new(),
        findings,
    };
    let mut names = HashMap::default();
    for group in &document.groups {
        linter.tags(&group.head);
        for block in &group.scenarios {
            linter.scenario(block);
            let first = *names
                .entry(block.head.name.as_str())
                .or_insert(block.head.line);
            if first != block.head.line && !block.head.name.is_empty() {
                let cause = format!("the scenario on line {first} has the same name");
                linter.warn(
                    block.head.line,
                    cause,
                    "Give each a title that tells them apart.",
                );
            }
        }
    }
    if let Some(root) = document
        .groups
        .first()
        .filter(|_| document.blocks().next().is_none())
    {
        linter.warn(
            root.head.line,
            "this feature has no scenario",
            "Add one. Tag it @pending if it cannot run yet.",
        );
    }
}

struct Linter<'a> {
    file: &'a str,
    source: &'a str,
    lines: OnceCell<Vec<&'a str>>,
    findings: &'a mut Findings,
}

impl Linter<'_> {
    fn scenario(&mut self, block: &Block) {
        self.tags(&block.head);
        if !block.steps.is_empty()
            && !block
                .steps
                .iter()
                .any(|step| matches!(step.role, Role::Then | Role::Any))
        {
            self.warn(
                block.head.line,
                "this scenario has no Then",
                "Add one that says what should be true.",
            );
        }
        let mut uses = if block.examples.is_empty() {
            Uses::new()
        } else {
            uses_of(block)
        };
        let has_rows = !block.is_outline_without_rows();
        for examples in &block.examples {
            self.tags(&examples.head);
            if examples.rows.len() < 2 && has_rows {
                self.warn(
                    examples.head.line,
                    "these Examples have no rows",
                    "Add a row, or remove them.",
                );
            }
            if let Some(header) = examples.rows.first() {
                self.columns(header, &mut uses);
            }
        }
    }

    fn columns(&mut self, header: &Row, uses: &mut Uses) {
        let columns = Columns::new(header);
        let is_repeat = |(index, name): &(usize, &String)| {
            !name.is_empty() && columns.position(name) != Some(*index)
        };
        if let Some((_, name)) = header.cells.iter().enumerate().find(is_repeat) {
            self.warn(
                header.line,
                format!("two columns are headed \"{name}\""),
                "Only the first is used. Rename the other.",
            );
        }
        // A name is reported for the first Examples that lack it, which keeps this linear.
        for (name, places) in uses.extract_if(.., |name, _| columns.position(name).is_none()) {
            // "a < b and c > d" holds no placeholder.
            if name.trim() != name && columns.position(name.trim()).is_none() {
                continue;
            }
            let cause = format!(
                "<{}> has no column in the Examples on line {}",
                text::shortened(name, 60),
                header.line
            );
            let help = column_help(name, header);
            for Use { line, is_step_text } in places {
                if is_step_text {
                    self.error(line, &cause, &help)
                } else {
                    self.warn(line, &cause, &help)
                }
            }
        }
    }

    fn tags(&mut self, head: &Head) {
        for Tag { name, line } in &head.tags {
            if let Some(id) = mistyped_story(name) {
                self.error(
                    *line,
                    format!("{name} is not quite a story tag"),
                    format!("Write @story-{id}."),
                );
            } else if let Some(meant) = mistyped_marker(name) {
                self.warn(
                    *line,
                    format!("{name} has no effect"),
                    format!("Did you mean {meant}?"),
                );
            }
        }
    }

    fn problem(&self, line: usize, cause: impl Into<String>, help: impl Into<String>) -> Problem {
        let source = self
            .lines
            .get_or_init(|| self.source.lines().map(str::trim).collect())
            .get(line.wrapping_sub(1))
            .copied();
        Problem::new(cause, help)
            .at(self.file, line)
            .quoting(line, source.unwrap_or_default())
    }

    fn error(&mut self, line: usize, cause: impl Into<String>, help: impl Into<String>) {
        self.findings.errors.push(self.problem(line, cause, help));
    }

    fn warn(&mut self, line: usize, cause: impl Into<String>, help: impl Into<String>) {
        self.findings.warnings.push(self.problem(line, cause, help));
    }
}

/// Where each placeholder of an Outline stands.
type Uses<'a> = BTreeMap<&'a str, Vec<Use>>;

struct Use {
    line: usize,
    is_step_text: bool,
}

fn uses_of(block: &Block) -> Uses<'_> {
    let of_steps = block.steps.iter().flat_map(|step| {
        let cells = step
            .table
            .iter()
            .flat_map(|row| row.cells.iter().map(|cell| (cell, row.line, false)));
        let doc_string = step
            .doc_string
            .as_deref()
            .map(|(line, doc)| (&doc.content, *line, false));
        [(&step.text, step.line, true)]
            .into_iter()
            .chain(cells)
            .chain(doc_string)
    });
    let mut uses = Uses::new();
    for (template, line, is_step_text) in
        of_steps.chain([(&block.head.name, block.head.line, false)])
    {
        for (_, name) in placeholders(template).filter(|(_, name)| !name.is_empty()) {
            let places = uses.entry(name).or_default();
            if places.last().is_none_or(|last| last.line != line) {
                places.push(Use { line, is_step_text });
            }
        }
    }
    uses
}

fn column_help(name: &str, header: &Row) -> String {
    let short = |text: &str| text::shortened(text, 60).to_lowercase();
    let likeness =
        |column: &&String| strsim::normalized_damerau_levenshtein(&short(name), &short(column));
    match header
        .cells
        .iter()
        .take(50)
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        .filter(|best| likeness(best) >= 0.5)
    {
        Some(column) => format!("Did you mean <{}>?", text::shortened(column, 60)),
        None => "Add that column, or correct the placeholder.".into(),
    }
}

/// The story that a tag such as `@story20`, `@Story-20` or `@stroy-20` was meant to claim.
fn mistyped_story(tag: &str) -> Option<&str> {
    let is_id = |id: &str| matches!(id.as_bytes(), [b'0'..=b'9', ..] | [_, b'0'..=b'9', ..]);
    if let Some(id) = tag.strip_prefix("@story-") {
        return (id.is_empty() || id.ends_with([',', ';'])).then(|| {
            if id.is_empty() {
                "20"
            } else {
                id.trim_end_matches([',', ';'])
            }
        });
    }
    if tag
        .get(..6)
        .is_some_and(|start| start.eq_ignore_ascii_case("@story"))
    {
        return Some(tag[6..].trim_start_matches(['-', '_', ':', '.', '#', '=', '–', '—', '‑']))
            .filter(|id| is_id(id));
    }
    let (word, id) = tag.split_once('-')?;
    (["@stroy", "@stories", "@sotry", "@stry", "@storry"].contains(&word) && is_id(id))
        .then_some(id)
}

/// The tag with an effect that `tag` is one slip away from.
fn mistyped_marker(tag: &str) -> Option<&'static str> {
    let is_close =
        |marker: &str| tag.len() < 12 && strsim::osa_distance(&tag.to_lowercase(), marker) <= 1;
    ["@pending", "@decision", "@legend", "@serial"]
        .into_iter()
        .find(|marker| tag != *marker && is_close(marker))
}
