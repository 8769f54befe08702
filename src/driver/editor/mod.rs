//! The editor under `serve`: it opens a part of a feature file, tries what is typed, tells what a
//! save would change, saves it, and takes it back.

mod completions;
mod consequences;
mod disk;
mod finishing;
mod offers;
mod open;
mod preview;
mod proposal;
mod remarks;
mod request;
mod save;
mod soundness;
mod trial;
mod turns;

use std::{collections::HashSet, path::Path, sync::Arc, time::Duration};

pub use self::request::Request;
use self::{save::SavedChanges, turns::Turns};
use super::{Config, Driver, Run, Source, TeamWorkers, live::make_playable};
use crate::{
    explore::{Guidance, Trials},
    model::{Book, Feature, Sentence, Suite},
    problem::{Problem, Result},
    run::{Advice, Cancel, Player, Vocabulary, world::Starter},
    spec::{
        Reading,
        editing::{OpenFile, Reader},
        tree::Tree,
    },
    store::resolved,
    text::{content_hash, shortened},
};

/// How long a step of a trial may take, unless the project sets its own timeout.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);
const PENDING: &str = "@pending";

pub struct Editor {
    world: Starter,
    workers: TeamWorkers,
    config: Config,
    /// Whoever plays steps holds this, since runs and trials may share a database.
    state: Turns<State>,
}

#[derive(Default)]
struct State {
    /// The suite and the sentences of the last run that could be made.
    suite: Arc<Suite>,
    sentences: Vec<Sentence>,
    /// The path and the title of each scenario that failed in that run.
    failing: HashSet<(String, String)>,
    /// The file that was opened last is kept, so that a trial reads nothing from disk.
    edited: Option<EditedFile>,
    saved: SavedChanges,
}

/// A feature file that is open in the editor, with what it takes to play a scenario in it.
struct EditedFile {
    file: OpenFile,
    /// The feature's position in `suite`.
    position: usize,
    suite: Arc<Suite>,
    trials: Arc<Trials>,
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
            state: Turns::default(),
        })
    }

    /// Tells this project from another that is served on the same port at another time.
    pub fn project_id(&self) -> String {
        let root = resolved(&self.config.features);
        content_hash(root.as_os_str().as_encoded_bytes())
    }

    /// Makes a run while no trial is under way, and edits its suite from then on.
    pub fn between_trials(&self, run: impl FnOnce() -> Result<Run>) -> Result<Run> {
        let mut state = self.state.for_a_run();
        // The file may have changed, and the run may replace the workers that it holds.
        state.edited = None;

        let run = run()?;
        state.suite = Arc::clone(&run.suite);
        state.sentences = run.sentences.clone();
        state.failing.clear();
        for (id, _) in run.results.failures() {
            let path = run.suite.features[id.feature].path.clone();
            let title = run.suite.scenario(id).title.clone();
            state.failing.insert((path, title));
        }
        Ok(run)
    }

    /// Does long work while nobody uses the editor. A request cancels it, and it is begun again
    /// later, unless `stop` has been requested by then.
    pub fn while_unused(&self, stop: &Cancel, work: impl Fn(Cancel) -> Result) -> Result {
        self.state.while_unused(stop, work)
    }

    /// Reads the request's file afresh.
    fn read_file(&self, state: &State, request: &Request) -> Result<EditedFile> {
        let Some(position) = request.feature_in(&state.suite) else {
            let cause = format!(
                "the specs have no feature {}",
                shortened(&request.file, 200)
            );
            let help = "It may have been renamed or deleted.";
            return Err(Problem::new(cause, help).into());
        };

        let vocabulary = self.vocabulary()?;
        let feature = &state.suite.features[position];
        let bytes = Tree::default().read(Path::new(&feature.file))?;
        let is_known = |text: &str| vocabulary.is_known(text);
        let file = OpenFile::read(&feature.path, &feature.file, bytes, self.reader(&is_known))?;

        let mut settings = self.config.guidance.clone();
        if vocabulary.backend().explores() {
            settings.explore = None;
        } else {
            // A button plays nothing until it is clicked, so it needs no leave from the settings.
            settings.explore.get_or_insert_default();
        }
        let guidance = Guidance::new(settings, &state.suite, &vocabulary);
        Ok(EditedFile {
            file,
            position,
            suite: Arc::clone(&state.suite),
            trials: Trials::new(self.player(state, vocabulary), guidance),
        })
    }

    fn vocabulary(&self) -> Result<Vocabulary> {
        match self.config.workers {
            Some(_) => self.workers.vocabulary(&self.config, &Cancel::default()),
            None => Ok(Vocabulary::new((self.world)())),
        }
    }

    fn player(&self, state: &State, vocabulary: Vocabulary) -> Player {
        Player {
            vocabulary,
            advice: Advice::nearest(state.sentences.clone()),
            timeout: Some(self.config.timeout.unwrap_or(DEFAULT_TIMEOUT)),
        }
    }

    /// Files are read as a run reads them, and so a team's as its own runner does.
    fn reader<'a>(&'a self, is_known: &'a (dyn Fn(&str) -> bool + Sync)) -> Reader<'a> {
        let reading = match self.config.source {
            Source::Live => Reading::Strict(is_known),
            _ => Reading::Official,
        };
        Reader {
            reading,
            selection: &self.config.selection,
        }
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

    fn vocabulary(&self) -> &Vocabulary {
        self.trials.vocabulary()
    }

    /// A suite of this feature alone. A pending scenario is played too, so that its author sees
    /// where it stops.
    fn playable(&self, mut feature: Feature) -> Arc<Suite> {
        for scenario in &mut feature.scenarios {
            let mut tags = scenario.tags.to_vec();
            tags.retain(|tag| tag.name != PENDING);
            scenario.tags = tags.into();
        }

        let mut suite = Suite {
            features: vec![feature],
            ..Suite::default()
        };
        make_playable(&mut suite, self.vocabulary());
        Arc::new(suite)
    }
}
