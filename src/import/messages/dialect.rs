//! The ways in which writers of Messages differ. Each runner's file under `runners` gives its own.

use super::{Stream, stream::AttemptMessages, wire::TestCase};

/// The defaults are what the protocol asks for.
pub trait Dialect: Sync {
    /// Rewrites a run's messages into what the protocol asks for, before they are checked.
    fn normalise(&self, _stream: &mut Stream) {}

    /// Does the same for one finished attempt, where that takes its test case.
    fn normalise_attempt(&self, _attempt: &mut AttemptMessages, _test_case: &TestCase) {}

    /// Says what to do about a stream that never finishes its run.
    fn cut_short_help(&self) -> &'static str {
        "The run was cut short, or this is not a file of Cucumber Messages. Run the suite again."
    }
}

/// The dialect of a writer that needs no file of its own.
pub struct Usual;

impl Dialect for Usual {}
