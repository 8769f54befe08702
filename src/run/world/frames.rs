//! Carries frames and logs from a running step to that step's record.

use std::cell::RefCell;

use crate::Frame;

tokio::task_local! {
    static SHOWN: RefCell<Shown>;
}

#[derive(Default)]
pub(super) struct Shown {
    pub frames: Vec<Frame>,
    pub log: Vec<u8>,
}

/// At least this much of a step's log is kept.
const LOG_BYTES: usize = 16 << 10;

/// Adds to the log of the step or hook that is running. Returns whether there is one.
pub fn log(bytes: &[u8]) -> bool {
    SHOWN
        .try_with(|shown| shown.borrow_mut().add_to_log(bytes))
        .is_ok()
}

impl Shown {
    fn add_to_log(&mut self, bytes: &[u8]) {
        self.log.extend(bytes);
        // The end is kept, because it is nearest to the failure.
        if self.log.len() > 2 * LOG_BYTES {
            self.log.drain(..self.log.len() - LOG_BYTES);
        }
    }
}

pub(super) fn is_in_step() -> bool {
    SHOWN.try_with(|_| ()).is_ok()
}

impl Frame {
    /// Adds the frame to the step or hook that is running.
    ///
    /// Anywhere else it does nothing: under plain cucumber, in a unit test, or in a task or thread
    /// that the step spawned. Have such a task return its frame, and show it from the step.
    ///
    /// # Panics
    ///
    /// If the frame cannot be drawn, as with a die that shows 7. That fails the step.
    pub fn show(self) {
        if let Some(flaw) = self.flaw() {
            panic!("This step's picture cannot be drawn: {flaw}.");
        }
        _ = SHOWN.try_with(|shown| shown.borrow_mut().frames.push(self));
    }
}

/// Runs `work` and returns what it showed. Each call has its own list, however
/// scenarios interleave.
pub(super) async fn capture<T>(work: impl Future<Output = T>) -> (T, Shown) {
    let work_and_take = async {
        let value = work.await;
        (value, SHOWN.with(RefCell::take))
    };
    SHOWN.scope(RefCell::default(), work_and_take).await
}
