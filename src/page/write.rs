//! Writes a feature's page.

use super::{
    Format, MESSAGE, STEP_STATUS, escape,
    figure::{Writer, code, table},
    icon,
};
use crate::model::{Entry, Feature, Outcome, Rule, Scenario, Status, Step, StepResult};

/// One part of a page. The parts, joined in order, are the page.
pub fn part(feature: &Feature, part: usize, outcomes: &[Outcome]) -> String {
    let mut out = String::with_capacity(outcomes.len() * 4096);
    if part == 0 {
        out += &Format::CURRENT.marker("page");
        escape::heading(&mut out, 1, &feature.title);
        tag_line(&mut out, feature.tags.iter().map(|tag| tag.name.as_str()));
        prose(&mut out, &feature.prose);
    }
    let mut writer = Writer::new(&feature.page);
    for (index, outcome) in feature.part(part).zip(outcomes) {
        rules(&mut out, feature.rules_before(index));
        scenario(&mut out, &mut writer, &feature.scenarios[index], outcome);
    }
    rules(&mut out, feature.rules_after(part));
    out
}

fn rules(out: &mut String, rules: &[Rule]) {
    for rule in rules {
        escape::heading(out, 2, &rule.title);
        tag_line(out, rule.tags.iter().map(|tag| tag.name.as_str()));
        prose(out, &rule.prose);
    }
}

fn scenario(out: &mut String, writer: &mut Writer, scenario: &Scenario, outcome: &Outcome) {
    let level = if scenario.rule.is_some() { 3 } else { 2 };
    let status = outcome.status(scenario);
    escape::heading(out, level, &scenario.title);
    out.extend(["\n", icon(status), " ", status.word()]);
    for (index, tag) in scenario.tag_names().enumerate() {
        out.push_str(if index == 0 { " · " } else { " " });
        escape::code_span(out, tag);
    }
    out.push('\n');
    prose(out, &scenario.prose);

    let mut list_is_open = false;
    writer.end_group();
    for entry in outcome.entries(scenario) {
        let item_start = if list_is_open { "- " } else { "\n- " };
        match entry {
            Entry::Frames(together) => {
                writer.frames(out, level + 1, &together);
                list_is_open = false;
                continue;
            }
            Entry::Step(step, result) => {
                out.extend([item_start, "**"]);
                escape::inline(out, &step.keyword);
                out.push_str(if step.text.trim().is_empty() {
                    "**"
                } else {
                    "** "
                });
                escape::inline(out, &step.text);
                list_is_open = ending(out, Some(step), result, status);
            }
            // Adding a hook that shows nothing must not change every page.
            Entry::Hook(hook) if !hook.result.status.fails() && hook.result.frames.is_empty() => {
                continue;
            }
            Entry::Hook(hook) => {
                out.extend([item_start, "*"]);
                escape::inline(out, &hook.title());
                out.push('*');
                list_is_open = ending(out, None, &hook.result, status);
            }
        }
        writer.end_group();
    }
}

/// Ends a list item. `true` if it took only one line.
fn ending(
    out: &mut String,
    step: Option<&Step>,
    result: &StepResult,
    scenario_status: Status,
) -> bool {
    if result.status != Status::Passed && !scenario_status.is_unplayed() {
        out.extend([STEP_STATUS, result.status.word(), "*"]);
    }
    out.push('\n');
    let length = out.len();
    if let Some(step) = step {
        table::write(out, "  ", step.table());
        if let Some(doc) = step.doc_string() {
            code::write(out, &doc.media_type, &doc.content);
        }
    }
    if result.status.fails() && !result.message.trim().is_empty() {
        out.extend(["\n", MESSAGE]);
        escape::inline(out, &result.message);
        out.push('\n');
    }
    out.len() == length
}

fn tag_line<'a>(out: &mut String, tags: impl ExactSizeIterator<Item = &'a str>) {
    let has_tags = tags.len() > 0;
    for (index, tag) in tags.enumerate() {
        out.push(if index == 0 { '\n' } else { ' ' });
        escape::code_span(out, tag);
    }
    if has_tags {
        out.push('\n');
    }
}

/// Quoted, so that an author's headings and lists cannot be taken for the page's own.
fn prose(out: &mut String, markdown: &str) {
    for (index, line) in markdown.lines().enumerate() {
        out.extend([
            if index == 0 { "\n" } else { "" },
            if line.is_empty() { ">" } else { "> " },
            line,
            "\n",
        ]);
    }
}
