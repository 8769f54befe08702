//! Tells whether a rerun really came after the attempt that it is to repeat.

use std::time::{Duration, SystemTime};

use crate::import::reading::{Attempt, Run};

/// Files that were copied or downloaded together may differ this much in their times, in any order.
const COPYING_TIME: Duration = Duration::from_secs(60);

/// What is known of when an attempt was made.
#[derive(Clone, Copy, Default)]
pub struct Moment {
    started: Option<Duration>,
    file_modified: Option<SystemTime>,
}

impl Moment {
    pub fn of(attempt: &Attempt, runs: &[Run]) -> Self {
        Self {
            started: attempt.started,
            file_modified: runs[attempt.run].file_modified,
        }
    }

    pub fn earliest(self, other: Self) -> Self {
        Self {
            started: lesser(self.started, other.started),
            file_modified: lesser(self.file_modified, other.file_modified),
        }
    }

    /// Whether `rerun` was made before this moment, and so is left over from another run.
    pub fn outdates(self, rerun: &Attempt, runs: &[Run]) -> bool {
        if let (Some(own_start), Some(rerun_start)) = (self.started, rerun.started) {
            return rerun_start < own_start;
        }

        // A file's time is reason enough to doubt a pass, but not to overlook a failure.
        match (self.file_modified, runs[rerun.run].file_modified) {
            (Some(own_time), Some(rerun_time)) if !rerun.fails() => {
                own_time.duration_since(rerun_time).unwrap_or_default() > COPYING_TIME
            }
            _ => false,
        }
    }
}

fn lesser<T: Ord>(one: Option<T>, other: Option<T>) -> Option<T> {
    one.into_iter().chain(other).min()
}
