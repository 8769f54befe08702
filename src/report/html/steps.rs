//! The Steps page: the sentences that scenarios can use.

use askama::Template;

use super::{
    Content, Page, Report,
    links::Links,
    text::{Plain, Text},
};
use crate::{
    model::{Sentence, StepKind},
    report::gherkin,
    text::capitalised,
};

#[derive(Template)]
#[template(path = "steps.html", whitespace = "suppress")]
struct StepsPage<'a> {
    links: &'a Links<'a>,
    groups: Vec<Group<'a>>,
}

/// The sentences of one topic and keyword.
struct Group<'a> {
    title: String,
    anchor: String,
    /// Each with its example, and the address of a scenario that uses it.
    sentences: Vec<(&'a Sentence, String, Option<String>)>,
}

pub fn content(links: &Links, report: &Report) -> Content {
    let examples = report
        .sentences
        .iter()
        .filter_map(|sentence| Some((&sentence.example.as_ref()?.text, None)));
    let mut users: foldhash::HashMap<_, _> = examples.collect();
    for (id, scenario) in links.site.suite.scenarios() {
        for step in &scenario.steps {
            if let Some(user) = users.get_mut(&step.text) {
                user.get_or_insert(id);
            }
        }
    }
    let user =
        |sentence: &Sentence| Some(links.to_scenario(users[&sentence.example.as_ref()?.text]?, ""));
    let mut groups = Vec::new();
    for sentences in report
        .sentences
        .chunk_by(|a, b| a.topic == b.topic && a.kind == b.kind)
    {
        let (Sentence { topic, kind, .. }, anchor) =
            (&sentences[0], format!("steps-{}", groups.len() + 1));
        let keyword = if *kind == StepKind::Any {
            "Any keyword"
        } else {
            kind.word()
        };
        let title = if topic.is_empty() {
            keyword.into()
        } else {
            format!("{}: {keyword}", capitalised(topic))
        };
        let sentences = sentences
            .iter()
            .map(|sentence| (sentence, example(sentence), user(sentence)));
        groups.push(Group {
            title,
            anchor,
            sentences: sentences.collect(),
        });
    }
    Content {
        path: links.here.clone(),
        title: "Steps".into(),
        body: StepsPage { links, groups }.to_string(),
    }
}

/// Empty if there is none, or if it would only repeat the sentence.
fn example(sentence: &Sentence) -> String {
    let mut text = String::new();
    if let Some(step) = sentence
        .example
        .as_ref()
        .filter(|step| step.text != sentence.text || step.argument.is_some())
    {
        gherkin::step(&mut text, step, "");
    }
    text.lines().take(5).collect::<Vec<_>>().join("\n")
}
