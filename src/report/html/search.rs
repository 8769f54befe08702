//! Writes the search index. It is a script, because a page opened from a file may not fetch JSON.

use std::{borrow::Cow, collections::BTreeMap};

// Every step of a suite is looked up here, which the standard hasher would slow down.
use foldhash::HashMap;
use serde::{Serialize, Serializer};

use super::{
    Page, Report, Site, cases,
    glossary::Glossary,
    language::{Attributes, Language},
    links::{Links, Part, scenario_anchor, story_anchor},
    part_summary::PartSummary,
    text::{for_script, script_json},
    thesaurus::Vocabulary,
};
use crate::{
    locked,
    model::{Rule, Scenario, ScenarioId, Status, Story, Suite, Tally},
    spec::prose::plain,
    store::ours::ASSET_MARK,
    text::one_line,
};

/// Builds what `templates/script/entries.js` reads.
struct IndexWriter<'a> {
    suite: &'a Suite,
    links: Links<'a>,
    report: &'a Report<'a>,
    strings: Strings<'a>,
    /// The entries as JSON, with commas between them. That takes far less memory than they would.
    entries_json: Vec<u8>,
    books: Vec<IndexedBook<'a>>,
    /// The language of each feature that is not in English, by the position of its entry.
    languages: BTreeMap<usize, Attributes>,
    entry_count: usize,
    vocabulary: Vocabulary,
    /// The position in `strings` of each feature's title, and of each of its Rules'.
    headings: HashMap<(usize, Option<usize>), usize>,
}

/// Each text of the index, once. Entries refer to a text by its position.
#[derive(Default)]
struct Strings<'a> {
    texts: Vec<Cow<'a, str>>,
    positions: HashMap<Cow<'a, str>, usize>,
}

#[derive(Serialize)]
struct IndexedBook<'a> {
    title: &'a str,
    folder: &'a str,
    glossary: Vec<Vec<String>>,
}

/// One thing that a search can find. Its lists hold positions in [`Strings`].
#[derive(Default)]
struct SearchEntry<'a> {
    kind: &'static str,
    title: Cow<'a, str>,
    href: String,
    book: usize,
    result: Option<Status>,
    tags: Vec<usize>,
    /// The titles of its feature and its Rule.
    place: Vec<usize>,
    prose: Vec<usize>,
    steps: Vec<usize>,
    captions: Vec<usize>,
}

/// An entry is written as an array, because the names of its fields would double the index.
impl Serialize for SearchEntry<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let result = self.result.map(|status| status.broadly().word());
        let fields = (
            self.kind,
            &self.title,
            &self.href,
            self.book,
            result.unwrap_or_default(),
            &self.tags,
            &self.place,
            &self.prose,
            &self.steps,
            &self.captions,
        );
        fields.serialize(serializer)
    }
}

pub fn index(site: &Site, report: &Report) -> String {
    let summaries = locked(&site.part_summaries);
    let mut writer = IndexWriter {
        suite: &site.suite,
        links: Links::at(site, String::new()),
        report,
        strings: Strings::default(),
        entries_json: Vec::new(),
        books: Vec::new(),
        languages: BTreeMap::new(),
        entry_count: 0,
        vocabulary: Vocabulary::default(),
        headings: HashMap::default(),
    };

    for book in 0..site.suite.books.len() {
        writer.add_book(book);
    }
    for feature in 0..site.suite.features.len() {
        writer.add_feature(feature, &summaries);
    }
    writer.add_histories();
    writer.into_script()
}

impl<'a> Strings<'a> {
    fn add(&mut self, text: impl Into<Cow<'a, str>>) -> usize {
        let text = text.into();
        if let Some(&position) = self.positions.get(&text) {
            return position;
        }

        let position = self.texts.len();
        self.texts.push(text.clone());
        self.positions.insert(text, position);
        position
    }

    /// Each paragraph is a text of its own, so that a hit can quote the one that matches.
    fn add_prose(&mut self, markdown: &str) -> Vec<usize> {
        let mut positions = Vec::new();
        for paragraph in markdown.split("\n\n") {
            if !paragraph.trim().is_empty() {
                positions.push(self.add(plain(paragraph)));
            }
        }
        positions
    }

    fn add_steps(&mut self, scenario: &'a Scenario) -> Vec<usize> {
        let mut positions = Vec::new();
        for step in &scenario.steps {
            positions.push(self.add(&step.text));
            for row in step.table() {
                positions.push(self.add(row.join(" ")));
            }
            if let Some(doc_string) = step.doc_string() {
                positions.push(self.add(one_line(&doc_string.content)));
            }
        }
        positions
    }
}

impl<'a> IndexWriter<'a> {
    fn into_script(mut self) -> String {
        for text in &self.strings.texts {
            self.vocabulary.add(text);
        }
        let thesaurus = script_json(&self.vocabulary.thesaurus());
        let strings = script_json(&self.strings.texts);
        let entries = for_script(String::from_utf8(self.entries_json).unwrap_or_default());
        let books = script_json(&self.books);
        let languages = script_json(&self.languages);
        format!(
            "{ASSET_MARK}self.rulebookIndex=\
             {{\"strings\":{strings},\"entries\":[{entries}],\"books\":{books},\
             \"languages\":{languages},\"thesaurus\":{thesaurus}}};\n"
        )
    }

    fn add(&mut self, entry: &SearchEntry) {
        if self.entry_count > 0 {
            self.entries_json.push(b',');
        }
        _ = serde_json::to_writer(&mut self.entries_json, entry);
        self.entry_count += 1;
        self.vocabulary.add(&entry.title);
    }

    fn add_book(&mut self, position: usize) {
        let book = &self.suite.books[position];
        let glossary = Glossary::read(&format!("{}\n\n{}", book.opening, book.closing));
        self.books.push(IndexedBook {
            title: &book.title,
            folder: &book.folder,
            glossary: glossary.terms,
        });

        let entry = SearchEntry {
            kind: "Book",
            title: Cow::Borrowed(&book.title),
            href: self.links.to(Page::Book(position), ""),
            book: position,
            prose: self.strings.add_prose(&glossary.other_prose),
            ..SearchEntry::default()
        };
        self.add(&entry);

        if cases::has_page(self.report.results, book) {
            self.add_cases_page(position);
        }
        let claims = &self.report.coverage[position].claims;
        for (story, claims) in book.stories().iter().zip(claims) {
            self.add_story(position, story, claims);
        }
    }

    fn add_cases_page(&mut self, book: usize) {
        let description = "Pick a situation and a move, and read what happens.";
        let entry = SearchEntry {
            kind: "Page",
            title: "Every case".into(),
            href: self.links.to(Page::Cases(book), ""),
            book,
            prose: self.strings.add_prose(description),
            ..SearchEntry::default()
        };
        self.add(&entry);
    }

    fn add_story(&mut self, book: usize, story: &Story, claims: &[ScenarioId]) {
        let entry = SearchEntry {
            kind: "Story",
            title: story_title("Story", story).into(),
            href: self.links.to(Page::Book(book), &story_anchor(story)),
            book,
            result: self.report.results.tally_of(claims).status(),
            tags: vec![self.strings.add(format!("@story-{}", story.id))],
            ..SearchEntry::default()
        };
        self.add(&entry);
    }

    /// A story's history is worth finding only if its behaviour has changed.
    fn add_histories(&mut self) {
        let site = self.links.site;
        let Some(history) = &site.options.history else {
            return;
        };
        for (&(book, position), events) in &site.story_histories {
            if !history.changes_behaviour(events) {
                continue;
            }
            let story = &self.suite.books[book].stories()[position];
            let page = Page::History(Some((book, position)), 0);
            self.add(&SearchEntry {
                kind: "Page",
                title: story_title("History of changes to story", story).into(),
                href: self.links.to(page, ""),
                book,
                ..SearchEntry::default()
            });
        }
    }

    fn add_feature(&mut self, position: usize, summaries: &'a BTreeMap<Part, PartSummary>) {
        let feature = &self.suite.features[position];
        if let Some(attributes) = Language::of(feature).attributes() {
            self.languages.insert(self.entry_count, attributes.clone());
        }

        let tally: Tally = self.report.results.verdicts[position].iter().collect();
        let entry = SearchEntry {
            kind: "Feature",
            title: Cow::Borrowed(&feature.title),
            href: self.links.to(Page::of_feature(position), ""),
            book: feature.book,
            result: tally.status(),
            prose: self.strings.add_prose(&feature.prose),
            ..SearchEntry::default()
        };
        self.add(&entry);

        let own_parts = Part::first_of(position)..Part::first_of(position + 1);
        for (&part, summary) in summaries.range(own_parts) {
            self.add_part(part, summary);
        }
    }

    fn add_part(&mut self, part: Part, summary: &'a PartSummary) {
        let feature = &self.suite.features[part.feature];
        let mut captions = Vec::new();
        for caption in &summary.captions {
            captions.push(self.strings.add(caption));
        }

        for (scenario, own) in feature.part(part.number).zip(&summary.captions_by_scenario) {
            self.add_rules(part, feature.rules_before(scenario));

            let id = ScenarioId {
                feature: part.feature,
                scenario,
            };
            let own_captions = own.iter().map(|&index| captions[index as usize]);
            self.add_scenario(id, own_captions.collect());
        }
        self.add_rules(part, feature.rules_after(part.number));
    }

    /// A title may be long, so it is looked up once, and not for each scenario under it.
    fn heading(&mut self, feature: usize, rule: Option<usize>) -> usize {
        let title = match rule {
            Some(rule) => &self.suite.features[feature].rules[rule].title,
            None => &self.suite.features[feature].title,
        };
        let known = self.headings.entry((feature, rule));
        *known.or_insert_with(|| self.strings.add(title))
    }

    fn add_rules(&mut self, part: Part, rules: &'a [Rule]) {
        let feature = &self.suite.features[part.feature];
        for rule in rules {
            let anchor = scenario_anchor(&rule.anchor);
            let entry = SearchEntry {
                kind: "Rule",
                title: Cow::Borrowed(&rule.title),
                href: self.links.to(Page::Feature(part), &anchor),
                book: feature.book,
                place: vec![self.heading(part.feature, None)],
                prose: self.strings.add_prose(&rule.prose),
                ..SearchEntry::default()
            };
            self.add(&entry);
        }
    }

    fn add_scenario(&mut self, id: ScenarioId, captions: Vec<usize>) {
        let feature = &self.suite.features[id.feature];
        let scenario = self.suite.scenario(id);
        let verdict = self.report.results.verdict(id);
        let kind = if verdict.explored.is_empty() {
            "Scenario"
        } else {
            "Exploration"
        };

        let mut place = vec![self.heading(id.feature, None)];
        if scenario.rule.is_some() {
            place.push(self.heading(id.feature, scenario.rule));
        }
        let tags = scenario.tag_names().map(|tag| self.strings.add(tag));

        let entry = SearchEntry {
            kind,
            title: Cow::Borrowed(&scenario.title),
            href: self.links.to_result(id, verdict.status),
            book: feature.book,
            result: Some(verdict.status),
            tags: tags.collect(),
            place,
            prose: self.strings.add_prose(&scenario.prose),
            steps: self.strings.add_steps(scenario),
            captions,
        };
        self.add(&entry);
    }
}

fn story_title(lead: &str, story: &Story) -> String {
    plain(&format!("{lead} {}: {}", story.id, story.cells.join(" ")))
}
