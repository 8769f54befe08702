//! The specs as the books see them: Outlines expanded, Backgrounds folded in, pages named.

use std::{borrow::Cow, ops::Range, sync::Arc};

use foldhash::HashSet;

use crate::problem::Problem;

/// How many scenarios one HTML page holds. A feature is also written, and its outcomes freed, in
/// parts of this size.
const PART_SIZE: usize = 100;

/// All the specs of one run.
#[derive(Debug, Default)]
pub struct Suite {
    pub books: Vec<Book>,
    pub features: Vec<Feature>,
    /// The file name and the bytes of each image that the prose uses.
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

/// A folder of features, with the title, the prose and the stories of its `README.md`.
#[derive(Clone, Debug, Default)]
pub struct Book {
    /// The folder of its pages, with a final `/` unless it is the root.
    pub folder: String,
    /// The [label](Feature::label) that its features share.
    pub label: String,
    /// Its `README.md` as errors name it. This is empty if it has none.
    pub file: String,
    pub title: String,
    /// Prose before and after the catalogue, as safe Markdown.
    pub opening: String,
    pub closing: String,
    pub catalogue: Option<Catalogue>,
    /// The positions of its features in the suite.
    pub features: Vec<usize>,
}

/// The table of stories in a book's `README.md`.
#[derive(Clone, Debug, Default)]
pub struct Catalogue {
    pub heading: String,
    /// The headings of the columns other than `Story`.
    pub columns: Vec<String>,
    pub stories: Vec<Story>,
}

/// One row of a catalogue.
#[derive(Clone, Debug)]
pub struct Story {
    pub id: String,
    /// The anchor that GitHub makes from the heading "Story ID".
    pub anchor: String,
    /// One cell of safe inline Markdown for each of the catalogue's columns.
    pub cells: Vec<String>,
    pub line: usize,
}

/// One feature file, which becomes one Markdown page.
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
    /// The position of its book in the suite.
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
    /// This is set if the file is on disk, and an imported run has nothing of it.
    pub absence: Option<Absence>,
}

/// How a feature file is missing from an imported run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Absence {
    /// The file can be read, and none of its scenarios ran.
    Whole,
    /// The file cannot be read in full either, so its approved page stays as it is.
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

/// A scenario as it is played: a written one, or one row of an Outline.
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
    /// The position of its Rule in the feature.
    pub rule: Option<usize>,
    /// The line of its heading, or of its row in an Outline.
    pub line: usize,
    pub heading_line: usize,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tag {
    /// The name includes its `@`.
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

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    /// The keyword includes the space after it, in the languages that have one.
    pub keyword: Cow<'static, str>,
    pub kind: StepKind,
    pub text: String,
    /// The scenarios under a Background or an Outline share it.
    pub argument: Option<Arc<Argument>>,
    pub line: usize,
    pub from_background: bool,
    /// This is set if Rulebook plays this step itself, as an exploration.
    pub instruction: Option<Box<Instruction>>,
}

/// What an exploring step asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instruction {
    /// Every move in every situation, up to this many moves from the start.
    Cases { depth: Option<usize> },
    /// This many random walks, each of at most `length` Whens.
    Walks { count: usize, length: usize },
    /// Walks with the moves and facts of the written scenarios, of one Rule or else of the feature.
    Learn {
        walks: usize,
        length: usize,
        rule: Option<usize>,
    },
}

/// A step's table, its doc string, or both.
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
    /// Where it is defined. The file is empty and the line is 0 if they are not known.
    pub file: String,
    pub line: usize,
    /// How many steps of scenarios it matches, if that is known.
    pub uses: Option<usize>,
}

/// The position of a feature in its suite, and of a scenario in that feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ScenarioId {
    pub feature: usize,
    pub scenario: usize,
}

/// The position of a feature in its suite, and of a [part](Feature::part) in that feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PartId {
    pub feature: usize,
    pub part: usize,
}

impl ScenarioId {
    /// The part that holds this scenario.
    pub fn part(self) -> PartId {
        PartId {
            feature: self.feature,
            part: Feature::part_of(self.scenario),
        }
    }

    /// The ids of a feature that has `count` scenarios.
    pub fn all_of(feature: usize, count: usize) -> impl Iterator<Item = Self> {
        (0..count).map(move |scenario| Self { feature, scenario })
    }
}

impl Suite {
    pub fn scenario(&self, id: ScenarioId) -> &Scenario {
        &self.features[id.feature].scenarios[id.scenario]
    }

    pub fn scenarios(&self) -> impl Iterator<Item = (ScenarioId, &Scenario)> {
        self.features
            .iter()
            .enumerate()
            .flat_map(|(index, feature)| ScenarioId::all_of(index, feature.scenarios.len()))
            .map(|id| (id, self.scenario(id)))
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

    /// Records that a scenario did not run, unless it is pending and so was never going to.
    pub fn note_without_result(&mut self, id: ScenarioId) {
        let scenario = self.scenario(id);
        if scenario.is_pending() {
            return;
        }
        let cause = format!("\"{}\" did not run", self.title_with_label(id));
        let help =
            "The run must be whole: leave out the filter, or add the results that are missing.";
        let problem = Problem::new(cause, help).at(&self.features[id.feature].file, scenario.line);
        self.without_result.push(problem);
    }

    /// The sentence that tells a reader how far the examples can be relied on.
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
        match &self.catalogue {
            Some(catalogue) => &catalogue.stories,
            None => &[],
        }
    }
}

impl Feature {
    pub fn markdown_page(&self) -> String {
        format!("{}.md", self.page)
    }

    /// A feature with no scenarios still has one part.
    pub fn part_count(&self) -> usize {
        self.scenarios.len().div_ceil(PART_SIZE).max(1)
    }

    /// The positions of the scenarios in a part.
    pub fn part(&self, part: usize) -> Range<usize> {
        let start = part * PART_SIZE;
        let end = self.scenarios.len().min(start + PART_SIZE);
        start..end
    }

    pub fn scenarios_of_part(&self, part: usize) -> &[Scenario] {
        &self.scenarios[self.part(part)]
    }

    pub fn part_of(scenario: usize) -> usize {
        scenario / PART_SIZE
    }

    /// The Rules whose headings stand just before the scenario at this position. One past the last
    /// scenario gives those at the end of the file.
    pub fn rules_before(&self, scenario: usize) -> &[Rule] {
        let start = match scenario.checked_sub(1) {
            Some(previous) => self.scenarios[previous].rules_above(),
            None => 0,
        };
        let end = match self.scenarios.get(scenario) {
            Some(scenario) => scenario.rules_above(),
            None => self.rules.len(),
        };
        &self.rules[start..end]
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

    /// What its last step asks for, if that explores.
    pub fn last_instruction(&self) -> Option<Instruction> {
        self.steps.last()?.instruction.as_deref().copied()
    }

    /// Whether it is an exploration that `[explore]` asks for, which no file holds.
    pub fn is_learnt(&self) -> bool {
        matches!(self.last_instruction(), Some(Instruction::Learn { .. }))
    }

    /// The Rule that it is about. A learnt exploration stands at the end, and not under that Rule.
    pub fn explored_rule(&self) -> Option<usize> {
        match self.last_instruction() {
            Some(Instruction::Learn { rule, .. }) => rule,
            _ => self.rule,
        }
    }

    /// The name of each tag once, though it may be both inherited and the scenario's own.
    pub fn tag_names(&self) -> impl Iterator<Item = &str> + Clone {
        let mut seen = HashSet::default();
        let names = self.tags.iter().map(|tag| tag.name.as_str());
        names.filter(move |name| seen.insert(*name))
    }

    /// How many Rules have their heading above this scenario.
    fn rules_above(&self) -> usize {
        match self.rule {
            Some(rule) => rule + 1,
            None => 0,
        }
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

    /// The same step, without its place in a file and its own keyword.
    pub fn bare(&self) -> Self {
        Self {
            argument: self.argument.clone(),
            ..Self::new(self.kind, self.text.clone())
        }
    }

    pub fn sentence(&self) -> String {
        format!("{}{}", self.keyword, self.text)
    }

    pub fn table(&self) -> &[Vec<String>] {
        match &self.argument {
            Some(argument) => &argument.table,
            None => &[],
        }
    }

    pub fn doc_string(&self) -> Option<&DocString> {
        self.argument.as_ref()?.doc_string.as_ref()
    }
}

impl Sentence {
    pub fn is_unused(&self) -> bool {
        self.uses == Some(0)
    }

    /// `file:line`, or as much of it as is known.
    pub fn place(&self) -> String {
        if self.file.is_empty() || self.line == 0 {
            self.file.clone()
        } else {
            format!("{}:{}", self.file, self.line)
        }
    }
}

impl StepKind {
    pub fn word(self) -> &'static str {
        self.keyword().trim_end()
    }

    /// The English keyword, with the space after it.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Given => "Given ",
            Self::When => "When ",
            Self::Then => "Then ",
            Self::Any => "* ",
        }
    }
}

/// The title, followed by the label in brackets if there is one.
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
