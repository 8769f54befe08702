//! The binary, driven as its users drive it, in temporary projects.

mod approve;
mod books;
mod causes;
mod changes;
mod collisions;
mod conformance;
mod cucumber_json;
mod editor;
mod evidence;
mod face;
mod foreign;
mod gate;
mod gated;
mod history;
mod init;
mod leniency;
mod limits;
mod messages;
mod near_misses;
mod no_run;
mod not_run;
mod nothing_lost;
mod ordinary_files;
mod ownership;
#[path = "../support/process.rs"]
mod process;
mod project;
mod pull_requests;
mod review;
mod revisions;
mod runners;
mod serve;
#[path = "../support/serving.rs"]
mod serving;
mod settings;
mod several_runs;
mod shards;
mod staged;
mod standouts;
mod step_usage;
#[cfg(unix)]
mod team_suite;
#[cfg(unix)]
#[path = "../support/terminal.rs"]
mod terminal;
mod text_stays_text;
mod told_once;
mod trends;
mod wording;
