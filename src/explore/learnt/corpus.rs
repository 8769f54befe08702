//! The written scenarios that a suite's moves and facts are learnt from.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::{lots::Lots, quantity::Quantity, wording::Wording};
use crate::{
    explore::Guidance,
    model::{Feature, Scenario, Step, StepKind, Suite, Tag, story_id},
    run::{Matches, StepText, Vocabulary},
};

/// An Outline may have thousands of rows, which teach no more than these do.
const MOST_OWN_SCRIPTS: usize = 200;
/// Each borrowed Then is played after every move, so a large suite cannot lend all that it has.
const MOST_BORROWED_PHRASES: usize = 40;

pub struct Corpus {
    pub groups: Vec<Group>,
}

/// The scenarios of one feature, or of one of its Rules, that are explored together.
pub struct Group {
    pub file: String,
    /// Only a Rule with a Background or a rule that always holds has a group of its own.
    pub rule: Option<usize>,
    pub background: Vec<Step>,
    /// The tags that all its scenarios have, which hooks may need.
    pub tags: Vec<Tag>,
    /// The last line of a step or heading in its file.
    pub last_line: usize,
    scripts: Vec<Script>,
    /// The phrases of the steps that `never` bars.
    pub barred: BTreeSet<Arc<str>>,
}

/// A written scenario, as far as its steps may be played.
#[derive(Clone)]
pub struct Script {
    /// Its moves as one text, by which it draws its lots.
    pub name: String,
    pub background: Vec<Wording>,
    pub steps: Vec<Wording>,
    /// The numbers in its title and in the prose above it, where a rule often gives its limits.
    pub mentioned: Vec<Quantity>,
    pub is_borrowed: bool,
}

impl Corpus {
    pub fn of(suite: &Suite, vocabulary: &Vocabulary, guidance: &Guidance) -> Self {
        let mut groups: Vec<Group> = Vec::new();
        let mut files = BTreeSet::new();
        for feature in &suite.features {
            // Results with several labels have a file once for each.
            if files.insert(&feature.file) {
                groups.extend(groups_of(feature, vocabulary, guidance));
            }
        }
        settle_phrases(&mut groups);
        Self { groups }
    }

    /// The group that a scenario of this file and Rule belongs with.
    pub fn group(&self, file: &str, rule: Option<usize>) -> Option<&Group> {
        let of_file = || self.groups.iter().filter(|group| group.file == file);
        let of_rule = of_file().find(|group| group.rule == rule);
        of_rule.or_else(|| of_file().find(|group| group.rule.is_none()))
    }

    /// A group's own scripts, and then those of other groups that have a sentence which it lacks.
    pub fn scripts_for(&self, group: Option<&Group>) -> Vec<Script> {
        let mut scripts = group.map(|it| it.scripts.clone()).unwrap_or_default();
        let own_phrases = phrases_in(&scripts);
        let mut lenders: Vec<&Group> = self.groups.iter().collect();
        lenders.sort_by_cached_key(|lender| {
            let shared = phrases_in(&lender.scripts)
                .intersection(&own_phrases)
                .count();
            Reverse(shared)
        });

        let mut known_steps = BTreeSet::new();
        let mut borrowed_phrases = BTreeSet::new();
        for script in lenders.into_iter().flat_map(|lender| &lender.scripts) {
            let mut teaches = false;
            for wording in script.wordings() {
                if !own_phrases.contains(&wording.phrase) {
                    borrowed_phrases.insert(&wording.phrase);
                    teaches |= known_steps.insert(words_of(wording));
                }
            }
            if borrowed_phrases.len() > MOST_BORROWED_PHRASES {
                break;
            }
            if teaches {
                scripts.push(Script {
                    is_borrowed: true,
                    ..script.clone()
                });
            }
        }
        scripts
    }
}

/// Equal for steps that differ only in their numbers.
fn words_of(wording: &Wording) -> (&str, Vec<&str>) {
    let slots = wording.word_slots().into_iter();
    let values = slots.map(|slot| wording.value(slot)).collect();
    (&wording.phrase, values)
}

fn phrases_in(scripts: &[Script]) -> BTreeSet<Arc<str>> {
    let wordings = scripts.iter().flat_map(Script::wordings);
    wordings
        .map(|wording| Arc::clone(&wording.phrase))
        .collect()
}

impl Script {
    pub fn wordings(&self) -> impl Iterator<Item = &Wording> {
        self.background.iter().chain(&self.steps)
    }

    /// Its moves, as they are played after the steps that lead to an exploration's start.
    pub fn moves_after(&self, start: &[&Step]) -> Vec<Wording> {
        let mut moves = Vec::new();
        for wording in &self.background {
            if !start.iter().any(|step| step.bare() == wording.step) {
                moves.push(wording.clone());
            }
        }
        moves.extend(self.steps.iter().cloned());
        moves.retain(Wording::is_move);
        moves
    }
}

fn groups_of(feature: &Feature, vocabulary: &Vocabulary, guidance: &Guidance) -> Vec<Group> {
    let mut by_rule = BTreeMap::<Option<usize>, Vec<&Scenario>>::new();
    for scenario in &feature.scenarios {
        if guidance.learns_from(scenario) {
            let rule = scenario.rule.filter(|&rule| {
                has_own_background(feature, scenario, rule) || guidance.has_rule_in(feature, rule)
            });
            by_rule.entry(rule).or_default().push(scenario);
        }
    }

    let mut groups = Vec::new();
    for (rule, scenarios) in by_rule {
        let mut background = scenarios[0].steps.clone();
        background.retain(|step| step.from_background && step.kind != StepKind::Then);
        let mut group = Group {
            file: feature.file.clone(),
            rule,
            background,
            tags: shared_tags(&scenarios),
            last_line: last_line_of(feature),
            scripts: Vec::new(),
            barred: BTreeSet::new(),
        };
        group.learn(feature, &scenarios, vocabulary, guidance);
        groups.push(group);
    }
    groups
}

fn has_own_background(feature: &Feature, scenario: &Scenario, rule: usize) -> bool {
    let mut steps = scenario.steps.iter();
    steps.any(|step| step.from_background && step.line > feature.rules[rule].line)
}

fn last_line_of(feature: &Feature) -> usize {
    let mut lines = vec![feature.line];
    lines.extend(feature.rules.iter().map(|rule| rule.line));
    for scenario in &feature.scenarios {
        lines.push(scenario.line);
        lines.extend(scenario.steps.iter().map(|step| step.line));
    }
    lines.into_iter().max().unwrap_or_default()
}

/// One scenario that must run alone makes the whole exploration run alone.
fn shared_tags(scenarios: &[&Scenario]) -> Vec<Tag> {
    let mut tags: Vec<Tag> = Vec::new();
    for tag in scenarios.iter().flat_map(|scenario| scenario.tags.iter()) {
        let is_new = tags.iter().all(|known| known.name != tag.name);
        if is_new
            && story_id(&tag.name).is_none()
            && (tag.name == "@serial" || scenarios.iter().all(|it| it.has_tag(&tag.name)))
        {
            tags.push(tag.clone());
        }
    }
    tags
}

impl Group {
    fn learn(
        &mut self,
        feature: &Feature,
        scenarios: &[&Scenario],
        vocabulary: &Vocabulary,
        guidance: &Guidance,
    ) {
        let mut scenarios = scenarios.to_vec();
        if scenarios.len() > MOST_OWN_SCRIPTS {
            scenarios.sort_by_cached_key(|it| Lots::default().named(&name_of(it)).value());
            scenarios.truncate(MOST_OWN_SCRIPTS);
        }

        for scenario in scenarios {
            let mut script = Script {
                name: name_of(scenario),
                background: Vec::new(),
                steps: Vec::new(),
                mentioned: mentioned_numbers(feature, scenario),
                is_borrowed: false,
            };
            let texts: Vec<StepText> = scenario.steps.iter().map(StepText::from).collect();
            let matches = vocabulary.backend().matches(&texts);
            for (step, matches) in scenario.steps.iter().zip(matches) {
                let Some(wording) = wording_of(step, &matches, vocabulary) else {
                    continue;
                };
                if !guidance.may_play(step) {
                    self.barred.insert(wording.phrase);
                } else if step.from_background {
                    script.background.push(wording);
                } else {
                    script.steps.push(wording);
                }
            }
            self.scripts.push(script);
        }
        // The order of the scenarios in their file must make no difference.
        self.scripts.sort_by(|a, b| a.name.cmp(&b.name));
    }
}

/// `None` if the step is undefined or ambiguous.
fn wording_of(step: &Step, matches: &Matches, vocabulary: &Vocabulary) -> Option<Wording> {
    let [found] = &matches[..] else {
        return None;
    };
    let mut step = step.bare();
    if step.kind == StepKind::Any {
        step.kind = vocabulary.backend().definitions()[found.definition].kind;
    }
    Some(Wording::of(step.bare(), found))
}

fn name_of(scenario: &Scenario) -> String {
    let mut name = String::new();
    for step in &scenario.steps {
        if !step.from_background && step.kind != StepKind::Then {
            name += &step.text;
            name += &step.table().concat().concat();
            name.push('\n');
        }
    }
    name
}

fn mentioned_numbers(feature: &Feature, scenario: &Scenario) -> Vec<Quantity> {
    let mut texts = vec![&feature.prose, &scenario.name, &scenario.prose];
    if let Some(rule) = scenario.rule {
        texts.extend([&feature.rules[rule].title, &feature.rules[rule].prose]);
    }
    let texts = texts.into_iter();
    texts.flat_map(|text| Quantity::all_in(text)).collect()
}

/// Gives all the steps of one definition and keyword the same phrase.
fn settle_phrases(groups: &mut [Group]) {
    let mut phrases = BTreeMap::<(usize, StepKind), Arc<str>>::new();
    for group in &*groups {
        for wording in group.scripts.iter().flat_map(Script::wordings) {
            let key = (wording.definition, wording.step.kind);
            let phrase = phrases.entry(key).or_insert(Arc::clone(&wording.phrase));
            if wording.phrase < *phrase {
                *phrase = Arc::clone(&wording.phrase);
            }
        }
    }
    for script in groups.iter_mut().flat_map(|group| &mut group.scripts) {
        for wording in script.background.iter_mut().chain(&mut script.steps) {
            wording.phrase = Arc::clone(&phrases[&(wording.definition, wording.step.kind)]);
        }
    }
}
