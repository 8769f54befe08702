//! The `rulebook` command.

mod games;

fn main() {}
