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
mod project;
mod pull_requests;
mod shards;
mod text_stays_text;
