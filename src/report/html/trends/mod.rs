//! The Trends page, and each scenario's last results.

mod chart;
mod labels;
mod lists;
mod strip;

use askama::Template;

use self::chart::Chart;
pub use self::strip::Strip;
use super::{Content, Page, links::Links, text::Plain};
use crate::{
    model::Status,
    text::counted,
    trends::{KEPT_RUNS, LoggedRun, Timeline},
};

/// The table of runs shows this many, and folds the others away.
const RUNS_IN_VIEW: usize = 5;

/// What the Trends page shows.
pub struct Trends {
    /// It ends with this run, unless that is left out.
    pub timeline: Timeline,
    pub standing: Standing,
}

/// How this run stands to the log.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Logged,
    /// The log had its results already, and has this many runs after them.
    LoggedBefore {
        later_count: usize,
    },
    /// It is whole, but its command logs nothing.
    NotLogged,
    /// It cannot be compared with a whole run. The reason completes the word "because".
    LeftOut(&'static str),
}

#[derive(Template)]
#[template(path = "trends.html", whitespace = "suppress")]
struct TrendsPage<'a> {
    links: &'a Links<'a>,
    introduction: String,
    note: Option<String>,
    tiles: Vec<Tile>,
    charts: Vec<Chart>,
    sections: Vec<lists::Section>,
    /// In both, the newest comes first.
    latest_runs: Vec<&'a LoggedRun>,
    earlier_runs: Vec<&'a LoggedRun>,
}

/// One figure of the last run, and how it has moved.
struct Tile {
    class: &'static str,
    label: &'static str,
    value: String,
    change: String,
}

pub fn content(links: &Links, trends: &Trends) -> Content {
    let timeline = &trends.timeline;
    let runs: Vec<&LoggedRun> = timeline.runs.iter().map(|run| &**run).collect();
    let page = TrendsPage {
        links,
        introduction: introduction(&runs),
        note: note(trends.standing),
        tiles: tiles(&runs),
        charts: chart::all(&runs),
        sections: lists::sections(links, timeline),
        latest_runs: runs.iter().rev().take(RUNS_IN_VIEW).copied().collect(),
        earlier_runs: runs.iter().rev().skip(RUNS_IN_VIEW).copied().collect(),
    };
    Content {
        path: links.here.clone(),
        title: "Trends".into(),
        body: page.to_string(),
    }
}

fn introduction(runs: &[&LoggedRun]) -> String {
    match runs {
        [] => "No run has been logged yet. Each whole build or check adds one.".into(),
        [only] => format!(
            "One run so far, on {}. Each whole build or check adds another.",
            labels::date(&only.heading)
        ),
        [first, .., last] => {
            let first_date = labels::date(&first.heading);
            let last_date = labels::date(&last.heading);
            let count = runs.len();
            if first_date == last_date {
                format!("{count} runs, on {last_date}.")
            } else {
                format!("{count} runs, from {first_date} to {last_date}.")
            }
        }
    }
}

fn note(standing: Standing) -> Option<String> {
    match standing {
        Standing::Logged | Standing::LoggedBefore { later_count: 0 } => None,
        Standing::LoggedBefore { later_count } => Some(format!(
            "These results were logged before. The page ends with them, and leaves out {}.",
            counted(later_count, "later run")
        )),
        Standing::NotLogged => Some(
            "The last run here is this one. Only build and check add theirs to the log.".into(),
        ),
        Standing::LeftOut(reason) => Some(format!(
            "This run is not among them, because {reason}. The lists have only its scenarios."
        )),
    }
}

fn tiles(runs: &[&LoggedRun]) -> Vec<Tile> {
    let Some((last, earlier)) = runs.split_last() else {
        return Vec::new();
    };
    let before = earlier.last();
    let mut tiles = Vec::new();
    for status in [Status::Passed, Status::Failed, Status::Pending] {
        let count = chart::count_in(last, status);
        let count_before = before.map(|run| chart::count_in(run, status));
        tiles.push(Tile {
            class: if count > 0 { status.class() } else { "skipped" },
            label: status.word(),
            value: labels::number(count),
            change: change(count_before, count, labels::number),
        });
    }

    let time = last.heading.milliseconds;
    if time > 0 {
        let time_before = before.map(|run| run.heading.milliseconds);
        tiles.push(Tile {
            class: "timed",
            label: "in all",
            value: labels::duration(time),
            change: change(time_before.filter(|&it| it > 0), time, labels::duration),
        });
    }
    tiles
}

fn change(before: Option<u64>, now: u64, in_words: fn(u64) -> String) -> String {
    match before {
        None => String::new(),
        Some(before) if now > before => format!("up by {}", in_words(now - before)),
        Some(before) if now < before => format!("down by {}", in_words(before - now)),
        Some(_) => "as before".into(),
    }
}
