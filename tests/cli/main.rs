//! The binary, driven as its users drive it, in temporary projects.

mod approve;
mod books;
mod changes;
mod gate;
mod messages;
mod project;
mod pull_requests;
mod shards;
