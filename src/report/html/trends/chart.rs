//! Lays out the charts. Every length is a percentage, so that the words keep their size at any width.

use std::fmt::{self, Display};

use askama::Template;

use super::labels;
use crate::{model::Status, report::html::text::Plain, trends::LoggedRun};

/// From the foot of a bar to its top. What matters most stands on the axis, where it is best compared.
const STACKED: [Status; 4] = [
    Status::Failed,
    Status::Pending,
    Status::Skipped,
    Status::Passed,
];

/// One failure among thousands of passes is still drawn this high.
const LOWEST_PIECE: f64 = 1.5;
const WIDEST_BAR: f64 = 9.0;
/// With more runs than this, bars touch and a line has no dots.
const MOST_RUNS_APART: usize = 60;
/// Up to this many runs each have a date under them. More have it at the ends and in the middle.
const MOST_RUNS_DATED: usize = 3;
/// What did not pass gets a chart of its own, if it would fill under one part in so many.
const SHARE_TOO_SMALL_TO_READ: u64 = 5;

/// Each unit of time, with its milliseconds.
const UNITS: [(&str, u64); 4] = [("h", 3_600_000), ("min", 60_000), ("s", 1000), ("ms", 1)];

#[derive(Template)]
#[template(path = "chart.html", whitespace = "suppress")]
pub struct Chart {
    title: &'static str,
    /// What a screen reader says in its place.
    description: String,
    legend: Vec<Status>,
    /// The values at the top and half way up.
    top: String,
    middle: String,
    dates: Vec<DateLabel>,
    columns: Vec<Column>,
    /// The points of a line, as a `<polyline>` has them. It is empty in a chart of bars.
    line: String,
    /// The same with the corners that close the area under it.
    area: String,
}

/// The part of a chart that belongs to one run.
struct Column {
    tip: String,
    left: Percent,
    width: Percent,
    pieces: Vec<Piece>,
    dot: Option<Point>,
}

struct Piece {
    status: Status,
    corner: Point,
    width: Percent,
    height: Percent,
}

#[derive(Clone, Copy)]
struct Point {
    x: Percent,
    y: Percent,
}

struct DateLabel {
    x: Percent,
    anchor: &'static str,
    text: String,
}

#[derive(Clone, Copy)]
struct Percent(f64);

impl Display for Percent {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}%", self.rounded())
    }
}

impl Percent {
    fn rounded(self) -> f64 {
        (self.0 * 100.0).round() / 100.0
    }
}

impl Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{},{}", self.x.rounded(), self.y.rounded())
    }
}

pub fn all(runs: &[&LoggedRun]) -> Vec<Chart> {
    if runs.is_empty() {
        return Vec::new();
    }
    let mut charts = vec![Chart::of_counts("Results", runs, &STACKED)];
    let troubles = &STACKED[..2];
    let most_troubles = highest_sum(runs, troubles);
    if most_troubles > 0 && most_troubles * SHARE_TOO_SMALL_TO_READ < highest_sum(runs, &STACKED) {
        charts.push(Chart::of_counts("Failed and pending", runs, troubles));
    }
    if runs.iter().any(|run| run.heading.milliseconds > 0) {
        charts.push(Chart::of_durations(runs));
    }
    charts
}

pub fn count_in(run: &LoggedRun, status: Status) -> u64 {
    let found = run.tally.parts().find(|(it, _)| *it == status);
    found.map_or(0, |(_, count)| count as u64)
}

fn highest_sum(runs: &[&LoggedRun], statuses: &[Status]) -> u64 {
    let mut highest = 0;
    for run in runs {
        highest = highest.max(statuses.iter().map(|&it| count_in(run, it)).sum());
    }
    highest
}

impl Chart {
    fn of_counts(title: &'static str, runs: &[&LoggedRun], statuses: &[Status]) -> Self {
        let top = round_number_from(highest_sum(runs, statuses));
        let mut columns = Vec::new();
        for (position, run) in runs.iter().enumerate() {
            let mut column = Column::at(position, runs, &run.tally.to_string());
            column.stack(run, statuses, top, runs.len() <= MOST_RUNS_APART);
            columns.push(column);
        }

        let mut legend = statuses.to_vec();
        legend.retain(|&status| highest_sum(runs, &[status]) > 0);
        legend.reverse();
        let last = runs[runs.len() - 1].tally;
        Self {
            title,
            description: format!("{title}, run by run. The last had {last}."),
            legend,
            top: labels::number(top),
            middle: labels::number(top / 2),
            dates: date_labels(runs),
            columns,
            line: String::new(),
            area: String::new(),
        }
    }

    /// A run whose results had no times has no point on the line.
    fn of_durations(runs: &[&LoggedRun]) -> Self {
        let times = runs.iter().map(|run| run.heading.milliseconds);
        let longest = times.max().unwrap_or_default();
        let fitting = UNITS.into_iter().find(|(_, size)| longest >= 2 * size);
        let (unit, unit_size) = fitting.unwrap_or(("ms", 1));
        let top = round_number_from(longest.div_ceil(unit_size));

        let mut columns = Vec::new();
        let mut points = Vec::new();
        for (position, run) in runs.iter().enumerate() {
            let time = run.heading.milliseconds;
            if time == 0 {
                continue;
            }
            let mut column = Column::at(position, runs, &labels::duration(time));
            let point = Point {
                x: column.centre(),
                y: Percent(100.0 - 100.0 * time as f64 / unit_size as f64 / top as f64),
            };
            let has_dot = runs.len() <= MOST_RUNS_APART || position + 1 == runs.len();
            column.dot = has_dot.then_some(point);
            points.push(point);
            columns.push(column);
        }

        let line: Vec<String> = points.iter().map(Point::to_string).collect();
        let line = line.join(" ");
        let left = points[0].x.rounded();
        let right = points[points.len() - 1].x.rounded();
        let longest = labels::duration(longest);
        Self {
            title: "Duration",
            description: format!("Duration, run by run. The longest took {longest}."),
            legend: Vec::new(),
            top: format!("{top} {unit}"),
            middle: format!("{} {unit}", top / 2),
            dates: date_labels(runs),
            columns,
            area: format!("{left},100 {line} {right},100"),
            line,
        }
    }
}

impl Column {
    fn at(position: usize, runs: &[&LoggedRun], facts: &str) -> Self {
        let width = 100.0 / runs.len() as f64;
        Self {
            tip: format!("{}\n{facts}", labels::run(&runs[position].heading)),
            left: Percent(width * position as f64),
            width: Percent(width),
            pieces: Vec::new(),
            dot: None,
        }
    }

    fn centre(&self) -> Percent {
        Percent(self.left.0 + self.width.0 / 2.0)
    }

    fn stack(&mut self, run: &LoggedRun, statuses: &[Status], top: u64, has_gap: bool) {
        let mut width = self.width.0;
        if has_gap {
            width = WIDEST_BAR.min(width * 0.8);
        }
        let mut count_so_far = 0;
        let mut foot = 0.0;
        for &status in statuses {
            let count = count_in(run, status);
            if count == 0 {
                continue;
            }
            count_so_far += count;
            let head = (100.0 * count_so_far as f64 / top as f64).max(foot + LOWEST_PIECE);
            self.pieces.push(Piece {
                status,
                corner: Point {
                    x: Percent(self.centre().0 - width / 2.0),
                    y: Percent(100.0 - head),
                },
                width: Percent(width),
                height: Percent(head - foot),
            });
            foot = head;
        }
    }
}

/// The least number from `least` on that is round, and whose half is whole.
fn round_number_from(least: u64) -> u64 {
    let mut scale: u64 = 1;
    loop {
        for digits in [2, 4, 6, 8, 10, 12, 16] {
            let candidate = scale.saturating_mul(digits);
            if candidate >= least {
                return candidate;
            }
        }
        scale = scale.saturating_mul(10);
    }
}

fn date_labels(runs: &[&LoggedRun]) -> Vec<DateLabel> {
    let count = runs.len();
    let mut positions: Vec<usize> = (0..count).collect();
    if count > MOST_RUNS_DATED {
        positions = vec![0, count / 2, count - 1];
    }
    let is_one_day = labels::date(&runs[0].heading) == labels::date(&runs[count - 1].heading);

    let mut dates = Vec::new();
    for position in positions {
        let run = &runs[position].heading;
        let mut date = DateLabel {
            x: Percent(100.0 * (position as f64 + 0.5) / count as f64),
            anchor: "middle",
            text: if is_one_day {
                labels::clock(run)
            } else {
                labels::day(run)
            },
        };
        // Under a narrow column at the right, half of the date would be outside the chart.
        if date.x.0 > 95.0 {
            date.x = Percent(100.0);
            date.anchor = "end";
        }
        dates.push(date);
    }
    dates
}
