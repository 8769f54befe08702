//! The World that cucumber sees: the user's own, plus a record of what each step did.

use std::{
    any::Any,
    convert::Infallible,
    panic::{self, AssertUnwindSafe},
    rc::Rc,
    sync::{Arc, Mutex},
    time::Instant,
};

use cucumber::{World, codegen::LocalBoxFuture, event::ScenarioFinished, gherkin, step::Context};
use futures::FutureExt;

use super::{
    Job, canvas, feed,
    pool::{Slot, Watched},
    vocabulary::Binding,
    worker::Worker,
};
use crate::{
    Frame,
    book::{Act, Outcome, Status},
    locked,
};

pub struct Stage<W> {
    world: Option<W>,
    record: Option<Record<W>>,
    next_step: usize,
    /// Boxed, because cucumber moves the World several times a step.
    last_snapshot: Option<Box<Frame>>,
}

struct Record<W> {
    worker: Rc<Worker<W>>,
    job: Job,
    outcome: Arc<Mutex<Outcome>>,
}

impl<W: 'static> World for Stage<W> {
    type Error = Infallible;

    async fn new() -> Result<Self, Infallible> {
        Ok(Self { world: None, record: None, next_step: 0, last_snapshot: None })
    }
}

impl<W: World> Stage<W> {
    pub async fn open(
        &mut self,
        worker: Rc<Worker<W>>,
        feature: &gherkin::Feature,
        rule: Option<&gherkin::Rule>,
        scenario: &gherkin::Scenario,
    ) {
        let job = feed::job_of(scenario);
        let outcome = Outcome::not_run(&worker.seat.pool.plan.suite.features[job.0].scenarios[job.1]);
        let record = self.record.insert(Record { worker, job, outcome: Arc::new(outcome.into()) });
        let world = &mut self.world;
        let set_up = async {
            let world =
                world.insert(W::new().await.unwrap_or_else(|error| panic!("The World cannot be made: {error}")));
            if let Some(before) = &record.worker.hooks.before {
                before(feature, rule, scenario, world).await;
            }
        };
        let act = record.perform(Slot::Before, set_up).await;
        record.keep_or_stop(Slot::Before, act);
    }

    pub fn step(&mut self, mut context: Context) -> LocalBoxFuture<'_, ()> {
        Box::pin(async move {
            let (Some(record), Some(world)) = (&self.record, &mut self.world) else { return };
            let (worker, slot) = (&record.worker, Slot::Step(self.next_step));
            let plan = &worker.seat.pool.plan;
            let step = &plan.suite.features[record.job.0].scenarios[record.job.1].steps[self.next_step];
            self.next_step += 1;
            let function = match plan.bindings.of(step) {
                Binding::Lost(act) => return record.keep_or_stop(slot, act.clone()),
                Binding::Found { definition, kind, captures } => {
                    (context.matches, context.step.ty) = (captures.clone(), feed::step_type(*kind));
                    worker.functions[*definition]
                }
            };
            let mut act = record.perform(slot, async { function(world, context).await }).await;
            if let Some(snapshot) = &worker.hooks.snapshot {
                let taken = record.perform(slot, async { snapshot(world).into_iter().for_each(Frame::show) }).await;
                if act.status == Status::Passed {
                    (act.status, act.message) = (taken.status, taken.message);
                }
                for frame in taken.frames {
                    if self.last_snapshot.as_deref() != Some(&frame) {
                        self.last_snapshot = Some(Box::new(frame.clone()));
                        act.frames.push(frame);
                    }
                }
            }
            record.keep_or_stop(slot, act);
        })
    }

    pub async fn close(
        &mut self,
        feature: &gherkin::Feature,
        rule: Option<&gherkin::Rule>,
        scenario: &gherkin::Scenario,
        ending: &ScenarioFinished,
    ) {
        let Some(record) = self.record.take() else { return };
        let is_undefined = locked(&record.outcome).steps.iter().any(|act| act.status == Status::Undefined);
        let ending = if is_undefined { &ScenarioFinished::StepSkipped } else { ending };
        let (mut world, after) = (self.world.take(), &record.worker.hooks.after);
        // The World is dropped in here too, so that a panic in its `Drop` fails the scenario.
        let tear_down = async move {
            if let Some(after) = after {
                after(feature, rule, scenario, ending, world.as_mut()).await;
            }
            drop(world);
        };
        let act = record.perform(Slot::After, tear_down).await;
        let mut outcome = std::mem::take(&mut *locked(&record.outcome));
        Slot::After.record(&mut outcome, act);
        record.worker.seat.pool.deliver(record.job, outcome);
    }
}

impl<W> Record<W> {
    /// Runs the user's code, with a canvas and against the clock.
    async fn perform(&self, slot: Slot, work: impl Future<Output = ()>) -> Act {
        let seat = &self.worker.seat;
        let work =
            AssertUnwindSafe(work).catch_unwind().map(|result| result.map_err(|payload| panic_message(&*payload)));
        let (result, frames) = match seat.pool.plan.timeout {
            None => canvas::capture(work).await,
            Some(timeout) => {
                let deadline = Instant::now() + timeout;
                *locked(&seat.watched) =
                    Some(Watched { deadline, job: self.job, slot, outcome: Arc::clone(&self.outcome) });
                let (result, frames) = canvas::capture(tokio::time::timeout_at(deadline.into(), work)).await;
                let was_given_up = locked(&seat.watched).take().is_none();
                if was_given_up {
                    std::future::pending::<()>().await;
                }
                (
                    result
                        .ok()
                        .filter(|_| Instant::now() <= deadline)
                        .unwrap_or_else(|| Err(seat.pool.timeout_message())),
                    frames,
                )
            }
        };
        let act =
            result.map_or_else(|message| Act::ended(Status::Failed, message), |()| Act::ended(Status::Passed, ""));
        Act { frames, ..act }
    }

    /// Records an act. If it failed, unwinds, which is how cucumber learns to stop the scenario.
    fn keep_or_stop(&self, slot: Slot, act: Act) {
        let failure = act.status.fails().then(|| act.message.clone());
        slot.record(&mut locked(&self.outcome), act);
        if let Some(message) = failure {
            panic::resume_unwind(Box::new(message));
        }
    }
}

pub fn panic_message(payload: &(dyn Any + Send)) -> String {
    let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    text.unwrap_or("The step panicked without a message.").trim().into()
}
