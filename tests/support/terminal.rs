//! Starts a program in a pseudo-terminal where Ctrl-C works.

use std::{process::Command, sync::Arc};

use rexpect::session::{PtySession, spawn_command};

pub fn start(command: Command) -> PtySession {
    // A background job ignores SIGINT, and children inherit that. A handler, unlike that, is reset for them.
    signal_hook::flag::register_conditional_default(
        signal_hook::consts::SIGINT,
        Arc::new(true.into()),
    )
    .unwrap();
    spawn_command(command, Some(180_000)).unwrap()
}
