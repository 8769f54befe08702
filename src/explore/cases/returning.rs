//! Brings a World back to a situation, once for each move that is tried there.

use crate::{
    explore::play::{Failure, PlayFromStart, Start, Way},
    model::{
        Step,
        exploration::{Plays, Position},
    },
    run::WorldCopy,
};

/// Replaying a way of up to this many moves is cheap enough to need no limit.
const LONGEST_SHORT_WAY: usize = 100;
const MOST_REPLAYED_IN_PROCESS: usize = 500_000;
const MOST_REPLAYED_BY_WORKERS: usize = 50_000;

pub enum WayBack {
    Copy(WorldCopy),
    Replay(Vec<Step>),
}

impl WayBack {
    pub fn to(position: Position, copy: Option<WorldCopy>, plays: &Plays) -> Self {
        match copy {
            Some(copy) => Self::Copy(copy),
            None => Self::Replay(plays.path_to(position)),
        }
    }

    pub async fn play(
        &self,
        start: &Start<'_>,
        then: impl AsyncFnOnce(&mut PlayFromStart<'_>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let way = match self {
            Self::Copy(copy) => Way::Copy(copy),
            Self::Replay(path) => Way::Steps(path),
        };
        start.play_by(way, then).await
    }

    /// A play that began with a copy knows only its own steps. This adds those that led there.
    pub fn with_whole_path(&self, mut failure: Failure, from: Position, plays: &Plays) -> Failure {
        if let Self::Copy(_) = self {
            failure.path = [plays.path_to(from), failure.path].concat();
        }
        failure
    }
}

/// How much may be replayed on long ways. Without it, time would grow with the square of the depth.
pub struct ReplayBudget {
    most: usize,
    spent: usize,
}

impl ReplayBudget {
    pub fn of(start: &Start) -> Self {
        let most = if start.player.vocabulary.backend().is_in_process() {
            MOST_REPLAYED_IN_PROCESS
        } else {
            MOST_REPLAYED_BY_WORKERS
        };
        Self { most, spent: 0 }
    }

    /// Pays for going back once. If that is too much, it gives the limit in words.
    pub fn spend_on(&mut self, way: &WayBack) -> Result<(), String> {
        let WayBack::Replay(path) = way else {
            return Ok(());
        };
        if path.len() <= LONGEST_SHORT_WAY {
            return Ok(());
        }
        self.spent += path.len();
        if self.spent > self.most {
            return Err(format!("{} replayed moves", self.most));
        }
        Ok(())
    }
}
