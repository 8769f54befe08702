//! A process whose output is of interest only if it fails.

use std::{
    io::{self, PipeReader, Read},
    process::{Command, ExitStatus, Stdio},
    sync::{Arc, Mutex},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use crate::{locked, process::ProcessTree};

const KEPT_BYTES: usize = 16 << 10;
const SHOWN_LINES: usize = 30;
/// How long an ending process is given to exit, and its last output to arrive.
const LAST_MOMENT: Duration = Duration::from_millis(500);
const POLL_EVERY: Duration = Duration::from_millis(2);

pub struct Child {
    tree: ProcessTree,
    output: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl Child {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let (pipe, writer) = io::pipe()?;
        command
            .stdin(Stdio::null())
            .stdout(writer.try_clone()?)
            .stderr(writer);
        let tree = ProcessTree::spawn(&mut command)?;

        let output = Arc::<Mutex<Vec<u8>>>::default();
        let output_to_fill = Arc::clone(&output);
        let reader = thread::Builder::new().spawn(move || keep_the_end(pipe, &output_to_fill))?;
        Ok(Self {
            tree,
            output,
            reader,
        })
    }

    pub fn exit_status(&self) -> Option<ExitStatus> {
        self.tree.try_wait().ok().flatten()
    }

    /// Waits a moment for a process that is known to be ending.
    pub fn await_exit(&self) -> Option<ExitStatus> {
        wait_a_moment_for(|| self.exit_status().is_some());
        self.exit_status()
    }

    /// Kills the process, and gives the last lines that it printed.
    pub fn end(&self) -> String {
        self.tree.kill();
        wait_a_moment_for(|| self.reader.is_finished());

        let bytes = locked(&self.output);
        let text = String::from_utf8_lossy(&bytes);
        let text = console::strip_ansi_codes(&text);
        let lines: Vec<&str> = text
            .lines()
            .filter(|line| !line.trim().is_empty())
            .collect();
        lines[lines.len().saturating_sub(SHOWN_LINES)..].join("\n")
    }
}

fn wait_a_moment_for(is_over: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_over() && start.elapsed() < LAST_MOMENT {
        thread::sleep(POLL_EVERY);
    }
}

/// The pipe must be read all the while, or a step that prints much would block.
fn keep_the_end(mut pipe: PipeReader, kept: &Mutex<Vec<u8>>) {
    let mut block = [0; 8 << 10];
    loop {
        match pipe.read(&mut block) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Ok(0) | Err(_) => return,
            Ok(length) => {
                let mut kept = locked(kept);
                kept.extend(&block[..length]);
                let excess = kept.len().saturating_sub(KEPT_BYTES);
                kept.drain(..excess);
            }
        }
    }
}
