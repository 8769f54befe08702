//! Addresses and ids, for a site of many files or of one.

use base64::{Engine, prelude::BASE64_STANDARD};

use super::{Link, Site};
use crate::model::{
    Feature, ScenarioId, Story, media,
    naming::{self, IMAGES, SITE},
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Page {
    Home,
    Book(usize),
    /// A feature, and which part of it.
    Feature(usize, usize),
    /// A book's "Every case" page.
    Cases(usize),
    Coverage,
    Steps,
    /// "What changed", or else the history of a book's story; and which part of that.
    History(Option<(usize, usize)>, usize),
}

/// The site as seen from one page.
pub struct Links<'a> {
    pub site: &'a Site,
    pub here: String,
}

impl<'a> Links<'a> {
    pub fn new(site: &'a Site, page: Page) -> Self {
        Self::at(site, path(site, page))
    }

    pub fn at(site: &'a Site, here: String) -> Self {
        Self { site, here }
    }

    pub fn to(&self, page: Page, anchor: &str) -> String {
        let path = path(self.site, page);
        if self.site.is_single_file() {
            return fragment(&qualified(&path, anchor));
        }
        let file = if path == self.here && !anchor.is_empty() {
            String::new()
        } else {
            naming::relative(&self.here, &path)
        };
        format!(
            "{}{}{}",
            naming::url(&file),
            if anchor.is_empty() { "" } else { "#" },
            naming::url(anchor)
        )
    }

    pub(super) fn link(&self, page: Page, label: &str) -> Link {
        Link {
            href: self.to(page, ""),
            label: label.into(),
        }
    }

    /// `suffix` picks a part of the scenario, such as [`FAILURE`].
    pub fn to_scenario(&self, id: ScenarioId, suffix: &str) -> String {
        let anchor = &self.site.suite.scenario(id).anchor;
        self.to(
            Page::Feature(id.feature, Feature::part_of(id.scenario)),
            &format!("{}{suffix}", scenario_anchor(anchor)),
        )
    }

    /// `None` unless the site has that story's history.
    pub fn to_story_history(&self, book: usize, id: &str) -> Option<String> {
        self.site.options.history.as_ref()?;
        let story = (book, self.site.story_position(book, id)?);
        self.site
            .story_histories
            .contains_key(&story)
            .then(|| self.to(Page::History(Some(story), 0), ""))
    }

    /// Home, and each book that holds this folder.
    pub(super) fn crumbs(&self, folder: &str) -> Vec<Link> {
        let folders = folder
            .match_indices('/')
            .map(|(slash, _)| &folder[..=slash]);
        let books = folders.filter_map(|folder| self.site.book_in(folder));
        let books =
            books.map(|book| self.link(Page::Book(book), &self.site.suite.books[book].title));
        [self.link(Page::Home, "Home")]
            .into_iter()
            .chain(books)
            .collect()
    }

    /// The id of an element of this page. With an empty anchor, that of the page itself.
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
        // The single file gets its data once all of its pages are there.
        naming::relative(
            if self.site.is_single_file() {
                ""
            } else {
                &self.here
            },
            &format!("{IMAGES}/{name}"),
        )
    }

    /// Where a relative link in prose leads, if that is in the site.
    pub fn in_prose(&self, url: &str) -> Option<String> {
        let url = percent_encoding::percent_decode_str(url).decode_utf8_lossy();
        let (file, anchor) = url.split_once('#').unwrap_or((&url, ""));
        let file =
            if file.is_empty() && anchor.starts_with("story-") && self.here.ends_with("index.html")
            {
                "README.md"
            } else {
                file
            };
        let page = *self
            .site
            .by_markdown_page
            .get(&naming::resolve(&self.here, file)?)?;
        let position = self.site.anchors().get(&(page, anchor.into())).copied();
        let exact = position.and_then(|position| match page {
            Page::Feature(feature, _) => Some(self.to_scenario(
                ScenarioId {
                    feature,
                    scenario: position,
                },
                "",
            )),
            Page::Book(book) => Some(self.to(
                page,
                &story_anchor(&self.site.suite.books[book].stories()[position]),
            )),
            _ => None,
        });
        exact.or_else(|| Some(self.to(page, "")))
    }
}

/// The place where a failed scenario went wrong.
pub const FAILURE: &str = "..failure";

/// The address of an element of the same file.
pub fn fragment(id: &str) -> String {
    format!("#{}", naming::url(id))
}

pub fn scenario_anchor(slug: &str) -> String {
    format!("s-{slug}")
}

pub fn story_anchor(story: &Story) -> String {
    // Only an id of letters, digits and these signs is its own anchor. Any other could be mistaken for it.
    if story
        .id
        .chars()
        .all(|c| c.is_alphanumeric() || ".-_".contains(c))
    {
        format!("story-{}", story.id.to_lowercase())
    } else {
        format!("{}~", story.anchor)
    }
}

pub fn data_url(name: &str, bytes: &[u8]) -> String {
    format!(
        "data:{};base64,{}",
        media::type_of(name),
        BASE64_STANDARD.encode(bytes)
    )
}

fn path(site: &Site, page: Page) -> String {
    match page {
        Page::Home => "index.html".into(),
        Page::Book(book) => format!("{}index.html", site.suite.books[book].folder),
        Page::Feature(feature, part) => part_path(&site.suite.features[feature].page, part),
        // No feature's page has a `~` before a word.
        Page::Cases(book) => format!("{}index~cases.html", site.suite.books[book].folder),
        Page::Coverage => format!("{SITE}/coverage.html"),
        Page::Steps => format!("{SITE}/steps.html"),
        Page::History(None, part) => part_path(&format!("{SITE}/history"), part),
        Page::History(Some((book, story)), part) => {
            let (folder, id) = (
                &site.suite.books[book].folder,
                &site.suite.books[book].stories()[story].id,
            );
            let is_fit_for_a_name = id.len() <= 40
                && id
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || ".-_".contains(c));
            let name = if is_fit_for_a_name {
                id.to_lowercase()
            } else {
                format!("~{}", story + 1)
            };
            part_path(&format!("{folder}index~story-{name}"), part)
        }
    }
}

fn part_path(page: &str, part: usize) -> String {
    if part == 0 {
        format!("{page}.html")
    } else {
        format!("{page}~p{}.html", part + 1)
    }
}

/// A scenario's address from the site's root, before the site has it.
pub fn address_of(page: &str, part: usize, anchor: &str, is_single_file: bool) -> String {
    let (path, anchor) = (part_path(page, part), scenario_anchor(anchor));
    if is_single_file {
        format!("index.html#{}", naming::url(&qualified(&path, &anchor)))
    } else {
        format!("{}#{}", naming::url(&path), naming::url(&anchor))
    }
}

/// An id that is unique in the whole site.
pub fn qualified(path: &str, anchor: &str) -> String {
    format!(
        "{}/{anchor}",
        path.trim_end_matches(".html").replace(' ', "~~")
    )
}
