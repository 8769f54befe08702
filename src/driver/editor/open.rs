//! Opens the editor: the text to start from, and the Rules, stories and sentences to choose from.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{
    Editor, PENDING, Request,
    completions::{self, Completion},
};
use crate::{
    locked,
    model::{Book, Feature, Scenario, Tag, story_id},
    problem::Result,
    report::gherkin,
    spec::{addition::OpenFile, ast::Role, prose},
    text::shortened,
};

/// A longer list would not be read. Any story can still be typed.
const MOST_STORIES: usize = 500;
const LONGEST_STORY_LABEL: usize = 70;

#[derive(Serialize)]
pub struct Opened {
    version: String,
    text: String,
    /// The anchor of the Rule that is chosen at first, or empty.
    rule: String,
    rules: Vec<Choice>,
    /// The stories that a scenario inherits under each Rule's anchor, or under the empty one.
    inherited: BTreeMap<String, String>,
    stories: Vec<Choice>,
    keywords: Vec<Keyword>,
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
        let mut state = locked(&self.state);
        let edited = self.read_file(&state, &request.file)?;
        let feature = &edited.file.feature;
        let model = edited.scenario(&request.scenario);

        let text = match model {
            Some(model) => variation(feature, model),
            None => blank_scenario(feature, edited.file.scenario_keyword()),
        };
        let opened = Opened {
            version: edited.file.version(),
            text,
            rule: first_rule_chosen(feature, model),
            rules: rule_choices(feature),
            inherited: inherited_stories(feature),
            stories: story_choices(edited.book()),
            keywords: keywords(&edited.file),
            completions: completions::for_file(&edited, &state.sentences),
        };

        state.edited = Some(edited);
        Ok(opened)
    }
}

/// A variation starts under its model's Rule, and a new scenario under the last scenario's.
fn first_rule_chosen(feature: &Feature, model: Option<&Scenario>) -> String {
    let rule = match model.or(feature.scenarios.last()) {
        Some(scenario) => scenario.rule.map(|position| &feature.rules[position]),
        None => feature.rules.last(),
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

/// It starts under the story of the file's last scenario, beside which it will stand.
fn blank_scenario(feature: &Feature, keyword: &str) -> String {
    let Some(last) = feature.scenarios.last() else {
        return format!("{keyword}: \n");
    };

    let story_tag = last.tags.iter().find(|tag| story_id(&tag.name).is_some());
    let blank = Scenario {
        keyword: keyword.to_owned().into(),
        tags: story_tag.into_iter().cloned().collect(),
        rule: last.rule,
        ..Scenario::default()
    };
    gherkin::sibling(feature, &blank, "") + "\n"
}
