//! Runs a cucumber suite, draws the run as illustrated books, and gates the build on them.
//!
//! An existing cucumber-rs suite keeps its World and its steps. Only `main` changes:
//!
//! ```no_run
//! use cucumber::{World, given};
//! use rulebook::{Frame, Rulebook};
//!
//! #[derive(Debug, Default, World)]
//! struct Account {
//!     balance: i64,
//! }
//!
//! #[given(expr = "a balance of {int}")]
//! fn opening_balance(account: &mut Account, balance: i64) {
//!     account.balance = balance;
//!     Frame::new(format!("The account opens with {balance}.")).show(); // Pictures are optional.
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     Rulebook::<Account>::new().features("tests/features").test()
//! }
//! ```
//!
//! [`Rulebook`] sets up the run, and [`Frame`] is what a step adds to the books. A World that offers
//! its [`Move`]s and [`Fact`]s can also be [explored](Rulebook::explore).

// `tests/layers.rs` says which of these may use which.
mod approval;
mod builder;
mod cli;
mod decode;
mod driver;
mod explore;
mod import;
mod log;
mod model;
mod page;
mod problem;
mod process;
mod report;
mod run;
mod runners;
mod scrub;
mod serve;
mod spec;
mod store;
mod text;
mod trends;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use builder::Rulebook;
pub use log::Log;
pub use model::{Board, Cell, Fact, Frame, Layout, Move, Token, Tone};

/// Steps panic to fail, so a poisoned lock is no sign of damage here.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
