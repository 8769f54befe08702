//! Live steps for a team's own suite: its workers, and what they add to a run.

mod agreement;
mod exploring;
mod kept;
mod sources;

use std::sync::{Arc, Mutex};

pub use self::{kept::KeptRun, sources::Sources};
use super::{Config, Driver, Source};
use crate::{
    import::{self, Encoding, RawAttachment},
    locked,
    model::StepResult,
    problem::{Problem, Result},
    run::{
        Cancel, Vocabulary,
        worker::{self, Attachment, Options, Project, Workers},
    },
};

/// The workers for the project's code as it now is. Clones share them.
#[derive(Clone, Default)]
pub struct TeamWorkers(Arc<Mutex<Option<Arc<Workers>>>>);

impl TeamWorkers {
    /// Starts the workers, unless they have been started since they were last retired.
    pub fn vocabulary(&self, config: &Config, cancel: &Cancel) -> Result<Vocabulary> {
        let mut current = locked(&self.0);
        let workers = match current.take() {
            Some(workers) => workers,
            None => Arc::new(start(config, cancel)?),
        };
        *current = Some(Arc::clone(&workers));
        Ok(Vocabulary::new(workers))
    }

    /// Ends their processes, and fails if a closing hook does. A later play starts them again.
    pub fn stop(&self) -> Result {
        let Some(workers) = locked(&self.0).clone() else {
            return Ok(());
        };
        match workers.stop().pop() {
            Some(failure) => {
                let cause = "a hook after the whole run fails in a worker";
                Err(Problem::new(cause, failure.message).into())
            }
            None => Ok(()),
        }
    }

    /// Ends them for good, so that the next ones load the project's code afresh.
    pub fn retire(&self) -> Result {
        let stopped = self.stop();
        *locked(&self.0) = None;
        stopped
    }
}

fn start(config: &Config, cancel: &Cancel) -> Result<Workers> {
    let Some(settings) = &config.workers else {
        return Err(unnamed_runner().into());
    };
    let project = Project {
        runner: settings.runner,
        folder: &settings.folder,
        features: &config.features,
        command: settings.command.as_deref().unwrap_or_default(),
        hints: settings.hints.as_deref(),
    };
    let options = Options {
        count: settings.count,
        timeout: config.timeout,
        draw,
    };
    Workers::start(&project, &options, cancel)
}

/// A worker's attachments are drawn as those of the runner's own results are.
fn draw(attachment: &Attachment, result: &mut StepResult) {
    let raw = RawAttachment {
        media_type: Some(&attachment.media_type),
        name: attachment.name.as_deref(),
        body: Some(&attachment.body),
        encoding: if attachment.base64 {
            Encoding::Base64
        } else {
            Encoding::Plain
        },
        url: None,
        line: 0,
    };
    import::draw_at_once(raw, result);
}

impl Config {
    /// The reason, if the suite is another runner's and no worker can play its steps.
    pub fn why_no_live_steps(&self) -> Option<Problem> {
        match (&self.workers, &self.source) {
            (Some(settings), _) => worker::why_no_live_steps(settings.runner),
            (None, Source::Live | Source::SpecsOnly) => None,
            (None, _) => Some(unnamed_runner()),
        }
    }
}

fn unnamed_runner() -> Problem {
    Problem::new(
        "this suite has no live steps, because another program plays it",
        "Rulebook has live steps only for cucumber-js, behave and Cucumber-JVM. If it is one of \
         those, name it as `runner` in rulebook.toml.",
    )
}

impl Driver<'_> {
    /// The steps of the team's runner, if the settings name one, or else the program's own.
    pub(super) fn live_steps(&self) -> Result<Vocabulary> {
        match self.config.workers {
            Some(_) => self.workers.vocabulary(self.config, &self.cancel),
            None => Ok(self.start_world()),
        }
    }
}
