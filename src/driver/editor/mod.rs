//! The editor under `serve`: it opens a scenario, tries what is typed, and saves it into its file.

mod completions;
mod offers;
mod open;
mod save;
mod trial;

use std::{
    path::Path,
    sync::{Arc, Mutex},
    time::Duration,
};

use serde::Deserialize;

use super::{Config, Driver, Run, Source, TeamWorkers, live::make_playable};
use crate::{
    explore::{Guidance, Trials},
    locked,
    model::{Book, Feature, Scenario, Sentence, Suite},
    problem::{Findings, Problem, Result},
    run::{Advice, Cancel, Player, Vocabulary, world::Starter},
    spec::{
        Reading,
        addition::{OpenFile, Place},
        ast::Block,
        tree::Tree,
    },
    text::shortened,
};

/// How long a step of a trial may take, unless the project sets its own timeout.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);
const MOST_OUTLINE_ROWS_PLAYED: usize = 50;
const PENDING: &str = "@pending";

pub struct Editor {
    world: Starter,
    workers: TeamWorkers,
    config: Config,
    /// Whoever plays steps holds this lock, since runs and trials may share a database.
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The suite and the sentences of the last run that could be made.
    suite: Arc<Suite>,
    sentences: Vec<Sentence>,
    /// The file that was opened last is kept, so that a trial reads nothing from disk.
    edited: Option<EditedFile>,
}

/// A feature file that is open in the editor, with what it takes to play a scenario in it.
struct EditedFile {
    file: OpenFile,
    /// The feature's position in `suite`.
    position: usize,
    suite: Arc<Suite>,
    trials: Arc<Trials>,
}

/// What the browser sends with every request.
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
    /// The version that the file had when it was opened.
    version: String,
    /// Whether a scenario that fails may be saved as pending.
    pending: bool,
}

impl Editor {
    /// There is an editor only where Rulebook can play the steps, itself or through a worker.
    pub fn new(driver: &Driver) -> Option<Self> {
        if matches!(driver.config.source, Source::SpecsOnly)
            || driver.config.why_no_live_steps().is_some()
        {
            return None;
        }
        Some(Self {
            world: Arc::clone(driver.world),
            workers: driver.workers.clone(),
            config: driver.config.clone(),
            state: Mutex::default(),
        })
    }

    /// Makes a run while no trial is under way, and edits its suite from then on.
    pub fn between_trials(&self, run: impl FnOnce() -> Result<Run>) -> Result<Run> {
        let mut state = locked(&self.state);
        if self.config.workers.is_some() {
            // The run replaces the workers, so the open file must let go of the old ones.
            state.edited = None;
        }
        let run = run()?;
        state.suite = Arc::clone(&run.suite);
        state.sentences = run.sentences.clone();
        Ok(run)
    }

    fn timeout(&self) -> Duration {
        self.config.timeout.unwrap_or(DEFAULT_TIMEOUT)
    }

    /// Reads a feature's file afresh.
    ///
    /// `path` is only looked up in the suite, so a request cannot name any other file.
    fn read_file(&self, state: &State, path: &str) -> Result<EditedFile> {
        let features = &state.suite.features;
        let Some(position) = features.iter().position(|feature| feature.path == path) else {
            let cause = format!("the specs have no feature {}", shortened(path, 200));
            return Err(Problem::new(cause, "Copy your text, and reload the page.").into());
        };

        let vocabulary = match self.config.workers {
            Some(_) => self.workers.vocabulary(&self.config, &Cancel::default())?,
            None => Vocabulary::new((self.world)()),
        };
        let name = &features[position].file;
        let bytes = Tree::default().read(Path::new(name))?;
        let reading = Reading::Strict(&|text| vocabulary.is_known(text));
        let file = OpenFile::read(path, name, bytes, reading)?;

        let mut settings = self.config.guidance.clone();
        if vocabulary.backend().explores() {
            settings.explore = None;
        } else {
            // A button plays nothing until it is clicked, so it needs no leave from the settings.
            settings.explore.get_or_insert_default();
        }
        let guidance = Guidance::new(settings, &state.suite, &vocabulary);
        let player = Player {
            vocabulary,
            advice: Advice::nearest(state.sentences.clone()),
            timeout: Some(self.timeout()),
        };
        Ok(EditedFile {
            file,
            position,
            suite: Arc::clone(&state.suite),
            trials: Trials::new(player, guidance),
        })
    }
}

impl EditedFile {
    /// The feature as the last run had it, which knows its page and its book.
    fn feature_in_suite(&self) -> &Feature {
        &self.suite.features[self.position]
    }

    fn book(&self) -> &Book {
        &self.suite.books[self.feature_in_suite().book]
    }

    fn scenario(&self, anchor: &str) -> Option<&Scenario> {
        if anchor.is_empty() {
            return None;
        }
        let scenarios = &self.file.feature.scenarios;
        scenarios.iter().find(|scenario| scenario.anchor == anchor)
    }

    /// A variation goes below its model, unless it was moved to another Rule.
    fn place(&self, request: &Request) -> Result<Place> {
        let rules = &self.file.feature.rules;
        let rule = rules.iter().position(|rule| rule.anchor == request.rule);
        if rule.is_none() && !request.rule.is_empty() {
            return Err(Problem::new("the file no longer has this Rule", "Choose another.").into());
        }

        let after = match self.scenario(&request.scenario) {
            Some(model) if model.rule == rule => Some(model.heading_line),
            _ => None,
        };
        Ok(Place { rule, after })
    }

    fn parse(&self, text: &str, findings: &mut Findings) -> Option<Block> {
        let vocabulary = self.trials.vocabulary();
        let reading = Reading::Strict(&|text| vocabulary.is_known(text));
        self.file.parse(text, reading, findings)
    }

    /// A suite of the typed scenario alone, under the Backgrounds of its place.
    fn suite_with_only(&self, block: Block, place: Place) -> Arc<Suite> {
        let mut feature = self.file.with_only(block, place);
        feature.scenarios.truncate(MOST_OUTLINE_ROWS_PLAYED);

        // A pending scenario is played too, so that its author sees where it stops.
        for scenario in &mut feature.scenarios {
            let mut tags = scenario.tags.to_vec();
            tags.retain(|tag| tag.name != PENDING);
            scenario.tags = tags.into();
        }

        let mut suite = Suite {
            features: vec![feature],
            ..Suite::default()
        };
        make_playable(&mut suite, self.trials.vocabulary());
        Arc::new(suite)
    }
}
