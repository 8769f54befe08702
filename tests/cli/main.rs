//! The binary, driven as its users drive it, in temporary projects.

mod approve;
mod books;
mod changes;
mod collisions;
mod conformance;
mod foreign;
mod gate;
mod gated;
mod limits;
mod messages;
mod near_misses;
mod not_run;
mod ordinary_files;
mod ownership;
#[path = "../support/process.rs"]
mod process;
mod project;
mod pull_requests;
mod review;
mod settings;
mod shards;
#[cfg(unix)]
#[path = "../support/terminal.rs"]
mod terminal;
mod text_stays_text;
