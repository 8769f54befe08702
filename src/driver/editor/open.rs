//! Opens the editor: the text to start from, and the Rules, stories and sentences to choose from.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{
    Editor, PENDING, Request,
    completions::{self, Completion},
    request::{Kind, scenario_is_gone},
};
use crate::{
    model::{Book, Feature, Scenario, Tag, story_id},
    problem::{Findings, Result},
    report::gherkin,
    spec::{
        Reading,
        ast::Role,
        editing::{OpenFile, Target},
        prose,
    },
    text::shortened,
};

/// A longer list would not be read. Any story can still be typed.
const MOST_STORIES: usize = 500;
const LONGEST_STORY_LABEL: usize = 70;

#[derive(Serialize)]
pub struct Opened {
    /// The feature's path and title, and the scenario's anchor, as they are now.
    file: String,
    feature: String,
    scenario: String,
    /// How many rows the scenario's Outline has, or 0.
    rows: usize,
    version: String,
    text: String,
    /// The anchor of the Rule that is chosen at first, or empty.
    rule: String,
    rules: Vec<Choice>,
    /// The stories that a scenario inherits under each Rule's anchor, or under the empty one.
    inherited: BTreeMap<String, String>,
    stories: Vec<Choice>,
    keywords: Vec<Keyword>,
    /// The keyword of a Background.
    background: &'static str,
    completions: Vec<Completion>,
}

/// An option of a list. The browser gets it as `[value, label]`.
#[derive(Serialize)]
struct Choice(String, String);

/// A step keyword of the file's language. The browser gets it as `[keyword, role]`.
#[derive(Serialize)]
struct Keyword(&'static str, &'static str);

impl Editor {
    pub fn open(&self, request: &Request) -> Result<Opened> {
        let mut state = self.state.for_a_request();
        let edited = self.read_file(&state, request)?;
        let file = &edited.file;
        let feature = &file.feature;
        let scenario = opened_scenario(file, request)?;

        let opened = Opened {
            file: feature.path.clone(),
            feature: feature.title.clone(),
            scenario: scenario.map(|it| it.anchor.clone()).unwrap_or_default(),
            rows: scenario.map_or(0, |scenario| file.rows_beside(scenario)),
            version: file.version(),
            text: first_text(file, request, scenario)?,
            rule: first_rule_chosen(feature, request, scenario),
            rules: rule_choices(feature),
            inherited: inherited_stories(feature),
            stories: story_choices(edited.book()),
            keywords: keywords(file),
            background: file.heading_keywords().background,
            completions: completions::for_file(&edited, &state.sentences),
        };

        state.edited = Some(edited);
        Ok(opened)
    }
}

/// A variation can do without its model, but there is no editing a scenario that is gone.
fn opened_scenario<'a>(file: &'a OpenFile, request: &Request) -> Result<Option<&'a Scenario>> {
    if !matches!(request.kind, Kind::Edit | Kind::Remove) {
        return Ok(request.scenario_in(&file.feature));
    }
    match request.required_scenario_in(&file.feature) {
        Ok(scenario) => among_namesakes(file, scenario, &request.original).map(Some),
        Err(missing) => retitled(file, &request.original).map(Some).ok_or(missing),
    }
}

/// Scenarios of one title are numbered, so an anchor passes to another when one comes or goes.
fn among_namesakes<'a>(
    file: &'a OpenFile,
    anchored: &'a Scenario,
    original: &str,
) -> Result<&'a Scenario> {
    if original.is_empty() || text_of(file, anchored) == original {
        return Ok(anchored);
    }
    match retitled(file, original) {
        None => Ok(anchored),
        Some(namesake) if namesake.name == anchored.name => Ok(namesake),
        // One has its title and another its steps, and saving over either could be wrong.
        Some(_) => Err(scenario_is_gone().into()),
    }
}

fn text_of(file: &OpenFile, scenario: &Scenario) -> String {
    file.text_of(Target::Scenario {
        line: scenario.heading_line,
        rule: scenario.rule,
    })
}

fn retitled<'a>(file: &'a OpenFile, original: &str) -> Option<&'a Scenario> {
    let anywhere = Target::NewScenario {
        rule: None,
        after: None,
    };
    let findings = &mut Findings::default();
    let typed = file.parse(original, anywhere, Reading::Official, findings)?;
    file.scenario_like(&typed.scenario?)
}

fn first_text(file: &OpenFile, request: &Request, scenario: Option<&Scenario>) -> Result<String> {
    let keywords = file.heading_keywords();
    let blank_scenario = format!("{}: \n", keywords.scenario);
    Ok(match (request.kind, scenario) {
        (Kind::Add, Some(model)) => variation(&file.feature, model),
        (Kind::Edit | Kind::Remove, Some(scenario)) => text_of(file, scenario),
        (Kind::Introduction, _) => file.text_of(request.target_in(&file.feature)?),
        (Kind::Rule, _) => format!("{}: \n\n  {blank_scenario}", keywords.rule),
        (Kind::Feature, _) => format!("{}  {blank_scenario}", blank_introduction(file)),
        _ => blank_scenario,
    })
}

/// A new feature starts with the language and the Background of its neighbour.
fn blank_introduction(neighbour: &OpenFile) -> String {
    let mut text = String::new();
    let language = &neighbour.feature.language;
    if language != "en" {
        text += &format!("# language: {language}\n");
    }
    text += &format!("{}: \n\n", neighbour.heading_keywords().feature);

    let background = neighbour.text_of_background();
    if !background.is_empty() {
        text += &background;
        text.push('\n');
    }
    text
}

/// A new scenario starts under the last Rule, unless that would make it the proof of a story.
fn first_rule_chosen(feature: &Feature, request: &Request, scenario: Option<&Scenario>) -> String {
    let rule = match scenario {
        Some(scenario) => scenario.rule.map(|position| &feature.rules[position]),
        None if request.kind != Kind::Add || !request.rule.is_empty() => {
            return request.rule.clone();
        }
        None => {
            let last = feature.rules.last();
            last.filter(|rule| story_list(rule.tags.iter()).is_empty())
        }
    };
    rule.map(|rule| rule.anchor.clone()).unwrap_or_default()
}

fn rule_choices(feature: &Feature) -> Vec<Choice> {
    let mut choices = Vec::new();
    for rule in &feature.rules {
        choices.push(Choice(rule.anchor.clone(), rule.title.clone()));
    }
    choices
}

fn story_choices(book: &Book) -> Vec<Choice> {
    let mut choices = Vec::new();
    for story in book.stories().iter().take(MOST_STORIES) {
        let words = prose::plain(&story.cells.join(" "));
        let label = shortened(&words, LONGEST_STORY_LABEL).into_owned();
        choices.push(Choice(story.id.clone(), label));
    }
    choices
}

fn inherited_stories(feature: &Feature) -> BTreeMap<String, String> {
    let mut inherited = BTreeMap::new();
    for rule in &feature.rules {
        let tags = feature.tags.iter().chain(&rule.tags);
        inherited.insert(rule.anchor.clone(), story_list(tags));
    }
    inherited.insert(String::new(), story_list(feature.tags.iter()));
    inherited
}

fn story_list<'a>(tags: impl Iterator<Item = &'a Tag>) -> String {
    let ids: Vec<&str> = tags.filter_map(|tag| story_id(&tag.name)).collect();
    ids.join(", ")
}

fn keywords(file: &OpenFile) -> Vec<Keyword> {
    let mut keywords = Vec::new();
    for (role, keyword) in file.step_keywords() {
        let role = match role {
            Role::Given => "Given",
            Role::When => "When",
            Role::Then => "Then",
            Role::Conjunction | Role::Any => "And",
        };
        keywords.push(Keyword(keyword, role));
    }
    keywords
}

fn variation(feature: &Feature, model: &Scenario) -> String {
    // A variation is no second legend, and is pending only if it is saved as that.
    let mut tags = model.tags.to_vec();
    tags.retain(|tag| tag.name != "@legend" && tag.name != PENDING);

    let copy = Scenario {
        keyword: model.keyword.clone(),
        tags: tags.into(),
        rule: model.rule,
        steps: model.steps.clone(),
        ..Scenario::default()
    };
    let title = format!("{} (a variation)", model.name);
    gherkin::sibling(feature, &copy, &title) + "\n"
}
