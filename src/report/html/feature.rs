//! A feature's page.

use askama::Template;
use foldhash::HashMap;

use super::{
    Content, Link, Page,
    board::Boards,
    faults::FaultList,
    figure::FrameWriter,
    links::{FAILURE, Links, fragment, scenario_anchor},
    played::{EntryView, entry_views},
    text::{self, Html, Plain, Text, Time},
    tree::Health,
};
use crate::{
    model::{Failure, Feature, Outcome, Rule, Scenario, Status, story_id},
    report::gherkin,
};

/// How many neighbours on each side the side bar lists, so that a page's size does not grow with its book.
const NEIGHBOURS: usize = 20;

#[derive(Template)]
#[template(path = "feature.html", whitespace = "suppress")]
struct FeaturePage<'a> {
    links: &'a Links<'a>,
    feature: &'a Feature,
    book: Link,
    crumbs: Vec<Link>,
    faults: FaultList<'a>,
    /// What a long page holds: its scenarios, or the turns of a long one.
    contents: Vec<(Link, Status)>,
    part: usize,
    prose: Html,
    health: Health,
    definitions: Html,
    sections: Vec<SectionView<'a>>,
    /// The features before and after this one in its book.
    siblings: [Vec<Link>; 2],
    previous: Option<Link>,
    next: Option<Link>,
}

enum SectionView<'a> {
    Rule {
        id: String,
        href: String,
        title: &'a str,
        prose: Html,
    },
    Scenario(ScenarioView<'a>),
}

struct ScenarioView<'a> {
    id: String,
    href: String,
    /// Set if it failed.
    failure_href: Option<String>,
    level: usize,
    scenario: &'a Scenario,
    status: Status,
    time: Time,
    tags: Vec<(&'a str, &'a TagView)>,
    prose: Html,
    entries: Vec<EntryView<'a>>,
    retries: Vec<Vec<EntryView<'a>>>,
    gherkin: String,
    has_background: bool,
    history: Option<String>,
    source: Option<String>,
}

/// Where a tag leads, and whether it fails the run.
struct TagView {
    href: Option<String>,
    is_wrong: bool,
}

impl<'a> SectionView<'a> {
    fn as_scenario(&self) -> Option<&ScenarioView<'a>> {
        match self {
            Self::Scenario(view) => Some(view),
            Self::Rule { .. } => None,
        }
    }
}

impl<'a> FeaturePage<'a> {
    /// Its file, under the features root.
    fn source(&self) -> &str {
        self.feature
            .path
            .strip_prefix(&self.feature.label)
            .unwrap_or(&self.feature.path)
    }

    fn scenarios(&self) -> impl Iterator<Item = &ScenarioView<'a>> {
        self.sections.iter().filter_map(SectionView::as_scenario)
    }
}

pub fn content(links: &Links, position: usize, part: usize, outcomes: &[Outcome]) -> Content {
    let suite = &links.site.suite;
    let feature = &suite.features[position];
    let book = &suite.books[feature.book];
    let tags = tag_views(links, position, part);
    let prefix = if links.site.is_single_file() {
        format!("f{position}p{part}")
    } else {
        String::new()
    };
    let mut writer = FrameWriter {
        boards: Boards::new(prefix),
        address: &|name| links.stored(name),
    };
    let rule = |rule| rule_view(links, rule);
    let mut sections = Vec::new();
    for (index, outcome) in feature.part(part).zip(outcomes) {
        sections.extend(feature.rules_before(index).iter().map(rule));
        sections.push(SectionView::Scenario(scenario_view(
            links,
            &mut writer,
            &tags,
            feature,
            index,
            outcome,
        )));
    }
    sections.extend(feature.rules_after(part).iter().map(rule));

    let rank = book.features.partition_point(|&other| other < position);
    let [before, after] = [
        &book.features[rank.saturating_sub(NEIGHBOURS)..rank],
        &book.features[rank + 1..],
    ];
    let link = |feature: usize, part: usize| {
        links.link(
            Page::Feature(feature, part),
            &part_title(&suite.features[feature], part),
        )
    };
    let last_part = |&feature: &usize| link(feature, suite.features[feature].part_count() - 1);
    let faults = links
        .site
        .faults
        .list(links, [Page::Feature(position, 0)].into_iter());
    let statuses = feature
        .part(part)
        .zip(outcomes)
        .map(|(index, outcome)| outcome.status(&feature.scenarios[index]));
    let page = FeaturePage {
        crumbs: links.crumbs(&feature.page),
        health: Health {
            tally: statuses.collect(),
            faults: faults.count,
        },
        faults,
        contents: contents(&sections),
        links,
        feature,
        book: links.link(Page::Book(feature.book), &book.title),
        part,
        prose: text::prose(links, if part == 0 { &feature.prose } else { "" }, 1),
        definitions: Html(writer.boards.definitions()),
        sections,
        siblings: [before, after].map(|side| {
            side.iter()
                .take(NEIGHBOURS)
                .map(|&other| links.link(Page::Feature(other, 0), &suite.features[other].title))
                .collect()
        }),
        previous: part
            .checked_sub(1)
            .map(|part| link(position, part))
            .or_else(|| before.last().map(last_part)),
        next: if part + 1 < feature.part_count() {
            Some(link(position, part + 1))
        } else {
            after.first().map(|&next| link(next, 0))
        },
    };
    let mut body = String::with_capacity(outcomes.len() * 6000);
    _ = page.render_into(&mut body);
    Content {
        path: links.here.clone(),
        title: format!("{} · {}", part_title(feature, part), book.title),
        body,
    }
}

fn part_title(feature: &Feature, part: usize) -> String {
    match feature.part_count() {
        1 => feature.title.clone(),
        parts => format!("{} ({} of {parts})", feature.title, part + 1),
    }
}

fn contents(sections: &[SectionView]) -> Vec<(Link, Status)> {
    const MOST_WITHOUT: usize = 5;
    const TURNS_APART: usize = 10;
    let scenarios = sections.iter().filter_map(SectionView::as_scenario);
    let mut contents = Vec::new();
    for view in scenarios {
        contents.push((
            Link {
                href: view.href.clone(),
                label: view.scenario.title.clone(),
            },
            view.status,
        ));
        let turns = view.entries.iter().filter_map(|entry| match entry {
            EntryView::Frames { href, group, .. } if !group.is_empty() => Some(Link {
                href: href.clone(),
                label: (*group).into(),
            }),
            _ => None,
        });
        // The last turn of each ten.
        if sections.len() <= MOST_WITHOUT {
            contents.extend(
                turns
                    .skip(TURNS_APART - 1)
                    .step_by(TURNS_APART)
                    .map(|link| (link, Status::Passed)),
            );
        }
    }
    if contents.len() > MOST_WITHOUT {
        contents
    } else {
        Vec::new()
    }
}

/// Each tag of this part's scenarios.
fn tag_views<'a>(links: &Links<'a>, position: usize, part: usize) -> HashMap<&'a str, TagView> {
    let (site, feature) = (links.site, &links.site.suite.features[position]);
    let mut views = HashMap::default();
    for tag in feature.scenarios[feature.part(part)]
        .iter()
        .flat_map(|scenario| scenario.tags.iter())
    {
        views.entry(tag.name.as_str()).or_insert_with(|| {
            let story = story_id(&tag.name).and_then(|id| site.story(feature.book, id));
            let href = story.map(|story| {
                links.to(Page::Book(feature.book), &super::links::story_anchor(story))
            });
            TagView {
                href: href.or_else(|| site.tag_link(&tag.name)),
                is_wrong: site.faults.is_about_tag(&site.suite, position, &tag.name),
            }
        });
    }
    views
}

fn rule_view<'a>(links: &Links, rule: &'a Rule) -> SectionView<'a> {
    let id = links.id(&scenario_anchor(&rule.anchor));
    SectionView::Rule {
        href: fragment(&id),
        id,
        title: &rule.title,
        prose: text::prose(links, &rule.prose, 2),
    }
}

fn scenario_view<'a>(
    links: &Links,
    writer: &mut FrameWriter,
    tags: &'a HashMap<&str, TagView>,
    feature: &'a Feature,
    index: usize,
    outcome: &'a Outcome,
) -> ScenarioView<'a> {
    let scenario = &feature.scenarios[index];
    let (id, status) = (
        links.id(&scenario_anchor(&scenario.anchor)),
        outcome.status(scenario),
    );
    let level = if scenario.rule.is_some() { 3 } else { 2 };
    let attempt =
        |(number, attempt)| entry_views(writer, &format!("{id}..try{number}"), scenario, attempt);
    let retries = outcome.retried.iter().enumerate().map(attempt).collect();
    ScenarioView {
        href: fragment(&id),
        failure_href: status.fails().then(|| fragment(&format!("{id}{FAILURE}"))),
        level,
        scenario,
        status,
        time: Time(outcome.duration()),
        tags: scenario.tag_names().map(|tag| (tag, &tags[tag])).collect(),
        prose: text::prose(links, &scenario.prose, level),
        entries: entry_views(writer, &id, scenario, outcome),
        retries,
        gherkin: gherkin::sibling(feature, scenario, &scenario.name),
        has_background: scenario
            .steps
            .first()
            .is_some_and(|step| step.from_background),
        history: scenario
            .tag_names()
            .filter_map(story_id)
            .find_map(|id| links.to_story_history(feature.book, id)),
        source: links.site.source_link(&feature.file, scenario.line),
        id,
    }
}
