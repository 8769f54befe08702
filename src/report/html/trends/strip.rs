//! A scenario's last results, as a row of small bars.

use std::fmt::{self, Display};

use askama::filters::HtmlSafe;

use super::labels;
use crate::{
    model::ScenarioId,
    report::html::text::Plain,
    trends::{Mark, Timeline},
};

const MOST_RESULTS: usize = 20;

pub struct Strip {
    /// The oldest comes first.
    marks: Vec<Mark>,
    failing_since: Option<String>,
}

impl Strip {
    /// The strip of a scenario that has just ended with `mark`, after the `past` runs.
    pub fn ending_with(mark: Mark, past: &Timeline, id: ScenarioId) -> Self {
        if mark == Mark::Absent {
            return Self::of(past, id);
        }
        let mut marks = past.last_marks(id, MOST_RESULTS - 1);
        marks.push(mark);

        let mut failing_since = None;
        if mark == Mark::Failed {
            failing_since = Some(match past.failing_streak(id) {
                Some(mut streak) => {
                    streak.run_count += 1;
                    labels::failing_since(&streak)
                }
                None => "failing since this run".into(),
            });
        }
        Self {
            marks,
            failing_since,
        }
    }

    pub(super) fn of(timeline: &Timeline, id: ScenarioId) -> Self {
        Self {
            marks: timeline.last_marks(id, MOST_RESULTS),
            failing_since: None,
        }
    }

    /// Results that are alike and side by side are drawn and told as one, which keeps pages light.
    fn stretches(&self) -> impl Iterator<Item = &[Mark]> {
        self.marks.chunk_by(Mark::eq)
    }
}

fn word(mark: Mark) -> &'static str {
    match mark {
        Mark::PassedOnRetry => "passed on retry",
        other => class(other),
    }
}

fn class(mark: Mark) -> &'static str {
    match mark {
        Mark::Passed => "passed",
        Mark::PassedOnRetry => "retried",
        Mark::Failed => "failed",
        Mark::Pending => "pending",
        Mark::Skipped | Mark::Absent => "skipped",
    }
}

impl HtmlSafe for Strip {}

impl Display for Strip {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.marks.is_empty() {
            return Ok(());
        }
        out.write_str(r#"<span class="runs" role="img" title="Last results: "#)?;
        for (index, stretch) in self.stretches().enumerate() {
            let separator = if index == 0 { "" } else { ", then " };
            write!(out, "{separator}{} {}", stretch.len(), word(stretch[0]))?;
        }
        out.write_str(r#"">"#)?;
        for stretch in self.stretches() {
            let class = class(stretch[0]);
            write!(
                out,
                r#"<i class="{class}" style="--n:{}"></i>"#,
                stretch.len()
            )?;
        }
        out.write_str("</span>")?;

        match &self.failing_since {
            Some(words) => write!(out, r#"<small class="since">{}</small>"#, Plain(words)),
            None => Ok(()),
        }
    }
}
