//! On Unix, a process tree is a process group of its own, and the descendants of that group.
//!
//! A terminal's Ctrl-C does not reach such a group, so Rulebook passes the signal on. For the
//! endings that Rulebook cannot see coming, such as SIGKILL, each group has a watchdog.

use std::{
    io,
    os::unix::process::CommandExt,
    process::{Child, Command, Stdio},
    sync::{Arc, Mutex},
    thread,
    time::{Duration, Instant},
};

use rustix::process::{
    Pid, Signal, kill_process, kill_process_group, test_kill_process, test_kill_process_group,
};
use signal_hook::{
    consts::{SIGINT, SIGTERM},
    iterator::Signals,
    low_level::emulate_default_handler,
};

use crate::locked;

/// How long processes that were asked to end may take to clean up.
const GRACE: Duration = Duration::from_secs(2);
const POLL_EVERY: Duration = Duration::from_millis(10);

static RUNNING: Mutex<Running> = Mutex::new(Running {
    leaders: Vec::new(),
    is_handling_signals: false,
});

/// The groups that a signal must be passed on to.
struct Running {
    leaders: Vec<Leader>,
    is_handling_signals: bool,
}

/// The first process of a group, whose id is also the group's.
#[derive(Clone)]
struct Leader {
    id: Pid,
    process: Arc<Mutex<Child>>,
}

pub struct Group {
    leader: Leader,
    /// It is `None` once the group has ended, after which the system may give its id to another.
    watchdog: Mutex<Option<Child>>,
}

/// A command that runs a line as the system's shell reads it.
pub fn shell(line: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.arg("-c").arg(line);
    command
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Arc<Mutex<Child>>, Self)> {
        let mut running = locked(&RUNNING);
        if !running.is_handling_signals {
            handle_signals()?;
            running.is_handling_signals = true;
        }

        let child = command.process_group(0).spawn()?;
        let leader = Leader {
            id: Pid::from_child(&child),
            process: Arc::new(Mutex::new(child)),
        };
        let watchdog = start_watchdog(leader.id).inspect_err(|_| kill(&leader))?;
        running.leaders.push(leader.clone());

        let process = Arc::clone(&leader.process);
        let watchdog = Mutex::new(Some(watchdog));
        Ok((process, Self { leader, watchdog }))
    }

    pub fn stop(&self) {
        self.end_with(|leader| stop(std::slice::from_ref(leader), Signal::TERM));
    }

    pub fn kill(&self) {
        self.end_with(kill);
    }

    fn end_with(&self, end: impl FnOnce(&Leader)) {
        let mut slot = locked(&self.watchdog);
        let Some(mut watchdog) = slot.take() else {
            return;
        };
        // While a signal is being passed on, this waits until Rulebook has ended. So the group
        // keeps its time to clean up, and nobody reports its ending as a fault.
        let mut running = locked(&RUNNING);
        end(&self.leader);
        running.leaders.retain(|other| other.id != self.leader.id);
        _ = watchdog.kill();
        _ = watchdog.wait();
    }
}

/// Starts a shell that kills the group when its input closes, which it does when Rulebook ends.
fn start_watchdog(group: Pid) -> io::Result<Child> {
    shell(&format!(
        "read line; kill -s KILL -- -{}",
        group.as_raw_pid()
    ))
    .process_group(0)
    .stdin(Stdio::piped())
    .stdout(Stdio::null())
    .stderr(Stdio::null())
    .spawn()
}

/// From now on, Ctrl-C and SIGTERM stop every group before they end Rulebook as usual.
fn handle_signals() -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    thread::Builder::new().spawn(move || {
        for number in signals.forever() {
            let running = locked(&RUNNING);
            let signal = Signal::from_named_raw(number).unwrap_or(Signal::TERM);
            stop(&running.leaders, signal);
            _ = emulate_default_handler(number);
        }
    })?;
    Ok(())
}

fn kill(leader: &Leader) {
    Members::of(std::slice::from_ref(leader)).kill();
}

fn stop(leaders: &[Leader], signal: Signal) {
    let members = Members::of(leaders);
    members.send(signal);
    let deadline = Instant::now() + GRACE;
    while members.is_any_alive() {
        if Instant::now() > deadline {
            return members.kill();
        }
        thread::sleep(POLL_EVERY);
    }
}

impl Leader {
    /// A process that has ended counts as alive until its parent has asked how it ended.
    fn is_group_alive(&self) -> bool {
        _ = locked(&self.process).try_wait();
        test_kill_process_group(self.id).is_ok()
    }
}

/// The processes of some trees.
struct Members {
    leaders: Vec<Leader>,
    /// The descendants that have left their group, as the browsers of test tools do.
    detached: Vec<Pid>,
}

impl Members {
    fn of(leaders: &[Leader]) -> Self {
        let mut leaders = leaders.to_vec();
        leaders.retain(Leader::is_group_alive);
        let groups: Vec<Pid> = leaders.iter().map(|leader| leader.id).collect();
        let detached = detached_from(&groups);
        Self { leaders, detached }
    }

    fn send(&self, signal: Signal) {
        for leader in &self.leaders {
            _ = kill_process_group(leader.id, signal);
        }
        for &process in &self.detached {
            _ = kill_process(process, signal);
        }
    }

    fn kill(&self) {
        // One that leads a group of its own may have started more since they were listed.
        for &process in &self.detached {
            _ = kill_process_group(process, Signal::KILL);
        }
        self.send(Signal::KILL);
    }

    fn is_any_alive(&self) -> bool {
        let is_alive = |&process: &Pid| test_kill_process(process).is_ok();
        self.leaders.iter().any(Leader::is_group_alive) || self.detached.iter().any(is_alive)
    }
}

/// The descendants of these groups' processes that are in other groups.
fn detached_from(groups: &[Pid]) -> Vec<Pid> {
    if groups.is_empty() {
        return Vec::new();
    }
    let (inside, mut outside): (Vec<_>, Vec<_>) = list_processes()
        .into_iter()
        .partition(|process| groups.contains(&process.group));

    let mut parents: Vec<Pid> = inside.iter().map(|process| process.id).collect();
    let mut detached = Vec::new();
    while let Some(parent) = parents.pop() {
        for child in outside.extract_if(.., |process| process.parent == parent) {
            parents.push(child.id);
            detached.push(child.id);
        }
    }
    detached
}

struct ListedProcess {
    id: Pid,
    parent: Pid,
    group: Pid,
}

/// Many containers have no `ps`, so Linux is asked directly.
#[cfg(target_os = "linux")]
fn list_processes() -> Vec<ListedProcess> {
    let Ok(entries) = std::fs::read_dir("/proc") else {
        return Vec::new();
    };
    let read = |entry: std::fs::DirEntry| {
        // The line is `ID (NAME) STATE PARENT GROUP …`, and a name may hold anything.
        let bytes = std::fs::read(entry.path().join("stat")).ok()?;
        let line = String::from_utf8_lossy(&bytes);
        let (id, _) = line.split_once(' ')?;
        let (_, after_name) = line.rsplit_once(") ")?;
        let mut fields = after_name.split(' ').skip(1);
        ListedProcess::parse(id, fields.next()?, fields.next()?)
    };
    entries.flatten().filter_map(read).collect()
}

#[cfg(not(target_os = "linux"))]
fn list_processes() -> Vec<ListedProcess> {
    let arguments = ["-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid="];
    let Ok(output) = Command::new("ps").args(arguments).output() else {
        return Vec::new();
    };
    let read = |line: &str| {
        let mut fields = line.split_whitespace();
        ListedProcess::parse(fields.next()?, fields.next()?, fields.next()?)
    };
    let text = String::from_utf8_lossy(&output.stdout);
    text.lines().filter_map(read).collect()
}

impl ListedProcess {
    fn parse(id: &str, parent: &str, group: &str) -> Option<Self> {
        Some(Self {
            id: parse_id(id)?,
            parent: parse_id(parent)?,
            group: parse_id(group)?,
        })
    }
}

fn parse_id(text: &str) -> Option<Pid> {
    let number: u32 = text.parse().ok()?;
    Pid::from_raw(number.try_into().ok()?)
}
