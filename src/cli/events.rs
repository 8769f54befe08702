//! Prints what the driver tells during a run. Progress is a bar on a terminal, and plain lines elsewhere.

use std::{
    io::{self, IsTerminal},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::terminal::{self, Severity};
use crate::driver::Event;

const BAR_AFTER: Duration = Duration::from_millis(300);
const FIRST_LINE_AFTER: Duration = Duration::from_secs(2);
const LINE_EVERY: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Printer {
    /// When progress is next worth showing.
    due: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Printer {
    pub fn print(&mut self, event: Event) {
        match event {
            Event::WaitingFor(folder) => {
                terminal::aside(&format!(
                    "Waiting for another run to finish with {}",
                    folder.display()
                ));
            }
            Event::UsingEmbedded(root) => {
                let root = root.display();
                terminal::say(&format!(
                    "There is no {root} folder here, so these books come from the embedded specs."
                ));
                terminal::say(
                    "For your own, give --features PATH, or --results FILE if another runner plays them.",
                );
            }
            Event::Warnings(warnings) => terminal::problems(Severity::Warning, warnings),
            Event::Progress { done, total } => self.progress(done, total),
            Event::AllPlayed => *self = Self::default(),
        }
    }

    fn progress(&mut self, done: usize, total: usize) {
        let now = Instant::now();
        if !io::stderr().is_terminal() || std::env::var_os("CI").is_some() {
            if self.is_line_due(now) {
                terminal::aside(&format!("Running: {done} of {total} scenarios done"));
            }
        } else if now >= *self.due.get_or_insert(now + BAR_AFTER) {
            let bar = self.bar.get_or_insert_with(|| {
                let style = ProgressStyle::with_template("{bar:32} {pos} of {len} scenarios")
                    .expect("it is valid");
                ProgressBar::new(total as u64)
                    .with_style(style)
                    .with_finish(ProgressFinish::AndClear)
            });
            bar.set_position(done as u64);
        }
    }

    fn is_line_due(&mut self, now: Instant) -> bool {
        let is_due = now >= *self.due.get_or_insert(now + FIRST_LINE_AFTER);
        if is_due {
            self.due = Some(now + LINE_EVERY);
        }
        is_due
    }
}

#[cfg(test)]
#[test]
fn a_long_run_gets_a_line_soon_and_then_every_ten_seconds() {
    let (mut printer, start) = (Printer::default(), Instant::now());
    let due: Vec<u64> = (0..30)
        .filter(|second| printer.is_line_due(start + Duration::from_secs(*second)))
        .collect();
    assert_eq!(due, [2, 12, 22]);
}
