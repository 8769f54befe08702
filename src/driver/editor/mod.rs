//! The editor under `serve`: opens a scenario, tries what is typed, and saves it into its feature file.

mod offers;
mod save;
mod trial;

use std::{
    collections::BTreeMap,
    path::Path,
    sync::{Arc, Mutex},
    time::Duration,
};

use serde::{Deserialize, Serialize};

use self::offers::Completion;
use super::{Config, Driver, Run, Source};
use crate::{
    explore::Trials,
    locked,
    model::{Book, Feature, Scenario, Sentence, Suite, Tag, story_id},
    problem::{Problem, Result},
    report::gherkin,
    run::{Advice, Player, Vocabulary, world::Starter},
    spec::{
        Reading,
        addition::{OpenFile, Place},
        ast::Role,
        prose,
        tree::Tree,
    },
    text::shortened,
};

/// For a step of a trial, unless the project sets its own.
const TIMEOUT: Duration = Duration::from_secs(5);
/// A longer list would not be read. Any story can still be typed.
const MOST_STORIES: usize = 500;

pub struct Editor {
    world: Starter,
    config: Config,
    /// Whoever plays steps holds this, since they may share a database.
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Of the last run that could be made.
    suite: Arc<Suite>,
    sentences: Vec<Sentence>,
    /// The file that was opened last, so that a trial reads nothing.
    edited: Option<EditedFile>,
}

struct EditedFile {
    file: OpenFile,
    /// The feature's position in `suite`.
    position: usize,
    suite: Arc<Suite>,
    trials: Trials,
}

/// What the browser sends, with every request.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Request {
    /// A feature's path under the root.
    file: String,
    /// The anchor of the scenario to vary, or empty.
    scenario: String,
    /// The anchor of the Rule to go under, or empty.
    rule: String,
    text: String,
    /// That of the file, when it was opened.
    version: String,
    pending: bool,
}

#[derive(Serialize)]
pub struct Opened {
    version: String,
    text: String,
    rule: String,
    /// Each with its anchor and title.
    rules: Vec<(String, String)>,
    /// The stories that a scenario inherits, by the anchor of its Rule. The empty anchor is for none.
    inherited: BTreeMap<String, String>,
    /// Each with its id and words.
    stories: Vec<(String, String)>,
    /// Each with the role that it has: Given, When, Then or And.
    keywords: Vec<(&'static str, &'static str)>,
    completions: Vec<Completion>,
}

impl Editor {
    /// `None` unless the runs are played here.
    pub fn new(driver: &Driver) -> Option<Self> {
        let Source::Live = driver.config.source else {
            return None;
        };
        Some(Self {
            world: Arc::clone(driver.world),
            config: driver.config.clone(),
            state: Mutex::default(),
        })
    }

    /// Makes a run while no trial is under way, and edits its suite from then on.
    pub fn between_trials(&self, run: impl FnOnce() -> Result<Run>) -> Result<Run> {
        let mut state = locked(&self.state);
        let run = run()?;
        (state.suite, state.sentences) = (Arc::clone(&run.suite), run.sentences.clone());
        Ok(run)
    }

    pub fn open(&self, request: &Request) -> Result<Opened> {
        let state = &mut *locked(&self.state);
        let edited = self.edited_file(state, &request.file)?;
        let feature = &edited.file.feature;
        let (model, keyword) = (
            edited.scenario(&request.scenario),
            edited.file.scenario_keyword(),
        );
        let rule = model
            .or(feature.scenarios.last())
            .map_or(feature.rules.len().checked_sub(1), |it| it.rule);
        let stories = edited.book().stories().iter().take(MOST_STORIES);
        let words = |cells: &[String]| shortened(&prose::plain(&cells.join(" ")), 70).into_owned();
        let opened = Opened {
            version: edited.file.version(),
            text: model.map_or_else(
                || blank(feature, keyword),
                |model| variation(feature, model),
            ),
            rule: rule
                .map(|rule| feature.rules[rule].anchor.clone())
                .unwrap_or_default(),
            rules: feature
                .rules
                .iter()
                .map(|rule| (rule.anchor.clone(), rule.title.clone()))
                .collect(),
            inherited: inherited_stories(feature),
            stories: stories
                .map(|story| (story.id.clone(), words(&story.cells)))
                .collect(),
            keywords: edited
                .file
                .step_keywords()
                .map(|(role, keyword)| (keyword, role_name(role)))
                .collect(),
            completions: offers::completions(&edited, &state.sentences),
        };
        state.edited = Some(edited);
        Ok(opened)
    }

    fn timeout(&self) -> Duration {
        self.config.timeout.unwrap_or(TIMEOUT)
    }

    /// Reads the file afresh. Only a feature of the suite can be opened, so a request names no path of its own.
    fn edited_file(&self, state: &State, path: &str) -> Result<EditedFile> {
        let suite = Arc::clone(&state.suite);
        let position = suite
            .features
            .iter()
            .position(|feature| feature.path == path)
            .ok_or_else(|| {
                Problem::new(
                    format!("the specs have no feature {}", shortened(path, 200)),
                    "Copy your text, and reload the page.",
                )
            })?;
        let name = &suite.features[position].file;
        let vocabulary = Vocabulary::new((self.world)());
        let bytes = Tree::default().read(Path::new(name))?;
        let file = OpenFile::read(
            path,
            name,
            bytes,
            Reading::Strict(&|text| vocabulary.is_known(text)),
        )?;
        let advice = Advice::nearest(state.sentences.clone());
        let player = Player {
            vocabulary,
            advice,
            timeout: Some(self.timeout()),
        };
        let trials = Trials {
            player: Arc::new(player),
        };
        Ok(EditedFile {
            file,
            position,
            suite,
            trials,
        })
    }
}

impl EditedFile {
    fn book(&self) -> &Book {
        &self.suite.books[self.suite.features[self.position].book]
    }

    fn scenario(&self, anchor: &str) -> Option<&Scenario> {
        self.file
            .feature
            .scenarios
            .iter()
            .find(|scenario| !anchor.is_empty() && scenario.anchor == anchor)
    }

    /// A variation goes below its model, unless it was moved to another Rule.
    fn place(&self, request: &Request) -> Result<Place> {
        let rule = self
            .file
            .feature
            .rules
            .iter()
            .position(|rule| rule.anchor == request.rule);
        if rule.is_none() && !request.rule.is_empty() {
            return Err(Problem::new("the file no longer has this Rule", "Choose another.").into());
        }
        let model = self
            .scenario(&request.scenario)
            .filter(|model| model.rule == rule);
        Ok(Place {
            rule,
            after: model.map(|model| model.heading_line),
        })
    }
}

fn inherited_stories(feature: &Feature) -> BTreeMap<String, String> {
    let ids = |own: &[Tag]| {
        feature
            .tags
            .iter()
            .chain(own)
            .filter_map(|tag| story_id(&tag.name))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let of_rules = feature
        .rules
        .iter()
        .map(|rule| (rule.anchor.clone(), ids(&rule.tags)));
    of_rules.chain([(String::new(), ids(&[]))]).collect()
}

fn role_name(role: Role) -> &'static str {
    match role {
        Role::Given => "Given",
        Role::When => "When",
        Role::Then => "Then",
        Role::Conjunction | Role::Any => "And",
    }
}

/// A variation is no second legend, and is pending only if it is saved as that.
fn variation(feature: &Feature, model: &Scenario) -> String {
    let tags = model
        .tags
        .iter()
        .filter(|tag| !["@legend", "@pending"].contains(&&*tag.name))
        .cloned()
        .collect();
    let copy = Scenario {
        keyword: model.keyword.clone(),
        tags,
        rule: model.rule,
        steps: model.steps.clone(),
        ..Scenario::default()
    };
    gherkin::sibling(feature, &copy, &format!("{} (a variation)", model.name)) + "\n"
}

/// It starts under the story of the file's last scenario, beside which it will stand.
fn blank(feature: &Feature, keyword: &str) -> String {
    let Some(last) = feature.scenarios.last() else {
        return format!("{keyword}: \n");
    };
    let tags = last
        .tags
        .iter()
        .filter(|tag| story_id(&tag.name).is_some())
        .take(1)
        .cloned()
        .collect();
    let blank = Scenario {
        keyword: keyword.to_owned().into(),
        tags,
        rule: last.rule,
        ..Scenario::default()
    };
    gherkin::sibling(feature, &blank, "") + "\n"
}
