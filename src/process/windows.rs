//! On Windows, a process tree is a job, which the system ends when its handle is closed.
//!
//! That happens however Rulebook ends, so nothing here handles Ctrl-C.

use std::{
    io,
    os::windows::{io::AsRawHandle, process::CommandExt},
    process::{Child, Command},
    sync::{Arc, Mutex},
};

use win32job::{ExtendedLimitInfo, Job};

use crate::locked;

pub struct Group {
    job: Mutex<Option<Job>>,
}

/// A command that runs a line as the system's shell reads it.
pub fn shell(line: &str) -> Command {
    let mut command = Command::new("cmd");
    // With `/s`, cmd takes off the outer quotes and leaves the rest as it is written.
    command.raw_arg(format!("/d /s /c \"{line}\""));
    command
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Arc<Mutex<Child>>, Self)> {
        let mut limits = ExtendedLimitInfo::new();
        limits.limit_kill_on_job_close();
        let job = Job::create_with_limit_info(&limits).map_err(io::Error::other)?;

        let mut child = command.spawn()?;
        if let Err(error) = job.assign_process(child.as_raw_handle() as isize) {
            _ = child.kill();
            return Err(io::Error::other(error));
        }
        let job = Mutex::new(Some(job));
        Ok((Arc::new(Mutex::new(child)), Self { job }))
    }

    /// Windows has no signal that asks a process to end.
    pub fn stop(&self) {
        self.kill();
    }

    pub fn kill(&self) {
        locked(&self.job).take();
    }
}
