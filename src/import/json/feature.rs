//! Reads one feature of the results, and joins each of its Backgrounds to the scenario after it.

use std::mem;

use super::{
    attempt::{ListedAttempt, Parts},
    dialect::{self, Dialect},
    scenario_run::{self, ScenarioRun},
    wire::{self, Element},
};
use crate::{
    import::{
        attachment::Attachment,
        place::Source,
        reading::{heading_keyword, heading_text},
        runners,
    },
    model::{Status, Tag},
    problem::Result,
    spec::ast::Head,
    store::Spool,
};

pub struct Feature {
    pub uri: String,
    /// The runner's own label for this run of the feature, or empty.
    pub project: String,
    pub dialect: &'static dyn Dialect,
    pub language: String,
    pub head: Head,
    /// Where it starts in the results.
    pub line: usize,
    pub scenarios: Vec<ScenarioRun>,
    /// Few runners give a verdict on a whole feature.
    verdict: Option<Status>,
}

impl Feature {
    /// `line` is where the feature starts in the results.
    pub fn read(mut feature: wire::Feature, line: usize, spool: &Spool) -> Result<Self> {
        let dialect = runners::json_dialect(&feature);
        dialect.normalise(&mut feature);

        let uri = uri_of(&feature);
        let head = Head {
            keyword: heading_keyword(feature.keyword.as_deref().unwrap_or("Feature")),
            name: heading_text(&feature.name.unwrap_or_default()),
            description: heading_text(&feature.description.unwrap_or_default().0),
            tags: tags(feature.tags, 0),
            line: wire::line_of(feature.line, feature.location.as_deref()),
        };
        let scenarios = scenario_runs(feature.elements.unwrap_or_default(), dialect, spool)?;
        Ok(Self {
            uri,
            project: feature.project,
            dialect,
            language: feature.language.unwrap_or_default(),
            head,
            line,
            scenarios: scenario_run::join_retries(scenarios),
            verdict: feature.status.as_deref().and_then(dialect::status),
        })
    }

    pub fn source(&self) -> Source<'_> {
        Source {
            project: &self.project,
            uri: &self.uri,
        }
    }

    pub fn has_steps(&self) -> bool {
        self.attempts().any(|attempt| !attempt.steps.is_empty())
    }

    pub fn has_failed_outside_scenarios(&self) -> bool {
        self.verdict.is_some_and(Status::fails) && !self.attempts().any(ListedAttempt::fails)
    }

    pub fn attachments_mut(&mut self) -> impl Iterator<Item = &mut Attachment> {
        let scenarios = self.scenarios.iter_mut();
        let attempts = scenarios.flat_map(|scenario| &mut scenario.attempts);
        attempts.flat_map(ListedAttempt::attachments_mut)
    }

    pub fn attempts(&self) -> impl Iterator<Item = &ListedAttempt> {
        self.scenarios
            .iter()
            .flat_map(|scenario| &scenario.attempts)
    }
}

fn uri_of(feature: &wire::Feature) -> String {
    let Some(uri) = feature.uri.as_ref().or(feature.location.as_ref()) else {
        return format!("{}.feature", feature.name.as_deref().unwrap_or_default());
    };
    // A line may follow the path.
    match uri.rsplit_once(':') {
        Some((path, line)) if line.parse::<usize>().is_ok() => path.into(),
        _ => uri.clone(),
    }
}

fn tags(listed: Option<Vec<wire::Tag>>, line: usize) -> Vec<Tag> {
    let mut tags = Vec::new();
    for wire::Tag::Bare(name) | wire::Tag::Named { name } in listed.unwrap_or_default() {
        let bare_name = name
            .trim_start_matches('@')
            .replace(char::is_whitespace, "_");
        tags.push(Tag {
            name: format!("@{bare_name}"),
            line,
        });
    }
    tags
}

fn scenario_runs(
    elements: Vec<Element>,
    dialect: &'static dyn Dialect,
    spool: &Spool,
) -> Result<Vec<ScenarioRun>> {
    let mut scenarios = Vec::new();
    let mut parts = Parts::default();
    let mut elements = elements.into_iter().peekable();
    while let Some(mut element) = elements.next() {
        if is_template_of_outline(&element) {
            continue;
        }
        parts.take_from(&mut element);
        if element.is_background() && elements.peek().is_some() {
            continue;
        }

        // A Background that no scenario follows stands in for one, so that its failure is not lost.
        let attempt = ListedAttempt::read(mem::take(&mut parts), spool)?;
        if !element.is_background() || attempt.fails() {
            scenarios.push(ScenarioRun {
                id: element.id.take().unwrap_or_default(),
                row_number: element.row_number,
                head: scenario_head(element),
                dialect,
                run: 0,
                is_rerun: false,
                attempts: vec![attempt],
            });
        }
    }
    Ok(scenarios)
}

/// Some runners list an Outline itself, without results, before its rows.
fn is_template_of_outline(element: &Element) -> bool {
    element.kind.as_deref() == Some("scenario_outline")
        && element.steps().all(|step| step.result.is_none())
}

fn scenario_head(element: Element) -> Head {
    let line = wire::line_of(element.line, element.location.as_deref());
    Head {
        keyword: heading_keyword(element.keyword.as_deref().unwrap_or("Scenario")),
        name: heading_text(&element.name.unwrap_or_default()),
        description: heading_text(&element.description.unwrap_or_default().0),
        tags: tags(element.tags, line),
        line,
    }
}
