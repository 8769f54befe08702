//! The search index. It is a script, because a page opened from a file may not fetch JSON.

use foldhash::HashMap;
use serde::Serialize;

use super::{
    Page, Report, Site, cases,
    links::{FAILURE, Links, scenario_anchor, story_anchor},
};
use crate::{
    model::{Feature, ScenarioId, Status, Tally},
    spec::prose::plain,
    store::ours::ASSET_MARK,
};

/// The shape that `templates/script/rank.js` reads. Text that repeats is stored once, in `strings`.
#[derive(Default, Serialize)]
struct Index<'a> {
    strings: Vec<std::borrow::Cow<'a, str>>,
    entries: Vec<Entry<'a>>,
    #[serde(skip)]
    positions: HashMap<std::borrow::Cow<'a, str>, usize>,
}

/// Kind, title, address, where it stands, result, tags and texts.
#[derive(Serialize)]
struct Entry<'a>(&'static str, std::borrow::Cow<'a, str>, String, usize, &'static str, Vec<usize>, Vec<usize>);

impl<'a> Index<'a> {
    fn intern(&mut self, text: impl Into<std::borrow::Cow<'a, str>>) -> usize {
        let text = text.into();
        self.positions.get(&text).copied().unwrap_or_else(|| {
            self.strings.push(text.clone());
            *self.positions.entry(text).or_insert(self.strings.len() - 1)
        })
    }

    fn prose(&mut self, markdown: &str) -> Vec<usize> {
        if markdown.is_empty() { Vec::new() } else { vec![self.intern(plain(markdown))] }
    }
}

pub fn index(site: &Site, report: &Report) -> String {
    let (links, suite, mut index) = (Links::at(site, String::new()), &site.suite, Index::default());
    let word = |status: Option<Status>| status.map_or("", |status| status.broadly().word());
    for (position, book) in suite.books.iter().enumerate() {
        let (place, texts) =
            (index.intern(book.title.as_str()), index.prose(&format!("{}\n\n{}", book.opening, book.closing)));
        index.entries.push(Entry(
            "Book",
            book.title.as_str().into(),
            links.to(Page::Book(position), ""),
            place,
            "",
            Vec::new(),
            texts,
        ));
        if cases::has_page(report.results, book) {
            let texts = vec![index.intern("Pick a situation and a move, and read what happens.")];
            index.entries.push(Entry(
                "Page",
                "Every case".into(),
                links.to(Page::Cases(position), ""),
                place,
                "",
                Vec::new(),
                texts,
            ));
        }
        for (story, claims) in book.stories().iter().zip(&report.coverage[position].claims) {
            let title = plain(&format!("Story {}: {}", story.id, story.cells.join(" ")));
            let (href, tags) = (
                links.to(Page::Book(position), &story_anchor(story)),
                vec![index.intern(format!("@story-{}", story.id))],
            );
            index.entries.push(Entry(
                "Story",
                title.into(),
                href,
                place,
                word(report.results.tally_of(claims).status()),
                tags,
                Vec::new(),
            ));
        }
    }
    for (position, (feature, verdicts)) in suite.features.iter().zip(&report.results.verdicts).enumerate() {
        let book = &suite.books[feature.book].title;
        let (place, texts) = (index.intern(book.as_str()), index.prose(&feature.prose));
        let result = word(verdicts.iter().collect::<Tally>().status());
        index.entries.push(Entry(
            "Feature",
            feature.title.as_str().into(),
            links.to(Page::Feature(position, 0), ""),
            place,
            result,
            Vec::new(),
            texts,
        ));
        let place = index.intern(format!("{book} › {}", feature.title));
        for (number, (scenario, verdict)) in feature.scenarios.iter().zip(verdicts).enumerate() {
            for rule in feature.rules_before(number) {
                let href = links.to(Page::Feature(position, Feature::part_of(number)), &scenario_anchor(&rule.anchor));
                let texts = index.prose(&rule.prose);
                index.entries.push(Entry("Rule", rule.title.as_str().into(), href, place, "", Vec::new(), texts));
            }
            let mut texts = index.prose(&scenario.prose);
            for step in &scenario.steps {
                texts.push(index.intern(step.text.as_str()));
                texts.extend(step.table().iter().map(|row| index.intern(row.join(" "))));
                texts.extend(
                    step.doc_string()
                        .map(|doc| index.intern(doc.content.lines().map(str::trim).collect::<Vec<_>>().join(" "))),
                );
            }
            let tags = scenario.tag_names().map(|tag| index.intern(tag)).collect();
            let href = links.to_scenario(
                ScenarioId { feature: position, scenario: number },
                if verdict.status.fails() { FAILURE } else { "" },
            );
            index.entries.push(Entry(
                "Scenario",
                scenario.title.as_str().into(),
                href,
                place,
                word(Some(verdict.status)),
                tags,
                texts,
            ));
        }
    }
    format!("{ASSET_MARK}self.rulebookIndex={};\n", super::text::script_json(&index))
}
