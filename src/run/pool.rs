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
use tokio::runtime::{self, Runtime};

use super::{GivenUp, Player, Record};
use crate::{
    locked,
    model::{Feature, Outcome, Scenario, ScenarioId, Suite},
    problem::{Problem, Result},
};

/// How many scenarios may await at once over all threads. cucumber's own default is the same.
const MOST_OVERLAPPING: usize = 64;
/// How long past its timeout a step may take to notice, before its thread is given up.
const GRACE: Duration = Duration::from_millis(200);
/// How long a cancelled run waits for the scenarios that are under way.
const WAIT_AFTER_CANCEL: Duration = Duration::from_secs(3);
const TICK: Duration = Duration::from_millis(25);
/// As much as a main thread has, where the steps would run under plain cucumber.
const STACK_BYTES: usize = 8 << 20;

/// One run of a suite.
pub struct Plan {
    pub player: Arc<Player>,
    pub suite: Arc<Suite>,
    /// Any other scenario is neither played nor delivered.
    pub includes: fn(&Scenario) -> bool,
    pub jobs: usize,
    /// The most scenarios that may be under way together.
    pub at_once: usize,
    pub cancel: Cancel,
    /// Takes each outcome, on the thread that produced it.
    pub deliver: Box<dyn Fn(ScenarioId, Outcome) + Send + Sync>,
}

/// Stops a run from another thread.
///
/// Scenarios that are under way finish, with their after hooks, unless they hang.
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

/// A function that the pool's threads call for each scenario.
pub trait PlayScenario:
    AsyncFn(&Feature, &Scenario, &Record) -> Result<Outcome, GivenUp> + Send + Sync + 'static
{
}

impl<F> PlayScenario for F where
    F: AsyncFn(&Feature, &Scenario, &Record) -> Result<Outcome, GivenUp> + Send + Sync + 'static
{
}

struct Pool<P> {
    play_scenario: P,
    plan: Plan,
    runtime: runtime::Handle,
    queue: Mutex<VecDeque<ScenarioId>>,
    done: AtomicUsize,
}

/// What the pool can see of one of its threads.
#[derive(Default)]
struct ThreadState {
    /// The scenario that it started last.
    latest: Mutex<Option<(ScenarioId, Arc<Record>)>>,
}

/// The runtime that steps run in.
pub fn runtime(jobs: usize) -> Result<Runtime> {
    let runtime = runtime::Builder::new_multi_thread()
        .worker_threads(jobs.min(MOST_OVERLAPPING))
        .enable_all()
        .build()
        .map_err(cannot_start)?;
    Ok(runtime)
}

fn cannot_start(error: io::Error) -> Problem {
    Problem::new(
        format!("cannot start a thread: {error}"),
        "Try a smaller --jobs.",
    )
}

/// Plays every scenario of the plan. Now and then it tells `progress` how many are done.
pub fn play_all(plan: Plan, play_scenario: impl PlayScenario, progress: &dyn Fn(usize)) -> Result {
    let runtime = runtime(plan.jobs)?;
    let pool = Arc::new(Pool {
        play_scenario,
        plan,
        runtime: runtime.handle().clone(),
        queue: Mutex::default(),
        done: AtomicUsize::new(0),
    });
    let played = pool.play_suite(progress);
    // Dropping the runtime would wait for a task that a step has left blocked.
    runtime.shutdown_background();
    Ok(played.map_err(cannot_start)?)
}

impl<P: PlayScenario> Pool<P> {
    fn play_suite(self: &Arc<Self>, progress: &dyn Fn(usize)) -> io::Result<()> {
        let mut parallel = VecDeque::new();
        let mut serial = VecDeque::new();
        for (id, scenario) in self.plan.suite.scenarios() {
            if !(self.plan.includes)(scenario) {
                continue;
            }
            if !scenario.is_runnable() {
                self.deliver(id, Outcome::skipped(scenario));
            } else if scenario.has_tag("@serial") {
                serial.push_back(id);
            } else {
                parallel.push_back(id);
            }
        }
        self.play_queue(parallel, self.plan.jobs.min(self.plan.at_once), progress)?;
        self.play_queue(serial, 1, progress)
    }

    /// Starts the threads, and watches them until all have finished.
    fn play_queue(
        self: &Arc<Self>,
        queue: VecDeque<ScenarioId>,
        most_threads: usize,
        progress: &dyn Fn(usize),
    ) -> io::Result<()> {
        let overlap = self.overlap_on_a_thread(queue.len(), most_threads);
        let thread_count = most_threads.min(queue.len());
        *locked(&self.queue) = queue;

        let (finished_sender, finished) = mpsc::channel();
        let mut threads = Vec::new();
        for _ in 0..thread_count {
            threads.push(self.start_thread(overlap, finished_sender.clone())?);
        }

        let mut cancelled_at = None;
        while !threads.is_empty() {
            if self.plan.cancel.is_requested() {
                let cancelled_at = cancelled_at.get_or_insert_with(Instant::now);
                if cancelled_at.elapsed() > WAIT_AFTER_CANCEL {
                    self.plan.player.vocabulary.backend().kill();
                    break;
                }
            }
            if let Ok(ended) = finished.recv_timeout(TICK) {
                threads.retain(|thread| !Arc::ptr_eq(thread, &ended));
            }
            progress(self.done.load(Ordering::Relaxed));
            for thread in &mut threads {
                // A thread cannot be stopped, so it is left behind and another takes its place.
                if let Some((id, outcome)) = self.take_overdue(thread) {
                    self.deliver(id, outcome);
                    *thread = self.start_thread(overlap, finished_sender.clone())?;
                }
            }
        }
        Ok(())
    }

    /// How many scenarios each thread may have under way.
    fn overlap_on_a_thread(&self, scenario_count: usize, thread_count: usize) -> usize {
        // A timeout is fair to a step only if no other scenario can block its thread.
        if thread_count == 1 || self.plan.player.timeout.is_some() {
            return 1;
        }
        let allowed = MOST_OVERLAPPING.min(self.plan.at_once) / thread_count;
        let needed = scenario_count.div_ceil(thread_count);
        allowed.min(needed).max(1)
    }

    fn start_thread(
        self: &Arc<Self>,
        overlap: usize,
        finished: mpsc::Sender<Arc<ThreadState>>,
    ) -> io::Result<Arc<ThreadState>> {
        let pool = Arc::clone(self);
        let state = Arc::<ThreadState>::default();
        let watched_state = Arc::clone(&state);
        thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || {
                let work = || pool.runtime.block_on(pool.work(overlap, &state));
                // After a bug of ours, the receiver reports the outcomes that it lacks.
                _ = panic::catch_unwind(AssertUnwindSafe(work));
                _ = finished.send(state);
            })?;
        Ok(watched_state)
    }

    /// Plays scenarios until none is left. It starts another only while all of its own are waiting.
    async fn work(&self, overlap: usize, state: &ThreadState) -> Result<(), GivenUp> {
        let mut under_way = FuturesUnordered::new();
        future::poll_fn(|context| {
            loop {
                if let Poll::Ready(Some(played)) = under_way.poll_next_unpin(context) {
                    played?;
                } else if under_way.len() < overlap
                    && let Some(id) = self.next_scenario()
                {
                    under_way.push(self.play_one(id, state));
                } else if under_way.is_empty() {
                    return Poll::Ready(Ok(()));
                } else {
                    return Poll::Pending;
                }
            }
        })
        .await
    }

    fn next_scenario(&self) -> Option<ScenarioId> {
        if self.plan.cancel.is_requested() {
            return None;
        }
        locked(&self.queue).pop_front()
    }

    async fn play_one(&self, id: ScenarioId, state: &ThreadState) -> Result<(), GivenUp> {
        let feature = &self.plan.suite.features[id.feature];
        let scenario = self.plan.suite.scenario(id);
        let record = Arc::new(Record::new(scenario));
        *locked(&state.latest) = Some((id, Arc::clone(&record)));
        let outcome = (self.play_scenario)(feature, scenario, &record).await?;
        self.deliver(id, outcome);
        Ok(())
    }

    fn take_overdue(&self, state: &ThreadState) -> Option<(ScenarioId, Outcome)> {
        let timeout = self.plan.player.timeout?;
        let (id, record) = locked(&state.latest).clone()?;
        let outcome = record.take_if_overdue(timeout, GRACE)?;
        Some((id, outcome))
    }

    fn deliver(&self, id: ScenarioId, outcome: Outcome) {
        (self.plan.deliver)(id, outcome);
        self.done.fetch_add(1, Ordering::Relaxed);
    }
}
