//! Addresses and ids, for a site of many files or of one.

use base64::{Engine, prelude::BASE64_STANDARD};
use percent_encoding::percent_decode_str;

use super::{
    Link, Site,
    language::{Language, TitleLink},
};
use crate::model::{
    Book, Feature, ScenarioId, Status, Story, media,
    naming::{self, IMAGES, SITE},
};

/// After a scenario's anchor, this names the place where it failed.
pub const FAILURE: &str = "..failure";
const LONGEST_STORY_ID_IN_A_PATH: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Page {
    Home,
    Book(usize),
    Feature(Part),
    /// A book's "Every case" page.
    Cases(usize),
    Coverage,
    Steps,
    Trends,
    /// "What changed", or else the history of a book's story; and which part of that.
    History(Option<(usize, usize)>, usize),
}

/// One page of a feature. Only a long feature has more than the first, whose number is 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Part {
    pub feature: usize,
    pub number: usize,
}

impl Part {
    pub fn first_of(feature: usize) -> Self {
        Self { feature, number: 0 }
    }
}

impl Page {
    /// The first page of a feature.
    pub fn of_feature(feature: usize) -> Self {
        Self::Feature(Part::first_of(feature))
    }
}

/// The site as seen from one page.
pub struct Links<'a> {
    pub site: &'a Site,
    /// The path of that page.
    pub here: String,
}

impl<'a> Links<'a> {
    pub fn new(site: &'a Site, page: Page) -> Self {
        Self::at(site, path(site, page))
    }

    pub fn at(site: &'a Site, here: String) -> Self {
        Self { site, here }
    }

    /// The address of an anchor on a page. With an empty anchor, it is that of the page itself.
    pub fn to(&self, page: Page, anchor: &str) -> String {
        let path = path(self.site, page);
        if self.site.is_single_file() {
            return fragment(&qualified(&path, anchor));
        }
        if path == self.here && !anchor.is_empty() {
            return fragment(anchor);
        }

        let mut address = naming::url(&naming::relative(&self.here, &path));
        if !anchor.is_empty() {
            address.push_str(&fragment(anchor));
        }
        address
    }

    pub(super) fn link(&self, page: Page, label: &str) -> Link {
        Link {
            href: self.to(page, ""),
            label: label.into(),
        }
    }

    /// A link that is labelled with a title from this feature.
    pub fn titled(&self, feature: usize, href: String, title: &str) -> TitleLink {
        TitleLink {
            href,
            title: title.into(),
            language: Language::of(&self.site.suite.features[feature]),
        }
    }

    pub fn feature_link(&self, feature: usize) -> TitleLink {
        let href = self.to(Page::of_feature(feature), "");
        self.titled(feature, href, &self.site.suite.features[feature].title)
    }

    /// `suffix` picks a place in the scenario, such as [`FAILURE`].
    pub fn to_scenario(&self, id: ScenarioId, suffix: &str) -> String {
        let part = Part {
            feature: id.feature,
            number: Feature::part_of(id.scenario),
        };
        let anchor = scenario_anchor(&self.site.suite.scenario(id).anchor) + suffix;
        self.to(Page::Feature(part), &anchor)
    }

    /// The address of the place where a scenario failed, or of its start if it did not.
    pub fn to_result(&self, id: ScenarioId, status: Status) -> String {
        let suffix = if status.fails() { FAILURE } else { "" };
        self.to_scenario(id, suffix)
    }

    /// Gives `None` unless the site has that story's history.
    pub fn to_story_history(&self, book: usize, id: &str) -> Option<String> {
        if self.site.story_histories.is_empty() {
            return None;
        }
        let story = (book, self.site.story_position(book, id)?);
        if !self.site.story_histories.contains_key(&story) {
            return None;
        }
        Some(self.to(Page::History(Some(story), 0), ""))
    }

    /// Links to the home page, and to each book that holds this path.
    pub(super) fn crumbs(&self, path: &str) -> Vec<Link> {
        let mut crumbs = vec![self.link(Page::Home, "Home")];
        for (slash, _) in path.match_indices('/') {
            if let Some(book) = self.site.book_in(&path[..=slash]) {
                crumbs.push(self.link(Page::Book(book), &self.site.suite.books[book].title));
            }
        }
        crumbs
    }

    /// The id of an element of this page. With an empty anchor, it is that of the page itself.
    pub fn id(&self, anchor: &str) -> String {
        if self.site.is_single_file() {
            qualified(&self.here, anchor)
        } else {
            anchor.into()
        }
    }

    pub fn asset(&self, name: &str) -> String {
        naming::relative(&self.here, &format!("{SITE}/{name}"))
    }

    /// The way up to the site's root.
    pub fn root(&self) -> String {
        naming::relative(&self.here, "")
    }

    /// The address of a stored image or download.
    pub fn stored(&self, name: &str) -> String {
        let path = format!("{IMAGES}/{name}");
        if self.site.is_single_file() {
            // This address is replaced by the data once all the pages are there.
            path
        } else {
            naming::relative(&self.here, &path)
        }
    }

    /// Where a relative link in prose leads, if that is in the site.
    pub fn in_prose(&self, url: &str) -> Option<String> {
        let url = percent_decode_str(url).decode_utf8_lossy();
        let (mut file, anchor) = url.split_once('#').unwrap_or((&url, ""));
        if file.is_empty() && anchor.starts_with("story-") && self.here.ends_with("index.html") {
            file = "README.md";
        }

        let markdown_path = naming::resolve(&self.here, file)?;
        let page = self.site.page_of_markdown(&markdown_path)?;
        let address = match (page, self.site.anchor_position(page, anchor)) {
            (Page::Feature(Part { feature, .. }), Some(scenario)) => {
                self.to_scenario(ScenarioId { feature, scenario }, "")
            }
            (Page::Book(book), Some(position)) => {
                let story = &self.site.suite.books[book].stories()[position];
                self.to(page, &story_anchor(story))
            }
            _ => self.to(page, ""),
        };
        Some(address)
    }
}

/// The address of an element of the same file.
pub fn fragment(id: &str) -> String {
    format!("#{}", naming::url(id))
}

pub fn scenario_anchor(slug: &str) -> String {
    format!("s-{slug}")
}

/// A simple id is its own anchor. Any other gets a `~`, so that it is not mistaken for one.
pub fn story_anchor(story: &Story) -> String {
    if is_simple_id(&story.id) {
        format!("story-{}", story.id.to_lowercase())
    } else {
        format!("{}~", story.anchor)
    }
}

fn is_simple_id(id: &str) -> bool {
    id.chars()
        .all(|character| character.is_alphanumeric() || ".-_".contains(character))
}

pub fn data_url(name: &str, bytes: &[u8]) -> String {
    data_url_of_type(media::type_of(name), bytes)
}

pub fn data_url_of_type(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(bytes))
}

fn path(site: &Site, page: Page) -> String {
    let suite = &site.suite;
    match page {
        Page::Home => "index.html".into(),
        Page::Book(book) => format!("{}index.html", suite.books[book].folder),
        Page::Feature(part) => part_path(&suite.features[part.feature].page, part.number),
        // No feature's page has a `~` before a word, so none can take this name.
        Page::Cases(book) => format!("{}index~cases.html", suite.books[book].folder),
        Page::Coverage => format!("{SITE}/coverage.html"),
        Page::Steps => format!("{SITE}/steps.html"),
        Page::Trends => format!("{SITE}/trends.html"),
        Page::History(None, part) => part_path(&format!("{SITE}/history"), part),
        Page::History(Some((book, story)), part) => {
            part_path(&story_history_page(&suite.books[book], story), part)
        }
    }
}

/// A story whose id would make a poor file name goes by its position.
fn story_history_page(book: &Book, position: usize) -> String {
    let id = &book.stories()[position].id;
    if id.len() <= LONGEST_STORY_ID_IN_A_PATH && id.is_ascii() && is_simple_id(id) {
        format!("{}index~story-{}", book.folder, id.to_lowercase())
    } else {
        format!("{}index~story-~{}", book.folder, position + 1)
    }
}

fn part_path(page: &str, part: usize) -> String {
    if part == 0 {
        format!("{page}.html")
    } else {
        format!("{page}~p{}.html", part + 1)
    }
}

/// The address that a scenario will have from the site's root, once the site is built again.
pub fn address_of(page: &str, part: usize, anchor: &str, is_single_file: bool) -> String {
    let path = part_path(page, part);
    let anchor = match anchor {
        "" => String::new(),
        _ => scenario_anchor(anchor),
    };
    if is_single_file {
        format!("index.html{}", fragment(&qualified(&path, &anchor)))
    } else {
        format!("{}{}", naming::url(&path), fragment(&anchor))
    }
}

/// An id that is unique in the whole site.
pub fn qualified(path: &str, anchor: &str) -> String {
    let page = path.trim_end_matches(".html").replace(' ', "~~");
    format!("{page}/{anchor}")
}
