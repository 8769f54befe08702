//! One thread's cucumber runner, kept supplied with scenarios.

use std::{cell::Cell, rc::Rc, sync::Arc};

use cucumber::{
    Cucumber, Event, World, event, parser,
    runner::{self, ScenarioType},
    step::Collection,
};
use futures::{FutureExt, SinkExt, channel::mpsc};
use regex::Regex;
use tokio::sync::Notify;

use super::{
    Hooks,
    feed::{self, Batch, Feed},
    pool::Seat,
    stage::Stage,
};

pub struct Worker<W> {
    pub seat: Seat,
    pub hooks: Arc<Hooks<W>>,
    pub functions: Arc<[cucumber::Step<W>]>,
    feed: mpsc::Sender<Batch>,
    has_started: Cell<bool>,
    is_drained: Cell<bool>,
    in_hand: Cell<usize>,
    backlog: Rc<Backlog>,
}

/// Scenarios that have ended but whose events, which hold on to their features, are still queued.
#[derive(Default)]
struct Backlog {
    count: Cell<usize>,
    shrunk: Notify,
}

pub fn work<W: World>(seat: Seat, hooks: Arc<Hooks<W>>, functions: Arc<[cucumber::Step<W>]>) {
    let pool = Arc::clone(&seat.pool);
    let jobs = pool.take(seat.window);
    if jobs.is_empty() {
        return;
    }
    let (feed, later_batches) = mpsc::channel(0);
    let backlog = Rc::<Backlog>::default();
    let (has_started, is_drained) = Default::default();
    let worker = Rc::new(Worker {
        seat,
        hooks,
        functions,
        feed,
        has_started,
        is_drained,
        in_hand: jobs.len().into(),
        backlog: Rc::clone(&backlog),
    });

    // Every step reaches one function, which knows the real definition and collects its frames.
    let anything = Regex::new("").expect("the empty pattern is valid");
    let steps = Collection::new()
        .given(None, anything.clone(), Stage::step)
        .when(None, anything.clone(), Stage::step)
        .then(None, anything, Stage::step);
    let (opener, closer) = (Rc::clone(&worker), Rc::clone(&worker));
    let runner = runner::Basic::<Stage<W>>::default()
        .steps(steps)
        .max_concurrent_scenarios(worker.seat.window)
        .retry_options(|_, _, _, _| None)
        .which_scenario(|_, _, _| ScenarioType::Concurrent)
        .before(move |feature, rule, scenario, stage| {
            if !opener.has_started.replace(true) {
                opener.seat.wait_for_all_to_start();
            }
            stage.open(Rc::clone(&opener), feature, rule, scenario).boxed_local()
        })
        .after(move |feature, rule, scenario, ending, stage| {
            let worker = Rc::clone(&closer);
            async move {
                if let Some(stage) = stage {
                    stage.close(feature, rule, scenario, ending).await;
                }
                worker.refill().await;
            }
            .boxed_local()
        });
    let first_batch = feed::features(&pool.plan.suite, &jobs);
    // Without `with_default_cli`, cucumber would read our arguments and CUCUMBER_FILTER_TAGS.
    pool.runtime.block_on(
        Cucumber::<_, _, _, _, _, cucumber::cli::Empty>::custom(Feed, runner, EventDrain(backlog))
            .with_default_cli()
            .run((first_batch, later_batches)),
    );
}

impl<W> Worker<W> {
    /// Runs as each scenario ends. cucumber spins without yielding once it has no scenario, so
    /// this one is held open until the next batch, or the end, has been taken.
    async fn refill(&self) {
        let window = self.seat.window;
        self.in_hand.update(|count| count - 1);
        self.backlog.count.update(|count| count + 1);
        let is_supplied = || self.is_drained.get() || self.in_hand.get() > window / 2;
        while !is_supplied() && self.backlog.count.get() > 2 * window {
            self.backlog.shrunk.notified().await;
        }
        if is_supplied() {
            return;
        }
        // No await between taking and sending, or the end could overtake the last batch.
        let jobs = self.seat.pool.take(window - self.in_hand.get());
        self.in_hand.update(|count| count + jobs.len());
        self.is_drained.set(jobs.is_empty());
        let batch = (!jobs.is_empty()).then(|| feed::features(&self.seat.pool.plan.suite, &jobs));
        _ = self.feed.clone().send(batch).await;
    }
}

/// cucumber's writer. Outcomes come from the stage, because events lag behind the steps.
struct EventDrain(Rc<Backlog>);

impl<W> cucumber::Writer<W> for EventDrain {
    type Cli = cucumber::cli::Empty;

    async fn handle_event(&mut self, event: parser::Result<Event<event::Cucumber<W>>>, _: &Self::Cli) {
        use event::{Cucumber, Feature, Rule, Scenario};
        if let Ok(Cucumber::Feature(_, Feature::Scenario(_, scenario) | Feature::Rule(_, Rule::Scenario(_, scenario)))) =
            event.map(Event::into_inner)
            && matches!(scenario.event, Scenario::Finished)
        {
            self.0.count.update(|count| count.saturating_sub(1));
            self.0.shrunk.notify_waiters();
        }
    }
}

/// It only counts, so the order of events does not matter to it.
impl cucumber::writer::Normalized for EventDrain {}
