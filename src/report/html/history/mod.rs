//! Writes the page "What changed", and the history of each story.

mod release;

use std::collections::BTreeMap;

use askama::Template;
use release::Account;
pub use release::{ReleaseView, StoryReview};

use super::{
    Content, Link, Page, Site,
    links::{Links, fragment, story_anchor},
    text::{Plain, Text},
};
use crate::{approval::history::StoryKey, model::naming, spec::prose};

/// A page has this many releases, and older ones go on further pages.
const RELEASES_ON_A_PAGE: usize = 20;

pub struct History {
    /// The newest release comes first.
    pub releases: Vec<ReleaseView>,
    /// Why the history may not be all there.
    pub note: Option<String>,
}

/// The position of a book in the suite, and that of a story in its catalogue.
type StoryPosition = (usize, usize);

/// Where a `History` has what one release did to one story.
pub struct EventPosition {
    release: usize,
    event: usize,
}

/// The events of each of today's stories, the newest first.
pub type StoryHistories = BTreeMap<StoryPosition, Vec<EventPosition>>;

/// One release, as a page tells it.
struct TimelineItem<'a> {
    release: &'a ReleaseView,
    account: &'a Account,
}

/// "What changed", or the history of one story, before it is cut into pages.
struct Timeline<'a> {
    title: String,
    story: Option<StoryPosition>,
    note: Option<&'a str>,
    items: Vec<TimelineItem<'a>>,
}

#[derive(Template)]
#[template(path = "history.html", whitespace = "suppress")]
struct HistoryPage<'a> {
    links: &'a Links<'a>,
    crumbs: Vec<Link>,
    title: &'a str,
    /// The story as it stands, on a story's page.
    story: Option<Link>,
    note: Option<&'a str>,
    items: &'a [TimelineItem<'a>],
    /// The addresses of the pages before and after this one.
    newer: Option<String>,
    older: Option<String>,
}

impl History {
    pub fn by_story(&self, site: &Site) -> StoryHistories {
        let mut histories = StoryHistories::new();
        // The releases are read backwards, so this says where an older release's story is today.
        let mut moved = BTreeMap::new();
        for (release, view) in self.releases.iter().enumerate() {
            let mut moves = Vec::new();
            for (event, happened) in view.stories.iter().enumerate() {
                let Some(story) = todays_story(&happened.story, site, &moved) else {
                    continue;
                };
                let events = histories.entry(story).or_default();
                events.push(EventPosition { release, event });
                if let Some(folder) = &happened.moved_from {
                    moves.push(((folder.as_str(), happened.story.id.as_str()), story));
                }
            }
            moved.extend(moves);
        }
        histories
    }

    pub fn changes_behaviour(&self, events: &[EventPosition]) -> bool {
        let mut items = events.iter().map(|position| self.item(position));
        items.any(|item| item.account.changes_behaviour)
    }

    fn item(&self, position: &EventPosition) -> TimelineItem<'_> {
        let release = &self.releases[position.release];
        let account = &release.stories[position.event].account;
        TimelineItem { release, account }
    }

    pub fn contents(&self, site: &Site) -> Vec<Content> {
        let mut contents = self.timeline_of_all().pages(site);
        for (&story, events) in &site.story_histories {
            let (book, position) = story;
            let id = &site.suite.books[book].stories()[position].id;
            let timeline = Timeline {
                title: format!("History of story {id}"),
                story: Some(story),
                note: self.note.as_deref(),
                items: events.iter().map(|event| self.item(event)).collect(),
            };
            contents.extend(timeline.pages(site));
        }
        contents
    }

    fn timeline_of_all(&self) -> Timeline<'_> {
        let mut items = Vec::new();
        for release in &self.releases {
            let account = &release.account;
            items.push(TimelineItem { release, account });
        }
        Timeline {
            title: "What changed".into(),
            story: None,
            note: self.note.as_deref(),
            items,
        }
    }
}

/// A page belongs to the nearest book above it. `moved` has stories by their former folder and id.
fn todays_story(
    story: &StoryKey,
    site: &Site,
    moved: &BTreeMap<(&str, &str), StoryPosition>,
) -> Option<StoryPosition> {
    for folder in naming::folders_above(&story.folder) {
        if let Some(&position) = moved.get(&(folder, &story.id)) {
            return Some(position);
        }
        if let Some(book) = site.book_in(folder) {
            return Some((book, site.story_position(book, &story.id)?));
        }
    }
    None
}

impl Timeline<'_> {
    fn page_count(&self) -> usize {
        self.items.len().div_ceil(RELEASES_ON_A_PAGE).max(1)
    }

    fn pages(&self, site: &Site) -> Vec<Content> {
        (0..self.page_count())
            .map(|part| self.page(site, part))
            .collect()
    }

    fn page(&self, site: &Site, part: usize) -> Content {
        let links = &Links::new(site, Page::History(self.story, part));
        let folder = match self.story {
            Some((book, _)) => &site.suite.books[book].folder,
            None => "",
        };
        let items = self.items.chunks(RELEASES_ON_A_PAGE).nth(part);
        let mut page = HistoryPage {
            links,
            crumbs: links.crumbs(folder),
            title: &self.title,
            story: self.story.map(|story| link_to_story(links, story)),
            note: self.note,
            items: items.unwrap_or_default(),
            newer: None,
            older: None,
        };
        if part > 0 {
            page.newer = Some(links.to(Page::History(self.story, part - 1), ""));
        }
        if part + 1 < self.page_count() {
            page.older = Some(links.to(Page::History(self.story, part + 1), ""));
        }
        Content {
            path: links.here.clone(),
            title: self.title.clone(),
            body: page.to_string(),
        }
    }
}

fn link_to_story(links: &Links, (book, position): StoryPosition) -> Link {
    let story = &links.site.suite.books[book].stories()[position];
    Link {
        href: links.to(Page::Book(book), &story_anchor(story)),
        label: prose::plain(&story.cells.join(" ")),
    }
}

impl HistoryPage<'_> {
    /// One release may be there twice, for two folders of a book.
    fn id(&self, position: usize) -> String {
        let anchor = &self.items[position].release.anchor;
        if position > 0 && self.items[position - 1].release.anchor == *anchor {
            self.links.id(&format!("{anchor}.{position}"))
        } else {
            self.links.id(anchor)
        }
    }

    fn href(&self, position: usize) -> String {
        fragment(&self.id(position))
    }
}
