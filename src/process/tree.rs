//! A child process, with all the processes that it starts.

use std::{
    io,
    process::{Child, Command, ExitStatus},
    sync::{Arc, Mutex},
};

use super::platform::Group;
use crate::locked;

/// The whole tree ends when this is dropped, and when Rulebook ends in any way.
///
/// It can be shared between threads, so that one can kill a process that another is reading from.
pub struct ProcessTree {
    root: Arc<Mutex<Child>>,
    group: Group,
}

impl ProcessTree {
    /// The child cannot read from the terminal, so give it a pipe or nothing as its input.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let (root, group) = Group::spawn(command)?;
        Ok(Self { root, group })
    }

    /// How the first process ended, if it has. What it started may still be running.
    pub fn try_wait(&self) -> io::Result<Option<ExitStatus>> {
        locked(&self.root).try_wait()
    }

    /// Asks the processes to end, gives them a moment to clean up, and then kills them.
    pub fn stop(&self) {
        self.group.stop();
        _ = locked(&self.root).wait();
    }

    /// Kills the processes at once.
    pub fn kill(&self) {
        self.group.kill();
        _ = locked(&self.root).wait();
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.kill();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::{
        io::{BufRead, BufReader, Read},
        process::Stdio,
    };

    use super::*;
    use crate::process::shell;

    /// Starts a script, and waits for its first line.
    fn start(script: &str) -> (ProcessTree, impl Read + use<>) {
        let mut command = shell(script);
        let (reader, writer) = io::pipe().unwrap();
        command.stdin(Stdio::null()).stdout(writer);
        let tree = ProcessTree::spawn(&mut command).unwrap();
        let mut output = BufReader::new(reader);
        output.read_line(&mut String::new()).unwrap();
        (tree, output)
    }

    /// This returns only when every process that holds the pipe has ended.
    fn rest_of(output: impl Read) -> String {
        io::read_to_string(output).unwrap()
    }

    #[test]
    fn dropping_ends_what_the_child_left_running() {
        let (tree, output) = start("(sleep 20; echo survived) & echo ready");
        drop(tree);
        assert_eq!(rest_of(output), "");
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_descendant_that_left_the_group_ends_too() {
        let (tree, output) = start("setsid sh -c 'echo ready; sleep 20; echo survived' & wait");
        tree.kill();
        assert_eq!(rest_of(output), "");
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn what_such_a_descendant_left_running_ends_too() {
        let leaves_an_orphan = "( (sleep 20; echo survived) & ); echo ready; sleep 20";
        let (tree, output) = start(&format!("setsid sh -c '{leaves_an_orphan}' & wait"));
        tree.kill();
        assert_eq!(rest_of(output), "");
    }

    #[test]
    fn stopping_lets_the_child_clean_up() {
        let (tree, output) = start("trap 'echo cleaned; exit' TERM; sleep 20 & echo ready; wait");
        tree.stop();
        assert_eq!(rest_of(output), "cleaned\n");
    }

    #[test]
    fn stopping_kills_a_child_that_will_not_end() {
        let (tree, output) = start("trap '' TERM; echo ready; sleep 20; echo survived");
        tree.stop();
        assert_eq!(rest_of(output), "");
    }
}
