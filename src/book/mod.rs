//! The document model: plain data, no I/O.

mod board;
mod frame;

pub use board::{Board, Cell, Layout, Token, Tone};
pub use frame::Frame;
