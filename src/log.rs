//! A writer that puts text beside the step that writes it.

use std::io::{self, Write};

/// Writes to the log of the step or hook that is running. The site shows that log, and so does the
/// terminal when the scenario fails.
///
/// A log is never approved. Outside a step, as in a task that one spawned, the text goes to
/// standard error. For `tracing`, give `Log::default` to a subscriber's `with_writer`.
///
/// ```
/// use std::io::Write;
///
/// writeln!(rulebook::Log::default(), "the reply was {}", 404).unwrap();
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Log {}

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let was_logged = crate::run::world::log(bytes);
        if was_logged {
            Ok(bytes.len())
        } else {
            io::stderr().write(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
