//! What a run's settings and specs say about exploring.

use std::{num::NonZero, sync::atomic::AtomicUsize};

use regex::Regex;
use serde::Deserialize;

use super::{
    always::{self, AlwaysRule},
    learnt::Corpus,
    play::Start,
};
use crate::{
    model::{Feature, Scenario, Step, Suite},
    problem::Problem,
    run::Vocabulary,
    scrub::{Pattern, Scrub},
    spec::select::Tags,
    text::content_hash,
};

const USUAL_WALKS: usize = 150;
const USUAL_MOVES: usize = 10;

/// The `[explore]` table of `rulebook.toml`.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ExploreSettings {
    tags: Tags,
    never: Vec<Pattern>,
    walks: Option<NonZero<usize>>,
    moves: Option<NonZero<usize>>,
}

impl ExploreSettings {
    /// For each feature.
    pub fn walks(&self) -> usize {
        self.walks.map_or(USUAL_WALKS, NonZero::get)
    }

    /// In each walk, after the scenario that it begins like.
    pub fn moves(&self) -> usize {
        self.moves.map_or(USUAL_MOVES, NonZero::get)
    }
}

/// The settings that guide an exploration.
#[derive(Clone, Default)]
pub struct GuidanceSettings {
    pub scrub: Scrub,
    pub always: Tags,
    /// `None` unless moves and facts are to be learnt from the scenarios.
    pub explore: Option<ExploreSettings>,
}

#[derive(Default)]
pub struct Guidance {
    pub settings: GuidanceSettings,
    pub(super) rules: Vec<AlwaysRule>,
    pub(super) corpus: Option<Corpus>,
    /// The scenarios that are tagged as rules that always hold, and cannot be.
    pub faults: Vec<Problem>,
    /// This is set only with a corpus.
    hash_of_the_specs: String,
    /// How many of the learnt walks have been taken so far.
    pub walks_taken: AtomicUsize,
}

impl Guidance {
    /// It knows no rule and no corpus, which a replay does not need.
    pub fn without_specs(settings: GuidanceSettings) -> Self {
        Self {
            settings,
            ..Self::default()
        }
    }

    /// `suite` must be the whole suite, so that a filter changes no exploration.
    pub fn new(settings: GuidanceSettings, suite: &Suite, vocabulary: &Vocabulary) -> Self {
        let mut guidance = Self::without_specs(settings);
        guidance.rules = always::rules_of(suite, &guidance.settings.always, &mut guidance.faults);

        if guidance.settings.explore.is_some() {
            guidance.corpus = Some(Corpus::of(suite, vocabulary, &guidance));
            guidance.hash_of_the_specs = content_hash(format!("{:?}", suite.features).as_bytes());
        }
        guidance
    }

    /// Equal for two runs whose specs guide an exploration from this start alike.
    pub(super) fn fingerprint(&self, start: &Start) -> String {
        let place = (&start.feature.path, start.scenario.explored_rule());
        if start.scenario.is_learnt() {
            return format!("{place:?}{}", self.hash_of_the_specs);
        }
        let rules = self
            .rules
            .iter()
            .filter(|rule| rule.applies_to(start.feature, place.1));
        format!("{:?}", Vec::from_iter(rules))
    }

    /// Whether `never` allows this step.
    pub fn may_play(&self, step: &Step) -> bool {
        !self
            .barring_patterns()
            .any(|pattern| pattern.is_match(&step.text))
    }

    fn barring_patterns(&self) -> impl Iterator<Item = &Regex> {
        let patterns = self.settings.explore.iter().flat_map(|it| &it.never);
        patterns.map(|pattern| &pattern.0)
    }

    /// Whether the settings let anything but the team's own runner play this written scenario.
    pub fn may_replay(&self, scenario: &Scenario) -> bool {
        self.is_in_reach(scenario) && scenario.steps.iter().all(|step| self.may_play(step))
    }

    fn is_in_reach(&self, scenario: &Scenario) -> bool {
        let mut settings = self.settings.explore.iter();
        settings.all(|explore| explore.tags.admits(scenario.tag_names()))
    }

    pub(super) fn learns_from(&self, scenario: &Scenario) -> bool {
        scenario.is_runnable()
            && !scenario.is_exploration()
            && !always::is_rule(scenario, &self.settings.always)
            && self.is_in_reach(scenario)
    }

    /// Whether this Rule of the feature has a rule of its own that always holds.
    pub(super) fn has_rule_in(&self, feature: &Feature, rule: usize) -> bool {
        self.rules.iter().any(|it| it.is_of_rule(feature, rule))
    }
}
