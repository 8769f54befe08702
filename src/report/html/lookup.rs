//! Finds the site's pages, stories and scenarios by the names that tags and prose give them.

use std::{collections::HashMap, sync::OnceLock};

use super::{Page, Site, links::story_anchor};
use crate::{
    model::{Story, Suite},
    text::folded,
};

pub struct Lookup {
    pages_by_markdown_path: HashMap<String, Page>,
    /// For each book, the position of each story in its catalogue, by its folded id.
    stories: Vec<HashMap<String, usize>>,
    /// Few sites link to an anchor in prose, so this is made when the first one does.
    anchors: OnceLock<HashMap<Page, Anchors>>,
}

/// The position of the scenario or the story that each anchor of a Markdown page names.
type Anchors = HashMap<String, usize>;

impl Lookup {
    pub fn of(suite: &Suite) -> Self {
        let mut pages_by_markdown_path = HashMap::new();
        for (position, feature) in suite.features.iter().enumerate() {
            pages_by_markdown_path.insert(feature.markdown_page(), Page::of_feature(position));
        }

        let mut stories = Vec::new();
        for (position, book) in suite.books.iter().enumerate() {
            pages_by_markdown_path.insert(book.index_page(), Page::Book(position));
            stories.push(positions_by_id(book.stories()));
        }

        Self {
            pages_by_markdown_path,
            stories,
            anchors: OnceLock::new(),
        }
    }
}

impl Site {
    pub(super) fn story(&self, book: usize, id: &str) -> Option<&Story> {
        let position = self.story_position(book, id)?;
        Some(&self.suite.books[book].stories()[position])
    }

    pub(super) fn story_position(&self, book: usize, id: &str) -> Option<usize> {
        self.lookup.stories[book].get(&folded(id)).copied()
    }

    /// `folder` is empty, or has a final `/`.
    pub(super) fn book_in(&self, folder: &str) -> Option<usize> {
        match self.page_of_markdown(&format!("{folder}README.md"))? {
            Page::Book(book) => Some(book),
            _ => None,
        }
    }

    pub(super) fn page_of_markdown(&self, path: &str) -> Option<Page> {
        self.lookup.pages_by_markdown_path.get(path).copied()
    }

    /// The position of the scenario or the story that this anchor names on its Markdown page.
    pub(super) fn anchor_position(&self, page: Page, anchor: &str) -> Option<usize> {
        let pages = self.lookup.anchors.get_or_init(|| all_anchors(&self.suite));
        pages.get(&page)?.get(anchor).copied()
    }
}

fn positions_by_id(stories: &[Story]) -> HashMap<String, usize> {
    let mut positions = HashMap::new();
    for (position, story) in stories.iter().enumerate() {
        positions.insert(folded(&story.id), position);
    }
    positions
}

fn all_anchors(suite: &Suite) -> HashMap<Page, Anchors> {
    let mut pages = HashMap::<Page, Anchors>::new();
    for (id, scenario) in suite.scenarios() {
        let anchors = pages.entry(Page::of_feature(id.feature)).or_default();
        anchors.insert(scenario.anchor.clone(), id.scenario);
    }

    for (index, book) in suite.books.iter().enumerate() {
        let anchors = pages.entry(Page::Book(index)).or_default();
        for (position, story) in book.stories().iter().enumerate() {
            anchors.entry(story.anchor.clone()).or_insert(position);
            anchors.entry(story_anchor(story)).or_insert(position);
        }
    }
    pages
}
