//! The home page, and each book's index.

use askama::Template;

use super::{
    Content, Link, Page, Report, Site,
    board::Boards,
    cases,
    failures::FailureList,
    faults::FaultList,
    figure::FrameWriter,
    glossary::Glossary,
    home_cards::{self, Card},
    language::TitleLink,
    links::{Links, fragment},
    prose,
    stories::{self, MOST_LISTED, StoryView},
    text::{Html, Plain, Text, Time},
    tree::{Folder, Health},
};
use crate::{
    Frame,
    model::{Book, Hook, ScenarioId, Status, total_time},
};

/// A book with no more stories than this needs no list of contents.
const MOST_STORIES_WITHOUT_CONTENTS: usize = 5;

#[derive(Template)]
#[template(path = "overview.html", whitespace = "suppress")]
struct Overview<'a> {
    links: &'a Links<'a>,
    is_home: bool,
    title: &'a str,
    crumbs: Vec<Link>,
    health: Health,
    time: Time,
    failures: FailureList<'a>,
    faults: FaultList<'a>,
    notable: NotableScenarios<'a>,
    cards: Vec<Card>,
    book: Option<BookView<'a>>,
    /// The folders and features below, unless the cards say all of that.
    tree: Option<Html>,
    run_hooks: Vec<HookView<'a>>,
}

/// The scenarios that an overview lists by name.
#[derive(Default)]
struct NotableScenarios<'a> {
    flaky: Vec<FlakyView>,
    pending: Vec<PendingView<'a>>,
}

/// A scenario that passed only on retry.
struct FlakyView {
    link: TitleLink,
    passing_attempt: usize,
}

struct PendingView<'a> {
    link: TitleLink,
    feature: &'a str,
}

struct HookView<'a> {
    hook: &'a Hook,
    frames: Html,
}

struct BookView<'a> {
    book: &'a Book,
    opening: Html,
    closing: Html,
    legend: Html,
    /// The address of its "Every case" page, if it has one.
    cases: Option<String>,
    stories: Vec<StoryView<'a>>,
}

impl Overview<'_> {
    /// Links to each section, if the page is long.
    fn contents(&self) -> Vec<Link> {
        let Some(view) = &self.book else {
            return Vec::new();
        };
        if view.stories.len() <= MOST_STORIES_WITHOUT_CONTENTS {
            return Vec::new();
        }

        let mut contents = Vec::new();
        if !self.cards.is_empty() {
            contents.push(self.section_link("Books"));
        }
        if self.tree.is_some() {
            contents.push(self.section_link("Features"));
        }
        if !view.legend.is_empty() {
            contents.push(self.section_link("Legend"));
        }
        contents.push(self.section_link("Stories"));
        if !view.closing.is_empty() {
            contents.push(self.section_link(view.closing_title()));
        }
        contents
    }

    fn lacks_introduction(&self) -> bool {
        let book = self.book.as_ref();
        self.is_home && book.is_none_or(|view| view.opening.is_empty())
    }

    fn section_id(&self, title: &str) -> String {
        self.links.id(&title.to_lowercase())
    }

    fn section_link(&self, title: &str) -> Link {
        Link {
            href: fragment(&self.section_id(title)),
            label: title.into(),
        }
    }
}

/// The home page comes first.
pub fn contents(site: &Site, report: &Report) -> Vec<Content> {
    let root = Folder::root(site, report);
    let mut contents = vec![overview(site, Page::Home, report, &root)];
    for folder in root.with_descendants().into_iter().skip(1) {
        if let Some(book) = folder.book {
            contents.push(overview(site, Page::Book(book), report, folder));
        }
    }
    contents
}

fn overview(site: &Site, page: Page, report: &Report, folder: &Folder) -> Content {
    let links = &Links::new(site, page);
    let is_home = page == Page::Home;
    let book = folder.book.map(|book| &site.suite.books[book]);
    let title = match (site.name(), book) {
        (Some(name), _) if is_home => name,
        (_, Some(book)) => &book.title,
        _ => "Rules",
    };
    let path = book.map(|book| book.folder.trim_end_matches('/'));

    let mut features = folder.all_features();
    features.sort_unstable();
    let faults = FaultList::of(links, &folder.all_books(), &features);
    let verdicts = features
        .iter()
        .flat_map(|&feature| &report.results.verdicts[feature]);

    let id_prefix = folder.book.map(|book| format!("b{book}"));
    let mut writer = FrameWriter {
        boards: Boards::new(id_prefix.unwrap_or_default()),
        address: &|name| links.stored(name),
    };
    let mut overview = Overview {
        links,
        is_home,
        title,
        crumbs: links.crumbs(path.unwrap_or_default()),
        health: Health {
            tally: folder.health.tally,
            faults: faults.count,
        },
        time: Time(total_time(verdicts)),
        faults,
        failures: FailureList::of(links, report, &features),
        notable: NotableScenarios::of(links, report, &features),
        cards: Vec::new(),
        book: None,
        tree: None,
        run_hooks: Vec::new(),
    };

    if is_home {
        overview.cards = home_cards::of_books(links, report, &mut writer.boards, folder);
    }
    if let Some(book) = folder.book {
        overview.book = Some(BookView::of(links, report, &mut writer, book));
    }
    let cards_say_all = is_home && folder.holds_only_flat_books();
    if !folder.is_empty() && !cards_say_all {
        overview.tree = Some(folder.list(links, report));
    }
    if is_home {
        overview.run_hooks = hook_views(&mut writer, &report.results.run_hooks);
    }

    Content {
        path: links.here.clone(),
        title: title.into(),
        body: writer.boards.definitions() + &overview.to_string(),
    }
}

fn hook_views<'a>(writer: &mut FrameWriter, hooks: &'a [Hook]) -> Vec<HookView<'a>> {
    let mut views = Vec::new();
    for hook in hooks {
        let frames: Vec<&Frame> = hook.result.frames.iter().collect();
        views.push(HookView {
            hook,
            frames: writer.strip(&frames),
        });
    }
    views
}

impl<'a> NotableScenarios<'a> {
    fn of(links: &Links<'a>, report: &Report<'a>, features: &[usize]) -> Self {
        let mut notable = Self::default();
        for &feature in features {
            for scenario in 0..report.results.verdicts[feature].len() {
                notable.add(links, report, ScenarioId { feature, scenario });
            }
        }
        notable
    }

    fn add(&mut self, links: &Links<'a>, report: &Report<'a>, id: ScenarioId) {
        let verdict = report.results.verdict(id);
        let feature = &links.site.suite.features[id.feature].title;

        if verdict.passed_on_retry() {
            self.flaky.push(FlakyView {
                link: scenario_link(links, id, verdict.status),
                passing_attempt: verdict.retries + 1,
            });
        }
        if verdict.status == Status::Pending && self.pending.len() < MOST_LISTED {
            self.pending.push(PendingView {
                link: scenario_link(links, id, verdict.status),
                feature,
            });
        }
    }
}

fn scenario_link(links: &Links, id: ScenarioId, status: Status) -> TitleLink {
    let title = links.site.suite.title_with_label(id);
    links.titled(id.feature, links.to_result(id, status), &title)
}

impl<'a> BookView<'a> {
    fn of(links: &Links<'a>, report: &Report, writer: &mut FrameWriter, position: usize) -> Self {
        let book = &links.site.suite.books[position];
        let verdicts = report.results.of_book(book);
        let legend: Vec<&Frame> = verdicts.flat_map(|verdict| &verdict.legend).collect();

        let mut cases = None;
        if cases::has_page(report.results, book) {
            cases = Some(links.to(Page::Cases(position), ""));
        }

        Self {
            book,
            opening: prose::block(links, &book.opening, 1),
            closing: prose::block(links, &book.closing, 1),
            legend: writer.strip(&legend),
            cases,
            stories: stories::of_book(links, report, position),
        }
    }

    fn closing_title(&self) -> &'static str {
        if Glossary::read(&self.book.closing).terms.is_empty() {
            "Notes"
        } else {
            "Glossary"
        }
    }
}
