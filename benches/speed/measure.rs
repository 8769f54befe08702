//! Times whole processes.

use std::{
    fmt,
    process::{Command, Stdio},
    time::Instant,
};

use wait4::Wait4;

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub megabytes: f64,
}

impl Cost {
    /// The median time and the highest peak of memory.
    pub fn typical(costs: Vec<Self>) -> Self {
        let megabytes = costs.iter().map(|cost| cost.megabytes).fold(0.0, f64::max);
        Self {
            seconds: median(costs.iter().map(|cost| cost.seconds).collect()),
            megabytes,
        }
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:6.2} s {:5.0} MB", self.seconds, self.megabytes)
    }
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// One run, which must end with `code`.
pub fn once(command: &mut Command, code: i32) -> Cost {
    let start = Instant::now();
    let used = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .and_then(|child| child.wait4())
        .expect("the command runs");
    assert_eq!(used.status.code(), Some(code), "{command:?}");
    Cost {
        seconds: start.elapsed().as_secs_f64(),
        megabytes: used.rusage.maxrss as f64 / 1e6,
    }
}

pub fn repeated(runs: usize, mut run: impl FnMut() -> Cost) -> Cost {
    Cost::typical((0..runs).map(|_| run()).collect())
}

/// The sides take turns, so that a machine that slows down slows them all.
pub fn in_turns<const SIDES: usize>(
    runs: usize,
    mut run: impl FnMut(usize) -> Cost,
) -> [Cost; SIDES] {
    let rounds: Vec<[Cost; SIDES]> = (0..runs).map(|_| std::array::from_fn(&mut run)).collect();
    std::array::from_fn(|side| Cost::typical(rounds.iter().map(|round| round[side]).collect()))
}
