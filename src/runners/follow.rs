//! Runs a command to its end, and passes on what it prints.

use std::{
    collections::VecDeque,
    io::{self, PipeReader, Read},
    process::{Command, ExitStatus, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use crate::{process::ProcessTree, text};

const POLL_EVERY: Duration = Duration::from_millis(10);
const TICK_EVERY: Duration = Duration::from_millis(100);
/// A line that grows slowly, such as a row of dots, is passed on after this long.
const LONGEST_WAIT_FOR_A_LINE: Duration = Duration::from_secs(2);
/// A daemon that the command started may keep its output open for ever.
const LONGEST_WAIT_FOR_THE_REST: Duration = Duration::from_millis(200);
const CHUNK_BYTES: usize = 64 << 10;
const CHUNKS_IN_FLIGHT: usize = 16;
const KEPT_LINES: usize = 30;
const KEPT_CHARACTERS_OF_A_LINE: usize = 300;

pub trait Observer {
    /// Is given whole lines, without colours or the last line break.
    fn output(&self, lines: &str);

    /// Is called several times a second.
    fn tick(&self);

    fn is_cancelled(&self) -> bool;
}

pub struct Ending {
    pub status: ExitStatus,
    /// The last lines that the command printed.
    pub last_output: String,
}

/// Gives `None` if the run was cancelled. Whatever the command leaves running is ended.
pub fn follow(mut command: Command, observer: &dyn Observer) -> io::Result<Option<Ending>> {
    // One pipe keeps the two streams in the order in which they were written.
    let (reader, writer) = io::pipe()?;
    command.stdin(Stdio::null());
    command.stdout(writer.try_clone()?);
    command.stderr(writer);
    let tree = ProcessTree::spawn(&mut command)?;
    // The command holds our copy of the pipe's other end.
    drop(command);

    let chunks = read_in_chunks(reader)?;
    let mut output = Output::new(observer);
    let mut next_tick = Instant::now();
    let status = loop {
        match chunks.recv_timeout(POLL_EVERY) {
            Ok(chunk) => output.add(&chunk),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => thread::sleep(POLL_EVERY / 4),
        }
        if let Some(status) = tree.try_wait()? {
            break status;
        }
        if observer.is_cancelled() {
            tree.stop();
            return Ok(None);
        }
        if Instant::now() >= next_tick {
            output.pass_on_if_overdue();
            observer.tick();
            next_tick = Instant::now() + TICK_EVERY;
        }
    };

    tree.kill();
    // What the command itself printed is now in the channel or in the pipe.
    for _ in 0..2 * CHUNKS_IN_FLIGHT {
        match chunks.recv_timeout(LONGEST_WAIT_FOR_THE_REST) {
            Ok(chunk) => output.add(&chunk),
            Err(_) => break,
        }
    }
    Ok(Some(Ending {
        status,
        last_output: output.finish(),
    }))
}

fn read_in_chunks(mut reader: PipeReader) -> io::Result<Receiver<Vec<u8>>> {
    let (sender, receiver) = mpsc::sync_channel(CHUNKS_IN_FLIGHT);
    thread::Builder::new().spawn(move || {
        let mut buffer = vec![0; CHUNK_BYTES];
        while let Ok(length @ 1..) = reader.read(&mut buffer) {
            if sender.send(buffer[..length].to_vec()).is_err() {
                break;
            }
        }
    })?;
    Ok(receiver)
}

/// Cuts a command's output into lines, and remembers the last of them.
struct Output<'a> {
    observer: &'a dyn Observer,
    unfinished: Vec<u8>,
    unfinished_since: Instant,
    last_lines: VecDeque<String>,
}

impl<'a> Output<'a> {
    fn new(observer: &'a dyn Observer) -> Self {
        Self {
            observer,
            unfinished: Vec::new(),
            unfinished_since: Instant::now(),
            last_lines: VecDeque::new(),
        }
    }

    fn add(&mut self, chunk: &[u8]) {
        if self.unfinished.is_empty() {
            self.unfinished_since = Instant::now();
        }
        self.unfinished.extend_from_slice(chunk);
        if let Some(last_break) = self.unfinished.iter().rposition(|&byte| byte == b'\n') {
            self.pass_on(last_break + 1);
        } else if self.unfinished.len() >= CHUNK_BYTES {
            self.pass_on(self.unfinished.len());
        }
    }

    fn pass_on_if_overdue(&mut self) {
        if self.unfinished_since.elapsed() > LONGEST_WAIT_FOR_A_LINE {
            self.pass_on(self.unfinished.len());
        }
    }

    fn pass_on(&mut self, length: usize) {
        if length == 0 {
            return;
        }
        let bytes: Vec<u8> = self.unfinished.drain(..length).collect();
        self.unfinished_since = Instant::now();
        let coloured = String::from_utf8_lossy(&bytes);
        let plain = console::strip_ansi_codes(&coloured);
        let lines: Vec<&str> = plain.lines().map(as_a_terminal_shows).collect();
        self.observer.output(&lines.join("\n"));

        for line in lines.iter().filter(|line| !line.trim().is_empty()) {
            if self.last_lines.len() == KEPT_LINES {
                self.last_lines.pop_front();
            }
            let line = text::shortened(line, KEPT_CHARACTERS_OF_A_LINE);
            self.last_lines.push_back(line.into_owned());
        }
    }

    fn finish(mut self) -> String {
        self.pass_on(self.unfinished.len());
        Vec::from(self.last_lines).join("\n")
    }
}

/// A carriage return starts the line again.
fn as_a_terminal_shows(line: &str) -> &str {
    let line = line.trim_end_matches('\r');
    line.rsplit('\r').next().unwrap_or(line)
}
