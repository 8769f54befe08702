//! Executable specs that become illustrated, approved books.

mod book;
mod run;

pub use book::{Board, Cell, Frame, Layout, Token, Tone};
