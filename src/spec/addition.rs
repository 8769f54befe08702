//! A scenario that is being written for a feature file, but is not in it yet.

use super::{
    Reading,
    ast::{Block, Document, Group, Role},
    check_size,
    dialect::{Dialect, Section},
    expand, insertion, lint, parser, read_source,
};
use crate::{
    model::{Feature, Scenario},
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
    fn group(self) -> usize {
        self.rule.map_or(0, |rule| rule + 1)
    }
}

impl OpenFile {
    pub fn read(path: &str, file: &str, bytes: Vec<u8>, reading: Reading) -> Result<Self> {
        let mut findings = Findings::default();
        let source = read_source(path, file.into(), &bytes, reading, &mut findings);
        findings.into_warnings()?;
        let document = source.map(|source| source.document).unwrap_or_default();
        check_size([(file, &document)].into_iter())?;
        let empty = || {
            Problem::new(
                "this file has no Feature",
                "Add one, and open its page again.",
            )
            .at(file, 0)
        };
        Ok(Self {
            feature: expand::expand(path, file, &document).ok_or_else(empty)?,
            document,
            bytes,
        })
    }

    /// Differs whenever the file's bytes do.
    pub fn version(&self) -> String {
        text::content_hash(&self.bytes)
    }

    fn dialect(&self) -> &'static Dialect {
        Dialect::find(&self.document.language).unwrap_or(Dialect::english())
    }

    pub fn scenario_keyword(&self) -> &'static str {
        self.dialect().keyword(Section::Scenario)
    }

    /// Those of its language, with the usual one of each role first.
    pub fn step_keywords(&self) -> impl Iterator<Item = (Role, &'static str)> {
        self.dialect().step_keywords()
    }

    /// Reads typed text as one scenario or Outline.
    pub fn parse(&self, typed: &str, reading: Reading, findings: &mut Findings) -> Option<Block> {
        let file = &self.feature.file;
        let document = parser::parse_from(Some(self.dialect()), file, typed, reading, findings);
        lint::lint(file, typed, &document, findings);
        findings
            .errors
            .extend(check_size([(file.as_str(), &document)].into_iter()).err());
        let root = document
            .groups
            .first()
            .filter(|_| findings.errors.is_empty())?;
        let others = root
            .background
            .iter()
            .chain(root.scenarios.iter().skip(1))
            .map(|block| &block.head);
        let stray = others
            .chain(document.groups[1..].iter().map(|rule| &rule.head))
            .map(|head| head.line)
            .min();
        let problem = match (stray, root.scenarios.first()) {
            (Some(line), _) => Problem::new(
                "there is room for one scenario here",
                "Save it before you add more.",
            )
            .at(file, line),
            (None, Some(block)) if root.head.description.trim().is_empty() => {
                return Some(block.clone());
            }
            _ => {
                let help = format!(
                    "Begin with \"{}:\" and a title. Only tags may go above that.",
                    self.scenario_keyword()
                );
                Problem::new("this does not begin as a scenario", help).at(file, 1)
            }
        };
        findings.errors.push(problem);
        None
    }

    /// The feature as it would be with no other scenario. It costs the same however long the file is.
    pub fn with_only(&self, block: Block, place: Place) -> Feature {
        let emptied = |group: &Group| Group {
            head: group.head.clone(),
            background: group.background.clone(),
            scenarios: Vec::new(),
        };
        let mut groups = vec![emptied(&self.document.groups[0])];
        groups.extend(
            place
                .rule
                .map(|_| emptied(&self.document.groups[place.group()])),
        );
        let last = groups.len() - 1;
        groups[last].scenarios.push(block);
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
        let (
            groups,
            Feature {
                path,
                file,
                scenarios,
                ..
            },
        ) = (&self.document.groups, &self.feature);
        let group = &groups[place.group()];
        let before = match place.after {
            Some(line) => group
                .scenarios
                .partition_point(|block| block.head.line <= line),
            None => group.scenarios.len(),
        };
        let next = group
            .scenarios
            .get(before)
            .map(|block| &block.head)
            .or(groups.get(place.group() + 1).map(|it| &it.head));
        let next_line = next.map(|head| head.tags.first().map_or(head.line, |tag| tag.line));
        let model = match group.scenarios.first().or(group.background.as_ref()) {
            Some(sibling) => insertion::Indent::Like(sibling.head.line),
            None => insertion::Indent::Under(group.head.line),
        };
        let bytes = insertion::insert(&self.bytes, next_line, model, typed)
            .map_err(|problem| problem.at(file, 0))?;
        let added = Self::read(path, file, bytes, reading)?;

        // Whatever is odd about the file, the result must be its scenarios and the typed one.
        let block = self
            .parse(typed, reading, &mut Findings::default())
            .unwrap_or_default();
        let typed = self.with_only(block, place).scenarios;
        let position = scenarios
            .partition_point(|scenario| next_line.is_none_or(|line| scenario.heading_line < line));
        let expected = scenarios[..position]
            .iter()
            .chain(&typed)
            .chain(&scenarios[position..]);
        if !expected
            .map(meaning)
            .eq(added.feature.scenarios.iter().map(meaning))
        {
            let problem = Problem::new(
                "the scenario cannot be fitted into this file",
                "Paste it there by hand.",
            );
            return Err(problem.at(file, 0).into());
        }
        Ok((added, position))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

/// A scenario, wherever its lines are.
fn meaning(scenario: &Scenario) -> impl PartialEq {
    let steps: Vec<_> = scenario
        .steps
        .iter()
        .map(|step| (step.kind, &step.text, &step.argument))
        .collect();
    (
        &scenario.name,
        scenario.tag_names().collect::<Vec<_>>(),
        steps,
    )
}
