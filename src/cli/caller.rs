//! Keeps steps from hanging on the tokio runtime of the program that calls Rulebook.
//!
//! A caller on a current-thread runtime stops that runtime for as long as it waits for us.

use std::time::Duration;

use tokio::runtime::{Handle, RuntimeFlavor};

use super::terminal::{self, Severity};
use crate::{
    driver::Config,
    problem::{Problem, Result},
};

const CAUSE: &str =
    "this was called on a current-thread tokio runtime, which cannot run until Rulebook returns";
const HELP: &str = "Await `test_async` or `main_async` instead, \
                    or use the multi-threaded runtime of #[tokio::main].";
const TIMEOUT_WHEN_STOPPED: Duration = Duration::from_secs(15);

/// What becomes of the caller's runtime while Rulebook runs.
#[derive(Clone, Copy)]
pub enum CallerRuntime {
    /// It goes on, or there is none.
    Unaffected,
    /// It has no tasks, but it may have sockets and timers, which tokio does not tell.
    Stopped,
    StoppedWithTasks,
}

impl CallerRuntime {
    pub fn current() -> Self {
        let Ok(runtime) = Handle::try_current() else {
            return Self::Unaffected;
        };
        if runtime.runtime_flavor() != RuntimeFlavor::CurrentThread {
            Self::Unaffected
        } else if runtime.metrics().num_alive_tasks() > 0 {
            Self::StoppedWithTasks
        } else {
            Self::Stopped
        }
    }

    /// Makes sure that no step can wait for that runtime for ever.
    pub fn prevent_hangs(self, config: &mut Config) -> Result {
        match self {
            Self::StoppedWithTasks => {
                let cause = format!("{CAUSE}, and it has tasks");
                return Err(Problem::new(cause, HELP).into());
            }
            Self::Stopped if config.timeout.is_none() => {
                let help = format!(
                    "A step that uses what was set up there would hang, \
                     so steps time out after {TIMEOUT_WHEN_STOPPED:?}.\n{HELP}"
                );
                terminal::problems(Severity::Warning, &[Problem::new(CAUSE, help)]);
                config.timeout = Some(TIMEOUT_WHEN_STOPPED);
            }
            Self::Stopped | Self::Unaffected => {}
        }
        Ok(())
    }
}
