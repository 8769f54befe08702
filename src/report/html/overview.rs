//! The pages about a run as a whole: home, each book's index, coverage and the vocabulary.

use askama::Template;

use super::{
    Content, Link, Page, Report, Site,
    board::Boards,
    cases,
    figure::FrameWriter,
    links::{FAILURE, Links, story_anchor},
    text::{self, Html, Plain, Text, Time},
};
use crate::{
    Frame,
    model::{Book, Failure, Hook, ScenarioId, Sentence, Status, StepKind, Tally, total_time},
    report::gherkin,
};

/// Longer lists are cut, so that an index opens at once whatever the suite. Search finds the rest.
const MOST_LISTED: usize = 50;
const MOST_FAILURES: usize = 200;

#[derive(Template)]
#[template(path = "overview.html", whitespace = "suppress")]
struct Overview<'a> {
    links: &'a Links<'a>,
    report: &'a Report<'a>,
    is_home: bool,
    title: &'a str,
    tally: Tally,
    time: Time,
    failures: Vec<FailureView<'a>>,
    /// The scenarios that passed only on retry, each with the attempt at which it did.
    flaky: Vec<(Link, usize)>,
    /// The other books, on the home page.
    cards: Vec<Card>,
    book: Option<BookView<'a>>,
    run_hooks: Vec<(&'a Hook, Html)>,
}

struct FailureView<'a> {
    link: Link,
    feature: &'a str,
    failure: &'a Failure,
}

struct Card {
    link: Link,
    first_sentence: String,
    tally: Tally,
    stories: usize,
    uncovered: usize,
    pending: usize,
}

struct BookView<'a> {
    book: &'a Book,
    opening: Html,
    closing: Html,
    legend: Html,
    /// The address of its "Every case" page, if it has one.
    cases: Option<String>,
    stories: Vec<StoryView<'a>>,
    features: Vec<(Link, Tally)>,
}

struct StoryView<'a> {
    id: &'a str,
    anchor: String,
    href: String,
    cells: Vec<Html>,
    tally: Tally,
    decisions: usize,
    scenarios: Vec<Claim>,
}

struct Claim {
    link: Link,
    status: Status,
    is_decision: bool,
}

#[derive(Template)]
#[template(path = "coverage.html", whitespace = "suppress")]
struct CoveragePage<'a> {
    links: &'a Links<'a>,
    books: Vec<(Card, Vec<StoryView<'a>>)>,
}

#[derive(Template)]
#[template(path = "steps.html", whitespace = "suppress")]
struct StepsPage<'a> {
    links: &'a Links<'a>,
    /// Each sentence with its example, by keyword.
    kinds: Vec<(StepKind, Vec<(&'a Sentence, String)>)>,
}

pub fn contents(site: &Site, report: &Report) -> Vec<Content> {
    let books = &site.suite.books;
    let root_book = books.iter().position(|book| book.folder.is_empty());
    let others = (0..books.len()).filter(|book| Some(*book) != root_book);
    let mut contents = vec![overview(&Links::new(site, Page::Home), report, root_book, true)];
    contents.extend(others.map(|book| overview(&Links::new(site, Page::Book(book)), report, Some(book), false)));

    let explored = (0..books.len()).filter(|&book| cases::has_page(report.results, &books[book]));
    contents.extend(explored.map(|book| cases::content(&Links::new(site, Page::Cases(book)), report, book)));

    let links = Links::new(site, Page::Coverage);
    let catalogued = (0..books.len()).filter(|&book| books[book].catalogue.is_some());
    let page = CoveragePage {
        links: &links,
        books: catalogued.map(|book| (card(&links, report, book), stories(&links, report, book))).collect(),
    };
    contents.push(Content { path: links.here.clone(), title: "Coverage".into(), body: page.to_string() });

    let links = Links::new(site, Page::Steps);
    let with_example = |sentence| (sentence, example(sentence));
    let kinds = report
        .sentences
        .chunk_by(|a, b| (a.topic, a.kind) == (b.topic, b.kind))
        .map(|sentences| (sentences[0].kind, sentences.iter().map(with_example).collect()));
    contents.push(Content {
        path: links.here.clone(),
        title: "Steps".into(),
        body: StepsPage { links: &links, kinds: kinds.collect() }.to_string(),
    });
    contents
}

/// Empty if there is none, or if it would only repeat the sentence.
fn example(sentence: &Sentence) -> String {
    let mut text = String::new();
    if let Some(step) = sentence.example.as_ref().filter(|step| step.text != sentence.text || step.argument.is_some()) {
        gherkin::step(&mut text, step, "");
    }
    text.lines().take(5).collect::<Vec<_>>().join("\n")
}

fn overview(links: &Links, report: &Report, book: Option<usize>, is_home: bool) -> Content {
    let suite = &links.site.suite;
    let title = match &links.site.title {
        Some(title) if is_home => title,
        _ => book.map_or("Rules", |book| &suite.books[book].title),
    };
    let is_here = |id: &ScenarioId| is_home || Some(suite.features[id.feature].book) == book;
    let verdicts: Vec<_> = match book.filter(|_| !is_home) {
        Some(book) => report.results.of_book(&suite.books[book]).collect(),
        None => report.results.verdicts.iter().flatten().collect(),
    };
    let flaky = report.results.passes_on_retry().filter(is_here).map(|id| {
        (
            Link { href: links.to_scenario(id, ""), label: suite.title_with_label(id) },
            report.results.verdict(id).retries + 1,
        )
    });
    let failures = report.results.failures().filter(|(id, _)| is_here(id));
    let failures = failures.take(MOST_FAILURES).map(|(id, failure)| FailureView {
        link: Link { href: links.to_scenario(id, FAILURE), label: suite.title_with_label(id) },
        feature: &suite.features[id.feature].title,
        failure,
    });
    let prefix = book.map_or(String::new(), |book| format!("b{book}"));
    let mut writer = FrameWriter { boards: Boards::new(prefix), address: &|name| links.stored(name) };
    let run_hooks = report
        .results
        .run_hooks
        .iter()
        .filter(|_| is_home)
        .map(|hook| (hook, writer.strip(&hook.result.frames.iter().collect::<Vec<_>>())))
        .collect();
    let book_view = book.map(|book| book_view(links, report, &mut writer, book));
    let definitions = writer.boards.definitions();
    let page = Overview {
        links,
        report,
        is_home,
        title,
        tally: verdicts.iter().copied().collect(),
        time: Time(total_time(verdicts)),
        flaky: flaky.collect(),
        failures: failures.collect(),
        cards: (0..suite.books.len())
            .filter(|other| is_home && Some(*other) != book)
            .map(|other| card(links, report, other))
            .collect(),
        book: book_view,
        run_hooks,
    };
    Content { path: links.here.clone(), title: title.into(), body: definitions + &page.to_string() }
}

fn card(links: &Links, report: &Report, index: usize) -> Card {
    let (book, claims) = (&links.site.suite.books[index], &report.coverage[index].claims);
    let count = |status| claims.iter().filter(|claims| report.results.tally_of(claims).status() == status).count();
    let opening = crate::spec::prose::plain(book.opening.trim_start().split("\n\n").next().unwrap_or_default());
    Card {
        link: links.link(Page::Book(index), &book.title),
        first_sentence: opening.split_inclusive(". ").next().unwrap_or_default().trim().into(),
        tally: report.results.of_book(book).collect(),
        stories: claims.len(),
        uncovered: count(None),
        pending: count(Some(Status::Pending)),
    }
}

fn book_view<'a>(links: &Links<'a>, report: &Report, writer: &mut FrameWriter, index: usize) -> BookView<'a> {
    let suite = &links.site.suite;
    let book = &suite.books[index];
    let legend: Vec<&Frame> = report.results.of_book(book).flat_map(|verdict| &verdict.legend).collect();
    let feature = |&feature: &usize| {
        (
            links.link(Page::Feature(feature, 0), &suite.features[feature].title),
            report.results.verdicts[feature].iter().collect(),
        )
    };
    BookView {
        book,
        opening: text::prose(links, &book.opening, 1),
        closing: text::prose(links, &book.closing, 1),
        legend: writer.strip(&legend),
        cases: cases::has_page(report.results, book).then(|| links.to(Page::Cases(index), "")),
        stories: stories(links, report, index),
        features: book.features.iter().map(feature).collect(),
    }
}

fn stories<'a>(links: &Links<'a>, report: &Report, index: usize) -> Vec<StoryView<'a>> {
    let suite = &links.site.suite;
    // A cell's links start from the book's own folder.
    let book_links = Links::new(links.site, Page::Book(index));
    let cell = |markdown: &String| {
        if links.here == book_links.here {
            text::inline_prose(links, markdown)
        } else {
            Html(Text(&crate::spec::prose::plain(&format!("x {markdown}"))[1..]).to_string())
        }
    };
    let claim = |&id: &ScenarioId| {
        let status = report.results.verdict(id).status;
        let href = links.to_scenario(id, if status.fails() { FAILURE } else { "" });
        Claim {
            link: Link { href, label: suite.scenario(id).title.clone() },
            status,
            is_decision: suite.scenario(id).has_tag("@decision"),
        }
    };
    let stories = suite.books[index].stories().iter().zip(&report.coverage[index].claims);
    stories
        .map(|(story, claims)| StoryView {
            id: &story.id,
            anchor: links.id(&story_anchor(story)),
            href: links.to(Page::Book(index), &story_anchor(story)),
            cells: story.cells.iter().map(cell).collect(),
            tally: report.results.tally_of(claims),
            decisions: claims.iter().filter(|id| suite.scenario(**id).has_tag("@decision")).count(),
            scenarios: claims.iter().take(MOST_LISTED).map(claim).collect(),
        })
        .collect()
}
