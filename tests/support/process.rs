//! Runs a program against a deadline, so that a regression fails its test instead of hanging it.

use std::{
    fs,
    process::{Child, Command},
    time::Duration,
};

use tempfile::NamedTempFile;
use wait_timeout::ChildExt;

/// Far longer than any passing test needs, on any machine.
const DEADLINE: Duration = Duration::from_secs(180);

/// It is killed when dropped.
pub struct Running {
    pub child: Child,
    outputs: [NamedTempFile; 2],
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let outputs = [(); 2].map(|()| NamedTempFile::new().unwrap());
        let child = command
            .stdout(outputs[0].reopen().unwrap())
            .stderr(outputs[1].reopen().unwrap())
            .spawn()
            .unwrap();
        Self { child, outputs }
    }

    /// Standard output, then standard error.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(
            &self
                .outputs
                .each_ref()
                .map(|file| fs::read(file).unwrap())
                .concat(),
        )
        .into_owned()
    }

    #[track_caller]
    pub fn wait_until_it_says(&mut self, words: &str) {
        let (start, pause) = (std::time::Instant::now(), Duration::from_millis(10));
        let mut is_over = false;
        while !self.text().contains(words) {
            assert!(!is_over, "expected {words:?} in:\n{}", self.text());
            std::thread::sleep(pause);
            is_over = self.child.try_wait().unwrap().is_some() || start.elapsed() > DEADLINE;
        }
    }

    /// Ends its input. Returns the exit code, and all that it printed.
    #[track_caller]
    pub fn finish(mut self) -> (i32, String) {
        let status = self
            .child
            .wait_timeout(DEADLINE)
            .unwrap()
            .unwrap_or_else(|| panic!("it hangs:\n{}", self.text()));
        (status.code().unwrap_or(-1), self.text())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
