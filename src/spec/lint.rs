//! Finds what Gherkin allows, but no author means.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use super::{
    ast::{Block, Document, Head, Role, Row, Step},
    limits,
    placeholder::{Columns, placeholders},
};
use crate::{
    book::Tag,
    problem::{Findings, Problem},
    text,
};

pub fn lint(file: &str, source: &str, document: &Document, findings: &mut Findings) {
    let mut linter = Linter { file, source, lines: OnceCell::new(), findings };
    let mut names = HashMap::default();
    for group in &document.groups {
        linter.tags(&group.head);
        for block in &group.scenarios {
            linter.scenario(block);
            let first = *names.entry(block.head.name.as_str()).or_insert(block.head.line);
            if first != block.head.line && !block.head.name.is_empty() {
                let cause = format!("the scenario on line {first} has the same name");
                linter.warn(block.head.line, cause, "Give each a title that tells them apart.");
            }
        }
    }
    if let Some(root) = document.groups.first().filter(|_| document.blocks().next().is_none()) {
        linter.warn(root.head.line, "this feature has no scenario", "Add one. Tag it @pending if it cannot run yet.");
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
        if !block.steps.is_empty() && !block.steps.iter().any(|step| matches!(step.role, Role::Then | Role::Any)) {
            self.warn(block.head.line, "this scenario has no Then", "Add one that says what should be true.");
        }
        let mut checked_headers = HashSet::default();
        for examples in &block.examples {
            self.tags(&examples.head);
            if examples.rows.len() < 2 && !block.is_outline_without_rows() {
                self.warn(examples.head.line, "these Examples have no rows", "Add a row, or remove them.");
            }
            if let Some(header) = examples.rows.first().filter(|header| checked_headers.insert(&header.cells)) {
                self.columns(header, &block.steps);
            }
        }
    }

    fn columns(&mut self, header: &Row, steps: &[Step]) {
        let columns = Columns::new(header);
        let is_repeat = |(index, name): &(usize, &String)| !name.is_empty() && columns.position(name) != Some(*index);
        if let Some((_, name)) = header.cells.iter().enumerate().find(is_repeat) {
            self.warn(
                header.line,
                format!("two columns are headed \"{name}\""),
                "Only the first is used. Rename the other.",
            );
        }
        // "a < b and c > d" holds no placeholder.
        let unknown = |template| {
            let names = placeholders(template).map(|(_, name)| name);
            names.filter(|name| !name.is_empty() && name.trim() == *name).find(|name| columns.position(name).is_none())
        };
        let cause =
            |name| format!("<{}> has no column in the Examples on line {}", text::shortened(name, 60), header.line);
        for step in steps {
            if let Some(name) = unknown(&step.text) {
                self.error(step.line, cause(name), column_help(name, header));
            }
            let cells = step.table.iter().flat_map(|row| row.cells.iter().map(|cell| (row.line, cell)));
            let doc_string = step.doc_string.as_deref().map(|(line, doc)| (*line, &doc.content));
            if let Some((line, name)) = cells.chain(doc_string).find_map(|(line, text)| Some((line, unknown(text)?))) {
                self.warn(line, cause(name), column_help(name, header));
            }
        }
    }

    fn tags(&mut self, head: &Head) {
        for Tag { name, line } in &head.tags {
            if let Some(id) = mistyped_story(name) {
                self.error(*line, format!("{name} is not quite a story tag"), format!("Write @story-{id}."));
            } else if name != "@pending"
                && name.len() < 12
                && strsim::osa_distance(&name.to_lowercase(), "@pending") <= 1
            {
                self.warn(*line, format!("{name} has no effect"), "Write @pending to keep a scenario from running.");
            }
        }
    }

    fn problem(&self, line: usize, cause: impl Into<String>, help: impl Into<String>) -> Problem {
        let source = self.lines.get_or_init(|| self.source.lines().collect()).get(line.wrapping_sub(1)).copied();
        Problem::new(cause, help).at(self.file, line).quoting(line, source.unwrap_or_default())
    }

    fn error(&mut self, line: usize, cause: impl Into<String>, help: impl Into<String>) {
        self.findings.errors.push(self.problem(line, cause, help));
    }

    fn warn(&mut self, line: usize, cause: impl Into<String>, help: impl Into<String>) {
        self.findings.warnings.push(self.problem(line, cause, help));
    }
}

fn column_help(name: &str, header: &Row) -> String {
    let short = |text: &str| text::shortened(text, 60).to_lowercase();
    let likeness = |column: &&String| strsim::normalized_damerau_levenshtein(&short(name), &short(column));
    match header
        .cells
        .iter()
        .take(200)
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        .filter(|best| likeness(best) >= 0.5)
    {
        Some(column) => format!("Did you mean <{column}>?"),
        None => "Add that column, or correct the placeholder.".into(),
    }
}

/// The story that a tag such as `@story20`, `@Story-20` or `@stroy-20` was meant to claim.
fn mistyped_story(tag: &str) -> Option<&str> {
    let is_id = |id: &str| matches!(id.as_bytes(), [b'0'..=b'9', ..] | [_, b'0'..=b'9', ..]);
    if let Some(id) = tag.strip_prefix("@story-") {
        return (id.is_empty() || id.ends_with([',', ';']))
            .then(|| if id.is_empty() { "20" } else { id.trim_end_matches([',', ';']) });
    }
    if tag.get(..6).is_some_and(|start| start.eq_ignore_ascii_case("@story")) {
        return Some(tag[6..].trim_start_matches(['-', '_', ':', '.', '#', '=', '–', '—', '‑'])).filter(|id| is_id(id));
    }
    let (word, id) = tag.split_once('-')?;
    (["@stroy", "@stories", "@sotry", "@stry", "@storry"].contains(&word) && is_id(id)).then_some(id)
}

/// The scenarios that a document expands to, and roughly their bytes, without expanding it.
pub fn expanded_size(file: &str, document: &Document) -> Result<(usize, usize), Problem> {
    let (mut scenarios, mut bytes) = (0_usize, 0_usize);
    let background_bytes = |index: usize| document.groups[index].background.as_ref().map_or(0, |block| weight(block).0);
    let feature_background = if document.groups.is_empty() { 0 } else { background_bytes(0) };
    for (index, group) in document.groups.iter().enumerate() {
        let shared = feature_background + if index > 0 { background_bytes(index) } else { 0 };
        let inherited = document.groups[0].head.tags.iter().chain(if index > 0 { &group.head.tags[..] } else { &[] });
        let (inherited_tags, inherited_bytes) =
            inherited.fold((0, 0), |(count, bytes), tag| (count + 1, bytes + tag.name.len()));
        for block in &group.scenarios {
            let (own, placeholders) = weight(block);
            let rows = block.tables().flat_map(|(_, _, rows)| rows);
            let count = if block.examples.is_empty() { 1 } else { block.tables().map(|(_, _, rows)| rows.len()).sum() };
            let values: usize = rows.map(|row| row.cells.iter().map(String::len).max().unwrap_or(0)).sum();
            scenarios += count;
            bytes = bytes
                .saturating_add(count.saturating_mul(shared + own + inherited_bytes))
                .saturating_add(values.saturating_mul(placeholders));
            let examples_tags = block.examples.iter().map(|examples| examples.head.tags.len()).max().unwrap_or(0);
            if inherited_tags + block.head.tags.len() + examples_tags > limits::TAGS_ON_A_SCENARIO {
                let cause = format!("this scenario passes the limit of {} tags", limits::TAGS_ON_A_SCENARIO);
                return Err(Problem::new(cause, "Remove some.").at(file, block.head.line));
            }
            if let Some(problem) = over_the_limit(scenarios, bytes) {
                return Err(problem.at(file, block.head.line));
            }
        }
    }
    Ok((scenarios, bytes))
}

pub fn over_the_limit(scenarios: usize, bytes: usize) -> Option<Problem> {
    let limit = if scenarios > limits::SCENARIOS {
        format!("{} scenarios", limits::SCENARIOS)
    } else if bytes > limits::EXPANDED_BYTES {
        format!("{} MiB of steps", limits::EXPANDED_BYTES >> 20)
    } else {
        return None;
    };
    Some(Problem::new(
        format!("the specs expand past the limit of {limit}"),
        "Use fewer rows, or split the specs into separate runs.",
    ))
}

/// The bytes of a block's steps once in memory, and the placeholders in them.
fn weight(block: &Block) -> (usize, usize) {
    let texts = block.steps.iter().flat_map(|step| {
        let cells = step.table.iter().flat_map(|row| &row.cells);
        cells.chain([&step.text]).chain(step.doc_string.as_deref().map(|(_, doc)| &doc.content))
    });
    let texts = texts.chain([&block.head.name]).chain(block.head.tags.iter().map(|tag| &tag.name));
    texts.fold((0, 0), |(bytes, count), text| (bytes + text.len() + 64, count + text.matches('<').count()))
}
