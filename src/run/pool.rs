//! Spreads scenarios over threads, and replaces a thread that a step blocks past the timeout.

use std::{
    collections::VecDeque,
    io,
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering},
        mpsc,
    },
    task::Poll,
    thread,
    time::{Duration, Instant},
};

use futures::{StreamExt, future, stream::FuturesUnordered};

use super::record::{GivenUp, Record};
use crate::{
    locked,
    model::{Feature, Outcome, Scenario, ScenarioId, Suite},
    problem::{Problem, Result},
};

/// How many scenarios may await at once over all threads. cucumber's own default is the same.
const OVERLAP: usize = 64;
/// How long past its timeout a step may take to notice, before its thread is given up.
const GRACE: Duration = Duration::from_millis(200);
/// How long a cancelled run waits for the scenarios that are under way.
const WAIT_AFTER_CANCEL: Duration = Duration::from_secs(3);
const TICK: Duration = Duration::from_millis(25);

/// One run of a suite.
pub struct Plan {
    pub suite: Arc<Suite>,
    pub jobs: usize,
    /// The most scenarios that may be under way together.
    pub at_once: usize,
    pub timeout: Option<Duration>,
    pub cancel: Cancel,
    /// Takes each outcome, on the thread that produced it.
    pub deliver: Box<dyn Fn(ScenarioId, Outcome) + Send + Sync>,
}

/// Stops a run from another thread. Scenarios that are under way finish, with their after hooks, unless they hang.
#[derive(Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// What the pool's threads call for each scenario.
pub trait Plays: Send + Sync + 'static {
    async fn play(
        &self,
        feature: &Feature,
        scenario: &Scenario,
        record: &Record,
    ) -> Result<Outcome, GivenUp>;
}

struct Pool<P> {
    player: P,
    plan: Plan,
    runtime: tokio::runtime::Handle,
    queue: Mutex<VecDeque<ScenarioId>>,
    done: AtomicUsize,
}

/// The scenario that a thread started last.
type Current = Mutex<Option<(ScenarioId, Arc<Record>)>>;

fn cannot_start(error: io::Error) -> Problem {
    Problem::new(
        format!("cannot start a thread: {error}"),
        "Try a smaller --jobs.",
    )
}

/// The runtime that steps run in.
pub fn runtime(jobs: usize) -> Result<tokio::runtime::Runtime> {
    Ok(tokio::runtime::Builder::new_multi_thread()
        .worker_threads(jobs.min(OVERLAP))
        .enable_all()
        .build()
        .map_err(cannot_start)?)
}

pub fn play_all(player: impl Plays, plan: Plan, progress: &dyn Fn(usize)) -> Result {
    let runtime = runtime(plan.jobs)?;
    let (queue, done) = Default::default();
    let pool = Arc::new(Pool {
        player,
        plan,
        runtime: runtime.handle().clone(),
        queue,
        done,
    });

    let (mut parallel, mut serial) = (VecDeque::new(), VecDeque::new());
    for (id, scenario) in pool.plan.suite.scenarios() {
        if !scenario.is_runnable() {
            pool.deliver(id, Outcome::skipped(scenario));
        } else if scenario.has_tag("@serial") {
            serial.push_back(id);
        } else {
            parallel.push_back(id);
        }
    }
    let result = pool
        .play(parallel, pool.plan.jobs.min(pool.plan.at_once), progress)
        .and_then(|()| pool.play(serial, 1, progress));
    runtime.shutdown_background();
    Ok(result.map_err(cannot_start)?)
}

impl<P: Plays> Pool<P> {
    fn play(
        self: &Arc<Self>,
        queue: VecDeque<ScenarioId>,
        threads: usize,
        progress: &dyn Fn(usize),
    ) -> io::Result<()> {
        // A clock is fair to a step only if no other scenario can block its thread.
        let is_one_by_one = threads == 1 || self.plan.timeout.is_some();
        let share = OVERLAP.min(self.plan.at_once) / threads;
        let overlap = if is_one_by_one {
            1
        } else {
            share.min(queue.len().div_ceil(threads)).max(1)
        };
        let threads = threads.min(queue.len());
        *locked(&self.queue) = queue;

        let (finished, finishes) = mpsc::channel();
        let spawn = || {
            let (pool, finished, current) = (
                Arc::clone(self),
                finished.clone(),
                Arc::<Current>::default(),
            );
            let watched = Arc::clone(&current);
            thread::Builder::new().stack_size(8 << 20).spawn(move || {
                // After a bug of ours, the receiver reports the outcomes that it lacks.
                _ = panic::catch_unwind(AssertUnwindSafe(|| {
                    pool.runtime.block_on(pool.work(overlap, &current))
                }));
                _ = finished.send(current);
            })?;
            io::Result::Ok(watched)
        };
        let mut watched = (0..threads)
            .map(|_| spawn())
            .collect::<io::Result<Vec<_>>>()?;
        let mut cancelled_at = None;
        while !watched.is_empty() {
            if self.plan.cancel.is_requested()
                && cancelled_at.get_or_insert(Instant::now()).elapsed() > WAIT_AFTER_CANCEL
            {
                break;
            }
            if let Ok(ended) = finishes.recv_timeout(TICK) {
                watched.retain(|current| !Arc::ptr_eq(current, &ended));
            }
            progress(self.done.load(Ordering::Relaxed));
            for current in &mut watched {
                // A thread cannot be stopped, so it is left behind and another takes its place.
                if let Some((id, outcome)) = self.take_overdue(current) {
                    self.deliver(id, outcome);
                    *current = spawn()?;
                }
            }
        }
        Ok(())
    }

    /// Plays scenarios until none is left. It starts another only while all of its own are waiting.
    async fn work(&self, overlap: usize, current: &Current) -> Result<(), GivenUp> {
        let mut under_way = FuturesUnordered::new();
        future::poll_fn(|context| {
            loop {
                if let Poll::Ready(Some(played)) = under_way.poll_next_unpin(context) {
                    played?;
                } else if under_way.len() < overlap
                    && let Some(id) = self.next()
                {
                    under_way.push(self.play_one(id, current));
                } else {
                    return if under_way.is_empty() {
                        Poll::Ready(Ok(()))
                    } else {
                        Poll::Pending
                    };
                }
            }
        })
        .await
    }

    fn next(&self) -> Option<ScenarioId> {
        if self.plan.cancel.is_requested() {
            None
        } else {
            locked(&self.queue).pop_front()
        }
    }

    async fn play_one(&self, id: ScenarioId, current: &Current) -> Result<(), GivenUp> {
        let (feature, scenario) = (
            &self.plan.suite.features[id.feature],
            self.plan.suite.scenario(id),
        );
        let record = Arc::new(Record::new(scenario));
        *locked(current) = Some((id, Arc::clone(&record)));
        let outcome = self.player.play(feature, scenario, &record).await?;
        self.deliver(id, outcome);
        Ok(())
    }

    fn take_overdue(&self, current: &Current) -> Option<(ScenarioId, Outcome)> {
        let timeout = self.plan.timeout?;
        let (id, record) = locked(current).clone()?;
        Some((id, record.take_if_overdue(timeout, GRACE)?))
    }

    fn deliver(&self, id: ScenarioId, outcome: Outcome) {
        (self.plan.deliver)(id, outcome);
        self.done.fetch_add(1, Ordering::Relaxed);
    }
}
