//! What the editor says of single lines of the typed text.

use serde::Serialize;

use super::{EditedFile, PENDING, finishing};
use crate::{
    model::{Book, Feature, Outcome, Scenario, Tag, story_id},
    problem::{Findings, Problem},
    spec::{
        ast::{Block, Head},
        editing::{Target, Typed},
        select::Selection,
    },
    text::{capitalised, folded},
};

#[derive(Clone, Serialize)]
pub struct Remark {
    /// A line of the typed text, or 0 if the remark is about none.
    line: usize,
    pub text: String,
    pub fails: bool,
}

impl Remark {
    fn failure(line: usize, text: String) -> Self {
        Self {
            line,
            text,
            fails: true,
        }
    }

    fn error(problem: &Problem) -> Self {
        let text = format!("{}. {}", capitalised(&problem.cause), problem.help);
        Self::failure(problem.line, text)
    }

    fn warning(problem: &Problem) -> Self {
        Self {
            fails: false,
            ..Self::error(problem)
        }
    }
}

pub fn on_text(text: &str, findings: &Findings) -> Vec<Remark> {
    let mut remarks: Vec<Remark> = findings.errors.iter().map(Remark::error).collect();
    remarks.extend(findings.warnings.iter().map(Remark::warning));

    // The parser puts some errors just past the end.
    let last_line = text.lines().count();
    for remark in &mut remarks {
        remark.line = remark.line.min(last_line);
    }
    remarks
}

pub fn on_first_failure(scenario: &Scenario, outcome: &Outcome) -> Option<Remark> {
    for (step, result) in scenario.steps.iter().zip(&outcome.steps) {
        if !result.status.fails() {
            continue;
        }
        let message = &result.message;
        if step.from_background {
            let text = format!("The Background fails at \"{}\": {message}", step.text);
            return Some(Remark::failure(0, text));
        }
        if scenario.line != scenario.heading_line {
            let text = format!("With the row on line {}: {message}", scenario.line);
            return Some(Remark::failure(step.line, text));
        }
        return Some(Remark::failure(step.line, message.clone()));
    }

    let hooks = &outcome.hooks;
    let hook = hooks.iter().find(|hook| hook.result.status.fails())?;
    let text = format!("{}: {}", hook.title(), hook.result.message);
    Some(Remark::failure(0, text))
}

/// Finds what would fail the run even if every step passed.
pub fn faults(book: &Book, typed: &Typed, target: Target) -> Vec<Problem> {
    let mut faults = Vec::new();
    for tag in typed_tags(typed) {
        if story_id(&tag.name).is_some_and(|id| is_unknown_story(book, id)) {
            let cause = format!("{} names no story of this book", tag.name);
            faults.push(Problem::new(cause, "Choose one.").at("", tag.line));
        }
    }

    if let Some(group) = &typed.introduction
        && group.head.name.is_empty()
        && matches!(target, Target::NewRule | Target::NewFeature)
    {
        let problem = Problem::new("this has no title yet", "Type one after the colon.");
        faults.push(problem.at("", group.head.line));
    }
    if let Some(block) = &typed.scenario
        && block.is_outline_without_rows()
    {
        let problem = Problem::new("this Outline has no rows of examples", "Add some.");
        faults.push(problem.at("", block.head.line));
    }
    faults
}

pub fn typed_tags(typed: &Typed) -> Vec<&Tag> {
    let mut heads: Vec<&Head> = typed.introduction.iter().map(|it| &it.head).collect();
    if let Some(block) = &typed.scenario {
        heads.push(&block.head);
        heads.extend(block.examples.iter().map(|examples| &examples.head));
    }
    heads.into_iter().flat_map(|head| &head.tags).collect()
}

/// A book with no catalogue takes any story tag.
fn is_unknown_story(book: &Book, id: &str) -> bool {
    let id = folded(id);
    book.catalogue.is_some() && book.stories().iter().all(|story| folded(&story.id) != id)
}

/// Warns of each typed title that the file, or for a feature its book, has already.
pub fn repeated_titles(edited: &EditedFile, typed: &Typed, target: Target) -> Vec<Problem> {
    let mut warnings = Vec::new();
    if let Some(group) = &typed.introduction {
        let title = folded(&group.head.name);
        let others = titles_of_other_groups(edited, target);
        if others.iter().any(|other| folded(other) == title) {
            let cause = format!("there is already a {} with this title", group.head.keyword);
            warnings.push(repeated_title(cause, &group.head));
        }
    }
    if let Some(block) = &typed.scenario
        && is_title_of_another_scenario(edited, block, target)
    {
        let title = finishing::title_of(block);
        let cause = format!("this file already has a scenario called \"{title}\"");
        warnings.push(repeated_title(cause, &block.head));
    }
    warnings
}

fn repeated_title(cause: String, head: &Head) -> Problem {
    Problem::new(cause, "Give each a title that tells them apart.").at("", head.line)
}

fn titles_of_other_groups(edited: &EditedFile, target: Target) -> Vec<&str> {
    let mut titles = Vec::new();
    match target {
        Target::NewFeature | Target::Introduction { rule: None } => {
            for &position in &edited.book().features {
                if position != edited.position || matches!(target, Target::NewFeature) {
                    titles.push(edited.suite.features[position].title.as_str());
                }
            }
        }
        Target::Introduction { rule: Some(rule) } => {
            let own_line = edited.file.feature.rules[rule].line;
            let others = edited.file.rule_heads().filter(|it| it.line != own_line);
            titles.extend(others.map(|head| head.name.as_str()));
        }
        _ => titles.extend(edited.file.rule_heads().map(|head| head.name.as_str())),
    }
    titles
}

fn is_title_of_another_scenario(edited: &EditedFile, block: &Block, target: Target) -> bool {
    let own_line = match target {
        Target::NewFeature => return false,
        Target::Scenario { line, .. } => line,
        _ => 0,
    };
    let title = finishing::title_of(block);
    let mut others = edited.file.blocks().filter(|it| it.head.line != own_line);
    !title.is_empty() && others.any(|other| other.head.name.eq_ignore_ascii_case(&title))
}

/// Says so if a run would not play the typed scenario, for a reason that its text may not show.
pub fn reasons_not_to_run(feature: &Feature, selection: &Selection) -> Vec<Problem> {
    let mut warnings = Vec::new();
    let mut scenarios = feature.scenarios.iter();
    if scenarios.any(|scenario| !selection.tags.admits(scenario.tag_names())) {
        let tags = selection.tags.as_written();
        let cause = format!("the project runs only scenarios whose tags fit \"{tags}\"");
        warnings.push(Problem::new(cause, "The books will leave this one out."));
    }

    let of_rules = feature.rules.iter().flat_map(|rule| &rule.tags);
    let mut inherited = feature.tags.iter().chain(of_rules);
    if inherited.any(|tag| tag.name == PENDING) {
        let help = "This will not run until that tag is taken off.";
        warnings.push(Problem::new("its Rule or feature is @pending", help));
    }
    warnings
}
