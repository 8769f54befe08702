//! A resolved [`Config`] goes in, and a [`Run`] comes out. Nothing here prints.

mod books;
mod config;
mod config_file;
mod drafts;
pub mod editor;
mod foreign;
#[cfg(test)]
mod fuzz;
mod history;
mod imported;
mod live;
mod parts;
mod receiver;
pub mod review;
mod run;
mod specs;
mod system;
#[cfg(test)]
mod tests;
mod unplayed;

use std::{path::Path, sync::Arc};

pub use config::{Address, Config, Paths, Settings, Timeout};
pub use run::Run;
pub use system::System;

use crate::{
    explore::Memory, problem::Problem, report::html::History, run::Cancel, spec::tree::Embedded,
};

pub struct Driver<'a> {
    pub system: &'a Arc<dyn System>,
    /// The specs that ship inside the program.
    pub embedded: &'a Embedded,
    pub config: &'a Config,
    pub on_event: &'a (dyn Fn(Event) + Sync),
    /// Told of each scenario as soon as it fails, on the thread that played it.
    pub on_failure: Option<fn(&Problem)>,
    pub cancel: Cancel,
    /// Keeps explorations from one run to the next.
    pub explored: Option<&'a Arc<Memory>>,
    /// The past of the approved pages, if the site is to show it.
    pub history: Option<&'a Arc<History>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Only this may fall back to the embedded specs.
    Build,
    Serve,
    /// The run is to be checked or approved, so results that say nothing of the specs are refused.
    Judge,
}

/// What is worth telling before a run is over.
pub enum Event<'a> {
    WaitingFor(&'a Path),
    /// There are no specs at this path, so the embedded ones are used.
    UsingEmbedded(&'a Path),
    Warnings(&'a [Problem]),
    Progress {
        done: usize,
        total: usize,
    },
    AllPlayed,
}
