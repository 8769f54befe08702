//! Rules that must hold after every explored move.

use foldhash::HashSet;

use super::{
    play::{Failure, PlayFromStart, Start},
    shorten::shortest_part,
};
use crate::{
    model::{
        Feature, Scenario, Status, Step, StepKind, StepResult, Suite,
        exploration::{BrokenRule, HeldRule, Plays, Position},
        naming::folder_of,
    },
    problem::Problem,
    spec::select::Tags,
};

/// How many of the plays that break a rule are shortened, in search of the shortest.
const MOST_PLAYS_SHORTENED: usize = 5;

#[derive(Debug)]
pub struct AlwaysRule {
    title: String,
    file: String,
    line: usize,
    thens: Vec<Step>,
    scope: Scope,
}

/// Whose explorations a rule is checked in.
#[derive(Debug, PartialEq)]
enum Scope {
    /// The Rule at this position in its file.
    Rule(usize),
    Feature,
    /// Its folder under the features root, and the folders in that.
    Folder(String),
}

pub fn is_rule(scenario: &Scenario, tags: &Tags) -> bool {
    tags.is_set() && scenario.is_runnable() && tags.admits(scenario.tag_names())
}

/// The rules of a suite. `faults` gets a problem for each scenario that is tagged as one, and is none.
pub fn rules_of(suite: &Suite, tags: &Tags, faults: &mut Vec<Problem>) -> Vec<AlwaysRule> {
    let mut rules = Vec::new();
    for (id, scenario) in suite.scenarios() {
        if !is_rule(scenario, tags) {
            continue;
        }
        let feature = &suite.features[id.feature];
        let mut thens = scenario.steps.clone();
        thens.retain(|step| !step.from_background);
        if let Some(step) = thens.iter().find(|step| !is_check(step)) {
            let cause = "a rule that always holds may have only Thens";
            let help = "Move this step into a Background, or take the tag off its scenario.";
            faults.push(Problem::new(cause, help).at(&feature.file, step.line));
        } else if !thens.is_empty() {
            rules.push(AlwaysRule {
                title: scenario.title.clone(),
                file: feature.file.clone(),
                line: scenario.line,
                thens: thens.iter().map(Step::bare).collect(),
                scope: scope_of(feature, scenario, tags),
            });
        }
    }
    rules
}

fn is_check(step: &Step) -> bool {
    matches!(step.kind, StepKind::Then | StepKind::Any) && step.instruction.is_none()
}

/// The smallest part of the specs around a rule that has other scenarios too.
fn scope_of(feature: &Feature, scenario: &Scenario, tags: &Tags) -> Scope {
    let mut others: Vec<&Scenario> = feature.scenarios.iter().collect();
    others.retain(|other| other.is_runnable() && !is_rule(other, tags));
    match scenario.rule {
        Some(rule) if others.iter().any(|other| other.rule == Some(rule)) => Scope::Rule(rule),
        _ if others.is_empty() => Scope::Folder(folder_of(&feature.path).into()),
        _ => Scope::Feature,
    }
}

impl AlwaysRule {
    pub fn is_of_rule(&self, feature: &Feature, rule: usize) -> bool {
        self.file == feature.file && self.scope == Scope::Rule(rule)
    }

    pub fn applies_to(&self, feature: &Feature, rule: Option<usize>) -> bool {
        match &self.scope {
            Scope::Rule(own) => self.file == feature.file && rule == Some(*own),
            Scope::Feature => self.file == feature.file,
            Scope::Folder(folder) => {
                let path = feature
                    .path
                    .strip_prefix(&feature.label)
                    .unwrap_or(&feature.path);
                path.starts_with(folder) || feature.path.starts_with(folder)
            }
        }
    }

    /// The result of its first Then that does not pass, if there is one.
    async fn objection(&self, play: &mut PlayFromStart<'_>) -> Result<Option<StepResult>, Failure> {
        let results = play.try_each(&Vec::from_iter(&self.thens)).await?;
        Ok(objection_among(&results).cloned())
    }
}

fn objection_among(results: &[StepResult]) -> Option<&StepResult> {
    results
        .iter()
        .find(|result| result.status != Status::Passed)
}

/// A Then that fails with some other error than an assertion may only lack the system that it is
/// about. So it breaks its rule only if it held before the move.
fn breaks(objection: &StepResult, held_before: bool) -> bool {
    held_before || objection.assertion.is_some()
}

/// Checks the rules of one exploration, and keeps where each held and where it did not.
#[derive(Default)]
pub struct RuleWatch<'a> {
    watched: Vec<Watched<'a>>,
    /// The Thens of all those rules, which are played as one batch.
    thens: Vec<&'a Step>,
}

struct Watched<'a> {
    rule: &'a AlwaysRule,
    held_at: HashSet<Position>,
    broken_at: Vec<Position>,
}

impl<'a> RuleWatch<'a> {
    pub fn of(start: &Start<'a>) -> Self {
        let mut watch = Self::default();
        for rule in &start.guidance.rules {
            if rule.applies_to(start.feature, start.scenario.explored_rule())
                && rule.thens.iter().all(|then| start.may_play(then))
            {
                watch.thens.extend(&rule.thens);
                watch.watched.push(Watched {
                    rule,
                    held_at: HashSet::default(),
                    broken_at: Vec::new(),
                });
            }
        }
        watch
    }

    pub fn is_empty(&self) -> bool {
        self.watched.is_empty()
    }

    /// Checks the World after the move to `position`. Gives the numbers of the rules that it breaks.
    pub async fn check(
        &mut self,
        play: &mut PlayFromStart<'_>,
        plays: &Plays,
        position: Position,
    ) -> Result<Vec<usize>, Failure> {
        let results = play.try_each(&self.thens).await?;
        let mut unread = &results[..];
        let mut broken = Vec::new();
        for (number, watched) in self.watched.iter_mut().enumerate() {
            let of_rule = unread.split_off(..watched.rule.thens.len());
            match objection_among(of_rule.expect("each Then has a result")) {
                None => _ = watched.held_at.insert(position),
                Some(_) if position == Position::START => {}
                Some(objection) => {
                    let held_before = watched.held_at.contains(&plays.previous(position));
                    if breaks(objection, held_before) {
                        broken.push(number);
                    }
                }
            }
        }
        Ok(broken)
    }

    pub fn note_broken(&mut self, rules: &[usize], position: Position) {
        for &number in rules {
            self.watched[number].broken_at.push(position);
        }
    }

    pub fn held(&self) -> Vec<HeldRule> {
        let mut held = Vec::new();
        for watched in self.watched.iter().filter(|it| it.broken_at.is_empty()) {
            let after_moves = watched.held_at.iter().filter(|&&at| at != Position::START);
            held.push(HeldRule {
                title: watched.rule.title.clone(),
                move_count: after_moves.count(),
            });
        }
        held
    }

    /// Each rule that was broken, with the shortest play that is found to break it.
    pub async fn broken(&self, start: &Start<'_>, plays: &Plays) -> Vec<BrokenRule> {
        let mut broken = Vec::new();
        for watched in &self.watched {
            let mut positions = watched.broken_at.clone();
            positions.sort_by_key(|&position| plays.depth(position));
            let mut paths = Vec::new();
            for &position in positions.iter().take(MOST_PLAYS_SHORTENED) {
                let still_breaks =
                    async |path: &[Step]| breach_by(start, watched.rule, path).await.is_some();
                paths.push(shortest_part(plays.path_to(position), still_breaks).await);
            }
            if let Some(path) = paths.into_iter().min_by_key(Vec::len) {
                broken.push(described(start, watched.rule, path).await);
            }
        }
        broken
    }
}

/// Why the rule does not hold after the last of these moves, if it is that move which breaks it.
async fn breach_by(start: &Start<'_>, rule: &AlwaysRule, path: &[Step]) -> Option<String> {
    let (last, earlier) = path.split_last()?;
    let breach = start.play(&[], async |play| {
        for step in earlier {
            play.step_if_offered(step).await?;
        }
        let before = rule.objection(play).await?;
        play.step_if_offered(last).await?;
        let after = rule.objection(play).await?;

        let was_broken = before.as_ref().is_some_and(|it| breaks(it, false));
        let is_new = !was_broken || earlier.is_empty();
        Ok(after.filter(|after| is_new && breaks(after, before.is_none())))
    });
    Some(breach.await.ok()??.message)
}

async fn described(start: &Start<'_>, rule: &AlwaysRule, path: Vec<Step>) -> BrokenRule {
    let mut steps: Vec<Step> = start.steps.iter().map(|step| step.bare()).collect();
    steps.extend_from_slice(&path);
    steps.extend_from_slice(&rule.thens);
    BrokenRule {
        title: rule.title.clone(),
        file: rule.file.clone(),
        line: rule.line,
        message: breach_by(start, rule, &path).await.unwrap_or_default(),
        steps,
    }
}
