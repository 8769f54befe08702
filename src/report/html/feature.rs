//! A feature's page, or one part of a long one.

use std::{borrow::Cow, collections::HashMap};

use askama::Template;

use super::{
    Content, Link, Page,
    board::Boards,
    faults::FaultList,
    figure::FrameWriter,
    language::{Language, TitleLink},
    links::{FAILURE, Links, Part, fragment, scenario_anchor, story_anchor},
    played::{EntryView, entry_views},
    prose,
    text::{Html, Plain, Text, Time},
    tree::Health,
    trends::Strip,
};
use crate::{
    model::{Failure, Feature, Outcome, Rule, Scenario, ScenarioId, Status, story_id},
    report::gherkin,
    text::shortened,
    trends::Mark,
};

/// The side bar lists this many features on each side, so that a page does not grow with its book.
const NEIGHBOURS: usize = 20;
/// A list of contents that is no longer than this is left out.
const LONGEST_NEEDLESS_CONTENTS: usize = 5;
/// The contents of a long scenario list one turn in this many.
const TURNS_APART: usize = 10;
/// Only the first page of a feature has more of its title than this many characters.
const LONGEST_REPEATED_TITLE: usize = 300;
/// A page starts with this much room for each scenario, so that its text is seldom copied to grow.
const USUAL_SCENARIO_BYTES: usize = 6000;

#[derive(Template)]
#[template(path = "feature.html", whitespace = "suppress")]
struct FeaturePage<'a> {
    links: &'a Links<'a>,
    feature: &'a Feature,
    title: Cow<'a, str>,
    language: Language,
    book: Link,
    crumbs: Vec<Link>,
    faults: FaultList<'a>,
    contents: Vec<ContentsItem>,
    part: usize,
    prose: Html,
    health: Health,
    definitions: Html,
    sections: Vec<SectionView<'a>>,
    neighbours: Neighbours,
}

/// A scenario of a long page, or a turn of a long scenario.
struct ContentsItem {
    link: Link,
    status: Status,
}

/// The pages around this one in its book.
struct Neighbours {
    features_before: Vec<TitleLink>,
    features_after: Vec<TitleLink>,
    previous: Option<TitleLink>,
    next: Option<TitleLink>,
}

enum SectionView<'a> {
    Rule {
        id: String,
        href: String,
        title: &'a str,
        prose: Html,
    },
    Scenario(Box<ScenarioView<'a>>),
}

struct ScenarioView<'a> {
    id: String,
    href: String,
    /// The address of the place where it failed, if it did.
    failure_href: Option<String>,
    /// The level of its heading.
    level: usize,
    scenario: &'a Scenario,
    status: Status,
    time: Time,
    last_results: Option<Strip>,
    tags: Vec<&'a TagView<'a>>,
    prose: Html,
    entries: Vec<EntryView<'a>>,
    retries: Vec<Vec<EntryView<'a>>>,
    gherkin: String,
    has_background: bool,
    history: Option<String>,
    source: Option<String>,
}

struct TagView<'a> {
    name: &'a str,
    href: Option<String>,
    fails_the_run: bool,
}

/// Makes the views of a part's scenarios, which share their tags and their boards.
struct ScenarioRenderer<'a, 'w> {
    links: &'a Links<'a>,
    feature: &'a Feature,
    tags: &'a HashMap<&'a str, TagView<'a>>,
    writer: FrameWriter<'w>,
}

impl<'a> SectionView<'a> {
    fn of_rule(links: &Links, rule: &'a Rule) -> Self {
        let id = links.id(&scenario_anchor(&rule.anchor));
        Self::Rule {
            href: fragment(&id),
            id,
            title: &rule.title,
            prose: prose::block(links, &rule.prose, 2),
        }
    }

    fn as_scenario(&self) -> Option<&ScenarioView<'a>> {
        match self {
            Self::Scenario(view) => Some(view),
            Self::Rule { .. } => None,
        }
    }
}

impl<'a> FeaturePage<'a> {
    /// The feature's file, under the root of the specs.
    fn source(&self) -> &str {
        let path = &self.feature.path;
        path.strip_prefix(&self.feature.label).unwrap_or(path)
    }

    fn scenarios(&self) -> impl Iterator<Item = &ScenarioView<'a>> {
        self.sections.iter().filter_map(SectionView::as_scenario)
    }
}

pub fn content(links: &Links, part: Part, outcomes: &[Outcome]) -> Content {
    let suite = &links.site.suite;
    let feature = &suite.features[part.feature];
    let book = &suite.books[feature.book];

    let mut renderer = ScenarioRenderer {
        links,
        feature,
        tags: &tag_views(links, part),
        writer: FrameWriter {
            boards: Boards::new(id_prefix(links, part)),
            address: &|name| links.stored(name),
        },
    };
    let sections = renderer.sections(part, outcomes);

    let faults = FaultList::of(links, &[], &[part.feature]);
    let scenarios = sections.iter().filter_map(SectionView::as_scenario);
    let health = Health {
        tally: scenarios.map(|view| view.status).collect(),
        faults: faults.count,
    };
    let introduction = if part.number == 0 { &feature.prose } else { "" };

    let page = FeaturePage {
        links,
        feature,
        title: title_on_page(feature, part.number),
        language: Language::of(feature),
        book: links.link(Page::Book(feature.book), &book.title),
        crumbs: links.crumbs(&feature.page),
        faults,
        contents: contents(&sections),
        part: part.number,
        prose: prose::block(links, introduction, 1),
        health,
        definitions: Html(renderer.writer.boards.definitions()),
        sections,
        neighbours: Neighbours::of(links, part),
    };
    let mut body = String::with_capacity(outcomes.len() * USUAL_SCENARIO_BYTES);
    _ = page.render_into(&mut body);

    Content {
        path: links.here.clone(),
        title: format!("{} · {}", part_title(feature, part.number), book.title),
        body,
    }
}

/// In a single file, the boards of each page need ids of their own.
fn id_prefix(links: &Links, part: Part) -> String {
    if links.site.is_single_file() {
        format!("f{}p{}", part.feature, part.number)
    } else {
        String::new()
    }
}

fn title_on_page(feature: &Feature, part: usize) -> Cow<'_, str> {
    if part == 0 {
        Cow::from(&feature.title)
    } else {
        shortened(&feature.title, LONGEST_REPEATED_TITLE)
    }
}

fn part_title(feature: &Feature, number: usize) -> String {
    let title = title_on_page(feature, number);
    match feature.part_count() {
        1 => title.into(),
        count => format!("{title} ({} of {count})", number + 1),
    }
}

impl Neighbours {
    fn of(links: &Links, part: Part) -> Self {
        let suite = &links.site.suite;
        let feature = &suite.features[part.feature];
        let in_book = &suite.books[feature.book].features;
        let rank = in_book.partition_point(|&other| other < part.feature);
        let before = &in_book[rank.saturating_sub(NEIGHBOURS)..rank];
        let after = &in_book[rank + 1..in_book.len().min(rank + 1 + NEIGHBOURS)];

        let mut previous = None;
        if part.number > 0 {
            previous = Some(part_link(links, part.feature, part.number - 1));
        } else if let Some(&other) = before.last() {
            let last_part = suite.features[other].part_count() - 1;
            previous = Some(part_link(links, other, last_part));
        }

        let mut next = None;
        if part.number + 1 < feature.part_count() {
            next = Some(part_link(links, part.feature, part.number + 1));
        } else if let Some(&other) = after.first() {
            next = Some(part_link(links, other, 0));
        }

        Self {
            features_before: feature_links(links, before),
            features_after: feature_links(links, after),
            previous,
            next,
        }
    }
}

fn part_link(links: &Links, feature: usize, number: usize) -> TitleLink {
    let title = part_title(&links.site.suite.features[feature], number);
    let href = links.to(Page::Feature(Part { feature, number }), "");
    links.titled(feature, href, &title)
}

fn feature_links(links: &Links, features: &[usize]) -> Vec<TitleLink> {
    features
        .iter()
        .map(|&feature| links.feature_link(feature))
        .collect()
}

/// Lists the scenarios. Where they are few, some of their turns are listed too.
fn contents(sections: &[SectionView]) -> Vec<ContentsItem> {
    let mut items = Vec::new();
    for view in sections.iter().filter_map(SectionView::as_scenario) {
        items.push(ContentsItem {
            link: Link {
                href: view.href.clone(),
                label: view.scenario.title.clone(),
            },
            status: view.status,
        });
        if sections.len() <= LONGEST_NEEDLESS_CONTENTS {
            items.extend(listed_turns(view));
        }
    }

    if items.len() <= LONGEST_NEEDLESS_CONTENTS {
        items.clear();
    }
    items
}

fn listed_turns(view: &ScenarioView) -> Vec<ContentsItem> {
    let mut items = Vec::new();
    let mut turn_count = 0;
    for entry in &view.entries {
        if let EntryView::Frames { href, group, .. } = entry
            && !group.is_empty()
        {
            turn_count += 1;
            if turn_count % TURNS_APART == 0 {
                items.push(ContentsItem {
                    link: Link {
                        href: href.clone(),
                        label: group.to_string(),
                    },
                    status: Status::Passed,
                });
            }
        }
    }
    items
}

/// Makes one view of each tag that this part's scenarios have.
fn tag_views<'a>(links: &Links<'a>, part: Part) -> HashMap<&'a str, TagView<'a>> {
    let feature = &links.site.suite.features[part.feature];
    let mut views = HashMap::new();
    for scenario in &feature.scenarios[feature.part(part.number)] {
        for tag in scenario.tags.iter() {
            views
                .entry(tag.name.as_str())
                .or_insert_with(|| tag_view(links, part.feature, &tag.name));
        }
    }
    views
}

fn tag_view<'a>(links: &Links, feature: usize, name: &'a str) -> TagView<'a> {
    let site = links.site;
    let book = site.suite.features[feature].book;
    let href = match story_id(name).and_then(|id| site.story(book, id)) {
        Some(story) => Some(links.to(Page::Book(book), &story_anchor(story))),
        None => site.tag_link(name),
    };
    TagView {
        name,
        href,
        fails_the_run: site.faults.is_about_tag(&site.suite, feature, name),
    }
}

impl<'a> ScenarioRenderer<'a, '_> {
    fn sections(&mut self, part: Part, outcomes: &'a [Outcome]) -> Vec<SectionView<'a>> {
        let feature = self.feature;
        let mut sections = Vec::new();
        for (index, outcome) in feature.part(part.number).zip(outcomes) {
            for rule in feature.rules_before(index) {
                sections.push(SectionView::of_rule(self.links, rule));
            }
            let id = ScenarioId {
                feature: part.feature,
                scenario: index,
            };
            let view = self.scenario(id, outcome);
            sections.push(SectionView::Scenario(Box::new(view)));
        }

        for rule in feature.rules_after(part.number) {
            sections.push(SectionView::of_rule(self.links, rule));
        }
        sections
    }

    fn scenario(&mut self, position: ScenarioId, outcome: &'a Outcome) -> ScenarioView<'a> {
        let scenario = &self.feature.scenarios[position.scenario];
        let links = self.links;
        let id = links.id(&scenario_anchor(&scenario.anchor));
        let status = outcome.status(scenario);
        let level = if scenario.rule.is_some() { 3 } else { 2 };

        let mut retries = Vec::new();
        for (index, attempt) in outcome.retried.iter().enumerate() {
            let id = format!("{id}..try{index}");
            retries.push(entry_views(&mut self.writer, &id, scenario, attempt));
        }

        let mut failure_href = None;
        if status.fails() {
            failure_href = Some(fragment(&format!("{id}{FAILURE}")));
        }

        let mut stories = scenario.tag_names().filter_map(story_id);
        let history = stories.find_map(|story| links.to_story_history(self.feature.book, story));

        let mark = Mark::of(scenario, status, outcome.retried.len());
        let past_runs = links.site.options.past_runs.as_ref();

        ScenarioView {
            href: fragment(&id),
            failure_href,
            level,
            scenario,
            status,
            time: Time(outcome.duration()),
            last_results: past_runs.map(|past| Strip::ending_with(mark, past, position)),
            tags: scenario.tag_names().map(|name| &self.tags[name]).collect(),
            prose: prose::block(links, &scenario.prose, level),
            entries: entry_views(&mut self.writer, &id, scenario, outcome),
            retries,
            gherkin: gherkin::sibling(self.feature, scenario, &scenario.name),
            has_background: scenario.steps.iter().any(|step| step.from_background),
            history,
            source: links.site.source_link(&self.feature.file, scenario.line),
            id,
        }
    }
}
