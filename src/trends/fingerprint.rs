//! Tells whether some results are those of a run that the log already has.

use std::time::{Duration, SystemTime};

use xxhash_rust::xxh3::Xxh3;

use super::Heading;
use crate::model::{Feature, Scenario, Status};

/// What tells one run's results from another's.
pub struct Fingerprint {
    pub id: String,
    /// When they were made, in milliseconds since 1970.
    pub time: u64,
    pub novelty: Novelty,
}

/// What it means if a logged run has the same id.
#[derive(Clone, Copy, PartialEq)]
pub enum Novelty {
    /// Nothing, since these results have only just been made.
    Fresh,
    /// It is the same run. The id covers times, which no two runs share.
    Timed,
    /// It may be another run that went the same way, since the results hold no times.
    Untimed,
}

/// Makes a fingerprint from each attempt at each scenario.
#[derive(Default)]
pub struct Hasher {
    hash: Xxh3,
    first_start: Option<Duration>,
    has_durations: bool,
}

impl Hasher {
    pub fn add(&mut self, feature: &Feature, scenario: &Scenario, status: Status) {
        for text in [&feature.path, &scenario.title, status.word()] {
            self.hash.update(text.as_bytes());
            self.hash.update(b"\n");
        }
    }

    /// Adds the times of the last attempt that was added. `started` is the time since 1970.
    pub fn add_times(&mut self, started: Option<Duration>, duration: Duration) {
        if let Some(started) = started {
            self.hash.update(&started.as_nanos().to_le_bytes());
            self.first_start = Some(self.first_start.unwrap_or(started).min(started));
        }
        if !duration.is_zero() {
            self.hash.update(&duration.as_nanos().to_le_bytes());
            self.has_durations = true;
        }
    }

    /// `written` is the time of the results' files. `is_fresh` says that this command ran the suite.
    pub fn finish(self, written: Option<SystemTime>, is_fresh: bool) -> Fingerprint {
        let novelty = match self.first_start {
            Some(_) => Novelty::Timed,
            None if is_fresh => Novelty::Fresh,
            None if self.has_durations => Novelty::Timed,
            None => Novelty::Untimed,
        };
        let written = written.unwrap_or_else(SystemTime::now);
        let written = written.duration_since(SystemTime::UNIX_EPOCH);
        let time = self.first_start.unwrap_or(written.unwrap_or_default());
        Fingerprint {
            id: format!("{:016x}", self.hash.digest()),
            time: time.as_millis().try_into().unwrap_or(u64::MAX),
            novelty,
        }
    }
}

impl Fingerprint {
    /// The position among `logged` of the run that these results are of. `commit` is today's.
    pub(super) fn position_among(&self, logged: &[&Heading], commit: &str) -> Option<usize> {
        for (position, run) in logged.iter().enumerate().rev() {
            let is_same = match self.novelty {
                Novelty::Fresh => false,
                Novelty::Timed => true,
                // Either it is the very same file, or nothing at all has happened since.
                Novelty::Untimed => {
                    run.time == self.time || (position + 1 == logged.len() && run.commit == commit)
                }
            };
            if is_same && run.id == self.id {
                return Some(position);
            }
        }
        None
    }
}
