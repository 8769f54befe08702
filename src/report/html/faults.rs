//! What fails a run besides its scenarios, told on each page that it concerns.

use foldhash::HashMap;

use super::{
    Link, Page,
    links::{Links, story_anchor},
};
use crate::{
    model::{ScenarioId, Suite},
    problem::Problem,
    text::capitalised,
};

/// The rest are counted. The terminal and `junit.xml` have them all.
const MOST_ON_A_PAGE: usize = 20;

/// The position in the suite of each fault, by the page that it is about. Those of the whole run are under Home.
pub struct Faults(HashMap<Page, Vec<usize>>);

#[derive(Default)]
pub struct FaultList<'a> {
    pub count: usize,
    pub shown: Vec<FaultView<'a>>,
}

pub struct FaultView<'a> {
    pub problem: &'a Problem,
    /// Its cause, as a sentence.
    pub cause: String,
    pub link: Option<Link>,
}

impl Faults {
    pub fn of(suite: &Suite) -> Self {
        let mut pages = HashMap::<&str, Vec<Page>>::default();
        let features = suite
            .features
            .iter()
            .enumerate()
            .map(|(index, it)| (&it.file, Page::Feature(index, 0)));
        let books = suite
            .books
            .iter()
            .enumerate()
            .map(|(index, it)| (&it.file, Page::Book(index)));
        for (file, page) in features
            .chain(books)
            .filter(|(file, _)| !file.is_empty() && !suite.faults.is_empty())
        {
            pages.entry(file).or_default().push(page);
        }
        let mut faults = HashMap::<Page, Vec<usize>>::default();
        for (index, fault) in suite.faults.iter().enumerate() {
            for page in pages
                .get(&*fault.file)
                .map_or(&[Page::Home][..], Vec::as_slice)
            {
                faults.entry(*page).or_default().push(index);
            }
        }
        Self(faults)
    }

    pub fn count(&self, page: Page) -> usize {
        self.0.get(&page).map_or(0, Vec::len)
    }

    /// Whether one of a feature's faults is about this tag.
    pub fn is_about_tag(&self, suite: &Suite, feature: usize, tag: &str) -> bool {
        let faults = self
            .0
            .get(&Page::Feature(feature, 0))
            .into_iter()
            .flatten()
            .take(MOST_ON_A_PAGE);
        faults
            .map(|&index| &suite.faults[index].cause)
            .any(|cause| cause.split(' ').next() == Some(tag))
    }

    /// The faults of these pages, after those of the whole run.
    pub fn list<'a>(&self, links: &Links<'a>, pages: impl Iterator<Item = Page>) -> FaultList<'a> {
        let mut list = FaultList::default();
        for page in [Page::Home].into_iter().chain(pages) {
            let Some(faults) = self.0.get(&page) else {
                continue;
            };
            let room = MOST_ON_A_PAGE - list.shown.len();
            list.shown.extend(
                faults
                    .iter()
                    .take(room)
                    .map(|&index| view(links, page, &links.site.suite.faults[index])),
            );
            list.count += faults.len();
        }
        list
    }
}

fn view<'a>(links: &Links, page: Page, problem: &'a Problem) -> FaultView<'a> {
    let suite = &links.site.suite;
    let link = match page {
        Page::Feature(position, _) => {
            let feature = &suite.features[position];
            // A tag stands on the lines just above what it tags.
            let scenario = feature
                .scenarios
                .partition_point(|it| it.line < problem.line);
            match feature.scenarios.get(scenario) {
                Some(found)
                    if problem.line > feature.line && found.heading_line <= problem.line + 3 =>
                {
                    let href = links.to_scenario(
                        ScenarioId {
                            feature: position,
                            scenario,
                        },
                        "",
                    );
                    Some(Link {
                        href,
                        label: found.title.clone(),
                    })
                }
                _ => Some(links.link(page, &feature.title)),
            }
        }
        Page::Book(position) => {
            let book = &suite.books[position];
            let story = book
                .stories()
                .binary_search_by_key(&problem.line, |story| story.line)
                .ok()
                .map(|at| &book.stories()[at]);
            let href = links.to(page, &story.map(story_anchor).unwrap_or_default());
            Some(Link {
                href,
                label: book.title.clone(),
            })
        }
        _ => None,
    };
    FaultView {
        problem,
        cause: capitalised(&problem.cause),
        link,
    }
}
