//! A feature's elements as scenarios: Backgrounds joined to them, and repeats taken as retries.

use std::iter::Peekable;

use foldhash::HashMap;

use super::{
    attempt::{self, Attempt, Parts, Reader},
    dialect::Dialect,
    wire::{self, Element, Lines},
};
use crate::{
    import::reading::{heading_keyword, heading_text},
    model::Tag,
    problem::Result,
    spec::{self, ast::Head},
    store::Spool,
};

pub struct Feature {
    pub uri: String,
    /// The Playwright project that ran it, or empty.
    pub project: String,
    pub dialect: Dialect,
    pub language: String,
    pub head: Head,
    /// Where it starts in the results.
    pub line: usize,
    pub entries: Vec<Entry>,
    /// Whether behave says that it failed.
    pub has_failed: bool,
}

/// One run of one scenario, with its retries.
pub struct Entry {
    pub head: Head,
    pub id: String,
    pub dialect: Dialect,
    /// The number of the run that it is part of.
    pub run: usize,
    pub attempts: Vec<Attempt>,
}

impl Entry {
    /// The attempt that lists the most steps.
    pub fn fullest(&self) -> &Attempt {
        self.attempts
            .iter()
            .max_by_key(|attempt| attempt.steps.len())
            .expect("an entry has an attempt")
    }

    pub fn is_outline_row(&self) -> bool {
        spec::is_outline_keyword(None, &self.head.keyword)
    }

    /// These two list only a scenario's last attempt, and may give the rows of an Outline one line and one id.
    pub fn may_have_twin(&self) -> bool {
        matches!(self.dialect, Dialect::CucumberJs | Dialect::Karate)
    }

    /// What it has in common with another run of the same scenario. The rows of an Outline may share a line.
    pub fn identity(&self) -> (usize, String) {
        let may_share_line = self.may_have_twin() || self.head.line == 0;
        let steps = self
            .fullest()
            .steps
            .iter()
            .filter(|_| may_share_line)
            .map(|step| &step.text);
        (
            self.head.line,
            [&self.id, &self.head.name]
                .into_iter()
                .chain(steps)
                .flat_map(|text| [text, "\n"])
                .collect(),
        )
    }
}

pub fn read(feature: wire::Feature, line: usize, spool: &Spool) -> Result<Feature> {
    let dialect = Dialect::of(&feature);
    let (mut name, mut description) = (
        feature.name.unwrap_or_default(),
        Lines::text(feature.description),
    );
    let uri = feature
        .uri
        .as_ref()
        .or(feature.location.as_ref())
        .cloned()
        .unwrap_or_else(|| format!("{name}.feature"));
    // godog and behave add a line to it.
    let uri = uri
        .rsplit_once(':')
        .filter(|(_, line)| line.parse::<usize>().is_ok())
        .map_or(&*uri, |(uri, _)| uri);
    if dialect == Dialect::Karate && name == uri {
        let (title, rest) = description.split_once('\n').unwrap_or((&description, ""));
        (name, description) = (title.into(), rest.into());
    }
    let in_id = feature
        .id
        .as_deref()
        .and_then(|id| id.split_once("-›-"))
        .filter(|_| !name.contains('›'));
    let reader = Reader { dialect, spool };
    let elements = feature.elements.unwrap_or_default();
    let entries = if dialect == Dialect::CucumberRs {
        unrolled(elements, &reader)?
    } else {
        joined(elements, &reader)?
    };
    Ok(Feature {
        uri: uri.into(),
        project: in_id.map(|(project, _)| project.into()).unwrap_or_default(),
        dialect,
        language: feature.language.unwrap_or_default(),
        head: Head {
            line: attempt::line(feature.line, feature.location.as_deref()),
            ..head(
                feature.keyword.unwrap_or("Feature".into()),
                name,
                description,
                feature.tags,
            )
        },
        line,
        entries: with_retries(entries),
        has_failed: feature
            .status
            .and_then(|word| dialect.status(&word))
            .is_some_and(|status| status.fails()),
    })
}

/// playwright-bdd can put the project before a title, as in "webkit › Pay". That shows where one file has two titles.
pub fn split_projects_off_titles(features: &mut [Feature]) {
    let mut titles = HashMap::default();
    if features
        .iter()
        .all(|it| *titles.entry(&it.uri).or_insert(&it.head.name) == &it.head.name)
    {
        return;
    }
    for feature in features
        .iter_mut()
        .filter(|feature| feature.dialect == Dialect::CucumberJs)
    {
        if let Some((project, title)) = feature.head.name.split_once(" › ") {
            (feature.project, feature.head.name) = (project.into(), title.into());
        }
    }
}

fn head(keyword: String, name: String, description: String, tags: Option<Vec<wire::Tag>>) -> Head {
    let tag = |tag| {
        let (wire::Tag::Bare(name) | wire::Tag::Named { name }) = tag;
        Tag {
            name: format!(
                "@{}",
                name.trim_start_matches('@')
                    .replace(char::is_whitespace, "_")
            ),
            line: 0,
        }
    };
    Head {
        keyword: heading_keyword(&keyword),
        name: heading_text(&name),
        description: heading_text(&description),
        tags: tags.into_iter().flatten().map(tag).collect(),
        line: 0,
    }
}

fn entry(element: &mut Element, dialect: Dialect, attempts: Vec<Attempt>) -> Entry {
    let mut name = element.name.take().unwrap_or_default();
    // behave numbers an Outline's rows, so adding one would rename the others.
    if let Some(suffix) = name.rfind(" -- @").filter(|_| dialect == Dialect::Behave) {
        name.truncate(suffix);
    }
    let keyword = element.keyword.take().unwrap_or("Scenario".into());
    let mut head = head(
        keyword,
        name,
        Lines::text(element.description.take()),
        element.tags.take(),
    );
    head.line = attempt::line(element.line, element.location.as_deref());
    for tag in &mut head.tags {
        tag.line = head.line;
    }
    Entry {
        head,
        id: element.id.take().unwrap_or_default(),
        dialect,
        run: 0,
        attempts,
    }
}

fn is_background(element: &Element) -> bool {
    element
        .r#type
        .as_ref()
        .map_or(element.keyword.as_deref() == Some("Background"), |kind| {
            kind == "background"
        })
}

fn add_parts(parts: &mut Parts, element: &mut Element) {
    parts
        .before
        .extend(element.before.take().into_iter().flatten());
    parts
        .steps
        .append(&mut element.steps.take().unwrap_or_default());
    parts.after.extend(
        [element.after.take(), element.around.take()]
            .into_iter()
            .flatten()
            .flatten(),
    );
}

/// Each scenario with the Background before it. behave repeats a Background's steps in its scenarios instead.
fn joined(elements: Vec<Element>, reader: &Reader) -> Result<Vec<Entry>> {
    let (mut entries, mut parts, mut elements) = (
        Vec::new(),
        Parts::default(),
        elements.into_iter().peekable(),
    );
    while let Some(mut element) = elements.next() {
        let is_template = element.r#type.as_deref() == Some("scenario_outline")
            && element
                .steps
                .iter()
                .flatten()
                .all(|step| step.result.is_none());
        if is_template || (is_background(&element) && reader.dialect == Dialect::Behave) {
            continue;
        }
        add_parts(&mut parts, &mut element);
        // A Background that no scenario follows stands in for it, so that its failure is not lost.
        if is_background(&element) && elements.peek().is_some() {
            continue;
        }
        // behave gives the verdict of the scenario before a Rule to that Rule's Background.
        let misplaced = || {
            elements
                .peek()
                .filter(|next| is_background(next))?
                .status
                .clone()
        };
        parts.status = element.status.take().or_else(misplaced);
        parts.line = element.line.unwrap_or(0);
        let attempt = reader.attempt(std::mem::take(&mut parts))?;
        if !is_background(&element) || attempt.fails() {
            entries.push(entry(&mut element, reader.dialect, vec![attempt]));
        }
    }
    Ok(entries)
}

/// cucumber-rs has one element for a scenario and one for its Background, and adds each retry's steps to both.
fn unrolled(elements: Vec<Element>, reader: &Reader) -> Result<Vec<Entry>> {
    #[derive(Default)]
    struct Pair {
        background: Element,
        scenario: Element,
    }
    let (mut pairs, mut positions) = (Vec::new(), HashMap::default());
    for element in elements {
        let position = *positions
            .entry((element.line, element.name.clone()))
            .or_insert(pairs.len());
        if position == pairs.len() {
            pairs.push(Pair::default());
        }
        if is_background(&element) {
            pairs[position].background = element;
        } else {
            pairs[position].scenario = element;
        }
    }
    let mut entries = Vec::new();
    for Pair {
        mut background,
        mut scenario,
    } in pairs
    {
        let lists = [
            scenario.before.take(),
            background.steps.take(),
            scenario.steps.take(),
            scenario.after.take(),
        ];
        let mut lists = lists.map(|list| list.unwrap_or_default().into_iter().peekable());
        let mut attempts = Vec::new();
        while attempts.is_empty() || lists.iter_mut().any(|list| list.peek().is_some()) {
            let [before, shared, own, after] = &mut lists;
            let mut parts = Parts {
                before: Vec::from_iter(before.next()),
                after: Vec::from_iter(after.next()),
                ..Parts::default()
            };
            for list in [shared, own] {
                if parts.before.iter().chain(&parts.steps).all(has_passed) {
                    parts.steps.extend(steps_of_one_attempt(list));
                }
            }
            attempts.push(reader.attempt(parts)?);
        }
        let mut named = if scenario.name.is_some() {
            scenario
        } else {
            background
        };
        entries.push(entry(&mut named, reader.dialect, attempts));
    }
    Ok(entries)
}

fn has_passed(step: &wire::Step) -> bool {
    step.result
        .as_ref()
        .is_some_and(|result| result.status.as_deref() == Some("passed"))
}

fn steps_of_one_attempt(list: &mut Peekable<impl Iterator<Item = wire::Step>>) -> Vec<wire::Step> {
    let mut steps: Vec<wire::Step> = Vec::new();
    while let Some(step) = list.next_if(|step| {
        steps
            .last()
            .is_none_or(|last| has_passed(last) && step.line > last.line)
    }) {
        steps.push(step);
    }
    steps
}

/// A scenario that comes again after it failed was retried.
fn with_retries(entries: Vec<Entry>) -> Vec<Entry> {
    let (mut merged, mut failed) = (Vec::<Entry>::new(), HashMap::<_, usize>::default());
    for entry in entries {
        let fails = entry.attempts.last().is_some_and(Attempt::fails);
        if entry.may_have_twin() || (failed.is_empty() && !fails) {
            merged.push(entry);
            continue;
        }
        let identity = entry.identity();
        // A retry that was skipped has not made up for the failure.
        let is_attempt = entry
            .attempts
            .iter()
            .any(|attempt| attempt.fails() || !attempt.has_stopped());
        let position = failed
            .remove(&identity)
            .filter(|_| is_attempt)
            .unwrap_or(merged.len());
        match merged.get_mut(position) {
            Some(earlier) => earlier.attempts.extend(entry.attempts),
            None => merged.push(entry),
        }
        if fails {
            failed.insert(identity, position);
        }
    }
    merged
}
