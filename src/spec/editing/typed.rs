//! Reads what is typed in the editor, and holds it to what its place has room for.

use std::iter;

use super::{OpenFile, Target, lines::SavedText, without_scenarios};
use crate::{
    problem::{Findings, Problem},
    spec::{
        Reading,
        ast::{Block, Document, Group},
        check_size, lint,
        parser::{self, Start},
    },
};

/// A typed text that could be read.
pub struct Typed {
    /// The heading, prose and Background of a Feature or a Rule, if the text has those.
    pub introduction: Option<Group>,
    pub scenario: Option<Block>,
    pub(super) text: SavedText,
    pub(super) document: Document,
}

impl Typed {
    /// The steps that a trial plays: those of its scenario, or else of its Background.
    pub fn block_to_play(&self) -> Option<&Block> {
        match &self.scenario {
            Some(scenario) => Some(scenario),
            None => self.introduction.as_ref()?.background.as_ref(),
        }
    }

    /// The Feature or the Rule that it is, if it is one.
    pub(super) fn group(&self) -> Group {
        let mut group = self.introduction.clone().unwrap_or_default();
        group.scenarios.extend(self.scenario.clone());
        group
    }
}

impl OpenFile {
    /// Gives `None` with an error in `findings`, unless the text is what `target` takes.
    pub fn parse(
        &self,
        text: &str,
        target: Target,
        reading: Reading,
        findings: &mut Findings,
    ) -> Option<Typed> {
        let file = self.feature.file.as_str();
        let start = match target {
            Target::Introduction { rule: None } => Start::BelowLanguage(self.dialect()),
            Target::NewFeature => Start::TopOfFile,
            _ => Start::InsideFeature(self.dialect()),
        };
        let document = parser::parse_from(start, file, text, reading, findings);
        lint::lint(file, text, &document, findings);
        if let Some(root) = document.groups.first() {
            // The lint misses the scenarios of a feature, which are in the rest of the file.
            let feature_line = root.head.line;
            findings.warnings.retain(|it| it.line != feature_line);
        }
        if let Err(excess) = check_size(iter::once((file, &document))) {
            findings.errors.push(excess);
        }
        if !findings.errors.is_empty() {
            return None;
        }

        let own_group = match self.own_group(&document, target) {
            Ok(group) => group,
            Err(problem) => {
                findings.errors.push(problem);
                return None;
            }
        };
        let has_heading = own_group.head.line > 0;
        Some(Typed {
            introduction: has_heading.then(|| without_scenarios(own_group)),
            scenario: own_group.scenarios.first().cloned(),
            text: SavedText::of_text(text),
            document,
        })
    }

    /// The group that holds all of a typed text, unless it has something that has no place there.
    fn own_group<'a>(&self, typed: &'a Document, target: Target) -> Result<&'a Group, Problem> {
        let keywords = self.heading_keywords();
        let is_scenario = matches!(target, Target::NewScenario { .. } | Target::Scenario { .. });
        let is_rule = matches!(
            target,
            Target::NewRule | Target::Introduction { rule: Some(_) }
        );
        let (noun, keyword) = match (is_scenario, is_rule) {
            (true, _) => ("scenario", keywords.scenario),
            (_, true) => ("Rule", keywords.rule),
            _ => ("feature", keywords.feature),
        };
        let help = format!("Begin with \"{keyword}:\" and a title. Only tags may go above that.");
        let wrong_start = Problem::new(format!("this does not begin as a {noun}"), help);

        let position = usize::from(is_rule);
        let Some(group) = typed.groups.get(position) else {
            return Err(wrong_start.at(&self.feature.file, 1));
        };
        if let Some(line) = first_heading_too_many(typed, position, target) {
            return Err(no_room(target).at(&self.feature.file, line));
        }

        let root = &typed.groups[0];
        let has_prose_above = root.head.line == 0 && !root.head.description.trim().is_empty();
        let has_blocks_above = is_rule && (root.background.is_some() || !root.scenarios.is_empty());
        if has_prose_above || has_blocks_above || (is_scenario && group.scenarios.is_empty()) {
            return Err(wrong_start.at(&self.feature.file, 1));
        }
        Ok(group)
    }
}

fn first_heading_too_many(typed: &Document, own_group: usize, target: Target) -> Option<usize> {
    let group = &typed.groups[own_group];
    let most_scenarios = match target {
        Target::Introduction { .. } => 0,
        _ => 1,
    };

    let mut heads = Vec::new();
    if group.head.line == 0 {
        heads.extend(group.background.iter().map(|block| &block.head));
    }
    let other_scenarios = group.scenarios.iter().skip(most_scenarios);
    heads.extend(other_scenarios.map(|block| &block.head));
    heads.extend(typed.groups[own_group + 1..].iter().map(|rule| &rule.head));
    heads.iter().map(|head| head.line).min()
}

fn no_room(target: Target) -> Problem {
    match target {
        Target::Introduction { .. } => Problem::new(
            "there is room for one heading, its prose and its Background here",
            "Add a scenario or a Rule with its own button.",
        ),
        _ => Problem::new(
            "there is room for one scenario here",
            "Save it before you add more.",
        ),
    }
}
