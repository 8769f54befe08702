//! The home page, and each book's index.

use askama::Template;

use super::{
    Content, Link, Page, Report, Site,
    board::Boards,
    cases,
    faults::FaultList,
    figure::FrameWriter,
    gleaned::is_picture,
    links::{FAILURE, Links, fragment},
    stories::{self, MOST_LISTED, StoryCounts, StoryView},
    text::{self, Html, Plain, Text, Time},
    tree::{Folder, Health},
};
use crate::{
    Frame, locked,
    model::{Book, Failure, Figure, Hook, ScenarioId, Status, total_time},
    page::images_in,
    spec::prose,
};

const MOST_FAILURES: usize = 200;

#[derive(Template)]
#[template(path = "overview.html", whitespace = "suppress")]
struct Overview<'a> {
    links: &'a Links<'a>,
    is_home: bool,
    title: &'a str,
    crumbs: Vec<Link>,
    health: Health,
    time: Time,
    failures: Vec<FailureView<'a>>,
    faults: FaultList<'a>,
    /// The scenarios that passed only on retry, each with the attempt at which it did.
    flaky: Vec<(Link, usize)>,
    /// Each with the title of its feature.
    pending: Vec<(Link, &'a str)>,
    cards: Vec<Card>,
    book: Option<BookView<'a>>,
    /// The folders and features below, unless the cards say all of that.
    tree: Option<Html>,
    run_hooks: Vec<(&'a Hook, Html)>,
}

struct FailureView<'a> {
    link: Link,
    feature: &'a str,
    failure: &'a Failure,
}

struct Card {
    link: Link,
    picture: Html,
    first_sentence: String,
    health: Health,
    stories: StoryCounts,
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
    /// The anchor and title of each section, if the page is long.
    fn contents(&self) -> Vec<(String, &str)> {
        let Some(view) = self.book.as_ref().filter(|view| view.stories.len() > 5) else {
            return Vec::new();
        };
        let sections = [
            (!self.cards.is_empty(), "Books"),
            (self.tree.is_some(), "Features"),
            (!view.legend.0.is_empty(), "Legend"),
            (true, "Stories"),
            (!view.closing.0.is_empty(), self.closing_title()),
        ];
        let link = |title: &str| fragment(&self.section_id(title));
        sections
            .into_iter()
            .filter(|(is_there, _)| *is_there)
            .map(|(_, title)| (link(title), title))
            .collect()
    }

    fn lacks_introduction(&self) -> bool {
        self.is_home
            && self
                .book
                .as_ref()
                .is_none_or(|view| view.opening.0.is_empty())
    }

    fn closing_title(&self) -> &'static str {
        let has_glossary = self
            .book
            .as_ref()
            .is_some_and(|view| !super::glossary::split(&view.book.closing).0.is_empty());
        if has_glossary { "Glossary" } else { "Notes" }
    }

    fn section_id(&self, title: &str) -> String {
        self.links.id(&title.to_lowercase())
    }
}

/// The home page comes first.
pub fn contents(site: &Site, report: &Report) -> Vec<Content> {
    let root = Folder::root(site, report);
    let books = root
        .all()
        .into_iter()
        .skip(1)
        .filter_map(|folder| Some((Page::Book(folder.book?), folder)));
    [(Page::Home, &root)]
        .into_iter()
        .chain(books)
        .map(|(page, folder)| overview(&Links::new(site, page), report, folder, page == Page::Home))
        .collect()
}

fn overview(links: &Links, report: &Report, folder: &Folder, is_home: bool) -> Content {
    let (suite, results, below) = (&links.site.suite, report.results, folder.all());
    let book = folder.book.map(|book| &suite.books[book]);
    let title = links
        .site
        .name()
        .filter(|_| is_home)
        .or(book.map(|book| book.title.as_str()))
        .unwrap_or("Rules");
    let mut features: Vec<usize> = below
        .iter()
        .flat_map(|folder| folder.features.iter().copied())
        .collect();
    features.sort_unstable();
    let ids = || {
        features.iter().flat_map(|&feature| {
            (0..results.verdicts[feature].len())
                .map(move |scenario| ScenarioId { feature, scenario })
        })
    };
    let link = |id, suffix| Link {
        href: links.to_scenario(id, suffix),
        label: suite.title_with_label(id),
    };
    let feature_title = |id: ScenarioId| suite.features[id.feature].title.as_str();

    let failures = ids().filter_map(|id| {
        Some(FailureView {
            failure: results.verdict(id).failure.as_deref()?,
            link: link(id, FAILURE),
            feature: feature_title(id),
        })
    });
    let flaky = ids()
        .filter(|&id| results.verdict(id).passed_on_retry())
        .map(|id| (link(id, ""), results.verdict(id).retries + 1));
    let pending = ids()
        .filter(|&id| results.verdict(id).status == Status::Pending)
        .map(|id| (link(id, ""), feature_title(id)));
    let books = below
        .iter()
        .filter_map(|folder| folder.book)
        .map(Page::Book);
    let faults = links.site.faults.list(
        links,
        books.chain(features.iter().map(|&feature| Page::Feature(feature, 0))),
    );

    let prefix = folder.book.map_or(String::new(), |book| format!("b{book}"));
    let mut writer = FrameWriter {
        boards: Boards::new(prefix),
        address: &|name| links.stored(name),
    };
    let hooks = results.run_hooks.iter().filter(|_| is_home);
    let has_more_than_cards = !folder.features.is_empty()
        || folder
            .folders
            .values()
            .any(|it| it.book.is_none() || !it.folders.is_empty());
    let page = Overview {
        links,
        is_home,
        title,
        crumbs: links.crumbs(book.map_or("", |book| book.folder.trim_end_matches('/'))),
        health: Health {
            faults: faults.count,
            ..folder.health
        },
        time: Time(total_time(ids().map(|id| results.verdict(id)))),
        failures: failures.take(MOST_FAILURES).collect(),
        faults,
        flaky: flaky.collect(),
        pending: pending.take(MOST_LISTED).collect(),
        cards: folder
            .nearest_books()
            .into_iter()
            .filter(|_| is_home)
            .filter_map(|it| card(links, report, &mut writer, it))
            .collect(),
        book: folder
            .book
            .map(|book| book_view(links, report, &mut writer, book)),
        tree: (has_more_than_cards || !(is_home || folder.folders.is_empty()))
            .then(|| folder.list(links, report)),
        run_hooks: hooks
            .map(|hook| {
                (
                    hook,
                    writer.strip(&hook.result.frames.iter().collect::<Vec<_>>()),
                )
            })
            .collect(),
    };
    Content {
        path: links.here.clone(),
        title: title.into(),
        body: writer.boards.definitions() + &page.to_string(),
    }
}

fn card(links: &Links, report: &Report, writer: &mut FrameWriter, folder: &Folder) -> Option<Card> {
    let (index, below) = (folder.book?, folder.all());
    let book = &links.site.suite.books[index];
    let opening = prose::plain(
        book.opening
            .trim_start()
            .split("\n\n")
            .next()
            .unwrap_or_default(),
    );
    Some(Card {
        link: links.link(Page::Book(index), &book.title),
        picture: picture(links, report, writer, book, &below),
        first_sentence: opening
            .split_inclusive(". ")
            .next()
            .unwrap_or_default()
            .trim()
            .into(),
        health: folder.health,
        stories: StoryCounts::of(report, below.iter().filter_map(|folder| folder.book)),
    })
}

/// An image of its README, the picture of its legend, the first of a scenario, or else its initial.
fn picture(
    links: &Links,
    report: &Report,
    writer: &mut FrameWriter,
    book: &Book,
    folders: &[&Folder],
) -> Html {
    let gleaned = locked(&links.site.gleaned);
    let in_prose = images_in(&book.opening)
        .next()
        .map(|name| Figure::StoredImage(name.into()));
    let legend = report
        .results
        .of_book(book)
        .flat_map(|verdict| &verdict.legend)
        .filter(|frame| is_picture(frame));
    let played = folders
        .iter()
        .flat_map(|folder| &folder.features)
        .filter_map(|&it| gleaned.get(&(it, 0))?.picture.as_ref());
    let mut out = String::new();
    match in_prose
        .as_ref()
        .or_else(|| legend.chain(played).next()?.figure.as_ref())
    {
        Some(Figure::Board(board)) => {
            _ = writer.boards.draw_without_key(&mut out, board, |_| false)
        }
        Some(Figure::StoredImage(name)) => {
            out = format!(
                r#"<img src="{}" alt="" loading="lazy">"#,
                links.stored(name)
            )
        }
        _ => {
            let hue = book
                .title
                .bytes()
                .fold(0_u32, |hue, byte| (hue * 31 + u32::from(byte)) % 360);
            let initial: String = book
                .title
                .chars()
                .take(1)
                .flat_map(char::to_uppercase)
                .collect();
            out = format!(
                r#"<i class="initial" style="--hue:{hue}" data-letter="{}"></i>"#,
                Plain(&initial)
            );
        }
    }
    Html(out)
}

fn book_view<'a>(
    links: &Links<'a>,
    report: &Report,
    writer: &mut FrameWriter,
    index: usize,
) -> BookView<'a> {
    let book = &links.site.suite.books[index];
    let legend: Vec<&Frame> = report
        .results
        .of_book(book)
        .flat_map(|verdict| &verdict.legend)
        .collect();
    BookView {
        book,
        opening: text::prose(links, &book.opening, 1),
        closing: text::prose(links, &book.closing, 1),
        legend: writer.strip(&legend),
        cases: cases::has_page(report.results, book).then(|| links.to(Page::Cases(index), "")),
        stories: stories::of_book(links, report, index),
    }
}
