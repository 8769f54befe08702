//! Finds the programs of a team's project, and starts them so that none outlives Rulebook.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;
mod runner;
pub mod tools;
mod tree;

pub use platform::shell;
pub use runner::Runner;
pub use tree::ProcessTree;
