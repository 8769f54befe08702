//! A caller on a current-thread tokio runtime stops that runtime for as long as it waits for us.

use std::time::Duration;

use tokio::runtime::{Handle, RuntimeFlavor};

use super::terminal::{self, Severity};
use crate::{
    driver::Config,
    problem::{Problem, Result},
};

const HELP: &str = "Await `test_async` or `main_async` instead, or use the multi-threaded runtime of #[tokio::main].";
const PATIENCE: Duration = Duration::from_secs(15);

#[derive(Clone, Copy)]
pub enum Caller {
    Free,
    /// Its runtime has no tasks, but may have sockets and timers, which tokio does not tell.
    Blocked,
    BlockedWithTasks,
}

impl Caller {
    pub fn current() -> Self {
        match Handle::try_current() {
            Ok(runtime) if runtime.runtime_flavor() != RuntimeFlavor::CurrentThread => Self::Free,
            Ok(runtime) if runtime.metrics().num_alive_tasks() > 0 => Self::BlockedWithTasks,
            Ok(_) => Self::Blocked,
            Err(_) => Self::Free,
        }
    }

    /// The settings with which no step can wait for that runtime for ever.
    pub fn allow(self, config: Config) -> Result<Config> {
        let cause = "this was called on a current-thread tokio runtime, which cannot run until Rulebook returns";
        match self {
            Self::BlockedWithTasks => {
                Err(Problem::new(format!("{cause}, and it has tasks"), HELP).into())
            }
            Self::Blocked if config.timeout.is_none() => {
                let help = format!(
                    "A step that uses what was set up there would hang, so steps time out after {PATIENCE:?}.\n{HELP}"
                );
                terminal::problems(Severity::Warning, &[Problem::new(cause, help)]);
                Ok(Config {
                    timeout: Some(PATIENCE),
                    ..config
                })
            }
            _ => Ok(config),
        }
    }
}
