//! Prints what the driver tells during a run.
//!
//! Progress is a bar on a terminal, and plain lines elsewhere.

use std::{
    env,
    io::{self, IsTerminal},
    path::Path,
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::terminal;
use crate::{driver::Event, text::counted};

const BAR_AFTER: Duration = Duration::from_millis(300);
const FIRST_LINE_AFTER: Duration = Duration::from_secs(2);
const LINE_EVERY: Duration = Duration::from_secs(10);

/// What progress is told of.
struct Work {
    verb: &'static str,
    items: &'static str,
}

const SCENARIOS: Work = Work {
    verb: "Running",
    items: "scenarios",
};
const WALKS: Work = Work {
    verb: "Exploring",
    items: "walks",
};

#[derive(Default)]
pub struct Printer {
    /// When the first progress was reported.
    started: Option<Instant>,
    next_line_due: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Printer {
    pub fn print(&mut self, event: Event) {
        match event {
            Event::WaitingFor(folder) => {
                let folder = folder.display();
                terminal::aside(&format!("Waiting for another run to finish with {folder}"));
            }
            Event::UsingEmbedded(root) => print_use_of_embedded_specs(root),
            Event::Warnings(warnings) => terminal::warnings(warnings),
            Event::Note(note) => terminal::aside(note),
            Event::SuiteStarted(command) => {
                terminal::aside(&format!("Running the suite: {command}"));
            }
            Event::SuiteOutput(lines) => self.print_above_the_bar(lines),
            Event::SuiteStillRunning => self.print_time_so_far(),
            Event::Progress { done, total } => self.print_progress(&SCENARIOS, done, total),
            Event::Walked { done, total } => self.print_progress(&WALKS, done, total),
            Event::AllPlayed => *self = Self::default(),
        }
    }

    fn print_above_the_bar(&self, lines: &str) {
        match &self.bar {
            Some(bar) => bar.suspend(|| terminal::aside(lines)),
            None => terminal::aside(lines),
        }
    }

    fn print_time_so_far(&mut self) {
        let seconds = self.time_so_far().as_secs() as usize;
        if self.is_line_due(Instant::now()) {
            terminal::aside(&format!("Running: {} so far", counted(seconds, "second")));
        }
    }

    fn print_progress(&mut self, work: &Work, done: usize, total: usize) {
        let can_draw_a_bar = io::stderr().is_terminal() && env::var_os("CI").is_none();
        if !can_draw_a_bar {
            if self.is_line_due(Instant::now()) {
                let Work { verb, items } = work;
                terminal::aside(&format!("{verb}: {done} of {total} {items} done"));
            }
        } else if self.time_so_far() >= BAR_AFTER {
            let bar = self.bar.get_or_insert_with(|| new_bar(work, total));
            bar.set_position(done as u64);
        }
    }

    fn time_so_far(&mut self) -> Duration {
        self.started.get_or_insert_with(Instant::now).elapsed()
    }

    fn is_line_due(&mut self, now: Instant) -> bool {
        let due = self.next_line_due.get_or_insert(now + FIRST_LINE_AFTER);
        if now < *due {
            return false;
        }
        *due = now + LINE_EVERY;
        true
    }
}

fn print_use_of_embedded_specs(root: &Path) {
    let root = root.display();
    terminal::say(&format!(
        "There is no {root} folder here, so these books come from the embedded specs."
    ));
    terminal::say(
        "For your own, give --features PATH, or --results FILE if another runner plays them.",
    );
}

fn new_bar(work: &Work, total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:32} {pos} of {len} {msg}");
    ProgressBar::new(total as u64)
        .with_style(style.expect("the template is valid"))
        .with_message(work.items)
        .with_finish(ProgressFinish::AndClear)
}

#[cfg(test)]
#[test]
fn a_long_run_gets_a_line_soon_and_then_every_ten_seconds() {
    let mut printer = Printer::default();
    let start = Instant::now();
    let due: Vec<u64> = (0..30)
        .filter(|second| printer.is_line_due(start + Duration::from_secs(*second)))
        .collect();
    assert_eq!(due, [2, 12, 22]);
}
