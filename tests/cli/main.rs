//! The binary, driven as its users drive it, in temporary projects.

mod project;
