//! One World in a worker.
//!
//! A worker holds one World at a time. A session whose World has made way for another, or was lost
//! with its worker, gets it back by playing its steps again.

use futures::future::{self, LocalBoxFuture};

use super::{
    Workers,
    protocol::{Listed, Request},
    seats::Seat,
    slot::{Attempt, Exchange},
};
use crate::{
    locked,
    model::{Fact, Move, Status, Step, StepResult},
    run::{Ending, Session, Setting},
};

pub struct WorkerSession<'a> {
    workers: &'a Workers,
    setting: Setting<'a>,
    number: usize,
    /// It is taken on opening.
    seat: Option<Seat<'a>>,
    is_open: bool,
    played: Vec<Step>,
}

/// What a batch does after a step that does not pass.
#[derive(Clone, Copy, PartialEq)]
enum AfterFailure {
    Stop,
    GoOn,
}

impl<'a> WorkerSession<'a> {
    pub fn new(workers: &'a Workers, setting: Setting<'a>, number: usize) -> Self {
        Self {
            workers,
            setting,
            number,
            seat: None,
            is_open: false,
            played: Vec::new(),
        }
    }

    fn exchange<T>(&self, seat: &Seat, work: impl FnOnce(&mut Exchange) -> T) -> T {
        work(&mut Exchange {
            workers: self.workers,
            slot: &mut locked(&self.workers.slots[seat.position]),
            limit: self.workers.limit_for_a_step(self.setting.timeout),
            // The exchange keeps time itself, so the pool must not give this thread up.
            while_waiting: &|| self.setting.record.restart_clock(),
        })
    }

    /// Does `work` with a worker that holds this session's World.
    fn with_world<T>(&self, work: impl FnOnce(&mut Exchange) -> Attempt<T>) -> Attempt<T> {
        let Some(seat) = self.seat.as_ref().filter(|_| self.is_open) else {
            return Err(StepResult::ended(Status::Skipped, "The World is not open.").into());
        };
        self.exchange(seat, |exchange| {
            if !exchange.slot.holds(self.number) {
                self.restore(exchange)?;
            }
            work(exchange)
        })
    }

    fn restore(&self, exchange: &mut Exchange) -> Attempt<()> {
        let opened = exchange.open(self.number, &Request::open(&self.setting))?;
        if opened.status != Status::Passed {
            return Err(opened.into());
        }
        let steps: Vec<&Step> = self.played.iter().collect();
        play_batch(exchange, &steps, AfterFailure::GoOn, &mut Vec::new())
    }

    fn open_now(&mut self) -> StepResult {
        let seat = self
            .workers
            .seats
            .take(|| self.setting.record.restart_clock());
        let request = Request::open(&self.setting);
        let opened = self.exchange(&seat, |exchange| exchange.open(self.number, &request));
        let result = opened.unwrap_or_else(|failure| *failure);
        self.seat = Some(seat);
        self.is_open = result.status == Status::Passed;
        result
    }

    fn play_now(&mut self, steps: &[&Step], after_failure: AfterFailure) -> Vec<StepResult> {
        let mut results = Vec::with_capacity(steps.len());
        while results.len() < steps.len() {
            let first = results.len();
            let played = self.with_world(|exchange| {
                play_batch(exchange, &steps[first..], after_failure, &mut results)
            });
            // A step that loses the worker is left out of this, or it would lose the next one too.
            self.played
                .extend(steps[first..results.len()].iter().copied().cloned());
            if let Err(failure) = played {
                results.push(*failure);
            }
            if after_failure == AfterFailure::Stop {
                break;
            }
        }
        results
    }

    fn list(&self, request: &Request) -> Result<Listed, String> {
        let listed = self.with_world(|exchange| {
            exchange.send(request)?;
            exchange.receive()
        });
        listed.map_err(|failure| failure.message)
    }

    fn close_now(&mut self, ending: &Ending) -> StepResult {
        let nothing_to_close = StepResult::ended(Status::Passed, "");
        let Some(seat) = self.seat.take() else {
            return nothing_to_close;
        };
        self.exchange(&seat, |exchange| {
            if exchange.slot.holds(self.number) {
                exchange.close(ending)
            } else {
                nothing_to_close
            }
        })
    }
}

/// The worker answers step by step, so a fault is known to be that of the step after `results`.
fn play_batch(
    exchange: &mut Exchange,
    steps: &[&Step],
    after_failure: AfterFailure,
    results: &mut Vec<StepResult>,
) -> Attempt<()> {
    exchange.send(&Request::Play {
        steps: steps.iter().map(|&step| step.into()).collect(),
        go_on: after_failure == AfterFailure::GoOn,
    })?;
    for _ in steps {
        let result = exchange.result()?;
        let has_passed = result.status == Status::Passed;
        results.push(result);
        if !has_passed && after_failure == AfterFailure::Stop {
            break;
        }
    }
    Ok(())
}

/// Each call blocks its thread, which has nothing else to do while its one worker is busy.
impl Session for WorkerSession<'_> {
    fn open(&mut self) -> LocalBoxFuture<'_, StepResult> {
        Box::pin(future::lazy(|_| self.open_now()))
    }

    fn play<'a>(&'a mut self, steps: &'a [&'a Step]) -> LocalBoxFuture<'a, Vec<StepResult>> {
        Box::pin(future::lazy(|_| self.play_now(steps, AfterFailure::Stop)))
    }

    fn try_each<'a>(&'a mut self, steps: &'a [&'a Step]) -> LocalBoxFuture<'a, Vec<StepResult>> {
        Box::pin(future::lazy(|_| self.play_now(steps, AfterFailure::GoOn)))
    }

    fn moves(&mut self) -> LocalBoxFuture<'_, Result<Vec<Move>, String>> {
        Box::pin(future::lazy(|_| {
            if !self.workers.has_hints {
                return Ok(Vec::new());
            }
            self.list(&Request::Moves)?.moves()
        }))
    }

    fn facts(&mut self) -> LocalBoxFuture<'_, Result<Vec<Fact>, String>> {
        Box::pin(future::lazy(|_| {
            if !self.workers.has_hints {
                return Ok(Vec::new());
            }
            self.list(&Request::Facts)?.facts()
        }))
    }

    fn close<'a>(&'a mut self, ending: &'a Ending) -> LocalBoxFuture<'a, StepResult> {
        Box::pin(future::lazy(|_| self.close_now(ending)))
    }
}
