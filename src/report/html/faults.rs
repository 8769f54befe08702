//! Tells what fails a run besides its scenarios, on each page that it concerns.

use std::collections::HashMap;

use super::{
    Page,
    language::{Language, TitleLink},
    links::{Links, story_anchor},
};
use crate::{
    model::{ScenarioId, Suite},
    problem::Problem,
    text::capitalised,
};

/// The rest are only counted. The terminal and `junit.xml` have them all.
const MOST_ON_A_PAGE: usize = 20;
/// A tag stands at most this many lines above the heading that it tags.
const MOST_LINES_FROM_TAG_TO_HEADING: usize = 3;

/// The positions of the suite's faults, by page. Those of the whole run are under the home page.
pub struct Faults(HashMap<Page, Vec<usize>>);

#[derive(Default)]
pub struct FaultList<'a> {
    pub count: usize,
    pub shown: Vec<FaultView<'a>>,
}

pub struct FaultView<'a> {
    pub problem: &'a Problem,
    /// The problem's cause, as a sentence.
    pub cause: String,
    pub link: Option<TitleLink>,
}

impl Faults {
    pub fn of(suite: &Suite) -> Self {
        let pages_by_file = pages_by_file(suite);
        let mut faults = HashMap::<Page, Vec<usize>>::new();
        for (position, fault) in suite.faults.iter().enumerate() {
            let pages = match pages_by_file.get(fault.file.as_str()) {
                Some(pages) if !fault.file.is_empty() => pages.as_slice(),
                _ => &[Page::Home],
            };
            for &page in pages {
                faults.entry(page).or_default().push(position);
            }
        }
        Self(faults)
    }

    fn of_page(&self, page: Page) -> &[usize] {
        self.0.get(&page).map(Vec::as_slice).unwrap_or_default()
    }

    pub fn count(&self, page: Page) -> usize {
        self.of_page(page).len()
    }

    /// The cause of a fault about a tag starts with that tag.
    pub fn is_about_tag(&self, suite: &Suite, feature: usize, tag: &str) -> bool {
        self.of_page(Page::of_feature(feature))
            .iter()
            .take(MOST_ON_A_PAGE)
            .map(|&position| &suite.faults[position].cause)
            .any(|cause| cause.split(' ').next() == Some(tag))
    }
}

/// One file has several pages when it was run under several labels.
fn pages_by_file(suite: &Suite) -> HashMap<&str, Vec<Page>> {
    let mut pages = HashMap::<&str, Vec<Page>>::new();
    for (position, feature) in suite.features.iter().enumerate() {
        let page = Page::of_feature(position);
        pages.entry(&feature.file).or_default().push(page);
    }
    for (position, book) in suite.books.iter().enumerate() {
        let page = Page::Book(position);
        pages.entry(&book.file).or_default().push(page);
    }
    pages
}

impl<'a> FaultList<'a> {
    /// Lists the faults of the whole run, and then those of these books and features.
    pub fn of(links: &Links<'a>, books: &[usize], features: &[usize]) -> Self {
        let mut list = Self::default();
        list.add(links, Page::Home);
        for &book in books {
            list.add(links, Page::Book(book));
        }
        for &feature in features {
            list.add(links, Page::of_feature(feature));
        }
        list
    }

    fn add(&mut self, links: &Links<'a>, page: Page) {
        let positions = links.site.faults.of_page(page);
        self.count += positions.len();

        let room = MOST_ON_A_PAGE - self.shown.len();
        for &position in positions.iter().take(room) {
            let problem = &links.site.suite.faults[position];
            let link = match page {
                Page::Feature(part) => Some(link_in_feature(links, part.feature, problem.line)),
                Page::Book(book) => Some(link_in_book(links, book, problem.line)),
                _ => None,
            };
            self.shown.push(FaultView {
                problem,
                cause: capitalised(&problem.cause),
                link,
            });
        }
    }
}

/// Links to the scenario that this line tags, or else to its feature.
fn link_in_feature(links: &Links, position: usize, line: usize) -> TitleLink {
    let feature = &links.site.suite.features[position];
    let scenarios = &feature.scenarios;
    let next = scenarios.partition_point(|scenario| scenario.line < line);

    if let Some(scenario) = scenarios.get(next)
        && line > feature.line
        && scenario.heading_line <= line + MOST_LINES_FROM_TAG_TO_HEADING
    {
        let id = ScenarioId {
            feature: position,
            scenario: next,
        };
        return links.titled(position, links.to_scenario(id, ""), &scenario.title);
    }
    links.feature_link(position)
}

/// Links to the story on this line, or else to its book.
fn link_in_book(links: &Links, position: usize, line: usize) -> TitleLink {
    let book = &links.site.suite.books[position];
    let story = book.stories().iter().find(|story| story.line == line);
    let anchor = story.map(story_anchor).unwrap_or_default();
    TitleLink {
        href: links.to(Page::Book(position), &anchor),
        title: book.title.clone(),
        language: Language::default(),
    }
}
