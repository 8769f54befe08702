//! The binary, driven as its users drive it, in temporary projects.

mod approve;
mod books;
mod changes;
mod collisions;
mod conformance;
mod gate;
mod limits;
mod messages;
mod near_misses;
mod ordinary_files;
#[path = "../support/process.rs"]
#[allow(dead_code, reason = "each target uses part of it")]
mod process;
mod project;
mod pull_requests;
mod settings;
mod shards;
#[cfg(unix)]
#[path = "../support/terminal.rs"]
mod terminal;
mod text_stays_text;
