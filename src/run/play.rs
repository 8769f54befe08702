//! Plays one step, or one scenario, on a World.

use std::{
    any::Any,
    panic::AssertUnwindSafe,
    sync::Arc,
    time::{Duration, Instant},
};

use cucumber::{
    World,
    codegen::{LocalBoxFuture, WorldInventory},
    event::{ScenarioFinished, StepError},
    gherkin::{Feature, Rule, Scenario},
    step::Context,
};
use futures::FutureExt;

use super::{
    frames::{self, Shown},
    gherkin::{self, HookArguments},
    matcher::{Match, Matcher},
    panics,
    record::{GivenUp, Phase, Record},
    vocabulary::{self, Vocabulary},
};
use crate::model::{self, Fact, Frame, Move, Outcome, Status, Step, StepResult};

pub type BeforeHook<W> = dyn for<'a> Fn(&'a Feature, Option<&'a Rule>, &'a Scenario, &'a mut W) -> LocalBoxFuture<'a, ()>
    + Send
    + Sync;

pub type AfterHook<W> = dyn for<'a> Fn(
        &'a Feature,
        Option<&'a Rule>,
        &'a Scenario,
        &'a ScenarioFinished,
        Option<&'a mut W>,
    ) -> LocalBoxFuture<'a, ()>
    + Send
    + Sync;

pub type Snapshot<W> = dyn Fn(&W) -> Option<Frame> + Send + Sync;

pub type List<W, T> = dyn Fn(&W) -> Vec<T> + Send + Sync;

pub type TakesArgument = dyn Fn(&str) -> bool + Send + Sync;

/// What a suite adds to its World and steps.
pub struct Hooks<W> {
    pub before: Option<Box<BeforeHook<W>>>,
    pub after: Option<Box<AfterHook<W>>>,
    pub snapshot: Option<Box<Snapshot<W>>>,
    pub takes_argument: Option<Box<TakesArgument>>,
    pub offers: Option<Offers<W>>,
    /// Words of a sentence, and the note that goes with it.
    pub notes: Vec<(String, String)>,
}

/// How a World tells the explorer what to try, and what holds.
pub struct Offers<W> {
    pub moves: Box<List<W, Move>>,
    pub facts: Box<List<W, Fact>>,
}

impl<W> Default for Hooks<W> {
    fn default() -> Self {
        Self {
            before: None,
            after: None,
            snapshot: None,
            takes_argument: None,
            offers: None,
            notes: Vec::new(),
        }
    }
}

pub struct Player<W> {
    hooks: Arc<Hooks<W>>,
    /// In the order of the vocabulary's definitions.
    functions: Vec<cucumber::Step<W>>,
    matcher: Matcher,
    timeout: Option<Duration>,
}

impl<W: World + WorldInventory> Player<W> {
    pub fn new(hooks: Arc<Hooks<W>>, matcher: Matcher, timeout: Option<Duration>) -> Self {
        let functions = vocabulary::registered::<W>()
            .map(|(_, (_, _, function))| function)
            .collect();
        Self {
            hooks,
            functions,
            matcher,
            timeout,
        }
    }

    /// Plays one step on a World that the caller holds.
    pub async fn play_step(&self, world: &mut W, step: &Step) -> StepResult {
        match &*self.matcher.find(step.kind, &step.text) {
            Match::Found {
                definition,
                kind,
                captures,
            } => {
                let context = Context {
                    step: gherkin::step(step, *kind),
                    matches: captures.clone(),
                };
                self.call(async { self.functions[*definition](world, context).await })
                    .await
            }
            Match::Failed(result) => result.clone(),
        }
    }

    pub fn offers(&self) -> Option<&Offers<W>> {
        self.hooks.offers.as_ref()
    }

    pub fn vocabulary(&self) -> &Vocabulary {
        &self.matcher.vocabulary
    }

    pub fn defines(&self, step: &Step) -> bool {
        matches!(
            *self.matcher.find(step.kind, &step.text),
            Match::Found { .. }
        )
    }

    /// Makes a World, and plays the hooks and steps on it. `record` lets another thread see how far it got.
    ///
    /// `instead` may give a step's result in the place of its definition.
    pub async fn play_scenario(
        &self,
        feature: &model::Feature,
        scenario: &model::Scenario,
        record: &Record,
        instead: impl AsyncFn(&Step) -> Option<StepResult>,
    ) -> Result<Outcome, GivenUp> {
        let (for_hooks, mut world) = (self.hook_arguments(feature, scenario), None);
        let opened = async {
            let result;
            (world, result) = self.open(for_hooks.as_ref()).await;
            result
        };
        let mut ending = record.keep(Phase::Before, opened).await?;
        let mut last_snapshot = None;
        for (index, step) in scenario.steps.iter().enumerate() {
            let (ScenarioFinished::StepPassed, Some(world)) = (&ending, &mut world) else {
                break;
            };
            let played = async {
                if let Some(result) = instead(step).await {
                    return result;
                }
                let mut result = self.play_step(world, step).await;
                if matches!(result.status, Status::Passed | Status::Failed) {
                    self.add_snapshot(world, &mut result, &mut last_snapshot)
                        .await;
                }
                result
            };
            ending = record.keep(Phase::Step(index), played).await?;
        }
        record
            .keep(Phase::After, self.close(world, for_hooks.as_ref(), &ending))
            .await?;
        record.finish()
    }

    /// `None` if there is no hook to take them.
    pub fn hook_arguments(
        &self,
        feature: &model::Feature,
        scenario: &model::Scenario,
    ) -> Option<HookArguments> {
        (self.hooks.before.is_some() || self.hooks.after.is_some())
            .then(|| HookArguments::new(feature, scenario))
    }

    /// Makes a World, and runs the before hook on it.
    pub async fn open(&self, for_hooks: Option<&HookArguments>) -> (Option<W>, StepResult) {
        let mut world = None;
        let set_up = async {
            let made = W::new()
                .await
                .unwrap_or_else(|error| panic!("The World cannot be made: {error}"));
            let world = world.insert(made);
            if let (Some(before), Some(arguments)) = (&self.hooks.before, for_hooks) {
                before(
                    &arguments.feature,
                    arguments.rule(),
                    arguments.scenario(),
                    world,
                )
                .await;
            }
        };
        let result = self.call(set_up).await;
        (world, result)
    }

    /// Runs the after hook, and drops the World. A panic in either fails.
    pub async fn close(
        &self,
        world: Option<W>,
        for_hooks: Option<&HookArguments>,
        ending: &ScenarioFinished,
    ) -> StepResult {
        let tear_down = async {
            let mut world = world;
            if let (Some(after), Some(arguments)) = (&self.hooks.after, for_hooks) {
                after(
                    &arguments.feature,
                    arguments.rule(),
                    arguments.scenario(),
                    ending,
                    world.as_mut(),
                )
                .await;
            }
        };
        self.call(tear_down).await
    }

    async fn add_snapshot(&self, world: &W, result: &mut StepResult, last: &mut Option<Frame>) {
        let Some(snapshot) = &self.hooks.snapshot else {
            return;
        };
        let take = async {
            if let Some(frame) = snapshot(world) {
                frame.show();
            }
        };
        let taken = self.call(take).await;
        if result.status == Status::Passed {
            (result.status, result.message) = (taken.status, taken.message);
            result.logs.extend(taken.logs);
        }
        for frame in taken.frames {
            if last.as_ref() != Some(&frame) {
                *last = Some(frame.clone());
                result.frames.push(frame);
            }
        }
    }

    /// Runs the user's code against the clock, and collects its frames. A panic is how it fails.
    async fn call(&self, code: impl Future<Output = ()>) -> StepResult {
        let code = async {
            match AssertUnwindSafe(code).catch_unwind().await {
                Ok(()) => StepResult::ended(Status::Passed, ""),
                Err(payload) => StepResult {
                    logs: Vec::from_iter(panics::take_last()),
                    ..StepResult::ended(Status::Failed, panic_message(&*payload))
                },
            }
        };
        let timed = async {
            let Some(timeout) = self.timeout else {
                return code.await;
            };
            let start = Instant::now();
            match tokio::time::timeout(timeout, code).await {
                // Code that blocks its thread cannot be interrupted, and may come back late.
                Ok(result) if start.elapsed() <= timeout => result,
                _ => timed_out(timeout),
            }
        };
        let strays = panics::stray_count();
        let (mut result, Shown { frames, log }) = frames::capture(timed).await;
        if !log.is_empty() {
            result.logs.insert(
                0,
                console::strip_ansi_codes(String::from_utf8_lossy(&log).trim_end()).into(),
            );
        }
        if result.status.fails() {
            result.logs.extend(panics::strays_since(strays));
        }
        StepResult { frames, ..result }
    }
}

pub fn timed_out(timeout: Duration) -> StepResult {
    StepResult::ended(
        Status::Failed,
        format!("This did not finish within the timeout of {timeout:?}."),
    )
}

/// What cucumber would tell an after hook, if the scenario ended with this result.
pub fn ending(phase: Phase, result: &StepResult) -> ScenarioFinished {
    let message = || Arc::new(result.message.clone());
    match (result.status, phase) {
        (Status::Passed, _) => ScenarioFinished::StepPassed,
        (Status::Undefined | Status::Skipped, _) => ScenarioFinished::StepSkipped,
        (_, Phase::Before) => ScenarioFinished::BeforeHookFailed(message()),
        _ => ScenarioFinished::StepFailed(None, None, StepError::Panic(message())),
    }
}

pub fn panic_message(payload: &(dyn Any + Send)) -> String {
    let text = payload
        .downcast_ref::<String>()
        .map(String::as_str)
        .or(payload.downcast_ref::<&str>().copied());
    text.unwrap_or("The step panicked without a message.")
        .trim()
        .into()
}
