//! A feature's page.

use askama::Template;
use foldhash::HashMap;

use super::{
    Content, Link, Page,
    board::Boards,
    faults::FaultList,
    figure::FrameWriter,
    links::{FAILURE, Links, scenario_anchor},
    table,
    text::{self, Html, Plain, Text, Time},
    tree::Health,
};
use crate::{
    model::{Entry, Failure, Feature, Outcome, Rule, Scenario, Status, Step, StepResult, story_id},
    report::gherkin,
    text::slug,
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
    Rule { id: String, href: String, title: &'a str, prose: Html },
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
    source: Option<String>,
}

/// Where a tag leads, and whether it fails the run.
struct TagView {
    href: Option<String>,
    is_wrong: bool,
}

enum EntryView<'a> {
    Step {
        keyword: &'a str,
        text: std::borrow::Cow<'a, str>,
        result: &'a StepResult,
        argument: Html,
        id: Option<String>,
    },
    Frames {
        id: String,
        href: String,
        group: &'a str,
        frames: Html,
    },
    /// A step's failure, told again under the turns that the step played.
    Failure {
        id: String,
        message: &'a str,
    },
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
    fn scenarios(&self) -> impl Iterator<Item = &ScenarioView<'a>> {
        self.sections.iter().filter_map(SectionView::as_scenario)
    }
}

pub fn content(links: &Links, position: usize, part: usize, outcomes: &[Outcome]) -> Content {
    let suite = &links.site.suite;
    let feature = &suite.features[position];
    let book = &suite.books[feature.book];
    let tags = tag_views(links, position, part);
    let prefix = if links.site.is_single_file() { format!("f{position}p{part}") } else { String::new() };
    let mut writer = FrameWriter { boards: Boards::new(prefix), address: &|name| links.stored(name) };
    let rule = |rule| rule_view(links, rule);
    let mut sections = Vec::new();
    for (index, outcome) in feature.part(part).zip(outcomes) {
        sections.extend(feature.rules_before(index).iter().map(rule));
        sections.push(SectionView::Scenario(scenario_view(links, &mut writer, &tags, feature, index, outcome)));
    }
    if part + 1 == feature.part_count() {
        sections.extend(feature.rules_before(feature.scenarios.len()).iter().map(rule));
    }

    let rank = book.features.partition_point(|&other| other < position);
    let [before, after] = [&book.features[rank.saturating_sub(NEIGHBOURS)..rank], &book.features[rank + 1..]];
    let link = |feature: usize, part: usize| {
        links.link(Page::Feature(feature, part), &part_title(&suite.features[feature], part))
    };
    let last_part = |&feature: &usize| link(feature, suite.features[feature].part_count() - 1);
    let faults = links.site.faults.list(links, [Page::Feature(position, 0)].into_iter());
    let statuses = feature.part(part).zip(outcomes).map(|(index, outcome)| outcome.status(&feature.scenarios[index]));
    let page = FeaturePage {
        crumbs: links.crumbs(&feature.page),
        health: Health { tally: statuses.collect(), faults: faults.count },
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
        previous: part.checked_sub(1).map(|part| link(position, part)).or_else(|| before.last().map(last_part)),
        next: if part + 1 < feature.part_count() {
            Some(link(position, part + 1))
        } else {
            after.first().map(|&next| link(next, 0))
        },
    };
    let mut body = String::with_capacity(outcomes.len() * 6000);
    _ = page.render_into(&mut body);
    Content { path: links.here.clone(), title: format!("{} · {}", part_title(feature, part), book.title), body }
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
        contents.push((Link { href: view.href.clone(), label: view.scenario.title.clone() }, view.status));
        let turns = view.entries.iter().filter_map(|entry| match entry {
            EntryView::Frames { href, group, .. } if !group.is_empty() => {
                Some(Link { href: href.clone(), label: (*group).into() })
            }
            _ => None,
        });
        // The last turn of each ten.
        if sections.len() <= MOST_WITHOUT {
            contents.extend(turns.skip(TURNS_APART - 1).step_by(TURNS_APART).map(|link| (link, Status::Passed)));
        }
    }
    if contents.len() > MOST_WITHOUT { contents } else { Vec::new() }
}

/// Each tag of this part's scenarios.
fn tag_views<'a>(links: &Links<'a>, position: usize, part: usize) -> HashMap<&'a str, TagView> {
    let (site, feature) = (links.site, &links.site.suite.features[position]);
    let mut views = HashMap::default();
    for tag in feature.scenarios[feature.part(part)].iter().flat_map(|scenario| scenario.tags.iter()) {
        views.entry(tag.name.as_str()).or_insert_with(|| {
            let story = story_id(&tag.name).and_then(|id| site.story(feature.book, id));
            let href = story.map(|story| links.to(Page::Book(feature.book), &super::links::story_anchor(story)));
            TagView {
                href: href.or_else(|| site.tag_link(&tag.name)),
                is_wrong: site.faults.is_about_tag(&site.suite, position, &tag.name),
            }
        });
    }
    views
}

fn rule_view<'a>(links: &Links, rule: &'a Rule) -> SectionView<'a> {
    SectionView::Rule {
        href: fragment(&links.id(&scenario_anchor(&rule.anchor))),
        id: links.id(&scenario_anchor(&rule.anchor)),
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
    let (id, status) = (links.id(&scenario_anchor(&scenario.anchor)), outcome.status(scenario));
    let level = if scenario.rule.is_some() { 3 } else { 2 };
    let attempt = |(number, attempt)| entry_views(writer, &format!("{id}..try{number}"), scenario, attempt);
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
        gherkin: gherkin::scenario(scenario),
        source: links.site.source_link(&feature.file, scenario.line),
        id,
    }
}

fn fragment(id: &str) -> String {
    format!("#{}", crate::model::naming::url(id))
}

fn entry_views<'a>(
    writer: &mut FrameWriter,
    id: &str,
    scenario: &'a Scenario,
    outcome: &'a Outcome,
) -> Vec<EntryView<'a>> {
    let mut failure_id = Some(format!("{id}{FAILURE}"));
    let mut result_view = |keyword, text, result: &'a StepResult, argument| {
        let id = failure_id.take_if(|_| result.status.fails());
        EntryView::Step { keyword, text, result, argument, id }
    };
    let mut repeats = HashMap::<&str, usize>::default();
    let views = outcome.entries(scenario).into_iter().map(|entry| match entry {
        Entry::Step(step, result) => result_view(&step.keyword, step.text.as_str().into(), result, argument(step)),
        Entry::Hook(hook) => result_view("", hook.title().into(), &hook.result, Html::default()),
        Entry::Frames(frames) => {
            let group = frames[0].group.trim();
            let id = match *repeats.entry(group).and_modify(|count| *count += 1).or_insert(1) {
                1 => format!("{id}.{}", slug(group)),
                nth => format!("{id}.{}.{nth}", slug(group)),
            };
            EntryView::Frames { href: fragment(&id), id, group, frames: writer.strip(&frames) }
        }
    });
    let mut views = views.collect();
    if outcome.status(scenario).fails() {
        anchor_failure_at_its_turn(&mut views);
    }
    views
}

/// One step may play many turns, and it is the last of them that went wrong.
fn anchor_failure_at_its_turn(views: &mut Vec<EntryView>) {
    let Some(failed) = views.iter().position(|view| matches!(view, EntryView::Step { id: Some(_), .. })) else {
        return;
    };
    let strips = views[failed + 1..].iter().map_while(|view| match view {
        EntryView::Frames { group, .. } => Some(group),
        _ => None,
    });
    let Some(last_turn) = strips.zip(failed + 1..).filter(|(group, _)| !group.is_empty()).last() else { return };
    let place = last_turn.1 + 1;
    if let EntryView::Step { id, result, .. } = &mut views[failed]
        && let Some(id) = id.take()
    {
        let message = &result.message;
        views.insert(place, EntryView::Failure { id, message });
    }
}

fn argument(step: &Step) -> Html {
    let mut html = String::new();
    table::write(&mut html, step.table());
    if let Some(doc) = step.doc_string() {
        text::preformatted(&mut html, &doc.content);
    }
    Html(html)
}
