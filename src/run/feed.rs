//! Hands our scenarios to cucumber as gherkin's types, a few at a time.

use cucumber::{gherkin, parser};
use futures::{StreamExt, channel::mpsc, future, stream::LocalBoxStream};

use super::Job;
use crate::book::{Scenario, Step, StepKind, Suite, Tag};

/// cucumber's parser, for features that are already read. `None` ends them.
pub struct Feed;

pub type Batch = Option<Vec<gherkin::Feature>>;

impl cucumber::Parser<(Vec<gherkin::Feature>, mpsc::Receiver<Batch>)> for Feed {
    type Cli = cucumber::cli::Empty;
    type Output = LocalBoxStream<'static, parser::Result<gherkin::Feature>>;

    fn parse(self, (first, rest): (Vec<gherkin::Feature>, mpsc::Receiver<Batch>), _: Self::Cli) -> Self::Output {
        let rest = rest.scan((), |(), batch| future::ready(batch));
        futures::stream::iter([first]).chain(rest).flat_map(futures::stream::iter).map(Ok).boxed_local()
    }
}

/// One feature for each run of jobs in the same file, holding just those scenarios.
pub fn features(suite: &Suite, jobs: &[Job]) -> Vec<gherkin::Feature> {
    jobs.chunk_by(|a, b| a.0 == b.0).map(|jobs| feature(suite, jobs)).collect()
}

/// The job that a scenario from [`features`] stands for.
pub fn job_of(scenario: &gherkin::Scenario) -> Job {
    (scenario.span.start, scenario.span.end)
}

fn feature(suite: &Suite, jobs: &[Job]) -> gherkin::Feature {
    let ours = &suite.features[jobs[0].0];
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
    for jobs in jobs.chunk_by(|a, b| ours.scenarios[a.1].rule == ours.scenarios[b.1].rule) {
        let rule = ours.scenarios[jobs[0].1].rule.map(|rule| &ours.rules[rule]);
        let inherited = ours.tags.len() + rule.map_or(0, |rule| rule.tags.len());
        let scenarios = jobs.iter().map(|&job| scenario(&ours.scenarios[job.1], job, inherited)).collect();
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
    }
    feature
}

fn scenario(ours: &Scenario, (start, end): Job, inherited_tags: usize) -> gherkin::Scenario {
    gherkin::Scenario {
        keyword: ours.keyword.to_string(),
        name: ours.name.clone(),
        description: description(&ours.prose),
        steps: ours.steps.iter().map(step).collect(),
        examples: Vec::new(),
        tags: tags(&ours.tags[inherited_tags..]),
        span: gherkin::Span { start, end },
        position: position(ours.line),
    }
}

fn step(ours: &Step) -> gherkin::Step {
    let table = |rows: &[Vec<String>]| gherkin::Table {
        rows: rows.to_vec(),
        span: gherkin::Span::default(),
        position: position(ours.line + 1),
    };
    gherkin::Step {
        keyword: ours.keyword.to_string(),
        ty: step_type(ours.kind),
        value: ours.text.clone(),
        // The stock parser keeps the line ends next to the delimiters, and existing steps count on them.
        docstring: ours.doc_string().map(|doc| format!("{}\n{}\n", doc.media_type, doc.content)),
        table: Some(ours.table()).filter(|rows| !rows.is_empty()).map(table),
        span: gherkin::Span::default(),
        position: position(ours.line),
    }
}

pub fn step_type(kind: StepKind) -> gherkin::StepType {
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
    tags.iter().map(|tag| tag.name.trim_start_matches('@').into()).collect()
}

fn position(line: usize) -> gherkin::LineCol {
    gherkin::LineCol { line, col: 1 }
}
