//! Spreads scenarios over threads, each with a cucumber runner of its own, and watches the clock.

use std::{
    collections::VecDeque,
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc, Mutex, RwLock,
        atomic::{AtomicUsize, Ordering},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

use super::{Job, Plan};
use crate::{
    book::{Act, Hook, Outcome, Status},
    locked,
    problem::{Problem, Result},
};

/// How many scenarios may await at once over all threads. cucumber's own default is the same.
const OVERLAP: usize = 64;
/// How long past its timeout a step may take to notice, before its thread is given up.
const GRACE: Duration = Duration::from_millis(200);
const TICK: Duration = Duration::from_millis(25);

pub struct Pool {
    pub plan: Plan,
    pub runtime: tokio::runtime::Handle,
    queue: Mutex<VecDeque<Job>>,
    done: AtomicUsize,
    /// Held while runners start. Each swaps the process's panic hook, so no step may run meanwhile.
    start_gate: RwLock<()>,
}

/// One thread's place in the pool.
pub struct Seat {
    pub pool: Arc<Pool>,
    /// How many scenarios it may have in hand.
    pub window: usize,
    pub watched: Arc<Mutex<Option<Watched>>>,
    signals: mpsc::Sender<Signal>,
}

/// A step or hook that is running against the clock. Whoever takes it out ends it.
pub struct Watched {
    pub deadline: Instant,
    pub job: Job,
    pub slot: Slot,
    pub outcome: Arc<Mutex<Outcome>>,
}

/// Where in an outcome an act is recorded.
#[derive(Clone, Copy)]
pub enum Slot {
    Before,
    Step(usize),
    After,
}

enum Signal {
    Started,
    Finished,
}

pub type Work = Arc<dyn Fn(Seat) + Send + Sync>;

pub fn run(plan: Plan, progress: &mut dyn FnMut(usize), work: Work) -> Result {
    let cannot_start = |error| Problem::new(format!("cannot start a thread: {error}"), "Try a smaller --jobs.");
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(plan.jobs.min(OVERLAP))
        .enable_all()
        .build()
        .map_err(cannot_start)?;
    let (queue, done, start_gate) = Default::default();
    let pool = Arc::new(Pool { plan, runtime: runtime.handle().clone(), queue, done, start_gate });

    let (mut parallel, mut serial) = (VecDeque::new(), VecDeque::new());
    for (index, feature) in pool.plan.suite.features.iter().enumerate() {
        for (position, scenario) in feature.scenarios.iter().enumerate() {
            match scenario.is_runnable() {
                true if scenario.has_tag("@serial") => serial.push_back((index, position)),
                true => parallel.push_back((index, position)),
                false => pool.deliver((index, position), Outcome::not_run(scenario)),
            }
        }
    }
    // A failing step panics, and the books report it better than a trace would.
    let panic_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let result = [(parallel, pool.plan.jobs), (serial, 1)]
        .into_iter()
        .try_for_each(|(jobs, threads)| drain(&pool, jobs, threads, progress, &work));
    panic::set_hook(panic_hook);
    runtime.shutdown_background();
    Ok(result.map_err(cannot_start)?)
}

fn drain(
    pool: &Arc<Pool>,
    jobs: VecDeque<Job>,
    threads: usize,
    progress: &mut dyn FnMut(usize),
    work: &Work,
) -> std::io::Result<()> {
    // A clock is fair to a step only if no other scenario can block its thread.
    let is_one_by_one = threads == 1 || pool.plan.timeout.is_some();
    let window = if is_one_by_one { 1 } else { (OVERLAP / threads).min(jobs.len().div_ceil(threads)).max(1) };
    let threads = threads.min(jobs.len());
    *locked(&pool.queue) = jobs;
    let (signals, received) = mpsc::channel();
    let spawn = || {
        let watched = Arc::default();
        let seat = Seat { pool: Arc::clone(pool), window, watched: Arc::clone(&watched), signals: signals.clone() };
        let work = Arc::clone(work);
        thread::Builder::new().stack_size(8 << 20).spawn(move || work(seat)).map(|_| watched)
    };

    let (mut watches, mut running) = (Vec::new(), 0);
    let gate = pool.start_gate.write();
    for _ in 0..threads {
        watches.push(spawn()?);
        running += usize::from(matches!(received.recv(), Ok(Signal::Started)));
    }
    drop(gate);
    while running > 0 {
        running -= usize::from(matches!(received.recv_timeout(TICK), Ok(Signal::Finished)));
        progress(pool.done.load(Ordering::Relaxed));
        for watch in &mut watches {
            let overdue = locked(watch).take_if(|watched| Instant::now() > watched.deadline + GRACE);
            // A thread cannot be stopped, so it is left behind and another takes its seat.
            if let Some(Watched { job, slot, outcome, .. }) = overdue {
                let mut outcome = std::mem::take(&mut *locked(&outcome));
                slot.record(&mut outcome, Act::ended(Status::Failed, pool.timeout_message()));
                pool.deliver(job, outcome);
                *watch = spawn()?;
            }
        }
    }
    Ok(())
}

impl Pool {
    pub fn take(&self, most: usize) -> Vec<Job> {
        let mut queue = locked(&self.queue);
        let count = most.min(queue.len());
        queue.drain(..count).collect()
    }

    pub fn deliver(&self, job: Job, outcome: Outcome) {
        // The receiver reports any outcome that it lacks; the runner must go on being fed.
        _ = panic::catch_unwind(AssertUnwindSafe(|| (self.plan.deliver)(job, outcome)));
        self.done.fetch_add(1, Ordering::Relaxed);
    }

    pub fn timeout_message(&self) -> String {
        format!("This did not finish within the timeout of {:?}.", self.plan.timeout.unwrap_or_default())
    }
}

impl Seat {
    /// Says that this thread's runner has started, and waits for the others.
    pub fn wait_for_all_to_start(&self) {
        _ = self.signals.send(Signal::Started);
        drop(self.pool.start_gate.read());
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        _ = self.signals.send(Signal::Finished);
    }
}

impl Slot {
    pub fn record(self, outcome: &mut Outcome, act: Act) {
        let (kind, position) = match self {
            Self::Step(index) => return outcome.steps[index] = act,
            Self::Before => ("Before", 0),
            Self::After => ("After", outcome.steps.len()),
        };
        if act.status != Status::Passed || !act.frames.is_empty() {
            outcome.hooks.push(Hook { kind, name: String::new(), position, act });
        }
    }
}
