//! The place of one worker, which is filled anew whenever its worker is lost.

use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;

use super::{
    Workers,
    connection::{Connection, Fault, Patience},
    protocol::{Answer, Request},
};
use crate::{
    model::{Status, StepResult},
    problem::Problem,
    run::Ending,
};

/// For loading the step definitions, and for the hooks around the whole run, which may well start
/// a database or a browser.
pub const LIMIT_FOR_SETTING_UP: Duration = Duration::from_secs(300);

#[derive(Default)]
pub struct Slot(Option<Worker>);

struct Worker {
    connection: Connection,
    /// How often the backend had been killed when this worker was started.
    kills: usize,
    /// Whether it has run the hooks that open the whole run.
    has_begun: bool,
    /// The number of the session whose World it holds.
    session: Option<usize>,
    must_be_replaced: bool,
}

/// A slot in use, with how long its worker may take over each answer.
pub struct Exchange<'a> {
    pub workers: &'a Workers,
    pub slot: &'a mut Slot,
    pub limit: Duration,
    pub while_waiting: &'a dyn Fn(),
}

impl Slot {
    pub fn with(connection: Connection, kills: usize) -> Self {
        Self(Some(Worker {
            connection,
            kills,
            has_begun: false,
            session: None,
            must_be_replaced: false,
        }))
    }

    pub fn holds(&self, session: usize) -> bool {
        self.0
            .as_ref()
            .is_some_and(|worker| worker.session == Some(session))
    }
}

/// An error is the failed result of what was being played.
pub type Attempt<T> = Result<T, Box<StepResult>>;

impl Exchange<'_> {
    /// Starts a worker, unless one is running.
    pub fn fill(&mut self) -> Attempt<()> {
        let kills = self.workers.kills();
        if let Some(worker) = &self.slot.0
            && worker.kills == kills
            && worker.connection.is_alive()
        {
            return Ok(());
        }
        self.slot.0 = None;

        let patience = Patience {
            limit: LIMIT_FOR_SETTING_UP,
            keep_waiting: &|| {
                (self.while_waiting)();
                self.workers.kills() == kills
            },
        };
        let not_started = |problem| Box::new(Fault::NotStarted(problem).result());
        let (connection, greeting) =
            Connection::start(&self.workers.recipe, patience).map_err(not_started)?;
        // Matches that are remembered name the definitions by their positions.
        let known = self
            .workers
            .definitions
            .iter()
            .map(|definition| &definition.pattern);
        if !known.eq(greeting
            .definitions
            .iter()
            .map(|definition| &definition.pattern))
        {
            return Err(not_started(Problem::new(
                "the step definitions have changed meanwhile",
                "Run it again.",
            )));
        }
        *self.slot = Slot::with(connection, kills);
        Ok(())
    }

    /// Opens a World for a session. A worker holds only one, so any other is closed first.
    pub fn open(&mut self, session: usize, request: &Request) -> Attempt<StepResult> {
        self.close(&Ending::Passed);
        self.fill()?;
        self.begin()?;
        if let Some(worker) = &mut self.slot.0 {
            worker.session = Some(session);
        }
        self.send(request)?;
        self.result()
    }

    /// Runs the hooks that open the whole run, if this worker has not.
    fn begin(&mut self) -> Attempt<()> {
        let Some(worker) = self.slot.0.as_mut().filter(|worker| !worker.has_begun) else {
            return Ok(());
        };
        worker.has_begun = true;
        let mut result = self.run_around_all(&Request::Start);
        if result.status == Status::Passed {
            return Ok(());
        }
        self.stop();
        result.message = format!("A hook before the whole run fails: {}", result.message);
        Err(result.into())
    }

    /// Closes the World that the worker holds, if it holds one.
    pub fn close(&mut self, ending: &Ending) -> StepResult {
        let session = self
            .slot
            .0
            .as_mut()
            .and_then(|worker| worker.session.take());
        if session.is_none() {
            return StepResult::ended(Status::Passed, "");
        }
        let result = self.result_of(&Request::close(ending));
        if self
            .slot
            .0
            .as_ref()
            .is_some_and(|worker| worker.must_be_replaced)
        {
            self.stop();
        }
        result
    }

    /// Ends the worker in good order. The result is that of the hooks that close the whole run.
    pub fn stop(&mut self) -> StepResult {
        self.close(&Ending::Passed);
        let kills = self.workers.kills();
        self.slot
            .0
            .take_if(|worker| worker.kills != kills || !worker.connection.is_alive());
        if self.slot.0.is_none() {
            return StepResult::ended(Status::Passed, "");
        }
        let result = self.run_around_all(&Request::Stop);
        if let Some(worker) = self.slot.0.take() {
            worker.connection.await_exit();
        }
        result
    }

    fn run_around_all(&mut self, request: &Request) -> StepResult {
        let usual_limit = self.limit;
        self.limit = usual_limit.max(LIMIT_FOR_SETTING_UP);
        let result = self.result_of(request);
        self.limit = usual_limit;
        result
    }

    fn result_of(&mut self, request: &Request) -> StepResult {
        let answered = self.send(request).and_then(|()| self.result());
        answered.unwrap_or_else(|failure| *failure)
    }

    pub fn send(&mut self, request: &Request) -> Attempt<()> {
        let sent = match &mut self.slot.0 {
            Some(worker) => worker.connection.send(request),
            None => Err(Fault::Cancelled),
        };
        sent.map_err(|fault| self.give_up(&fault))
    }

    pub fn receive<T: DeserializeOwned>(&mut self) -> Attempt<T> {
        let Some(Worker {
            connection, kills, ..
        }) = &mut self.slot.0
        else {
            return Err(Fault::Cancelled.result().into());
        };
        let received = connection.receive(Patience {
            limit: self.limit,
            keep_waiting: &|| {
                (self.while_waiting)();
                self.workers.kills() == *kills
            },
        });
        received.map_err(|fault| self.give_up(&fault))
    }

    /// Waits for the result of a step, or of a group of hooks.
    pub fn result(&mut self) -> Attempt<StepResult> {
        (self.while_waiting)();
        let start = Instant::now();
        let answer: Answer = self.receive()?;
        if let Some(worker) = &mut self.slot.0 {
            worker.must_be_replaced |= answer.replace;
        }
        let mut result = answer.result();
        result.duration = start.elapsed();
        for attachment in &answer.attachments {
            (self.workers.draw)(attachment, &mut result);
        }
        Ok(result)
    }

    /// Kills the worker. What it printed last goes with the failure.
    fn give_up(&mut self, fault: &Fault) -> Box<StepResult> {
        let mut result = fault.result();
        if let Some(worker) = self.slot.0.take() {
            let output = worker.connection.end();
            if !output.is_empty() {
                result.logs.push(output);
            }
        }
        result.into()
    }
}
