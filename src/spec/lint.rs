//! Finds what Gherkin allows, but no author means.

use std::{
    cell::OnceCell,
    collections::{BTreeMap, HashMap},
};

use super::{
    ast::{Block, Document, Head, Role, Row},
    placeholder::{Columns, placeholders},
};
use crate::{
    model::{Tag, story_id},
    problem::{Findings, Problem},
    text,
};

/// How many characters of a column's name are shown or compared.
const LONGEST_NAME: usize = 60;
/// How many columns are searched for the one that a placeholder meant.
const COLUMNS_SEARCHED: usize = 50;

const TAGS_WITH_AN_EFFECT: [&str; 4] = ["@pending", "@decision", "@legend", "@serial"];
const MISSPELT_STORY_TAGS: [&str; 5] = ["@stroy", "@stories", "@sotry", "@stry", "@storry"];

pub fn lint(file: &str, source: &str, document: &Document, findings: &mut Findings) {
    let mut linter = Linter {
        file,
        source,
        lines: OnceCell::new(),
        first_lines: HashMap::new(),
        findings,
    };
    for group in &document.groups {
        linter.check_tags(&group.head);
        for block in &group.scenarios {
            linter.check_tags(&block.head);
            linter.check_steps(block);
            linter.check_examples(block);
            linter.check_name(&block.head);
        }
    }

    if let Some(root) = document.groups.first()
        && document.blocks().next().is_none()
    {
        let help = "Add one. Tag it @pending if it cannot run yet.";
        linter.warn(root.head.line, "this feature has no scenario", help);
    }
}

struct Linter<'a> {
    file: &'a str,
    source: &'a str,
    /// The source is split only once a line has to be quoted.
    lines: OnceCell<Vec<&'a str>>,
    /// The line of the first scenario with each name.
    first_lines: HashMap<&'a str, usize>,
    findings: &'a mut Findings,
}

impl<'a> Linter<'a> {
    fn check_name(&mut self, head: &'a Head) {
        let first = *self.first_lines.entry(&head.name).or_insert(head.line);
        if first != head.line && !head.name.is_empty() {
            let cause = format!("the scenario on line {first} has the same name");
            self.warn(head.line, cause, "Give each a title that tells them apart.");
        }
    }

    fn check_steps(&mut self, block: &Block) {
        let has_then = block
            .steps
            .iter()
            .any(|step| matches!(step.role, Role::Then | Role::Any));
        if !block.steps.is_empty() && !has_then {
            let help = "Add one that says what should be true.";
            self.warn(block.head.line, "this scenario has no Then", help);
        }
    }

    fn check_examples(&mut self, block: &Block) {
        if block.examples.is_empty() {
            return;
        }
        let mut uses = uses_of_placeholders(block);
        // An Outline with no rows at all is reported by the run.
        let has_some_rows = !block.is_outline_without_rows();
        for examples in &block.examples {
            self.check_tags(&examples.head);
            if has_some_rows && !examples.has_rows() {
                let help = "Add a row, or remove them.";
                self.warn(examples.head.line, "these Examples have no rows", help);
            }
            if let Some(header) = examples.rows.first() {
                let columns = Columns::new(header);
                self.check_repeated_columns(header, &columns);
                self.check_placeholders(header, &columns, &mut uses);
            }
        }
    }

    fn check_repeated_columns(&mut self, header: &Row, columns: &Columns) {
        for (index, name) in header.cells.iter().enumerate() {
            if !name.is_empty() && columns.position(name) != Some(index) {
                let cause = format!("two columns are headed \"{name}\"");
                self.warn(
                    header.line,
                    cause,
                    "Only the first is used. Rename the other.",
                );
                return;
            }
        }
    }

    /// Reports each placeholder that has no column, and takes it out of `uses`. So a name is
    /// reported only for the first Examples that lack it, which keeps this linear.
    fn check_placeholders(&mut self, header: &Row, columns: &Columns, uses: &mut Uses) {
        for (name, places) in uses.extract_if(.., |name, _| !columns.has(name)) {
            // "a < b and c > d" holds no placeholder.
            if name.trim() != name && !columns.has(name.trim()) {
                continue;
            }
            let cause = format!(
                "<{}> has no column in the Examples on line {}",
                text::shortened(name, LONGEST_NAME),
                header.line
            );
            let help = match closest_column(name, header) {
                Some(column) => {
                    format!("Did you mean <{}>?", text::shortened(column, LONGEST_NAME))
                }
                None => "Add that column, or correct the placeholder.".into(),
            };
            for place in places {
                match place.within {
                    Within::StepText => self.error(place.line, &cause, &help),
                    Within::OtherText => self.warn(place.line, &cause, &help),
                }
            }
        }
    }

    fn check_tags(&mut self, head: &Head) {
        for Tag { name, line } in &head.tags {
            if let Some(id) = mistyped_story(name) {
                let cause = format!("{name} is not quite a story tag");
                self.error(*line, cause, format!("Write @story-{id}."));
            } else if let Some(meant) = mistyped_tag_with_an_effect(name) {
                let cause = format!("{name} has no effect");
                self.warn(*line, cause, format!("Did you mean {meant}?"));
            }
        }
    }

    fn problem(&self, line: usize, cause: impl Into<String>, help: impl Into<String>) -> Problem {
        Problem::new(cause, help)
            .at(self.file, line)
            .quoting(line, self.source_line(line))
    }

    /// A heading that the parser made up after an error is on line 0, which is empty.
    fn source_line(&self, number: usize) -> &'a str {
        let lines = self.lines.get_or_init(|| self.source.lines().collect());
        match number.checked_sub(1) {
            Some(index) if index < lines.len() => lines[index],
            _ => "",
        }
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
    within: Within,
}

#[derive(Clone, Copy)]
enum Within {
    StepText,
    /// A title, a table or a doc string, where angle brackets may well be markup.
    OtherText,
}

fn uses_of_placeholders(block: &Block) -> Uses<'_> {
    let mut uses = Uses::new();
    for step in &block.steps {
        add_uses(&mut uses, &step.text, step.line, Within::StepText);
        for row in &step.table {
            for cell in &row.cells {
                add_uses(&mut uses, cell, row.line, Within::OtherText);
            }
        }
        if let Some((line, doc_string)) = step.doc_string.as_deref() {
            add_uses(&mut uses, &doc_string.content, *line, Within::OtherText);
        }
    }
    add_uses(
        &mut uses,
        &block.head.name,
        block.head.line,
        Within::OtherText,
    );
    uses
}

fn add_uses<'a>(uses: &mut Uses<'a>, template: &'a str, line: usize, within: Within) {
    for placeholder in placeholders(template) {
        if placeholder.name.is_empty() {
            continue;
        }
        let places = uses.entry(placeholder.name).or_default();
        if places.last().is_none_or(|last| last.line != line) {
            places.push(Use { line, within });
        }
    }
}

/// The column that is most like `name`, if any is at least half like it.
fn closest_column<'a>(name: &str, header: &'a Row) -> Option<&'a str> {
    let name = text::shortened(name, LONGEST_NAME).to_lowercase();
    let mut closest = None;
    let mut best_likeness = 0.5;
    for column in header.cells.iter().take(COLUMNS_SEARCHED) {
        let heading = text::shortened(column, LONGEST_NAME).to_lowercase();
        let likeness = strsim::normalized_damerau_levenshtein(&name, &heading);
        if likeness >= best_likeness {
            closest = Some(column.as_str());
            best_likeness = likeness;
        }
    }
    closest
}

/// The story that a tag such as `@story20`, `@Story-20` or `@stroy-20` was meant to claim.
fn mistyped_story(tag: &str) -> Option<&str> {
    if let Some(id) = story_id(tag) {
        return corrected_id(id);
    }

    let id = match tag.split_at_checked("@story".len()) {
        Some((start, rest)) if start.eq_ignore_ascii_case("@story") => {
            rest.trim_start_matches(['-', '_', ':', '.', '#', '=', '–', '—', '‑'])
        }
        _ => match tag.split_once('-') {
            Some((word, rest)) if MISSPELT_STORY_TAGS.contains(&word) => rest,
            _ => return None,
        },
    };
    // An id starts like "20" or "C3", so a tag such as @storyboard is left alone.
    let is_id = id.bytes().take(2).any(|byte| byte.is_ascii_digit());
    is_id.then_some(id)
}

/// What to write in place of the id of a story tag, if it is missing or has punctuation after it.
fn corrected_id(id: &str) -> Option<&str> {
    const EXAMPLE_ID: &str = "20";
    if id.is_empty() {
        Some(EXAMPLE_ID)
    } else if id.ends_with([',', ';']) {
        Some(id.trim_end_matches([',', ';']))
    } else {
        None
    }
}

/// The tag with an effect that `tag` is one slip away from.
fn mistyped_tag_with_an_effect(tag: &str) -> Option<&'static str> {
    // No tag this long is close to any of them.
    if tag.len() >= 12 {
        return None;
    }
    let lower_case = tag.to_lowercase();
    TAGS_WITH_AN_EFFECT
        .into_iter()
        .find(|meant| tag != *meant && strsim::osa_distance(&lower_case, meant) <= 1)
}
