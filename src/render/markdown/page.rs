//! A feature's page.

use super::{STEP_STATUS, escape, figure::Frames, icon, marker};
use crate::book::{Act, Feature, Outcome, Passage, Rule, Scenario, Status, Step};

/// One part of a page. The parts, joined in order, are the page.
pub fn part(feature: &Feature, part: usize, outcomes: &[Outcome]) -> String {
    let mut out = String::with_capacity(outcomes.len() * 4096);
    if part == 0 {
        out += &marker("page");
        escape::heading(&mut out, 1, &feature.title);
        tag_line(&mut out, feature.tags.iter().map(|tag| tag.name.as_str()));
        prose(&mut out, &feature.prose);
    }
    let mut frames = Frames::new(&feature.page);
    for (index, outcome) in feature.part(part).zip(outcomes) {
        feature.rules_before(index).iter().for_each(|each| rule(&mut out, each));
        scenario(&mut out, &mut frames, &feature.scenarios[index], outcome);
    }
    if part + 1 == feature.part_count() {
        feature.rules_before(feature.scenarios.len()).iter().for_each(|each| rule(&mut out, each));
    }
    out
}

fn rule(out: &mut String, rule: &Rule) {
    escape::heading(out, 2, &rule.title);
    tag_line(out, rule.tags.iter().map(|tag| tag.name.as_str()));
    prose(out, &rule.prose);
}

fn scenario(out: &mut String, frames: &mut Frames, scenario: &Scenario, outcome: &Outcome) {
    let (level, status) = (if scenario.rule.is_some() { 3 } else { 2 }, outcome.status(scenario));
    escape::heading(out, level, &scenario.title);
    out.extend(["\n", icon(status), " ", status.word()]);
    for (index, tag) in scenario.tag_names().enumerate() {
        out.push_str(if index == 0 { " · " } else { " " });
        escape::code_span(out, tag);
    }
    out.push('\n');
    prose(out, &scenario.prose);

    let mut list_is_open = false;
    frames.end_group();
    for passage in outcome.passages(scenario) {
        let item_start = if list_is_open { "- " } else { "\n- " };
        match passage {
            Passage::Strip(strip) => {
                frames.strip(out, level + 1, &strip);
                list_is_open = false;
                continue;
            }
            Passage::Step(step, act) => {
                out.extend([item_start, "**"]);
                escape::inline(out, &step.keyword);
                out.push_str(if step.text.trim().is_empty() { "**" } else { "** " });
                escape::inline(out, &step.text);
                list_is_open = ending(out, Some(step), act, status);
            }
            // Adding a hook that shows nothing must not change every page.
            Passage::Hook(hook) if !hook.act.status.fails() && hook.act.frames.is_empty() => continue,
            Passage::Hook(hook) => {
                out.extend([item_start, "*"]);
                escape::inline(out, &hook.title());
                out.push('*');
                list_is_open = ending(out, None, &hook.act, status);
            }
        }
        frames.end_group();
    }
}

/// Ends a list item. `true` if it took only one line.
fn ending(out: &mut String, step: Option<&Step>, act: &Act, scenario_status: Status) -> bool {
    if act.status != Status::Passed && scenario_status != Status::Pending {
        out.extend([STEP_STATUS, act.status.word(), "*"]);
    }
    out.push('\n');
    let length = out.len();
    if let Some(step) = step {
        escape::table(out, "  ", step.table());
        step.doc_string().into_iter().for_each(|doc| escape::code_block(out, &doc.media_type, &doc.content));
    }
    if act.status.fails() && !act.message.trim().is_empty() {
        out.push_str("\n  > ❌ ");
        escape::inline(out, &act.message);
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
    out.extend(has_tags.then_some('\n'));
}

/// Quoted, so that an author's headings and lists cannot be taken for the page's own.
fn prose(out: &mut String, markdown: &str) {
    for (index, line) in markdown.lines().enumerate() {
        out.extend([if index == 0 { "\n" } else { "" }, if line.is_empty() { ">" } else { "> " }, line, "\n"]);
    }
}
