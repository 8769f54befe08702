//! The HTML site, and the review page.

mod assets;
mod board;
mod cases;
mod feature;
mod figure;
mod links;
mod overview;
pub mod review;
mod search;
mod text;

use std::{collections::HashMap, sync::Arc};

use askama::Template;
pub use assets::{RELOAD_SCRIPT, SCRIPT, STYLE};
pub use links::Page;

use self::links::Links;
use crate::model::{Coverage, Outcome, Results, Sentence, Suite, naming};

/// Beside whatever the site shows and the approved pages do not hold.
const NOT_COMPARED: &str = "Not compared with the approved pages";

/// Gives the bytes of a stored image or download, by its file name.
pub type Loader = Box<dyn Fn(&str) -> Option<Vec<u8>> + Send + Sync>;

pub struct Site {
    suite: Arc<Suite>,
    /// What a source's path is appended to, to link to it.
    repository: Option<String>,
    /// The project's name, for the home page.
    title: Option<String>,
    /// Set when the whole site is one file, which then holds the images too.
    embed: Option<Loader>,
    /// Where a link in prose to each Markdown page leads.
    by_markdown_page: HashMap<String, Page>,
}

/// A page's own content, before it gets the site's header.
pub struct Content {
    pub path: String,
    title: String,
    body: String,
}

struct Link {
    href: String,
    label: String,
}

#[derive(Template)]
#[template(path = "shell.html", whitespace = "suppress")]
struct Shell<'a> {
    title: &'a str,
    links: &'a Links<'a>,
    contents: &'a [&'a Content],
    /// The search index, when the site is one file.
    inline_index: Option<&'a str>,
}

impl Site {
    pub fn new(suite: Arc<Suite>, title: Option<String>, repository: Option<String>, embed: Option<Loader>) -> Self {
        let features = suite
            .features
            .iter()
            .enumerate()
            .map(|(index, feature)| (feature.markdown_page(), Page::Feature(index, 0)));
        let books = suite.books.iter().enumerate().map(|(index, book)| (book.index_page(), Page::Book(index)));
        Self { by_markdown_page: features.chain(books).collect(), suite, repository, title, embed }
    }

    pub fn is_single_file(&self) -> bool {
        self.embed.is_some()
    }

    pub fn feature_part(&self, feature: usize, part: usize, outcomes: &[Outcome]) -> Content {
        feature::content(&Links::new(self, Page::Feature(feature, part)), feature, part, outcomes)
    }

    /// Every page but the features'. The home page comes first.
    pub fn overviews(&self, report: &Report) -> Vec<Content> {
        overview::contents(self, report)
    }

    /// A script that defines the search index.
    pub fn search_index(&self, report: &Report) -> String {
        search::index(self, report)
    }

    pub fn page(&self, content: &Content) -> String {
        self.shell(&[content], None)
    }

    pub fn single_file(&self, contents: &[&Content], search_index: &str) -> String {
        self.shell(contents, Some(search_index))
    }

    fn shell(&self, contents: &[&Content], inline_index: Option<&str>) -> String {
        let links = Links::at(self, contents[0].path.clone());
        let mut page = String::with_capacity(contents.iter().map(|content| content.body.len()).sum::<usize>() + 2048);
        _ = Shell { title: &contents[0].title, links: &links, contents, inline_index }.render_into(&mut page);
        page
    }

    fn source_link(&self, file: &str, line: usize) -> Option<String> {
        let repository = self.repository.as_ref()?.trim_end_matches('/');
        Some(format!("{repository}/{}#L{line}", naming::url(file.trim_start_matches('/'))))
    }
}

/// What the overview pages tell of a finished run.
pub struct Report<'a> {
    pub results: &'a Results,
    /// One for each book.
    pub coverage: &'a [Coverage],
    pub faults: &'a [crate::problem::Problem],
    pub sentences: &'a [Sentence],
}

#[derive(Template)]
#[template(path = "notice.html", whitespace = "suppress")]
struct Notice<'a> {
    title: &'a str,
    detail: &'a str,
    home: Option<&'a str>,
}

/// A page that stands in for the site while there is none to show.
pub fn notice(title: &str, detail: &str) -> String {
    Notice { title, detail: &crate::text::visible(detail), home: None }.to_string()
}

/// What a server says of an address that has no page.
pub fn not_found() -> String {
    let detail = "Its feature may have been renamed or deleted.";
    Notice { title: "There is no such page", detail, home: Some("/") }.to_string()
}
