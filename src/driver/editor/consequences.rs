//! Plays the other scenarios that a change touches, to tell which of them would now fail.

use std::{collections::HashSet, sync::Arc, time::Duration};

use serde::Serialize;

use super::{EditedFile, Editor, State, proposal::Proposal, remarks};
use crate::{
    explore::Trials,
    model::{Feature, Scenario, Status, Step},
    problem::Result,
    spec::select::Tags,
    store::WorkingFolder,
};

/// Whatever has not been played after this long is only counted.
const TIME_FOR_OTHERS: Duration = Duration::from_secs(10);

#[derive(Default, Serialize)]
pub struct Consequences {
    /// Those that would fail, and did not in the last run.
    pub failing: Vec<FailingScenario>,
    /// How many were played to their end, and how many were not.
    played: usize,
    unplayed: usize,
}

#[derive(Serialize)]
pub struct FailingScenario {
    feature: String,
    pub title: String,
    reason: String,
}

/// All that decides how a scenario ends. Tags count, because hooks may read them.
#[derive(PartialEq, Eq, Hash)]
struct Script<'a> {
    tags: Vec<&'a str>,
    steps: Vec<Step>,
}

impl Editor {
    /// This uses up the proposal's suite.
    pub(super) fn consequences(
        &self,
        state: &State,
        edited: &EditedFile,
        proposal: &mut Proposal,
    ) -> Result<Consequences> {
        let old = &edited.file.feature;
        let new = &proposal.new.file.feature;
        let changed = scenarios_only_in(new, old);
        let mut touched: HashSet<usize> = changed.iter().map(|scenario| scenario.line).collect();
        if proposal.types_a_scenario() {
            // The trial has told of that one, and no other has new steps.
            touched.clear();
        }
        let changes_a_rule = has_always_rule(&changed, &self.config.guidance.always);

        let Some(mut suite) = proposal.suite.take() else {
            return Ok(Consequences {
                unplayed: touched.len(),
                ..Consequences::default()
            });
        };
        let guidance = self.guidance_without_learning(&suite, edited.vocabulary());
        for feature in &mut suite.features {
            let is_changed_file = feature.path == new.path;
            feature.scenarios.retain(|scenario| {
                let is_touched = is_changed_file && touched.contains(&scenario.line);
                scenario.is_runnable()
                    && (is_touched || (changes_a_rule && scenario.is_exploration()))
            });
        }

        let suite = Arc::new(suite);
        let trials = Trials::new(self.player(state, edited.vocabulary().clone()), guidance);
        let _folder = WorkingFolder::keep();
        let outcomes = trials.play_for(TIME_FOR_OTHERS, &suite)?;

        let mut consequences = Consequences::default();
        for ((id, scenario), outcome) in suite.scenarios().zip(&outcomes) {
            let feature = &suite.features[id.feature];
            if outcome.status(scenario) == Status::Skipped {
                consequences.unplayed += 1;
                continue;
            }
            consequences.played += 1;
            let name = (feature.path.clone(), scenario.title.clone());
            if let Some(remark) = remarks::on_first_failure(scenario, outcome)
                && !state.failing.contains(&name)
            {
                consequences.failing.push(FailingScenario {
                    feature: feature.title.clone(),
                    title: scenario.title.clone(),
                    reason: remark.text,
                });
            }
        }
        Ok(consequences)
    }
}

fn scenarios_only_in<'a>(feature: &'a Feature, other: &Feature) -> Vec<&'a Scenario> {
    let known: HashSet<Script> = other.scenarios.iter().map(Script::of).collect();
    let scenarios = feature.scenarios.iter();
    scenarios
        .filter(|scenario| !known.contains(&Script::of(scenario)))
        .collect()
}

/// Such a rule is checked in the explorations of other features too.
fn has_always_rule(scenarios: &[&Scenario], always: &Tags) -> bool {
    let mut runnable = scenarios.iter().filter(|scenario| scenario.is_runnable());
    always.is_set() && runnable.any(|scenario| always.admits(scenario.tag_names()))
}

impl<'a> Script<'a> {
    fn of(scenario: &'a Scenario) -> Self {
        Self {
            tags: scenario.tag_names().collect(),
            steps: scenario.steps.iter().map(Step::bare).collect(),
        }
    }
}
