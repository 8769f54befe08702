//! One Rust World, with its hooks and snapshots.

use std::{
    panic::{self, AssertUnwindSafe},
    pin::pin,
    rc::Rc,
    sync::Arc,
};

use cucumber::{
    World,
    codegen::WorldInventory,
    event::{ScenarioFinished, StepError},
};
use futures::future::{self, LocalBoxFuture};

use super::{HookArguments, List, WorldBackend, call::call, panics};
use crate::{
    model::{Fact, Frame, Move, Status, Step, StepResult},
    run::{Ending, Session, Setting, WorldCopy},
};

pub struct WorldSession<'a, W> {
    backend: &'a WorldBackend<W>,
    setting: Setting<'a>,
    /// `None` until it is made, and if that fails.
    world: Option<W>,
    last_snapshot: Option<Frame>,
}

impl<'a, W: World + WorldInventory> WorldSession<'a, W> {
    pub fn new(backend: &'a WorldBackend<W>, setting: Setting<'a>) -> Self {
        Self {
            backend,
            setting,
            world: None,
            last_snapshot: None,
        }
    }

    async fn play_step(&mut self, step: &Step) -> StepResult {
        let Some(world) = &mut self.world else {
            return StepResult::ended(Status::Skipped, "");
        };
        let matches = self.backend.matcher.find(step.into());
        let (function, context) = match &matches[..] {
            [] => return StepResult::ended(Status::Undefined, ""),
            [found] => self.backend.matcher.function_for(step, found),
            _ => return StepResult::ended(Status::Ambiguous, ""),
        };
        let play = async { function(world, context).await };
        let mut result = call(&self.setting, pin!(play)).await;
        if self.setting.takes_snapshots {
            self.add_snapshot(&mut result).await;
        }
        result
    }

    async fn add_snapshot(&mut self, result: &mut StepResult) {
        let (Some(snapshot), Some(world)) = (&self.backend.hooks.snapshot, &self.world) else {
            return;
        };
        let take = async {
            if let Some(frame) = snapshot(world) {
                frame.show();
            }
        };
        let taken = call(&self.setting, pin!(take)).await;
        // A snapshot that fails must not hide the step's own failure.
        if result.status == Status::Passed {
            result.status = taken.status;
            result.message = taken.message;
            result.logs.extend(taken.logs);
        }
        for frame in taken.frames {
            if self.last_snapshot.as_ref() != Some(&frame) {
                self.last_snapshot = Some(frame.clone());
                result.frames.push(frame);
            }
        }
    }

    /// Calls the World's `moves` or `facts`, which `name` names in an error.
    fn list<T>(&self, name: &str, list: Option<&List<W, T>>) -> Result<Vec<T>, String> {
        let (Some(list), Some(world)) = (list, &self.world) else {
            return Ok(Vec::new());
        };
        panic::catch_unwind(AssertUnwindSafe(|| list(world))).map_err(|payload| {
            format!(
                "Listing the World's {name} fails: {}",
                panics::message(&*payload)
            )
        })
    }
}

impl<W: World + WorldInventory> Session for WorldSession<'_, W> {
    fn open(&mut self) -> LocalBoxFuture<'_, StepResult> {
        let set_up = async {
            let world = match W::new().await {
                Ok(world) => self.world.insert(world),
                Err(error) => panic!("The World cannot be made: {error}"),
            };
            if let Some(before) = &self.backend.hooks.before {
                let arguments = HookArguments::new(self.setting.feature, self.setting.scenario);
                before(
                    &arguments.feature,
                    arguments.rule(),
                    arguments.scenario(),
                    world,
                )
                .await;
            }
        };
        Box::pin(async { call(&self.setting, pin!(set_up)).await })
    }

    fn play<'a>(&'a mut self, steps: &'a [&'a Step]) -> LocalBoxFuture<'a, Vec<StepResult>> {
        Box::pin(async move {
            let mut results = Vec::with_capacity(steps.len());
            for step in steps {
                let result = self.play_step(step).await;
                let has_passed = result.status == Status::Passed;
                results.push(result);
                if !has_passed {
                    break;
                }
            }
            results
        })
    }

    fn try_each<'a>(&'a mut self, steps: &'a [&'a Step]) -> LocalBoxFuture<'a, Vec<StepResult>> {
        Box::pin(async move {
            let mut results = Vec::with_capacity(steps.len());
            for step in steps {
                results.push(self.play_step(step).await);
            }
            results
        })
    }

    fn moves(&mut self) -> LocalBoxFuture<'_, Result<Vec<Move>, String>> {
        let moves = self
            .backend
            .hooks
            .offers
            .as_ref()
            .map(|offers| &*offers.moves);
        Box::pin(future::ready(self.list("moves", moves)))
    }

    fn facts(&mut self) -> LocalBoxFuture<'_, Result<Vec<Fact>, String>> {
        let facts = self
            .backend
            .hooks
            .offers
            .as_ref()
            .map(|offers| &*offers.facts);
        Box::pin(future::ready(self.list("facts", facts)))
    }

    fn copy(&self) -> Option<WorldCopy> {
        let clone = self.backend.hooks.clone?;
        let world = self.world.as_ref()?;
        // If `clone` panics, the World is reached by playing, as any other is.
        let copy = panic::catch_unwind(AssertUnwindSafe(|| clone(world))).ok()?;
        Some(Rc::new(copy))
    }

    fn restore(&mut self, copy: &WorldCopy) {
        if let Some(clone) = self.backend.hooks.clone {
            self.world = copy.downcast_ref().map(clone);
        }
    }

    fn close<'a>(&'a mut self, ending: &'a Ending) -> LocalBoxFuture<'a, StepResult> {
        let tear_down = async {
            // The World is dropped in here, so that a panic in its `Drop` fails the scenario.
            let mut world = self.world.take();
            if let Some(after) = &self.backend.hooks.after {
                let arguments = HookArguments::new(self.setting.feature, self.setting.scenario);
                let finished = as_cucumber_tells_it(ending);
                after(
                    &arguments.feature,
                    arguments.rule(),
                    arguments.scenario(),
                    &finished,
                    world.as_mut(),
                )
                .await;
            }
        };
        Box::pin(async { call(&self.setting, pin!(tear_down)).await })
    }
}

fn as_cucumber_tells_it(ending: &Ending) -> ScenarioFinished {
    match ending.clone() {
        Ending::Passed => ScenarioFinished::StepPassed,
        Ending::Skipped => ScenarioFinished::StepSkipped,
        Ending::BeforeHookFailed(message) => ScenarioFinished::BeforeHookFailed(Arc::new(message)),
        Ending::StepFailed(message) => {
            ScenarioFinished::StepFailed(None, None, StepError::Panic(Arc::new(message)))
        }
    }
}
