//! A book's stories, each with the scenarios that claim it.

use super::{
    Page, Report,
    language::TitleLink,
    links::{Links, story_anchor},
    prose,
    text::Html,
};
use crate::model::{ScenarioId, Status, Tally};

/// Longer lists are cut, so that an index opens at once whatever the suite. Search finds the rest.
pub const MOST_LISTED: usize = 50;
const DECISION: &str = "@decision";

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

/// A scenario that is tagged with a story.
pub struct Claim {
    pub link: TitleLink,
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
    pub fn of(report: &Report, books: &[usize]) -> Self {
        let mut counts = Self::default();
        for &book in books {
            for claims in &report.coverage[book].claims {
                counts.all += 1;
                match report.results.tally_of(claims).status() {
                    None => counts.uncovered += 1,
                    Some(Status::Pending) => counts.pending += 1,
                    Some(Status::Failed) => counts.failed += 1,
                    Some(_) => {}
                }
            }
        }
        counts
    }

    pub fn covered(&self) -> usize {
        self.all - self.uncovered - self.pending
    }

    /// The counts for a health bar. A story with no scenario counts as failed, as it fails the run.
    pub fn tally(&self) -> Tally {
        Tally {
            failed: self.uncovered + self.failed,
            passed: self.covered() - self.failed,
            pending: self.pending,
            ..Tally::default()
        }
    }
}

pub fn of_book<'a>(links: &Links<'a>, report: &Report, book: usize) -> Vec<StoryView<'a>> {
    let suite = &links.site.suite;
    let stories = suite.books[book].stories();
    let is_own_page = links.here == Links::new(links.site, Page::Book(book)).here;

    let mut views = Vec::new();
    for (story, claims) in stories.iter().zip(&report.coverage[book].claims) {
        // A cell's links start from its book's folder, so any other page shows only its words.
        let mut cells = Vec::new();
        for cell in &story.cells {
            if is_own_page {
                cells.push(prose::inline(links, cell));
            } else {
                cells.push(prose::inline_words(cell));
            }
        }

        let decisions = claims
            .iter()
            .filter(|&&id| suite.scenario(id).has_tag(DECISION));
        let listed = claims.iter().take(MOST_LISTED);
        let anchor = story_anchor(story);
        views.push(StoryView {
            id: &story.id,
            anchor: links.id(&anchor),
            href: links.to(Page::Book(book), &anchor),
            history: links.to_story_history(book, &story.id),
            cells,
            tally: report.results.tally_of(claims),
            decisions: decisions.count(),
            scenarios: listed.map(|&id| Claim::of(links, report, id)).collect(),
        });
    }
    views
}

impl Claim {
    fn of(links: &Links, report: &Report, id: ScenarioId) -> Self {
        let scenario = links.site.suite.scenario(id);
        let status = report.results.verdict(id).status;
        Self {
            link: links.titled(id.feature, links.to_result(id, status), &scenario.title),
            status,
            is_decision: scenario.has_tag(DECISION),
        }
    }
}
