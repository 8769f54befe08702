//! The HTML site, and the review page.

mod assets;
mod badge;
mod board;
mod cases;
mod coverage;
mod embedding;
mod face;
mod failures;
mod faults;
mod feature;
mod figure;
mod glossary;
mod history;
mod home_cards;
mod language;
mod links;
mod lookup;
mod notice;
mod overview;
mod part_summary;
mod played;
mod prose;
pub mod review;
mod search;
mod steps;
mod stories;
mod table;
mod text;
mod thesaurus;
mod tree;
mod trends;

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use askama::Template;
pub use assets::{EDITOR_SCRIPT, EDITOR_STYLE, RELOAD_SCRIPT, SCRIPT};
pub use face::{About, Face, Logo};
pub use history::{History, ReleaseView, StoryReview};
pub use links::{Page, address_of, data_url_of_type};
pub use notice::{not_found, notice};
pub use played::trial;
pub use trends::{Standing, Trends};

use self::{
    faults::Faults,
    links::{Links, Part},
    lookup::Lookup,
    part_summary::PartSummary,
    text::Text,
};
use crate::{
    locked,
    model::{Coverage, Outcome, Results, Sentence, StepResult, Suite, naming},
    trends::Timeline,
};

/// The site puts this beside whatever it shows that the approved pages do not hold.
const NOT_COMPARED: &str = "Not compared with the approved pages";

/// Whether its logs hold places in the source, which mean nothing to most readers.
fn has_traces(result: &StepResult) -> bool {
    let mut logs = result.logs.iter();
    logs.any(|log| result.status.fails() || log.starts_with("Panic at "))
}

/// Gives the bytes of a stored image or download, by its file name.
pub type Loader = Box<dyn Fn(&str) -> Option<Vec<u8>> + Send + Sync>;

pub struct Options {
    /// The project's name.
    pub title: Option<String>,
    /// The address to which a source's path is appended, to link to it.
    pub repository: Option<String>,
    /// For each start of a tag, the address that it links to.
    pub tag_links: BTreeMap<String, String>,
    /// This is set when the whole site is one file, which then holds the images too.
    pub embed: Option<Loader>,
    pub history: Option<Arc<History>>,
    /// The logged runs before this one, if there is a log.
    pub past_runs: Option<Arc<Timeline>>,
    pub face: Face,
}

/// Renders the pages of one run: each feature's as it is played, and the others at the end.
pub struct Site {
    suite: Arc<Suite>,
    options: Options,
    lookup: Lookup,
    faults: Faults,
    story_histories: history::StoryHistories,
    part_summaries: Mutex<BTreeMap<Part, PartSummary>>,
}

/// What the overview pages tell of a finished run.
pub struct Report<'a> {
    pub results: &'a Results,
    /// There is one for each book.
    pub coverage: &'a [Coverage],
    pub sentences: &'a [Sentence],
    /// Whether a standing selection may have kept some scenarios out of the suite.
    pub has_selection: bool,
    pub trends: Option<&'a Trends>,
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
        let mut site = Self {
            lookup: Lookup::of(&suite),
            faults: Faults::of(&suite),
            story_histories: Default::default(),
            part_summaries: Mutex::default(),
            suite,
            options,
        };
        if let Some(history) = &site.options.history {
            site.story_histories = history.by_story(&site);
        }
        site
    }

    pub fn style(&self) -> String {
        let mut style = assets::STYLE.clone();
        if self.options.history.is_some() {
            style.push_str(&assets::HISTORY_STYLE);
        }
        if self.options.past_runs.is_some() {
            style.push_str(&assets::TRENDS_STYLE);
        }
        if self.face().logo.is_some() || !self.face().about.is_empty() {
            style.push_str(&assets::FACE_STYLE);
        }
        style
    }

    pub fn face(&self) -> &Face {
        &self.options.face
    }

    pub fn badge(&self, report: &Report) -> String {
        badge::svg(self, report)
    }

    pub fn is_single_file(&self) -> bool {
        self.options.embed.is_some()
    }

    /// Renders one part of a feature, and keeps what the other pages will need of its outcomes.
    pub fn feature_part(&self, feature: usize, part: usize, outcomes: &[Outcome]) -> Content {
        let summary = PartSummary::of(&self.suite.features[feature], part, outcomes);
        let part = Part {
            feature,
            number: part,
        };
        locked(&self.part_summaries).insert(part, summary);

        feature::content(&Links::new(self, Page::Feature(part)), part, outcomes)
    }

    /// Renders every page but the features'. The home page comes first.
    pub fn overviews(&self, report: &Report) -> Vec<Content> {
        let mut contents = overview::contents(self, report);
        for (position, book) in self.suite.books.iter().enumerate() {
            if cases::has_page(report.results, book) {
                let links = Links::new(self, Page::Cases(position));
                contents.push(cases::content(&links, report, position));
            }
        }

        contents.push(coverage::content(&Links::new(self, Page::Coverage), report));
        contents.push(steps::content(&Links::new(self, Page::Steps), report));
        if let Some(trends) = report.trends {
            contents.push(trends::content(&Links::new(self, Page::Trends), trends));
        }
        if let Some(history) = &self.options.history {
            contents.extend(history.contents(self));
        }
        contents
    }

    /// Writes the script that defines the search index.
    pub fn search_index(&self, report: &Report) -> String {
        search::index(self, report)
    }

    pub fn page(&self, content: &Content) -> String {
        self.shell(&[content], None)
    }

    pub fn single_file(&self, contents: &[&Content], search_index: &str) -> String {
        let page = self.shell(contents, Some(search_index));
        match &self.options.embed {
            Some(load) => embedding::with_data(&page, load),
            None => page,
        }
    }

    fn shell(&self, contents: &[&Content], inline_index: Option<&str>) -> String {
        let first = contents[0];
        let shell = Shell {
            title: &first.title,
            links: &Links::at(self, first.path.clone()),
            contents,
            inline_index,
        };

        // A page may have megabytes, which would be copied each time that the text outgrew its room.
        let body_size: usize = contents.iter().map(|content| content.body.len()).sum();
        let mut page = String::with_capacity(body_size + Shell::SIZE_HINT * 2);
        _ = shell.render_into(&mut page);
        page
    }

    /// The project's `title`, or else that of the README at the root of the specs.
    fn name(&self) -> Option<&str> {
        if let Some(title) = &self.options.title {
            return Some(title);
        }
        let mut books = self.suite.books.iter();
        let root = books.find(|book| book.folder.is_empty() && !book.file.is_empty())?;
        Some(&root.title)
    }

    /// Of the settings whose start fits this tag, the longest gives its address.
    fn tag_link(&self, tag: &str) -> Option<String> {
        let tag = tag.trim_start_matches('@');
        let settings = self.options.tag_links.iter();
        let (start, address) = settings
            .map(|(start, address)| (start.trim_start_matches('@'), address))
            .filter(|(start, _)| tag.starts_with(start))
            .max_by_key(|(start, _)| start.len())?;
        if address.is_empty() {
            return None;
        }

        let id = &tag[start.len()..];
        let link = address
            .replace("{tag}", &naming::url(tag))
            .replace("{id}", &naming::url(id));
        Some(link)
    }

    fn source_link(&self, file: &str, line: usize) -> Option<String> {
        let repository = self.options.repository.as_ref()?.trim_end_matches('/');
        let path = naming::url(file.trim_start_matches('/'));
        Some(format!("{repository}/{path}#L{line}"))
    }
}
