//! What the browser asks for, and which part of the specs that is.

use serde::Deserialize;

use crate::{
    model::{Feature, Scenario, Suite, naming::folder_of},
    problem::{Problem, Result},
    spec::editing::Target,
};

/// What the browser sends with every request. Each action reads only some of it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Request {
    pub(super) kind: Kind,
    /// A feature's path under the root.
    pub(super) file: String,
    /// That feature's title, by which it is found again if its file has been renamed.
    pub(super) feature: String,
    /// The folder of a book's pages, which a new feature may name in the place of a file.
    pub(super) folder: Option<String>,
    /// The anchor of the scenario to vary, edit or remove, or empty.
    pub(super) scenario: String,
    /// What that scenario said when its editing began, by which it is found again if it has been
    /// retitled.
    pub(super) original: String,
    /// The anchor of a Rule, or empty.
    pub(super) rule: String,
    pub(super) text: String,
    /// The version that the file had when it was opened.
    pub(super) version: String,
    /// Whether a scenario that fails may be saved as pending.
    pub(super) pending: bool,
    /// Whether the whole of an Outline is to be removed, and not one row.
    pub(super) whole: bool,
    /// Whether the user has seen the preview, and so knows what else would fail.
    pub(super) previewed: bool,
    /// The number of the saved change to undo.
    pub(super) change: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A new scenario, which may start as a variation of another.
    #[default]
    Add,
    Edit,
    Remove,
    /// The heading, prose and Background of a feature or a Rule.
    Introduction,
    /// A new Rule.
    Rule,
    /// A new feature, beside the request's file.
    Feature,
}

impl Request {
    /// A file is only looked up in the suite, so a request cannot name any other.
    pub(super) fn feature_in(&self, suite: &Suite) -> Option<usize> {
        let features = &suite.features;
        if let Some(position) = features.iter().position(|it| it.path == self.file) {
            if features[position].title == self.feature {
                return Some(position);
            }
            // Another feature may have taken the name of a file that was renamed.
            return self.only_feature_of_its_title(features).or(Some(position));
        }
        if let Some(folder) = &self.folder {
            let in_it = features.iter().position(|it| folder_of(&it.page) == folder);
            return in_it.or_else(|| features.iter().position(|it| it.page.starts_with(folder)));
        }
        self.only_feature_of_its_title(features)
    }

    fn only_feature_of_its_title(&self, features: &[Feature]) -> Option<usize> {
        if self.feature.is_empty() {
            return None;
        }
        let first = features.iter().position(|it| it.title == self.feature)?;
        let last = features.iter().rposition(|it| it.title == self.feature)?;
        (first == last).then_some(first)
    }

    pub(super) fn scenario_in<'a>(&self, feature: &'a Feature) -> Option<&'a Scenario> {
        if self.scenario.is_empty() {
            return None;
        }
        let mut scenarios = feature.scenarios.iter();
        scenarios.find(|scenario| scenario.anchor == self.scenario)
    }

    pub(super) fn required_scenario_in<'a>(&self, feature: &'a Feature) -> Result<&'a Scenario> {
        self.scenario_in(feature)
            .ok_or_else(|| scenario_is_gone().into())
    }

    pub(super) fn rule_in(&self, feature: &Feature) -> Result<Option<usize>> {
        if self.rule.is_empty() {
            return Ok(None);
        }
        if let Some(position) = feature.rules.iter().position(|it| it.anchor == self.rule) {
            return Ok(Some(position));
        }
        let help = match self.kind {
            Kind::Introduction => "Copy your text from Drafts into the Rule as it is now.",
            _ => "Choose another.",
        };
        Err(Problem::new("the file no longer has this Rule", help).into())
    }

    /// What its text is to become.
    pub(super) fn target_in(&self, feature: &Feature) -> Result<Target> {
        Ok(match self.kind {
            Kind::Add => {
                // A variation goes below its model, unless it was moved to another Rule.
                let rule = self.rule_in(feature)?;
                let model = self.scenario_in(feature).filter(|it| it.rule == rule);
                let after = model.map(|model| model.heading_line);
                Target::NewScenario { rule, after }
            }
            Kind::Edit | Kind::Remove => Target::Scenario {
                line: self.required_scenario_in(feature)?.heading_line,
                rule: self.rule_in(feature)?,
            },
            Kind::Introduction => Target::Introduction {
                rule: self.rule_in(feature)?,
            },
            Kind::Rule => Target::NewRule,
            Kind::Feature => Target::NewFeature,
        })
    }
}

pub(super) fn scenario_is_gone() -> Problem {
    Problem::new(
        "the file no longer has this scenario",
        "It may have been retitled or removed.",
    )
}
