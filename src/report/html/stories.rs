//! A book's stories, each with the scenarios that claim it.

use super::{
    Link, Page, Report,
    links::{FAILURE, Links, story_anchor},
    text::{self, Html, Text},
};
use crate::model::{ScenarioId, Status, Tally};

/// Longer lists are cut, so that an index opens at once whatever the suite. Search finds the rest.
pub const MOST_LISTED: usize = 50;

pub struct StoryView<'a> {
    pub id: &'a str,
    pub anchor: String,
    pub href: String,
    pub history: Option<String>,
    pub cells: Vec<Html>,
    pub tally: Tally,
    pub decisions: usize,
    pub scenarios: Vec<Claim>,
}

pub struct Claim {
    pub link: Link,
    pub status: Status,
    pub is_decision: bool,
}

/// How many stories are in each state.
#[derive(Clone, Copy, Default)]
pub struct StoryCounts {
    pub all: usize,
    pub uncovered: usize,
    pub pending: usize,
    pub failed: usize,
}

impl StoryCounts {
    pub fn of(report: &Report, books: impl IntoIterator<Item = usize>) -> Self {
        let mut counts = Self::default();
        for claims in books
            .into_iter()
            .flat_map(|book| &report.coverage[book].claims)
        {
            let status = report.results.tally_of(claims).status();
            counts.all += 1;
            counts.uncovered += usize::from(status.is_none());
            counts.pending += usize::from(status == Some(Status::Pending));
            counts.failed += usize::from(status == Some(Status::Failed));
        }
        counts
    }

    pub fn covered(&self) -> usize {
        self.all - self.uncovered - self.pending
    }

    /// The parts of a health bar. A story with no scenario fails the run.
    pub fn parts(&self) -> Vec<(Status, usize)> {
        let parts = [
            (Status::Failed, self.uncovered + self.failed),
            (Status::Passed, self.covered() - self.failed),
            (Status::Pending, self.pending),
        ];
        parts.into_iter().filter(|(_, count)| *count > 0).collect()
    }
}

pub fn of_book<'a>(links: &Links<'a>, report: &Report, index: usize) -> Vec<StoryView<'a>> {
    let suite = &links.site.suite;
    // A cell's links start from the book's own folder.
    let book_links = Links::new(links.site, Page::Book(index));
    let cell = |markdown: &String| {
        if links.here == book_links.here {
            text::inline_prose(links, markdown)
        } else {
            Html(Text(&crate::spec::prose::plain(&format!("x {markdown}"))[1..]).to_string())
        }
    };
    let claim = |&id: &ScenarioId| {
        let status = report.results.verdict(id).status;
        let href = links.to_scenario(id, if status.fails() { FAILURE } else { "" });
        Claim {
            link: Link {
                href,
                label: suite.scenario(id).title.clone(),
            },
            status,
            is_decision: suite.scenario(id).has_tag("@decision"),
        }
    };
    let stories = suite.books[index]
        .stories()
        .iter()
        .zip(&report.coverage[index].claims);
    stories
        .map(|(story, claims)| StoryView {
            id: &story.id,
            anchor: links.id(&story_anchor(story)),
            href: links.to(Page::Book(index), &story_anchor(story)),
            history: links.to_story_history(index, &story.id),
            cells: story.cells.iter().map(cell).collect(),
            tally: report.results.tally_of(claims),
            decisions: claims
                .iter()
                .filter(|id| suite.scenario(**id).has_tag("@decision"))
                .count(),
            scenarios: claims.iter().take(MOST_LISTED).map(claim).collect(),
        })
        .collect()
}
