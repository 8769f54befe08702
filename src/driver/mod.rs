//! A resolved [`Config`] goes in, and a [`Run`] and the gate's decision on it come out.
//!
//! Nothing here prints.

mod approving;
mod books;
mod checkout;
mod config;
mod diff;
mod drafts;
pub mod editor;
mod exploring;
mod face;
mod foreign;
#[cfg(test)]
mod fuzz;
mod gate;
mod history;
mod imported;
mod live;
mod out_folder;
mod parts;
mod receiver;
mod result_age;
pub mod review;
mod run;
mod run_log;
mod running;
mod specs;
mod suite_plan;
mod survey;
mod team;
mod team_suite;
#[cfg(test)]
mod tests;
mod unplayed;
mod usage;

use std::{path::Path, sync::Arc};

pub use approving::Approvable;
pub use config::{Address, Config, Flags, Paths, Settings, Source, Timeout};
pub use gate::{Decision, Explanation};
pub use run::Run;
pub use survey::{Survey, Unshown};
pub use team::{KeptRun, Sources, TeamWorkers};
pub use usage::StepUsage;

use crate::{
    explore::Memory,
    problem::Problem,
    report::html::History,
    run::{Cancel, Vocabulary, world::Starter},
    spec::tree::Embedded,
};

pub struct Driver<'a> {
    /// Starts the backend of the program's own World.
    pub world: &'a Starter,
    /// They play live steps in the World's place, if the settings name a runner.
    pub workers: &'a TeamWorkers,
    /// The specs that ship inside the program.
    pub embedded: &'a Embedded,
    pub config: &'a Config,
    pub on_event: &'a (dyn Fn(Event) + Sync),
    /// Told of each scenario as soon as it fails, on the thread that played it.
    pub on_failure: Option<fn(&Problem)>,
    pub cancel: Cancel,
    /// Keeps explorations from one run to the next.
    pub explored: Option<&'a Arc<Memory>>,
    /// Keeps a team's results from one run to the next, so that its suite is not run again.
    pub kept: Option<&'a KeptRun>,
    /// The past of the approved pages, if the site is to show it.
    pub history: Option<&'a Arc<History>>,
}

/// What a run is made for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Only this may fall back to the embedded specs.
    Build,
    Serve,
    /// The run is to be compared or approved, so results that say nothing of the specs are refused.
    Judge,
    /// As `Judge`, for the gate itself.
    Check,
}

impl Purpose {
    fn judges(self) -> bool {
        matches!(self, Self::Judge | Self::Check)
    }

    fn is_logged(self) -> bool {
        matches!(self, Self::Build | Self::Check)
    }
}

/// What is worth telling before a run is over.
pub enum Event<'a> {
    WaitingFor(&'a Path),
    /// There are no specs at this path, so the embedded ones are used.
    UsingEmbedded(&'a Path),
    Warnings(&'a [Problem]),
    /// A sentence about this run that belongs in none of its reports.
    Note(&'a str),
    /// The team's suite has been started with this command.
    SuiteStarted(&'a str),
    /// Whole lines that the team's suite has printed.
    SuiteOutput(&'a str),
    /// It takes the place of `Progress` for a suite whose scenarios cannot be counted.
    SuiteStillRunning,
    Progress {
        done: usize,
        total: usize,
    },
    /// It takes the place of `Progress` while the walks of `[explore]` are taken.
    Walked {
        done: usize,
        total: usize,
    },
    AllPlayed,
}

impl Driver<'_> {
    fn start_world(&self) -> Vocabulary {
        Vocabulary::new((self.world)())
    }

    fn warn(&self, warnings: &[Problem]) {
        (self.on_event)(Event::Warnings(warnings));
    }
}
