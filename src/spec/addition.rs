//! Fits a scenario that is being written into the feature file that it is meant for.

use std::iter;

use super::{
    Reading,
    ast::{Block, Document, Group, Head, Role},
    check_size,
    dialect::{Dialect, Section},
    expand,
    insertion::{self, Indent},
    lint,
    parser::{self, Start},
    read_source,
};
use crate::{
    model::{Argument, Feature, Scenario, StepKind},
    problem::{Findings, Problem, Result},
    text,
};

/// A feature file as it was when it was opened.
pub struct OpenFile {
    bytes: Vec<u8>,
    document: Document,
    pub feature: Feature,
}

/// Where in its file a new scenario goes.
#[derive(Clone, Copy)]
pub struct Place {
    pub rule: Option<usize>,
    /// The line of the heading that it follows. With none, it goes last.
    pub after: Option<usize>,
}

impl Place {
    /// The position of its Feature or Rule among the groups of the document.
    fn group(self) -> usize {
        match self.rule {
            Some(rule) => rule + 1,
            None => 0,
        }
    }
}

impl OpenFile {
    pub fn read(path: &str, file: &str, bytes: Vec<u8>, reading: Reading) -> Result<Self> {
        let mut findings = Findings::default();
        let source = read_source(path, file.into(), &bytes, reading, &mut findings);
        findings.into_warnings()?;
        let document = source.map(|source| source.document).unwrap_or_default();
        check_size(iter::once((file, &document)))?;

        let Some(feature) = expand::expand(path, file, &document) else {
            let help = "Add one, and open its page again.";
            return Err(Problem::new("this file has no Feature", help)
                .at(file, 0)
                .into());
        };
        Ok(Self {
            bytes,
            document,
            feature,
        })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// A text that differs whenever the file's bytes do.
    pub fn version(&self) -> String {
        text::content_hash(&self.bytes)
    }

    fn dialect(&self) -> &'static Dialect {
        Dialect::find_or_english(&self.document.language)
    }

    pub fn scenario_keyword(&self) -> &'static str {
        self.dialect().keyword(Section::Scenario)
    }

    /// The step keywords of its language, with the usual one of each role first.
    pub fn step_keywords(&self) -> impl Iterator<Item = (Role, &'static str)> {
        self.dialect().step_keywords()
    }

    /// Reads typed text as one scenario or Outline.
    pub fn parse(&self, typed: &str, reading: Reading, findings: &mut Findings) -> Option<Block> {
        let file = self.feature.file.as_str();
        let start = Start::InsideFeature(self.dialect());
        let document = parser::parse_from(start, file, typed, reading, findings);
        lint::lint(file, typed, &document, findings);
        if let Err(excess) = check_size(iter::once((file, &document))) {
            findings.errors.push(excess);
        }
        if !findings.errors.is_empty() {
            return None;
        }

        match self.only_scenario(&document) {
            Ok(block) => Some(block.clone()),
            Err(problem) => {
                findings.errors.push(problem);
                None
            }
        }
    }

    /// The scenario of a typed text, unless the text holds anything else.
    fn only_scenario<'a>(&self, typed: &'a Document) -> Result<&'a Block, Problem> {
        let file = &self.feature.file;
        let (root, rules) = typed
            .groups
            .split_first()
            .expect("typed text is read inside a feature");

        let mut other_headings = Vec::new();
        other_headings.extend(root.background.iter().map(|block| block.head.line));
        other_headings.extend(root.scenarios.iter().skip(1).map(|block| block.head.line));
        other_headings.extend(rules.iter().map(|rule| rule.head.line));
        if let Some(&line) = other_headings.iter().min() {
            let help = "Save it before you add more.";
            return Err(Problem::new("there is room for one scenario here", help).at(file, line));
        }

        let has_prose_above = !root.head.description.trim().is_empty();
        if has_prose_above || root.scenarios.is_empty() {
            let keyword = self.scenario_keyword();
            let help =
                format!("Begin with \"{keyword}:\" and a title. Only tags may go above that.");
            return Err(Problem::new("this does not begin as a scenario", help).at(file, 1));
        }
        Ok(&root.scenarios[0])
    }

    /// The feature as it would be with no other scenario. This costs the same however long the file
    /// is.
    pub fn with_only(&self, block: Block, place: Place) -> Feature {
        let mut groups = Vec::new();
        if place.rule.is_some() {
            groups.push(with_scenarios(&self.document.groups[0], Vec::new()));
        }
        groups.push(with_scenarios(
            &self.document.groups[place.group()],
            vec![block],
        ));

        let document = Document {
            language: self.document.language.clone(),
            groups,
        };
        expand::expand(&self.feature.path, &self.feature.file, &document).unwrap_or_default()
    }

    /// The file with the typed scenario in it, and that scenario's position there.
    pub fn with_addition(
        &self,
        typed: &str,
        place: Place,
        reading: Reading,
    ) -> Result<(Self, usize)> {
        let file = &self.feature.file;
        let next_line = self.heading_after(place).map(first_line);
        let bytes = insertion::insert(&self.bytes, next_line, self.indent_at(place), typed)
            .map_err(|problem| problem.at(file, 0))?;
        let added = Self::read(&self.feature.path, file, bytes, reading)?;

        let scenarios = &self.feature.scenarios;
        let position = match next_line {
            Some(line) => scenarios.partition_point(|scenario| scenario.heading_line < line),
            None => scenarios.len(),
        };

        // Whatever is odd about the file, the result must be its scenarios and the typed one.
        let block = self.parse(typed, reading, &mut Findings::default());
        let new_scenarios = self.with_only(block.unwrap_or_default(), place).scenarios;
        let (before, after) = scenarios.split_at(position);
        let expected = before.iter().chain(&new_scenarios).chain(after);
        let found = added.feature.scenarios.iter();
        if !found.map(Meaning::of).eq(expected.map(Meaning::of)) {
            let cause = "the scenario cannot be fitted into this file";
            return Err(Problem::new(cause, "Paste it there by hand.")
                .at(file, 0)
                .into());
        }
        Ok((added, position))
    }

    /// The heading of the scenario or Rule that a new scenario would stand above, if there is one.
    fn heading_after(&self, place: Place) -> Option<&Head> {
        let siblings = &self.document.groups[place.group()].scenarios;
        if let Some(line) = place.after
            && let Some(next) = siblings.iter().find(|block| block.head.line > line)
        {
            return Some(&next.head);
        }
        let next_rule = self.document.groups.get(place.group() + 1)?;
        Some(&next_rule.head)
    }

    fn indent_at(&self, place: Place) -> Indent {
        let group = &self.document.groups[place.group()];
        match group.scenarios.first().or(group.background.as_ref()) {
            Some(sibling) => Indent::Like(sibling.head.line),
            None => Indent::Under(group.head.line),
        }
    }
}

/// A copy of a Feature or a Rule that has these scenarios in place of its own.
fn with_scenarios(group: &Group, scenarios: Vec<Block>) -> Group {
    Group {
        head: group.head.clone(),
        background: group.background.clone(),
        scenarios,
    }
}

/// The line of a heading, or of the first tag above it.
fn first_line(head: &Head) -> usize {
    match head.tags.first() {
        Some(tag) => tag.line,
        None => head.line,
    }
}

/// What a scenario says, wherever its lines are.
#[derive(PartialEq)]
struct Meaning<'a> {
    name: &'a str,
    tags: Vec<&'a str>,
    steps: Vec<StepMeaning<'a>>,
}

#[derive(PartialEq)]
struct StepMeaning<'a> {
    kind: StepKind,
    text: &'a str,
    argument: Option<&'a Argument>,
}

impl<'a> Meaning<'a> {
    fn of(scenario: &'a Scenario) -> Self {
        let steps = scenario.steps.iter().map(|step| StepMeaning {
            kind: step.kind,
            text: &step.text,
            argument: step.argument.as_deref(),
        });
        Self {
            name: &scenario.name,
            tags: scenario.tag_names().collect(),
            steps: steps.collect(),
        }
    }
}
