//! One running worker: its start, its messages, and the ways in which it can break down.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    thread,
    time::{Duration, Instant},
};

use serde::de::DeserializeOwned;

use super::{
    channel::{self, Listener, Stream},
    child::Child,
    launch::Recipe,
    protocol::{self, Greeting, Request},
};
use crate::{
    model::{Status, StepResult},
    problem::Problem,
    run::record::{PROCESS_ENDED, timed_out},
};

/// How often a wait is broken off, to see whether it should go on.
pub const TICK: Duration = Duration::from_millis(50);
const POLL_FOR_CONNECTION: Duration = Duration::from_millis(2);
/// A worker that is in order reads each request at once.
const WRITE_LIMIT: Duration = Duration::from_secs(10);
const LONGEST_MESSAGE: usize = 256 << 20;

pub struct Connection {
    child: Child,
    stream: BufReader<Stream>,
}

/// How long to wait for a worker.
#[derive(Clone, Copy)]
pub struct Patience<'a> {
    pub limit: Duration,
    /// It is called now and then during the wait, which ends if it gives `false`.
    pub keep_waiting: &'a dyn Fn() -> bool,
}

/// Why a worker cannot be used any further.
pub enum Fault {
    NotStarted(Problem),
    TimedOut(Duration),
    /// With how it ended, as a phrase.
    Ended(String),
    Unreadable(String),
    Cancelled,
}

impl Connection {
    /// Starts a worker, and waits until it has loaded the step definitions.
    pub fn start(recipe: &Recipe, patience: Patience) -> Result<(Self, Greeting), Problem> {
        // The folder goes once the worker has greeted, so that nothing else can connect.
        let folder = channel::private_folder().map_err(cannot_start)?;
        let socket = folder.path().join("channel");
        let listener = channel::listen(&socket).map_err(cannot_start)?;
        let mut command = recipe.unpack(folder.path())?;
        command.env("RULEBOOK_CHANNEL", &socket);
        let child = Child::spawn(command).map_err(cannot_start)?;

        let stream = match accept(&listener, &child, patience) {
            Ok(stream) => BufReader::new(stream),
            Err(fault) => return Err(failure_to_load(&fault, &child)),
        };
        let mut connection = Self { child, stream };
        let greeting: Greeting = match connection.receive(patience) {
            Ok(greeting) => greeting,
            Err(fault) => return Err(failure_to_load(&fault, &connection.child)),
        };
        if let Some(refusal) = greeting.refusal {
            return Err(Problem::new(refusal.cause, refusal.help));
        }
        if greeting.protocol != protocol::VERSION {
            let cause = format!("the worker speaks protocol {}", greeting.protocol);
            return Err(Problem::new(
                cause,
                format!("It must speak {}.", protocol::VERSION),
            ));
        }
        Ok((connection, greeting))
    }

    pub fn is_alive(&self) -> bool {
        self.child.exit_status().is_none()
    }

    pub fn send(&mut self, request: &Request) -> Result<(), Fault> {
        let mut line = serde_json::to_vec(request).expect("a request holds only text and numbers");
        line.push(b'\n');
        let written = self.stream.get_mut().write_all(&line);
        written.map_err(|_| ending_of(&self.child))
    }

    pub fn receive<T: DeserializeOwned>(&mut self, patience: Patience) -> Result<T, Fault> {
        let start = Instant::now();
        let mut line = Vec::new();
        loop {
            let room = (LONGEST_MESSAGE - line.len()) as u64;
            match self.stream.by_ref().take(room).read_until(b'\n', &mut line) {
                Ok(_) if line.ends_with(b"\n") => break,
                Ok(_) if line.len() == LONGEST_MESSAGE => {
                    return Err(Fault::Unreadable("it is over 256 MB long".into()));
                }
                Err(error) if is_timeout(&error) => patience.check(start, &self.child)?,
                Ok(_) | Err(_) => return Err(ending_of(&self.child)),
            }
        }
        serde_json::from_slice(&line).map_err(|error| Fault::Unreadable(error.to_string()))
    }

    /// Lets a worker that has been told to stop exit by itself.
    pub fn await_exit(self) {
        self.child.await_exit();
    }

    /// Kills the worker, and gives the last lines that it printed.
    pub fn end(self) -> String {
        self.child.end()
    }
}

impl Patience<'_> {
    pub fn check(&self, start: Instant, child: &Child) -> Result<(), Fault> {
        if !(self.keep_waiting)() {
            return Err(Fault::Cancelled);
        }
        // A process that the worker forked may hold the channel open after it.
        if child.exit_status().is_some() {
            return Err(ending_of(child));
        }
        if start.elapsed() > self.limit {
            return Err(Fault::TimedOut(self.limit));
        }
        Ok(())
    }
}

impl Fault {
    /// The result of the step or hook that was running.
    pub fn result(&self) -> StepResult {
        let message = match self {
            Self::TimedOut(limit) => return timed_out(*limit),
            Self::NotStarted(problem) => format!("No worker could be started: {problem}"),
            Self::Ended(how) => format!("{PROCESS_ENDED} ({how})."),
            Self::Unreadable(reason) => format!("The worker's answer cannot be read: {reason}."),
            Self::Cancelled => "The run was cancelled.".into(),
        };
        StepResult::ended(Status::Failed, message)
    }
}

fn accept(listener: &Listener, child: &Child, patience: Patience) -> Result<Stream, Fault> {
    let broken = |error: io::Error| Fault::Unreadable(error.to_string());
    listener.set_nonblocking(true).map_err(broken)?;
    let start = Instant::now();
    let stream = loop {
        match listener.accept() {
            Ok((stream, _)) => break stream,
            Err(error) if is_timeout(&error) => patience.check(start, child)?,
            Err(error) => return Err(broken(error)),
        }
        thread::sleep(POLL_FOR_CONNECTION);
    };
    stream.set_nonblocking(false).map_err(broken)?;
    stream.set_read_timeout(Some(TICK)).map_err(broken)?;
    stream
        .set_write_timeout(Some(WRITE_LIMIT))
        .map_err(broken)?;
    Ok(stream)
}

fn is_timeout(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut
    )
}

fn ending_of(child: &Child) -> Fault {
    Fault::Ended(match child.await_exit() {
        Some(status) => status.to_string(),
        None => "it closed its channel".into(),
    })
}

pub fn cannot_start(error: io::Error) -> Problem {
    Problem::new(
        format!("cannot start a worker: {error}"),
        "Check that the suite's own command works here, and that temporary files can be written.",
    )
}

fn failure_to_load(fault: &Fault, child: &Child) -> Problem {
    let cause = match fault {
        Fault::TimedOut(limit) => format!("the step definitions did not load within {limit:?}"),
        Fault::Cancelled => "the run was cancelled".into(),
        Fault::Unreadable(reason) => format!("the worker's greeting cannot be read: {reason}"),
        Fault::Ended(_) | Fault::NotStarted(_) => "the step definitions cannot be loaded".into(),
    };
    let help = format!(
        "{}\nMend that, so that the suite's own command can load them too.",
        child.end()
    );
    Problem::new(cause, help.trim_start())
}
