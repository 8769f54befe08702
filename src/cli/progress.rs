//! Signs of life in a long run: a bar on a terminal, plain lines elsewhere.

use std::{
    io::{self, IsTerminal},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::terminal;

const BAR_AFTER: Duration = Duration::from_millis(300);
const FIRST_LINE_AFTER: Duration = Duration::from_secs(2);
const LINE_EVERY: Duration = Duration::from_secs(10);

/// Returns what to call with the number of scenarios done. The bar goes when it is dropped.
pub fn reporter(total: usize) -> impl FnMut(usize) {
    let is_terminal = io::stderr().is_terminal() && std::env::var_os("CI").is_none();
    let mut due = Instant::now() + if is_terminal { BAR_AFTER } else { FIRST_LINE_AFTER };
    let mut bar = None;
    move |done| {
        if Instant::now() < due {
        } else if is_terminal {
            let style = || {
                ProgressStyle::with_template("{bar:32} {pos} of {len} scenarios")
                    .unwrap_or(ProgressStyle::default_bar())
            };
            bar.get_or_insert_with(|| {
                ProgressBar::new(total as u64).with_style(style()).with_finish(ProgressFinish::AndClear)
            })
            .set_position(done as u64);
        } else {
            terminal::aside(&format!("Running: {done} of {total} scenarios done"));
            due = Instant::now() + LINE_EVERY;
        }
    }
}
