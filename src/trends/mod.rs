//! The log of past runs, and what it shows of today's scenarios.

mod findings;
mod fingerprint;
mod keys;
mod line;
mod log;
mod timeline;

pub use findings::{Changes, Flaky, Timed};
pub use fingerprint::{Fingerprint, Hasher};
pub use keys::Keys;
pub use line::{Heading, Mark};
pub use log::{KEPT_RUNS, Log};
pub use timeline::{LoggedRun, Streak, Timeline};
