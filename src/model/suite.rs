//! The specs as the books see them: Outlines expanded, Backgrounds folded in, pages named.

use std::{borrow::Cow, ops::Range, sync::Arc};

use super::Instruction;
use crate::problem::Problem;

/// How many scenarios one HTML page holds. Pages are also written, and let go, in parts of this size.
const PART: usize = 100;

#[derive(Debug, Default)]
pub struct Suite {
    pub books: Vec<Book>,
    pub features: Vec<Feature>,
    /// Images used in prose, by file name.
    pub images: Vec<(String, Vec<u8>)>,
    /// Why only some scenarios were run, if so.
    pub partial: Option<String>,
    /// Each scenario that has no result and is not pending, as `--whole` reports it.
    pub without_result: Vec<Problem>,
    /// Whether the books come from the specs alone.
    pub is_unplayed: bool,
    /// What fails the run besides its scenarios.
    pub faults: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

#[derive(Clone, Debug, Default)]
pub struct Book {
    /// The folder of its pages, with a final `/` unless it is the root.
    pub folder: String,
    /// As its features have it.
    pub label: String,
    /// Its `README.md` as errors name it, or empty.
    pub file: String,
    pub title: String,
    /// Prose before and after the catalogue, as safe Markdown.
    pub opening: String,
    pub closing: String,
    pub catalogue: Option<Catalogue>,
    pub features: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Catalogue {
    pub heading: String,
    /// The headings of the columns other than `Story`.
    pub columns: Vec<String>,
    pub stories: Vec<Story>,
}

#[derive(Clone, Debug)]
pub struct Story {
    pub id: String,
    /// As GitHub makes it from the heading "Story ID".
    pub anchor: String,
    /// Safe inline Markdown, one for each column.
    pub cells: Vec<String>,
    pub line: usize,
}

#[derive(Debug, Default)]
pub struct Feature {
    /// The source under the features root, after any label.
    pub path: String,
    /// The folders that the labels of an imported run put before its path, with a final `/`.
    pub label: String,
    /// The page that the first release gave it, if that was another.
    pub former_page: Option<String>,
    /// The source as errors name it.
    pub file: String,
    /// The page under the output folder, without an extension.
    pub page: String,
    pub book: usize,
    pub line: usize,
    pub keyword: String,
    pub language: String,
    pub title: String,
    pub prose: String,
    pub tags: Vec<Tag>,
    pub rules: Vec<Rule>,
    pub scenarios: Vec<Scenario>,
    /// The line and title of each scenario that a partial run left out.
    pub left_out: Vec<(usize, String)>,
    /// Set if it is on disk, and an imported run has nothing of it.
    pub absence: Option<Absence>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Absence {
    Whole,
    /// Nor can it be read in full, so its approved page stays as it is.
    Unreadable,
}

#[derive(Debug)]
pub struct Rule {
    pub keyword: String,
    pub title: String,
    pub anchor: String,
    pub prose: String,
    pub tags: Vec<Tag>,
    pub line: usize,
}

#[derive(Debug, Default)]
pub struct Scenario {
    pub keyword: Cow<'static, str>,
    /// The name as Gherkin defines it.
    pub name: String,
    /// The name, made unique in its feature.
    pub title: String,
    pub anchor: String,
    pub prose: String,
    /// Its own tags and those that it inherits.
    pub tags: Arc<[Tag]>,
    pub rule: Option<usize>,
    /// The line of its heading, or of its row in an Outline.
    pub line: usize,
    pub heading_line: usize,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tag {
    /// With its `@`.
    pub name: String,
    pub line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum StepKind {
    Given,
    When,
    Then,
    /// A `*` step, which matches a definition of any keyword.
    Any,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// With the space after it, in the languages that have one.
    pub keyword: Cow<'static, str>,
    pub kind: StepKind,
    pub text: String,
    pub argument: Option<Box<Argument>>,
    pub line: usize,
    pub from_background: bool,
    /// Set if Rulebook plays this step itself, as an exploration.
    pub instruction: Option<Instruction>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Argument {
    pub table: Vec<Vec<String>>,
    pub doc_string: Option<DocString>,
    pub doc_string_first: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct DocString {
    pub media_type: String,
    pub content: String,
}

/// A step definition as `rulebook steps` lists it.
#[derive(Clone, Debug)]
pub struct Sentence {
    /// The name of the folder that defines it, if the definitions are spread over several.
    pub topic: String,
    pub kind: StepKind,
    pub text: String,
    pub example: Option<Step>,
    /// What its author adds, such as the columns of its table. It may be empty.
    pub note: String,
}

/// The position of a feature in its suite, and of a scenario in that feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ScenarioId {
    pub feature: usize,
    pub scenario: usize,
}

impl Suite {
    pub fn scenario(&self, id: ScenarioId) -> &Scenario {
        &self.features[id.feature].scenarios[id.scenario]
    }

    pub fn scenarios(&self) -> impl Iterator<Item = (ScenarioId, &Scenario)> {
        self.features
            .iter()
            .enumerate()
            .flat_map(|(feature, of_feature)| {
                let scenarios = of_feature.scenarios.iter().enumerate();
                scenarios.map(move |(scenario, found)| (ScenarioId { feature, scenario }, found))
            })
    }

    pub fn steps_mut(&mut self) -> impl Iterator<Item = &mut Step> {
        self.features
            .iter_mut()
            .flat_map(|feature| &mut feature.scenarios)
            .flat_map(|scenario| &mut scenario.steps)
    }

    /// A scenario's title, told apart from that of the same scenario under another label.
    pub fn title_with_label(&self, id: ScenarioId) -> String {
        with_label(&self.scenario(id).title, &self.features[id.feature].label)
    }

    pub fn note_without_result(&mut self, id: ScenarioId) {
        let scenario = self.scenario(id);
        if !scenario.is_pending() {
            let help =
                "The run must be whole: leave out the filter, or add the results that are missing.";
            let problem = Problem::new(
                format!("\"{}\" did not run", self.title_with_label(id)),
                help,
            );
            self.without_result
                .push(problem.at(&self.features[id.feature].file, scenario.line));
        }
    }

    /// What a reader may rely on.
    pub fn assurance(&self) -> &'static str {
        if self.is_unplayed {
            "The examples in this book are as they were written. None has been run."
        } else {
            "The examples in this book come from running the code, and are checked for non-regression."
        }
    }

    pub fn scenario_count(&self) -> usize {
        self.features
            .iter()
            .map(|feature| feature.scenarios.len())
            .sum()
    }
}

impl Book {
    pub fn index_page(&self) -> String {
        format!("{}README.md", self.folder)
    }

    pub fn stories(&self) -> &[Story] {
        self.catalogue
            .as_ref()
            .map_or(&[], |catalogue| &catalogue.stories)
    }
}

impl Feature {
    pub fn markdown_page(&self) -> String {
        format!("{}.md", self.page)
    }

    /// A feature with no scenarios still has one part.
    pub fn part_count(&self) -> usize {
        self.scenarios.len().div_ceil(PART).max(1)
    }

    pub fn part(&self, part: usize) -> Range<usize> {
        part * PART..self.scenarios.len().min((part + 1) * PART)
    }

    pub fn part_of(scenario: usize) -> usize {
        scenario / PART
    }

    /// The rules whose headings stand just before this scenario, or at the end for one past the last.
    pub fn rules_before(&self, scenario: usize) -> &[Rule] {
        let opened_by = |scenario: &Scenario| scenario.rule.map_or(0, |rule| rule + 1);
        let start = scenario
            .checked_sub(1)
            .map_or(0, |previous| opened_by(&self.scenarios[previous]));
        &self.rules[start
            ..self
                .scenarios
                .get(scenario)
                .map_or(self.rules.len(), opened_by)]
    }

    /// The rules that no scenario follows, which only the last part has.
    pub fn rules_after(&self, part: usize) -> &[Rule] {
        if part + 1 == self.part_count() {
            self.rules_before(self.scenarios.len())
        } else {
            &[]
        }
    }
}

impl Scenario {
    pub fn has_tag(&self, name: &str) -> bool {
        self.tags.iter().any(|tag| tag.name == name)
    }

    pub fn is_pending(&self) -> bool {
        self.has_tag("@pending")
    }

    /// Whether there is anything to play.
    pub fn is_runnable(&self) -> bool {
        !self.is_pending() && !self.steps.is_empty()
    }

    pub fn is_exploration(&self) -> bool {
        self.steps.iter().any(|step| step.instruction.is_some())
    }

    /// Each tag once, though it may be both inherited and the scenario's own.
    pub fn tag_names(&self) -> impl Iterator<Item = &str> + Clone {
        let is_first = |(index, tag): &(usize, &Tag)| {
            self.tags[..*index]
                .iter()
                .all(|other| other.name != tag.name)
        };
        self.tags
            .iter()
            .enumerate()
            .filter(is_first)
            .map(|(_, tag)| tag.name.as_str())
    }
}

impl Step {
    /// A step that no file holds.
    pub fn new(kind: StepKind, text: String) -> Self {
        Self {
            keyword: kind.keyword().into(),
            kind,
            text,
            argument: None,
            line: 0,
            from_background: false,
            instruction: None,
        }
    }

    pub fn sentence(&self) -> String {
        format!("{}{}", self.keyword, self.text)
    }

    pub fn table(&self) -> &[Vec<String>] {
        self.argument
            .as_ref()
            .map_or(&[], |argument| &argument.table)
    }

    pub fn doc_string(&self) -> Option<&DocString> {
        self.argument.as_ref()?.doc_string.as_ref()
    }
}

impl StepKind {
    pub fn word(self) -> &'static str {
        self.keyword().trim_end()
    }

    /// In English, with the space after it.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Given => "Given ",
            Self::When => "When ",
            Self::Then => "Then ",
            Self::Any => "* ",
        }
    }
}

pub fn with_label(title: &str, label: &str) -> String {
    if label.is_empty() {
        title.into()
    } else {
        format!("{title} ({})", label.trim_end_matches('/'))
    }
}

/// The story that a tag claims, if it is a story tag.
pub fn story_id(tag: &str) -> Option<&str> {
    tag.strip_prefix("@story-")
}
