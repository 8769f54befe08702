//! The search index. It is a script, because a page opened from a file may not fetch JSON.

use std::borrow::Cow;

use foldhash::HashMap;
use serde::Serialize;

use super::{
    Page, Report, Site, cases,
    gleaned::Gleaned,
    glossary,
    links::{FAILURE, Links, scenario_anchor, story_anchor},
    text::{for_script, script_json},
};
use crate::{
    locked,
    model::{Feature, Rule, ScenarioId, Status, Tally},
    spec::prose::plain,
    store::ours::ASSET_MARK,
};

/// The shape that `templates/script/rank.js` reads. Text that repeats is stored once, in `strings`.
#[derive(Default)]
struct Index<'a> {
    strings: Vec<Cow<'a, str>>,
    /// As JSON, with commas between them. That is much smaller than the entries themselves.
    entries: Vec<u8>,
    books: Vec<BookWords<'a>>,
    positions: HashMap<Cow<'a, str>, usize>,
}

#[derive(Serialize)]
struct BookWords<'a> {
    title: &'a str,
    folder: &'a str,
    glossary: Vec<Vec<String>>,
}

/// Numbers point into `strings`.
#[derive(Default)]
struct Entry<'a> {
    kind: &'static str,
    title: Cow<'a, str>,
    href: String,
    book: usize,
    /// The titles of its feature and its rule.
    place: Vec<usize>,
    result: Option<Status>,
    tags: Vec<usize>,
    prose: Vec<usize>,
    steps: Vec<usize>,
    captions: Vec<usize>,
}

impl Serialize for Entry<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self {
            kind,
            title,
            href,
            book,
            place,
            result,
            tags,
            prose,
            steps,
            captions,
        } = self;
        let result = result.map_or("", |status| status.broadly().word());
        (
            kind, title, href, book, result, tags, place, prose, steps, captions,
        )
            .serialize(serializer)
    }
}

pub fn index(site: &Site, report: &Report) -> String {
    let (links, gleaned, mut index) = (
        Links::at(site, String::new()),
        locked(&site.gleaned),
        Index::default(),
    );
    for book in 0..site.suite.books.len() {
        index.add_book(&links, report, book);
    }
    for (position, feature) in site.suite.features.iter().enumerate() {
        let (book, title, prose) = (
            feature.book,
            feature.title.as_str().into(),
            index.prose(&feature.prose),
        );
        let (href, result) = (
            links.to(Page::Feature(position, 0), ""),
            report.results.verdicts[position]
                .iter()
                .collect::<Tally>()
                .status(),
        );
        index.add(Entry {
            kind: "Feature",
            title,
            href,
            book,
            result,
            prose,
            ..Entry::default()
        });
        for (&(_, part), gleaned) in gleaned.range((position, 0)..(position + 1, 0)) {
            index.add_part(&links, report, (position, part), gleaned);
        }
    }
    index.add_histories(&links);
    let [strings, books] = [script_json(&index.strings), script_json(&index.books)];
    let entries = for_script(String::from_utf8(index.entries).unwrap_or_default());
    format!(
        "{ASSET_MARK}self.rulebookIndex={{\"strings\":{strings},\"entries\":[{entries}],\"books\":{books}}};\n"
    )
}

impl<'a> Index<'a> {
    fn add(&mut self, entry: Entry) {
        self.entries
            .extend((!self.entries.is_empty()).then_some(b','));
        _ = serde_json::to_writer(&mut self.entries, &entry);
    }

    fn intern(&mut self, text: impl Into<Cow<'a, str>>) -> usize {
        let text = text.into();
        self.positions.get(&text).copied().unwrap_or_else(|| {
            self.strings.push(text.clone());
            *self.positions.entry(text).or_insert(self.strings.len() - 1)
        })
    }

    /// One text for each paragraph, so that words far apart in a long text do not count as one match.
    fn prose(&mut self, markdown: &str) -> Vec<usize> {
        let paragraphs = markdown
            .split("\n\n")
            .filter(|paragraph| !paragraph.trim().is_empty());
        paragraphs
            .map(|paragraph| self.intern(plain(paragraph)))
            .collect()
    }

    fn add_book(&mut self, links: &Links<'a>, report: &Report, position: usize) {
        let book = &links.site.suite.books[position];
        let (glossary, prose) = glossary::split(&format!("{}\n\n{}", book.opening, book.closing));
        self.books.push(BookWords {
            title: &book.title,
            folder: &book.folder,
            glossary,
        });
        let entry = |kind, title, page, anchor: &str| Entry {
            kind,
            title,
            href: links.to(page, anchor),
            book: position,
            ..Entry::default()
        };
        let prose = self.prose(&prose);
        self.add(Entry {
            prose,
            ..entry("Book", book.title.as_str().into(), Page::Book(position), "")
        });
        if cases::has_page(report.results, book) {
            let prose = self.prose("Pick a situation and a move, and read what happens.");
            self.add(Entry {
                prose,
                ..entry("Page", "Every case".into(), Page::Cases(position), "")
            });
        }
        for (story, claims) in book.stories().iter().zip(&report.coverage[position].claims) {
            let title = plain(&format!("Story {}: {}", story.id, story.cells.join(" "))).into();
            let (tags, result) = (
                vec![self.intern(format!("@story-{}", story.id))],
                report.results.tally_of(claims).status(),
            );
            self.add(Entry {
                tags,
                result,
                ..entry("Story", title, Page::Book(position), &story_anchor(story))
            });
        }
    }

    /// Only of the stories whose behaviour has changed.
    fn add_histories(&mut self, links: &Links<'a>) {
        let Some(history) = &links.site.options.history else {
            return;
        };
        for (&(book, position), events) in &links.site.story_histories {
            if history.changes_behaviour(events) {
                let story = &links.site.suite.books[book].stories()[position];
                let title = plain(&format!(
                    "History of changes to story {}: {}",
                    story.id,
                    story.cells.join(" ")
                ))
                .into();
                let href = links.to(Page::History(Some((book, position)), 0), "");
                self.add(Entry {
                    kind: "Page",
                    title,
                    href,
                    book,
                    ..Entry::default()
                });
            }
        }
    }

    fn add_part(
        &mut self,
        links: &Links<'a>,
        report: &Report,
        (position, part): (usize, usize),
        gleaned: &'a Gleaned,
    ) {
        let feature: &Feature = &links.site.suite.features[position];
        let (book, own_title) = (feature.book, self.intern(feature.title.as_str()));
        let captions: Vec<usize> = gleaned
            .captions
            .iter()
            .map(|caption| self.intern(caption.as_str()))
            .collect();
        for (number, own_captions) in feature.part(part).zip(&gleaned.of_scenarios) {
            self.add_rules(links, (position, part), feature.rules_before(number));
            let (scenario, id) = (
                &feature.scenarios[number],
                ScenarioId {
                    feature: position,
                    scenario: number,
                },
            );
            let mut steps = Vec::with_capacity(scenario.steps.len());
            for step in &scenario.steps {
                steps.push(self.intern(step.text.as_str()));
                steps.extend(step.table().iter().map(|row| self.intern(row.join(" "))));
                steps.extend(
                    step.doc_string()
                        .map(|doc| self.intern(crate::text::one_line(&doc.content))),
                );
            }
            let (status, rule) = (
                report.results.verdict(id).status,
                scenario.rule.map(|rule| &feature.rules[rule]),
            );
            let entry = Entry {
                kind: if report.results.verdict(id).explored.is_empty() {
                    "Scenario"
                } else {
                    "Exploration"
                },
                title: scenario.title.as_str().into(),
                href: links.to_scenario(id, if status.fails() { FAILURE } else { "" }),
                book,
                place: [own_title]
                    .into_iter()
                    .chain(rule.map(|rule| self.intern(rule.title.as_str())))
                    .collect(),
                result: Some(status),
                tags: scenario.tag_names().map(|tag| self.intern(tag)).collect(),
                prose: self.prose(&scenario.prose),
                steps,
                captions: own_captions
                    .iter()
                    .map(|&caption| captions[caption as usize])
                    .collect(),
            };
            self.add(entry);
        }
        self.add_rules(links, (position, part), feature.rules_after(part));
    }

    fn add_rules(
        &mut self,
        links: &Links<'a>,
        (position, part): (usize, usize),
        rules: &'a [Rule],
    ) {
        let feature: &Feature = &links.site.suite.features[position];
        for rule in rules {
            let href = links.to(
                Page::Feature(position, part),
                &scenario_anchor(&rule.anchor),
            );
            let (title, place) = (
                rule.title.as_str().into(),
                vec![self.intern(feature.title.as_str())],
            );
            let prose = self.prose(&rule.prose);
            self.add(Entry {
                kind: "Rule",
                title,
                href,
                book: feature.book,
                place,
                prose,
                ..Entry::default()
            });
        }
    }
}
