//! The Steps page, which lists the sentences that scenarios can use.

use askama::Template;
// Every step of a suite is looked up here, which the standard hasher would slow down.
use foldhash::HashMap;

use super::{
    Content, Page, Report,
    language::Language,
    links::Links,
    text::{Plain, Text},
};
use crate::{
    model::{ScenarioId, Sentence, StepKind, Suite},
    report::gherkin,
    text::capitalised,
};

const MOST_LINES_OF_AN_EXAMPLE: usize = 5;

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
    sentences: Vec<SentenceView<'a>>,
}

struct SentenceView<'a> {
    sentence: &'a Sentence,
    example: String,
    /// The address of a scenario that has the example.
    href: Option<String>,
    /// The language of that scenario.
    language: Language,
}

pub fn content(links: &Links, report: &Report) -> Content {
    let first_uses = first_uses(&links.site.suite, report.sentences);

    let mut groups = Vec::new();
    for sentences in report.sentences.chunk_by(is_same_group) {
        let mut views = Vec::new();
        for sentence in sentences {
            let step = sentence.example.as_ref();
            let first_use = step.and_then(|step| first_uses[step.text.as_str()]);
            let feature = first_use.map(|id| &links.site.suite.features[id.feature]);
            views.push(SentenceView {
                sentence,
                example: example(sentence),
                href: first_use.map(|id| links.to_scenario(id, "")),
                language: feature.map(Language::of).unwrap_or_default(),
            });
        }
        groups.push(Group {
            title: group_title(&sentences[0]),
            anchor: format!("steps-{}", groups.len() + 1),
            sentences: views,
        });
    }

    Content {
        path: links.here.clone(),
        title: "Steps".into(),
        body: StepsPage { links, groups }.to_string(),
    }
}

/// Finds the first scenario that has each sentence's example, by the text of that example.
fn first_uses<'a>(
    suite: &Suite,
    sentences: &'a [Sentence],
) -> HashMap<&'a str, Option<ScenarioId>> {
    let mut first_uses = HashMap::default();
    for sentence in sentences {
        if let Some(example) = &sentence.example {
            first_uses.insert(example.text.as_str(), None);
        }
    }

    for (id, scenario) in suite.scenarios() {
        for step in &scenario.steps {
            if let Some(first_use) = first_uses.get_mut(step.text.as_str()) {
                first_use.get_or_insert(id);
            }
        }
    }
    first_uses
}

fn is_same_group(sentence: &Sentence, next: &Sentence) -> bool {
    sentence.topic == next.topic && sentence.kind == next.kind
}

fn group_title(sentence: &Sentence) -> String {
    let keyword = match sentence.kind {
        StepKind::Any => "Any keyword",
        kind => kind.word(),
    };
    if sentence.topic.is_empty() {
        keyword.into()
    } else {
        format!("{}: {keyword}", capitalised(&sentence.topic))
    }
}

/// The example is left empty if there is none, or if it would only repeat the sentence.
fn example(sentence: &Sentence) -> String {
    let Some(step) = &sentence.example else {
        return String::new();
    };
    if step.text == sentence.text && step.argument.is_none() {
        return String::new();
    }

    let mut text = String::new();
    gherkin::step(&mut text, step, "");
    let lines: Vec<&str> = text.lines().take(MOST_LINES_OF_AN_EXAMPLE).collect();
    lines.join("\n")
}
