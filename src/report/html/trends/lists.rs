//! The scenarios that the Trends page names.

use askama::Template;

use super::{Strip, labels};
use crate::{
    model::ScenarioId,
    report::html::{
        language::TitleLink,
        links::Links,
        text::{Plain, Text},
    },
    text::counted,
    trends::{Changes, Flaky, LoggedRun, Timed, Timeline},
};

/// A list shows so many scenarios, folds more away, and only counts the rest.
const ROWS_IN_VIEW: usize = 10;
const MOST_ROWS: usize = 100;

pub struct Section {
    pub title: &'static str,
    pub anchor: &'static str,
    pub remark: String,
    pub lists: Vec<ScenarioList>,
}

#[derive(Template)]
#[template(path = "trend-list.html", whitespace = "suppress")]
pub struct ScenarioList {
    title: &'static str,
    class: &'static str,
    /// `None` if the list is the first few of all the scenarios.
    count: Option<usize>,
    rows: Vec<Row>,
    /// What stands in the place of no rows.
    if_empty: &'static str,
}

struct Row {
    link: TitleLink,
    feature: String,
    strip: Strip,
    detail: String,
    /// The length of its bar, in per cent.
    share: Option<u64>,
}

struct Lister<'a> {
    links: &'a Links<'a>,
    timeline: &'a Timeline,
}

pub fn sections(links: &Links, timeline: &Timeline) -> Vec<Section> {
    let Some((last, earlier)) = timeline.runs.split_last() else {
        return Vec::new();
    };
    let lister = Lister { links, timeline };
    let mut sections = Vec::new();
    if let Some(before) = earlier.last() {
        sections.push(lister.since_the_run_before(before));

        // A commit is often run twice, and the second run would hide what the commit changed.
        let commit = &last.heading.commit;
        let mut latest_first = earlier.iter().rev();
        if before.heading.commit == *commit
            && let Some(other) = latest_first.find(|run| run.heading.commit != *commit)
        {
            sections.extend(lister.since_the_commit_before(other));
        }
    }
    sections.push(lister.flaky(last));
    sections.push(lister.speed(last));
    sections
}

impl Lister<'_> {
    fn since_the_run_before(&self, before: &LoggedRun) -> Section {
        let changes = self.timeline.changes_since(before);
        let mut lists = self.broken_and_fixed(&changes);
        if !changes.still_failing.is_empty() {
            let mut list = self.list("Still failing", "failed", &changes.still_failing);
            for (row, &id) in list.rows.iter_mut().zip(&changes.still_failing) {
                if let Some(streak) = self.timeline.failing_streak(id) {
                    row.detail = labels::failing_since(&streak);
                }
            }
            lists.push(list);
        }
        Section {
            title: "Since the run before",
            anchor: "changes",
            remark: format!("That was on {}.", labels::run(&before.heading)),
            lists,
        }
    }

    fn since_the_commit_before(&self, other: &LoggedRun) -> Option<Section> {
        let changes = self.timeline.changes_since(other);
        if changes.newly_failing.is_empty() && changes.fixed.is_empty() {
            return None;
        }
        Some(Section {
            title: "Since the commit before",
            anchor: "commit",
            remark: format!("Its last run was on {}.", labels::run(&other.heading)),
            lists: self.broken_and_fixed(&changes),
        })
    }

    fn broken_and_fixed(&self, changes: &Changes) -> Vec<ScenarioList> {
        let mut broken = self.list("Newly failing", "failed", &changes.newly_failing);
        broken.if_empty = "Nothing newly fails.";
        let mut fixed = self.list("Fixed", "passed", &changes.fixed);
        fixed.if_empty = "Nothing that failed passes now.";
        vec![broken, fixed]
    }

    fn flaky(&self, last: &LoggedRun) -> Section {
        let flaky = self.timeline.flaky();
        let ids: Vec<ScenarioId> = flaky.iter().map(|it| it.id).collect();
        let mut list = self.list("Flaky", "pending", &ids);
        list.if_empty = "None has been flaky.";
        for (row, flaky) in list.rows.iter_mut().zip(&flaky) {
            row.detail = self.how_flaky(flaky);
        }

        let mut remark = "A flaky scenario passed only on retry, or both passed and failed on one \
                          commit."
            .to_owned();
        if last.heading.commit.is_empty() {
            remark += " The last run has no git commit, so only its retries count.";
        }
        Section {
            title: "Reliability",
            anchor: "flaky",
            remark,
            lists: vec![list],
        }
    }

    fn how_flaky(&self, flaky: &Flaky) -> String {
        let mut ways = Vec::new();
        if flaky.retried_count > 0 {
            let runs = counted(flaky.retried_count, "run");
            ways.push(format!("passed on retry in {runs}"));
        }
        if flaky.both_ways_count > 0 {
            let commits = counted(flaky.both_ways_count, "commit");
            ways.push(format!("went both ways on {commits}"));
        }
        let date = labels::date(&self.timeline.runs[flaky.last_run].heading);
        format!("{}, last on {date}", ways.join(" and "))
    }

    fn speed(&self, last: &LoggedRun) -> Section {
        let mut section = Section {
            title: "Speed",
            anchor: "speed",
            remark: "The last run's results have no times, or add up to under a millisecond."
                .into(),
            lists: Vec::new(),
        };
        if last.heading.milliseconds == 0 {
            return section;
        }
        let mut slowest = self.timed_list("Slowest", &self.timeline.slowest(ROWS_IN_VIEW));
        slowest.count = None;
        slowest.if_empty = "None took as long as a millisecond.";
        section.lists.push(slowest);
        section.remark = "These are the times of the last run.".into();

        if self.timeline.runs.len() > 1 {
            let mut slower = self.timed_list("Slower than usual", &self.timeline.slower());
            slower.if_empty = "None has become slower.";
            section.lists.push(slower);
            section.remark += " A scenario's usual time is its median in the ten runs before.";
        }
        section
    }

    fn timed_list(&self, title: &'static str, all: &[Timed]) -> ScenarioList {
        let ids: Vec<ScenarioId> = all.iter().map(|timed| timed.id).collect();
        let longest = all.iter().map(|timed| timed.time).max().unwrap_or(1);
        let mut list = self.list(title, "timed", &ids);
        for (row, timed) in list.rows.iter_mut().zip(all) {
            row.share = Some(u64::from(timed.time) * 100 / u64::from(longest));
            row.detail = labels::duration(timed.time.into());
            match timed.usual {
                Some(0) => row.detail += ", usually under 1 ms",
                Some(usual) => {
                    row.detail += &format!(", usually {}", labels::duration(usual.into()));
                }
                None => {}
            }
        }
        list
    }

    fn list(&self, title: &'static str, class: &'static str, ids: &[ScenarioId]) -> ScenarioList {
        ScenarioList {
            title,
            class: if ids.is_empty() { "skipped" } else { class },
            count: Some(ids.len()),
            rows: ids.iter().take(MOST_ROWS).map(|&id| self.row(id)).collect(),
            if_empty: "",
        }
    }

    fn row(&self, id: ScenarioId) -> Row {
        let suite = &self.links.site.suite;
        let href = self.links.to_scenario(id, "");
        let title = suite.title_with_label(id);
        Row {
            link: self.links.titled(id.feature, href, &title),
            feature: suite.features[id.feature].title.clone(),
            strip: Strip::of(self.timeline, id),
            detail: String::new(),
            share: None,
        }
    }
}
