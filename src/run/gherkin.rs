//! Our scenarios as gherkin's types, which cucumber's steps and hooks take.

use cucumber::gherkin;

use crate::model::{Feature, Scenario, Step, StepKind, Tag};

/// A feature that holds just one scenario, under its rule if it has one.
pub struct HookArguments {
    pub feature: gherkin::Feature,
}

impl HookArguments {
    pub fn new(ours: &Feature, scenario: &Scenario) -> Self {
        let mut feature = gherkin::Feature {
            keyword: ours.keyword.clone(),
            name: ours.title.clone(),
            description: description(&ours.prose),
            background: None,
            scenarios: Vec::new(),
            rules: Vec::new(),
            tags: tags(&ours.tags),
            span: gherkin::Span::default(),
            position: position(ours.line),
            path: Some(ours.file.clone().into()),
        };
        let rule = scenario.rule.map(|rule| &ours.rules[rule]);
        let inherited_tags = ours.tags.len() + rule.map_or(0, |rule| rule.tags.len());
        let scenarios = vec![gherkin::Scenario {
            keyword: scenario.keyword.to_string(),
            name: scenario.name.clone(),
            description: description(&scenario.prose),
            steps: scenario
                .steps
                .iter()
                .map(|each| step(each, each.kind))
                .collect(),
            examples: Vec::new(),
            tags: tags(&scenario.tags[inherited_tags..]),
            span: gherkin::Span::default(),
            position: position(scenario.line),
        }];
        match rule {
            None => feature.scenarios = scenarios,
            Some(rule) => feature.rules.push(gherkin::Rule {
                keyword: rule.keyword.clone(),
                name: rule.title.clone(),
                description: description(&rule.prose),
                background: None,
                scenarios,
                tags: tags(&rule.tags),
                span: gherkin::Span::default(),
                position: position(rule.line),
            }),
        }
        Self { feature }
    }

    pub fn rule(&self) -> Option<&gherkin::Rule> {
        self.feature.rules.first()
    }

    pub fn scenario(&self) -> &gherkin::Scenario {
        &self
            .rule()
            .map_or(&self.feature.scenarios, |rule| &rule.scenarios)[0]
    }
}

/// `kind` is that of the definition, which a `*` step takes on.
pub fn step(ours: &Step, kind: StepKind) -> gherkin::Step {
    let table = |rows: &[Vec<String>]| gherkin::Table {
        rows: rows.to_vec(),
        span: gherkin::Span::default(),
        position: position(ours.line + 1),
    };
    gherkin::Step {
        keyword: ours.keyword.to_string(),
        ty: step_type(kind),
        value: ours.text.clone(),
        // The stock parser keeps the line ends next to the delimiters, and existing steps count on them.
        docstring: ours
            .doc_string()
            .map(|doc| format!("{}\n{}\n", doc.media_type, doc.content)),
        table: Some(ours.table())
            .filter(|rows| !rows.is_empty())
            .map(table),
        span: gherkin::Span::default(),
        position: position(ours.line),
    }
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

fn tags(tags: &[Tag]) -> Vec<String> {
    tags.iter()
        .map(|tag| tag.name.trim_start_matches('@').into())
        .collect()
}

fn position(line: usize) -> gherkin::LineCol {
    gherkin::LineCol { line, col: 1 }
}
