//! "What changed", and the history of each story.

use std::collections::BTreeMap;

use askama::Template;

use super::{
    Content, Link, Page, Site,
    links::{Links, fragment, story_anchor},
    review,
    text::{Html, Plain, Text},
};
use crate::{
    approval::{
        Images, Kind, Review,
        history::{Release, StoryChange},
    },
    model::naming,
    spec::prose,
    text::{counted, slug},
};

/// A page has this many releases, and older ones go on further pages.
const RELEASES_ON_A_PAGE: usize = 20;
/// Of one release's changes. The others are told in words.
const MOST_DRAWN: usize = 10;
const MOST_SUBJECTS: usize = 10;

/// The releases are drawn as they are read, so that the old pages need not stay in memory.
pub struct History {
    /// The newest first.
    pub releases: Vec<ReleaseView>,
    /// Why it may not be all there.
    pub note: Option<String>,
}

pub struct ReleaseView {
    name: String,
    anchor: String,
    date: String,
    subjects: Vec<String>,
    told: Told,
    stories: Vec<StoryEvent>,
}

/// What one release did to one story.
pub struct StoryEvent {
    folder: String,
    id: String,
    /// The folder that its book had before.
    moved_from: Option<String>,
    told: Told,
}

struct Told {
    headline: String,
    changes_behaviour: bool,
    changes: Html,
}

/// For a book and a story of it, each release that concerns the story.
pub type StoryHistories = BTreeMap<(usize, usize), Vec<(usize, usize)>>;

impl Told {
    fn of(review: &Review, images: &Images, prefix: &str) -> Self {
        Self {
            headline: review.headline() + ".",
            changes_behaviour: review.kinds().any(|(kind, ..)| kind == Kind::Behaviour),
            changes: Html(review::changes(review, images, prefix, MOST_DRAWN).to_string()),
        }
    }

    /// Where everything is new, the books themselves show it.
    fn beginning(words: &str, review: &Review) -> Self {
        let added = review
            .kinds()
            .filter(|(kind, ..)| *kind == Kind::Added)
            .map(|(_, count, _)| count)
            .sum();
        let headline = if added == 0 {
            format!("{words}.")
        } else {
            format!("{words}, with {}.", counted(added, "scenario"))
        };
        Self {
            headline,
            changes_behaviour: false,
            changes: Html::default(),
        }
    }
}

impl ReleaseView {
    /// `number` counts from the oldest.
    pub fn new(
        number: usize,
        release: &Release,
        review: &Review,
        images: &Images,
        stories: Vec<StoryEvent>,
    ) -> Self {
        let told = match number {
            0 => Told::beginning("The history begins", review),
            _ => Told::of(review, images, &format!("r{number}")),
        };
        let mut subjects: Vec<String> = release
            .subjects
            .iter()
            .rev()
            .take(MOST_SUBJECTS)
            .cloned()
            .collect();
        if let more @ 1.. = release.subjects.len() - subjects.len() {
            subjects.push(format!("and {}", counted(more, "more commit")));
        }
        let anchor = format!("release-{}-{}", number + 1, slug(&release.id));
        Self {
            name: release.name.clone(),
            anchor,
            date: release.date.clone(),
            subjects,
            told,
            stories,
        }
    }
}

impl StoryEvent {
    /// `release` counts from the oldest, and `position` is the event's among those of that release.
    pub fn new(
        release: usize,
        position: usize,
        folder: &str,
        id: String,
        row: Option<StoryChange>,
        review: &Review,
        images: &Images,
    ) -> Self {
        let changes = || Told::of(review, images, &format!("r{release}s{position}"));
        let only_adds = review.kinds().all(|(kind, ..)| kind == Kind::Added);
        let told = match &row {
            Some(StoryChange::Moved(_)) if review.groups.is_empty() => {
                Told::beginning("The story moved to this book", review)
            }
            Some(StoryChange::Came) if only_adds => Told::beginning("The story came", review),
            Some(StoryChange::Came) => Told {
                headline: format!("The story came. {}.", review.headline()),
                ..changes()
            },
            Some(StoryChange::Reworded(was)) => {
                let rest = if review.groups.is_empty() {
                    String::new()
                } else {
                    review.headline() + ". "
                };
                Told {
                    headline: format!(
                        "{rest}The story was reworded. Before, it said: “{}”",
                        prose::plain(was)
                    ),
                    ..changes()
                }
            }
            None if release == 0 => Told::beginning("The history begins", review),
            Some(StoryChange::Moved(_)) | None => changes(),
        };
        let moved_from = if let Some(StoryChange::Moved(from)) = row {
            Some(from)
        } else {
            None
        };
        Self {
            folder: folder.into(),
            id,
            moved_from,
            told,
        }
    }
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
    entries: &'a [(&'a ReleaseView, &'a Told)],
    newer: Option<String>,
    older: Option<String>,
}

impl History {
    /// A page belongs to the nearest book above it.
    pub fn by_story(&self, site: &Site) -> StoryHistories {
        let (mut histories, mut moved) = (StoryHistories::new(), BTreeMap::new());
        for (release, view) in self.releases.iter().enumerate() {
            let mut moves = Vec::new();
            for (
                position,
                StoryEvent {
                    folder,
                    id,
                    moved_from,
                    ..
                },
            ) in view.stories.iter().enumerate()
            {
                let in_folder = |folder| match moved.get(&(folder, id)) {
                    Some(&story) => Some(Some(story)),
                    None => site
                        .book_in(folder)
                        .map(|book| Some((book, site.story_position(book, id)?))),
                };
                if let Some(story) = naming::folders_above(folder).find_map(in_folder).flatten() {
                    histories
                        .entry(story)
                        .or_default()
                        .push((release, position));
                    moves.extend(moved_from.as_deref().map(|from| ((from, id), story)));
                }
            }
            moved.extend(moves);
        }
        histories
    }

    pub fn changes_behaviour(&self, events: &[(usize, usize)]) -> bool {
        events
            .iter()
            .any(|&(release, event)| self.releases[release].stories[event].told.changes_behaviour)
    }

    pub fn contents(&self, site: &Site) -> Vec<Content> {
        let all: Vec<_> = self
            .releases
            .iter()
            .map(|release| (release, &release.told))
            .collect();
        let mut contents = self.pages(site, "What changed", None, &all);
        for (&(book, story), events) in &site.story_histories {
            let told = |&(release, event): &(usize, usize)| {
                (
                    &self.releases[release],
                    &self.releases[release].stories[event].told,
                )
            };
            let title = format!(
                "History of story {}",
                site.suite.books[book].stories()[story].id
            );
            contents.extend(self.pages(
                site,
                &title,
                Some((book, story)),
                &events.iter().map(told).collect::<Vec<_>>(),
            ));
        }
        contents
    }

    fn pages(
        &self,
        site: &Site,
        title: &str,
        story: Option<(usize, usize)>,
        entries: &[(&ReleaseView, &Told)],
    ) -> Vec<Content> {
        let count = entries.len().div_ceil(RELEASES_ON_A_PAGE).max(1);
        let page = |part: usize| {
            let links = &Links::new(site, Page::History(story, part));
            let to_part = |part: usize| links.to(Page::History(story, part), "");
            let to_story = |(book, position): (usize, usize)| {
                let story = &site.suite.books[book].stories()[position];
                Link {
                    href: links.to(Page::Book(book), &story_anchor(story)),
                    label: prose::plain(&story.cells.join(" ")),
                }
            };
            let page = HistoryPage {
                links,
                crumbs: links.crumbs(story.map_or("", |(book, _)| &site.suite.books[book].folder)),
                title,
                story: story.map(to_story),
                note: self.note.as_deref(),
                entries: entries
                    .chunks(RELEASES_ON_A_PAGE)
                    .nth(part)
                    .unwrap_or_default(),
                newer: part.checked_sub(1).map(to_part),
                older: Some(part + 1).filter(|next| *next < count).map(to_part),
            };
            Content {
                path: links.here.clone(),
                title: title.into(),
                body: page.to_string(),
            }
        };
        (0..count).map(page).collect()
    }
}

impl HistoryPage<'_> {
    /// One release may be there twice, for two folders of a book.
    fn id(&self, position: usize) -> String {
        let anchor = &self.entries[position].0.anchor;
        let is_repeat = position > 0 && self.entries[position - 1].0.anchor == *anchor;
        self.links.id(&if is_repeat {
            format!("{anchor}.{position}")
        } else {
            anchor.clone()
        })
    }

    fn href(&self, position: usize) -> String {
        fragment(&self.id(position))
    }
}
