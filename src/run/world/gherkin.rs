//! Our scenarios as gherkin's types, which cucumber's steps and hooks take.

use cucumber::gherkin;

use crate::model::{Feature, Rule, Scenario, Step, StepKind, Tag};

/// A feature that holds just one scenario, under its rule if it has one.
pub struct HookArguments {
    pub feature: gherkin::Feature,
}

impl HookArguments {
    pub fn new(ours: &Feature, scenario: &Scenario) -> Self {
        let mut feature = empty_feature(ours);
        let rule = scenario.rule.map(|rule| &ours.rules[rule]);
        let scenarios = vec![gherkin::Scenario {
            keyword: scenario.keyword.to_string(),
            name: scenario.name.clone(),
            description: description(&scenario.prose),
            steps: scenario
                .steps
                .iter()
                .map(|ours| step(ours, ours.kind))
                .collect(),
            examples: Vec::new(),
            tags: own_tags(ours, rule, scenario),
            span: gherkin::Span::default(),
            position: position(scenario.line),
        }];
        match rule {
            Some(rule) => feature.rules.push(rule_with(rule, scenarios)),
            None => feature.scenarios = scenarios,
        }
        Self { feature }
    }

    pub fn rule(&self) -> Option<&gherkin::Rule> {
        self.feature.rules.first()
    }

    pub fn scenario(&self) -> &gherkin::Scenario {
        match self.rule() {
            Some(rule) => &rule.scenarios[0],
            None => &self.feature.scenarios[0],
        }
    }
}

fn empty_feature(ours: &Feature) -> gherkin::Feature {
    gherkin::Feature {
        keyword: ours.keyword.clone(),
        name: ours.title.clone(),
        description: description(&ours.prose),
        background: None,
        scenarios: Vec::new(),
        rules: Vec::new(),
        tags: ours.tags.iter().map(tag_name).collect(),
        span: gherkin::Span::default(),
        position: position(ours.line),
        path: Some(ours.file.clone().into()),
    }
}

fn rule_with(ours: &Rule, scenarios: Vec<gherkin::Scenario>) -> gherkin::Rule {
    gherkin::Rule {
        keyword: ours.keyword.clone(),
        name: ours.title.clone(),
        description: description(&ours.prose),
        background: None,
        scenarios,
        tags: ours.tags.iter().map(tag_name).collect(),
        span: gherkin::Span::default(),
        position: position(ours.line),
    }
}

/// The tags that a scenario does not inherit.
///
/// A draft or a trial may have dropped any of its tags, so they are told apart by their lines.
fn own_tags(feature: &Feature, rule: Option<&Rule>, scenario: &Scenario) -> Vec<String> {
    let is_inherited =
        |tag: &Tag| feature.tags.contains(tag) || rule.is_some_and(|rule| rule.tags.contains(tag));
    scenario
        .tags
        .iter()
        .filter(|tag| !is_inherited(tag))
        .map(tag_name)
        .collect()
}

/// `kind` is that of the definition, which a `*` step takes on.
pub fn step(ours: &Step, kind: StepKind) -> gherkin::Step {
    gherkin::Step {
        keyword: ours.keyword.to_string(),
        ty: step_type(kind),
        value: ours.text.clone(),
        // The stock parser keeps the line ends next to the delimiters, and existing steps count on them.
        docstring: ours
            .doc_string()
            .map(|doc| format!("{}\n{}\n", doc.media_type, doc.content)),
        table: table(ours),
        span: gherkin::Span::default(),
        position: position(ours.line),
    }
}

fn table(step: &Step) -> Option<gherkin::Table> {
    if step.table().is_empty() {
        return None;
    }
    Some(gherkin::Table {
        rows: step.table().to_vec(),
        span: gherkin::Span::default(),
        position: position(step.line + 1),
    })
}

fn step_type(kind: StepKind) -> gherkin::StepType {
    match kind {
        StepKind::Given | StepKind::Any => gherkin::StepType::Given,
        StepKind::When => gherkin::StepType::When,
        StepKind::Then => gherkin::StepType::Then,
    }
}

fn description(prose: &str) -> Option<String> {
    (!prose.is_empty()).then(|| prose.into())
}

fn tag_name(tag: &Tag) -> String {
    tag.name.trim_start_matches('@').into()
}

fn position(line: usize) -> gherkin::LineCol {
    gherkin::LineCol { line, col: 1 }
}
