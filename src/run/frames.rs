//! Carries frames from a running step to that step's record.

use std::cell::RefCell;

use crate::Frame;

tokio::task_local! {
    static FRAMES: RefCell<Vec<Frame>>;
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
        _ = FRAMES.try_with(|frames| frames.borrow_mut().push(self));
    }
}

/// Runs `work` and returns the frames that it showed. Each call has its own list, however
/// scenarios interleave.
pub(super) async fn capture<T>(work: impl Future<Output = T>) -> (T, Vec<Frame>) {
    FRAMES.scope(RefCell::default(), async { (work.await, FRAMES.with(RefCell::take)) }).await
}
