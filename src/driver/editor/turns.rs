//! Lets the editor's requests, the runs and exploring take turns, with requests before exploring.

use std::{
    sync::{Mutex, MutexGuard},
    thread,
    time::{Duration, Instant},
};

use crate::{
    locked,
    problem::{Problem, Result},
    run::Cancel,
};

/// The editor counts as unused once it has made no request for this long.
const QUIET_TIME: Duration = Duration::from_secs(2);
const TICK: Duration = Duration::from_millis(10);

#[derive(Default)]
pub struct Turns<T> {
    shared: Mutex<T>,
    requests: Mutex<Requests>,
}

#[derive(Default)]
struct Requests {
    waiting: usize,
    last_began: Option<Instant>,
}

impl<T: Send> Turns<T> {
    pub fn for_a_run(&self) -> MutexGuard<'_, T> {
        locked(&self.shared)
    }

    /// Work that is being done [`Self::while_unused`] makes way.
    pub fn for_a_request(&self) -> MutexGuard<'_, T> {
        locked(&self.requests).waiting += 1;
        let shared = locked(&self.shared);

        let mut requests = locked(&self.requests);
        requests.waiting -= 1;
        requests.last_began = Some(Instant::now());
        shared
    }

    /// Begins the work again until it has been done with no request in between.
    pub fn while_unused(&self, stop: &Cancel, work: impl Fn(Cancel) -> Result) -> Result {
        while !stop.is_requested() {
            if self.is_in_use() {
                thread::sleep(TICK);
            } else if let Some(result) = self.until_interrupted(stop, &work) {
                return result;
            }
        }
        Err(Problem::new("the run was cancelled", "Run it again.").into())
    }

    fn is_in_use(&self) -> bool {
        let requests = locked(&self.requests);
        let since_last = requests.last_began.map(|began| began.elapsed());
        requests.waiting > 0 || since_last.is_some_and(|time| time < QUIET_TIME)
    }

    /// Gives `None` if the work was cancelled.
    fn until_interrupted(&self, stop: &Cancel, work: impl Fn(Cancel) -> Result) -> Option<Result> {
        let _turn = locked(&self.shared);
        let cancel = Cancel::default();
        thread::scope(|scope| {
            scope.spawn(|| {
                while !cancel.is_requested() && !stop.is_requested() && !self.is_in_use() {
                    thread::sleep(TICK);
                }
                cancel.request();
            });
            let result = work(cancel.clone());
            let is_whole = !cancel.is_requested();
            // This ends the thread that watches.
            cancel.request();
            is_whole.then_some(result)
        })
    }
}
