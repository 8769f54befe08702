//! The HTML site, and the review page.

mod assets;
mod board;
mod board_sizes;
mod cases;
mod coverage;
mod embedding;
mod faults;
mod feature;
mod figure;
mod gleaned;
mod glossary;
mod history;
mod links;
mod overview;
mod played;
pub mod review;
mod search;
mod steps;
mod stories;
mod table;
mod text;
mod tree;

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, Mutex, OnceLock},
};

use askama::Template;
pub use assets::{EDITOR_SCRIPT, EDITOR_STYLE, RELOAD_SCRIPT, SCRIPT};
pub use history::{History, ReleaseView, StoryEvent};
pub use links::{Page, address_of};
pub use played::trial;

use self::{faults::Faults, gleaned::Gleaned, links::Links, text::Text};
use crate::{
    locked,
    model::{Book, Coverage, Outcome, Results, Sentence, Story, Suite, naming},
    text::folded,
};

/// Beside whatever the site shows and the approved pages do not hold.
const NOT_COMPARED: &str = "Not compared with the approved pages";

/// Gives the bytes of a stored image or download, by its file name.
pub type Loader = Box<dyn Fn(&str) -> Option<Vec<u8>> + Send + Sync>;

pub struct Options {
    /// The project's name.
    pub title: Option<String>,
    /// What a source's path is appended to, to link to it.
    pub repository: Option<String>,
    /// For each start of a tag, the address that it links to.
    pub tag_links: BTreeMap<String, String>,
    /// Set when the whole site is one file, which then holds the images too.
    pub embed: Option<Loader>,
    pub history: Option<Arc<History>>,
}

pub struct Site {
    suite: Arc<Suite>,
    options: Options,
    /// Where a link in prose to each Markdown page leads.
    by_markdown_page: HashMap<String, Page>,
    /// The position of each story in its catalogue, by its book and its folded id.
    stories: HashMap<(usize, String), usize>,
    anchors: OnceLock<HashMap<(Page, String), usize>>,
    faults: Faults,
    story_histories: history::StoryHistories,
    /// By feature and part.
    gleaned: Mutex<BTreeMap<(usize, usize), Gleaned>>,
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
    pub fn new(suite: Arc<Suite>, options: Options) -> Self {
        let features = suite
            .features
            .iter()
            .enumerate()
            .map(|(index, feature)| (feature.markdown_page(), Page::Feature(index, 0)));
        let books = suite
            .books
            .iter()
            .enumerate()
            .map(|(index, book)| (book.index_page(), Page::Book(index)));
        let by_markdown_page = features.chain(books).collect();
        let ids = |(position, book): (usize, &Book)| {
            book.stories()
                .iter()
                .map(|story| (position, folded(&story.id)))
                .zip(0..)
                .collect::<Vec<_>>()
        };
        let stories = suite.books.iter().enumerate().flat_map(ids).collect();
        let (faults, story_histories, gleaned) =
            (Faults::of(&suite), BTreeMap::new(), Mutex::default());
        let mut site = Self {
            by_markdown_page,
            stories,
            anchors: OnceLock::new(),
            faults,
            story_histories,
            suite,
            options,
            gleaned,
        };
        if let Some(history) = &site.options.history {
            site.story_histories = history.by_story(&site);
        }
        site
    }

    pub fn style(&self) -> String {
        format!(
            "{}{}",
            *assets::STYLE,
            if self.options.history.is_some() {
                &assets::HISTORY_STYLE
            } else {
                ""
            }
        )
    }

    pub fn is_single_file(&self) -> bool {
        self.options.embed.is_some()
    }

    pub fn feature_part(&self, feature: usize, part: usize, outcomes: &[Outcome]) -> Content {
        let gleaned = Gleaned::from(&self.suite.features[feature], part, outcomes);
        locked(&self.gleaned).insert((feature, part), gleaned);
        feature::content(
            &Links::new(self, Page::Feature(feature, part)),
            feature,
            part,
            outcomes,
        )
    }

    /// Every page but the features'. The home page comes first.
    pub fn overviews(&self, report: &Report) -> Vec<Content> {
        let mut contents = overview::contents(self, report);
        let explored = (0..self.suite.books.len())
            .filter(|&book| cases::has_page(report.results, &self.suite.books[book]));
        contents.extend(
            explored.map(|book| cases::content(&Links::new(self, Page::Cases(book)), report, book)),
        );
        contents.push(coverage::content(&Links::new(self, Page::Coverage), report));
        contents.push(steps::content(&Links::new(self, Page::Steps), report));
        contents.extend(
            self.options
                .history
                .iter()
                .flat_map(|history| history.contents(self)),
        );
        contents
    }

    /// A script that defines the search index.
    pub fn search_index(&self, report: &Report) -> String {
        search::index(self, report)
    }

    pub fn page(&self, content: &Content) -> String {
        self.shell(&[content], None)
    }

    pub fn single_file(&self, contents: &[&Content], search_index: &str) -> String {
        let page = self.shell(contents, Some(search_index));
        embedding::with_data(&page, |name| self.options.embed.as_ref()?(name))
    }

    fn shell(&self, contents: &[&Content], inline_index: Option<&str>) -> String {
        let links = Links::at(self, contents[0].path.clone());
        let mut page = String::with_capacity(
            contents
                .iter()
                .map(|content| content.body.len())
                .sum::<usize>()
                + 2048,
        );
        _ = Shell {
            title: &contents[0].title,
            links: &links,
            contents,
            inline_index,
        }
        .render_into(&mut page);
        page
    }

    fn story(&self, book: usize, id: &str) -> Option<&Story> {
        Some(&self.suite.books[book].stories()[self.story_position(book, id)?])
    }

    fn story_position(&self, book: usize, id: &str) -> Option<usize> {
        self.stories.get(&(book, folded(id))).copied()
    }

    /// The position of the scenario or the story that each anchor of a page names. Few sites link to any.
    fn anchors(&self) -> &HashMap<(Page, String), usize> {
        self.anchors.get_or_init(|| {
            let mut anchors = HashMap::new();
            for (id, scenario) in self.suite.scenarios() {
                anchors.insert(
                    (Page::Feature(id.feature, 0), scenario.anchor.clone()),
                    id.scenario,
                );
            }
            for (number, book) in self.suite.books.iter().enumerate() {
                for (position, story) in book.stories().iter().enumerate() {
                    for anchor in [story.anchor.clone(), links::story_anchor(story)] {
                        anchors
                            .entry((Page::Book(number), anchor))
                            .or_insert(position);
                    }
                }
            }
            anchors
        })
    }

    /// `folder` is empty, or has a final `/`.
    fn book_in(&self, folder: &str) -> Option<usize> {
        match self.by_markdown_page.get(&format!("{folder}README.md"))? {
            Page::Book(book) => Some(*book),
            _ => None,
        }
    }

    /// What the project calls itself, if it does.
    fn name(&self) -> Option<&str> {
        let root = self
            .suite
            .books
            .iter()
            .find(|book| book.folder.is_empty() && !book.file.is_empty());
        self.options
            .title
            .as_deref()
            .or(root.map(|book| book.title.as_str()))
    }

    /// The longest start that fits wins.
    fn tag_link(&self, tag: &str) -> Option<String> {
        let tag = tag.trim_start_matches('@');
        let fitting = self
            .options
            .tag_links
            .iter()
            .filter(|(start, _)| tag.starts_with(start.trim_start_matches('@')));
        let (start, address) =
            fitting.max_by_key(|(start, _)| start.trim_start_matches('@').len())?;
        let rest = &tag[start.trim_start_matches('@').len()..];
        Some(
            address
                .replace("{tag}", &naming::url(tag))
                .replace("{id}", &naming::url(rest)),
        )
        .filter(|it| !it.is_empty())
    }

    fn source_link(&self, file: &str, line: usize) -> Option<String> {
        let repository = self.options.repository.as_ref()?.trim_end_matches('/');
        Some(format!(
            "{repository}/{}#L{line}",
            naming::url(file.trim_start_matches('/'))
        ))
    }
}

/// What the overview pages tell of a finished run.
pub struct Report<'a> {
    pub results: &'a Results,
    /// One for each book.
    pub coverage: &'a [Coverage],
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
    Notice {
        title,
        detail: &crate::text::visible(detail),
        home: None,
    }
    .to_string()
}

/// What a server says of an address that has no page.
pub fn not_found() -> String {
    let detail = "Its feature may have been renamed or deleted.";
    Notice {
        title: "There is no such page",
        detail,
        home: Some("/"),
    }
    .to_string()
}
